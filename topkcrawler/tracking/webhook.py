"""Tells a webhook what a check has found. A message stays in the library until the webhook accepts it."""

import asyncio
import html
import logging
import os
from collections.abc import Sequence
from dataclasses import asdict
from typing import Self

import msgspec
from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured

from topkcrawler.crawl.downloads.hosts import host_of, is_loopback
from topkcrawler.errors import InputError, TopKError
from topkcrawler.extensions.logs import Redactor
from topkcrawler.fatal import fatal_error
from topkcrawler.library.aliases import aliases_of
from topkcrawler.library.brands.brand import Brand
from topkcrawler.library.brands.market import unknown_name
from topkcrawler.library.display import counted
from topkcrawler.library.list_changes import Change, ChangeFinder
from topkcrawler.library.records import timestamp
from topkcrawler.library.store import Library
from topkcrawler.page.addresses import is_web_url
from topkcrawler.page.text import clipped, visible_text

logger = logging.getLogger(__name__)

_WAITS = (1, 3, None)
"""The seconds after each failed try."""
_TIMEOUT = 15
_LINES_SHOWN = 12
_NAME_WIDTH = 60


class Webhook:
    """An extension, for any crawl that has both TOPK_LIBRARY and TOPK_WEBHOOK_URL."""

    def __init__(self, crawler: Crawler, url: str) -> None:
        self._crawler, self._url, self._started_at = crawler, url, timestamp()
        crawler.signals.connect(self._notify, signals.engine_stopped)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        url = crawler.settings.get("TOPK_WEBHOOK_URL", os.environ.get("TOPK_WEBHOOK_URL"))
        if not (url and crawler.settings.get("TOPK_LIBRARY")):
            raise NotConfigured
        if not is_web_url(url := url.strip()):
            raise InputError("TOPK_WEBHOOK_URL must be an address that starts with https:// or http://.")
        return cls(crawler, url)

    async def _notify(self) -> None:
        failure = fatal_error(self._crawler)
        failure = failure and Redactor(self._crawler.settings).redact(failure)
        try:
            with Library.open(self._crawler.settings["TOPK_LIBRARY"]) as library:
                if body := self._message(self._changes(library), failure):
                    with library.writing() as connection:
                        connection.execute("INSERT INTO notifications (body) VALUES (?)", (body,))
                await self._deliver(library)
        except TopKError as error:
            if problem := await _post(self._url, self._message([], failure or str(error)) or ""):
                logger.error("The webhook was not told that the check failed: %s.", problem)

    def _changes(self, library: Library) -> list[Change]:
        checks, settings = library.checks(), self._crawler.settings
        if not checks or checks[-1].ended_at < self._started_at:
            return []
        aliases = aliases_of(library, settings["TOPK_ALIASES"])
        timeline = ChangeFinder(library, aliases, None, everything=True, last=True)
        if not (brands := self._watched):
            return timeline.changes()
        for unknown in filter(None, (unknown_name(library, Brand(brand, aliases)) for brand in brands)):
            # A brand that is not listed yet may well be watched, but a misspelt one would never be told of.
            logger.log(logging.ERROR if unknown.suggestion else logging.INFO, "TOPK_WATCH: %s", unknown)
        return list(dict.fromkeys(change for brand in brands for change in timeline.changes(brand)))

    @property
    def _watched(self) -> list[str]:
        return [brand.strip() for brand in self._crawler.settings.getlist("TOPK_WATCH") if brand.strip()]

    def _message(self, changes: Sequence[Change], failure: str | None) -> str | None:
        if not (changes or failure):
            return None
        unchecked = self._crawler.stats.get_value("topk/refresh/unchecked", 0)
        text = summary(changes, self._started_at[:10], self._watched, unchecked, failure)
        return msgspec.json.encode({"text": text, "changes": list(map(asdict, changes))}).decode()

    async def _deliver(self, library: Library) -> None:
        waiting = list(library.select("SELECT notification, body FROM notifications ORDER BY 1"))
        for place, (number, body) in enumerate(waiting):
            if problem := await _post(self._url, body):
                left = counted(len(waiting) - place, "message")
                logger.error("The webhook failed: %s. The next check sends %s again.", problem, left)
                self._crawler.stats.set_value("topk/webhook/waiting", len(waiting) - place)
                return
            with library.writing() as connection:
                connection.execute("DELETE FROM notifications WHERE notification = ?", (number,))
            self._crawler.stats.inc_value("topk/webhook/sent")


def summary(
    changes: Sequence[Change], day: str, brands: Sequence[str], unchecked: int, failure: str | None
) -> str:
    """Plain lines. &, < and > are escaped as Slack requires, so a page's text cannot notify a channel."""
    lines = [f"The check of {day} failed. {failure}"] if failure else []
    if changes:
        about = f" for {', '.join(brands)}" if brands else ""
        lines.append(f"The check of {day} found {counted(len(changes), 'change')}{about}:")
        # Ranks come first, since only some lines are shown.
        shown = sorted(changes, key=lambda change: not change.is_of_rank)[:_LINES_SHOWN]
        lines += [f"• {_sentence(change)}" for change in shown]
        if more := len(changes) - len(shown):
            lines.append(f"… and {more:,} more.")
    if unchecked and not failure:
        lines.append(f"{counted(unchecked, 'list')} could not be checked.")
    return html.escape("\n".join(map(visible_text, lines)), quote=False)


def _sentence(change: Change) -> str:
    name = clipped(change.name or "", _NAME_WIDTH)
    article = f"“{clipped(change.title, _NAME_WIDTH)}” ({change.url or change.site})"
    before, after = (f"#{rank:g}" if rank is not None else "" for rank in (change.before, change.after))
    at = f" at {after or before}" * change.ranked
    match change.change:
        case "entered":
            return f"{name} entered {article}{at}"
        case "left":
            return f"{name} left {article}" + f", where it was {before}" * change.ranked
        case "moved":
            return f"{name} moved {change.direction} from {before} to {after} in {article}"
        case "price":
            return f"{name} changed price in {article}: {change.detail}"
        case "list_new":
            news = "Back" if change.is_back else "New list"
            return f"{news}: {article}" + f", with {name}{at}" * bool(name)
    return f"Gone: {article}" + f", which had {name}{at}" * bool(name)


async def _post(url: str, body: str) -> str | None:
    """Why the webhook did not accept the message, in words that leave out its secret address."""
    # Imported late, since most crawls have no webhook.
    import aiohttp

    timeout, headers = aiohttp.ClientTimeout(total=_TIMEOUT), {"Content-Type": "application/json"}
    async with aiohttp.ClientSession(timeout=timeout, trust_env=not is_loopback(host_of(url))) as session:
        for wait in _WAITS:
            try:
                async with session.post(
                    url, data=body.encode(), headers=headers, allow_redirects=False
                ) as reply:
                    if reply.status < 300:
                        return None
                    problem = f"it answered HTTP {reply.status}"
                    if reply.status < 500 and reply.status not in (408, 429):
                        break
            except TimeoutError:
                problem = f"it did not answer within {_TIMEOUT} s"
            except (aiohttp.ClientError, ValueError) as error:
                problem = f"it could not be reached ({type(error).__name__})"
            await asyncio.sleep(wait or 0)
    return problem
