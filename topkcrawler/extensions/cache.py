"""Makes a replay from Scrapy's HTTP cache give the same records."""

from datetime import UTC, datetime

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response

from topkcrawler.crawl.responses import FETCH_TIME, timestamp
from topkcrawler.crawl.shared import Component


class FetchTimes(Component):
    """Flags each response with its time, which the cache stores. The cache's own time can be a second off."""

    def __init__(self, crawler: Crawler) -> None:
        if not crawler.settings.getbool("HTTPCACHE_ENABLED"):
            raise NotConfigured
        crawler.signals.connect(self._stamp, signals.response_downloaded)

    def _stamp(self, response: Response) -> None:
        response.flags.append(FETCH_TIME + timestamp(datetime.now(UTC)))
