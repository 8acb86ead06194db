"""What changed between two crawls: who entered, left or moved, and which prices and lists did."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Literal

from topkcrawler.items import ListItem, Price, TopKList
from topkcrawler.library.aliases import Aliases
from topkcrawler.library.mentions import holds
from topkcrawler.library.names.near_misses import is_longer, is_misspelled
from topkcrawler.library.names.spellings import spelling
from topkcrawler.library.names.things import Thing, Things
from topkcrawler.library.query import Query
from topkcrawler.library.records import timestamp
from topkcrawler.library.search import titled
from topkcrawler.library.store import Absence, Library, Version

Kind = Literal["entered", "left", "moved", "price", "list_new", "list_gone"]
Pair = tuple[ListItem | None, ListItem | None]
"""An item as it was and as it is, with None where the list lacked it."""

_LONGEST_FIRST_CRAWL = timedelta(days=1)


@dataclass(frozen=True, slots=True)
class Change:
    """`before` and `after` are ranks, and None where the thing was not in the list. For a price, amounts."""

    id: str
    url: str | None
    site: str | None
    title: str
    name: str | None
    """None for a new or gone list, unless a thing was asked about."""
    change: Kind
    before: float | None
    after: float | None
    before_at: str | None
    after_at: str
    detail: str | None = None
    """The two prices in full, or why a list is gone."""

    @property
    def is_of_rank(self) -> bool:
        return self.change in ("entered", "left", "moved")

    @property
    def direction(self) -> str:
        if self.change != "moved" or self.before is None or self.after is None:
            return self.change
        return "up" if self.after < self.before else "down"

    @property
    def summary(self) -> str:
        if self.detail or self.name is None:
            return self.detail or ""
        return f"{self.before or '–'} → {self.after or '–'}"


def changes(
    library: Library,
    query: Query | None,
    aliases: Aliases,
    since: str | None = None,
    everything: bool = False,
) -> list[Change]:
    """The latest change of each list, or how each has changed since a time. The newest come first.

    A query asks for the lists whose titles match it, and for the thing of that name in any other list.
    `everything` adds prices, and lists that are new or gone.
    """
    timeline = Timeline(library, aliases, since, everything)
    if query is None:
        return timeline.changes()
    by_title = set(library.ids(titled(library, query, gone=True)).values())
    return timeline.changes(query.text, whole=by_title)


class Timeline:
    """The changes of a library's lists."""

    def __init__(self, library: Library, aliases: Aliases, since: str | None, everything: bool) -> None:
        self._library = library
        self._aliases = aliases
        self._since = since
        self._everything = everything
        self._gone = library.absences()
        self._returns = dict(
            library.select(
                "SELECT id, (SELECT min(seen_at) FROM sightings WHERE list = lists.list AND seen_at > last) "
                "FROM lists JOIN (SELECT list, max(seen_at) AS last FROM absences GROUP BY list) USING (list)"
            )
        )
        self._new_after = since or _end_of_first_crawl(library)

    def changes(
        self, name: str | None = None, whole: Collection[str] = (), among: Collection[str] | None = None
    ) -> list[Change]:
        """Those of all lists, or of the ids `among`. Only those of `name`, except in the `whole` lists."""
        found: list[Change] = []
        for list_id in self._eventful():
            if among is None or list_id in among:
                found += self._of_list(self._library.history(list_id), None if list_id in whole else name)
        return sorted(found, key=lambda change: change.after_at, reverse=True)

    def _eventful(self) -> list[str]:
        rows = self._library.select(
            "SELECT id, count(DISTINCT sightings.version) > 1, min(seen_at) "
            "FROM lists JOIN sightings USING (list) GROUP BY list ORDER BY site, id"
        )
        return [
            list_id
            for list_id, has_changed, first_seen in rows
            if has_changed
            or (self._everything and (first_seen > self._new_after or list_id in self._returns))
        ]

    def _of_list(self, history: Sequence[Version], name: str | None) -> Iterator[Change]:
        record = history[-1].record
        if absence := self._gone.get(record.id):
            if self._everything and absence.seen_at > (self._since or ""):
                yield from self._of_whole_list(_gone(history[-1], absence), record, name)
            return
        arrived = self._returns.get(record.id) or history[0].first_seen
        is_new = self._everything and arrived > self._new_after
        if is_new:
            detail = "It is back." if arrived != history[0].first_seen else None
            new = _change(record, None, "list_new", None, None, None, arrived)
            yield from self._of_whole_list(replace(new, detail=detail), record, name)
        yield from list_changes(history, self._aliases, self._since, name, prices=self._everything)

    def _of_whole_list(self, change: Change, record: TopKList, name: str | None) -> Iterator[Change]:
        if name is None:
            yield change
            return
        things = Things([record], self._aliases, names=[name])
        for item in (item for item in record.items if _is_called(item, name, things)):
            before, after = (None, item.rank) if change.change == "list_new" else (item.rank, None)
            yield replace(change, name=item.name, before=before, after=after)


