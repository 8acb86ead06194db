"""A brand and its rivals at each check."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from topkcrawler.items import TopKList
from topkcrawler.library.brands.brand import Brand
from topkcrawler.library.brands.market import Market
from topkcrawler.library.names.publishers import lists_itself
from topkcrawler.library.names.spellings import parse_name
from topkcrawler.library.names.things import Things
from topkcrawler.library.row_tables import Table
from topkcrawler.library.voting.copied_lists import copies_among
from topkcrawler.library.voting.fusion import originals_first, voter
from topkcrawler.library.voting.voters import voters


@dataclass(frozen=True, slots=True)
class TrendPoint:
    at: str
    """When the check ended."""
    share: float
    sites: int
    voting_sites: int
    best_rank: int | None
    """In a numbered list that is not its own."""
    firsts: int
    rivals: dict[str, float]
    """Each rival's share."""


class _Ballot(NamedTuple):
    """All that a trend needs of one version of a list."""

    site: str
    listed: frozenset[int]
    """The places, among the brand and its rivals, of those that it names."""
    rank: int | None
    """The brand's."""


def trend(market: Market, since: str | None = None) -> list[TrendPoint]:
    """Oldest first, from the first check at which a list voted.

    A misspelt name has no share, not one of 0%: the brand gets no points, and a rival no column.
    """
    if market.is_misspelt:
        return []
    rivals = {
        place: rival.name for place, rival in enumerate(market.rivals, 1) if rival.name not in market.misspelt
    }
    times = [check.ended_at for check in market.library.checks()]
    records = _lists_ever(market)
    versions = _versions_by_check(market, records, times)
    _drop_copies(market, records, versions)
    reader = _BallotReader(market)
    # Most lists stay the same from one check to the next, so only the differences are counted.
    steps: list[Counter[_Ballot]] = [Counter() for _ in times]
    for numbers in versions.values():
        last, ballot = None, None
        for step, number in zip(steps, numbers, strict=True):
            if number != last:
                if ballot:
                    step[ballot] -= 1
                if ballot := reader.read(number) if number else None:
                    step[ballot] += 1
                last = number
    points: list[TrendPoint] = []
    ballots: Counter[_Ballot] = Counter()
    for time, step in zip(times, steps, strict=True):
        ballots += step
        if ballots or points:
            points.append(_point(time, ballots, rivals))
    return [point for point in points if point.at >= (since or "")]


def trend_table(points: Sequence[TrendPoint]) -> Table:
    """With a column for each rival's share."""
    fixed = ["at", "share", "sites", "voting_sites", "best_rank", "firsts"]
    header = [*fixed, *(f"share of {name}" for point in points[:1] for name in point.rivals)]
    return header, ([*(getattr(point, name) for name in fixed), *point.rivals.values()] for point in points)


def _lists_ever(market: Market) -> list[TopKList]:
    """The lists that vote, the copies of them, and the lists that would vote if they were not gone."""
    records = list(market.voting.candidates)
    if gone := {left.record.id for left in market.voting.left_out if left.is_gone}:
        on_topic, _ = voters(market.library.ever(), market.selection, market.aliases)
        records += [record for record in on_topic if record.id in gone]
        return originals_first(market.library, records)
    return records


def _versions_by_check(
    market: Market, records: Iterable[TopKList], times: Sequence[str]
) -> dict[str, list[int | None]]:
    """By each list's id, its version at each time, or None where it was not there."""
    versions: dict[str, list[int | None]] = {record.id: [None] * len(times) for record in records}
    ids = {
        row: list_id
        for row, list_id in market.library.select("SELECT list, id FROM lists")
        if list_id in versions
    }
    for span in market.library.spans(ids):
        if not span.is_gone:
            start, end = (
                bisect_left(times, span.since),
                bisect_left(times, span.until) if span.until else len(times),
            )
            versions[ids[span.row]][start:end] = [span.version] * (end - start)
    return versions


def _drop_copies(market: Market, records: Sequence[TopKList], versions: dict[str, list[int | None]]) -> None:
    """Remove a list's vote at each check at which it was a copy of another that was there."""
    things = market.voting.things
    for group in market.voting.similar.groups(records):
        ids = [record.id for record in group]
        checks: dict[tuple[int | None, ...], list[int]] = defaultdict(list)
        for check, numbers in enumerate(zip(*map(versions.__getitem__, ids), strict=True)):
            checks[numbers].append(check)
        for numbers, places in checks.items():
            then = [market.library.version(number) for number in numbers if number]
            copies = copies_among(then, lambda name: things.get(name) or parse_name(name).key)
            for list_id in copies.keys() - set(market.selection.added):
                for check in places:
                    versions[list_id][check] = None


class _BallotReader:
    def __init__(self, market: Market) -> None:
        self._market = market
        tracked = [market.own, *market.rivals]
        self._places = {competitor: place for place, competitor in enumerate(tracked)}
        self._brands = [Brand(competitor.name, market.aliases) for competitor in tracked]
        self._known: dict[str, int | None] = {}

    def read(self, version: int) -> _Ballot:
        record = self._market.library.version(version)
        places = [self._place(item.name, record) for item in record.items]
        first = record.items[places.index(0)] if 0 in places and record.ordering != "unnumbered" else None
        rank = first.rank if first and not lists_itself(record, first) else None
        return _Ballot(voter(record), frozenset(place for place in places if place is not None), rank)

    def _place(self, name: str, record: TopKList) -> int | None:
        if name not in self._known:
            competitor = self._market.known_competitor(name)
            self._known[name] = (
                self._places.get(competitor) if competitor else self._former_place(name, record)
            )
        return self._known[name]

    def _former_place(self, name: str, record: TopKList) -> int | None:
        """The place of a name that only an earlier version or a gone list has."""
        among_vendors, words = self._market.voting.things.topic.of_vendors, set(parse_name(name).words)
        for place, brand in enumerate(self._brands):
            if brand.matches(name, among_vendors):
                return place
            if not words.isdisjoint(parse_name(brand.name).words):
                things = Things([record], self._market.aliases, names=[brand.name])
                if things.named(name) is things.named(brand.name):
                    return place
        return None


def _point(time: str, ballots: Counter[_Ballot], rivals: Mapping[int, str]) -> TrendPoint:
    sites: dict[int, set[str]] = defaultdict(set)
    for ballot in ballots:
        for place in ballot.listed:
            sites[place].add(ballot.site)
    voting = len({ballot.site for ballot in ballots})
    shares = {place: round(len(sites[place]) / (voting or 1), 4) for place in (0, *rivals)}
    return TrendPoint(
        at=time,
        share=shares[0],
        sites=len(sites[0]),
        voting_sites=voting,
        best_rank=min((ballot.rank for ballot in ballots if ballot.rank is not None), default=None),
        firsts=sum(count for ballot, count in ballots.items() if ballot.rank == 1),
        rivals={name: shares[place] for place, name in rivals.items()},
    )
