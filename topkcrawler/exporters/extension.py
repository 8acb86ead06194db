"""Scrapy's feed extension, made safe against kills, full disks and existing files."""

import logging
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any, Protocol, cast, runtime_checkable
from urllib.parse import urlsplit

from scrapy import Spider
from scrapy.crawler import Crawler
from scrapy.exceptions import CloseSpider, NotConfigured
from scrapy.extensions.feedexport import FeedSlot, FileFeedStorage, GCSFeedStorage, S3FeedStorage
from scrapy.utils.misc import load_object

from topkcrawler.compat import OpenFeedExporter
from topkcrawler.errors import InputError
from topkcrawler.exporters.csvfiles import EXCEL_ENCODING
from topkcrawler.exporters.documents import Document
from topkcrawler.exporters.feed_files import LinesFeed, feed_file
from topkcrawler.exporters.formats import CsvExporter, JsonLinesExporter
from topkcrawler.exporters.ledger import Ledger
from topkcrawler.exporters.storage import LocalStorage, stop_on_failure
from topkcrawler.fatal import STOPPED, fail, fatal_error

logger = logging.getLogger(__name__)

# The module that each of Scrapy's remote storages imports, and its package.
_LIBRARIES: dict[object, tuple[str, str]] = {
    S3FeedStorage: ("boto3", "boto3"),
    GCSFeedStorage: ("google.cloud.storage", "google-cloud-storage"),
}


@runtime_checkable
class FeedRegistry(Protocol):
    """A scheduler that remembers the feeds of a crawl which several workers share."""

    def is_new_feed(self, path: Path) -> bool:
        """Whether no worker has written this file for this crawl. If one has, -O must not empty it."""


