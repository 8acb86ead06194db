"""Who entered, left or moved between two crawls of a list."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from topkcrawler.items import ListItem, TopKList
from topkcrawler.library.aliases import Aliases
from topkcrawler.library.names.things import Thing, Things
from topkcrawler.library.query import Query
from topkcrawler.library.search import titled
from topkcrawler.library.store import Library, Version


@dataclass(frozen=True, slots=True)
class Change:
    """`before` and `after` are ranks, and None where the thing was not in the list."""

    id: str
    url: str | None
    site: str | None
    title: str
    name: str
    change: Literal["entered", "left", "moved"]
    before: int | None
    after: int | None
    before_at: str
    after_at: str

    @property
    def direction(self) -> str:
        if self.before is None or self.after is None:
            return self.change
        return "up" if self.after < self.before else "down"


def changes(
    library: Library, query: Query | None, aliases: Aliases, since: str | None = None
) -> Iterator[Change]:
    """The latest change of each list whose title matches, or how each has changed since a time."""
    wanted = set(titled(library, query)) if query else None
    changed = library.select(
        "SELECT list, id FROM lists "
        "WHERE list IN (SELECT list FROM versions GROUP BY list HAVING count(*) > 1) ORDER BY site, id"
    )
    for row, list_id in list(changed):
        if wanted is None or row in wanted:
            yield from list_changes(library.history(list_id), aliases, since)


def list_changes(history: Sequence[Version], aliases: Aliases, since: str | None = None) -> list[Change]:
    if since is not None:
        then = [version for version in history if version.first_seen <= since] or history[:1]
        return _compare(then[-1], history[-1], aliases)
    # A version may differ in a price alone, so go back to the last one that ranks otherwise.
    for place in range(len(history) - 1, 0, -1):
        if found := _compare(history[place - 1], history[place], aliases):
            return found
    return []


def _compare(old: Version, new: Version, aliases: Aliases) -> list[Change]:
    record = new.record
    things = Things([old.record, record], aliases)
    before, after = _places(old.record, things), _places(record, things)
    found = []
    for thing, item in {
        **after,
        **{thing: item for thing, item in before.items() if thing not in after},
    }.items():
        was = before[thing].rank if thing in before else None
        now = after[thing].rank if thing in after else None
        # What is missing from an incomplete list may be on the page that could not be reached.
        if was == now or (was is None and not old.record.complete) or (now is None and not record.complete):
            continue
        found.append(
            Change(
                id=record.id,
                url=record.url or record.canonical_url,
                site=record.site,
                title=record.title,
                name=item.name,
                change="entered" if was is None else "left" if now is None else "moved",
                before=was,
                after=now,
                before_at=old.last_seen,
                after_at=new.first_seen,
            )
        )
    return found


def _places(record: TopKList, things: Things) -> dict[tuple[Thing, int], ListItem]:
    """Each item by its thing and, for a thing that is listed again, how often it came before."""
    seen: Counter[Thing] = Counter()
    places = {}
    for item in record.items:
        thing = things.named(item.name)
        places[thing, seen[thing]] = item
        seen[thing] += 1
    return places
