"""People's decisions in the library: making one, undoing it, and reading them back."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import msgspec

from topkcrawler.decisions.saved import SavedDecision
from topkcrawler.items import TopKList
from topkcrawler.library.records import timestamp
from topkcrawler.library.review.copies import pack, unpack
from topkcrawler.library.review.corrections import (
    Standing,
    read_standing,
    read_version,
    write_standing,
    write_version,
)
from topkcrawler.library.review.queue import State, kept_page, set_state
from topkcrawler.library.store import Library
from topkcrawler.page.document import Page

_GONE = "A person found no list on the page."
_LAST = "decision IN (SELECT max(decision) FROM decisions GROUP BY id)"


@dataclass(frozen=True, slots=True)
class Ruling:
    """All that comes of a person's decision."""

    saved: SavedDecision
    record: TopKList | None
    label: dict[str, Any] | None = None
    """Its line among the labels of `train ranker`."""
    page: Page | None = None


@dataclass(frozen=True, slots=True)
class Undo:
    """What a decision replaced."""

    standing: Standing
    state: State | None
    version: TopKList | None
    """An earlier version that says the same as the decided list."""


@dataclass(frozen=True, slots=True)
class StoredDecision:
    number: int
    id: str
    title: str
    decided_at: str
    saved: SavedDecision
    undo: Undo


def store_decision(library: Library, page_id: str, title: str, ruling: Ruling) -> int:
    """Keep the decision, and put its list in the place of the page's. Gives the decision's number."""
    html = ruling.page and pack([ruling.page])
    with library.writing() as connection:
        kept = kept_page(library, page_id)
        standing = read_standing(library, page_id, kept.seen_at if kept else "")
        undo = Undo(
            standing, kept.state if kept else None, ruling.record and read_version(library, ruling.record)
        )
        write_standing(library, page_id, standing.corrected(ruling.record, _GONE))
        set_state(library, page_id, State.DECIDED)
        label = ruling.label and json.dumps(ruling.label)
        inserted = connection.execute(
            "INSERT INTO decisions VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)",
            (page_id, title, timestamp(), _to_json(ruling.saved), _to_json(undo), label, html),
        )
    return inserted.lastrowid or 0


def undo_decision(library: Library, number: int) -> str | None:
    """Put back what a decision replaced. Gives its page's id, or None unless it is that page's last."""
    with library.writing() as connection:
        if (decision := last_decision(library, number)) is None:
            return None
        if decision.undo.version:
            write_version(library, decision.undo.version)
        write_standing(library, decision.id, decision.undo.standing)
        set_state(library, decision.id, decision.undo.state or State.SURE)
        connection.execute("DELETE FROM decisions WHERE decision = ?", (number,))
    return decision.id


def decisions_on(library: Library, page_id: str) -> list[StoredDecision]:
    """The last first. That is the one which counts."""
    return _decisions(library, "id = ? ORDER BY decision DESC", page_id)


def last_decision(library: Library, number: int) -> StoredDecision | None:
    """The decision with this number, if it is its page's last."""
    return next(iter(_decisions(library, f"decision = ? AND {_LAST}", number)), None)


def recent_decisions(library: Library, limit: int) -> list[StoredDecision]:
    return _decisions(library, f"{_LAST} ORDER BY decision DESC LIMIT ?", limit)


def labelled_pages(library: Library) -> Iterator[tuple[dict[str, Any], Page] | None]:
    """Each decided page as it then was, with its label; None for one that the library did not have."""
    for label, html in library.select(f"SELECT label, html FROM decisions WHERE {_LAST} ORDER BY decision"):
        yield (json.loads(label), unpack(html)[0]) if label else None


def _to_json(value: object) -> str:
    # A score may be one of NumPy's floats.
    return msgspec.json.encode(value, enc_hook=float).decode()


def _decisions(library: Library, condition: str, parameter: object) -> list[StoredDecision]:
    statement = f"SELECT decision, id, title, decided_at, saved, undo FROM decisions WHERE {condition}"
    return [
        StoredDecision(
            number,
            page_id,
            title,
            decided_at,
            msgspec.json.decode(saved, type=SavedDecision),
            msgspec.json.decode(undo, type=Undo),
        )
        for number, page_id, title, decided_at, saved, undo in library.select(statement, (parameter,))
    ]
