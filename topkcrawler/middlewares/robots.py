"""Obeys robots.txt and its Crawl-delay."""

from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler

from topkcrawler.crawl.frontier.robots import robots_for
from topkcrawler.crawl.meta import Meta
from topkcrawler.crawl.outcomes import Skip
from topkcrawler.middlewares.pace import LONGEST_WAIT


class Robots:
    """In place of Scrapy's, which knows no Crawl-delay, and allows all where the file is unreachable."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._obey = crawler.settings.getbool("ROBOTSTXT_OBEY")
        self._files = robots_for(crawler)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_request(self, request: Request) -> None:
        if not self._obey or request.meta.get("dont_obey_robotstxt") or not request.url.startswith("http"):
            return
        rules = await self._files.rules(request)
        if not rules.allows(request.url):
            self._crawler.stats.inc_value("robotstxt/forbidden")
            raise Skip("robots")
        if delay := rules.crawl_delay:
            if delay > LONGEST_WAIT:
                raise Skip("wait", f"Its robots.txt asks for {delay:,.0f} seconds between requests.")
            request.meta[Meta.CRAWL_DELAY] = delay
