"""What a site's decisions teach the ranker, and the waiting pages that this settles."""

from dataclasses import dataclass, field, replace
from typing import Self

import msgspec

from topkcrawler.decisions.saved import LineIndex, SavedDecision, in_page_order, items_still_present
from topkcrawler.flow.state import PageState
from topkcrawler.flow.steps import Flow
from topkcrawler.items import Title
from topkcrawler.library.review.queue import (
    QueuedPage,
    State,
    keep,
    kept_page,
    line_keys,
    record_of,
    state_of,
    update_state,
)
from topkcrawler.library.storage.packed_pages import unpack
from topkcrawler.library.storage.timeline import rebuild, store_correction, store_sighting
from topkcrawler.library.store import Library
from topkcrawler.lists.ranking import Ranking
from topkcrawler.lists.site_weights import DecidedPage, SiteWeights, fit_site_weights

_MOST_DECISIONS = 30
"""Only a site's latest count, since each one's page must be read again."""
_ALL = 2**62
_OF_OTHER_PAGES = "decision IN (SELECT decision FROM decisions WHERE id != ?1)"


@dataclass
class SiteLearner:
    """Fits each site's weights when they are first wanted. Keep it for one library and one Flow."""

    last_decision: int = _ALL
    """Later decisions do not count."""
    _pages: dict[int, DecidedPage | None] = field(default_factory=dict)
    _weights: dict[tuple[int, ...], SiteWeights | None] = field(default_factory=dict)
    _sites: dict[str, tuple[int, ...]] | None = None

    @classmethod
    def for_crawl(cls, library: Library) -> Self | None:
        """One for which only the decisions so far count, in any process. None where there are none."""
        last = library.value("SELECT max(decision) FROM decisions")
        return cls(last) if last else None

    def decisions(self, library: Library, site: str | None) -> tuple[int, ...]:
        """The numbers of the site's decisions that count, the latest last."""
        if self._sites is None or self.last_decision == _ALL:
            self._sites = {}
            for each, number in library.select(
                "SELECT json_extract(label, '$.site'), decision FROM decisions WHERE decision IN "
                "(SELECT max(decision) FROM decisions WHERE decision <= ? GROUP BY id) "
                "AND json_extract(label, '$.kind') != 'partial' ORDER BY decision",
                (self.last_decision,),
            ):
                self._sites[each] = (*self._sites.get(each, ()), number)[-_MOST_DECISIONS:]
        return self._sites.get(site, ()) if site else ()

    def weights(self, library: Library, flow: Flow, site: str | None) -> SiteWeights | None:
        numbers = self.decisions(library, site)
        if numbers not in self._weights:
            for number in set(numbers).difference(self._pages):
                self._pages[number] = _decided_page(library, flow, number)
            self._weights[numbers] = fit_site_weights([page for n in numbers if (page := self._pages[n])])
        return self._weights[numbers]

    def pages_to_settle(self, library: Library, flow: Flow, site: str | None) -> list[str]:
        """The ids of the site's waiting and refused pages, the likeliest first, and then its settled ones."""
        states = (State.SETTLED, State.DOUBTFUL if self.weights(library, flow, site) else State.SETTLED)
        rows = library.select(
            "SELECT id FROM kept_pages WHERE site = ?1 "
            "AND (state IN (?2, ?3) OR json_extract(verdict, '$.refused_by_site')) "
            "ORDER BY state = ?2, confidence DESC, id",
            (site, *states),
        )
        return [page_id for (page_id,) in rows]

    def settle_page(self, library: Library, flow: Flow, page_id: str) -> QueuedPage | None:
        """Store a waiting page's list if the site's weights accept one that the ranker alone does not.

        A settled page whose list they no longer accept waits again, and is returned.
        A page that they no longer refuse gets its list.
        """
        kept = kept_page(library, page_id)
        if kept is None or kept.state not in (State.DOUBTFUL, State.SETTLED, State.REFUSED):
            return None
        page = kept.rank_again(flow, self.weights(library, flow, kept.site))
        assert page.ranking is not None
        if page.ranking.changed_by_site:
            flow.build_record(page)
        standing = library.get(kept.id) if kept.state is State.SETTLED else None
        if (page.record and page.record.items) != (standing and standing.items):
            with library.writing() as connection:
                connection.execute(
                    f"DELETE FROM corrections WHERE id = ?1 AND seen_at >= ?2 AND {_OF_OTHER_PAGES}",
                    (kept.id, kept.seen_at),
                )
                if page.record:
                    number, lines = self.decisions(library, kept.site)[-1], line_keys(page.ranking)
                    store_correction(connection, kept.id, number, kept.seen_at, page.record, lines)
                rebuild(connection, kept.id)
                update_state(library, kept.id)
        if kept.verdict.refused_by_site and not page.record and (record := record_of(flow, page)):
            state, verdict = (
                state_of(page) or State.SURE,
                replace(kept.verdict, has_list=True, refused_by_site=False),
            )
            with library.writing() as connection:
                keep(library, replace(kept, state=state, crawled_state=state, verdict=verdict))
                store_sighting(connection, kept.id, kept.seen_at, record)
                rebuild(connection, kept.id)
        if standing and not page.record:
            return QueuedPage(
                kept.id, State.DOUBTFUL, kept.url, kept.title, kept.confidence, kept.seen_at, kept.site
            )
        return None


def settled_by(library: Library, decision: int) -> list[QueuedPage]:
    """The other pages that a decision has settled."""
    rows = library.select(
        "SELECT id, state, url, title, confidence, seen_at, site FROM kept_pages WHERE state = ? "
        "AND id IN (SELECT id FROM corrections WHERE decision = ?) ORDER BY title, id",
        (State.SETTLED, decision),
    )
    return [QueuedPage(page_id, State(state), *rest) for page_id, state, *rest in rows]


def _decided_page(library: Library, flow: Flow, number: int) -> DecidedPage | None:
    rows = list(library.select("SELECT title, saved, html FROM decisions WHERE decision = ?", (number,)))
    if (ranker := flow.extractor.ranker) is None or not rows:
        return None
    [(title, text, html)] = rows
    page, saved = (
        PageState(page=unpack(html)[0], with_rivals=True),
        msgspec.json.decode(text, type=SavedDecision),
    )
    flow.check_title(page)
    # `extract --item` decides a page whatever its title.
    page.title = page.title or Title(title)
    flow.find_candidates(page)
    assert page.candidates is not None
    lines = in_page_order(items_still_present(saved, LineIndex(Ranking(page.candidates, []))))
    return ranker.decided_page(page.candidates, lines) if len(lines) == len(saved.items) else None
