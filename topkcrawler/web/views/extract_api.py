"""The route for programs that have a page, and want its list."""

from flask import abort, request
from flask.typing import ResponseReturnValue

from topkcrawler.errors import LimitError, UnreadablePageError
from topkcrawler.flow.endings import ending_of
from topkcrawler.flow.steps import run_flow
from topkcrawler.outcomes import Outcome
from topkcrawler.page.addresses import is_web_url
from topkcrawler.page.document import Page
from topkcrawler.web.views.app_state import asked, state
from topkcrawler.web.views.blueprint import pages


@pages.post("/api/extract")
def extract_page() -> ResponseReturnValue:
    """The body is the page's HTML. Nothing is fetched or stored."""
    if (url := asked("url") or None) and not is_web_url(url):
        abort(400, "url must be the page's whole address, such as https://example.com/best-laptops.")
    if request.mimetype in ("multipart/form-data", "application/json"):
        abort(415, "Send the page's HTML itself as the body, as curl --data-binary @page.html does.")
    try:
        with state().reviewing() as reviewer:
            page = run_flow(reviewer.flow.extractor, Page(request.get_data(), url, request.content_type))
            ending = ending_of(page, reviewer.flow.extractor)
    except (UnreadablePageError, LimitError) as error:
        return {"outcome": Outcome.SKIPPED, "reason": str(error), "record": None}
    return {
        "outcome": ending.outcome,
        "reason": ending.reason,
        "record": page.record and page.record.to_dict(),
    }
