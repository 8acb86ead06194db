"""What SQL alone cannot do for a library of schema version 1 or 2."""

import json
import sqlite3
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

import msgspec

from topkcrawler.items import TopKList
from topkcrawler.library.records import from_json
from topkcrawler.library.storage.checks import store_check
from topkcrawler.library.storage.identity import Article, claim_list_id, note_address
from topkcrawler.library.storage.packed_pages import unpack
from topkcrawler.library.storage.timeline import (
    NO_LIST,
    list_row,
    read_version,
    store_correction,
    store_sighting,
    store_version,
)
from topkcrawler.page.addresses import site_of

_LONGEST_PAUSE_AT_MIDNIGHT = timedelta(hours=1)


@dataclass(frozen=True, slots=True)
class _Replaced:
    """What version 2 overwrote for a decision: the sightings from `since` to `seen_at` of this record."""

    since: str
    seen_at: str
    record: TopKList | None
    absences: dict[str, str]


@dataclass(frozen=True, slots=True)
class _Undo:
    standing: _Replaced
    state: str | None
    version: TopKList | None


def upgrade_to_3(connection: sqlite3.Connection) -> None:
    """The caller then derives every list's spans."""
    _separate_articles(connection)
    _derive_checks(connection)
    connection.execute("UPDATE kept_pages SET crawled_state = state")
    connection.create_function("site_of", 2, lambda url, copies: site_of(url) or unpack(copies)[0].site)
    connection.execute("UPDATE kept_pages SET site = site_of(url, copies)")
    for decision in connection.execute(
        "SELECT decision, id, saved, undo FROM decisions ORDER BY decision DESC"
    ).fetchall():
        _convert_decision(connection, *decision)
    connection.execute("DROP TABLE first_crawl")
    connection.execute("CREATE VIEW first_crawl AS SELECT ended_at FROM checks ORDER BY started_at LIMIT 1")


def _derive_checks(connection: sqlite3.Connection) -> None:
    """A check ends where a list is fetched again, with the first crawl, or with its day."""
    [(first_crawl,)] = connection.execute("SELECT coalesce(max(ended_at), '') FROM first_crawl")
    fetches = connection.execute(
        "SELECT seen_at, list FROM sightings UNION SELECT seen_at, list FROM absences ORDER BY 1"
    )
    checks: list[list[str]] = []
    fetched: set[int] = set()
    for seen_at, row in fetches:
        last = checks[-1][1] if checks else ""
        if seen_at != last and (
            not last or row in fetched or last <= first_crawl < seen_at or _is_next_day(last, seen_at)
        ):
            checks.append([seen_at, seen_at])
            fetched.clear()
        checks[-1][1] = seen_at
        fetched.add(row)
    for started_at, ended_at in checks:
        store_check(connection, started_at, ended_at)


def _is_next_day(last: str, seen_at: str) -> bool:
    if last[:10] == seen_at[:10]:
        return False
    return datetime.fromisoformat(seen_at) - datetime.fromisoformat(last) > _LONGEST_PAUSE_AT_MIDNIGHT


def _convert_decision(
    connection: sqlite3.Connection, number: int, list_id: str, saved: str, text: str
) -> None:
    """Version 2 wrote a decision into the sightings. Make corrections of those, and restore the sightings."""
    run, undo = connection.execute, msgspec.json.decode(text, type=_Undo)
    replaced, row = undo.standing, list_row(connection, list_id)
    decided: dict[str, TopKList | None]
    if json.loads(saved)["items"]:
        statement = "SELECT seen_at, version FROM sightings WHERE list = ? AND seen_at >= ? ORDER BY sighting"
        seen = {
            time: read_version(connection, version) for time, version in run(statement, (row, replaced.since))
        }
        decided = {
            time: record
            for time, record in seen.items()
            if time <= replaced.seen_at or record.decided_by == "person"
        }
        connection.executemany(
            "DELETE FROM sightings WHERE list = ? AND seen_at = ?", ((row, time) for time in decided)
        )
        if undo.version:
            store_version(connection, row, undo.version)
        for time in (time for time in decided if time <= replaced.seen_at):
            if replaced.record:
                store_sighting(connection, list_id, time, replaced.record)
    else:
        # A crawl that has applied the decision since has left only its copy of the page.
        copies = run(
            "SELECT seen_at FROM kept_pages WHERE id = :id AND state = 'decided' "
            "AND NOT EXISTS (SELECT 1 FROM corrections WHERE id = :id)",
            {"id": list_id},
        )
        decided = dict.fromkeys([replaced.seen_at, *(time for (time,) in copies)])
    for time, record in decided.items():
        store_correction(connection, list_id, number, time, record, ())
    run(
        "DELETE FROM absences WHERE list = ? AND seen_at = ? AND reason = ?",
        (row, replaced.seen_at, NO_LIST["person"]),
    )
    connection.executemany(
        "INSERT OR REPLACE INTO absences VALUES (?, ?, ?)",
        ((row, time, reason) for time, reason in replaced.absences.items()),
    )
    run("UPDATE kept_pages SET crawled_state = ? WHERE id = ?", (undo.state or "sure", list_id))


def _separate_articles(connection: sqlite3.Connection) -> None:
    """Note each list's addresses. Articles that shared a canonical address get a list each."""
    run = connection.execute
    for (row,) in run("SELECT list FROM lists").fetchall():
        versions = run(
            "SELECT version, record FROM versions JOIN sightings USING (list, version) WHERE list = ? "
            "GROUP BY version ORDER BY max(seen_at) DESC, max(sighting) DESC",
            (row,),
        ).fetchall()
        # The newest version comes first: the kept page and the decisions belong to its article.
        for place, (version, text) in enumerate(versions):
            record = from_json(text)
            if place == 0:
                run("UPDATE lists SET version = ? WHERE list = ?", (version, row))
                note_address(connection, record.url, record.id)
            elif (
                own := list_row(connection, list_id := claim_list_id(connection, Article.of(record)))
            ) != row:
                moved = store_version(connection, own, replace(record, id=list_id))
                run(
                    "UPDATE OR IGNORE sightings SET list = ?, version = ? WHERE list = ? AND version = ?",
                    (own, moved, row, version),
                )
                run("UPDATE lists SET version = coalesce(version, ?) WHERE list = ?", (moved, own))
    for list_id, url in run("SELECT id, url FROM kept_pages").fetchall():
        note_address(connection, url, list_id)