def _end_of_first_crawl(library: Library) -> str:
    """The lists with which a library started are no news."""
    [(start, end)] = library.select(
        "SELECT (SELECT min(seen_at) FROM sightings), (SELECT max(ended_at) FROM first_crawl)"
    )
    latest = timestamp((datetime.fromisoformat(start) + _LONGEST_FIRST_CRAWL).isoformat()) if start else ""
    return str(min(end or latest, latest))


def list_changes(
    history: Sequence[Version],
    aliases: Aliases,
    since: str | None = None,
    name: str | None = None,
    prices: bool = False,
) -> list[Change]:
    """A list's latest change of ranks and its latest of prices, or all since a time. Only those of `name`."""
    if since is None:
        steps = [(history[place - 1], history[place]) for place in range(len(history) - 1, 0, -1)]
    else:
        then = [version for version in history if version.first_seen <= since] or history[:1]
        steps = [(then[-1], history[-1])] if then[-1] is not history[-1] else []
    found: list[Change] = []
    wanted: list[Callable[[Version, Version, Pair], Change | None]] = [_of_rank, *[_of_price] * prices]
    # A version may differ in its wording alone, so go back to the last one that differs in what is wanted.
    for old, new in steps:
        pairs = _pairs(old.record, new.record, aliases, name) if wanted else []
        for compare in list(wanted):
            if differences := [change for pair in pairs if (change := compare(old, new, pair))]:
                found += differences
                wanted.remove(compare)
    return found


def _of_rank(old: Version, new: Version, pair: Pair) -> Change | None:
    was, now = pair
    kind: Kind
    if was and now:
        # In a list without numbers, the place on the page is no rank.
        if was.rank == now.rank or "unnumbered" in (old.record.ordering, new.record.ordering):
            return None
        kind = "moved"
    elif (new if was else old).record.complete:
        kind = "left" if was else "entered"
    else:
        # What is missing from an incomplete list may be on the page that could not be reached.
        return None
    ranks = (was.rank if was else None, now.rank if now else None)
    return _change(new.record, now or was, kind, *ranks, old.last_seen, new.first_seen)


def _of_price(old: Version, new: Version, pair: Pair) -> Change | None:
    was, now = (item.price if item else None for item in pair)
    if not (was and now):
        return None
    units = ((was.currency, now.currency), (was.period, now.period))
    if was.amount == now.amount and not any(one and other and one != other for one, other in units):
        return None
    change = _change(new.record, pair[1], "price", was.amount, now.amount, old.last_seen, new.first_seen)
    return replace(change, detail=f"{price_text(was)} → {price_text(now)}")


def price_text(price: Price) -> str:
    """Such as "12.50 USD per month"."""
    amount = f"{price.amount:,.2f}".removesuffix(".00")
    return " ".join(filter(None, (amount, price.currency, price.period and f"per {price.period}")))


def _gone(last: Version, absence: Absence) -> Change:
    change = _change(last.record, None, "list_gone", None, None, last.last_seen, absence.seen_at)
    return replace(change, detail=absence.reason)


def _change(
    record: TopKList,
    item: ListItem | None,
    kind: Kind,
    before: float | None,
    after: float | None,
    before_at: str | None,
    after_at: str,
) -> Change:
    url, name = record.url or record.canonical_url, item.name if item else None
    return Change(record.id, url, record.site, record.title, name, kind, before, after, before_at, after_at)


def _pairs(old: TopKList, new: TopKList, aliases: Aliases, name: str | None) -> list[Pair]:
    """The new version's items, then those that left."""
    things = Things([old, new], aliases, names=[name] if name else [])
    before, after = _places(old, things), _places(new, things)
    left = [item for place, item in before.items() if place not in after]
    pairs: list[Pair] = []
    for place, item in after.items():
        respelled = (other for other in left if _is_respelled(other, item, things))
        if (was := before.get(place)) is None and (was := next(respelled, None)):
            left.remove(was)
        pairs.append((was, item))
    pairs += [(item, None) for item in left]
    return [
        pair for pair in pairs if not name or any(item and _is_called(item, name, things) for item in pair)
    ]


def _places(record: TopKList, things: Things) -> dict[tuple[Thing, int], ListItem]:
    """Each item by its thing and, for a thing that is listed again, how often it came before."""
    seen: Counter[Thing] = Counter()
    places = {}
    for item in record.items:
        thing = things.named(item.name)
        places[thing, seen[thing]] = item
        seen[thing] += 1
    return places


def _is_respelled(was: ListItem, now: ListItem, things: Things) -> bool:
    """Within one list, a near miss is one thing if it kept its place or its text."""
    if not things.may_join(things.named(was.name), things.named(now.name)):
        return False
    one, other = spelling(was.name), spelling(now.name)
    is_in_place = was.rank == now.rank or (was.description is not None and was.description == now.description)
    return is_misspelled(one, other) or (is_in_place and (is_longer(one, other) or is_longer(other, one)))


def _is_called(item: ListItem, name: str, things: Things) -> bool:
    return things.named(item.name) is things.named(name) or holds(spelling(item.name), spelling(name))
