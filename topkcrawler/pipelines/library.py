"""The pipeline that stores records in the library."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured

from topkcrawler.crawl.library_opener import library_opener
from topkcrawler.crawl.meta import is_temporary_redirect
from topkcrawler.crawl.shared import Component
from topkcrawler.crawl.spider import ListSpider
from topkcrawler.errors import TopKError
from topkcrawler.fatal import stop
from topkcrawler.items import TopKList
from topkcrawler.library.review.decisions import keep_edited_names
from topkcrawler.library.storage.stored_seeds import SeedOptions, store_seeds


class LibraryPipeline(Component):
    """Stores each record in TOPK_LIBRARY. It is on the disk before it goes on to the feeds.

    It also stores the seeds, and joins the histories of articles that have moved.
    """

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        if (open_library := library_opener(crawler)) is None:
            raise NotConfigured
        self.library = open_library()
        self._redirects: dict[tuple[str, str], bool] = {}
        """Whether each redirect from a list's address is permanent."""
        crawler.signals.connect(self._note_redirect, signals.request_scheduled)

    def open_spider(self) -> None:
        spider = self.crawler.spider
        # A search service's results may not be stored.
        if isinstance(spider, ListSpider) and spider.remembers_seeds and spider.arguments.query is None:
            allow, deny = (tuple(each.pattern for each in patterns) for patterns in spider.url_filter)
            options = SeedOptions(
                spider.depth, spider.max_pages, allow, deny, spider.item_css, getattr(spider, "render", False)
            )
            with self._stopping_on_failure():
                store_seeds(self.library, (seed.url for seed in spider.seeds.urls), options)

    def process_item(self, item: Any) -> Any:
        if isinstance(item, TopKList):
            with self._stopping_on_failure():
                [outcome] = self.library.add([item], just_seen=True)
                self.crawler.stats.inc_value(f"topk/library/{outcome}")
                keep_edited_names(self.library, item)
        return item

    def close_spider(self) -> None:
        with self._stopping_on_failure(), self.library:
            for (old, new), is_permanent in self._redirects.items():
                self.library.follow_move(old, new, is_permanent)

    def _note_redirect(self, request: Request) -> None:
        """Moves are followed when the crawl ends, since the list at the new address is not stored yet."""
        for url in request.meta.get("redirect_urls", ()):
            with self._stopping_on_failure():
                if self.library.list_id_at(url):
                    self._redirects[url, request.url] = not is_temporary_redirect(request.meta)

    @contextmanager
    def _stopping_on_failure(self) -> Iterator[None]:
        try:
            yield
        except TopKError as error:
            stop(self.crawler, str(error))
