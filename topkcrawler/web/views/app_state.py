"""What the app keeps between requests, and the library and the arguments of the current one."""

import logging
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from threading import Lock
from typing import cast

from flask import abort, current_app, g, request
from scrapy.settings import BaseSettings

from topkcrawler.crawl.library_opener import reviewer_from
from topkcrawler.library.answers import Answers
from topkcrawler.library.records import end_of_day, timestamp
from topkcrawler.library.review.reviewer import Reviewer
from topkcrawler.library.search.query_reader import QueryReader
from topkcrawler.library.store import Library
from topkcrawler.library.voting.voters import Selection
from topkcrawler.tracking.background import Jobs

logger = logging.getLogger(__name__)

SETTLED_IN_A_REQUEST = 12
"""A page takes about a tenth of a second. A site's further pages are ranked again in the background."""


@dataclass
class AppState:
    library: Path
    aliases: Path | str | None
    reader: QueryReader
    settings: BaseSettings
    jobs: Jobs = field(default_factory=Jobs)
    _lock: Lock = field(default_factory=Lock)
    _settling: ThreadPoolExecutor = field(default_factory=lambda: ThreadPoolExecutor(1))

    @cached_property
    def reviewer(self) -> Reviewer:
        """It loads the models."""
        return reviewer_from(self.settings, SETTLED_IN_A_REQUEST)

    @contextmanager
    def reviewing(self) -> Iterator[Reviewer]:
        """A Reviewer, and its models, serve one thread at a time."""
        with self._lock:
            yield self.reviewer

    def settle_in_background(self) -> None:
        """Work off the reviewer's backlog. A server that is stopped finishes that first."""
        if self.reviewer.backlog:
            self._settling.submit(self._settle_backlog)

    def _settle_backlog(self) -> None:
        try:
            while self.reviewer.backlog:
                # The lock is free between two pages, so a request waits for one page at most.
                with Library.open_or_empty(self.library) as opened, self.reviewing() as reviewer:
                    reviewer.settle_next(opened)
        except Exception:
            logger.exception("Some pages were not ranked again. Their site's next decision tries once more.")
            with self.reviewing() as reviewer:
                reviewer.backlog.clear()


def state() -> AppState:
    return cast(AppState, current_app.extensions["topkcrawler"])


def library() -> Library:
    """It stays open until the request ends."""
    if "library" not in g:
        g.library = Library.open_or_empty(state().library)
    return cast(Library, g.library)


def close_library(error: BaseException | None) -> None:
    if "library" in g:
        g.pop("library").close()


def answers() -> Answers:
    """As of the date that the request asks for."""
    app = state()
    return Answers(library().as_of(asked_time("as_of")), lambda: app.reader, app.aliases)


def asked(argument: str) -> str:
    return request.args.get(argument, "").strip()


def asked_time(argument: str) -> str | None:
    try:
        return (
            (end_of_day if argument == "as_of" else timestamp)(asked(argument)) if asked(argument) else None
        )
    except (ValueError, OverflowError):
        abort(400, "The date must have the form 2026-01-31.")


def asked_selection(argument: str) -> Selection:
    added, removed = (list(filter(None, request.args.getlist(name))) for name in ("with", "without"))
    return answers().selection(asked(argument), added, removed)
