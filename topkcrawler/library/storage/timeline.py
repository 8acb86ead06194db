"""A list through time. Its spans are derived from its sightings and absences, with its corrections applied.

Sightings are never rewritten, so deleting a decision's corrections restores the list exactly.
"""

import sqlite3
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import groupby
from typing import NamedTuple

import msgspec

from topkcrawler.items import TopKList
from topkcrawler.library.records import digest, from_json, timestamp, to_json
from topkcrawler.library.storage.corrections import Correction
from topkcrawler.library.storage.index import index_former_version, index_list

NO_LIST = {
    "person": "A person found no list on the page.",
    "model": "The language model found no list on the page.",
}
_ALL_REJECTED = "A decision rejected all of its items."
# Keeps a corrected version apart from one that says the same, and differs only in who decided it.
_CORRECTED = b"c"
NO_LINES = msgspec.msgpack.encode(None)
"""The `lines` of a correction that stands in for a sighting."""


@dataclass(frozen=True, slots=True)
class _Event:
    """What is known of a page at one time."""

    seen_at: str
    version: int | None
    reason: str | None = None
    """Why the page has no list. `version` is then the rejected one, if any."""
    lines: frozenset[int] | None = None
    """The keys of the page's lines, if a decision has stored them."""


class _Span(NamedTuple):
    version: int
    since: str
    last_seen: str
    reason: str | None


def list_row(connection: sqlite3.Connection, list_id: str) -> int:
    """The list's row in `lists`, which is added if it is missing."""
    connection.execute("INSERT OR IGNORE INTO lists (id) VALUES (?)", (list_id,))
    return int(connection.execute("SELECT list FROM lists WHERE id = ?", (list_id,)).fetchone()[0])


def read_version(connection: sqlite3.Connection, version: int) -> TopKList:
    """Raises IndexError for a corrected version that a later decision has deleted."""
    rows = connection.execute("SELECT record FROM versions WHERE version = ?", (version,)).fetchall()
    return from_json(rows[0][0])


def store_version(connection: sqlite3.Connection, row: int, record: TopKList, corrected: bool = False) -> int:
    """The number of the version that says what this record does. The record replaces the stored one."""
    [(version,)] = connection.execute(
        "INSERT INTO versions (list, digest, record) VALUES (?, ?, ?) "
        "ON CONFLICT (list, digest) DO UPDATE SET record = excluded.record RETURNING version",
        (row, digest(record) + _CORRECTED * corrected, to_json(record)),
    )
    return int(version)


def relabel_versions(connection: sqlite3.Connection, list_id: str) -> None:
    """Give the list's id to all its records, and with it new digests."""
    statement = "SELECT versions.version, digest, record FROM lists JOIN versions USING (list) WHERE id = ?"
    for version, stored, text in connection.execute(statement, (list_id,)).fetchall():
        content = digest(record := replace(from_json(text), id=list_id))
        connection.execute(
            "UPDATE OR IGNORE versions SET digest = ?, record = ? WHERE version = ?",
            (content + stored[len(content) :], to_json(record), version),
        )


def store_sighting(connection: sqlite3.Connection, list_id: str, seen_at: str, record: TopKList) -> None:
    """The caller then rebuilds the list."""
    row = list_row(connection, list_id)
    connection.execute(
        "INSERT OR IGNORE INTO sightings (list, seen_at, version) VALUES (?, ?, ?)",
        (row, seen_at, store_version(connection, row, replace(record, id=list_id))),
    )


def store_correction(
    connection: sqlite3.Connection,
    list_id: str,
    decision: int,
    seen_at: str,
    record: TopKList | None,
    lines: Iterable[int] | None,
) -> None:
    """Note how a decision reads the page as it was at that time. The caller then rebuilds the list.

    Without `lines`, the record stands in for a sighting while the decision lasts, and is corrected too.
    """
    keys = None if lines is None else sorted(set(lines))
    version = record and store_version(
        connection, list_row(connection, list_id), replace(record, id=list_id), corrected=True
    )
    connection.execute(
        "INSERT OR REPLACE INTO corrections VALUES (?, ?, ?, ?, ?)",
        (list_id, decision, seen_at, version, msgspec.msgpack.encode(keys)),
    )


