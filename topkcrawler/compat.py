"""Every use of the private parts of Scrapy and its libraries. tests/test_compat.py checks each.

requirements.txt allows only the minor releases of Scrapy with which those tests were run.
"""

import asyncio
import re
import ssl
import time
from collections.abc import Callable, Set
from functools import cache, partial
from typing import Any

import certifi
from OpenSSL import crypto
from scrapy import Request
from scrapy.core.downloader import Slot
from scrapy.core.downloader.contextfactory import _get_creator_context
from scrapy.core.engine import ExecutionEngine
from scrapy.downloadermiddlewares import cookies
from scrapy.exceptions import IgnoreRequest
from scrapy.extensions.feedexport import FeedExporter, FeedSlot
from tldextract import TLDExtract
from twisted.web import _newclient

LONGEST_HEADER = 256 * 1024
"""In bytes, as in Chromium. Twisted's own limit is 16 KB."""

# The engine


def requests_in_progress(engine: ExecutionEngine) -> Set[Request] | None:
    """The requests whose download, callback or items are not finished. None unless a spider is open.

    No signal marks the end of a request's work.
    """
    return engine._slot.inprogress if engine._slot else None


def wake(engine: ExecutionEngine) -> None:
    """Make the engine ask the scheduler for requests now, and not at its next heartbeat."""
    if engine._slot:
        engine._slot.nextcall.schedule()


def abandon_opening(engine: ExecutionEngine) -> None:
    """For a scheduler that cannot be built. The engine's clean-up expects one wherever there is a spider."""
    engine.spider = None


# Download slots


def pause(slot: Slot, seconds: float) -> None:
    """Send nothing for that long. It takes effect only while the slot has a delay, however small."""
    slot.lastseen = max(slot.lastseen, time.monotonic() + seconds)


def is_paused(slot: Slot) -> bool:
    return slot.lastseen > time.monotonic()


def seconds_until_next_request(slot: Slot) -> float:
    return max(slot.lastseen + slot.delay - time.monotonic(), 0)


# Feeds


class OpenFeedExporter(FeedExporter):
    """Scrapy's feed extension, with two of its steps opened to a subclass."""

    def slot_created(self, slot: FeedSlot) -> None:
        """Called for each feed and each batch, before its storage is opened."""

    def store_slot(self, slot: FeedSlot) -> None:
        """Close a slot whose storage is a local file, without Scrapy's logging."""
        slot.finish_exporting()
        slot.storage.store(self._get_file(slot))

    def _start_new_batch(self, *args: Any, **kwargs: Any) -> FeedSlot:
        slot = super()._start_new_batch(*args, **kwargs)
        self.slot_created(slot)
        return slot


# Cookies. This holds for the process: see docs/your-project.md.


def use_bundled_suffix_list() -> None:
    """At its first cookie Scrapy downloads the list of public suffixes, and blocks the crawl meanwhile."""
    cookies._split_domain = TLDExtract(suffix_list_urls=(), cache_dir=None, include_psl_private_domains=True)


# Twisted's HTTP parser, which a handler cannot choose. This holds for the process: see docs/your-project.md.


class HeaderTooLong(Exception):
    """Twisted would only hang up, which looks like a lost connection."""


def read_long_headers() -> None:
    def refuse(parser: object, line: bytes) -> None:
        raise HeaderTooLong

    _newclient.HTTPClientParser.MAX_LENGTH = LONGEST_HEADER
    _newclient.HTTPClientParser.lineLengthExceeded = refuse  # type: ignore[method-assign]


# TLS


def trust_more_roots(engine: ExecutionEngine) -> None:
    """For this engine's downloads alone. OpenSSL's own paths are empty on Windows, and on many Macs."""
    for scheme in ("http", "https"):
        handler = engine.downloader.handlers._get_handler(scheme)
        factory = getattr(handler, "_contextFactory", None)
        if factory and getattr(factory, "_verify_certificates", False):
            factory.creatorForNetloc = partial(_with_more_roots, factory.creatorForNetloc)


def _with_more_roots(create: Callable[[bytes, int], Any], hostname: bytes, port: int) -> Any:
    creator = create(hostname, port)
    if store := _get_creator_context(creator).get_cert_store():
        for root in _roots():
            store.add_cert(root)
    return creator


@cache
def _roots() -> list[crypto.X509]:
    """certifi's, and those that Python finds, which on Windows are the system's."""
    context = ssl.create_default_context()
    context.load_verify_locations(certifi.where())
    return [crypto.load_certificate(crypto.FILETYPE_ASN1, root) for root in context.get_ca_certs(True)]


# scrapy-playwright


def take_playwright_loop(handler: Any) -> asyncio.AbstractEventLoop:
    """The event loop in which to use the handler and its pages. On Windows, that is in a thread of its own.

    The handler would send only its own calls there, could not cancel them, and cannot start the loop twice.
    """
    from scrapy_playwright import handler as module

    if not handler.config.use_threaded_loop:
        return asyncio.get_running_loop()
    handler.config.use_threaded_loop = False
    return module._ThreadedLoopAdapter._loop  # type: ignore[attr-defined, no-any-return, unused-ignore]


async def close_playwright(handler: Any) -> None:
    """The handler's `close` would also touch the reactor, perhaps from another thread."""
    await handler._close()


# Errors that only their wording tells apart

_REFUSALS = {
    "DOWNLOAD_MAXSIZE": "too large",
    "max redirections": "redirect loop",
    "not in cache": "not in the cache",
}
# Scrapy keeps only the text of Twisted's errors. The first pattern that is found in it counts.
_CONNECTION_FAULTS = {
    "HeaderTooLong": "header too long",
    "(?i:certificate)|VerificationError": "bad TLS certificate",
    "SSL": "TLS error",
    "TunnelError": "proxy error",
    "ParseError|BadResponseVersion|BadHeaders|InvalidHeaderName|MalformedChunk|ValueError": "invalid HTTP",
    "ConnectError|ConnectBindError|NoRouteError": "no connection",
    "Connection|DataLoss|BrokenPipe": "connection lost",
}


def cause_by_wording(error: BaseException) -> str | None:
    """Why a middleware of Scrapy's refused a request, or what went wrong with a connection."""
    causes = _REFUSALS if isinstance(error, IgnoreRequest) else _CONNECTION_FAULTS
    text = "" if isinstance(error, ValueError) else repr(error)
    return next((cause for pattern, cause in causes.items() if re.search(pattern, text)), None)
