"""JSON Lines files that never keep a torn line."""

import json
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from scrapy.utils.serialize import ScrapyJSONEncoder

from topkcrawler.errors import InputError
from topkcrawler.exporters.locks import locked
from topkcrawler.exporters.record_table import Record

_SURROGATE = re.compile("[\ud800-\udfff]")
# JSON allows these inside a string, but many readers end a line at them.
_LINE_ENDS = re.compile("[\x85\u2028\u2029]")
_RECORD_START = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:\{[^\0]|\{?\Z)|\0\0\0\0")
_BLOCK = 1 << 16


def json_text(value: object, indent: int | None = None) -> bytes:
    """Strict JSON in UTF-8."""
    try:
        text = json.dumps(value, cls=ScrapyJSONEncoder, ensure_ascii=False, allow_nan=False, indent=indent)
    except ValueError:
        finite = json.loads(json.dumps(value, cls=ScrapyJSONEncoder), parse_constant=lambda _: None)
        text = json.dumps(finite, ensure_ascii=False, indent=indent)
    return _LINE_ENDS.sub(lambda end: f"\\u{ord(end[0]):04x}", _SURROGATE.sub("\ufffd", text)).encode()


def parse_lines(lines: Iterable[bytes]) -> Iterator[Record]:
    """The records among the lines."""
    for line in lines:
        if isinstance(record := _parse(line), dict):
            yield record


def read_records(path: Path, offset: int = 0) -> Iterator[Record]:
    with path.open("rb") as file:
        file.seek(offset)
        yield from parse_lines(file)


def _parse(line: bytes) -> Any:
    try:
        return json.loads(line)
    except ValueError:
        return None


class LineFile:
    """A file that grows by whole lines. Several processes may add to it at once."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def check(self) -> None:
        """Raise unless the file can be written, and holds JSON Lines in UTF-8 if anything."""
        with self._locked() as file:
            file.seek(0)
            if not _RECORD_START.match(file.read(_BLOCK)):
                raise InputError(f"{self.path} is no JSON Lines file in UTF-8.")

    def clear(self) -> None:
        with self._locked() as file:
            file.truncate(0)

    def append(self, line: bytes = b"", *, sync: bool = False) -> int:
        """Mend the last line, hand a new one to the system (with `sync`, to the disk), and give the size."""
        with self._locked() as file:
            size = _repair_last_line(file)
            try:
                unwritten = memoryview(line)
                while unwritten:
                    unwritten = unwritten[file.write(unwritten) :]
                if sync:
                    os.fsync(file.fileno())
            except OSError:
                file.truncate(size)
                raise
            return size + len(line)

    @contextmanager
    def _locked(self) -> Iterator[Any]:
        with self.path.open("a+b", buffering=0) as file, locked(file.fileno(), wait=True):
            yield file


def _repair_last_line(file: Any) -> int:
    """Cut off the half record that a killed writer left, or end the line that an editor left open."""
    size: int = file.seek(0, os.SEEK_END)
    file.seek(max(size - 1, 0))
    if file.read(1) in (b"", b"\n"):
        return size
    start = size
    while start:
        block_start = file.seek(max(start - _BLOCK, 0))
        end_of_line = file.read(start - block_start).rfind(b"\n")
        start = block_start + end_of_line + 1
        if end_of_line >= 0:
            break
    file.seek(start)
    last = file.read()
    if last.startswith((b"{", b"\0")) and b"\r" not in last and _parse(last) is None:
        file.truncate(start)
        return start
    file.write(b"\n")
    return size + 1
