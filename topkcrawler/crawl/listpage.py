"""The item that a spider hands to the pipelines."""

from dataclasses import dataclass, field
from typing import Self

from scrapy import Request
from scrapy.http import Response

from topkcrawler.crawl.downloads.failures import http_failure
from topkcrawler.crawl.downloads.walls import wall_in
from topkcrawler.crawl.outcomes import Outcome, PageEnded, PageResult
from topkcrawler.crawl.responses import defect_of, fetched_at, read_page, shown_title, status_of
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

    def result(self, outcome: Outcome, reason: str, cause: str = "") -> PageResult:
        confidence = round(self.ranking.confidence, 3) if self.ranking and self.ranking.scored else None
        title = shown_title(self.page)
        return PageResult(
            self.page.url or "", outcome, reason, cause, self.status, title, confidence, self.request
        )
