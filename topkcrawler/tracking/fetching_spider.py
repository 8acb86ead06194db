"""The spider that fetching.py runs in a process of its own.

It reads its Targets from standard input, and prints what was Fetched for each, both as JSON Lines.
"""

import sys
from collections.abc import AsyncIterator, Iterable
from typing import Any, Self

import msgspec
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from topkcrawler.crawl.meta import Meta
from topkcrawler.crawl.outcomes import PageResult, page_ended
from topkcrawler.crawl.seeds.urls import UrlSeed
from topkcrawler.crawl.spider import ListSpider
from topkcrawler.page.document import Page
from topkcrawler.page.text import words
from topkcrawler.tracking.fetching import Fetched, Target

_TEMPORARY = (302, 303, 307)
_FEWEST_WORDS = 5


class FetchingSpider(ListSpider):
    """Unlike `-a seeds=`, it does not take the addresses for the user's own, so the address guard holds."""

    name = "fetching"
    depth = 0
    max_pages = 1_000_000

    _targets: dict[str, Target]
    _names_left: dict[str, int | None]

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        spider = super().from_crawler(crawler, *args, **kwargs)
        targets = msgspec.json.Decoder(Target).decode_lines(sys.stdin.buffer.read())
        spider._targets, spider._names_left = {target.url: target for target in targets}, {}
        spider.seeds.urls += [UrlSeed(target.url, trusted=target.trusted) for target in targets]
        crawler.signals.connect(spider._page_ended, page_ended)
        return spider

    async def start(self) -> AsyncIterator[Request]:
        urls = iter(self._targets)
        async for request in super().start():
            # Two addresses may lead to one page, and each needs its outcome.
            yield request.replace(dont_filter=True, meta={**request.meta, Meta.ASKED_FOR: next(urls)})

    def parse_page(self, page: Page, response: Response) -> Iterable[Any]:
        target = self._targets[response.meta[Meta.ASKED_FOR]]
        if target.names:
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
                is_detour=any(status in _TEMPORARY for status in redirects),
                names_left=self._names_left.get(url),
            )
            sys.stdout.buffer.write(msgspec.json.encode(fetched) + b"\n")
            sys.stdout.buffer.flush()


def _count_names(names: list[str], page: Page) -> int | None:
    """How many the page's text has, or None for a page that is empty until its scripts have run."""
    shown = [word for block in page.blocks for word in words(block.text)]
    if len(shown) < _FEWEST_WORDS and page.root.find(".//script") is not None:
        return None
    text = f" {' '.join(shown)} "
    return sum(f" {' '.join(words(name))} " in text for name in names)
