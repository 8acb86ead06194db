"""What changed between two crawls: who entered, left or moved, and which prices and lists did."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import dropwhile, groupby, pairwise
from typing import Any, Literal

from topkcrawler.items import ListItem, TopKList
from topkcrawler.library import display
from topkcrawler.library.aliases import Aliases
from topkcrawler.library.brands.brand import Brand
from topkcrawler.library.names.near_misses import extends_name, is_misspelled
from topkcrawler.library.names.spellings import parse_name
from topkcrawler.library.names.things import Thing, Things
from topkcrawler.library.search.fulltext import match_titles
from topkcrawler.library.search.query_reader import Query
from topkcrawler.library.store import Library, Version

Kind = Literal["entered", "left", "moved", "price", "list_new", "list_gone"]
Pair = tuple[ListItem | None, ListItem | None]
"""An item as it was and as it is, with None where the list lacked it."""

_MIDNIGHT = "T00:00:00Z"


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
    ranked: bool = True
    """False where the list has no numbers, so that `before` and `after` are only places on the page."""

    @property
    def is_back(self) -> bool:
        return self.change == "list_new" and self.detail is not None

    @property
    def is_of_rank(self) -> bool:
        return self.change in ("entered", "left", "moved")

    @property
    def direction(self) -> str:
        if self.change != "moved" or self.before is None or self.after is None:
            return self.change
        return "up" if self.after < self.before else "down"

    @property
    def label(self) -> str:
        labels = {"list_new": "list back" if self.is_back else "new list", "list_gone": "list gone"}
        return labels.get(self.change, self.direction)

    @property
    def period(self) -> str:
        return " → ".join(time[:10] for time in (self.before_at, self.after_at) if time)

    @property
    def summary(self) -> str:
        if self.detail or self.name is None:
            return self.detail or ""
        return " → ".join(
            "–" if place is None else str(place) if self.ranked else "listed"
            for place in (self.before, self.after)
        )


def by_list(changes: Iterable[Change]) -> list[list[Change]]:
    """Changes, grouped by their list and their time."""
    return [list(group) for _, group in groupby(changes, key=lambda change: (change.id, change.after_at))]


def changes(
    library: Library,
    query: Query | None,
    aliases: Aliases,
    since: str | None = None,
    everything: bool = False,
    last: bool = False,
) -> list[Change]:
    """The latest change of each list, all since a time, or those of the `last` check. The newest come first.

    A query asks for the lists whose titles match it, and for the thing of that name in any other list.
    `everything` adds prices, and lists that are new or gone.
    """
    timeline = ChangeFinder(library, aliases, since, everything, last)
    if query is None:
        return timeline.changes()
    by_title = set(library.ids(match_titles(library, query, gone=True)).values())
    return timeline.changes(query.text, whole=by_title)


class ChangeFinder:
    """The changes of a library's lists. A `since` at midnight is a day, and starts from that day's check."""

    def __init__(
        self, library: Library, aliases: Aliases, since: str | None, everything: bool, last: bool = False
    ) -> None:
        self._library = library
        self._aliases = aliases
        self._everything = everything
        checks = library.checks()
        # The lists with which a library started are not reported as new.
        first_check = checks[0].ended_at if checks else ""
        if last:
            since = checks[-2].ended_at if checks[1:] else first_check
        elif since and since.endswith(_MIDNIGHT):
            day = since.removesuffix(_MIDNIGHT)
            since = next((check.ended_at for check in checks if check.started_at.startswith(day)), since)
        self.since = since
        self._new_after = max(since or "", first_check)
        # A page that waited for review is not new when a decision or a newer ranker gives it its list.
        waited = library.select(
            "SELECT id FROM kept_pages WHERE json_extract(verdict, '$.first_seen') <= ?",
            (self._new_after,),
        )
        self._not_new = {list_id for (list_id,) in waited}

    def changes(
        self, name: str | None = None, whole: Collection[str] = (), among: Collection[str] | None = None
    ) -> list[Change]:
        """Those of all lists, or of the ids `among`. Only those of `name`, except in the `whole` lists."""
        found: list[Change] = []
        for list_id in self._ids_with_changes():
            if among is None or list_id in among:
                found += self._of_list(self._library.periods(list_id), None if list_id in whole else name)
        return sorted(found, key=lambda change: change.after_at, reverse=True)

    def _ids_with_changes(self) -> list[str]:
        rows = self._library.select(
            "SELECT id FROM lists JOIN spans USING (list) GROUP BY list "
            "HAVING iif(count(*) > 1, max(since) > ?, ? AND min(since) > ?) ORDER BY site, id",
            (self.since or "", self._everything, self._new_after),
        )
        return [list_id for (list_id,) in rows]

    def _of_list(self, periods: Sequence[Version], name: str | None) -> Iterator[Change]:
        # Skip the periods before the page first had a list.
        periods = list(dropwhile(lambda period: period.reason, periods))
        if not periods:
            return
        if self._everything:
            events = list(self._new_and_gone(periods))
            for change, record in events if self.since else events[-1:]:
                yield from self._of_whole_list(change, record, name)
        if self.since or not periods[-1].reason:
            history = [period for period in periods if not period.reason]
            yield from list_changes(history, self._aliases, self.since, name, prices=self._everything)

    def _new_and_gone(self, periods: Sequence[Version]) -> Iterator[tuple[Change, TopKList]]:
        for before, period in zip([None, *periods], periods, strict=False):
            record, at = period.record, period.first_seen
            if before is None:
                if at > self._new_after and record.id not in self._not_new:
                    yield _change("list_new", None, period), record
            elif at > (self.since or "") and period.reason:
                yield _change("list_gone", before, period, detail=period.reason), record
            elif at > (self.since or "") and before.reason:
                yield _change("list_new", None, period, detail="It is back."), record

    def _of_whole_list(self, change: Change, record: TopKList, name: str | None) -> Iterator[Change]:
        if name is None:
            yield change
            return
        things = Things([record], self._aliases, names=[name])
        brand = Brand(name, self._aliases)
        for item in (item for item in record.items if _is_of_brand(item, record, brand, things)):
            before, after = (None, item.rank) if change.change == "list_new" else (item.rank, None)
            yield replace(change, name=item.name, before=before, after=after)


def list_changes(
    history: Sequence[Version],
    aliases: Aliases,
    since: str | None = None,
    name: str | None = None,
    prices: bool = False,
) -> list[Change]:
    """A list's latest change of ranks and its latest of prices, or all since a time. Only those of `name`."""
    found: list[Change] = []
    wanted: list[Callable[[Version, Version, Pair], Change | None]] = [_of_rank, *[_of_price] * prices]
    # A version may differ in its wording alone, so go back to the last one that differs in what is wanted.
    for new, old in pairwise(reversed(history)):
        if not wanted or new.first_seen <= (since or ""):
            break
        pairs = _pairs(old.record, new.record, aliases, name)
        for compare in list(wanted):
            differences = [change for pair in pairs if (change := compare(old, new, pair))]
            found += differences
            if differences and since is None:
                wanted.remove(compare)
    return found


