"""Drops pages by their titles."""

from typing import Self

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.http import Response

from topkcrawler.crawl.meta import Meta
from topkcrawler.crawl.outcomes import DroppedByTitle
from topkcrawler.crawl.responses import page_of, title_of
from topkcrawler.crawl.shared import extractor_for
from topkcrawler.crawl.spider import ListSpider


class TitleGate:
    """Drops a page whose titles promise no list, before any tree is built.

    A failing page whose links are wanted goes on to the spider for those alone. Sitemaps, feeds and requests
    with the meta key `topk_pass_gate` are let by.
    """

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._spider = ListSpider.of(crawler)
        # A bad setting then ends the crawl at its start.
        extractor_for(crawler)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def process_response(self, request: Request, response: Response) -> Response:
        if request.meta.get(Meta.PASS_GATE) or request.callback not in (None, self._spider.parse):
            return response
        if not 200 <= response.status < 300 or self._spider.expects_listing(request, response):
            return response
        if title_of(page_of(response, self._crawler), self._crawler) or self._spider.wants_links(request):
            return response
        # The engine announces only the responses that reach it, and CLOSESPIDER_PAGECOUNT counts by this.
        self._crawler.signals.send_catch_log(
            signals.response_received, response=response, request=request, spider=self._spider
        )
        raise DroppedByTitle
