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
from topkcrawler.page.decoding import MAX_PAGE_BYTES

logger = logging.getLogger(__name__)

TOO_LARGE = f"The page is larger than the limit of {MAX_PAGE_BYTES >> 20} MB."

_REASONS = {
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
    if isinstance(error, DownloadCancelledError) or compat.is_too_large_decompressed(error):
        return Skip("size", TOO_LARGE)
    logger.debug("A download ended with %r", error)
    if cause := _cause(error):
        return failure(cause)
    if isinstance(error, IgnoreRequest):
        return Skip("ignored", f"Another middleware refused it{f': {error}' if str(error) else ''}.")
    return unexpected(error)


def unexpected(error: BaseException) -> Failed:
    return Failed("unexpected error", f"An unexpected error ended it: {error!r:.300}.")


def _cause(error: BaseException) -> str | None:
    match error:
        case DownloadTimeoutError() | TimeoutError():
            return "timed out"
        case CannotResolveHostError():
            return "unknown host"
        case DownloadConnectionRefusedError():
            return "connection refused"
        case ResponseDataLossError():
            return "connection lost"
        case BadGzipFile() | zlib.error() | brotli.error():
            return "bad compression"
        case UnsupportedURLSchemeError():
            return "invalid address"
        case ValueError() if _ABOUT_AN_ADDRESS.search(f"{type(error).__name__} {error}"):
            return "invalid address"
    if compat.is_redirect_loop(error):
        return "redirect loop"
    return "not in the cache" if compat.is_cache_miss(error) else compat.connection_fault(error)
