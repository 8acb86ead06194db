"""Reads a response's page and title once, for the gate and the spider both."""

from weakref import WeakKeyDictionary

from scrapy.crawler import Crawler
from scrapy.http import Response

from topkcrawler.crawl.archives.saved import is_html_type
from topkcrawler.crawl.outcomes import Skip, as_skip
from topkcrawler.crawl.shared import extractor_for
from topkcrawler.errors import LimitError, UnreadablePageError
from topkcrawler.items import Title
from topkcrawler.page.document import Page

FETCHED = "topk/fetched"
DROPPED_BY_TITLE = "topk/dropped_by_title"

# Not in the request's meta, which must stay plain enough to be stored.
_pages: WeakKeyDictionary[Response, Page] = WeakKeyDictionary()
_titles: WeakKeyDictionary[Page, Title | None] = WeakKeyDictionary()


def page_of(response: Response, crawler: Crawler) -> Page:
    """The response as a Page, not yet parsed. Raises Skip for one that is no page or past the size limit."""
    if response not in _pages:
        crawler.stats.inc_value(FETCHED)
        content_type = (response.headers.get("Content-Type") or b"").decode("latin-1") or None
        if not is_html_type(content_type) and not _starts_as_html(response.body):
            raise Skip("not_a_page", f"It is {content_type!r}, not HTML.")
        try:
            _pages[response] = Page(response.body, response.url, content_type)
        except (LimitError, UnreadablePageError) as error:
            raise as_skip(error) or error from None
    return _pages[response]


def _starts_as_html(body: bytes) -> bool:
    return body[:256].lstrip().lower().startswith((b"<!doctype html", b"<html"))


def title_of(page: Page, crawler: Crawler) -> Title | None:
    """What the page's titles promise, read without building a tree."""
    if page not in _titles:
        _titles[page] = extractor_for(crawler).read_title(page)
        if _titles[page] is None:
            crawler.stats.inc_value(DROPPED_BY_TITLE)
    return _titles[page]
