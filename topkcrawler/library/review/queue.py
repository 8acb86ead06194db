"""The pages that a crawl keeps, and which of them wait for a person."""

from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Self

import msgspec

from topkcrawler.decisions.decision import best_guess, is_in_doubt
from topkcrawler.decisions.saved import LineIndex, SavedLine
from topkcrawler.flow.state import PageState
from topkcrawler.flow.steps import Flow
from topkcrawler.items import DecidedBy, Title, TopKList
from topkcrawler.library.records import timestamp
from topkcrawler.library.storage.corrections import line_key
from topkcrawler.library.storage.identity import Article, claim_list_id
from topkcrawler.library.storage.packed_pages import pack, unpack
from topkcrawler.library.storage.timeline import NO_LINES
from topkcrawler.library.store import Library
from topkcrawler.lists.ranking import Ranking
from topkcrawler.lists.site_weights import SiteWeights
from topkcrawler.page.addresses import record_id, without_credentials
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
    REFUSED = "refused"
    """Those decisions left it surely without a list, though the ranker alone accepts one."""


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
    first_seen: str | None = None
    """When the library first kept a copy of the page."""
    refused_by_site: bool = False
    """Whether it has no list only because of its site's weights."""


@dataclass(frozen=True, slots=True)
class QueuedPage:
    id: str
    state: State
    url: str | None
    title: str
    confidence: float
    seen_at: str
    site: str | None


@dataclass(frozen=True, slots=True)
class KeptPage(QueuedPage):
    verdict: Verdict
    copies: bytes
    """The pages of its list, packed."""
    crawled_state: State
    """Its state without any stored decision. `verdict` leaves those out too."""

    @classmethod
    def of(cls, page: PageState) -> Self:
        """A ranked page. One that surely has no list counts as doubtful."""
        ranking, decision = page.ranking, page.decision
        assert ranking is not None
        found, first = ranking.found, ranking.found.pages[0]
        verdict = Verdict(
            found.title,
            list(map(LineIndex(ranking).save, (decision and decision.lines) or best_guess(ranking))),
            bool(decision.lines if decision else ranking.best),
            decision.by if decision else "ranker",
            page.hint,
            found.partial,
            page.is_whole,
            page.fetched_at,
            page.allows_ai_input,
            refused_by_site=is_refused_by_site(page),
        )
        state = state_of(page) or State.DOUBTFUL
        return cls(
            article_of(ranking).id,
            State.CHANGED if page.has_changed else state,
            first.url and without_credentials(first.url),
            found.title.text,
            round(ranking.confidence, 3),
            timestamp(page.fetched_at),
            first.site,
            verdict,
            pack(found.pages),
            state,
        )

    def rank_again(self, flow: Flow, weights: SiteWeights | None, with_rivals: bool = False) -> PageState:
        """Take the copies through the flow, as far as the ranking by their site's weights."""
        verdict, (first, *further) = self.verdict, unpack(self.copies)
        page = PageState(page=first, further_pages=further, partial=verdict.partial, with_rivals=with_rivals)
        page.title, page.hint = verdict.title, verdict.hint
        page.fetched_at, page.complete = verdict.fetched_at, verdict.complete
        return flow.run(page, lambda _: weights, (Flow.find_candidates, Flow.rank, Flow.apply_site_weights))


def record_of(flow: Flow, page: PageState) -> TopKList | None:
    """The record that a ranked page would get. The page itself does not change."""
    flow.build_record(copy := replace(page))
    return copy.record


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


def state_of(page: PageState) -> State | None:
    """By its ranking and its decision. None for a page that surely has no list."""
    if page.decision:
        return State.DECIDED if page.decision.by == "person" else State.UNSURE
    if page.ranking and page.ranking.best:
        return State.UNSURE if is_in_doubt(page.ranking) else State.SURE
    if page.ranking and page.ranking.doubtful:
        return State.DOUBTFUL
    return State.REFUSED if is_refused_by_site(page) else None


def is_refused_by_site(page: PageState) -> bool:
    general, own = page.general_ranking, page.ranking
    return bool(general and own and general.best and not (own.best or page.decision or page.has_changed))


