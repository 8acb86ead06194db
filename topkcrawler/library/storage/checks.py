"""Checks: the periods in which the library's lists were fetched."""

import sqlite3
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Check:
    """One crawl or refresh, or one day of a loaded feed. The library as of `ended_at` is what it found."""

    started_at: str
    ended_at: str


class CheckRecorder:
    """Turns the fetch times of one crawl or load into checks.

    Pages fetched since `crawl_started_at` are one check. Older ones, from a feed or an archive, make one for
    each day, unless a known check covers them.
    """

    def __init__(self, crawl_started_at: str | None = None) -> None:
        self.crawl_started_at = crawl_started_at
        self._days: dict[str, str] = {}

    def note(self, connection: sqlite3.Connection, seen_at: str) -> None:
        if self.crawl_started_at and seen_at >= self.crawl_started_at:
            store_check(connection, self.crawl_started_at, seen_at)
        elif not _is_covered(connection, seen_at, seen_at):
            store_check(connection, *sorted((self._days.setdefault(seen_at[:10], seen_at), seen_at)))


def store_check(connection: sqlite3.Connection, started_at: str, ended_at: str) -> None:
    """Checks that overlap become one, as do those of the processes of one crawl."""
    if _is_covered(connection, started_at, ended_at):
        return
    overlapping = connection.execute(
        "DELETE FROM checks WHERE started_at <= ? AND ended_at >= ? RETURNING started_at, ended_at",
        (ended_at, started_at),
    ).fetchall()
    times = [started_at, ended_at, *(time for check in overlapping for time in check)]
    connection.execute("INSERT INTO checks VALUES (?, ?)", (min(times), max(times)))


def _is_covered(connection: sqlite3.Connection, start: str, end: str) -> bool:
    statement = "SELECT ended_at >= ? FROM checks WHERE started_at <= ? ORDER BY started_at DESC LIMIT 1"
    return any(is_covered for (is_covered,) in connection.execute(statement, (end, start)))
