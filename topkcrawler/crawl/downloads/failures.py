"""Puts the errors of a download into plain words."""

import logging
import re
import zlib
from gzip import BadGzipFile
from http import HTTPStatus

import brotli
from scrapy.exceptions import (
    CannotResolveHostError,
    DownloadCancelledError,
    DownloadConnectionRefusedError,
    DownloadTimeoutError,
    IgnoreRequest,
    ResponseDataLossError,
    UnsupportedURLSchemeError,
)
from scrapy.spidermiddlewares.httperror import HttpError

from topkcrawler import compat
from topkcrawler.crawl.page_results import Failed, PageEnded, Skip
from topkcrawler.errors import LimitError, UnreadablePageError
from topkcrawler.outcomes import CUT_OFF
from topkcrawler.page.decoding import MAX_PAGE_BYTES

logger = logging.getLogger(__name__)

TOO_LARGE = f"The page is larger than the limit of {MAX_PAGE_BYTES >> 20} MB."
NOT_RENDERED = "not rendered"

_REASONS = {
    CUT_OFF: "It breaks off before its end.",
    NOT_RENDERED: "The browser died or ran out of time while it showed the page.",
    "timed out": "The server did not answer within DOWNLOAD_TIMEOUT.",
    "unknown host": "No address was found for its host name.",
    "connection refused": "The server refused the connection.",
    "connection lost": "The connection was lost before the whole page had come.",
    "no connection": "No connection to the server could be made.",
    "redirect loop": "Its redirects go round in a loop, or are too many.",
    "invalid address": "Its address, or the one that it redirects to, is not valid.",
    "bad compression": "Its body is not compressed in the way that its header says.",
    "bad TLS certificate": "Its TLS certificate is expired, for another host, or of an unknown issuer.",
    "TLS error": "No TLS connection could be agreed on.",
    "proxy error": "The proxy would not open a connection to it.",
    "header too long": f"A header of the answer is longer than {compat.LONGEST_HEADER >> 10} KB.",
    "invalid HTTP": "The server's answer is not valid HTTP.",
    "not in the cache": "It is not in the cache, and HTTPCACHE_IGNORE_MISSING is set.",
}
_CAUSES = {
    DownloadCancelledError: "too large",
    DownloadTimeoutError | TimeoutError: "timed out",
    CannotResolveHostError: "unknown host",
    DownloadConnectionRefusedError: "connection refused",
    ResponseDataLossError: "connection lost",
    BadGzipFile | zlib.error | brotli.error: "bad compression",
    UnsupportedURLSchemeError: "invalid address",
}
_ABOUT_AN_ADDRESS = re.compile(r"url|port\b|host|idna|label|scheme|netloc|IPv", re.IGNORECASE)


def failure(cause: str) -> Failed:
    return Failed(cause, _REASONS[cause])


def http_failure(status: int) -> Failed:
    phrase = next((f" ({known.phrase})" for known in HTTPStatus if known == status), "")
    return Failed(f"HTTP {status}", f"The server answered with HTTP {status}{phrase}.", status=status)


def outcome_for_error(error: BaseException) -> PageEnded:
    """Any error that ended a page, as an outcome with its reason."""
    match error:
        case PageEnded():
            return error
        case LimitError():
            return Skip(error.limit, str(error))
        case UnreadablePageError():
            return Skip("unreadable", str(error))
        case HttpError():
            return http_failure(error.response.status)
    logger.debug("A download ended with %r", error)
    by_type = next((cause for kind, cause in _CAUSES.items() if isinstance(error, kind)), None)
    if cause := by_type or compat.cause_by_wording(error):
        return Skip("size", TOO_LARGE) if cause == "too large" else failure(cause)
    if isinstance(error, ValueError) and _ABOUT_AN_ADDRESS.search(f"{type(error).__name__} {error}"):
        return failure("invalid address")
    if isinstance(error, IgnoreRequest):
        return Skip("ignored", f"Another middleware refused it{f': {error}' if str(error) else ''}.")
    return unexpected(error)


def unexpected(error: BaseException) -> Failed:
    return Failed("unexpected error", f"An unexpected error ended it: {error!r:.300}.")
