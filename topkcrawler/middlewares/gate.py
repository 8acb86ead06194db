"""Drops pages whose titles promise no list, and bot checks and consent walls."""

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.http.request import NO_CALLBACK

from topkcrawler.crawl.downloads.walls import wall_at, wall_in
from topkcrawler.crawl.listpage import GatedResponse, ListPage
from topkcrawler.crawl.meta import Meta
from topkcrawler.crawl.page_results import PageEnded
from topkcrawler.crawl.responses import FETCHED, read_page, shown_title
from topkcrawler.crawl.shared import flow_for, thread_for
from topkcrawler.crawl.spider import ListComponent
from topkcrawler.flow.endings import ending_of
from topkcrawler.page.addresses import absolute_url


class TitleGate(ListComponent):
    """Drops a page whose titles promise no list, before any tree is built.

    A failing page whose links are wanted goes on to the spider for those alone. Sitemaps, feeds and requests
    with the meta key `topk_pass_gate` are let by.
    """

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        # A bad setting then ends the crawl at its start.
        self._flow = flow_for(crawler)

    async def process_response(self, request: Request, response: Response) -> Response:
        if request.meta.get(Meta.PASS_GATE) or request.callback not in (None, self.spider.parse):
            return response
        if not 200 <= response.status < 300 or self.spider.expects_listing(request, response):
            return response
        self.crawler.stats.inc_value(FETCHED)
        gated = response.replace(cls=GatedResponse, request=response.request or request, encoding=None)
        gated.item = item = ListPage.from_page(read_page(response), gated, self.spider.item_css_for(request))
        if await thread_for(self.crawler).run([item.page], lambda: self._passes(request, item)):
            return gated
        # The engine announces only the responses that reach it, and CLOSESPIDER_PAGECOUNT counts by this.
        self.crawler.signals.send_catch_log(
            signals.response_received, response=response, request=request, spider=self.spider
        )
        raise PageEnded(ending_of(item, self._flow.extractor), item.status, shown_title(item.page))

    def _passes(self, request: Request, item: ListPage) -> bool:
        self._flow.check_title(item)
        if item.title or self.spider.wants_links(request):
            return True
        self.spider.note_unfollowed_links(request, item.page)
        return False


class BlockedPages(ListComponent):
    """It sees a response before the retries and the gate do. A robots.txt is judged by its status alone."""

    def process_response(self, request: Request, response: Response) -> Response:
        if request.callback is not NO_CALLBACK and (wall := wall_in(response)):
            raise wall
        return response


class BlockedRedirects(ListComponent):
    """Ends a page that redirects to a wall, so that a resumed job asks for the page and not for the wall."""

    def process_response(self, request: Request, response: Response) -> Response:
        if 300 <= response.status < 400 and request.callback is not NO_CALLBACK:
            target = absolute_url((response.headers.get("Location") or b"").decode("latin-1"), request.url)
            if (
                target
                and not wall_at(request.url, response.status)
                and (wall := wall_at(target, response.status))
            ):
                raise wall
        return response
