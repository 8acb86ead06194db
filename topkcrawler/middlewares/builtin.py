"""Two of Scrapy's downloader middlewares, with a change each."""

from scrapy import Request
from scrapy.downloadermiddlewares import cookies
from scrapy.downloadermiddlewares.redirect import MetaRefreshMiddleware
from scrapy.http import Response

from topkcrawler import compat


class Cookies(cookies.CookiesMiddleware):
    """Scrapy's, but with the bundled list of public suffixes."""

    def __init__(self, debug: bool = False) -> None:
        super().__init__(debug)
        compat.use_bundled_suffix_list()


class MetaRefresh(MetaRefreshMiddleware):
    """Scrapy's, but it decodes only the pages that may hold such a tag."""

    def process_response(self, request: Request, response: Response) -> Request | Response:  # type: ignore[override]
        if b"refresh" not in response.body[:8192].lower():
            return response
        return super().process_response(request, response)
