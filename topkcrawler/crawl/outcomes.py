"""Why a page came to nothing, counted in the stats and told in the log."""

import logging
import zlib
from gzip import BadGzipFile

import brotli
from scrapy.crawler import Crawler
from scrapy.exceptions import (
    CannotResolveHostError,
    DownloadCancelledError,
    DownloadConnectionRefusedError,
    DownloadTimeoutError,
    IgnoreRequest,
)
from scrapy.spidermiddlewares.httperror import HttpError

from topkcrawler import compat
from topkcrawler.errors import LimitError, UnreadablePageError
from topkcrawler.page.decoding import MAX_PAGE_BYTES

logger = logging.getLogger(__name__)

SKIPPED = "topk/skipped/"
FAILED = "topk/failed/"
TOO_LARGE = f"The page is larger than the limit of {MAX_PAGE_BYTES >> 20} MB."

# The causes for which a page is skipped, as the summary words them.
SKIP_CAUSES = {
    "robots": "forbidden by robots.txt",
    "address": "at a private or local address",
    "offsite": "redirected off the site",
    "trap": "in a calendar or other trap",
    "budget": "past max_pages",
    "wait": "on a site that asks for too long a wait",
    "not_a_page": "not HTML",
    "unreadable": "empty or binary",
    "damaged": "damaged",
    "size": "too large",
    "depth": "nested too deeply",
    "items": "with too many items",
}
_ROUTINE_CAUSES = ("robots", "offsite", "trap", "budget", "wait", "not_a_page")
UNREACHED_CAUSES = ("robots", "address", "wait")


class Skip(IgnoreRequest):
    """Ends a request for one of SKIP_CAUSES."""

    def __init__(self, cause: str, message: str = "") -> None:
        super().__init__(message or f"It is {SKIP_CAUSES[cause]}.")
        self.cause = cause


class DroppedByTitle(IgnoreRequest):
    """The page's titles promise no list, and its links are not wanted."""


def as_skip(error: BaseException) -> Skip | None:
    """The error as a page that is passed over, or None if it is a failure to fetch one."""
    match error:
        case Skip():
            return error
        case LimitError():
            return Skip(error.limit, str(error))
        case UnreadablePageError():
            return Skip("unreadable", str(error))
        case DownloadCancelledError():
            return Skip("size", TOO_LARGE)
        case _ if compat.is_too_large_decompressed(error):
            return Skip("size", TOO_LARGE)
    return None


def failure_cause(error: BaseException) -> str:
    """A few words for a failed download, the same for every failure of its kind."""
    match error:
        case HttpError():
            return f"HTTP {error.response.status}"
        case DownloadTimeoutError() | TimeoutError():
            return "timed out"
        case CannotResolveHostError():
            return "unknown host"
        case DownloadConnectionRefusedError():
            return "connection refused"
        case _ if compat.is_redirect_loop(error):
            return "redirect loop"
        case BadGzipFile() | zlib.error() | brotli.error():
            return "bad compression"
    text = repr(error)
    if "certificate" in text.lower() or "VerificationError" in text:
        return "bad TLS certificate"
    if "SSL" in text:
        return "TLS error"
    return "connection lost" if "Connection" in text or "DataLoss" in text else type(error).__name__


def report(crawler: Crawler, url: str, error: BaseException, *, seed: bool = False) -> None:
    """Count and log a page that was skipped or failed. What befalls a seed is always a warning."""
    if skip := as_skip(error):
        crawler.stats.inc_value(SKIPPED + skip.cause)
        level = logging.DEBUG if skip.cause in _ROUTINE_CAUSES else logging.INFO
        logger.log(logging.WARNING if seed else level, "Skipped %s: %s", url, skip)
    else:
        cause = failure_cause(error)
        crawler.stats.inc_value(FAILED + cause)
        logger.log(logging.WARNING if seed else logging.INFO, "Could not fetch %s: %s.", url, cause)
        logger.debug("The error for %s was %r", url, error)
