"""The pages that a crawl keeps, and which of them wait for a person."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Self

import msgspec

from topkcrawler.decisions.decision import Decision, best_guess, is_in_doubt
from topkcrawler.decisions.saved import LineIndex, SavedLine
from topkcrawler.items import DecidedBy, Title
from topkcrawler.library.records import timestamp
from topkcrawler.library.review.copies import pack
from topkcrawler.library.store import Library
from topkcrawler.lists.ranking import Ranking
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
        lines = list(map(LineIndex(ranking).save, (decision and decision.lines) or best_guess(ranking)))
        has_list, by = bool(decision.lines if decision else ranking.best), decision and decision.by
        return cls(
            page_id(ranking),
            state,
            url and without_credentials(url),
            found.title.text,
            round(ranking.confidence, 3),
            timestamp(fetched_at),
            Verdict(found.title, lines, has_list, by or "ranker", hint, found.partial, complete, fetched_at),
            pack(found.pages),
        )


def page_id(ranking: Ranking) -> str:
    """The id that the page's record has, or would have. A crawled page always has an address."""
    return record_id(ranking.found.pages[0].canonical_url or "")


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


def keep(library: Library, page: KeptPage) -> None:
    """Store the page, unless the library has a later copy, as it may when an archive is read."""
    verdict = msgspec.json.Encoder(enc_hook=float).encode(page.verdict).decode()
    with library.writing() as connection:
        connection.execute("DELETE FROM kept_pages WHERE id = ? AND seen_at <= ?", (page.id, page.seen_at))
        connection.execute(
            "INSERT OR IGNORE INTO kept_pages VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            (page.id, page.state, page.url, page.title, page.confidence, page.seen_at, verdict, page.copies),
        )


def clear_doubt(library: Library, page_id: str) -> None:
    """Take a page off the queue that has turned out to have no list."""
    where = f"FROM kept_pages WHERE id = ? AND state = '{State.DOUBTFUL}'"
    if list(library.select(f"SELECT 1 {where}", (page_id,))):
        with library.writing() as connection:
            connection.execute(f"DELETE {where}", (page_id,))


def set_state(library: Library, page_id: str, state: State) -> None:
    with library.writing() as connection:
        connection.execute("UPDATE kept_pages SET state = ? WHERE id = ?", (state, page_id))


def kept_page(library: Library, page_id: str) -> KeptPage | None:
    rows = list(library.select("SELECT * FROM kept_pages WHERE id = ?", (page_id,)))
    if not rows:
        return None
    [(_, state, url, title, confidence, seen_at, verdict, copies)] = rows
    decoded = msgspec.json.decode(verdict, type=Verdict)
    return KeptPage(page_id, State(state), url, title, confidence, seen_at, decoded, copies)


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
