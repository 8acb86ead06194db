"""The form of the shipped word, place and WordNet files: sorted, tab-separated lines in gzip."""

import gzip
import re
import unicodedata
import zlib
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from pathlib import Path

from topkcrawler.errors import InputError
from topkcrawler.modelfiles import read_model

_HEADER = "# topkcrawler table 1"
_WORD = re.compile(r"\w+")
_ACCENT = re.compile("[\u0300-\u036f]")


def name_key(name: str) -> str:
    """What a name is looked up by: its words, less case and accents."""
    if not name.isascii():
        name = _ACCENT.sub("", unicodedata.normalize("NFKD", name))
    return " ".join(_WORD.findall(name.casefold()))


class Table:
    """Rows found by their first column. Searching the sorted lines spares building a dict at each start."""

    def __init__(self, name: str, models: Path | None = None) -> None:
        try:
            header, *self._lines = gzip.decompress(read_model(name, models)).decode().split("\n")
        except (gzip.BadGzipFile, EOFError, zlib.error, UnicodeError):
            header = ""
        if header != _HEADER:
            raise InputError(f"The model file {name} is damaged or of another version. Check TOPK_MODELS.")

    def get(self, key: str) -> list[str] | None:
        """The row's other columns."""
        line = self._first_from(key + "\t")
        return None if line is None else line.split("\t")[1:]

    def continues(self, key: str) -> bool:
        """Whether some key has further words after these."""
        return self._first_from(key + " ") is not None

    def _first_from(self, prefix: str) -> str | None:
        at = bisect_left(self._lines, prefix)
        return self._lines[at] if at < len(self._lines) and self._lines[at].startswith(prefix) else None


def write_table(path: Path, rows: Iterable[Sequence[object]]) -> None:
    lines = sorted("\t".join(map(str, row)) for row in rows)
    path.write_bytes(gzip.compress("\n".join([_HEADER, *lines]).encode(), mtime=0))