class Feeds(OpenFeedExporter):
    """Gives local .jsonl, .json, .csv and .xlsx feeds a LocalStorage, and ends the crawl if a feed fails."""

    def __init__(self, crawler: Crawler) -> None:
        try:
            super().__init__(crawler)
        except NotConfigured:
            if not self.feeds:
                raise
            # Scrapy would switch all feeds off, and crawl on.
            self._check_libraries()
            raise InputError("A feed cannot be set up. The error above says why.") from None
        self._check_libraries()
        self._ledger: Ledger | None = None
        own = {
            str(Path(uri).absolute() if isinstance(uri, Path) else uri): options
            for uri, options in self.settings.getdict("FEEDS").items()
        }
        for uri, options in self.feeds.items():
            # Every new project sets FEED_EXPORT_ENCODING to utf-8, so only a feed's own word drops the mark.
            is_default = options["encoding"] == "utf-8" and "encoding" not in own.get(uri, {})
            if is_default and issubclass(self.exporters[options["format"]], CsvExporter):
                options["encoding"] = EXCEL_ENCODING
            # An option that cannot be used then ends the crawl at its start.
            self._document(options)

    def _check_libraries(self) -> None:
        for uri in self.feeds:
            scheme = urlsplit(uri).scheme
            if library := _LIBRARIES.get(self.storages.get(scheme)):
                module, package = library
                try:
                    import_module(module)
                except ImportError:
                    raise InputError(
                        f"The {scheme}:// feed needs a library. Run: pip install {package}"
                    ) from None

    def open_spider(self, spider: Spider) -> None:
        unclosed: list[LinesFeed] = []
        if jobdir := self.settings["JOBDIR"]:
            with stop_on_failure(self.crawler, jobdir):
                self._ledger = Ledger(Path(jobdir), self.feeds)
                unclosed = list(self._ledger.catch_up())
        if not fatal_error(self.crawler):
            try:
                super().open_spider(spider)
            except Exception as error:  # such as a %(name)s in a feed's address that the spider lacks
                fail(self.crawler, f"A feed cannot be set up: {error!r}.")
            current = [storage for slot in self.slots if (storage := _local(slot))]
            for file in unclosed:
                if all(file.path != storage.file.path for storage in current):
                    self._finish(file)
            for storage in current:
                storage.reserve()
        if fatal_error(self.crawler):
            raise CloseSpider(STOPPED)

    def item_scraped(self, item: Any, spider: Spider) -> None:
        with stop_on_failure(self.crawler, "a feed"):
            super().item_scraped(item, spider)

    async def close_spider(self, spider: Spider) -> None:
        # Scrapy logs each slot that it closes as stored, so it gets only those that are.
        self.slots = [slot for slot in self.slots if self._publish(slot)]
        await super().close_spider(spider)
        if self._ledger:
            self._ledger.close()
        if any(name.startswith("feedexport/failed_count") for name in self.crawler.stats.get_stats()):
            fail(self.crawler, "A feed could not be stored. The log says why.")

    def _publish(self, slot: FeedSlot) -> bool:
        storage = _local(slot)
        lists_wait = storage and storage.file.document and storage.file.lines.path.exists()
        # A crawl that failed before its first list leaves the file as it was, even with -O.
        wanted = slot.itemcount or (
            not fatal_error(self.crawler) and (lists_wait or (slot.store_empty and slot.batch_id == 1))
        )
        if wanted:
            with stop_on_failure(self.crawler, "a feed"):
                slot.start_exporting()
        if storage:
            return storage.publish()
        if fatal_error(self.crawler) and slot.file and type(slot.storage) is FileFeedStorage:
            # Closing a full device fails once more, and Scrapy would log that with a traceback.
            with suppress(OSError):
                self.store_slot(slot)
            return False
        return slot.exporter is not None

    def _finish(self, file: LinesFeed) -> None:
        """Close a file that a killed run left open, and that this run does not write."""
        assert self._ledger
        with stop_on_failure(self.crawler, file.path):
            if file.lines.path.parent.exists() and (file.document or file.path.exists()):
                file.reserve(replace=False)
                file.begin(replace=False)
                file.publish()
                file.release()
            self._ledger.note_closed(file)

    def slot_created(self, slot: FeedSlot) -> None:
        if file := self._feed_file(slot):
            replace = not self._continues(file) and bool(slot.feed_options.get("overwrite"))
            storage = LocalStorage(self.crawler, file, slot.uri_template, self._ledger, replace=replace)
            slot.storage = cast("Any", storage)
        elif self._ledger and slot.batch_id == 1:
            logger.warning(
                "A kill can lose lists of this job's %s feed. Only local, uncompressed .jsonl, .json, .csv "
                "and .xlsx files are safe from that.",
                slot.format,
            )

    def _feed_file(self, slot: FeedSlot) -> LinesFeed | None:
        exporter, options = self.exporters[slot.format], slot.feed_options
        if type(slot.storage) is not FileFeedStorage or "postprocessing" in options:
            return None
        path = Path(slot.storage.path)
        # A pipe or a device, such as /dev/stdout, cannot be read back or replaced.
        is_stream = path.exists() and not path.is_file() and not path.is_dir()
        if (
            is_stream
            or str(path.parent) in ("/dev", "/dev/fd")
            or not issubclass(exporter, JsonLinesExporter)
        ):
            return None
        return feed_file(path.resolve(), self._document(options))

    def _document(self, options: dict[str, Any]) -> Document | None:
        exporter = self.exporters[options["format"]]
        given = {
            "fields_to_export": options["fields"],
            "encoding": options["encoding"],
            "indent": options["indent"],
        }
        if issubclass(exporter, JsonLinesExporter):
            return exporter.document(self.settings, given | options["item_export_kwargs"])
        return None

    def _continues(self, file: LinesFeed) -> bool:
        """Whether the file holds lists of this very job, which no later run would find again."""
        if self._ledger and self._ledger.knows(file):
            if not file.path.exists() and not file.lines.path.exists():
                logger.warning(
                    "%s is gone, and this job does not write its lists again. "
                    "To crawl from the start, delete the job folder.",
                    file.path,
                )
            return True
        scheduler = self.crawler.engine.scheduler
        return isinstance(scheduler, FeedRegistry) and not scheduler.is_new_feed(file.path)


def _local(slot: FeedSlot) -> LocalStorage | None:
    storage: object = slot.storage
    return storage if isinstance(storage, LocalStorage) else None


def __getattr__(name: str) -> object:
    """Version 0.1 had its add-on for feeds here, and users' settings may name it."""
    if name == "FeedsAddon":
        return load_object("topkcrawler.addon.EverySpiderAddon")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
