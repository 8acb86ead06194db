"""Decides which lists a refresh fetches, and what it has found of each."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain
from typing import Literal, NamedTuple, get_args

from topkcrawler.crawl.downloads.hosts import host_of, is_loopback
from topkcrawler.crawl.seeds.urls import url_seed
from topkcrawler.items import TopKList
from topkcrawler.library.aliases import aliases_of
from topkcrawler.library.brands.brand import Brand
from topkcrawler.library.brands.topics import own_lists
from topkcrawler.library.records import digest, timestamp
from topkcrawler.library.search.fulltext import match_items, on_topic
from topkcrawler.library.search.query_reader import Query, QueryReader
from topkcrawler.library.storage.identity import after_moves, note_address
from topkcrawler.library.store import Library
from topkcrawler.outcomes import Outcome
from topkcrawler.page.addresses import is_web_url
from topkcrawler.tracking.fetching import Fetched, Target

State = Literal["gone", "unchecked", "changed", "back", "new", "unchanged"]
"""An unchecked list stays as the library had it."""

_NO_SUCH_PAGE = (404, 410)
_READ_WITH_A_LIST = (Outcome.EXTRACTED, Outcome.DUPLICATE)
_READ_WITHOUT_A_LIST = (Outcome.NO_LIST, Outcome.DOUBTFUL, Outcome.DROPPED_BY_TITLE)
_NO_ADDRESS = Fetched("", Outcome.SKIPPED, "It came from a saved page that names no address on the web.")
_DISCOVERED = Fetched("", Outcome.EXTRACTED, "The crawl of the seeds found it.", 200)


@dataclass(frozen=True, slots=True)
class Checked:
    """What `refresh` found of one list. `outcome`, `reason` and `status` are as in a crawl's report."""

    id: str
    url: str | None
    site: str | None
    title: str
    state: State
    outcome: str
    reason: str
    status: int | None


class _Status(NamedTuple):
    version: int
    is_gone: bool
    last_seen: str


class Refresh:
    """One check of every list, or of those that match. Make it before the crawl, and conclude it after."""

    def __init__(self, library: Library, query: str | None, reader: QueryReader) -> None:
        self.started_at = timestamp()
        self._before = _statuses(library)
        selectors = dict(library.select("SELECT id, json_extract(verdict, '$.hint') FROM kept_pages"))
        rows = _matching(library, reader.read(query)) if query else None
        # Only the names are kept of a list's items, since a library may not fit into memory.
        self._lists = [
            (replace(record, items=[]), _target(record, selectors.get(record.id)))
            for record in library.records(rows)
        ]
        with library.writing() as connection:
            # A list from a saved page has not been read at its address yet.
            for record, target in self._lists:
                note_address(connection, target.url if target else None, record.id)

    @property
    def targets(self) -> list[Target]:
        return [target for _, target in self._lists if target]

    def targets_left(self, library: Library) -> list[Target]:
        """Those whose lists the crawl has not seen so far."""
        now = _statuses(library)
        return [target for record, target in self._lists if target and not self._is_seen(now.get(record.id))]

    def conclude(self, library: Library, pages: Mapping[str, Fetched]) -> list[Checked]:
        """Note which lists are gone. Those that need attention come first, site by site."""
        library.start_check(self.started_at)
        with library.writing() as connection:
            now, found = _statuses(library), []
            for record, target in self._lists:
                list_id = after_moves(connection, record.id)
                page = pages.get(target.url) if target else _NO_ADDRESS
                found.append(self._checked(library, record, target, page, list_id, now.get(list_id)))
            if self._lists:
                library.note_fetch()
        found += self._new_lists(library, now)
        return sorted(found, key=lambda checked: (get_args(State).index(checked.state), checked.site or ""))

    def _is_seen(self, status: _Status | None) -> bool:
        return status is not None and not status.is_gone and status.last_seen >= self.started_at

    def _checked(
        self,
        library: Library,
        record: TopKList,
        target: Target | None,
        page: Fetched | None,
        list_id: str,
        now: _Status | None,
    ) -> Checked:
        url, before, is_seen = (
            target.url if target else record.url,
            self._before[record.id],
            self._is_seen(now),
        )
        page = page or (_DISCOVERED if is_seen else Fetched.unreached(url or ""))
        # A page from the HTTP cache has the time at which it was cached.
        is_seen |= (
            page.outcome in _READ_WITH_A_LIST and library.list_id_at(page.led_to or page.url) == list_id
        )
        state: State
        if now and is_seen and not now.is_gone:
            state = "back" if before.is_gone else "unchanged" if _is_same(library, before, now) else "changed"
            reason = (
                f"The article moved to {page.led_to}. " * bool(page.led_to and not page.is_temporary)
                + page.reason
            )
        else:
            state, reason = _missing(library, list_id, before, page, len(target.names) if target else 0)
        return Checked(
            record.id, url, record.site, record.title, state, page.outcome.value, reason, page.status
        )

    def _new_lists(self, library: Library, now: Mapping[str, _Status]) -> Iterator[Checked]:
        for list_id in now:
            if list_id not in self._before and (record := library.get(list_id)):
                told = (Outcome.EXTRACTED.value, f"A list of {len(record.items):,} items.", 200)
                yield Checked(list_id, record.url, record.site, record.title, "new", *told)


