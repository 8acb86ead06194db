"""What the app's pages draw on, during a request."""

import logging
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from threading import Lock

from flask import abort, current_app, request
from scrapy.settings import BaseSettings

from topkcrawler.library.aliases import Aliases, aliases_of
from topkcrawler.library.answers import Answers
from topkcrawler.library.records import end_of_day, timestamp
from topkcrawler.library.review.reviewer import Reviewer
from topkcrawler.library.search.query_reader import Query, QueryReader
from topkcrawler.library.store import Library
from topkcrawler.library.voting.voters import Selection
from topkcrawler.tracking.background import Jobs

logger = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Sources:
    library: Path
    aliases: Path | None
    reader: QueryReader
    settings: BaseSettings
    reviewer: Callable[[], Reviewer]
    """It loads the models at its first call."""
    jobs: Jobs = field(default_factory=Jobs)
    _lock: Lock = field(default_factory=Lock)
    _settling: ThreadPoolExecutor = field(default_factory=lambda: ThreadPoolExecutor(1))

    @contextmanager
    def reviewing(self) -> Iterator[Reviewer]:
        """A Reviewer, and its Extractor, serve one thread at a time."""
        with self._lock:
            yield self.reviewer()

    def settle_in_background(self) -> None:
        """Work off the reviewer's backlog. A server that is stopped finishes that first."""
        if self.reviewer().backlog:
            self._settling.submit(self._settle_backlog)

    def _settle_backlog(self) -> None:
        try:
            while self.reviewer().backlog:
                # The lock is free between two pages, so a request waits for one page at most.
                with Library.open_or_empty(self.library) as library, self.reviewing() as reviewer:
                    reviewer.settle_next(library)
        except Exception:
            logger.exception("Some pages were not ranked again. Their site's next decision tries once more.")
            with self.reviewing() as reviewer:
                reviewer.backlog.clear()


def sources() -> Sources:
    found: Sources = current_app.extensions["topkcrawler"]
    return found


def open_library() -> Library:
    return Library.open_or_empty(sources().library)


@contextmanager
def open_answers() -> Iterator[Answers]:
    """As of the date that the request asks for."""
    with open_library() as library:
        yield Answers(library.as_of(asked_time("as_of")), lambda: sources().reader, sources().aliases)


def read_aliases(library: Library) -> Aliases:
    return aliases_of(library, sources().aliases)


def asked(argument: str) -> str:
    return request.args.get(argument, "").strip()


def asked_time(argument: str) -> str | None:
    try:
        return (
            (end_of_day if argument == "as_of" else timestamp)(asked(argument)) if asked(argument) else None
        )
    except (ValueError, OverflowError):
        abort(400, "The date must have the form 2026-01-31.")


def asked_query(argument: str = "q") -> Query | None:
    return sources().reader.read(asked(argument)) if asked(argument) else None


def asked_selection(argument: str) -> Selection:
    added, removed = (tuple(filter(None, request.args.getlist(name))) for name in ("with", "without"))
    return Selection(asked_query(argument), added, removed)
