"""How a crawl ends a page, and announces its outcome to the stats, the log and the report."""

import logging
from dataclasses import dataclass, field, replace
from typing import Any

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem, IgnoreRequest

from topkcrawler.crawl.meta import is_seed
from topkcrawler.crawl.shared import written_lists_for
from topkcrawler.exporters.ledger import list_key
from topkcrawler.items import TopKList
from topkcrawler.outcomes import Ending, Outcome
from topkcrawler.page.addresses import without_credentials

logger = logging.getLogger(__name__)

page_ended = object()
"""A signal, sent with the argument `result`, a PageResult."""

# The causes for which a page is skipped, as the summary words them.
SKIP_CAUSES = {
    "robots": "forbidden by robots.txt",
    "address": "at a private or local address",
    "offsite": "redirected off the site",
    "trap": "in a calendar or other trap",
    "budget": "past max_pages",
    "wait": "on a site that asks for too long a wait",
    "ignored": "refused by another middleware",
    "not_a_page": "not HTML",
    "unreadable": "empty or binary",
    "damaged": "damaged",
    "no_pages": "without any page inside",
    "size": "too large",
    "depth": "nested too deeply",
    "items": "with too many items",
}
_ROUTINE_CAUSES = ("robots", "offsite", "trap", "budget", "wait", "ignored", "not_a_page")
UNREACHED_CAUSES = ("robots", "address", "wait")
UNUSABLE_CAUSES = ("damaged", "no_pages")
SAME_LIST = "The same list has been written."
DECIDED_BY = "topk/decided_by/"
ERRORS = "topk/errors"
"""The stat for pages that ended in an unexpected error."""
LIMIT = "topk/limit/"
"""The start of the stats for the limits that a page passes after its title was read."""


class PageEnded(IgnoreRequest):
    """Ends a page before its list is looked for. Its message is the reason."""

    def __init__(self, ending: Ending, status: int | None = None, title: str | None = None) -> None:
        super().__init__(ending.reason)
        self.ending, self.outcome, self.cause = ending, ending.outcome, ending.cause
        self.status, self.title = status, title

    def __reduce__(self) -> tuple[Any, ...]:
        return PageEnded, (self.ending, self.status, self.title)


class Skip(PageEnded):
    """The page is not wanted, or is past a limit. Its cause is one of SKIP_CAUSES."""

    def __init__(self, cause: str, reason: str = "") -> None:
        super().__init__(Ending(Outcome.SKIPPED, reason or f"It is {SKIP_CAUSES[cause]}.", cause))


class Failed(PageEnded):
    """The page could not be fetched or read."""

    def __init__(self, cause: str, reason: str, status: int | None = None) -> None:
        super().__init__(Ending(Outcome.FAILED, reason, cause), status)


class Blocked(PageEnded):
    """The server sent a bot check or a consent wall instead of the page."""

    def __init__(self, cause: str, reason: str, status: int, title: str | None = None) -> None:
        super().__init__(Ending(Outcome.BLOCKED, reason, cause), status, title)


class PageDropped(DropItem):
    """Drops a ListPage whose outcome has been announced."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason, log_level="DEBUG")


@dataclass(frozen=True, slots=True)
class PageResult:
    """What became of the page at one address."""

    url: str
    outcome: Outcome
    reason: str
    cause: str = ""
    status: int | None = None
    title: str | None = None
    confidence: float | None = None
    request: Request | None = field(default=None, repr=False)
    """The one that led to it, if any did."""
    incidental: bool = False
    """True for an address that the crawl only passed on its way, such as a sitemap or a further page.

    It is not counted, and in the report it gives way to what the crawl learns of the page itself.
    """
    unknown_language: str | None = None
    """For a page that is dropped by its title, its language if titles in that cannot be read."""
    changed_by_site: bool = False
    """Whether the decisions on its site's other pages changed the ranker's answer."""

    @property
    def of_seed(self) -> bool:
        return not self.incidental and (self.request is None or is_seed(self.request))


def result_of(url: str, end: PageEnded, request: Request | None, *, incidental: bool = False) -> PageResult:
    told = (end.outcome, str(end), end.cause, end.status, end.title)
    return PageResult(url, *told, None, request, incidental, end.ending.unknown_language)


def announce(crawler: Crawler, result: PageResult, stat: str | None = None) -> None:
    """Count a page under its outcome's stat or the given one, log it, and send `page_ended`."""
    if not result.incidental:
        crawler.stats.inc_value(stat or "/".join(filter(None, (result.outcome.stat, result.cause))))
        _log(result)
    crawler.signals.send_catch_log(page_ended, result=result)


def announce_list(crawler: Crawler, result: PageResult, record: TopKList) -> bool:
    """Announce a page that gave a record. False if the crawl already has that list.

    The report shows a list under its first page, whichever page the crawl found first.
    """
    written, key = written_lists_for(crawler), list_key(record)
    if key in written:
        announce(crawler, replace(result, outcome=Outcome.DUPLICATE, reason=SAME_LIST))
        return False
    written.add(key)
    crawler.stats.inc_value(f"{DECIDED_BY}{record.decided_by}")
    first = replace(result, url=record.url or "", title=record.title)
    announce(crawler, first)
    part = replace(first, outcome=Outcome.DUPLICATE, reason=f"It is part of the list at {record.url}.")
    for url in {*record.pages, without_credentials(result.url)} - {first.url}:
        announce(crawler, replace(part, url=url, request=None, incidental=True))
    return True


def _log(result: PageResult) -> None:
    """What keeps a seed from being read is always a warning."""
    is_skipped = result.outcome is Outcome.SKIPPED
    if not (is_skipped or result.outcome.is_unread):
        logger.debug("%s is %s: %s", result.url, result.outcome, result.reason)
        return
    level = logging.DEBUG if is_skipped and result.cause in _ROUTINE_CAUSES else logging.INFO
    verb = "Skipped" if is_skipped else "Could not read"
    logger.log(logging.WARNING if result.of_seed else level, "%s %s: %s", verb, result.url, result.reason)
