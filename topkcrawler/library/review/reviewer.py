"""Deciding kept pages and taking decisions back, with what follows for their sites."""

from dataclasses import dataclass, field

from topkcrawler.flow.steps import Flow
from topkcrawler.library.records import timestamp
from topkcrawler.library.review.cases import Case, PageCase, RecordCase
from topkcrawler.library.review.decisions import (
    DecisionResult,
    apply_decision,
    decision_on,
    store_decision,
    undo_decision,
)
from topkcrawler.library.review.learning import SiteLearner
from topkcrawler.library.review.queue import QueuedPage, State, kept_page
from topkcrawler.library.store import Library


@dataclass
class Reviewer:
    """It serves one library, and one thread at a time. Without a learner, a decision mends its page alone."""

    flow: Flow
    learner: SiteLearner | None
    most_at_once: int | None = None
    """How many of its site's pages a decision ranks again. The others are left in the backlog."""
    backlog: list[str] = field(default_factory=list)
    """The ids of the pages that wait for `settle_next`."""
    reopened: list[QueuedPage] = field(default_factory=list)
    """The settled pages that the last decision has taken the lists of, so that they wait again."""

    def open(self, library: Library, page_id: str) -> Case | None:
        """None where the library has neither that page nor its list."""
        # Items that were unticked stay on offer.
        kept, record = kept_page(library, page_id), library.as_crawled(page_id) or library.get(page_id)
        last = decision_on(library, page_id)
        if kept and not (record and record.fetched_at and timestamp(record.fetched_at) > kept.seen_at):
            weights = self.learner.weights(library, self.flow, kept.site) if self.learner else None
            return PageCase(kept, last, self.flow, weights)
        return RecordCase(record, last) if record else None

    def decide(self, library: Library, case: Case, result: DecisionResult) -> int:
        """Gives the decision's number."""
        number = store_decision(library, case.id, case.title, result)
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
            and (decision := case.recall())
        ):
            result = case.result_of(decision)
            apply_decision(library, case.id, case.decision.number, result.record, result.lines)
        self.settle_site_of(library, page_id)
        return page_id

    def settle_site_of(self, library: Library, page_id: str) -> None:
        self.reopened = []
        if self.learner and (kept := kept_page(library, page_id)):
            page_ids = self.learner.pages_to_settle(library, self.flow, kept.site)
            self.backlog = list(dict.fromkeys([*page_ids, *self.backlog]))
            for _ in page_ids[: self.most_at_once]:
                self.settle_next(library)

    def settle_next(self, library: Library) -> None:
        """Rank the backlog's first page again, by its site's decisions as they are now."""
        if self.learner and self.backlog:
            reopened = self.learner.settle_page(library, self.flow, self.backlog.pop(0))
            self.reopened += [reopened] if reopened else []