def update_correction(connection: sqlite3.Connection, record: TopKList, just_seen: bool) -> str | None:
    """If the record is a decision's reading of its page, and so no sighting, the time of that page.

    A crawl stores that reading with the page. Where its later pipelines edit the record, the edit counts.
    """
    row = connection.execute(
        "SELECT corrections.rowid, list, digest, seen_at FROM corrections JOIN versions USING (version) "
        "WHERE id = ?1 AND seen_at = coalesce(?2, (SELECT seen_at FROM kept_pages WHERE id = ?1)) "
        "ORDER BY decision DESC",
        (record.id, record.fetched_at and timestamp(record.fetched_at)),
    ).fetchone()
    if row is None:
        return None
    correction, list_, stored, seen_at = row
    if stored != digest(record) + _CORRECTED:
        if record.decided_by != "person":
            return None
        if just_seen:
            version = store_version(connection, list_, record, corrected=True)
            connection.execute("UPDATE corrections SET version = ? WHERE rowid = ?", (version, correction))
            rebuild(connection, record.id)
    return str(seen_at)


def rebuild_all(connection: sqlite3.Connection) -> None:
    for (list_id,) in connection.execute("SELECT id FROM lists").fetchall():
        rebuild(connection, list_id)


def rebuild(connection: sqlite3.Connection, list_id: str) -> None:
    """Derive a list's spans and index entries anew. A list that was never seen is deleted."""
    run, row = connection.execute, list_row(connection, list_id)
    sightings = run("SELECT seen_at, version FROM sightings WHERE list = ? ORDER BY 1, sighting", (row,))
    events = _Corrector(connection, row, list_id).correct([_Event(*sighting) for sighting in sightings])
    absences = run("SELECT seen_at, NULL, reason FROM absences WHERE list = ?", (row,))
    events += [_Event(*absence) for absence in absences]
    spans = list(_spans(sorted(events, key=lambda event: event.seen_at)))
    run("DELETE FROM spans WHERE list = ?", (row,))
    ends = [*(span.since for span in spans[1:]), None]
    connection.executemany(
        "INSERT INTO spans (list, version, since, last_seen, reason, until) VALUES (?, ?, ?, ?, ?, ?)",
        ((row, *span, until) for span, until in zip(spans, ends, strict=False)),
    )
    _delete_unused_versions(connection, row, list_id)
    if not spans:
        for table, key in (
            ("absences", "list"),
            ("lists", "list"),
            ("titles", "rowid"),
            ("contents", "rowid"),
        ):
            run(f"DELETE FROM {table} WHERE {key} = ?", (row,))
        return
    now = spans[-1]
    index_list(connection, row, now.version, read_version(connection, now.version))
    run("UPDATE lists SET gone_at = ? WHERE list = ?", (now.since if now.reason else None, row))
    for version in {span.version for span in spans} - {now.version}:
        index_former_version(connection, version)


def append(connection: sqlite3.Connection, row: int, seen_at: str, version: int, record: TopKList) -> None:
    """A quicker `rebuild`, for the latest sighting of a list that is not gone and has no correction."""
    run = connection.execute
    last = run("SELECT span, version FROM spans WHERE list = ? AND until IS NULL", (row,)).fetchone()
    if last and last[1] == version:
        run("UPDATE spans SET last_seen = ? WHERE span = ?", (seen_at, last[0]))
        return
    if last:
        run("UPDATE spans SET until = ? WHERE span = ?", (seen_at, last[0]))
        index_former_version(connection, last[1])
    run(
        "INSERT INTO spans (list, version, since, last_seen) VALUES (?, ?, ?, ?)",
        (row, version, seen_at, seen_at),
    )
    index_list(connection, row, version, record)


def _spans(events: Sequence[_Event]) -> Iterator[_Span]:
    version = None
    for (present, is_gone), group in groupby(
        events, lambda event: (None if event.reason else event.version, bool(event.reason))
    ):
        run = list(group)
        # A gone list shows the last version that it had, or else the one that was rejected.
        rejected = next((event.version for event in reversed(run) if event.version), None)
        if version := (version or rejected) if is_gone else present:
            yield _Span(version, run[0].seen_at, run[-1].seen_at, run[0].reason)


