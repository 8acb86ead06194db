"""The title gate, the bounds of a crawl, and two of Scrapy's downloader middlewares with a change each."""

from typing import Self

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares import cookies
from scrapy.downloadermiddlewares.redirect import MetaRefreshMiddleware
from scrapy.exceptions import NotConfigured
from scrapy.http import Response
from tldextract import TLDExtract
from w3lib.url import canonicalize_url

from topkcrawler.crawl.extractor import extractor_for
from topkcrawler.crawl.gate import page_of, title_of
from topkcrawler.crawl.hosts import scope_of
from topkcrawler.crawl.outcomes import DroppedByTitle, Skip
from topkcrawler.crawl.spider import ListSpider


def _list_spider(crawler: Crawler) -> ListSpider:
    if not isinstance(crawler.spider, ListSpider):
        raise NotConfigured
    return crawler.spider


class TitleGate:
    """Drops a page whose titles promise no list, before any tree is built.

    A failing page whose links are wanted goes on to the spider for those alone. Sitemaps, feeds and requests
    with the meta key `topk_pass_gate` are let by.
    """

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._spider = _list_spider(crawler)
        # A bad setting then ends the crawl at its start.
        extractor_for(crawler)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def process_response(self, request: Request, response: Response) -> Response:
        if request.meta.get("topk_pass_gate") or request.callback not in (None, self._spider.parse):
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


class SiteBounds:
    """Ends a link's redirect where it leaves the site, before the other site's robots.txt is asked for."""

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        bounds = cls()
        crawler.signals.connect(bounds._let_a_loop_run, signals.request_scheduled)
        return bounds

    def process_request(self, request: Request) -> None:
        meta = request.meta
        bound = "redirect_urls" in meta and "topk_site" in meta and not meta.get("topk_any_site")
        if bound and scope_of(request.url) != meta["topk_site"]:
            raise Skip("offsite")

    def _let_a_loop_run(self, request: Request) -> None:
        """The duplicate filter would end it uncounted, and lose a page that redirects to set a cookie."""
        if earlier := request.meta.get("redirect_urls"):
            request.dont_filter |= canonicalize_url(request.url) in map(canonicalize_url, earlier)


class PageBudget:
    """Charges a linked page to its site, or ends it if the budget is spent or it lies in a trap."""

    def __init__(self, spider: ListSpider) -> None:
        self._spider = spider

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(_list_spider(crawler))

    def process_request(self, request: Request) -> None:
        meta, frontier = request.meta, self._spider.frontier
        if "topk_sitemap" in meta and not frontier.budgets.allows(
            meta["topk_sitemap"] or scope_of(request.url)
        ):
            raise Skip("budget")
        if "topk_site" not in meta or "redirect_urls" in meta or "retry_times" in meta:
            return
        if "topk_family" in meta and not frontier.traps.enter(meta["topk_family"]):
            raise Skip("trap")
        if not frontier.budgets.spend(meta["topk_site"]):
            raise Skip("budget")


class Cookies(cookies.CookiesMiddleware):
    """Scrapy's, but with the bundled list of public suffixes.

    At the first cookie Scrapy's own downloads that list, and blocks the crawl while it tries.
    """

    def __init__(self, debug: bool = False) -> None:
        super().__init__(debug)
        cookies._split_domain = TLDExtract(
            suffix_list_urls=(), cache_dir=None, include_psl_private_domains=True
        )


class MetaRefresh(MetaRefreshMiddleware):
    """Scrapy's, but it decodes only the pages that may hold such a tag."""

    def process_response(self, request: Request, response: Response) -> Request | Response:  # type: ignore[override]
        if b"refresh" not in response.body[:8192].lower():
            return response
        return super().process_response(request, response)
