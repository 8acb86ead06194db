"""A merged ranking as a table of things against sources."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from topkcrawler.items import TopKList
from topkcrawler.library.voting.fusion import Appearance, Merged, Row

FILE_SOURCES = 1000
"""The most source columns that a CSV or XLSX file gets."""


@dataclass(frozen=True, slots=True)
class Source:
    label: str
    """The site, numbered where it has several lists."""
    record: TopKList


@dataclass(frozen=True, slots=True)
class Matrix:
    rows: list[Row]
    sources: list[Source]

    def cells(self, row: Row) -> list[Appearance | None]:
        places = {appearance.id: appearance for appearance in row.appearances}
        return [places.get(source.record.id) for source in self.sources]

    def header(self) -> list[str]:
        fixed = ["rank", "name", "aliases", "score", "sites", "self_listed_on"]
        return [*fixed, *(source.label for source in self.sources), "share", "firsts"]

    def values(self) -> Iterator[list[object]]:
        """The rows of a spreadsheet."""
        for row in self.rows:
            publishers = dict.fromkeys(place.site or "" for place in row.appearances if place.self_listed)
            cells = [place and (place.rank if place.ranked else "listed") for place in self.cells(row)]
            yield [
                row.rank,
                row.name,
                "; ".join(row.aliases),
                row.score,
                row.sites,
                "; ".join(publishers),
                *cells,
                row.share,
                row.firsts,
            ]


def matrix(merged: Merged, most_rows: int | None, most_sources: int) -> Matrix:
    """The first rows, against the sources that list them: those with the most of the leaders first."""
    rows = merged.rows[:most_rows]
    listed: dict[str, float] = defaultdict(float)
    for row in rows:
        for appearance in row.appearances:
            listed[appearance.id] += 1 / row.rank
    fullest = sorted(merged.sources, key=lambda record: -listed[record.id])[:most_sources]
    seen: Counter[str] = Counter()
    sources = []
    for record in fullest:
        label = record.site or "saved page"
        seen[label] += 1
        sources.append(Source(label if seen[label] == 1 else f"{label} ({seen[label]})", record))
    return Matrix(rows, sources)
