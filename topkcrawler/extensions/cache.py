"""Makes a replay from Scrapy's HTTP cache give the same records."""

from datetime import UTC, datetime
from typing import Self

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response

from topkcrawler.crawl.responses import FETCH_TIME, timestamp


class FetchTimes:
    """Flags each response with its time, which the cache stores. The cache's own time can be a second off."""

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if not crawler.settings.getbool("HTTPCACHE_ENABLED"):
            raise NotConfigured
        extension = cls()
        crawler.signals.connect(extension._stamp, signals.response_downloaded)
        return extension

    def _stamp(self, response: Response) -> None:
        response.flags.append(FETCH_TIME + timestamp(datetime.now(UTC)))
