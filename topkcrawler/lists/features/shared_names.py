"""Features that compare a candidate with its rivals and with the page's prose, by the names that they share.

A list that the page gives twice is likely whole. And a comparison may list its things in a table alone, and
then discuss them two or three under one heading.
"""

import weakref
from functools import cached_property

import numpy as np

from topkcrawler.lists.arrays import Array
from topkcrawler.lists.features.candidate_batch import CandidateBatch, feature
from topkcrawler.lists.features.segments import Segments
from topkcrawler.lists.traits import markup
from topkcrawler.lists.traits.names import SHORTEST_PROSE, name_recurs_below, read_names

# A candidate's first members stand for all, which bounds the memory that a huge page takes.
_MEMBERS_READ = 40
_WORDS_OF_A_NAME = 3


class SharedNames(Segments):
    """The candidates' names. Each word of one has a number from 1; zero stands for no word."""

    def __init__(self, batch: CandidateBatch) -> None:
        super().__init__(np.minimum(batch.sizes, _MEMBERS_READ))
        # The batch caches this object. With a cycle, only the garbage collector could free the page.
        self.batch: CandidateBatch = weakref.proxy(batch)
        self._index = batch.index[batch.places < _MEMBERS_READ]
        page, wanted = batch.page, set(self._index.tolist())
        self._names = page.cached(read_names)
        self._numbers: dict[str, int] = {}
        of_blocks = np.zeros((len(page.blocks), _WORDS_OF_A_NAME), dtype=np.intp)
        for head, name in zip(page.heads, self._names.of_heads, strict=True):
            for place, word in enumerate(name[:_WORDS_OF_A_NAME] if head.index in wanted else ()):
                of_blocks[head.index, place] = self._numbers.setdefault(word, len(self._numbers) + 1)
        self._words = of_blocks[self._index]
        self._first_words = self._holders(self._words[:, :1])
        self.distinct = self._first_words.sum(axis=0) / self.sizes
        """The share of each candidate's members that have a name of their own."""
        self.likely = np.exp(batch.chance_in_group) * self.distinct
        self.ratio = batch.sizes / batch.sizes[:, None]
        """ratio[a, b] is b's length over a's."""

    def _holders(self, words: Array) -> Array:
        """[w, c] tells whether word w is among these words of candidate c's members."""
        holds = np.zeros((len(self._numbers) + 1, len(self.sizes)), dtype=bool)
        holds[words, self.group[:, None]] = True
        holds[0] = False
        return holds

    @cached_property
    def named(self) -> Array:
        """[a, b] is the squared share of a's members that b names, if they have no block in common."""
        found = self._holders(self._words)[self._words].sum(axis=1, dtype=np.int8)
        is_named = 2 * found > np.count_nonzero(self._words, axis=1, keepdims=True)
        return self.mean(is_named) ** 2 * (self.batch.contains == 0)

    @cached_property
    def twins(self) -> Array:
        """[a, b] tells how far the two are as long as each other and name the same things."""
        return np.minimum(self.named, self.named.T) * (self.ratio == 1)

    @cached_property
    def in_prose(self) -> Array:
        """The share of the page's prose that names one of a candidate's things, outside its own blocks."""
        page = self.batch.page
        lengths = page[markup.content_length] * (page.length > SHORTEST_PROSE) * (page.level == 0)
        naming = np.zeros((len(page.blocks), len(self.sizes)), dtype=bool)
        words = list(self._numbers)
        for number in np.flatnonzero(self._first_words.any(axis=1)).tolist():
            if len(blocks := self._names.mentions[words[number - 1]]) > 1:
                naming[blocks] |= self._first_words[number]
        naming[self.batch.index, self.batch.group] = False
        return np.einsum("b,bc->c", lengths, naming) / max(lengths.sum(), 1) * self.distinct


@feature
def prose_names_it(batch: CandidateBatch) -> Array:
    names = batch.cached(SharedNames)
    return names.in_prose


@feature
def prose_names_it_most(batch: CandidateBatch) -> Array:
    names = batch.cached(SharedNames)
    return names.in_prose / (names.in_prose.max() + 0.05)


@feature
def all_named_below(batch: CandidateBatch) -> Array:
    return batch.mean(batch.of(name_recurs_below) > 0) == 1
