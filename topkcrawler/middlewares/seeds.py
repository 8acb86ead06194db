"""Handles seeds' logins and proxies, and answers the requests for saved pages."""

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response
from w3lib.http import basic_auth_header

from topkcrawler.crawl.archives.saved_requests import saved_requests_for
from topkcrawler.crawl.downloads.hosts import origin_of
from topkcrawler.crawl.meta import Meta, is_first_try
from topkcrawler.crawl.shared import Component
from topkcrawler.crawl.spider import ListSpider


class SeedLogins(Component):
    """Sends a seed's user name and password to that seed's server, and nowhere else.

    The header is on a request only during its download, so no queue or cache stores it.
    """

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        seeds = crawler.spider.seeds.urls if isinstance(crawler.spider, ListSpider) else []
        self._headers = {
            origin_of(seed.url): basic_auth_header(*seed.login, "utf-8") for seed in seeds if seed.login
        }
        if not self._headers:
            raise NotConfigured

    def process_request(self, request: Request) -> None:
        if header := self._headers.get(origin_of(request.url)):
            request.headers["Authorization"] = header

    def process_response(self, request: Request, response: Response) -> Response:
        self._forget(request)
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        self._forget(request)

    def _forget(self, request: Request) -> None:
        if origin_of(request.url) in self._headers:
            request.headers.pop("Authorization", None)


class SeedProxies(Component):
    """Gives a request's `proxy` to its robots.txt, its links, and the further pages and scripts of its list.

    A proxy that a downloader middleware chooses is not passed on, since that chooses for each request.
    """

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        crawler.signals.connect(self._note, signals.request_scheduled)

    def _note(self, request: Request) -> None:
        if "proxy" in request.meta and is_first_try(request):
            request.meta[Meta.PROXY] = request.meta["proxy"]

    def process_request(self, request: Request) -> None:
        if Meta.PROXY in request.meta and is_first_try(request):
            request.meta.setdefault("proxy", request.meta[Meta.PROXY])


class SavedPages(Component):
    """Answers from files. It comes first among the downloader middlewares, so that they meet no delay."""

    def process_request(self, request: Request) -> Response | None:
        return saved_requests_for(self.crawler).respond(request) if request.meta.get(Meta.SAVED) else None
