"""The lists of a WARC file, without a crawl: what `topkcrawler.extract_warc` does."""

import io
import logging
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from os import PathLike
from pathlib import Path
from typing import IO

from w3lib.url import safe_url_string

from topkcrawler.crawl.archives.containers import capture_of
from topkcrawler.crawl.archives.files import SavedFile
from topkcrawler.crawl.archives.formats import Format
from topkcrawler.crawl.archives.requests import response_of
from topkcrawler.crawl.archives.saved import SavedEntry, saved_entries, saved_files
from topkcrawler.crawl.downloads.walls import wall_in
from topkcrawler.crawl.outcomes import PageEnded
from topkcrawler.crawl.responses import defect_of, read_page
from topkcrawler.errors import InputError, LimitError, TopKError, UnreadablePageError
from topkcrawler.exporters.ledger import list_key
from topkcrawler.extraction import Extractor
from topkcrawler.items import TopKList
from topkcrawler.lists.multipage.series import Series
from topkcrawler.page.document import Page
from topkcrawler.page.pagination import page_key

logger = logging.getLogger(__name__)

_ZIP_MAGIC = b"PK\x03\x04"

Source = str | PathLike[str] | bytes | bytearray | IO[bytes]


def log_unread(url: str, reason: str) -> None:
    logger.warning("Could not read %s: %s", url, reason)


def lists_in(
    source: Source, extractor: Extractor, on_unread: Callable[[str, str], object]
) -> Iterator[TopKList]:
    written: set[bytes] = set()
    joined: set[str] = set()
    """The pages of the lists that run over several, which need no walk of their own."""
    with _as_file(source) as path:
        for entry in saved_entries([path]):
            try:
                record = None if joined and page_key(entry.url) in joined else _record_of(entry, extractor)
            except (PageEnded, LimitError, UnreadablePageError) as error:
                on_unread(entry.url, str(error))
                continue
            if record and (key := list_key(record)) not in written:
                written.add(key)
                joined.update(map(page_key, record.pages if len(record.pages) > 1 else ()))
                yield record


@contextmanager
def _as_file(source: Source) -> Iterator[Path]:
    """Reading on past damage, and finding a list's further pages, both need a file to seek in."""
    if isinstance(source, str | PathLike):
        yield _checked(Path(source).expanduser().absolute(), str(source))
        return
    stream = io.BytesIO(source) if isinstance(source, bytes | bytearray) else source
    if isinstance(stream, io.TextIOBase) or not hasattr(stream, "read"):
        raise TypeError(f"A WARC file is a path, bytes or a binary stream, not {type(source).__name__}.")
    with tempfile.TemporaryDirectory(prefix="topkcrawler-", ignore_cleanup_errors=True) as folder:
        with (path := Path(folder, "stream")).open("wb") as copy:
            shutil.copyfileobj(stream, copy)
        is_zip = SavedFile(path).start(len(_ZIP_MAGIC)) == _ZIP_MAGIC
        yield _checked(path.rename(path.with_suffix(".wacz")) if is_zip else path, "The stream")


def _checked(path: Path, name: str) -> Path:
    if not path.is_file():
        raise InputError(f"There is no file {name}. For a remote one, give an open stream.")
    if all(format is not Format.WARC for _, format in saved_files(path)):
        raise InputError(f"{name} is no WARC file.")
    return path


def _record_of(entry: SavedEntry, extractor: Extractor) -> TopKList | None:
    if entry.problem:
        raise entry.problem
    if entry.capture is None or entry.why_no_page:
        return None
    response = response_of(entry.capture)
    if wall := wall_in(response):
        raise wall
    page, defect, record = read_page(response), defect_of(response), None
    if title := extractor.read_title(page):
        series = extractor.series(page, title)
        if series.may_go_on:
            _walk(series, entry.file)
        ranking, complete = series.conclude()
        record = extractor.build_record(ranking, entry.capture.fetched_at, complete and not defect)
    if defect and not record:
        raise defect
    return record


def _walk(series: Series, file: SavedFile) -> None:
    walk, page = series.walk(), None
    with suppress(StopIteration):
        while True:
            page = _further_page(file, walk.send(page))


def _further_page(file: SavedFile, url: str) -> Page | None:
    with suppress(TopKError, ValueError):
        if capture := capture_of(file, url := safe_url_string(url)):
            body, whole = capture.body()
            page = Page(body, url, capture.content_type)
            return page if whole and page.blocks else None
    return None
