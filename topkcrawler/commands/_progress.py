"""Shows on standard error how a long command is going."""

import sys
import time
from typing import Self

_ERASE_LINE = "\r\x1b[K"
_TERMINAL_SECONDS = 0.2
_LOG_SECONDS = 3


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
