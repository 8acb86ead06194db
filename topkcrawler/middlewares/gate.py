"""Drops pages by their titles."""

from typing import Self

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.http import Response

from topkcrawler.crawl.meta import Meta
from topkcrawler.crawl.responses import dropped, page_of, title_of
from topkcrawler.crawl.shared import extractor_for, thread_for
from topkcrawler.crawl.spider import ListSpider
from topkcrawler.page.document import Page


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

    async def process_response(self, request: Request, response: Response) -> Response:
        if request.meta.get(Meta.PASS_GATE) or request.callback not in (None, self._spider.parse):
            return response
        if not 200 <= response.status < 300 or self._spider.expects_listing(request, response):
            return response
        page = page_of(response, self._crawler)
        if await thread_for(self._crawler).run([page], lambda: self._passes(request, page)):
            return response
        # The engine announces only the responses that reach it, and CLOSESPIDER_PAGECOUNT counts by this.
        self._crawler.signals.send_catch_log(
            signals.response_received, response=response, request=request, spider=self._spider
        )
        raise dropped(page, response, self._crawler)

    def _passes(self, request: Request, page: Page) -> bool:
        if title_of(page, self._crawler, self._spider.item_css) or self._spider.wants_links(request):
            return True
        self._spider.note_unfollowed_links(request, page)
        return False
