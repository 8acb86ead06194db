"""The spider that adding.py runs in a process of its own."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

import msgspec
from scrapy import Request
from scrapy.crawler import Crawler

from topkcrawler.crawl.page_results import PageResult, page_ended
from topkcrawler.crawl.spider import ListSpider
from topkcrawler.outcomes import Outcome
from topkcrawler.tracking.adding import AddedPage
from topkcrawler.tracking.fetching_spider import first_url, print_message


class AddingSpider(ListSpider):
    """As `seeds`, but it prints each page's outcome.

    The JSON file `_given` holds its seeds, and the addresses among them whose links it does not follow.
    """

    name = "adding"

    def __init__(self, _given: str, **arguments: Any) -> None:
        super().__init__(**arguments)
        self._sources, self._unfollowed = msgspec.json.decode(
            Path(_given).read_bytes(), type=tuple[list[str], set[str]]
        )

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        spider = super().from_crawler(crawler, *args, **kwargs)
        crawler.signals.connect(spider._page_ended, page_ended)
        return spider

    def own_seeds(self) -> Sequence[str]:
        return self._sources

    def wants_links(self, request: Request) -> bool:
        return first_url(request) not in self._unfollowed and super().wants_links(request)

    def _page_ended(self, result: PageResult) -> None:
        is_unread_file = result.outcome is Outcome.SKIPPED and result.url.startswith("file:")
        if is_unread_file or not result.incidental:
            url, reason, title = (
                text.encode(errors="replace").decode()
                for text in (result.url, result.reason, result.title or "")
            )
            print_message(AddedPage(url, result.outcome, reason, title or None))
