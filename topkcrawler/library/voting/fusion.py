"""One ranking from many lists, by reciprocal rank fusion (Cormack, Clarke and Büttcher, 2009)."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from statistics import fmean

from topkcrawler.items import TopKList
from topkcrawler.library.aliases import Aliases
from topkcrawler.library.names.near_misses import near_misses
from topkcrawler.library.names.publishers import lists_its_publisher, lists_itself
from topkcrawler.library.names.things import Thing, Things
from topkcrawler.library.search.query_reader import Query
from topkcrawler.library.store import Library
from topkcrawler.library.voting.copied_lists import SimilarLists, copies_among
from topkcrawler.library.voting.voters import LeftOut, Selection, voters

_DAMPING = 60
"""The method's constant k: the larger it is, the more being listed counts against being listed high."""
_ROWS_COMPARED = 300
_NEAR_MISSES = 20


@dataclass(frozen=True, slots=True)
class Appearance:
    """A thing's place in one list."""

    id: str
    url: str | None
    site: str | None
    title: str
    rank: int
    name: str
    ranked: bool
    """False in an unnumbered list, where `rank` is only the place on the page."""
    self_listed: bool


@dataclass(frozen=True, slots=True)
class Row:
    rank: int
    name: str
    aliases: list[str]
    sites: int
    score: float
    self_listed: bool
    appearances: list[Appearance]
    share: float
    """Its share of voice: the part of the voting sites that list it."""
    firsts: int
    """How many numbered lists, other than its own, have it first."""


@dataclass(frozen=True, slots=True)
class NearMiss:
    """Two rows that may be one thing. `name` is that of the higher."""

    name: str
    alias: str


@dataclass(frozen=True)
class Merged:
    sources: list[TopKList]
    """The lists that vote, by site."""
    left_out: list[LeftOut]
    """Those that match but have no vote."""
    candidates: list[TopKList]
    """The lists that vote and the copies of them, originals first."""
    things: Things
    similar: SimilarLists

    @cached_property
    def rows(self) -> list[Row]:
        return fuse(self.sources, self.things.named)

    @property
    def near_misses(self) -> list[NearMiss]:
        ranked = [self.things.named(row.appearances[0].name) for row in self.rows[:_ROWS_COMPARED]]
        pairs = islice(near_misses(ranked, self.things), _NEAR_MISSES)
        return [NearMiss(one.name, other.name) for one, other in pairs]

    @property
    def sites(self) -> int:
        return len({voter(record) for record in self.sources})


def voter(listed: TopKList | Appearance) -> str:
    """Who casts a list's vote: its site, or the list itself where a saved page names none."""
    return listed.site or listed.id


def merge(library: Library, lists: Query | Selection, aliases: Aliases, names: Iterable[str] = ()) -> Merged:
    """The result's `things` knows `names` too, whether or not a list does."""
    selection = Selection(lists) if isinstance(lists, Query) else lists
    records, left_out = voters(library, selection, aliases)
    records, similar = originals_first(library, records), SimilarLists()
    things = Things(records, aliases, selection.concepts, names)
    copies: dict[str, TopKList] = {}
    for group in similar.groups(records):
        copies |= copies_among(group, things.named)
    sources = []
    for record in records:
        if (original := copies.get(record.id)) and record.id not in selection.added:
            left_out.append(LeftOut(record, f"a copy of {original.canonical_url or original.title}"))
        else:
            sources.append(record)
    sources.sort(key=lambda record: (voter(record), record.title, record.id))
    return Merged(sources, left_out, records, things, similar)


def originals_first(library: Library, records: Iterable[TopKList]) -> list[TopKList]:
    """Of two copies, the original lists its own publisher, else has a known site, else was seen first."""

    def precedence(record: TopKList) -> tuple[object, ...]:
        return not lists_its_publisher(record), not record.site, library.first_seen(record.id), record.id

    return sorted(records, key=precedence)


def fuse(sources: Sequence[TopKList], thing_of: Callable[[str], Thing]) -> list[Row]:
    """One row for each thing, the best first."""
    appearances: dict[Thing, list[Appearance]] = defaultdict(list)
    votes: dict[Thing, dict[str, float]] = defaultdict(dict)
    for record in sources:
        for appearance, weight in zip(appearances_in(record), _weights(record), strict=True):
            thing = thing_of(appearance.name)
            if appearances[thing] and appearances[thing][-1].id == record.id:
                continue
            appearances[thing].append(appearance)
            votes[thing][voter(record)] = max(weight, votes[thing].get(voter(record), 0.0))
    scores = {}
    for thing, found in appearances.items():
        publishers = {voter(appearance) for appearance in found if appearance.self_listed}
        scores[thing] = round(
            sum((vote for site, vote in votes[thing].items() if site not in publishers), 0.0), 4
        )
    rows: list[Row] = []
    voting = len({voter(record) for record in sources})
    for place, thing in enumerate(
        sorted(scores, key=lambda thing: (-scores[thing], thing.name.casefold())), 1
    ):
        score, found = scores[thing], appearances[thing]
        rank = rows[-1].rank if rows and rows[-1].score == score else place
        self_listed = any(appearance.self_listed for appearance in found)
        sites = len(votes[thing])
        firsts = sum(each.ranked and each.rank == 1 and not each.self_listed for each in found)
        share = round(sites / voting, 4)
        rows.append(Row(rank, thing.name, thing.aliases, sites, score, self_listed, found, share, firsts))
    return rows


def appearances_in(record: TopKList) -> list[Appearance]:
    """One for each item."""
    url, ranked = record.url or record.canonical_url, record.ordering != "unnumbered"
    return [
        Appearance(
            record.id,
            url,
            record.site,
            record.title,
            item.rank,
            item.name,
            ranked,
            lists_itself(record, item),
        )
        for item in record.items
    ]


def _weights(record: TopKList) -> list[float]:
    """Each item's vote, scaled so that a first place is 1. An unnumbered list shares its votes out evenly."""
    if record.ordering != "unnumbered":
        return [_weight(item.rank) for item in record.items]
    count = len(record.items)
    return [fmean(map(_weight, range(1, count + 1)))] * count if count else []


def _weight(rank: int) -> float:
    return (_DAMPING + 1) / (_DAMPING + max(rank, 1))
