"""The library: every version of every list, in one SQLite file."""

import json
import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from copy import copy
from dataclasses import dataclass, replace
from functools import cache
from itertools import groupby, islice, starmap
from pathlib import Path
from typing import Any, Literal, NamedTuple, Self

from topkcrawler.items import TopKList
from topkcrawler.library.records import digest, from_json, timestamp, to_json
from topkcrawler.library.storage.checks import Check, CheckRecorder
from topkcrawler.library.storage.database import connect, connect_in_memory, transaction, with_clear_errors
from topkcrawler.library.storage.identity import Article, claim_list_id, find_list_id, follow_move, list_id_at
from topkcrawler.library.storage.timeline import (
    append,
    list_row,
    read_version,
    rebuild,
    store_version,
    update_correction,
)

Outcome = Literal["new", "changed", "known"]

_LISTS_A_TRANSACTION = 500
_NEWEST = "SELECT record FROM lists JOIN versions USING (version)"
_HAS_ID = "id = coalesce((SELECT id FROM moves WHERE record_id = ?1), ?1)"
_END_OF_TIME = "9999-12-31T23:59:59Z"
# In front of a query, each of these stands in for the table of its name.
_LISTS_AS_OF = (
    "WITH lists AS NOT MATERIALIZED (SELECT list, id, spans.version, site, concept, k, "
    "period_start, period_end, iif(reason IS NULL, NULL, since) AS gone_at FROM main.lists "
    "JOIN spans USING (list) WHERE since <= '{time}' AND (until IS NULL OR until > '{time}')) "
)
_LISTS_EVER = (
    "WITH lists AS NOT MATERIALIZED (SELECT list, id, version, site, concept, k, period_start, period_end, "
    "NULL AS gone_at FROM main.lists) "
)


@dataclass(frozen=True, slots=True)
class Version:
    """A list as it stood from one crawl until the crawl that found it changed or gone."""

    record: TopKList
    first_seen: str
    last_seen: str
    reason: str | None = None
    """Why the list was gone in this time. `record` is then the last that it had."""


class Span(NamedTuple):
    """A period without its record, for reading many. `row` is the list's in `lists`."""

    row: int
    version: int
    since: str
    until: str | None
    is_gone: bool


@dataclass(frozen=True, slots=True)
class Absence:
    """When a list's page was first found without it."""

    seen_at: str
    reason: str


class Totals(NamedTuple):
    lists: int
    sites: int


