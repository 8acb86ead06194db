"""Cuts saved files into batches of some tens of pages."""

import math
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path

from topkcrawler.crawl.archives.entries import SavedEntry, archive_entries, saved_files
from topkcrawler.crawl.archives.file_types import Format, format_of
from topkcrawler.crawl.archives.files import SavedFile
from topkcrawler.crawl.archives.warc import can_be_split
from topkcrawler.crawl.seeds.arguments import WHOLE, Shard

Batch = list[tuple[str, int, int]]
"""Each file's path, and which of how many stretches of it to read. Job folders hold these."""

STRETCH_BYTES = 1024 * 1024
_USUAL_PAGES, _MOST_PAGES = 16, 48
_BYTES_OF_A_PAGE = 40_000
# A worker takes about as long to start as to read this many.
_PAGES_PER_WORKER = 150


def useful_workers(sources: Iterable[Path], most: int) -> int:
    """How many workers the sources have enough pages for."""
    pages = 0
    for entry, format in (found for source in sources for found in saved_files(source)):
        if (pages := pages + _pages_in(entry.file, format)) >= most * _PAGES_PER_WORKER:
            return most
    return pages // _PAGES_PER_WORKER


def in_batches(sources: Iterable[Path]) -> Iterator[Batch | SavedEntry]:
    """Batches, and single entries for files that are no pages and WARC files that cannot be split."""
    batch: Batch = []
    pages = 0
    for entry, format in (found for source in sources for found in saved_files(source)):
        file, path = entry.file, str(entry.file.path)
        if format is None:
            yield entry
        elif format is Format.WARC and _size(file) > STRETCH_BYTES:
            if batch:
                yield batch
                batch, pages = [], 0
            parts = math.ceil(file.size / STRETCH_BYTES)
            stretches = ([(path, part, parts)] for part in range(1, parts + 1))
            yield from stretches if can_be_split(file) else archive_entries(file, WHOLE)
        else:
            batch.append((path, *WHOLE))
            pages += _pages_in(file, format)
            # The names decide where a batch ends, so a job knows its batches again after a file is added.
            if pages >= _MOST_PAGES or zlib.crc32(file.url.encode()) % _USUAL_PAGES == 0:
                yield batch
                batch, pages = [], 0
    if batch:
        yield batch


def entries_of(batch: Batch) -> Iterator[SavedEntry]:
    for path, part, parts in batch:
        file = SavedFile.at(Path(path))
        if format_of(file) in (None, Format.PAGE):
            yield SavedEntry(file)
        else:
            yield from archive_entries(file, Shard(part, parts))


def _pages_in(file: SavedFile, format: Format | None) -> int:
    """An estimate."""
    if format in (None, Format.PAGE):
        return int(format is Format.PAGE)
    return 1 + _size(file) // _BYTES_OF_A_PAGE


def _size(file: SavedFile) -> int:
    """0 for a file that is gone, which is reported when it is read."""
    return file.size if file.exists() else 0
