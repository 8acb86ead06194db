"""Opens users' text files however they were saved."""

import codecs
import gzip
import io
import sys
import zlib
from collections.abc import Iterator
from pathlib import Path

from topkcrawler.errors import InputError

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
STANDARD_INPUT = Path("standard input")
"""A sentinel, compared by identity. Windows has no /dev/stdin."""
GZIP_MAGIC = b"\x1f\x8b"
WINDOWS_FALLBACK = "topkcrawler.windows-1252"
"""A codec error handler that reads stray bytes as Windows-1252, which is what they nearly always are."""


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeDecodeError):
        raise error
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error(WINDOWS_FALLBACK, _as_windows_1252)


def marked_encoding(start: bytes) -> str | None:
    """The encoding by the byte-order mark, or UTF-16 where there is none but there are zero bytes."""
    for mark, encoding in _MARKS:
        if start.startswith(mark):
            return encoding
    even, odd = start[0:64:2], start[1:64:2]
    if odd.count(0) > len(odd) * 0.7 and 0 not in even:
        return "utf-16-le"
    if even.count(0) > len(even) * 0.7 and odd and 0 not in odd:
        return "utf-16-be"
    return None


def read_lines(path: Path, encoding: str = "utf-8") -> Iterator[str]:
    """Stream a file's lines without their ends: UTF-8, -16, -32 or Windows-1252, gzipped or not.

    A legacy `encoding` is that of a file which has no byte-order mark. The path may be STANDARD_INPUT.
    """
    try:
        with (
            open(sys.stdin.fileno(), "rb", closefd=False)
            if path is STANDARD_INPUT
            else path.open("rb") as file
        ):
            zipped = file.peek(2).startswith(GZIP_MAGIC)
            stream = io.BufferedReader(gzip.GzipFile(fileobj=file)) if zipped else file
            unmarked = "utf-8" if codecs.lookup(encoding).name.startswith("utf") else encoding
            with io.TextIOWrapper(
                stream, marked_encoding(stream.peek(64)[:64]) or unmarked, WINDOWS_FALLBACK
            ) as text:
                for line in text:
                    # Files that were joined with cat carry a byte-order mark in the middle.
                    yield line.rstrip("\n").lstrip("\ufeff")
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"Cannot read {path}: {getattr(error, 'strerror', None) or error}.") from error
