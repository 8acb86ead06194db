"""The pages that a crawl keeps, and which of them wait for a person."""

from collections.abc import Collection
from dataclasses import dataclass
from enum import StrEnum
from typing import Self

import msgspec

from topkcrawler.content.images.saved import point_to_saved_pictures
from topkcrawler.decisions.decision import Decision, best_guess, decided_record, is_in_doubt
from topkcrawler.decisions.saved import LineIndex, SavedLine
from topkcrawler.extraction import Extractor
from topkcrawler.items import DecidedBy, Title, TopKList
from topkcrawler.library.records import timestamp
from topkcrawler.library.review.copies import pack
from topkcrawler.library.storage.corrections import line_key
from topkcrawler.library.storage.identity import Article, claim_list_id
from topkcrawler.library.storage.timeline import rebuild, store_correction, store_sighting
from topkcrawler.library.store import Library
from topkcrawler.lists.ranking import Ranking
from topkcrawler.page.addresses import record_id, site_of, without_credentials
from topkcrawler.page.pagination import page_key, read_pagination, without_page_number


class State(StrEnum):
    DOUBTFUL = "doubtful"
    """It may hold a list, but got no record."""
    CHANGED = "changed"
    """A person decided it, and its items have changed since."""
    UNSURE = "unsure"
    """The ranker was in doubt, and either accepted a list or left it to the language model."""
    SURE = "sure"
    DECIDED = "decided"
    SETTLED = "settled"
    """The decisions on other pages of its site made the ranker sure of it."""


QUEUES = {"doubtful": (State.CHANGED, State.DOUBTFUL), "unsure": (State.UNSURE,)}
"""The states of the pages in each queue."""


@dataclass(frozen=True, slots=True)
class Verdict:
    """What a crawl made of a page, with all that it takes to read the page in the same way again."""

    title: Title
    lines: list[SavedLine]
    """The list, or the best guess at it."""
    has_list: bool
    by: DecidedBy
    hint: str | None = None
    partial: bool = False
    complete: bool = True
    fetched_at: str | None = None
    allows_ai_input: bool = True
    """False if the site's robots.txt asked that the page is not sent to a language model."""


@dataclass(frozen=True, slots=True)
class QueuedPage:
    id: str
    state: State
    url: str | None
    title: str
    confidence: float
    seen_at: str


@dataclass(frozen=True, slots=True)
class KeptPage(QueuedPage):
    verdict: Verdict
    copies: bytes
    """The pages of its list, packed."""
    crawled_state: State
    """Its state without any stored decision. `verdict` leaves those out too."""

    @classmethod
    def of(
        cls,
        ranking: Ranking,
        decision: Decision | None,
        state: State,
        *,
        hint: str | None = None,
        complete: bool = True,
        fetched_at: str | None = None,
    ) -> Self:
        found, url = ranking.found, ranking.found.pages[0].url
        decision = None if state is State.DECIDED else decision
        lines = list(map(LineIndex(ranking).save, (decision and decision.lines) or best_guess(ranking)))
        has_list, by = bool(decision.lines if decision else ranking.best), decision and decision.by
        return cls(
            article_of(ranking).id,
            state,
            url and without_credentials(url),
            found.title.text,
            round(ranking.confidence, 3),
            timestamp(fetched_at),
            Verdict(found.title, lines, has_list, by or "ranker", hint, found.partial, complete, fetched_at),
            pack(found.pages),
            state_of(ranking, decision, False) or State.DOUBTFUL,
        )


@dataclass(frozen=True, slots=True)
class Decided:
    """A page that a crawl has read through a stored decision."""

    decision: int
    record: TopKList | None
    undecided: TopKList | None
    """The record that the crawl would have made without the decision."""
    lines: Collection[int]

    @classmethod
    def of(
        cls, extractor: Extractor, ranking: Ranking, decision: Decision, number: int, page: KeptPage
    ) -> Self:
        fetched_at, complete = page.verdict.fetched_at, page.verdict.complete
        decided = decided_record(extractor, ranking, decision, fetched_at, complete)
        undecided = extractor.build_record(ranking, fetched_at, complete)
        for record in filter(None, (decided, undecided)):
            point_to_saved_pictures(record, ranking.found.pages)
        return cls(number, decided, undecided, line_keys(ranking))


def line_keys(ranking: Ranking) -> set[int]:
    return {line_key(block.text) for block in ranking.found.outline.blocks}


def article_of(ranking: Ranking) -> Article:
    """Its id is the one that the page's record has, or would have. A crawled page always has an address."""
    page, names = ranking.found.pages[0], [block.text for block in best_guess(ranking)]
    return Article(record_id(page.canonical_url or ""), page.url, ranking.found.title.text, names)


