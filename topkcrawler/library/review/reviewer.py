"""Deciding kept pages and taking decisions back, with what follows for their sites."""

from dataclasses import dataclass, field

from topkcrawler.decisions.saved import recall
from topkcrawler.extraction import Extractor
from topkcrawler.library.review.cases import Case, PageCase, open_case
from topkcrawler.library.review.decisions import (
    Ruling,
    StoredDecision,
    apply_decision,
    store_decision,
    undo_decision,
)
from topkcrawler.library.review.learning import SiteLearner
from topkcrawler.library.review.queue import State, kept_page
from topkcrawler.library.store import Library


@dataclass
class Reviewer:
    """It serves one library, and one thread at a time. Without a learner, a decision mends its page alone."""

    extractor: Extractor
    learner: SiteLearner | None
    most_at_once: int | None = None
    """How many of its site's pages a decision ranks again. The others are left in the backlog."""
    backlog: list[str] = field(default_factory=list)
    """The ids of the pages that wait for `settle_next`."""

    def open(self, library: Library, page_id: str) -> Case | None:
        kept = kept_page(library, page_id)
        weights = self.learner.weights(library, self.extractor, kept.site) if self.learner and kept else None
        return open_case(library, page_id, lambda: self.extractor, weights)

    def decide(self, library: Library, case: Case, ruling: Ruling) -> int:
        """Gives the decision's number."""
        number = store_decision(library, case.id, case.title, ruling)
        self.settle_site_of(library, case.id)
        return number

    def undo(self, library: Library, number: int) -> str | None:
        """Gives the page's id, or None unless the decision is its page's last."""
        if (page_id := undo_decision(library, number)) is None:
            return None
        # The decision before it has not seen the copies that were crawled since.
        case = self.open(library, page_id)
        if (
            isinstance(case, PageCase)
            and case.decision
            and case.kept.state not in (State.DECIDED, State.UNSURE)
        ):
            self._apply_again(library, case, case.decision)
        self.settle_site_of(library, page_id)
        return page_id

    def settle_site_of(self, library: Library, page_id: str) -> None:
        if self.learner and (kept := kept_page(library, page_id)):
            page_ids = self.learner.pages_to_settle(library, self.extractor, kept.site)
            self.backlog = list(dict.fromkeys([*page_ids, *self.backlog]))
            for _ in page_ids[: self.most_at_once]:
                self.settle_next(library)

    def settle_next(self, library: Library) -> None:
        """Rank the backlog's first page again, by its site's decisions as they are now."""
        if self.learner and self.backlog:
            self.learner.settle_page(library, self.extractor, self.backlog.pop(0))

    def _apply_again(self, library: Library, case: PageCase, stored: StoredDecision) -> None:
        if decision := recall(stored.saved, self.extractor, case.ranking):
            ruling = case.ruling(decision)
            apply_decision(library, case.id, stored.number, ruling.record, ruling.lines)