def _of_rank(old: Version, new: Version, pair: Pair) -> Change | None:
    was, now = pair
    kind: Kind
    if was and now:
        # In a list without numbers, the place on the page is no rank.
        if was.rank == now.rank or not (_is_ranked(old.record) and _is_ranked(new.record)):
            return None
        kind = "moved"
    elif (new if was else old).record.complete:
        kind = "left" if was else "entered"
    else:
        # What is missing from an incomplete list may be on the page that could not be reached.
        return None
    item, ranked = (now, _is_ranked(new.record)) if now else (was, _is_ranked(old.record))
    ranks = {"before": was and was.rank, "after": now and now.rank}
    return _change(kind, old, new, name=item and item.name, ranked=ranked, **ranks)


def _of_price(old: Version, new: Version, pair: Pair) -> Change | None:
    was, now = (item.price if item else None for item in pair)
    if not (was and now):
        return None
    units = ((was.currency, now.currency), (was.period, now.period), (was.per, now.per))
    if was.amount == now.amount and not any(one and other and one != other for one, other in units):
        return None
    name, detail = pair[1] and pair[1].name, f"{display.price(was)} → {display.price(now)}"
    return _change("price", old, new, name=name, before=was.amount, after=now.amount, detail=detail)


def _change(kind: Kind, old: Version | None, new: Version, **fields: Any) -> Change:
    record = new.record
    article = (record.id, record.url or record.canonical_url, record.site, record.title)
    change = Change(*article, None, kind, None, None, old.last_seen if old else None, new.first_seen)
    return replace(change, **{"ranked": _is_ranked(record), **fields})


def _is_ranked(record: TopKList) -> bool:
    return record.ordering != "unnumbered"


def _pairs(old: TopKList, new: TopKList, aliases: Aliases, name: str | None) -> list[Pair]:
    """The new version's items, then those that left."""
    # Publishers put another product behind an item's link, so here a link alone joins no names.
    things = Things([old, new], aliases, names=[name] if name else [], by_links=False)
    before, after = _places(old, things), _places(new, things)
    left = [item for place, item in before.items() if place not in after]
    pairs: list[Pair] = []
    for place, item in after.items():
        respelled = (other for other in left if _is_respelled(other, item, things))
        if (was := before.get(place)) is None and (was := next(respelled, None)):
            left.remove(was)
        pairs.append((was, item))
    pairs += [(item, None) for item in left]
    if not name:
        return pairs
    brand = Brand(name, aliases)
    return [pair for pair in pairs if any(item and _is_of_brand(item, new, brand, things) for item in pair)]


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
    """Within one list, a near miss is one thing if it kept its place, its text or its link."""
    if not things.may_join(things.named(was.name), things.named(now.name)):
        return False
    one, other = parse_name(was.name), parse_name(now.name)
    pairs = ((was.rank, now.rank), (was.description, now.description), (was.url, now.url))
    is_in_place = any(before is not None and before == after for before, after in pairs)
    return is_misspelled(one, other) or (
        is_in_place and (extends_name(one, other) or extends_name(other, one))
    )


def _is_of_brand(item: ListItem, record: TopKList, brand: Brand, things: Things) -> bool:
    return things.named(item.name) is things.named(brand.name) or brand.matches_in(item.name, record)
