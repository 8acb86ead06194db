"""Place names, and the country of each."""

from pathlib import Path
from typing import Literal, NamedTuple, cast

from topkcrawler.knowledge.tables import Table

PLACES_FILE = "places.tsv.gz"

PlaceKind = Literal["country", "region", "city", "town"]
"""A region is anything else with a name: a continent, a state, an island. A town is a small city."""


class Place(NamedTuple):
    kind: PlaceKind
    countries: tuple[str, ...]
    """ISO 3166 codes of the countries with a place of this name, likeliest first."""


class Places:
    """Names are given as `name_key` writes them."""

    def __init__(self, models: Path | None = None) -> None:
        self._table = Table(PLACES_FILE, models)

    def find(self, name: str) -> Place | None:
        row = self._table.get(name)
        return None if row is None else Place(cast(PlaceKind, row[0]), tuple(row[1].split()))

    def continues(self, name: str) -> bool:
        """Whether these words start a longer name."""
        return self._table.continues(name)
