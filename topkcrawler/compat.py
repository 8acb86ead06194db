"""Every use of the private parts of Scrapy and its libraries. tests/test_compat.py checks each.

requirements.txt allows only the minor releases of Scrapy with which those tests were run.
"""

import time
from collections.abc import Set
from typing import Any

from scrapy import Request
from scrapy.core.downloader import Slot
from scrapy.core.engine import ExecutionEngine
from scrapy.downloadermiddlewares import cookies
from scrapy.exceptions import IgnoreRequest
from scrapy.extensions.feedexport import FeedExporter, FeedSlot
from tldextract import TLDExtract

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


# Cookies


def use_bundled_suffix_list() -> None:
    """At its first cookie Scrapy downloads the list of public suffixes, and blocks the crawl meanwhile."""
    cookies._split_domain = TLDExtract(suffix_list_urls=(), cache_dir=None, include_psl_private_domains=True)


# Errors that only their wording tells apart


def is_too_large_decompressed(error: BaseException) -> bool:
    return isinstance(error, IgnoreRequest) and "DOWNLOAD_MAXSIZE" in str(error)


def is_redirect_loop(error: BaseException) -> bool:
    return isinstance(error, IgnoreRequest) and "max redirections" in str(error)


def is_cache_miss(error: BaseException) -> bool:
    """With HTTPCACHE_IGNORE_MISSING."""
    return isinstance(error, IgnoreRequest) and "not in cache" in str(error)
