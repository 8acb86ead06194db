"""The pipeline that stores records in the library."""

from typing import Any, Self

from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured

from topkcrawler.crawl.review import library_opener
from topkcrawler.errors import TopKError
from topkcrawler.fatal import stop
from topkcrawler.items import TopKList


class LibraryPipeline:
    """Stores each record in TOPK_LIBRARY. It is on the disk before it goes on to the feeds."""

    def __init__(self, crawler: Crawler) -> None:
        if (open_library := library_opener(crawler)) is None:
            raise NotConfigured
        self.crawler = crawler
        self.library = open_library()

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
