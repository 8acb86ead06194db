"""The item that a spider hands to the pipelines."""

from dataclasses import dataclass
from typing import Self

from scrapy import Request
from scrapy.http import HtmlResponse, Response

from topkcrawler.crawl.downloads.failures import http_failure
from topkcrawler.crawl.downloads.walls import wall_in
from topkcrawler.crawl.page_results import PageEnded, PageResult
from topkcrawler.crawl.responses import defect_of, fetched_at, read_page, shown_title, status_of
from topkcrawler.flow.state import PageState
from topkcrawler.outcomes import Ending
from topkcrawler.page.document import Page


@dataclass(kw_only=True)
class ListPage(PageState):
    """A page that may hold a list. The pipelines turn it into a record, or drop it."""

    request: Request | None = None
    status: int | None = None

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
            item.end_early(end.ending)
            return item

    @classmethod
    def from_page(cls, page: Page, response: Response, hint: str | None = None) -> Self:
        return cls(
            page=page,
            request=response.request,
            status=status_of(response),
            fetched_at=fetched_at(response),
            hint=hint,
            defect=defect.ending if (defect := defect_of(response)) else None,
        )

    def result(self, ending: Ending) -> PageResult:
        return PageResult(
            url=self.page.url or "",
            outcome=ending.outcome,
            reason=" ".join([ending.reason, *self.remarks]),
            cause=ending.cause,
            status=self.status,
            title=shown_title(self.page),
            confidence=self.confidence,
            request=self.request,
            unknown_language=ending.unknown_language,
            changed_by_site=self.changed_by_site,
        )


class GatedResponse(HtmlResponse):
    """Carries the page from TitleGate to the spider. The request's meta cannot, since jobs store that."""

    item: ListPage | None = None
    """None again in a copy that `replace` made."""


def gated_item(response: Response) -> ListPage | None:
    return response.item if isinstance(response, GatedResponse) else None
