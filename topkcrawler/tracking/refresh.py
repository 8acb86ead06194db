"""Fetches a library's lists again, and tells which are gone."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, get_args
from urllib.parse import urlsplit

from scrapy.settings import BaseSettings

from topkcrawler.crawl.downloads.hosts import host_of, is_loopback
from topkcrawler.crawl.seeds.urls import url_seed
from topkcrawler.items import TopKList
from topkcrawler.library.query import Query
from topkcrawler.library.search import containing, titled
from topkcrawler.library.store import Library
from topkcrawler.outcomes import Outcome
from topkcrawler.page.addresses import is_web_url
from topkcrawler.tracking.fetching import Fetched, Target, fetch

State = Literal["gone", "unchecked", "changed", "back", "unchanged"]
"""An unchecked list stays as the library had it."""

_NO_SUCH_PAGE = (404, 410)
_READ_WITHOUT_A_LIST = (Outcome.NO_LIST, Outcome.DOUBTFUL, Outcome.DROPPED_BY_TITLE)
_NO_ADDRESS = Fetched("", Outcome.SKIPPED, "It came from a saved page that names no address on the web.")


@dataclass(frozen=True, slots=True)
class Check:
    """What `refresh` found of one list. `outcome`, `reason` and `status` are as in a crawl's report."""

    id: str
    url: str | None
    site: str | None
    title: str
    state: State
    outcome: str
    reason: str
    status: int | None


def refresh(path: Path, query: Query | None, settings: BaseSettings) -> list[Check]:
    """Check every list, or those that match. Those that need attention come first."""
    with Library.open(path, create=False) as library:
        rows = None if query is None else _matching(library, query)
        # Only the names are kept of a list's items, since a library may not fit into memory.
        lists = [(replace(record, items=[]), _target(record)) for record in library.records(rows)]
        was_gone, versions = library.absences(), _versions(library)
    records, pages = fetch([target for _, target in lists if target], path, settings)
    seen, checks = {record.id for record in records}, []
    with Library.open(path, create=False) as library:
        newest = _versions(library)
        for record, target in lists:
            page = pages[target.url] if target else _NO_ADDRESS
            state: State
            if record.id in seen:
                is_same = newest.get(record.id) == versions[record.id]
                state, reason = (
                    "back" if record.id in was_gone else "unchanged" if is_same else "changed",
                    page.reason,
                )
            else:
                state, reason = _judge(page, len(target.names) if target else 0)
            if state == "gone":
                library.mark_gone(record.id, reason)
            url = target.url if target else record.url
            checks.append(
                Check(
                    record.id, url, record.site, record.title, state, page.outcome.value, reason, page.status
                )
            )
    return sorted(checks, key=lambda check: get_args(State).index(check.state))


def tally(checks: Iterable[Check]) -> str:
    """Such as "1 gone, 7 unchanged"."""
    return ", ".join(
        f"{count:,} {state}" for state, count in Counter(check.state for check in checks).items()
    )


def _matching(library: Library, query: Query) -> list[int]:
    by_title = titled(library, replace(query, terms=query.subject), gone=True)
    return list(dict.fromkeys([*by_title, *containing(library, query)]))


def _versions(library: Library) -> dict[str, int]:
    return dict(library.select("SELECT id, version FROM lists"))


def _target(record: TopKList) -> Target | None:
    """A library may hold a stranger's feed, so no private address is trusted but this machine's own."""
    url = next((url for url in (record.url, record.canonical_url) if is_web_url(url)), None)
    if not (seed := url_seed(url) if url else None):
        return None
    return Target(seed.url, is_loopback(host_of(seed.url)), [item.name for item in record.items])


def _judge(page: Fetched, names: int) -> tuple[State, str]:
    """Whether a list that the crawl did not find is gone, and why."""
    redirect = f"It redirects to {page.led_to}. " if page.led_to else ""
    if page.outcome is Outcome.FAILED and page.status in _NO_SUCH_PAGE:
        return "gone", redirect + page.reason
    if page.outcome in (Outcome.EXTRACTED, Outcome.DUPLICATE):
        return "gone", redirect + "The library has that page's list under another id."
    if page.outcome not in _READ_WITHOUT_A_LIST:
        return "unchecked", redirect + page.reason
    if page.names_left is None:
        return "unchecked", redirect + "The page is empty without its scripts."
    if 2 * page.names_left >= names:
        return (
            "unchecked",
            f"{redirect}{page.reason} But {page.names_left} of its {names} names are still there.",
        )
    # Sites send removed articles to their home page, and visitors to a login or a notice for a while.
    if page.is_detour and urlsplit(page.led_to or "").path.strip("/"):
        return "unchecked", redirect + "That is a temporary redirect, to a page without the list."
    return "gone", redirect + "The page no longer has the list."
