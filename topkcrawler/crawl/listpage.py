"""The item that a spider hands to the pipelines."""

from dataclasses import dataclass, field
from typing import Self

from scrapy import Request
from scrapy.http import Response

from topkcrawler.crawl.downloads.failures import http_failure
from topkcrawler.crawl.downloads.walls import wall_in
from topkcrawler.crawl.outcomes import Outcome, PageEnded, PageResult
from topkcrawler.crawl.render.buttons import is_unfinished
from topkcrawler.crawl.responses import CUT_OFF, defect_of, fetched_at, read_page, shown_title, status_of
from topkcrawler.decisions.decision import Decision
from topkcrawler.items import Title
from topkcrawler.lists.ranking import CandidateSet, Ranking
from topkcrawler.page.document import Page


@dataclass(kw_only=True)
class ListPage:
    """A page that may hold a list. The pipelines turn it into a record, or drop it."""

    page: Page = field(repr=False)
    request: Request | None = None
    status: int | None = None
    fetched_at: str | None = None
    hint: str | None = None
    """A CSS selector for the heading of each item."""
    refusal: PageEnded | None = field(default=None, repr=False)
    """Why the response was no page to read. The first pipeline then drops the item."""
    defect: PageEnded | None = field(default=None, repr=False)
    """Why this is less than the whole page. If it gives no record, that is its outcome, and not "no list"."""

    # What the pipelines fill in, in this order
    title: Title | None = None
    candidates: CandidateSet | None = field(default=None, repr=False)
    ranking: Ranking | None = field(default=None, repr=False)
    """A pipeline between the ranking and the content may replace it with a better one."""
    complete: bool = True
    """False where a part of the list could not be reached."""
    decision: Decision | None = field(default=None, repr=False)
    """A person's or a language model's, which then counts in place of the ranking."""
    has_changed: bool = False
    """Whether a person decided the page when it had other items."""
    remarks: list[str] = field(default_factory=list)
    """Sentences that follow the reason for its outcome."""

    @classmethod
    def from_response(cls, response: Response, *, item_css: str | None = None) -> Self:
        """For any spider's callback to yield. `item_css` is as a site spider's.

        It never raises: a response that is no page is dropped by the pipelines, with its reason.
        """
        try:
            if wall := wall_in(response):
                raise wall
            if not 200 <= response.status < 300:
                raise http_failure(response.status)
            return cls.from_page(read_page(response), response, item_css)
        except PageEnded as end:
            item = cls.from_page(Page("<html>", response.url), response)
            item.refusal = end
            return item

    @classmethod
    def from_page(cls, page: Page, response: Response, hint: str | None = None) -> Self:
        return cls(
            page=page,
            request=response.request,
            status=status_of(response),
            fetched_at=fetched_at(response),
            hint=hint,
            defect=defect_of(response),
        )

    @property
    def is_whole(self) -> bool:
        """Whether all of the list's pages were read to their end."""
        is_cut_off = self.defect and self.defect.cause == CUT_OFF
        pages = self.ranking.found.pages if self.ranking else [self.page]
        return self.complete and not is_cut_off and not any(map(is_unfinished, pages))

    @property
    def is_unread(self) -> bool:
        """Whether it has no list so far, and too little of it was read to call that a doubt."""
        has_list = self.decision.lines if self.decision else self.ranking and self.ranking.best
        return self.defect is not None and not has_list

    def result(self, outcome: Outcome, reason: str, cause: str = "") -> PageResult:
        confidence = round(self.ranking.confidence, 3) if self.ranking and self.ranking.scored else None
        title, reason = shown_title(self.page), " ".join([reason, *self.remarks])
        return PageResult(
            self.page.url or "", outcome, reason, cause, self.status, title, confidence, self.request
        )
