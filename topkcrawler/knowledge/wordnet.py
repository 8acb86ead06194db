"""The shipped is-a knowledge: WordNet's nouns, with GeoNames' countries and cities."""

from functools import lru_cache
from pathlib import Path

from topkcrawler.knowledge.tables import Table

WORDNET_FILE = "wordnet.tsv.gz"

# The table has three kinds of row, told apart by the key's first character.
SENSES = "="
"""A name, and the numbers of its senses that have kinds or instances."""
SYNSET = "#"
"""A sense's number, its names, and the numbers of its kinds and instances."""
MEMBER = "@"
"""A name, and P(name | concept) for each concept that may name a column."""


class WordNet:
    def __init__(self, models: Path | None = None) -> None:
        self._table = Table(WORDNET_FILE, models)
        self._instances = lru_cache(maxsize=128)(self._collect)

    def has_instances(self, concept: str) -> bool:
        return self._table.get(SENSES + concept) is not None

    def instances_among(self, concept: str, names: list[str]) -> set[str]:
        return self._instances(concept).intersection(names)

    def concepts_of(self, name: str) -> dict[str, float]:
        row = self._table.get(MEMBER + name) or []
        return dict(zip(row[::2], map(float, row[1::2]), strict=True))

    def weight(self, concept: str) -> float:
        return 1.0

    def _collect(self, concept: str) -> set[str]:
        senses = (self._table.get(SENSES + concept) or [""])[0].split()
        found: set[str] = set()
        seen, waiting = set(senses), list(senses)
        while waiting:
            number = waiting.pop()
            names, kinds = self._table.get(SYNSET + number) or ("", "")
            if number not in senses:
                found.update(names.split(","))
            new = set(kinds.split()) - seen
            seen |= new
            waiting += new
        return found