class Library:
    """An open library, for the thread that opened it. Any number of processes may have it open."""

    def __init__(self, path: Path, connection: sqlite3.Connection) -> None:
        self.path = path
        self._connection = connection
        self._checks = CheckRecorder()
        self._prefix = ""
        self.time: str | None = None
        """The time as of which it is read, unless that is now."""

    @classmethod
    def open(cls, path: Path | str, create: bool = True) -> Self:
        """Raises InputError for a file that is no library, or a newer one."""
        path = Path(path).expanduser()
        return cls(path, connect(path, create))

    @classmethod
    def open_or_empty(cls, path: Path) -> Self:
        """For reading: a library that is not there yet reads as an empty one, and no file is made."""
        return cls.open(path, create=False) if path.exists() else cls(path, connect_in_memory(path))

    def close(self) -> None:
        self._connection.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def as_of(self, time: str | None) -> Self:
        """The library as it was at a timestamp, for reading. It shares this one's connection.

        In its queries, `lists` holds the lists and versions of that time. Titles are found as they are now.
        """
        if time is None:
            return self
        past = copy(self)
        past.time = timestamp(time)
        past._prefix = _LISTS_AS_OF.format(time=past.time)
        return past

    def ever(self) -> Self:
        """For searching: every list counts as present, and is found by the names of all its versions."""
        past = copy(self)
        past._prefix = _LISTS_EVER
        return past

    @property
    def reads_the_past(self) -> bool:
        return bool(self._prefix)

    def start_check(self, started_at: str | None = None) -> None:
        """Count all that is fetched from now on as one check. Without this, each day makes one."""
        self._checks = CheckRecorder(timestamp(started_at))

    def note_fetch(self, seen_at: str | None = None) -> None:
        """Make a time part of a check, though no list is stored for it."""
        with self.writing() as connection:
            self._checks.note(connection, timestamp(seen_at))

    def add(self, records: Iterable[TopKList], just_seen: bool = False) -> Counter[Outcome]:
        """Store lists, and count what became of them. They are on the disk when it returns.

        A known record without `fetched_at` may come from an old feed, so it counts only if `just_seen`.
        """
        outcomes: Counter[Outcome] = Counter()
        records = iter(records)
        # Reading the next batch happens without the lock, which is when another writer gets its turn.
        while batch := list(islice(records, _LISTS_A_TRANSACTION)):
            with self.writing():
                outcomes.update(self._add(record, just_seen) for record in batch)
        return outcomes

    def _add(self, record: TopKList, just_seen: bool) -> Outcome:
        connection, run = self._connection, self._connection.execute
        record = replace(record, id=claim_list_id(connection, Article.of(record)))
        row, content = list_row(connection, record.id), digest(record)
        known = run("SELECT version FROM versions WHERE list = ? AND digest = ?", (row, content)).fetchone()
        if known and record.fetched_at is None and not just_seen:
            return "known"
        seen_at = timestamp(record.fetched_at)
        self._checks.note(connection, seen_at)
        corrected = run("SELECT 1 FROM corrections WHERE id = ?", (record.id,)).fetchone()
        if corrected and (copied_at := update_correction(connection, record, just_seen)):
            starts = [span.since for span in self.spans([row])]
            return "known" if copied_at not in starts or not just_seen else "changed" if starts[1:] else "new"
        newest, gone_at, last_seen = run(
            "SELECT lists.version, gone_at, coalesce(max(last_seen), '') "
            "FROM lists LEFT JOIN spans USING (list) WHERE list = ?",
            (row,),
        ).fetchone()
        version: int = known[0] if known else store_version(connection, row, record)
        is_added = run(
            "INSERT OR IGNORE INTO sightings (list, seen_at, version) VALUES (?, ?, ?)",
            (row, seen_at, version),
        ).rowcount
        if just_seen:
            # Times are kept to the second. Of two in one second, this sighting is the later.
            is_added += run("DELETE FROM absences WHERE list = ? AND seen_at = ?", (row, seen_at)).rowcount
        if not is_added:
            return "known"
        # Feeds may be loaded in any order: the newest version is the one that was fetched last.
        is_latest = seen_at >= last_seen
        if known and is_latest:
            run("UPDATE versions SET record = ? WHERE version = ?", (to_json(record), version))
        if is_latest and not (corrected or gone_at):
            append(connection, row, seen_at, version, record)
        else:
            rebuild(connection, record.id)
        if newest is None:
            return "new"
        [(now,)] = run("SELECT version FROM lists WHERE list = ?", (row,))
        return "changed" if now != newest or not (known or is_latest) else "known"

    def mark_gone(self, list_id: str, reason: str, seen_at: str | None = None) -> None:
        """Note that a list's page is without it. It keeps its history, and is back once it is seen again."""
        with self.writing() as connection:
            for (row,) in connection.execute("SELECT list FROM lists WHERE id = ?", (list_id,)).fetchall():
                connection.execute(
                    "INSERT OR REPLACE INTO absences (list, seen_at, reason) VALUES (?, ?, ?)",
                    (row, seen_at := timestamp(seen_at), _storable(reason)),
                )
                self._checks.note(connection, seen_at)
                rebuild(connection, list_id)

    def follow_move(self, old_url: str, new_url: str, is_permanent: bool) -> None:
        """Take note of a redirect. If it leads to the same article, the list keeps its id and history."""
        with self.writing() as connection:
            follow_move(connection, old_url, new_url, is_permanent)

    def list_id(self, article: Article) -> str | None:
        """The id under which the library has this page, or would have it. None if it needs a new one."""
        with with_clear_errors(self.path):
            return find_list_id(self._connection, article)

    def list_id_at(self, url: str) -> str | None:
        with with_clear_errors(self.path):
            return list_id_at(self._connection, url)

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """A transaction: all that is written through the connection is kept, or nothing.

        Inside another, it is a part of that one.
        """
        is_inner = self._connection.in_transaction
        with with_clear_errors(self.path), nullcontext() if is_inner else transaction(self._connection):
            yield self._connection

    def select(self, statement: str, parameters: Sequence[object] = ()) -> Iterator[Any]:
        """The rows of a query on the tables of storage/migrations/."""
        if self._prefix and statement.startswith("WITH "):
            statement = "," + statement.removeprefix("WITH")
        with with_clear_errors(self.path):
            # Not `yield from`, which would close the cursor of a closed library when it is collected.
            for row in self._connection.execute(self._prefix + statement, parameters):  # noqa: UP028
                yield row

    def value(self, statement: str, *parameters: object) -> Any:
        """The first value of a query's first row, or None if it has no row."""
        return next((row[0] for row in self.select(statement, parameters)), None)

    def get(self, list_id: str) -> TopKList | None:
        """The newest version of the list with this record id."""
        text = self.value(f"{_NEWEST} WHERE {_HAS_ID}", _storable(list_id))
        return from_json(text) if text else None

    def as_crawled(self, list_id: str) -> TopKList | None:
        """The record that a crawl or a feed last gave for the list, before any decision."""
        version = self.value(
            "SELECT sightings.version FROM lists JOIN sightings USING (list) WHERE id = ? "
            "ORDER BY seen_at DESC, sighting DESC LIMIT 1",
            list_id,
        )
        return self.version(version) if version else None

    def records(self, rows: Iterable[int] | None = None) -> Iterator[TopKList]:
        """The newest version of these rows of `lists`, or of every list."""
        if rows is None:
            yield from (from_json(text) for (text,) in self.select(f"{_NEWEST} ORDER BY lists.list"))
        for row in rows or ():
            yield from (from_json(text) for (text,) in self.select(f"{_NEWEST} WHERE lists.list = ?", (row,)))

    def checks(self) -> list[Check]:
        """The oldest first."""
        statement = "SELECT started_at, min(ended_at, ?1) FROM checks WHERE started_at <= ?1 ORDER BY 1"
        return [Check(*check) for check in self.select(statement, (self._end,))]

    def spans(self, rows: Iterable[int]) -> Iterator[Span]:
        """The spans of these rows of `lists`. Those of one list come oldest first."""
        statement = (
            "SELECT list, version, since, iif(until <= ?1, until, NULL), reason IS NOT NULL FROM spans "
            "WHERE since <= ?1 AND list IN (SELECT value FROM json_each(?2)) ORDER BY list, since, span"
        )
        return starmap(Span, self.select(statement, (self._end, json.dumps(list(rows)))))

    def version(self, number: int) -> TopKList:
        """The record of a span's version."""
        with with_clear_errors(self.path):
            return read_version(self._connection, number)

    def periods(self, list_id: str) -> list[Version]:
        """Each time for which a list stayed the same or was gone, the oldest first."""
        spans = self.select(
            "SELECT spans.version, since, iif(last_seen <= ?2, last_seen, max(since, coalesce("
            "(SELECT max(seen_at) FROM sightings WHERE list = spans.list AND seen_at <= ?2), ''))), reason "
            f"FROM lists JOIN spans USING (list) WHERE {_HAS_ID} AND since <= ?2 ORDER BY since, span",
            (_storable(list_id), self._end),
        )
        read = cache(self.version)
        return [Version(read(version), *rest) for version, *rest in list(spans)]

    def history(self, list_id: str) -> list[Version]:
        """A list's versions, the oldest first. One that came back stands twice."""
        periods = self.periods(list_id)
        # A page on which a person found no list still shows the record that was rejected.
        periods = [period for period in periods if not period.reason] or periods
        runs = (list(run) for _, run in groupby(periods, key=lambda period: id(period.record)))
        return [Version(run[0].record, run[0].first_seen, run[-1].last_seen) for run in runs]

    def first_seen(self, list_id: str) -> str:
        """When the list was first fetched or, where no record says, stored."""
        statement = "SELECT min(since) FROM lists JOIN spans USING (list) WHERE id = ?"
        return self.value(statement, list_id) or ""

    @property
    def _end(self) -> str:
        return self.time or _END_OF_TIME

    def ids(self, rows: Sequence[int]) -> dict[int, str]:
        """The record id of each of these rows of `lists`, in their order."""
        statement = "SELECT id FROM lists WHERE list = ?"
        return {row: list_id for row in rows for (list_id,) in self.select(statement, (row,))}

    def absences(self) -> dict[str, Absence]:
        """The lists that are gone, by id."""
        rows = self.select(
            "SELECT id, gone_at, reason FROM lists JOIN spans USING (list) "
            "WHERE gone_at IS NOT NULL AND since = gone_at AND reason IS NOT NULL"
        )
        return {list_id: Absence(seen_at, reason) for list_id, seen_at, reason in rows}

    def totals(self) -> Totals:
        [totals] = self.select("SELECT count(*), count(DISTINCT site) FROM lists WHERE gone_at IS NULL")
        return Totals(*totals)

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