def is_further_page(ranking: Ranking) -> bool:
    """Whether it goes on from an earlier page whose id it shares, and so must not be taken for that one."""
    page = ranking.found.pages[0]
    if (canonical := page_key(page.canonical_url or "")) == page_key(url := page.url or ""):
        return False
    earlier = [without_page_number(url), *(link.url for link in read_pagination(page).links if link.step < 0)]
    return canonical in map(page_key, earlier)


def state_of(ranking: Ranking, decision: Decision | None, has_changed: bool) -> State | None:
    """None for a page that is not worth keeping, since it surely has no list."""
    if has_changed:
        return State.CHANGED
    if decision:
        return State.DECIDED if decision.by == "person" else State.UNSURE
    if ranking.best:
        return State.UNSURE if is_in_doubt(ranking) else State.SURE
    return State.DOUBTFUL if ranking.doubtful else None


def keep(library: Library, page: KeptPage, decided: Decided | None = None) -> None:
    """Store the page, unless the library has a later copy, as it may when an archive is read."""
    verdict = msgspec.json.Encoder(enc_hook=float).encode(page.verdict).decode()
    article = Article(page.id, page.url, page.title, [line.opening for line in page.verdict.lines])
    with library.writing() as connection:
        page_id = claim_list_id(connection, article)
        library.note_fetch(page.seen_at)
        connection.execute("DELETE FROM kept_pages WHERE id = ? AND seen_at <= ?", (page_id, page.seen_at))
        shown = (page_id, page.state, page.url, page.title, page.confidence, page.seen_at)
        connection.execute(
            "INSERT OR IGNORE INTO kept_pages VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (*shown, verdict, page.copies, page.crawled_state, site_of(page.url)),
        )
        if decided:
            if decided.undecided:
                store_sighting(connection, page_id, page.seen_at, decided.undecided)
            store_correction(
                connection, page_id, decided.decision, page.seen_at, decided.record, decided.lines
            )
            rebuild(connection, page_id)


def clear_doubt(library: Library, page_id: str | None) -> None:
    """Take a page off the queue that has turned out to have no list."""
    where = f"FROM kept_pages WHERE id = ? AND state = '{State.DOUBTFUL}'"
    if list(library.select(f"SELECT 1 {where}", (page_id,))):
        with library.writing() as connection:
            connection.execute(f"DELETE {where}", (page_id,))


def update_state(library: Library, page_id: str) -> None:
    """Derive a page's state from its decisions, and from whether the last one was applied to its copy."""
    applied = "SELECT 1 FROM corrections WHERE id = ?1 AND seen_at >= kept_pages.seen_at"
    last = "SELECT max(decision) FROM decisions WHERE id = ?1"
    with library.writing() as connection:
        connection.execute(
            f"UPDATE kept_pages SET state = CASE WHEN EXISTS ({applied} AND decision = ({last})) THEN ?2 "
            f"WHEN ({last}) THEN ?3 WHEN EXISTS ({applied}) THEN ?4 ELSE crawled_state END WHERE id = ?1",
            (page_id, State.DECIDED, State.CHANGED, State.SETTLED),
        )


def kept_page(library: Library, page_id: str) -> KeptPage | None:
    rows = list(library.select("SELECT * FROM kept_pages WHERE id = ?", (page_id,)))
    if not rows:
        return None
    [(_, state, url, title, confidence, seen_at, verdict, copies, crawled_state, _)] = rows
    decoded = msgspec.json.decode(verdict, type=Verdict)
    return KeptPage(
        page_id, State(state), url, title, confidence, seen_at, decoded, copies, State(crawled_state)
    )


def queued(library: Library, queue: str, limit: int = -1, after: str | None = None) -> list[QueuedPage]:
    """The pages of one of QUEUES, the likeliest lists first. `after` is the id of a page to go on from."""
    place = "SELECT -confidence, id FROM kept_pages WHERE id = ?"
    rows = library.select(
        f"SELECT id, state, url, title, confidence, seen_at FROM kept_pages WHERE {_is_in(queue)} "
        f"AND coalesce((-confidence, id) > ({place}), 1) ORDER BY confidence DESC, id LIMIT ?",
        (after, limit),
    )
    return [QueuedPage(page_id, State(state), *rest) for page_id, state, *rest in rows]


def queue_length(library: Library, queue: str = "doubtful") -> int:
    [(length,)] = library.select(f"SELECT count(*) FROM kept_pages WHERE {_is_in(queue)}")
    return int(length)


def _is_in(queue: str) -> str:
    return "state IN ({})".format(", ".join(f"'{state}'" for state in QUEUES[queue]))
