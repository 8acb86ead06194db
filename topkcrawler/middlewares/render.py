"""Renders pages before the gate reads their titles."""

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import HtmlResponse, Response
from scrapy.http.request import NO_CALLBACK

from topkcrawler.crawl.downloads.failures import NOT_RENDERED
from topkcrawler.crawl.downloads.fetchers import fetcher_for
from topkcrawler.crawl.frontier.sitemaps import may_be_listing
from topkcrawler.crawl.meta import Meta
from topkcrawler.crawl.page_results import Failed, PageEnded
from topkcrawler.crawl.render.renderer import renderer_for
from topkcrawler.crawl.responses import read_page
from topkcrawler.crawl.shared import Component
from topkcrawler.crawl.spider import ListSpider
from topkcrawler.page.document import Page


class RenderFirst(Component):
    """A downloader middleware, on with TOPK_RENDER=always or for a spider with `render = True`.

    What goes on is the page as its scripts left it, with any title and links that they wrote.
    """

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._renderer = renderer_for(crawler)
        if not self._renderer.renders_first:
            raise NotConfigured

    async def process_response(self, request: Request, response: Response) -> Response:
        spider, is_always = self.crawler.spider, self._renderer.mode == "always"
        if isinstance(spider, ListSpider) and not (is_always or spider.wants_rendering(request)):
            return response
        if not self._renderer.available or (page := _page_to_render(request, response)) is None:
            return response
        try:
            fetcher = fetcher_for(self.crawler, response.url, request)
            hint = (
                spider.item_css_for(request)
                if isinstance(spider, ListSpider)
                else getattr(spider, "item_css", None)
            )
            rendered = await self._renderer.run_scripts(page, fetcher, hint)
        except Failed:
            return response.replace(flags=[*response.flags, NOT_RENDERED])
        if rendered is None:
            return response
        headers = response.headers.copy()
        headers["Content-Type"] = "text/html; charset=utf-8"
        return response.replace(cls=HtmlResponse, body=rendered.utf8, headers=headers, encoding="utf-8")


def _page_to_render(request: Request, response: Response) -> Page | None:
    """None for what is no page of the crawl's own: robots.txt, a sitemap, or what another page asked for."""
    if request.callback is NO_CALLBACK or Meta.REFERRER in request.meta or not 200 <= response.status < 300:
        return None
    try:
        return None if may_be_listing(response.body) else read_page(response)
    except PageEnded:  # the gate reports it
        return None
