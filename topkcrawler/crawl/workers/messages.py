"""What the crawl and its workers tell each other, as pickles over the workers' standard input and output."""

import asyncio
import pickle
import queue
import threading
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import IO, Any, NamedTuple

from topkcrawler.crawl.outcomes import PageResult
from topkcrawler.crawl.workers.batches import Batch
from topkcrawler.items import TopKList


class Setup(NamedTuple):
    """The first message to a worker."""

    settings: dict[str, Any]
    attributes: dict[str, Any]
    """Those of the crawl's spider that bear on a saved page."""


class Task(NamedTuple):
    number: int
    batch: Batch


@dataclass(slots=True)
class Reply:
    """What became of a batch's pages. A worker also sends log records, and the error that ends it."""

    number: int
    results: list[tuple[PageResult, TopKList | None]] = field(default_factory=list)
    stats: Counter[str] = field(default_factory=Counter)
    """What the worker has counted since its last reply."""
    fatal_error: str | None = None


class Channel:
    """One end of a pair of pipes. Threads wait on them, since Windows cannot in Scrapy's event loop."""

    def __init__(self, incoming: IO[bytes], outgoing: IO[bytes]) -> None:
        self._incoming, self._outgoing = incoming, outgoing
        self._unsent: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._writer = threading.Thread(target=self._write, daemon=True)
        self._writer.start()

    def send(self, message: object) -> None:
        self._unsent.put(pickle.dumps(message))

    def receive(self) -> Any:
        """The next message, or None if the other end is gone."""
        try:
            return pickle.load(self._incoming)
        except (EOFError, OSError, pickle.UnpicklingError):
            return None

    def listen(self, take: Callable[[Any], None]) -> None:
        """Hand each further message to `take` in the running event loop, and None at the end."""
        loop = asyncio.get_running_loop()

        def read() -> None:
            with suppress(RuntimeError):  # the loop is closed
                try:
                    while (message := self.receive()) is not None:
                        loop.call_soon_threadsafe(take, message)
                finally:
                    loop.call_soon_threadsafe(take, None)

        threading.Thread(target=read, daemon=True).start()

    def close(self) -> None:
        """Waits until all has been sent."""
        self._unsent.put(None)
        self._writer.join()

    def _write(self) -> None:
        with suppress(OSError), self._outgoing:
            while (data := self._unsent.get()) is not None:
                self._outgoing.write(data)
                self._outgoing.flush()
