"""Two of Scrapy's downloader middlewares, with a change each."""

from scrapy import Request
from scrapy.downloadermiddlewares import cookies
from scrapy.downloadermiddlewares.redirect import MetaRefreshMiddleware
from scrapy.http import Response
from tldextract import TLDExtract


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
