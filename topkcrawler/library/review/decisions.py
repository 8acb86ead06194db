"""Decisions in the library: making one, undoing it, and reading them back."""

import json
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from typing import Any

import msgspec

from topkcrawler.decisions.decision import decided_items
from topkcrawler.decisions.saved import SavedDecision, save_decision
from topkcrawler.flow.state import PageState
from topkcrawler.flow.steps import Flow
from topkcrawler.items import TopKList
from topkcrawler.library.records import timestamp
from topkcrawler.library.review.queue import article_of, line_keys, update_state
from topkcrawler.library.storage.identity import Article
from topkcrawler.library.storage.packed_pages import pack, unpack
from topkcrawler.library.storage.timeline import rebuild, store_correction
from topkcrawler.library.store import Library
from topkcrawler.lists.ranking import Ranking
from topkcrawler.page.addresses import without_credentials
from topkcrawler.page.document import Page
from topkcrawler.page.text import words

_LAST = "decision IN (SELECT max(decision) FROM decisions GROUP BY id)"
_LAST_BY_A_PERSON = f"{_LAST} AND decided_by = 'person'"


@dataclass(frozen=True, slots=True)
class DecisionResult:
    """What is stored for a decision."""

    saved: SavedDecision
    record: TopKList | None
    lines: Collection[int]
    """The keys of the lines that the page had."""
    label: dict[str, Any] | None = None
    """Its line among the labels of `train ranker`."""
    page: Page | None = None


@dataclass(frozen=True, slots=True)
class StoredDecision:
    number: int
    id: str
    title: str
    decided_at: str
    saved: SavedDecision


def decision_result(flow: Flow, page: PageState, record: TopKList | None) -> DecisionResult:
    """The result of the page's decision. `record` is the one that the decision gives."""
    ranking, decision = page.ranking, page.decision
    assert ranking is not None and decision is not None
    title, pages = ranking.found.title, ranking.found.pages
    items = decided_items(flow.extractor, ranking, replace(decision, names={}))
    found = {line: item.name for line, item in items.items()}
    kind: str = "none" if record is None else title.kind
    if record and (len(pages) > 1 or not (record.complete or page.is_whole)):
        kind = "partial"
    # Training finds the items by their names, so a name that is not on the page would teach nothing.
    edited = {b: name for b, name in decision.names.items() if set(words(name)) <= set(words(b.text))}
    names = [] if kind == "partial" else [edited.get(line, name) for line, name in found.items()]
    label = {
        "site": pages[0].site,
        "url": pages[0].url and without_credentials(pages[0].url),
        "title": title.text,
        "kind": kind,
        "k": title.k if record else None,
        "items": [{"name": name} for name in names],
    }
    saved = save_decision(ranking, decision, found)
    return DecisionResult(saved, record, line_keys(ranking), label, pages[0])


def store_decision(library: Library, page_id: str, title: str, result: DecisionResult) -> int:
    """Keep the decision, and read the page's list through it from now on. Gives the decision's number."""
    with library.writing():
        number = insert_decision(library, page_id, title, result)
        apply_decision(library, page_id, number, result.record, result.lines)
    return number


def insert_decision(library: Library, page_id: str, title: str, result: DecisionResult) -> int:
    saved, html = msgspec.json.encode(result.saved).decode(), result.page and pack([result.page])
    label = result.label and json.dumps({"id": page_id} | result.label)
    with library.writing() as connection:
        [(number,)] = connection.execute(
            "INSERT INTO decisions (id, title, decided_at, saved, undo, label, html, decided_by) "
            "VALUES (?, ?, ?, ?, '', ?, ?, ?) RETURNING decision",
            (page_id, title, timestamp(), saved, label, html, result.saved.by),
        )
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
    """Revert a decision and its effects. Gives its page's id, or None unless it is that page's last."""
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


def decision_on(library: Library, page_id: str | None) -> StoredDecision | None:
    """The page's last decision, which is the one that counts."""
    return next(iter(_decisions(library, "id = ? ORDER BY decision DESC LIMIT 1", page_id)), None)


def decision_for(library: Library, ranking: Ranking) -> StoredDecision | None:
    """The same for a page which a crawl has just read."""
    return decision_on(library, library.list_id(article_of(ranking)))


def keep_edited_names(library: Library, record: TopKList) -> None:
    """Give a stored record the names that a person edited, although its other items have changed since."""
    list_id = library.list_id(Article.of(record))
    if record.decided_by != "person" and (decision := decision_on(library, list_id)):
        edited = {item.found_name: item.edited_name for item in decision.saved.items}
        for item in record.items:
            item.name = edited.get(item.name) or item.name


def last_decision(library: Library, number: int) -> StoredDecision | None:
    """The decision with this number, if it is its page's last."""
    return next(iter(_decisions(library, f"decision = ? AND {_LAST}", number)), None)


def recent_decisions(library: Library, limit: int) -> list[StoredDecision]:
    return _decisions(library, f"{_LAST_BY_A_PERSON} ORDER BY decision DESC LIMIT ?", limit)


def labelled_pages(library: Library) -> Iterator[tuple[dict[str, Any], Page] | None]:
    """Each page that a person decided, as it then was, and its label; None where the library lacked it."""
    for label, html in library.select(
        f"SELECT label, html FROM decisions WHERE {_LAST_BY_A_PERSON} ORDER BY decision"
    ):
        yield (json.loads(label), unpack(html)[0]) if label else None


def _decisions(library: Library, condition: str, parameter: object) -> list[StoredDecision]:
    statement = f"SELECT decision, id, title, decided_at, saved FROM decisions WHERE {condition}"
    return [
        StoredDecision(number, page_id, title, decided_at, msgspec.json.decode(saved, type=SavedDecision))
        for number, page_id, title, decided_at, saved in library.select(statement, (parameter,))
    ]
