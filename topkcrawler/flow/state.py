"""What the steps know about a page."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from topkcrawler.decisions.decision import Decision
from topkcrawler.flow.rendered import is_rendered, is_unfinished
from topkcrawler.items import Title, TopKList
from topkcrawler.lists.multipage.scripted import may_load_more
from topkcrawler.lists.ranking import CandidateSet, Ranking
from topkcrawler.outcomes import CUT_OFF, Ending
from topkcrawler.page.blocks import FontSizes
from topkcrawler.page.document import Page


@dataclass(kw_only=True)
class PageState:
    """A page on its way through the flow."""

    page: Page = field(repr=False)
    fetched_at: str | None = None
    hint: str | None = None
    """A CSS selector for the heading of each item."""
    defect: Ending | None = field(default=None, repr=False)
    """Why only a part of the page was read. Without a record, this is its ending, and not "no list"."""
    allows_ai_input: bool = True
    """False if the site's robots.txt asks that the page is not sent to a language model."""
    further_pages: Sequence[Page] = field(default=(), repr=False)
    """The list's later pages, where they are at hand, as a library's copies are."""
    partial: bool = False
    """Whether the list is known to go on beyond those."""
    with_rivals: bool = False
    """Whether other candidates are wanted even where the headings count from 1 to k."""

    # What the steps fill in, in this order
    title: Title | None = None
    candidates: CandidateSet | None = field(default=None, repr=False)
    ranking: Ranking | None = field(default=None, repr=False)
    """Any step before the record may replace it with a better one."""
    font_sizes: FontSizes | None = field(default=None, repr=False)
    reranked: tuple[Ranking, Ranking] | None = field(default=None, repr=False)
    """The ranking before and after the site's own weights were applied, if it has any."""
    complete: bool = True
    """False where a part of the list could not be reached."""
    limits: list[str] = field(default_factory=list)
    """The names of the limits that were hit after the title was read."""
    decision: Decision | None = field(default=None, repr=False)
    """A person's or a language model's. It overrides the ranking."""
    has_changed: bool = False
    """Whether a person decided the page when it had other items."""
    remarks: list[str] = field(default_factory=list)
    """Sentences that follow the reason for its outcome."""
    record: TopKList | None = field(default=None, repr=False)
    is_finished: bool = False
    """Whether the remaining steps are skipped."""
    early_ending: Ending | None = field(default=None, repr=False)

    def end_early(self, ending: Ending) -> None:
        self.early_ending, self.is_finished = ending, True

    @property
    def pages(self) -> Sequence[Page]:
        """The pages of the list, as far as they are known."""
        return self.ranking.found.pages if self.ranking else [self.page]

    @property
    def general_ranking(self) -> Ranking | None:
        """The ranking without the site's own weights. One that a later step has put in place stands."""
        return self.reranked[0] if self.reranked and self.reranked[1] is self.ranking else self.ranking

    @property
    def changed_by_site(self) -> bool:
        """Whether its outcome would be another without the site's own weights."""
        return bool(self.ranking and self.ranking.changed_by_site and not self.decision)

    @property
    def confidence(self) -> float | None:
        """That of the best candidate, if there is one."""
        return round(self.ranking.confidence, 3) if self.ranking and self.ranking.scored else None

    @property
    def is_whole(self) -> bool:
        """Whether all of the list's pages were read to their end."""
        is_cut_off = self.defect and self.defect.cause == CUT_OFF
        # On a rendered page, the browser has pressed such a button and marked what came of it.
        has_more = self.ranking and not is_rendered(self.pages[0]) and may_load_more(self.ranking)
        return self.complete and not (is_cut_off or has_more or any(map(is_unfinished, self.pages)))

    @property
    def is_unread(self) -> bool:
        """Whether it has no list so far, perhaps only because a part of it could not be read."""
        has_list = self.decision.lines if self.decision else self.ranking and self.ranking.best
        return self.defect is not None and not has_list
