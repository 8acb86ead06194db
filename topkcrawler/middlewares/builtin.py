"""Two of Scrapy's downloader middlewares, with a change each."""

from html import escape
from urllib.parse import urldefrag

from scrapy import Request
from scrapy.downloadermiddlewares import cookies
from scrapy.downloadermiddlewares.redirect import MetaRefreshMiddleware
from scrapy.http import HtmlResponse, Response

from topkcrawler import compat
from topkcrawler.crawl.downloads.script_redirects import script_redirect
from topkcrawler.crawl.responses import content_type_of
from topkcrawler.page.addresses import absolute_url


class Cookies(cookies.CookiesMiddleware):
    """Scrapy's, but with the bundled list of public suffixes."""

    def __init__(self, debug: bool = False) -> None:
        super().__init__(debug)
        compat.use_bundled_suffix_list()


class MetaRefresh(MetaRefreshMiddleware):
    """Scrapy's, but it decodes only the pages that may hold such a tag, and follows script redirects."""

    def process_response(self, request: Request, response: Response) -> Request | Response:  # type: ignore[override]
        if b"refresh" in response.body[:8192].lower():
            result: Request | Response = super().process_response(request, response)
            if isinstance(result, Request):
                return result
        if response.status != 200 or not isinstance(response, HtmlResponse):
            return response
        found = script_redirect(response.body, content_type_of(response))
        url = found and absolute_url(found.url, response.url)
        if not (found and url) or urldefrag(url).url == urldefrag(response.url).url:
            return response
        # As the tag that means the same, it meets the same settings and checks.
        tag = f'<meta http-equiv="refresh" content="{found.seconds:.3f}; url={escape(url)}">'
        result = super().process_response(request, response.replace(body=tag.encode(), encoding="utf-8"))
        return result if isinstance(result, Request) else response
