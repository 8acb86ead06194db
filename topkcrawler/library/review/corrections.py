"""Rewrites what the library says of a page at one time, so that a correction is no change of ranking."""

from dataclasses import dataclass, replace
from itertools import takewhile
from typing import Self

from topkcrawler.items import TopKList
from topkcrawler.library.records import digest, from_json, to_json
from topkcrawler.library.storage.index import reindex_list
from topkcrawler.library.store import Library

_OF_LIST = "list = (SELECT list FROM lists WHERE id = ?)"


@dataclass(frozen=True, slots=True)
class Standing:
    """What the library says of a page as it was last fetched."""

    since: str
    """The first of the crawls in a row that gave this record."""
    seen_at: str
    record: TopKList | None
    absences: dict[str, str]
    """The reasons for which the list counts as gone, by their times from `seen_at` on."""

    def corrected(self, record: TopKList | None, reason: str) -> Self:
        """With this record in its place. Without one, the list is gone for that reason."""
        if record is None:
            return replace(self, absences=self.absences | {self.seen_at: reason})
        # A page that has vanished since it gave the record stays gone.
        later = {time: why for time, why in self.absences.items() if self.record and time > self.seen_at}
        return replace(self, record=record, absences=later)


def read_standing(library: Library, list_id: str, fetched_at: str = "") -> Standing:
    """`fetched_at` is the time of the page's newest copy, which may have given no record."""
    statement = (
        f"SELECT seen_at, version FROM sightings WHERE {_OF_LIST} ORDER BY seen_at DESC, sighting DESC"
    )
    sightings = list(library.select(statement, (list_id,)))
    since, seen_at, record = fetched_at, fetched_at, None
    if sightings and sightings[0][0] >= fetched_at:
        seen_at, version = sightings[0]
        *_, (since, _) = takewhile(lambda sighting: sighting[1] == version, sightings)
        [(text,)] = library.select("SELECT record FROM versions WHERE version = ?", (version,))
        record = from_json(text)
    statement = f"SELECT seen_at, reason FROM absences WHERE {_OF_LIST} AND seen_at >= ?"
    return Standing(since, seen_at, record, dict(library.select(statement, (list_id, seen_at))))


def read_version(library: Library, record: TopKList) -> TopKList | None:
    """The stored version that says the same as this record, whenever and by whom it was decided."""
    statement = f"SELECT record FROM versions WHERE {_OF_LIST} AND digest = ?"
    rows = list(library.select(statement, (record.id, digest(record))))
    return from_json(rows[0][0]) if rows else None


def write_version(library: Library, record: TopKList) -> int:
    """Store the record as a version of its list, in the place of one that says the same."""
    with library.writing() as connection:
        [(version,)] = connection.execute(
            "INSERT INTO versions (list, digest, record) SELECT list, ?, ? FROM lists WHERE id = ? "
            "ON CONFLICT (list, digest) DO UPDATE SET record = excluded.record RETURNING version",
            (digest(record), to_json(record), record.id),
        )
    return int(version)


def write_standing(library: Library, list_id: str, standing: Standing) -> None:
    with library.writing() as connection:
        run = connection.execute
        run("INSERT OR IGNORE INTO lists (id) VALUES (?)", (list_id,))
        [(row,)] = run("SELECT list FROM lists WHERE id = ?", (list_id,))
        values = {"row": row, "since": standing.since, "seen_at": standing.seen_at}
        replaced = (
            "list = :row AND seen_at >= :since AND version = (SELECT version FROM sightings "
            "WHERE list = :row AND seen_at = :seen_at ORDER BY sighting DESC LIMIT 1)"
        )
        times = [time for (time,) in run(f"DELETE FROM sightings WHERE {replaced} RETURNING seen_at", values)]
        if record := standing.record:
            version = write_version(library, record)
            connection.executemany(
                "INSERT OR REPLACE INTO sightings (list, seen_at, version) VALUES (?, ?, ?)",
                ((row, time, version) for time in times or [standing.seen_at]),
            )
        run("DELETE FROM absences WHERE list = :row AND seen_at >= :seen_at", values)
        connection.executemany(
            "INSERT INTO absences (list, seen_at, reason) VALUES (?, ?, ?)",
            ((row, time, reason) for time, reason in standing.absences.items()),
        )
        reindex_list(connection, row)
