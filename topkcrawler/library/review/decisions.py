"""Decisions in the library: making one, undoing it, and reading them back."""

import json
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any, Literal

import msgspec

from topkcrawler.decisions.saved import SavedDecision
from topkcrawler.items import TopKList
from topkcrawler.library.records import timestamp
from topkcrawler.library.review.copies import pack, unpack
from topkcrawler.library.review.queue import article_of, update_state
from topkcrawler.library.storage.timeline import rebuild, store_correction
from topkcrawler.library.store import Library
from topkcrawler.lists.ranking import Ranking
from topkcrawler.page.document import Page

_LAST = "decision IN (SELECT max(decision) FROM decisions GROUP BY id)"


@dataclass(frozen=True, slots=True)
class Ruling:
    """All that comes of a decision."""

    saved: SavedDecision
    record: TopKList | None
    lines: Collection[int]
    """The keys of the lines that the page had."""
    label: dict[str, Any] | None = None
    """Its line among the labels of `train ranker`."""
    page: Page | None = None
    by: Literal["model", "person"] = "person"


@dataclass(frozen=True, slots=True)
class StoredDecision:
    number: int
    id: str
    title: str
    decided_at: str
    by: Literal["model", "person"]
    saved: SavedDecision


def store_decision(library: Library, page_id: str, title: str, ruling: Ruling) -> int:
    """Keep the decision, and read the page's list through it from now on. Gives the decision's number."""
    html, label = ruling.page and pack([ruling.page]), ruling.label and json.dumps(ruling.label)
    saved = msgspec.json.encode(ruling.saved).decode()
    with library.writing() as connection:
        [(number,)] = connection.execute(
            "INSERT INTO decisions (id, title, decided_at, saved, undo, label, html, decided_by) "
            "VALUES (?, ?, ?, ?, '', ?, ?, ?) RETURNING decision",
            (page_id, title, timestamp(), saved, label, html, ruling.by),
        )
        apply_decision(library, page_id, number, ruling.record, ruling.lines)
    return int(number)


def apply_decision(
    library: Library, page_id: str, number: int, record: TopKList | None, lines: Collection[int]
) -> None:
    """Store what a decision makes of the page as it was last fetched."""
    with library.writing() as connection:
        [(seen_at,)] = connection.execute(
            "SELECT max(seen_at) FROM (SELECT seen_at FROM kept_pages WHERE id = ?1 "
            "UNION SELECT seen_at FROM corrections WHERE id = ?1 "
            "UNION SELECT seen_at FROM sightings JOIN lists USING (list) WHERE id = ?1)",
            (page_id,),
        )
        store_correction(connection, page_id, number, seen_at, record, lines)
        rebuild(connection, page_id)
        update_state(library, page_id)


def undo_decision(library: Library, number: int) -> str | None:
    """Take back all that came of a decision. Gives its page's id, or None unless it is that page's last."""
    with library.writing() as connection:
        if (decision := last_decision(library, number)) is None:
            return None
        pages = connection.execute("DELETE FROM corrections WHERE decision = ? RETURNING id", (number,))
        page_ids = {decision.id, *(page_id for (page_id,) in pages)}
        connection.execute("DELETE FROM decisions WHERE decision = ?", (number,))
        for page_id in page_ids:
            rebuild(connection, page_id)
            update_state(library, page_id)
    return decision.id


def decisions_on(library: Library, page_id: str) -> list[StoredDecision]:
    """The last first. That is the one which counts."""
    return _decisions(library, "id = ? ORDER BY decision DESC", page_id)


def decision_for(library: Library, ranking: Ranking) -> StoredDecision | None:
    """The decision that counts for a page which a crawl has just read."""
    page_id = library.list_id(article_of(ranking))
    return next(iter(decisions_on(library, page_id)), None) if page_id else None


def last_decision(library: Library, number: int) -> StoredDecision | None:
    """The decision with this number, if it is its page's last."""
    return next(iter(_decisions(library, f"decision = ? AND {_LAST}", number)), None)


def recent_decisions(library: Library, limit: int) -> list[StoredDecision]:
    return _decisions(library, f"{_LAST} ORDER BY decision DESC LIMIT ?", limit)


def labelled_pages(library: Library) -> Iterator[tuple[dict[str, Any], Page] | None]:
    """Each decided page as it then was, with its label; None for one that the library did not have."""
    for label, html in library.select(f"SELECT label, html FROM decisions WHERE {_LAST} ORDER BY decision"):
        yield (json.loads(label), unpack(html)[0]) if label else None


def _decisions(library: Library, condition: str, parameter: object) -> list[StoredDecision]:
    statement = f"SELECT decision, id, title, decided_at, decided_by, saved FROM decisions WHERE {condition}"
    return [
        StoredDecision(number, page_id, title, decided_at, by, msgspec.json.decode(saved, type=SavedDecision))
        for number, page_id, title, decided_at, by, saved in library.select(statement, (parameter,))
    ]
