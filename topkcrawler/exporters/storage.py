"""Scrapy's feed storage for files on this machine."""

import logging
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Self

from scrapy import Spider
from scrapy.crawler import Crawler

from topkcrawler.errors import InputError
from topkcrawler.exporters.feed_files import LinesFeed
from topkcrawler.exporters.ledger import Ledger, list_key
from topkcrawler.exporters.record_table import Record
from topkcrawler.fatal import stop

logger = logging.getLogger(__name__)


@contextmanager
def stop_on_failure(crawler: Crawler, name: object) -> Iterator[None]:
    """End the crawl if a feed cannot be written. Scrapy would log each list as it is lost, and go on."""
    try:
        yield
    except InputError as error:
        advice = "Lists cannot be added to it: name another file, or replace it with -O."
        stop(crawler, f"{error} {advice}")
    except (OSError, sqlite3.Error) as error:
        cause = getattr(error, "strerror", None) or error
        stop(crawler, f"Cannot write {name}: {cause}. Mend that or name another file, and run again.")
    except Exception as error:
        logger.exception("Unexpected error while writing %s", name)
        stop(crawler, f"Cannot write {name}: {error!r}. The log has the details.")


class LocalStorage:
    """A feed file, written so that each list stands in it once however often its job is resumed."""

    def __init__(
        self, crawler: Crawler, file: LinesFeed, feed: str, ledger: Ledger | None, *, replace: bool
    ) -> None:
        self.file = file
        self._crawler = crawler
        self._feed = feed
        self._ledger = ledger
        self._replace = replace
        self._reserved = False
        self._writable = False
        self._published = False

    def reserve(self) -> None:
        with stop_on_failure(self._crawler, self.file.path):
            self.file.reserve(replace=self._replace)
            self._reserved = True

    def open(self, spider: Spider) -> Self:
        if not self._reserved:
            self.reserve()
        if self._reserved:
            with stop_on_failure(self._crawler, self.file.path):
                size = self.file.begin(replace=self._replace)
                if self._ledger:
                    self._ledger.note_open(self.file, self._feed, size)
                self._writable = True
        return self

    def add(self, record: Record, line: bytes) -> None:
        if not self._writable:
            return
        # After a failure nothing more is written, so the ledger's size never passes a list that it lacks.
        self._writable = False
        with stop_on_failure(self._crawler, self.file.path):
            if self._ledger is None:
                self.file.lines.append(line)
            elif self._ledger.holds(key := list_key(record), self._feed):
                self._crawler.stats.inc_value("topk/feed/already_written")
            else:
                self._ledger.note_list(self.file, self._feed, key, self.file.lines.append(line, sync=True))
            self._writable = True

    def publish(self) -> bool:
        """Close the file, and say whether it holds every list."""
        if self._writable:
            self._writable = False
            with stop_on_failure(self._crawler, self.file.path):
                self.file.publish()
                if self._ledger:
                    self._ledger.note_closed(self.file)
                self._published = True
        self.file.release()
        return self._published

    def store(self, file: object) -> None:
        self.publish()
