"""Many groups of blocks laid end to end, so that a feature is computed for all of them at once.

A trait that is added to a list here becomes a feature of both models, under its function's name.
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from topkcrawler.lists.arrays import Array
from topkcrawler.lists.features import markup, wording
from topkcrawler.lists.features.blocks import BlockFeatures, Trait
from topkcrawler.page.blocks import Block

TRAITS: list[Trait] = [
    markup.heading, markup.high_heading, markup.follows_heading, markup.bold, markup.long_line,
    markup.later_line, markup.list_item, markup.nested_list_item, markup.cell, markup.header_cell,
    markup.corner_cell, markup.linked, markup.starts_with_link, markup.jumps, markup.image_before,
    markup.numbered, markup.in_margin, markup.in_aside, markup.in_header, markup.in_contents,
    markup.in_questions, markup.in_control, markup.in_caption, markup.in_main, markup.in_shop,
    wording.word_count, wording.figure, wording.digits, wording.year, wording.price, wording.step,
    wording.label, wording.question, wording.asks, wording.stock_heading, wording.closing, wording.advice,
    wording.pronoun, wording.award, wording.function_words, wording.gerund, wording.plural,
    wording.sentence, wording.introduces, wording.capitals, wording.proper, wording.echoed,
    wording.imperative, wording.coined, wording.announces,
    wording.discussed, wording.naming_cell, wording.under_name_header, wording.names_concept,
    wording.p_score, wording.title_share, wording.states_k, wording.after_title, wording.declared_item,
]  # fmt: skip
"""Of the block itself."""

TRAITS_ABOVE: list[Trait] = [
    wording.stock_heading, wording.closing, wording.advice, wording.asks, wording.award,
    wording.names_concept, wording.title_share, wording.states_k, wording.announces,
]  # fmt: skip
"""Of the heading that it stands under."""

TRAITS_BELOW: list[Trait] = [
    markup.image_after, markup.starts_with_link, markup.prose, wording.label, wording.subheading,
    wording.verdict,
]  # fmt: skip
"""Of any further block in its section."""

KEYS: list[Trait] = [
    markup.path, markup.look, markup.inline_path, markup.level, markup.section, markup.next_block,
    markup.second_block, markup.previous_block, wording.opening, wording.first_word, wording.separator,
]  # fmt: skip
"""The respects in which blocks may be alike."""

VALUE_NAMES = [
    *(trait.__name__ for trait in TRAITS),
    *(f"{trait.__name__}_above" for trait in TRAITS_ABOVE),
    *(f"{trait.__name__}_below" for trait in TRAITS_BELOW),
    "section_text",
    "section_blocks",
]
KEY_NAMES = [key.__name__ for key in KEYS]
# Kinds of markup are folded into this many; a prime spreads them evenly.
_KINDS = 47


def _own_values(page: BlockFeatures) -> Array:
    above = np.array([page[trait] for trait in TRAITS_ABOVE])[:, page.under] * (page.under >= 0)
    return np.vstack([[page[trait] for trait in TRAITS], above], dtype=np.float32).T.copy()


def _sums_before(page: BlockFeatures) -> Array:
    """For each block, and for the page's end: the text's length and each of TRAITS_BELOW so far."""
    sums = np.cumsum([page[trait] for trait in (markup.content_length, *TRAITS_BELOW)], axis=1, dtype=float)
    return np.vstack([np.zeros(len(sums)), sums.T])


def _kinds_before(page: BlockFeatures) -> Array:
    """For each block, and for the end of the page: how many blocks of each kind of markup came before."""
    kinds = page[markup.inline_path] * 3 + page[wording.label] + page[markup.image_before] * 2
    counts = np.zeros((len(page.blocks) + 1, _KINDS), dtype=np.int16)
    counts[np.arange(1, len(counts)), kinds % _KINDS] = 1
    return counts.cumsum(axis=0, dtype=np.int16)


def _keys(page: BlockFeatures) -> Array:
    return np.array([page[key] for key in KEYS], dtype=int).T.copy()


class Batch:
    """A *member* is one block in one group; a block that stands in two groups is two members."""

    def __init__(self, groups: Sequence[Sequence[Block]], page: BlockFeatures) -> None:
        self.page = page
        self.sizes = np.array([len(group) for group in groups])
        self.index = np.array([block.index for group in groups for block in group])
        """Each member's block."""
        self.lasts = np.cumsum(self.sizes) - 1
        self.firsts = self.lasts - self.sizes + 1
        self.group = np.repeat(np.arange(len(groups)), self.sizes)
        """Each member's group."""

    def of(self, trait: Trait) -> Array:
        """A trait, for each member."""
        return self.page[trait][self.index]

    def total(self, values: Array) -> Array:
        """The sum of the members' values, or rows of values, for each group."""
        return np.add.reduceat(values, self.firsts, dtype=np.float32)

    def mean(self, values: Array) -> Array:
        return (self.total(values).T / self.sizes.astype(np.float32)).T

    def most(self, values: Array) -> Array:
        return np.maximum.reduceat(values, self.firsts)

    def spread(self, values: Array) -> Array:
        """The mean distance from the mean, for each group."""
        return self.mean(np.abs(values - self.mean(values)[self.group]))

    def previous(self, values: Array) -> Array:
        """For each member, the value of the one before it in its group, else zero."""
        shifted = np.concatenate((values[-1:], values[:-1]))
        shifted[self.firsts] = 0
        return shifted

    def next(self, values: Array) -> Array:
        shifted = np.concatenate((values[1:], values[:1]))
        shifted[self.lasts] = 0
        return shifted

    @cached_property
    def places(self) -> Array:
        """How many members come before each in its group."""
        return np.arange(len(self.index)) - self.firsts[self.group]

    @cached_property
    def section_ends(self) -> Array:
        """Where each member's section ends: at the next member, or for a heading at the next of its level."""
        own, following = self.page.section_end[self.index], self.next(self.index)
        ends = np.where(self.of(markup.heading), np.minimum(own, following), following)
        # Little marks the end of the last, which is taken to be at most twice as long as the others.
        last = ends[self.lasts] = self.index[self.lasts]
        usual = (self.total(ends - self.index) / np.maximum(self.sizes - 1, 1)).astype(int)
        ends[self.lasts] = np.minimum(own[self.lasts], last + np.maximum(2 * usual, 1))
        return ends

    @cached_property
    def text_before(self) -> Array:
        """For each block of the page, and for its end, the length of the content before it."""
        return self.page[_sums_before][:, 0]

    @cached_property
    def section_text(self) -> Array:
        return self.text_before[self.section_ends] - self.text_before[self.index]

    @cached_property
    def values(self) -> Array:
        """A row for each member, with a column for each of VALUE_NAMES."""
        sums = self.page[_sums_before][:, 1:]
        below = sums[self.section_ends] > sums[self.index + 1]
        extent = [np.log1p(self.section_text) / 2 - 2, np.log(self.section_ends - self.index)]
        return np.hstack([self.of(_own_values), below, np.array(extent).T], dtype=np.float32)

    @cached_property
    def _makeup(self) -> Array:
        """For each member, which kinds of block its section has, as a vector of length one."""
        sums = self.page[_kinds_before]
        counts = np.sqrt((sums[self.section_ends] - sums[self.index + 1]).clip(0, 3), dtype=np.float32)
        makeup: Array = counts / (np.sqrt((counts * counts).sum(axis=1, keepdims=True)) + 1e-6)
        return makeup

    def typicality(self, weights: Array) -> Array:
        """For each member, the weighted mean cosine of its section's make-up with those of the others."""
        weighted = self._makeup * weights[:, None]
        others = self.total(weighted)[self.group] - weighted
        return (self._makeup * others).sum(axis=1) / (self.total(weights)[self.group] - weights + 1e-3)

    @cached_property
    def _kinds(self) -> Array:
        """For each member and key, a number that it shares with those of its group that have the same key."""
        keys = (self.of(_keys) * len(KEYS) + np.arange(len(KEYS))) * len(self.sizes) + self.group[:, None]
        return np.unique(keys.ravel(), return_inverse=True)[1].reshape(keys.shape)

    def alike(self, weights: Array) -> Array:
        """For each member and key, the weighted share of the others in its group that have the same key."""
        same = np.bincount(self._kinds.ravel(), np.repeat(weights, len(KEYS)))[self._kinds]
        others = self.total(weights)[self.group] - weights
        return ((same - weights[:, None]) / (others[:, None] + 1e-3)).astype(np.float32)
