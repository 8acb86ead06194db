"""Obeys robots.txt and its Crawl-delay."""

from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler

from topkcrawler.crawl.downloads.hosts import origin_of
from topkcrawler.crawl.frontier.robots import robots_for
from topkcrawler.crawl.meta import Meta
from topkcrawler.crawl.outcomes import Skip
from topkcrawler.middlewares.pace import LONGEST_WAIT


class Robots:
    """A downloader middleware in place of Scrapy's, which knows neither Crawl-delay nor sitemaps.

    As RFC 9309 says, a robots.txt that answers with a server error forbids everything.
    """

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._agent: str = crawler.settings["ROBOTSTXT_USER_AGENT"] or crawler.settings["USER_AGENT"]
        self._obey = crawler.settings.getbool("ROBOTSTXT_OBEY")
        self._files = robots_for(crawler)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_request(self, request: Request) -> None:
        if not self._obey or request.meta.get("dont_obey_robotstxt") or not request.url.startswith("http"):
            return
        origin = origin_of(request.url)
        rules = await self._files.rules(origin)
        if rules.refusal:
            raise Skip("robots", rules.refusal)
        if rules.parsed is None:
            return
        if not rules.parsed.can_fetch(request.url, self._agent):
            self._crawler.stats.inc_value("robotstxt/forbidden")
            raise Skip("robots")
        if delay := rules.parsed.crawl_delay(self._agent):
            if delay > LONGEST_WAIT:
                raise Skip("wait", f"Its robots.txt asks for {delay:,.0f} seconds between requests.")
            request.meta[Meta.CRAWL_DELAY] = delay