def tally(found: Iterable[Checked]) -> str:
    """Such as "1 gone, 7 unchanged"."""
    return ", ".join(f"{count:,} {state}" for state, count in Counter(each.state for each in found).items())


def failure_of(found: Iterable[Checked]) -> str | None:
    """What to say of a check that learnt nothing of any list."""
    wanted = [each for each in found if each.state != "gone" and each.reason != _NO_ADDRESS.reason]
    if not wanted or any(each.state != "unchecked" for each in wanted):
        return None
    [(reason, _)] = Counter(each.reason for each in wanted).most_common(1)
    return f"Every page failed, so no list was checked. {reason}"


def _matching(library: Library, query: Query) -> list[int]:
    """The lists that match. For a brand, also those that once named it, and the others on its topics."""
    by_title, by_items = on_topic(library, query), match_items(library, query)
    # "crm" is also in the names of items, but it is in more titles.
    if len(by_title) > len(by_items):
        return [*by_title, *by_items]
    own = own_lists(library, [Brand(query.text, aliases_of(library, None))])
    on_topics = (on_topic(library, topic) for topic in own.topics)
    return list(dict.fromkeys(chain(by_title, by_items, own.rows, *on_topics)))


def _is_same(library: Library, before: _Status, now: _Status) -> bool:
    """A version that differs only in its address is no change. A move makes one."""
    if before.version == now.version:
        return True
    with suppress(LookupError):
        old, new = (replace(library.version(each.version), canonical_url=None) for each in (before, now))
        return digest(old) == digest(new)
    return False


def _statuses(library: Library) -> dict[str, _Status]:
    rows = library.select(
        "SELECT id, lists.version, reason IS NOT NULL, last_seen FROM lists JOIN spans USING (list) "
        "WHERE until IS NULL"
    )
    return {list_id: _Status(*status) for list_id, *status in rows}


def web_target(url: str | None) -> Target | None:
    """A library may hold a stranger's feed, so no private address is trusted but this machine's own."""
    seed = url_seed(url) if url else None
    return Target(seed.url, is_loopback(host_of(seed.url))) if seed else None


def _target(record: TopKList, item_css: str | None) -> Target | None:
    target = web_target(next((url for url in (record.url, record.canonical_url) if is_web_url(url)), None))
    return target and replace(target, names=[item.name for item in record.items], item_css=item_css)


def _missing(library: Library, list_id: str, before: _Status, page: Fetched, names: int) -> tuple[State, str]:
    """Whether a list that the crawl did not find is gone, and why. A gone one is marked so."""
    redirect = f"It redirects to {page.led_to}. " if page.led_to else ""
    is_missing = page.outcome is Outcome.FAILED and page.status in _NO_SUCH_PAGE
    if not (is_missing or page.outcome in (*_READ_WITH_A_LIST, *_READ_WITHOUT_A_LIST)):
        return "unchecked", redirect + page.reason
    if is_missing and not page.is_temporary:
        library.mark_gone(list_id, redirect + page.reason)
        return "gone", redirect + page.reason
    if before.is_gone:
        return "gone", redirect + page.reason
    if is_missing:
        reason = redirect + page.reason
    elif page.outcome in _READ_WITH_A_LIST:
        reason = redirect + "That page has another list."
    elif page.names_left is None:
        return "unchecked", redirect + "The page is empty without its scripts."
    elif 2 * page.names_left >= names:
        return (
            "unchecked",
            f"{redirect}{page.reason} But {page.names_left} of its {names} names are still there.",
        )
    else:
        reason = redirect + "The page no longer has the list."
    if _is_confirmed(library, list_id, before.last_seen):
        library.mark_gone(list_id, reason)
        return "gone", reason
    return "unchecked", f"{reason} It counts as gone if a check on a later day agrees."


def _is_confirmed(library: Library, list_id: str, last_seen: str) -> bool:
    """Note that the list is missing. True if it has been missing since an earlier day."""
    with library.writing() as connection:
        connection.execute(
            "DELETE FROM unconfirmed_absences WHERE id = ? AND seen_at < ?", (list_id, last_seen)
        )
        connection.execute(
            "INSERT OR IGNORE INTO unconfirmed_absences VALUES (?, ?)", (list_id, now := timestamp())
        )
        [(since,)] = connection.execute("SELECT seen_at FROM unconfirmed_absences WHERE id = ?", (list_id,))
    return bool(since[:10] < now[:10])