def _delete_unused_versions(connection: sqlite3.Connection, row: int, list_id: str) -> None:
    unused = connection.execute(
        "DELETE FROM versions WHERE list = :row AND version NOT IN ("
        "SELECT version FROM spans WHERE list = :row UNION SELECT version FROM sightings WHERE list = :row "
        "UNION SELECT version FROM corrections WHERE id = :id AND version IS NOT NULL) RETURNING version",
        {"row": row, "id": list_id},
    ).fetchall()
    connection.executemany("DELETE FROM former_contents WHERE rowid = ?", unused)


class _Corrector:
    """Applies a list's decisions to its sightings, in the order in which they were made."""

    def __init__(self, connection: sqlite3.Connection, row: int, list_id: str) -> None:
        self._connection, self._row, self._id = connection, row, list_id
        self._sightings: dict[str, _Event] = {}
        self._record = cache(lambda version: read_version(connection, version))

    def correct(self, events: list[_Event]) -> list[_Event]:
        rows = self._connection.execute(
            "SELECT decision, decisions.id = corrections.id, decided_by, seen_at, version, lines "
            "FROM corrections JOIN decisions USING (decision) WHERE corrections.id = ? ORDER BY 1, 4",
            (self._id,),
        ).fetchall()
        stand_ins = {time: _Event(time, version) for *_, time, version, lines in rows if lines == NO_LINES}
        events = [*(event for event in events if event.seen_at not in stand_ins), *stand_ins.values()]
        self._sightings = {event.seen_at: event for event in events}
        rows = [row for row in rows if row[-1] != NO_LINES]
        for (_, is_own, judge), group in groupby(rows, lambda row: row[:3]):
            decided = [
                _Event(
                    seen_at,
                    version,
                    None if version else NO_LIST[judge],
                    frozenset(msgspec.msgpack.decode(lines)),
                )
                for *_, seen_at, version, lines in group
            ]
            events = self._with(events, decided, is_own and judge == "person")
        return events

    def _with(self, events: list[_Event], decided: list[_Event], is_lasting: bool) -> list[_Event]:
        """The events under one decision. Only a person's on this page says something of later copies."""
        before = {event.seen_at: event for event in events}
        result = [self._rejecting(event, before.get(event.seen_at)) for event in decided]
        times = {event.seen_at for event in decided}
        for event in (event for event in events if event.seen_at not in times):
            if not (earlier := [each for each in decided if each.seen_at < event.seen_at]):
                event = self._applied(event, before.get(decided[0].seen_at), decided[0])
            elif is_lasting:
                # What earlier decisions made of a later copy is out of date, so start from the sightings.
                sighting, misread = (
                    self._sightings.get(event.seen_at, event),
                    self._sightings.get(earlier[-1].seen_at),
                )
                event = self._applied(sighting, misread, earlier[-1])
            result.append(event)
        return sorted(result, key=lambda event: event.seen_at)

    def _rejecting(self, decided: _Event, before: _Event | None) -> _Event:
        return replace(decided, version=before.version) if decided.reason and before else decided

    def _applied(self, event: _Event, before: _Event | None, after: _Event) -> _Event:
        lines: Collection[int] = after.lines or ()
        is_same_reading = before and (before.version, before.reason) == (event.version, event.reason)
        if is_same_reading and event.lines in (None, after.lines):
            return replace(self._rejecting(after, event), seen_at=event.seen_at)
        if event.version is None or event.reason:
            return event
        correction = Correction(self._list(before), self._list(after), lines)
        record = correction.apply(self._record(event.version), event.lines, event.seen_at > after.seen_at)
        known = after.lines if event.lines is None else event.lines
        if record is None:
            return replace(event, reason=after.reason or _ALL_REJECTED, lines=known)
        if record == self._record(event.version):
            return replace(event, lines=known)
        version = store_version(self._connection, self._row, record, corrected=True)
        return _Event(event.seen_at, version, None, known)

    def _list(self, event: _Event | None) -> TopKList | None:
        return self._record(event.version) if event and event.version and not event.reason else None
