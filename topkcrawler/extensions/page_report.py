"""TOPK_REPORT: a file with a row for each page, and what became of it. docs/crawling.md describes it."""

import logging
import os
import sqlite3
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response
from twisted.python.failure import Failure

from topkcrawler.crawl.downloads.failures import unexpected
from topkcrawler.crawl.listpage import ListPage
from topkcrawler.crawl.page_results import PageDropped, PageResult, page_ended, result_of
from topkcrawler.crawl.shared import Component
from topkcrawler.errors import InputError
from topkcrawler.exporters import replace_table
from topkcrawler.exporters.ledger import prepare_database
from topkcrawler.exporters.storage import stop_on_failure
from topkcrawler.extensions.logs import Redactor
from topkcrawler.fatal import fatal_error
from topkcrawler.outcomes import Ending, Outcome
from topkcrawler.page.addresses import without_credentials

logger = logging.getLogger(__name__)

COLUMNS = ("url", "outcome", "reason", "status", "title", "confidence")
VERSION = 1

_SUFFIXES = (".jsonl", ".csv", ".xlsx")
_SCHEMA = f"""
BEGIN;
CREATE TABLE pages (
    url TEXT NOT NULL UNIQUE, outcome TEXT NOT NULL, reason TEXT NOT NULL, status INTEGER, title TEXT,
    confidence REAL, weight INTEGER NOT NULL
);
PRAGMA user_version = {VERSION};
COMMIT;
"""
_NOTE = """
INSERT INTO pages VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT (url) DO UPDATE
SET outcome = excluded.outcome, reason = excluded.reason, status = excluded.status, title = excluded.title,
    confidence = excluded.confidence, weight = excluded.weight
WHERE excluded.weight >= weight
"""


class PageRows:
    """One row for each address, on disk. Of two results the later counts, unless the earlier weighs more."""

    def __init__(self, path: Path | None) -> None:
        # Without a name, SQLite makes a temporary file.
        self._db = sqlite3.connect(path or "", isolation_level=None)
        prepare_database(self._db, VERSION, _SCHEMA)

    def note(self, result: PageResult) -> None:
        # A page that is fetched again, after a kill or as a link, is a duplicate of its own list.
        weight = 2 if result.outcome is Outcome.EXTRACTED else int(not result.incidental)
        url, reason, title = (text and _storable(text) for text in (result.url, result.reason, result.title))
        self._db.execute(
            _NOTE, [url, result.outcome, reason, result.status, title, result.confidence, weight]
        )

    def __iter__(self) -> Iterator[tuple[object, ...]]:
        return self._db.execute(f"SELECT {', '.join(COLUMNS)} FROM pages ORDER BY rowid")

    def close(self) -> None:
        self._db.close()


def _storable(text: str) -> str:
    return text.encode(errors="replace").decode()


class PageReport(Component):
    """An extension. A job keeps the rows in its folder, so that its report covers all of its runs."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        if not crawler.settings["TOPK_REPORT"]:
            raise NotConfigured
        self._path = _report_path(crawler)
        self._redactor = Redactor(crawler.settings)
        job = Path(crawler.settings["JOBDIR"]) if crawler.settings["JOBDIR"] else None
        try:
            if job:
                job.mkdir(parents=True, exist_ok=True)
            self._rows = PageRows(job and job / "report.sqlite")
        except (OSError, sqlite3.Error) as error:
            raise InputError(
                f"Cannot keep the report's rows in {job or 'a temporary file'}: {error}."
            ) from error
        crawler.signals.connect(self._page_ended, page_ended)
        crawler.signals.connect(self._request_dropped, signals.request_dropped)
        crawler.signals.connect(self._item_dropped, signals.item_dropped)
        crawler.signals.connect(self._error, signals.item_error)
        crawler.signals.connect(self._error, signals.spider_error)
        crawler.signals.connect(self._write, signals.spider_closed)

    def _page_ended(self, result: PageResult) -> None:
        if result.request:
            self._note_redirects(result.request, result)
        self._note(result)

    def _request_dropped(self, request: Request) -> None:
        """Where a redirect leads to a page that the crawl has already, that one's row tells the rest."""
        self._note_redirects(request, None)

    def _note_redirects(self, request: Request, end: PageResult | None) -> None:
        """Add a row for each redirect. If the target could not be read, they share its outcome."""
        statuses = request.meta.get("redirect_reasons", ())
        for url, status in zip(request.meta.get("redirect_urls", ()), statuses, strict=False):
            if url != request.url:
                reason = f"It redirects to {request.url}."
                row = PageResult(
                    url, Outcome.SKIPPED, reason, status=status if isinstance(status, int) else 200
                )
                if end and end.outcome.is_unread:
                    row = replace(row, outcome=end.outcome, reason=f"{reason} {end.reason}")
                self._note(row)

    def _item_dropped(self, item: Any, exception: BaseException) -> None:
        if isinstance(item, ListPage) and not isinstance(exception, PageDropped):
            self._page_ended(
                item.result(Ending(Outcome.SKIPPED, f"Another pipeline dropped it: {exception}"))
            )

    def _error(self, failure: Failure, response: object) -> None:
        if isinstance(response, Response) and failure.value:
            result = result_of(response.url, unexpected(failure.value), response.request)
            self._page_ended(replace(result, status=response.status))

    def _note(self, result: PageResult) -> None:
        with stop_on_failure(self.crawler, f"the report {self._path}"):
            reason = self._redactor.redact(result.reason)
            self._rows.note(replace(result, url=without_credentials(result.url), reason=reason))

    def _write(self) -> None:
        with stop_on_failure(self.crawler, f"the report {self._path}"):
            # A crawl that fails before its first page leaves the old report alone.
            if not fatal_error(self.crawler) or next(iter(self._rows), None):
                replace_table(self._path, COLUMNS, self._rows)
                logger.info("Wrote the report on each page to %s.", self._path)
            self._rows.close()


def _report_path(crawler: Crawler) -> Path:
    """The path in TOPK_REPORT. Raises InputError now, not at the crawl's end, if it is unusable."""
    path = Path(crawler.settings["TOPK_REPORT"]).expanduser()
    if path.suffix.lower() not in _SUFFIXES:
        raise InputError(f"TOPK_REPORT must end in .jsonl, .csv or .xlsx, which {path} does not.")
    if path.resolve() in (Path(feed).resolve() for feed in crawler.settings.getdict("FEEDS")):
        raise InputError(f"TOPK_REPORT names {path}, which is a feed. Give the report a file of its own.")
    folder = next(folder for folder in path.resolve().parents if folder.exists())
    if path.is_dir() or not folder.is_dir() or not os.access(folder, os.W_OK):
        raise InputError(f"Cannot write the report {path}. Name a file in a folder that you may write to.")
    return path
