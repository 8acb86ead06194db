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
_BLOCK = 512
_WORD = re.compile(r"\w+")
_ACCENT = re.compile("[\u0300-\u036f]")


def name_key(name: str) -> str:
    """What a name is looked up by: its words, less case and accents."""
    if not name.isascii():
        name = _ACCENT.sub("", unicodedata.normalize("NFKD", name))
    return " ".join(_WORD.findall(name.casefold()))


class Table:
    """Rows found by their first column.

    The text is searched where it lies, from an index of one line in every block. Building a dict of it would
    slow every start and take ten times the memory.
    """

    def __init__(self, name: str, models: Path | None = None) -> None:
        try:
            self._text = gzip.decompress(read_model(name, models)) + b"\n"
        except (gzip.BadGzipFile, EOFError, zlib.error):
            self._text = b""
        if not self._text.startswith(f"{_HEADER}\n".encode()):
            raise InputError(f"The model file {name} is damaged or of another version. Check TOPK_MODELS.")
        self._starts, self._firsts = [], []
        at = len(_HEADER)
        while 0 <= at < len(self._text) - 1:
            self._starts.append(at)
            self._firsts.append(self._text[at : self._text.index(b"\t", at) + 1])
            at = self._text.find(b"\n", at + _BLOCK)
        self._starts.append(len(self._text))

    def get(self, key: str) -> list[str] | None:
        """The row's other columns."""
        at = self._find(key + "\t")
        return (
            None if at < 0 else self._text[at + 1 : self._text.index(b"\n", at + 1)].decode().split("\t")[1:]
        )

    def continues(self, key: str) -> bool:
        """Whether some key has further words after these."""
        return self._find(key + " ") >= 0

    def _find(self, prefix: str) -> int:
        wanted = f"\n{prefix}".encode(errors="replace")
        block = bisect_left(self._firsts, wanted)
        return self._text.find(wanted, self._starts[max(block - 1, 0)], self._starts[block] + len(wanted))


def write_table(path: Path, rows: Iterable[Sequence[object]]) -> None:
    lines = sorted("\t".join(map(str, row)) for row in rows)
    path.write_bytes(gzip.compress("\n".join([_HEADER, *lines]).encode(), mtime=0))
