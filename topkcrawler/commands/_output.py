"""Tables, notices and progress on the terminal, and files that a command writes."""

import sys
import time
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, Self

from topkcrawler.cli import printable
from topkcrawler.errors import TopKError

_ERASE_LINE = "\r\x1b[K"
_TERMINAL_SECONDS = 0.2
_LOG_SECONDS = 3


def notice(text: str) -> None:
    sys.stdout.flush()
    print(printable(text), file=sys.stderr)


@contextmanager
def writing(path: Path) -> Iterator[BinaryIO]:
    """A file that replaces the path once it is whole. Says that it was written, or why not."""
    from topkcrawler.exporters import replacing

    try:
        with replacing(path) as file:
            yield file
    except OSError as error:
        raise TopKError(f"Cannot write {path}: {error.strerror or error}.") from error
    notice(f"Wrote {path}.")


def print_table(rows: Sequence[Sequence[str]], align: str) -> None:
    """Print rows in columns. `align` has a < or a > for each."""
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(_width, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        padded = (
            cell + " " * (width - _width(cell)) if side == "<" else " " * (width - _width(cell)) + cell
            for cell, width, side in zip(row, widths, align, strict=True)
        )
        print("  ".join(padded).rstrip())


def _width(text: str) -> int:
    return sum(
        1 + (unicodedata.east_asian_width(char) in "WF") for char in text if not unicodedata.combining(char)
    )


class Progress:
    """A context manager. It redraws one line on a terminal, and elsewhere prints a line now and then."""

    def __init__(self) -> None:
        self._terminal = sys.stderr.isatty()
        self._interval = _TERMINAL_SECONDS if self._terminal else _LOG_SECONDS
        self._started = self._shown = time.monotonic()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._terminal:
            print(_ERASE_LINE, end="", file=sys.stderr, flush=True)

    def show(self, text: str) -> None:
        """One of many small steps."""
        if time.monotonic() - self._shown >= self._interval:
            self.start(text)

    def start(self, text: str) -> None:
        """A step that will give no sign until it ends. A run that has been short so far stays silent."""
        if time.monotonic() - self._started < self._interval:
            return
        self._shown = time.monotonic()
        # The cursor goes back to the line's start, so that a warning overwrites the line.
        print(
            f"{_ERASE_LINE}{text}\r" if self._terminal else f"{text}\n", end="", file=sys.stderr, flush=True
        )
