"""Groups of one page's blocks, with each member's traits.

A trait that is added to a list here becomes a feature of both models, under its function's name.
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from topkcrawler.lists.arrays import Array
from topkcrawler.lists.features import markup, names, surroundings, wording
from topkcrawler.lists.features.blocks import BlockFeatures, Trait
from topkcrawler.lists.features.segments import Segments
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
    markup.all_bold, markup.top_heading, wording.under_concept_header, wording.beside_concept_header,
    wording.names_one, wording.opens_with_award, wording.calendar, wording.file_name, wording.two_parts,
    wording.common_words,
    names.name_words, names.opens_with_name, names.name_recurs_below, names.name_is_local,
    names.named_in_table, names.named_in_heading, names.named_in_line, names.named_in_prose,
    names.name_is_shared, names.names_other_sections,
    surroundings.recurring_lead, surroundings.links_away, surroundings.teaser, surroundings.sponsored,
    surroundings.before_body, surroundings.after_body, surroundings.child_headings, surroundings.child_names,
    surroundings.bare_heading, surroundings.only_child,
]  # fmt: skip
"""Of the block itself."""

TRAITS_ABOVE: list[Trait] = [
    wording.stock_heading, wording.closing, wording.advice, wording.asks, wording.award,
    wording.names_concept, wording.title_share, wording.states_k, wording.announces,
]  # fmt: skip
"""Of the heading that it stands under."""

TRAITS_BELOW: list[Trait] = [
    markup.image_after, markup.starts_with_link, markup.prose, wording.label, wording.subheading,
    wording.verdict, surroundings.recurring_lead, surroundings.sum_of_money, surroundings.links_away,
    surroundings.in_list, surroundings.in_table,
]  # fmt: skip
"""Of any further block in its section."""

KEYS: list[Trait] = [
    markup.path, markup.look, markup.inline_path, markup.level, markup.section, markup.next_block,
    markup.second_block, markup.previous_block, wording.opening, wording.first_word, wording.separator,
    wording.letter_case, wording.ending, surroundings.sibling,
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


class Batch(Segments):
    def __init__(self, groups: Sequence[Sequence[Block]], page: BlockFeatures) -> None:
        super().__init__(np.array([len(group) for group in groups]))
        self.page = page
        self.index = np.array([block.index for group in groups for block in group])
        """Each member's block."""

    def of(self, trait: Trait) -> Array:
        """A trait, for each member."""
        return self.page[trait][self.index]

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
    def makeup(self) -> Array:
        """For each member, which kinds of block its section has, as a vector of length one."""
        sums = self.page[_kinds_before]
        counts = np.sqrt((sums[self.section_ends] - sums[self.index + 1]).clip(0, 3), dtype=np.float32)
        makeup: Array = counts / (np.sqrt((counts * counts).sum(axis=1, keepdims=True)) + 1e-6)
        return makeup

    @property
    def keys(self) -> Array:
        """A row for each member, with a column for each of KEY_NAMES."""
        return self.of(_keys)
