"""What runs in a worker process: the flow, without Scrapy's engine or a browser."""

import gc
import logging
import os
import signal
import threading
from collections.abc import Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass, replace
from multiprocessing.connection import Connection
from typing import Any, NamedTuple

from topkcrawler.crawl.archives.entries import SavedEntry
from topkcrawler.crawl.archives.reading import read_saved_page
from topkcrawler.crawl.downloads.fetchers import saved_fetcher
from topkcrawler.crawl.frontier.page_links import UrlFilter
from topkcrawler.crawl.library_opener import LibraryOpener
from topkcrawler.crawl.page_results import PageResult
from topkcrawler.crawl.workers.batches import Batch, entries_of
from topkcrawler.extraction import Extractor
from topkcrawler.flow import needs
from topkcrawler.flow.endings import ending_of
from topkcrawler.flow.rendered import has_styles
from topkcrawler.flow.steps import Flow, Step
from topkcrawler.items import TopKList
from topkcrawler.library.store import Library


class BatchResult(NamedTuple):
    pages: list[tuple[PageResult, TopKList | None]]
    left: list[SavedEntry]
    """The entries that the crawl's own process must read or report."""


class _LeftToCrawl(Exception):
    """The page needs the browser, or has a problem to report."""


@dataclass
class BatchReader:
    flow: Flow
    steps: Sequence[Step]
    url_filter: UrlFilter
    hint: str | None
    open_library: LibraryOpener | None

    def read(self, batch: Batch, has_browser: bool) -> BatchResult:
        result = BatchResult([], [])
        with self.open_library() if self.open_library else nullcontext() as library:
            for entry in entries_of(batch):
                if entry.why_no_page or entry.problem:
                    capture = entry.capture and replace(entry.capture, payload=b"")
                    result.left.append(entry._replace(capture=capture))
                elif self.url_filter.allows(entry.url):
                    try:
                        result.pages.append(self._read_page(entry, library, has_browser))
                    except Exception:  # The crawl reads the page again, and reports what goes wrong.
                        result.left.append(entry)
        return result

    def _read_page(
        self, entry: SavedEntry, library: Library | None, has_browser: bool
    ) -> tuple[PageResult, TopKList | None]:
        item = read_saved_page(entry)
        item.hint = self.hint
        fetcher = saved_fetcher(entry.url, entry.file if entry.capture else None)

        def answer(need: needs.Need[Any]) -> object:
            match need:
                case needs.HasBrowser():
                    return has_browser
                case needs.RunScripts() if has_browser:
                    raise _LeftToCrawl
                case needs.MeasureFonts(page) if has_browser and has_styles(page, fetcher.reaches):
                    raise _LeftToCrawl
                case needs.FetchPage():
                    return fetcher.answer(need)
            opener = self.open_library
            return opener.answer(library, self.flow.extractor, need) if opener and library else None

        self.flow.run(item, answer, self.steps)
        if item.limits or not item.is_finished:
            raise _LeftToCrawl
        return item.result(ending_of(item, self.flow.extractor)), item.record


_reader: BatchReader


def start_worker(crawl: Connection, options: dict[str, Any], *reader_fields: Any) -> None:
    """`crawl` is a pipe that closes when the crawl's process ends. `options` are the Extractor's."""
    global _reader
    # On Ctrl-C, the crawl waits for the batches that are being read.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_when_closed, args=[crawl], daemon=True).start()
    logging.disable()
    _reader = BatchReader(Flow(Extractor(**options)), *reader_fields)
    gc.freeze()


def read_batch(batch: Batch, has_browser: bool) -> BatchResult:
    return _reader.read(batch, has_browser)


def _exit_when_closed(crawl: Connection) -> None:
    with suppress(EOFError, OSError):
        crawl.recv_bytes()
    os._exit(1)
