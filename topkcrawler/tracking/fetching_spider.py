"""A spider that fetches given addresses, and notes what became of each."""

import sys
from collections.abc import AsyncIterator, Iterable
from pathlib import Path
from typing import Any, Self

import msgspec
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from topkcrawler.crawl.meta import Meta, is_temporary_redirect
from topkcrawler.crawl.page_results import PageResult, page_ended
from topkcrawler.crawl.seeds.urls import UrlSeed
from topkcrawler.crawl.spider import SEEDS_STARTED, ListSpider
from topkcrawler.page.document import Page
from topkcrawler.page.text import words
from topkcrawler.tracking.fetching import Fetched, Target

_FEWEST_WORDS = 5


class TargetSpider(ListSpider):
    """Unlike `-a seeds=`, it does not take the addresses for the user's own, so the address guard holds.

    With `_given`, a JSON file of its Targets, it prints what became of each as a line of JSON.
    """

    name = "targets"
    depth = 0
    max_pages = 1_000_000
    remembers_seeds = False

    def __init__(self, name: str | None = None, _given: str = "", **arguments: Any) -> None:
        super().__init__(name, **arguments)
        self.targets = (
            msgspec.json.decode(Path(_given).read_bytes(), type=dict[str, Target]) if _given else {}
        )
        self.fetched: dict[str, Fetched] = {}
        self._names_left: dict[str, int | None] = {}

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        spider = super().from_crawler(crawler, *args, **kwargs)
        crawler.signals.connect(spider._page_ended, page_ended)
        return spider

    async def start(self) -> AsyncIterator[Request]:
        async for request in super().start():
            yield request
        for target in self.targets.values():
            await self._wait_for_capacity()
            yield self.target_request(target)

    def target_request(self, target: Target) -> Request:
        self.crawler.stats.inc_value(SEEDS_STARTED)
        request = self._seed_request(UrlSeed(target.url, trusted=target.trusted))
        # Two addresses may lead to one page, and each needs its outcome.
        return request.replace(dont_filter=True, meta={**request.meta, Meta.ASKED_FOR: target.url})

    def page_fetched(self, page: Fetched) -> None:
        """Called for each target, once it has its outcome."""
        print_message(page)

    def parse_page(self, page: Page, response: Response) -> Iterable[Any]:
        if (target := self.targets.get(response.meta.get(Meta.ASKED_FOR, ""))) and target.names:
            self._names_left[target.url] = _count_names(target.names, page)
        return super().parse_page(page, response)

    def _page_ended(self, result: PageResult) -> None:
        meta = result.request.meta if result.request and not result.incidental else {}
        if url := meta.get(Meta.ASKED_FOR):
            redirects = meta.get("redirect_reasons", ())
            fetched = Fetched(
                url=url,
                outcome=result.outcome,
                reason=result.reason.encode(errors="replace").decode(),
                status=result.status,
                led_to=result.url if redirects else None,
                is_temporary=is_temporary_redirect(meta),
                names_left=self._names_left.get(url),
            )
            self.fetched[url] = fetched
            self.page_fetched(fetched)


def first_url(request: Request) -> str:
    """The address that was asked for, before any redirect."""
    return str(request.meta.get("redirect_urls", [request.url])[0])


def print_message(message: object) -> None:
    """For the process that runs this one."""
    sys.stdout.buffer.write(msgspec.json.encode(message) + b"\n")
    sys.stdout.buffer.flush()


def _count_names(names: list[str], page: Page) -> int | None:
    """How many the page's text has, or None for a page that is empty until its scripts have run."""
    shown = [word for block in page.blocks for word in words(block.text)]
    if len(shown) < _FEWEST_WORDS and page.root.find(".//script") is not None:
        return None
    text = f" {' '.join(shown)} "
    return sum(f" {' '.join(words(name))} " in text for name in names)
