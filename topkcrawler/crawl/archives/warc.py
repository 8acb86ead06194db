"""Streams the records of a WARC file, from any offset and past damage.

warcio parses each record. Finding them is done here, since its iterator ends at the first damaged one and
cannot start in the middle of a file, as a shard must.
"""

import io
import re
import zlib
from bisect import bisect_right
from collections.abc import Callable, Generator, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import count
from typing import Any, BinaryIO

from warcio.exceptions import ArchiveLoadFailed
from warcio.recordloader import ArcWarcRecordLoader
from warcio.statusandheaders import StatusAndHeadersParserException

from topkcrawler.crawl.archives.captures import Capture, Place, capture_time
from topkcrawler.crawl.archives.files import SavedFile
from topkcrawler.crawl.seeds.arguments import WHOLE, Shard
from topkcrawler.errors import TopKError
from topkcrawler.page.addresses import absolute_url, is_web_url, without_credentials
from topkcrawler.page.decoding import MAX_PAGE_BYTES
from topkcrawler.textfiles import GZIP_MAGIC

_BLOCK = 64 * 1024
_LARGEST_STORED_BLOCK = 65_535
_HEADER_LINES = 1000
_RECORD_START = re.compile(rb"WARC/[01]\.\d{1,2}\r?\n[\w-]{1,60}:")
_MEMBER_START = re.compile(GZIP_MAGIC + b"\x08")
# The types of record that stand for an address, but do not hold its page.
_ROLES = {
    "revisit": "a note that an earlier capture is unchanged",
    "conversion": "a page's text without its markup, as a WET file holds it",
}
# warcio raises AttributeError for a response without a target.
_DAMAGE = (
    ArchiveLoadFailed,
    StatusAndHeadersParserException,
    zlib.error,
    EOFError,
    ValueError,
    AttributeError,
)


def read_captures(warc: SavedFile, shard: Shard = WHOLE) -> Iterator[tuple[Place, Capture | None]]:
    """The captures that start in the shard's part of the file, with None for each damaged stretch."""
    with warc.open() as file:
        span, zipped = shard.span(size := warc.size), _is_zipped(warc, file)
        offset = span.start and _first_record_in(span, warc, file, zipped)
        while offset < span.stop:
            try:
                offset = yield from _read_at(file, offset, zipped)
            except _DAMAGE:
                yield Place(offset), None
                offset = _start_of_record(file, offset + 1, span.stop, zipped)
                continue
            # The next shard looks for a sound start, and would pass over a damaged one without a word.
            if span.stop <= offset < size and _start_of_record(file, offset, offset + 1, zipped) != offset:
                yield Place(offset), None


def _first_record_in(span: range, warc: SavedFile, file: "io.BufferedReader[Any]", zipped: bool) -> int:
    """As `_start_of_record`, but never a record of a WARC file that this one holds as a download."""
    found = _start_of_record(file, span.start, span.stop, zipped)
    if found >= span.stop or (zipped and _starts_long_run(file, found, warc.size)):
        return found
    # Only reading on from a record that is known to be the file's own can tell.
    known = _known_records(warc, warc.version)
    offset = known[bisect_right(known, span.start) - 1]
    while offset < span.start:
        if (place := bisect_right(known, offset)) == len(known):
            known.append(
                _end_of_record(file, offset, zipped) or _start_of_record(file, offset + 1, warc.size, zipped)
            )
        offset = known[place]
    return _start_of_record(file, offset, span.stop, zipped)


@lru_cache(maxsize=4)
def _known_records(warc: SavedFile, version: object) -> list[int]:
    """The offsets of the file's first records, which a worker extends from one stretch to the next."""
    return [0]


def _starts_long_run(file: "io.BufferedReader[Any]", start: int, size: int) -> bool:
    """Gzip members within another lie in its stored blocks, so no run of them is longer than one block."""
    offset: int | None = start
    while offset is not None and offset < min(start + _LARGEST_STORED_BLOCK + 1, size):
        offset = _end_of_record(file, offset, zipped=True)
    return offset is not None


def _end_of_record(file: "io.BufferedReader[Any]", offset: int, zipped: bool) -> int | None:
    """None for a damaged one."""
    reading = _read_at(file, offset, zipped)
    try:
        while True:
            next(reading)
    except StopIteration as end:
        return int(end.value)
    except _DAMAGE:
        return None


def can_be_split(warc: SavedFile) -> bool:
    """False for a file that was gzipped whole, and not record by record, or that cannot be read."""
    with suppress(TopKError), warc.open() as file:
        reach = min(warc.size, MAX_PAGE_BYTES)
        return not _is_zipped(warc, file) or _start_of_record(file, 1, reach, True) < reach
    return False


