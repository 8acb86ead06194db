"""Detects and retries truncated responses."""

import sys

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares.retry import get_retry_request
from scrapy.http import Response
from scrapy.responsetypes import responsetypes

from topkcrawler import compat
from topkcrawler.crawl.downloads.compression import ENCODINGS, decode
from topkcrawler.crawl.downloads.failures import failure, outcome_for_error
from topkcrawler.crawl.meta import Meta
from topkcrawler.crawl.responses import ends_as_html, is_truncated
from topkcrawler.crawl.shared import Component
from topkcrawler.crawl.spider import is_own_crawl
from topkcrawler.errors import LimitError, UnreadablePageError
from topkcrawler.outcomes import CUT_OFF

# Scrapy's flags for a body that ended with its connection: with no Content-Length, and short of it.
_NO_LENGTH, _SHORT = "partial", "dataloss"


class CutOffPages(Component):
    """Retries a body that breaks off. After the last try it goes on, with the flag CUT_OFF.

    Scrapy gives what there is of a compressed body, and of one without a Content-Length, as if it were all.
    This middleware is nearer the network than the cache, so that a retry is not answered from there.
    """

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._checks_all = is_own_crawl(crawler.spidercls, crawler.settings)
        self._is_cached = crawler.settings.getbool("HTTPCACHE_ENABLED")
        if self._checks_all:
            compat.read_long_headers()

    def process_response(self, request: Request, response: Response) -> Request | Response:
        meta = request.meta
        if (
            not (self._checks_all or Meta.REFERRER in meta)
            or request.method == "HEAD"
            or meta.get(Meta.SAVED)
        ):
            return response
        if not 200 <= response.status < 300 or CUT_OFF in response.flags:
            return response
        encodings = b",".join(response.headers.getlist("Content-Encoding")).decode("latin-1")
        start = meta.get(Meta.READ_BYTES)
        limit = start or meta.get("download_maxsize", self.crawler.settings.getint("DOWNLOAD_MAXSIZE"))
        try:
            body, whole = decode(response.body, encodings, limit or sys.maxsize - 1, only_start=bool(start))
        except LimitError as error:
            raise outcome_for_error(error) from None
        except UnreadablePageError:
            raise failure("bad compression") from None
        if start and len(body) >= start:
            return _decoded(response, body)
        if whole and _SHORT not in response.flags:
            is_cut = (_NO_LENGTH in response.flags or response.status == 206) and is_truncated(body)
        else:
            is_cut = not ends_as_html(body)
        if not is_cut:
            # Scrapy's middleware would decompress it a second time. Only the cache gains by its smaller size.
            is_known = encodings and ENCODINGS.issuperset(encodings.lower().replace(",", " ").split())
            return response if whole and (self._is_cached or not is_known) else _decoded(response, body)
        return self._retry(request, response) or _decoded(response, body, CUT_OFF)

    def _retry(self, request: Request, response: Response) -> Request | None:
        spider = self.crawler.spider
        may_retry = self.crawler.settings.getbool("RETRY_ENABLED") and not request.meta.get("dont_retry")
        if spider is None or not may_retry or "cached" in response.flags:
            return None
        return get_retry_request(request, spider=spider, reason="cut off")


def _decoded(response: Response, body: bytes, *flags: str) -> Response:
    headers = response.headers.copy()
    headers.pop("Content-Encoding", None)
    kind = responsetypes.from_args(headers=headers, url=response.url, body=body)
    return kind(
        response.url,
        status=response.status,
        headers=headers,
        body=body,
        flags=[*response.flags, *flags],
        ip_address=response.ip_address,
        certificate=response.certificate,
        protocol=response.protocol,
    )
