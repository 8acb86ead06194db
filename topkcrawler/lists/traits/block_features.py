"""A cache of per-block features for one page and title."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import TypeVar, cast

import numpy as np

from topkcrawler.items import Title
from topkcrawler.knowledge.taxonomy import Taxonomy
from topkcrawler.lists.arrays import Array
from topkcrawler.lists.outline import Outline
from topkcrawler.lists.traits.declared import read_declared
from topkcrawler.lists.traits.heading_words import vocabulary_of
from topkcrawler.page.blocks import Block
from topkcrawler.page.text import words

Trait = Callable[["BlockFeatures"], Sequence[float] | Array]
"""Gives a number for each block of the page."""

Shared = TypeVar("Shared")

OPENING_LENGTH = 100


class BlockFeatures:
    def __init__(
        self, outline: Outline, title: Title, taxonomy: Taxonomy, groups: Iterable[Sequence[Block]]
    ) -> None:
        self.outline, self.blocks, self.title, self.taxonomy = outline, outline.blocks, title, taxonomy
        self.language = outline.pages[0].reading_language
        self.vocabulary = vocabulary_of(self.language)
        self.title_words = words(title.text)
        self.noun = self.vocabulary.noun_of(title.concept)
        self.declared = read_declared(outline.pages)
        self.zones = np.array(outline.zones)
        self.under, self.section_end = (np.array(column) for column in outline.sections)
        self.level = np.array([block.level for block in self.blocks])
        self.length = np.array([len(block.text) for block in self.blocks])
        wanted = set(outline.headings).union(*groups)
        self.heads = [block for block in outline.heads if block in wanted]
        """The blocks that are read closely: the groups' members, and the headings round them."""
        self.openings = [_opening(block, outline.bold_leads.get(block)) for block in self.heads]
        """Each head's bold lead or first words, without its number."""
        self.words = [words(opening) for opening in self.openings]
        self._head_indexes = np.array([block.index for block in self.heads], dtype=int)
        self._traits: dict[Trait, Array] = {}
        self._sums: dict[Trait, Array] = {}
        self._shared: dict[Hashable, object] = {}

    def __getitem__(self, trait: Trait) -> Array:
        if trait not in self._traits:
            self._traits[trait] = np.asarray(trait(self))
        return self._traits[trait]

    def sum_before(self, trait: Trait) -> Array:
        """For each block, and for the page's end, the sum of a trait over the blocks before it."""
        if trait not in self._sums:
            self._sums[trait] = np.concatenate(([0.0], self[trait])).cumsum()
        return self._sums[trait]

    def cached(self, compute: Callable[["BlockFeatures"], Shared]) -> Shared:
        """A value that several traits share."""
        if compute not in self._shared:
            self._shared[compute] = compute(self)
        return cast(Shared, self._shared[compute])

    def of_heads(self, values: Sequence[float] | Array) -> Array:
        """Values of the heads as a column over all blocks, with zero for the others."""
        column = np.zeros(len(self.blocks), dtype=np.float32)
        column[self._head_indexes] = np.fromiter(values, np.float32) if type(values) is list else values
        return column

    def has_word_of(self, wanted: frozenset[str]) -> Array:
        return self.of_heads([not wanted.isdisjoint(found) for found in self.words])

    def in_zone(self, zone: int) -> Array:
        return self.zones & zone > 0


def shifted(column: Array, by: int) -> Array:
    """As `np.roll`, in a tenth of its time."""
    return np.concatenate((column[-by:], column[:-by]))


def numbered_keys(keys: Iterable[Hashable]) -> list[int]:
    """Small numbers that are equal where the keys are."""
    numbers: dict[Hashable, int] = {}
    return [numbers.setdefault(key, len(numbers)) for key in keys]


def _opening(block: Block, bold_lead: str | None) -> str:
    if bold_lead:
        return (bold_lead.lstrip("#0123456789.):- ") if block.number else bold_lead)[:OPENING_LENGTH]
    return (block.number.rest if block.number and block.number.marked else block.text)[:OPENING_LENGTH]
