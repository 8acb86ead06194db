"""One ranking from many lists, by reciprocal rank fusion (Cormack, Clarke and Büttcher, 2009)."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from topkcrawler.items import TopKList
from topkcrawler.library.aliases import Aliases
from topkcrawler.library.names.publishers import lists_itself
from topkcrawler.library.names.terms import terms, without_tail
from topkcrawler.library.names.things import Thing, Things
from topkcrawler.library.query import Query
from topkcrawler.library.search import titled
from topkcrawler.library.store import Library
from topkcrawler.library.voting.copies import find_copies

_DAMPING = 60
"""The method's constant k: the larger it is, the more being listed counts against being listed high."""

ADVICE_WORDS = frozenset(
    "benefit fact feature habit hack idea lesson mistake myth practice question reason rule secret sign "  # noqa: SIM905
    "step strategy thing thought tip trend trick way".split()
)
"""Concepts whose items are remarks about a subject: "CRM tips" ranks no CRMs."""
_DISPRAISE = frozenset({"worst", "overrated", "disappointing", "avoid", "ugliest"})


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


@dataclass(frozen=True, slots=True)
class LeftOut:
    """A matching list that has no vote."""

    record: TopKList
    reason: str


@dataclass(frozen=True, slots=True)
class Merged:
    rows: list[Row]
    sources: list[TopKList]
    left_out: list[LeftOut]

    @property
    def sites(self) -> int:
        return len({voter(record) for record in self.sources})


def voter(listed: TopKList | Appearance) -> str:
    """Who casts a list's vote: its site, or the list itself where a saved page names none."""
    return listed.site or listed.id


def merge(library: Library, query: Query, aliases: Aliases) -> Merged:
    """Merge the lists whose titles match."""
    records = list(library.records(titled(library, query)))
    # Of two copies, the original is the one that lists its own publisher, else the one seen first.
    records.sort(
        key=lambda record: (not _lists_its_publisher(record), library.first_seen(record.id), record.id)
    )
    records, left_out = _on_the_subject(records, query, aliases)
    things = Things(records, aliases)
    copies = find_copies(records, [[things.named(item.name) for item in record.items] for record in records])
    for copy, original in sorted(copies.items()):
        source = records[original]
        left_out.append(LeftOut(records[copy], f"a copy of {source.canonical_url or source.title}"))
    sources = [record for place, record in enumerate(records) if place not in copies]
    sources.sort(key=lambda record: (voter(record), record.title, record.id))
    return Merged(_fuse(sources, things), sources, left_out)


def _lists_its_publisher(record: TopKList) -> bool:
    return any(lists_itself(record, item) for item in record.items)


def _on_the_subject(
    records: list[TopKList], query: Query, aliases: Aliases
) -> tuple[list[TopKList], list[LeftOut]]:
    """Set aside lists that have the query's words but rank something else, unless no other is left."""
    doubts = {record.id: _doubt(record, query) for record in records}
    sure = [record for record in records if not doubts[record.id]]
    if not sure or len(sure) == len(records):
        return records, []
    things = Things(records, aliases)
    known = {things.named(item.name) for record in sure for item in record.items}
    kept, left_out = [], []
    for record in records:
        doubt = doubts[record.id]
        # A concept can be misread; a list that names the same things as the others is about the same.
        shared = len(known.intersection(things.named(item.name) for item in record.items))
        if doubt and (shared < 2 or _dispraises(record, query)):
            left_out.append(LeftOut(record, doubt))
        else:
            kept.append(record)
    return kept, left_out


def _doubt(record: TopKList, query: Query) -> str | None:
    if _dispraises(record, query):
        return "it ranks the worst"
    concept = terms(record.concept)
    if not concept or not query.terms:
        return None
    head = (terms(without_tail(record.concept or "")) or concept)[-1]
    is_advice = head in ADVICE_WORDS and head not in query.terms
    return f"it ranks {record.concept}" if is_advice or set(concept).isdisjoint(query.terms) else None


def _dispraises(record: TopKList, query: Query) -> bool:
    said = set(terms(record.criterion or record.title))
    return _DISPRAISE.isdisjoint(query.terms) and not _DISPRAISE.isdisjoint(said) and "best" not in said


def _fuse(sources: Sequence[TopKList], things: Things) -> list[Row]:
    appearances: dict[Thing, list[Appearance]] = defaultdict(list)
    votes: dict[Thing, dict[str, float]] = defaultdict(dict)
    for record in sources:
        for appearance, weight in zip(appearances_in(record), _weights(record), strict=True):
            thing = things.named(appearance.name)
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
    for place, thing in enumerate(
        sorted(scores, key=lambda thing: (-scores[thing], thing.name.casefold())), 1
    ):
        score, found = scores[thing], appearances[thing]
        rank = rows[-1].rank if rows and rows[-1].score == score else place
        self_listed = any(appearance.self_listed for appearance in found)
        rows.append(Row(rank, thing.name, thing.aliases, len(votes[thing]), score, self_listed, found))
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
