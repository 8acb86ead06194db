"""Reads a response: its page, when it was fetched, and whether it is incomplete."""

import re
from datetime import UTC, datetime

from scrapy.http import Response

from topkcrawler.crawl.downloads.failures import NOT_RENDERED, failure, outcome_for_error
from topkcrawler.crawl.meta import Meta
from topkcrawler.crawl.page_results import Failed, Skip
from topkcrawler.errors import LimitError, UnreadablePageError
from topkcrawler.outcomes import CUT_OFF
from topkcrawler.page.document import Page

FETCHED = "topk/fetched"
FETCH_TIME = "fetched "
"""The start of a flag that holds a response's time."""

_HTML_TAG = re.compile(rb"<(?:!doctype\s+html|html|head|title|body|h1|p|div)[\s>]", re.IGNORECASE)
_XML_LISTING = re.compile(rb"<(?:urlset|sitemapindex|rss|feed|rdf:RDF)\b")
_LAST_TAG = re.compile(rb"</(?:body|html)\s*>", re.IGNORECASE)
_ENDS = 16 * 1024


def content_type_of(response: Response) -> str | None:
    return (response.headers.get("Content-Type") or b"").decode("latin-1") or None


def is_html_type(content_type: str | None) -> bool:
    """Whether a body of this type may be a page. One of no stated type may."""
    kind = (content_type or "").partition(";")[0].strip().lower()
    return "html" in kind or kind in ("", "application/octet-stream")


def read_page(response: Response) -> Page:
    """The response as a Page, not yet parsed. Raises PageEnded for one that is no page, or is too large."""
    content_type = content_type_of(response)
    starts_as_html = response.body[:256].lstrip().lower().startswith((b"<!doctype html", b"<html"))
    try:
        if not is_html_type(content_type) and not starts_as_html:
            raise Skip("not_a_page", f"It is {content_type!r}, not HTML.")
        return Page(response.body, response.url, content_type)
    except (Skip, LimitError, UnreadablePageError) as error:
        end = (isinstance(error, UnreadablePageError) and defect_of(response)) or outcome_for_error(error)
        end.status = status_of(response)
        raise end from None


def shown_title(page: Page) -> str | None:
    return next(filter(None, page.titles), None)


def status_of(response: Response) -> int | None:
    """None for a file, which has no HTTP status."""
    return None if response.url.startswith("file:") else response.status


def defect_of(response: Response) -> Failed | None:
    """Why the response is incomplete, or None if it is whole. Such a flag is also a cause of failure."""
    return next((failure(flag) for flag in (CUT_OFF, NOT_RENDERED) if flag in response.flags), None)


def ends_as_html(body: bytes) -> bool:
    return _LAST_TAG.search(body, max(len(body) - _ENDS, 0)) is not None


def is_truncated(body: bytes) -> bool:
    """Whether the body starts as HTML or a sitemap, and lacks the closing tag."""
    if root := _XML_LISTING.search(body, 0, 1024):
        return b"</" + root[0][1:] not in body[-_ENDS:]
    is_markup = body.lstrip(b"\xef\xbb\xbf \t\r\n")[:1] == b"<"
    return not body or (is_markup and _HTML_TAG.search(body, 0, _ENDS) is not None and not ends_as_html(body))


def timestamp(moment: datetime) -> str:
    """A time as a record holds it. One without a zone is taken to be in UTC."""
    return f"{moment.astimezone(UTC) if moment.tzinfo else moment:%Y-%m-%dT%H:%M:%SZ}"


def fetched_at(response: Response) -> str | None:
    """When the page came from its server, which for a cached or saved one is not now."""
    meta = response.request.meta if response.request else {}
    if meta.get(Meta.SAVED):
        return meta.get(Meta.FETCHED_AT)
    if stamp := next((flag for flag in response.flags if flag.startswith(FETCH_TIME)), None):
        return stamp.removeprefix(FETCH_TIME)
    if "cache_timestamp" in meta and "cached" in response.flags:
        return timestamp(datetime.fromtimestamp(meta["cache_timestamp"], UTC))
    return timestamp(datetime.now(UTC))
