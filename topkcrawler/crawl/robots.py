"""robots.txt: its rules, its Crawl-delay and its sitemaps."""

import asyncio
import logging
from dataclasses import dataclass
from typing import Self

from protego import Protego
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http.request import NO_CALLBACK

from topkcrawler.crawl.hosts import origin_of
from topkcrawler.crawl.outcomes import Skip, failure_cause
from topkcrawler.crawl.pace import LONGEST_WAIT

logger = logging.getLogger(__name__)

_READ_BYTES = 512 * 1024


@dataclass(frozen=True, slots=True)
class _Rules:
    parsed: Protego | None = None
    refusal: str | None = None
    """Why nothing on the server may be fetched."""


class Robots:
    """A downloader middleware in place of Scrapy's, which knows neither Crawl-delay nor sitemaps.

    As RFC 9309 says, a robots.txt that answers with a server error forbids everything.
    """

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._agent: str = crawler.settings["ROBOTSTXT_USER_AGENT"] or crawler.settings["USER_AGENT"]
        self._obey = crawler.settings.getbool("ROBOTSTXT_OBEY")
        self._rules: dict[str, asyncio.Task[_Rules]] = {}

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def sitemaps(self, origin: str) -> list[str]:
        """Those that the robots.txt of a server names, once a page of it has been fetched."""
        task = self._rules.get(origin)
        parsed = task.result().parsed if task and task.done() else None
        return list(parsed.sitemaps) if parsed else []

    async def process_request(self, request: Request) -> None:
        if not self._obey or request.meta.get("dont_obey_robotstxt") or not request.url.startswith("http"):
            return
        origin = origin_of(request.url)
        if origin not in self._rules:
            self._rules[origin] = asyncio.create_task(self._fetch(origin))
        # Others wait for the same file, so one request that is cancelled must not cancel its download.
        rules = await asyncio.shield(self._rules[origin])
        if rules.refusal:
            raise Skip("robots", rules.refusal)
        if rules.parsed is None:
            return
        if not rules.parsed.can_fetch(request.url, self._agent):
            self._crawler.stats.inc_value("robotstxt/forbidden")
            raise Skip("robots")
        if delay := rules.parsed.crawl_delay(self._agent):
            if delay > LONGEST_WAIT:
                raise Skip("wait", f"Its robots.txt asks for {delay:,.0f} seconds between requests.")
            request.meta["topk_crawl_delay"] = delay

    async def _fetch(self, origin: str) -> _Rules:
        meta = {"dont_obey_robotstxt": True, "topk_pass_gate": True}
        try:
            request = Request(f"{origin}/robots.txt", callback=NO_CALLBACK, meta=meta)
            response = await self._crawler.engine.download_async(request)
        except Exception as error:
            # If the server is down, the page's own request will say so.
            logger.debug("No robots.txt from %s: %s.", origin, failure_cause(error))
            return _Rules()
        if response.status >= 500:
            return _Rules(refusal=f"Its robots.txt answers with HTTP {response.status}. Try again later.")
        if response.status != 200:
            return _Rules()
        return _Rules(Protego.parse(response.body[:_READ_BYTES].decode("utf-8-sig", "replace")))