def keep(library: Library, page: KeptPage) -> str:
    """Store the page, unless the library has a later copy, as it may from an archive. Gives its list's id."""
    article = Article(page.id, page.url, page.title, [line.opening for line in page.verdict.lines])
    with library.writing() as connection:
        page_id = claim_list_id(connection, article)
        library.note_fetch(page.seen_at)
        earlier = connection.execute(
            "SELECT coalesce(json_extract(verdict, '$.first_seen'), seen_at) FROM kept_pages WHERE id = ?",
            (page_id,),
        ).fetchone()
        first_seen = min([page.seen_at, *(earlier or ())])
        verdict = msgspec.json.encode(replace(page.verdict, first_seen=first_seen), enc_hook=float).decode()
        connection.execute("DELETE FROM kept_pages WHERE id = ? AND seen_at <= ?", (page_id, page.seen_at))
        shown = (page_id, page.state, page.url, page.title, page.confidence, page.seen_at)
        connection.execute(
            "INSERT OR IGNORE INTO kept_pages VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (*shown, verdict, page.copies, page.crawled_state, page.site),
        )
    return page_id


def clear_doubt(library: Library, page_id: str | None) -> None:
    """Take a page off the queue that has turned out to have no list."""
    where = f"FROM kept_pages WHERE id = ? AND state = '{State.DOUBTFUL}'"
    if library.value(f"SELECT 1 {where}", page_id):
        with library.writing() as connection:
            connection.execute(f"DELETE {where}", (page_id,))


def update_state(library: Library, page_id: str) -> None:
    """Derive a page's state from its decisions, and from whether the last one was applied to its copy."""
    applied = "SELECT 1 FROM corrections WHERE id = ?1 AND seen_at >= kept_pages.seen_at AND lines != ?6"
    last = "FROM decisions WHERE id = ?1 ORDER BY decision DESC LIMIT 1"
    by_person = f"(SELECT decided_by = 'person' {last})"
    with library.writing() as connection:
        connection.execute(
            "UPDATE kept_pages SET state = CASE "
            f"WHEN EXISTS ({applied} AND decision = (SELECT decision {last})) THEN iif({by_person}, ?2, ?3) "
            f"WHEN {by_person} THEN ?4 WHEN EXISTS ({applied}) THEN ?5 ELSE crawled_state END WHERE id = ?1",
            (page_id, State.DECIDED, State.UNSURE, State.CHANGED, State.SETTLED, NO_LINES),
        )


def kept_page(library: Library, page_id: str) -> KeptPage | None:
    rows = list(library.select("SELECT * FROM kept_pages WHERE id = ?", (page_id,)))
    if not rows:
        return None
    [(_, state, url, title, confidence, seen_at, verdict, copies, crawled_state, site)] = rows
    decoded = msgspec.json.decode(verdict, type=Verdict)
    return KeptPage(
        page_id, State(state), url, title, confidence, seen_at, site, decoded, copies, State(crawled_state)
    )


def queued(library: Library, queue: str, limit: int = -1, after: str | None = None) -> list[QueuedPage]:
    """The pages of one of QUEUES: first the sites where most wait, and in each the likeliest lists first.

    `after` is the id of a page to go on from. It need not be in the queue, and then counts as if it were.
    """
    rows = library.select(
        "WITH places AS (SELECT id, state, url, title, confidence, seen_at, site, "
        "iif(site IS NULL, 1, count(*) OVER (PARTITION BY site)) AS waiting "
        f"FROM kept_pages WHERE {_is_in(queue)} OR id = ?1), "
        "ranked AS (SELECT *, max(confidence) OVER (PARTITION BY coalesce(site, id)) AS best FROM places), "
        "ordered AS (SELECT *, row_number() OVER "
        "(ORDER BY waiting DESC, best DESC, site, confidence DESC, id) AS place FROM ranked) "
        f"SELECT id, state, url, title, confidence, seen_at, site FROM ordered WHERE {_is_in(queue)} "
        "AND place > coalesce((SELECT place FROM ordered WHERE id = ?1), 0) ORDER BY place LIMIT ?2",
        (after, limit),
    )
    return [QueuedPage(page_id, State(state), *rest) for page_id, state, *rest in rows]


def queue_length(library: Library, queue: str = "doubtful") -> int:
    return int(library.value(f"SELECT count(*) FROM kept_pages WHERE {_is_in(queue)}"))


def _is_in(queue: str) -> str:
    return "state IN ({})".format(", ".join(f"'{state}'" for state in QUEUES[queue]))
