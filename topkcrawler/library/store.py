"""The library: every version of every list, in one SQLite file."""

import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from itertools import groupby, islice
from pathlib import Path
from typing import Any, Literal, Self

from topkcrawler.items import TopKList
from topkcrawler.library.records import digest, from_json, timestamp, to_json
from topkcrawler.library.storage.database import connect, connect_to_nothing, explained, transaction
from topkcrawler.library.storage.index import index_list, index_presence

Outcome = Literal["new", "changed", "known"]

_LISTS_A_TRANSACTION = 500
_NEWEST = "SELECT record FROM lists JOIN versions USING (version)"


@dataclass(frozen=True, slots=True)
class Version:
    """A list as it stood from one crawl until the crawl that found it changed."""

    record: TopKList
    first_seen: str
    last_seen: str


@dataclass(frozen=True, slots=True)
class Absence:
    """When a list's page was first found without it."""

    seen_at: str
    reason: str


@dataclass(frozen=True, slots=True)
class Totals:
    lists: int
    sites: int


class Library:
    """An open library, for the thread that opened it. Any number of processes may have it open."""

    def __init__(self, path: Path, connection: sqlite3.Connection) -> None:
        self.path = path
        self._connection = connection
        self._is_first_crawl = False

    @classmethod
    def open(cls, path: Path | str, create: bool = True) -> Self:
        """Raises InputError for a file that is no library, or a newer one."""
        path = Path(path).expanduser()
        return cls(path, connect(path, create))

    @classmethod
    def open_or_empty(cls, path: Path) -> Self:
        """For reading: a library that is not there yet reads as an empty one, and no file is made."""
        return cls.open(path, create=False) if path.exists() else cls(path, connect_to_nothing(path))

    def close(self) -> None:
        self._connection.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def add(self, records: Iterable[TopKList], just_seen: bool = False) -> Counter[Outcome]:
        """Store lists, and count what became of them. They are on the disk when it returns.

        A known record without `fetched_at` may come from an old feed, so it counts only if `just_seen`.
        """
        outcomes: Counter[Outcome] = Counter()
        records = iter(records)
        # Reading the next batch happens without the lock, which is when another writer gets its turn.
        while batch := [(record, digest(record)) for record in islice(records, _LISTS_A_TRANSACTION)]:
            with self.writing():
                self._is_first_crawl |= not list(self.select("SELECT 1 FROM lists LIMIT 1"))
                outcomes.update(self._add(*pair, just_seen) for pair in batch)
                if self._is_first_crawl:
                    self._prolong_first_crawl(max(timestamp(record.fetched_at) for record, _ in batch))
        return outcomes

    def _prolong_first_crawl(self, seen_at: str) -> None:
        self._connection.execute(
            "INSERT OR REPLACE INTO first_crawl (rowid, ended_at) "
            "SELECT 1, max(?, coalesce(max(ended_at), '')) FROM first_crawl",
            (seen_at,),
        )

    def _add(self, record: TopKList, content: bytes, just_seen: bool) -> Outcome:
        run = self._connection.execute
        run("INSERT OR IGNORE INTO lists (id) VALUES (?)", (record.id,))
        row, newest = run("SELECT list, version FROM lists WHERE id = ?", (record.id,)).fetchone()
        known = run("SELECT version FROM versions WHERE list = ? AND digest = ?", (row, content)).fetchone()
        if known and record.fetched_at is None and not just_seen:
            return "known"
        insert = "INSERT INTO versions (list, digest, record) VALUES (?, ?, ?)"
        version: int = known[0] if known else run(insert, (row, content, to_json(record))).lastrowid or 0
        seen_at = timestamp(record.fetched_at)
        sighting = run(
            "INSERT OR IGNORE INTO sightings (list, seen_at, version) VALUES (?, ?, ?)",
            (row, seen_at, version),
        )
        if just_seen:
            # Times are kept to the second. Of two in one second, this sighting is the later.
            run("DELETE FROM absences WHERE list = ? AND seen_at = ?", (row, seen_at))
        index_presence(self._connection, row)
        if not sighting.rowcount:
            return "known"
        # Feeds may be loaded in any order: the newest version is the one that was fetched last.
        latest = "SELECT sighting FROM sightings WHERE list = ? ORDER BY seen_at DESC, sighting DESC LIMIT 1"
        if run(latest, (row,)).fetchone()[0] != sighting.lastrowid:
            return "known" if known else "changed"
        if known:
            run("UPDATE versions SET record = ? WHERE version = ?", (to_json(record), version))
        if version == newest:
            return "known"
        index_list(self._connection, row, version, record)
        return "new" if newest is None else "changed"

    def mark_gone(self, list_id: str, reason: str, seen_at: str | None = None) -> None:
        """Note that a list's page is without it. It keeps its history, and is back once it is seen again."""
        with self.writing() as connection:
            for (row,) in connection.execute("SELECT list FROM lists WHERE id = ?", (list_id,)).fetchall():
                connection.execute(
                    "INSERT OR REPLACE INTO absences (list, seen_at, reason) VALUES (?, ?, ?)",
                    (row, timestamp(seen_at), _storable(reason)),
                )
                index_presence(self._connection, row)

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """A transaction: all that is written through the connection is kept, or nothing.

        Inside another, it is a part of that one.
        """
        is_inner = self._connection.in_transaction
        with explained(self.path), nullcontext() if is_inner else transaction(self._connection):
            yield self._connection

    def select(self, statement: str, parameters: Sequence[object] = ()) -> Iterator[Any]:
        """The rows of a query on the tables of storage/migrations/."""
        with explained(self.path):
            # Not `yield from`, which would close the cursor of a closed library when it is collected.
            for row in self._connection.execute(statement, parameters):  # noqa: UP028
                yield row

    def get(self, list_id: str) -> TopKList | None:
        """The newest version of the list with this record id."""
        rows = list(self.select(f"{_NEWEST} WHERE id = ?", (_storable(list_id),)))
        return from_json(rows[0][0]) if rows else None

    def records(self, rows: Iterable[int] | None = None) -> Iterator[TopKList]:
        """The newest version of these rows of `lists`, or of every list."""
        if rows is None:
            yield from (from_json(text) for (text,) in self.select(f"{_NEWEST} ORDER BY lists.list"))
        for row in rows or ():
            yield from (from_json(text) for (text,) in self.select(f"{_NEWEST} WHERE lists.list = ?", (row,)))

    def history(self, list_id: str) -> list[Version]:
        """A list's versions, the oldest first. One that came back stands twice."""
        sightings = self.select(
            "SELECT sightings.version, seen_at FROM lists JOIN sightings USING (list) WHERE id = ? "
            "ORDER BY seen_at, sighting",
            (list_id,),
        )
        versions = []
        for version, run in groupby(list(sightings), key=lambda sighting: sighting[0]):
            times = [seen_at for _, seen_at in run]
            [(text,)] = self.select("SELECT record FROM versions WHERE version = ?", (version,))
            versions.append(Version(from_json(text), times[0], times[-1]))
        return versions

    def first_seen(self, list_id: str) -> str:
        """When the list was first fetched or, where no record says, stored."""
        statement = "SELECT min(seen_at) FROM lists JOIN sightings USING (list) WHERE id = ?"
        [(seen_at,)] = self.select(statement, (list_id,))
        return str(seen_at or "")

    def ids(self, rows: Sequence[int]) -> dict[int, str]:
        """The record id of each of these rows of `lists`, in their order."""
        statement = "SELECT id FROM lists WHERE list = ?"
        return {row: list_id for row in rows for (list_id,) in self.select(statement, (row,))}

    def absences(self) -> dict[str, Absence]:
        """The lists that are gone, by id."""
        rows = self.select(
            "SELECT id, gone_at, reason FROM lists JOIN absences USING (list) "
            "WHERE gone_at IS NOT NULL AND seen_at = gone_at"
        )
        return {list_id: Absence(seen_at, reason) for list_id, seen_at, reason in rows}

    def totals(self) -> Totals:
        [(lists, sites)] = self.select(
            "SELECT count(*), count(DISTINCT site) FROM lists WHERE gone_at IS NULL"
        )
        return Totals(lists, sites)

    def store_template_run(
        self, source: str, method: str, cost: float, seconds: float, clusters: Mapping[str, int]
    ) -> None:
        """Keep one clustering of `source`: each page's cluster by its URL, the MDL cost and the time."""
        with self.writing() as connection:
            run = connection.execute(
                "INSERT INTO template_runs (ran_at, source, method, clusters, cost, seconds) "
                "VALUES (?, ?, ?, ?, ?, ?)",
                (timestamp(), _storable(source), method, len(set(clusters.values())), cost, seconds),
            ).lastrowid
            connection.executemany(
                "INSERT INTO template_pages (run, url, cluster) VALUES (?, ?, ?)",
                ((run, _storable(url), int(cluster)) for url, cluster in clusters.items()),
            )


def _storable(path: str) -> str:
    """A file's name need not be UTF-8."""
    return path.encode("utf-8", "backslashreplace").decode()
