"""Groups of one page's blocks, and the named values of their members.

A trait that is added to a list here can be weighed by both models, under its function's name.
"""

from collections.abc import Callable, Sequence
from functools import cached_property, partial

import numpy as np

from topkcrawler.lists.arrays import Array
from topkcrawler.lists.features.segments import Segments
from topkcrawler.lists.traits import markup, names, surroundings, wording
from topkcrawler.lists.traits.block_features import BlockFeatures, Trait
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
    wording.imperative, wording.announces,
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
    markup.link_lead, wording.short_name, wording.credits_author,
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

KEYS: dict[str, Trait] = {key.__name__: key for key in (
    markup.path, markup.look, markup.inline_path, markup.level, markup.section, markup.next_block,
    markup.second_block, markup.previous_block, wording.opening, wording.first_word, wording.separator,
    wording.letter_case, wording.ending, surroundings.sibling,
)}  # fmt: skip
"""The respects in which blocks may be alike."""

# Kinds of markup are folded into this many; a prime spreads them evenly.
_KINDS = 47


def _kinds_before(page: BlockFeatures) -> Array:
    """For each block, and for the end of the page: how many blocks of each kind of markup came before."""
    kinds = page[markup.inline_path] * 3 + page[wording.label] + page[markup.image_before] * 2
    counts = np.zeros((len(page.blocks) + 1, _KINDS), dtype=np.int16)
    counts[np.arange(1, len(counts)), kinds % _KINDS] = 1
    return counts.cumsum(axis=0, dtype=np.int16)


class Batch(Segments):
    def __init__(self, groups: Sequence[Sequence[Block]], page: BlockFeatures) -> None:
        super().__init__(np.array([len(group) for group in groups]))
        self.page = page
        self.index = np.array([block.index for group in groups for block in group])
        """Each member's block."""
        self._likeness: dict[Trait, Array] = {}
        self._shares: dict[Trait, Array] = {}

    def of(self, trait: Trait) -> Array:
        """A trait, for each member."""
        return self.page[trait][self.index]

    def share(self, trait: Trait) -> Array:
        """A trait's mean, for each group."""
        if trait not in self._shares:
            self._shares[trait] = self.mean(self.of(trait))
        return self._shares[trait]

    def likeness(self, key: Trait) -> Array:
        """For each member, the share of the others in its group that have the same key."""
        if key not in self._likeness:
            kinds = self.kinds(self.of(key).astype(int)[:, None])
            self._likeness[key] = self.alike(kinds, np.ones(len(self.index)))[:, 0]
        return self._likeness[key]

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

    def above(self, trait: Trait) -> Array:
        """For each member, a trait of the heading that it stands under."""
        under = self.page.under[self.index]
        return self.page[trait][under] * (under >= 0)

    def below(self, trait: Trait) -> Array:
        """For each member, whether a further block of its section has a trait."""
        sums = self.page.sum_before(trait)
        return sums[self.section_ends] > sums[self.index + 1]

    @property
    def text_before(self) -> Array:
        """For each block of the page, and for its end, the length of the content before it."""
        return self.page.sum_before(markup.content_length)

    @cached_property
    def section_text(self) -> Array:
        return self.text_before[self.section_ends] - self.text_before[self.index]

    @cached_property
    def makeup(self) -> Array:
        """For each member, which kinds of block its section has, as a vector of length one."""
        sums = self.page[_kinds_before]
        counts = np.minimum(sums[self.section_ends] - sums[self.index + 1], 3, dtype=np.float32)
        np.maximum(counts, 0, out=counts)
        makeup: Array = np.sqrt(counts) / (np.sqrt(counts @ np.ones(_KINDS, np.float32)) + 1e-6)[:, None]
        return makeup


VALUES: dict[str, Callable[[Batch], Array]] = {
    **{trait.__name__: partial(Batch.of, trait=trait) for trait in TRAITS},
    # Ranker files know this trait by another name.
    "coined": partial(Batch.of, trait=wording.starts_with_proper_noun),
    **{f"{trait.__name__}_above": partial(Batch.above, trait=trait) for trait in TRAITS_ABOVE},
    **{f"{trait.__name__}_below": partial(Batch.below, trait=trait) for trait in TRAITS_BELOW},
    "section_text": lambda batch: np.log1p(batch.section_text) / 2 - 2,
    "section_blocks": lambda batch: np.log(batch.section_ends - batch.index),
}
"""Each gives a number for every member."""
