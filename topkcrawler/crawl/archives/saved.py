"""Saved pages: files, folders and WARC files."""

import logging
from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import Path
from typing import NamedTuple

from topkcrawler.crawl.archives.warc import Capture, Place, read_captures
from topkcrawler.crawl.downloads.compression import gunzip
from topkcrawler.crawl.downloads.failures import TOO_LARGE
from topkcrawler.crawl.outcomes import Skip
from topkcrawler.crawl.responses import is_html_type
from topkcrawler.crawl.seeds.arguments import WHOLE, Shard
from topkcrawler.crawl.seeds.sources import is_warc, read_seeds, saved_files, split_seeds
from topkcrawler.errors import InputError, LimitError, TopKError, UnreadablePageError
from topkcrawler.page.decoding import MAX_PAGE_BYTES
from topkcrawler.textfiles import GZIP_MAGIC

logger = logging.getLogger(__name__)


class SavedPage(NamedTuple):
    url: str
    """Its file:// address, or its WARC target."""
    body: bytes
    content_type: str | None = None


class SavedEntry(NamedTuple):
    """A page that is not read yet: a file, or a capture in a WARC file, or a stretch that cannot be read."""

    path: Path
    place: Place | None = None
    capture: Capture | None = None
    problem: Skip | None = None

    @property
    def url(self) -> str:
        return self.capture.url if self.capture else self.path.as_uri()


def saved_entries(sources: Iterable[Path], shard: Shard = WHOLE) -> Iterator[SavedEntry]:
    """The shard's part of the sources: every n-th page file, and a stretch of each WARC file."""
    positions = count()
    for source in sources:
        for path in saved_files(source):
            if is_warc(path):
                yield from _archived(path, shard)
            elif shard.takes(next(positions)):
                yield SavedEntry(path)


def _archived(path: Path, shard: Shard) -> Iterator[SavedEntry]:
    try:
        for place, capture in read_captures(path, shard):
            if capture is None:
                damage = Skip("damaged", f"The WARC record at byte {place.offset:,} is damaged.")
                yield SavedEntry(path, problem=damage)
            elif is_html_type(capture.content_type):
                yield SavedEntry(path, place, capture)
    except OSError as error:
        yield SavedEntry(path, problem=Skip("damaged", f"The file cannot be read: {error.strerror}."))


def read_file(path: Path) -> bytes:
    """A saved file's bytes, unzipped. Raises LimitError or UnreadablePageError."""
    try:
        if not path.is_file():
            raise UnreadablePageError("There is no such file.")
        with path.open("rb") as file:
            body = file.read(min(path.stat().st_size, MAX_PAGE_BYTES) + 1)
    except OSError as error:
        raise UnreadablePageError(f"The file cannot be read: {error.strerror}.") from error
    if len(body) > MAX_PAGE_BYTES:
        raise LimitError("size", TOO_LARGE)
    return gunzip(body, MAX_PAGE_BYTES) if body.startswith(GZIP_MAGIC) else body


def saved_pages(source: str) -> Iterator[SavedPage]:
    """The pages of the files, folders and WARC files that a `seeds` value names, without a crawl.

    One that cannot be read is logged and skipped. Raises InputError for a source that is missing or a URL.
    """
    seeds = read_seeds(split_seeds(source))
    if seeds.urls:
        raise InputError(f"{seeds.urls[0].url} is not a saved page, a folder or a WARC file.")
    for entry in saved_entries(seeds.saved):
        try:
            if entry.problem:
                raise entry.problem
            if entry.capture:
                yield SavedPage(entry.url, entry.capture.body(), entry.capture.content_type)
            else:
                yield SavedPage(entry.url, read_file(entry.path))
        except (Skip, TopKError) as error:
            logger.warning("Skipped %s: %s", entry.url, error)
