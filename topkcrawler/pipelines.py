"""The item pipelines, which turn a ListPage into a record. Any other item passes through untouched."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, Self

from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem, NotConfigured

from topkcrawler.crawl.downloads.fetchers import fetcher_for
from topkcrawler.crawl.listpage import ListPage
from topkcrawler.crawl.multipage import Gatherer
from topkcrawler.crawl.render.markup import is_rendered
from topkcrawler.crawl.render.renderer import renderer_for
from topkcrawler.crawl.shared import extractor_for
from topkcrawler.errors import LimitError, TopKError
from topkcrawler.exporters.ledger import list_key
from topkcrawler.fatal import stop
from topkcrawler.items import TopKList
from topkcrawler.lists.ranking import Ranking
from topkcrawler.page.addresses import without_credentials
from topkcrawler.page.tree import Element

logger = logging.getLogger(__name__)


class _Stage:
    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler
        self.extractor = extractor_for(crawler)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def dropped(self, stat: str, reason: str) -> DropItem:
        self.crawler.stats.inc_value(f"topk/{stat}")
        return DropItem(reason, log_level="DEBUG")

    @contextmanager
    def within_limits(self, item: ListPage) -> Iterator[None]:
        try:
            yield
        except LimitError as error:
            logger.warning("Refused %s: %s", without_credentials(item.page.url or ""), error)
            raise self.dropped(f"limit/{error.limit}", str(error)) from None


class CandidatesPipeline(_Stage):
    """Finds what may be the list, fetching its further pages and running its scripts where it must."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self.gatherer = Gatherer(crawler)

    async def process_item(self, item: Any) -> Any:
        if isinstance(item, ListPage):
            with self.within_limits(item):
                outcome = await self.gatherer.gather(item)
            if outcome is None:
                raise self.dropped("duplicate", "The page is part of a list that has been written.")
            item.ranking, item.complete = outcome
        return item


class RankingPipeline(_Stage):
    """Settles which candidate wins, by the browser's font sizes in a close call, or drops the page."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self.renderer = renderer_for(crawler)

    async def process_item(self, item: Any) -> Any:
        if isinstance(item, ListPage) and item.ranking:
            if sizes := await self._font_sizes(item, item.ranking):
                item.ranking = replace(self.extractor.rank(item.ranking.found, sizes), rendered=True)
            if item.ranking.reason is not None:
                raise self.dropped("no_list", f"No list: {item.ranking.reason}.")
        return item

    async def _font_sizes(self, item: ListPage, ranking: Ranking) -> dict[Element, float] | None:
        pages = ranking.found.pages
        if not (ranking.close_call or all(map(is_rendered, pages))):
            return None
        sizes: dict[Element, float] = {}
        for page in pages:
            fetcher = fetcher_for(self.crawler, page.url, item.saved, item.archive)
            measured = await self.renderer.font_sizes(page, fetcher)
            if measured is None:
                return None
            sizes.update(measured)
        return sizes


class ContentPipeline(_Stage):
    """Makes the record of the winner: once for each id and list of names."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self.written: set[bytes] = set()

    def process_item(self, item: Any) -> Any:
        if not (isinstance(item, ListPage) and item.ranking):
            return item
        with self.within_limits(item):
            record = self.extractor.build_record(item.ranking, item.fetched_at, item.complete)
        if record is None:
            raise self.dropped("no_list", f"No list: {item.ranking.reason}.")
        key = list_key(record)
        if key in self.written:
            raise self.dropped("duplicate", "The same list has been written.")
        self.written.add(key)
        self.crawler.stats.inc_value("topk/extracted")
        return record


class LibraryPipeline:
    """Stores each record in TOPK_LIBRARY. It is on the disk before it goes on to the feeds."""

    def __init__(self, crawler: Crawler) -> None:
        if not (path := crawler.settings.get("TOPK_LIBRARY")):
            raise NotConfigured
        from topkcrawler.library.store import Library

        self.crawler = crawler
        self.library = Library.open(path)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def process_item(self, item: Any) -> Any:
        if isinstance(item, TopKList):
            try:
                [outcome] = self.library.add([item], just_seen=True)
                self.crawler.stats.inc_value(f"topk/library/{outcome}")
            except TopKError as error:
                stop(self.crawler, str(error))
        return item

    def close_spider(self) -> None:
        self.library.close()
