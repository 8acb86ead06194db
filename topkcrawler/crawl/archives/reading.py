"""Reads saved pages without a crawl, for `topkcrawler.extract_warc` and for worker processes."""

import io
import logging
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import IO

from scrapy.http import HtmlResponse

from topkcrawler.crawl.archives.entries import SavedEntry, saved_entries, saved_files
from topkcrawler.crawl.archives.file_types import Format
from topkcrawler.crawl.archives.files import SavedFile
from topkcrawler.crawl.archives.saved_requests import response_of
from topkcrawler.crawl.downloads.fetchers import ArchiveFetcher
from topkcrawler.crawl.downloads.walls import wall_in
from topkcrawler.crawl.listpage import ListPage
from topkcrawler.crawl.page_results import PageEnded
from topkcrawler.crawl.responses import read_page
from topkcrawler.errors import InputError, LimitError, UnreadablePageError
from topkcrawler.exporters.ledger import list_key
from topkcrawler.extraction import Extractor
from topkcrawler.flow.steps import Flow
from topkcrawler.items import TopKList

logger = logging.getLogger(__name__)

_ZIP_MAGIC = b"PK\x03\x04"

Source = str | PathLike[str] | bytes | bytearray | IO[bytes]


def log_unread(url: str, reason: str) -> None:
    logger.warning("Could not read %s: %s", url, reason)


def lists_in(
    source: Source, extractor: Extractor, on_unread: Callable[[str, str], object]
) -> Iterator[TopKList]:
    flow, written = Flow(extractor), set()
    with _as_file(source) as path:
        for entry in saved_entries([path]):
            if entry.why_no_page or not (entry.capture or entry.problem):
                continue
            try:
                state = flow.run(read_saved_page(entry), ArchiveFetcher(entry.file).answer)
            except (PageEnded, LimitError, UnreadablePageError) as error:
                on_unread(entry.url, str(error))
                continue
            if state.record and (key := list_key(state.record)) not in written:
                written.add(key)
                yield state.record
            elif state.defect and not (state.record or state.early_ending):
                on_unread(entry.url, state.defect.reason)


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


def read_saved_page(entry: SavedEntry) -> ListPage:
    """The entry as the flow takes it. Raises PageEnded, LimitError or UnreadablePageError."""
    if entry.problem:
        raise entry.problem
    response = (
        response_of(entry.capture) if entry.capture else HtmlResponse(entry.url, body=entry.file.read())
    )
    if wall := wall_in(response):
        raise wall
    item = ListPage.from_page(read_page(response), response)
    item.fetched_at = entry.capture.fetched_at if entry.capture else None
    return item
