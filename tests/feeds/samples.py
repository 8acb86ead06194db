"""Records for the feed tests, and a crawl that writes nothing but given items."""

import asyncio
from types import SimpleNamespace

from scrapy import Spider
from scrapy.crawler import Crawler
from scrapy.exceptions import CloseSpider
from scrapy.settings import Settings
from scrapy.statscollectors import MemoryStatsCollector

from topkcrawler.exporters.extension import Feeds
from topkcrawler.fatal import fatal_error
from topkcrawler.items import ListItem, TopKList


def sample(number, **attributes):
    items = [ListItem(rank=rank, name=f"Café {number}.{rank}", attributes=attributes) for rank in (1, 2)]
    return TopKList(
        id=f"id{number}", url=f"https://example.com/{number}", title=f"Top 2, no. {number}", items=items
    )


class FeedRun:
    """The feed extension of one crawl, driven by hand so that it can be abandoned as a kill would."""

    def __init__(self, *paths, overwrite=False, options=None, **settings):
        feeds = {
            str(path): {"format": path.suffix[1:], "overwrite": overwrite, **(options or {})}
            for path in paths
        }
        project = Settings()
        project.setmodule("topkcrawler.settings")
        project.setdict({"FEEDS": feeds, **settings}, "cmdline")
        self.crawler = Crawler(Spider, project)
        self.crawler.stats = self.stats = MemoryStatsCollector(self.crawler)
        self.crawler.engine = SimpleNamespace(running=False, scheduler=None)
        self.spider = Spider("sample")
        self.feeds = Feeds(self.crawler)
        try:
            self.feeds.open_spider(self.spider)
            self.opened = True
        except CloseSpider:
            self.opened = False

    @property
    def failure(self):
        return fatal_error(self.crawler)

    def add(self, *items):
        for item in items:
            self.feeds.item_scraped(item, self.spider)
        return self

    def close(self):
        async def closing():
            await self.feeds.close_spider(self.spider)

        asyncio.run(closing())
        return self

    def kill(self):
        """Give up the locks and do nothing else."""
        for slot in self.feeds.slots:
            slot.storage.file.release()