def _is_zipped(warc: SavedFile, file: "io.BufferedReader[Any]") -> bool:
    """By content, since downloads get unpacked under their old name; by name where the start is damaged."""
    start = file.peek(5)
    return start.startswith(GZIP_MAGIC) or (warc.path.suffix == ".gz" and not start.startswith(b"WARC/"))


def read_capture(warc: SavedFile, place: Place) -> Capture | None:
    """The capture at a place that `read_captures` gave, or None if the file has changed since."""
    with warc.open() as file, suppress(*_DAMAGE):
        found = _read_at(file, place.offset, _starts_member(file, place.offset))
        return next((capture for at, capture in found if at == place), None)
    return None


def _read_at(
    file: "io.BufferedReader[Any]", offset: int, zipped: bool
) -> Generator[tuple[Place, Capture], None, int]:
    """Read one gzip member or one plain record, and return the offset of the next."""
    file.seek(offset)
    if not zipped:
        capture = _read_record(file)
        following = file.tell()
        if capture:
            yield Place(offset), capture
        return following
    member = _GzipMember(file)
    stream = io.BufferedReader(member, _BLOCK)
    for position in count():
        if not stream.peek(1):
            break
        if capture := _read_record(stream):
            yield Place(offset, position), capture
    return file.tell() - member.read_ahead


def _read_record(stream: "io.BufferedReader[Any]") -> Capture | None:
    loader = ArcWarcRecordLoader(verify_http=False, arc2warc=False)
    record = loader.parse_record_stream(_BoundedHeaders(stream), known_format="warc")
    if record.length is None:
        raise ValueError("no Content-Length")
    capture = _capture(record)
    while record.raw_stream.read(_BLOCK):
        pass
    if record.raw_stream.limit or stream.peek(1)[:1] not in b"\r\n":
        raise ValueError("the record is not as long as it says")
    while stream.peek(1).startswith((b"\r", b"\n")):
        stream.read(1)
    return capture


def _capture(record: Any) -> Capture | None:
    url = absolute_url(record.rec_headers.get_header("WARC-Target-URI") or "", None)
    if url is None or not is_web_url(url):
        return None
    header: Callable[[str, str], str]
    status = "200"
    if record.rec_type == "response" and record.http_headers:
        header, status = record.http_headers.get_header, record.http_headers.get_statuscode()
    elif record.rec_type in ("resource", *_ROLES):
        header = record.rec_headers.get_header
    else:
        return None
    payload, length = record.raw_stream.read(MAX_PAGE_BYTES + 1), header("Content-Length", "").strip()
    return Capture(
        url=without_credentials(url),
        content_type=header("Content-Type", "") or None,
        fetched_at=capture_time(record.rec_headers.get_header("WARC-Date", "")),
        payload=payload,
        status=int(status) if status.isdecimal() else 0,
        chunked="chunked" in header("Transfer-Encoding", "").lower(),
        encoding=header("Content-Encoding", ""),
        truncated=record.rec_headers.get_header("WARC-Truncated") is not None,
        short=length.isdecimal() and len(payload) < int(length),
        role=_ROLES.get(record.rec_type, ""),
    )


def _start_of_record(file: BinaryIO, start: int, stop: int, zipped: bool) -> int:
    """The first offset from `start` at which a record begins, or one at or past `stop`."""
    for block in range(start, stop, _BLOCK):
        file.seek(block)
        for match in (_MEMBER_START if zipped else _RECORD_START).finditer(file.read(_BLOCK + 128)):
            if not zipped or _starts_member(file, block + match.start()):
                return block + match.start()
    return stop


def _starts_member(file: BinaryIO, offset: int) -> bool:
    file.seek(offset)
    try:
        return zlib.decompressobj(zlib.MAX_WBITS | 16).decompress(file.read(4096), 5) == b"WARC/"
    except zlib.error:
        return False


class _GzipMember(io.RawIOBase):
    """The one gzip member that starts at the file's position. Its checksum is verified at its end."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._inflater = zlib.decompressobj(zlib.MAX_WBITS | 16)

    @property
    def read_ahead(self) -> int:
        return len(self._inflater.unused_data)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        while not self._inflater.eof:
            packed = self._inflater.unconsumed_tail or self._file.read(_BLOCK // 4)
            if data := self._inflater.decompress(packed, len(buffer)):
                buffer[: len(data)] = data
                return len(data)
            if not packed and not self._inflater.eof:
                raise EOFError
        return 0


class _BoundedHeaders:
    """A stream whose lines, which warcio reads only for headers, cannot fill the memory."""

    def __init__(self, stream: BinaryIO) -> None:
        self.read = stream.read
        self._stream = stream
        self._lines = 0

    def readline(self, length: int = _BLOCK) -> bytes:
        self._lines += 1
        if self._lines > _HEADER_LINES:
            raise ValueError("endless headers")
        return self._stream.readline(min(length, _BLOCK))
