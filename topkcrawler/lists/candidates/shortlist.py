"""A quick first look at a page's groups, so that only the few that may hold the list are read closely."""

from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import accumulate

import numpy as np

from topkcrawler.lists.arrays import Array
from topkcrawler.lists.candidates.candidate import MAX_ITEMS
from topkcrawler.lists.candidates.grouping_rules import (
    NARROWINGS,
    RULES,
    Group,
    after_lone_number,
    continued,
    number_run,
)
from topkcrawler.lists.models import Model
from topkcrawler.lists.outline import Outline
from topkcrawler.page.blocks import Block
from topkcrawler.page.zones import Zone

Proposals = dict[tuple[Block, ...], list[str]]
"""Distinct groups, with the names of the rules that proposed each."""

_MOST_KEPT = 32
_LEAST_KEPT = 8
_ODDS_BELOW_THE_BEST = 6.5
# A bound on the work that a huge page can cause.
_MOST_MEMBERS = 8 * MAX_ITEMS


class Groups:
    """Every group of a page that is long enough to be its list."""

    def __init__(self, outline: Outline, k: int | None, partial: bool = False) -> None:
        self.outline, self.k, self.partial = outline, k, partial
        self.shortest = 2 if partial else max(min(k, 3), int(min(k, 30) * 0.4)) if k else 3
        self.rules: Proposals = {}
        for rule in RULES:
            for group in rule(outline):
                if len(group) >= self.shortest:
                    self._add(group, rule.__name__)
        for narrow in NARROWINGS:
            for blocks in [blocks for blocks in self.rules if len(blocks) > self.shortest]:
                for part in narrow(blocks, outline):
                    if self.shortest <= len(part) < len(blocks):
                        self._add(part, narrow.__name__)
        for group in continued(outline, k) if k else ():
            self._add(group, continued.__name__)
        self.sizes = np.array([len(blocks) for blocks in self.rules])

    def _add(self, group: Group, rule: str) -> None:
        # One block past the limit is enough to refuse the list, should it win.
        rules = self.rules.setdefault(tuple(group[: MAX_ITEMS + 1]), [])
        if rule not in rules:
            rules.append(rule)

    @cached_property
    def ends(self) -> Array:
        """The index of each group's first, second and last block."""
        return np.array(
            [
                (blocks[0].index, blocks[min(1, len(blocks) - 1)].index, blocks[-1].index)
                for blocks in self.rules
            ]
        )

    def share(self, trait: Callable[[Block], float]) -> Array:
        """The mean of a trait over each group's first, middle and last block, which stand for all."""
        return (
            np.array(
                [
                    trait(blocks[0]) + trait(blocks[len(blocks) // 2]) + trait(blocks[-1])
                    for blocks in self.rules
                ]
            )
            / 3
        )

    @cached_property
    def features(self) -> Array:
        """A row for each group, with a column for each of GROUP_FEATURES."""
        return np.array([feature(self) for feature in _FEATURES], dtype=np.float32).T

    def shortlist(self, model: Model, narrow: bool) -> Proposals:
        """The best few groups and, unless it is `narrow`, those that score nearly as well as the first."""
        scores = model(self.features)
        order = np.argsort(-scores, kind="stable")[: _LEAST_KEPT if narrow else _MOST_KEPT]
        close = max(_LEAST_KEPT, int((scores[order] > scores.max() - _ODDS_BELOW_THE_BEST).sum()))
        groups = list(self.rules)
        kept = [groups[place] for place in order[:close]]
        totals = accumulate(map(len, kept))
        return {
            blocks: self.rules[blocks]
            for blocks, total in zip(kept, totals, strict=True)
            if total <= _MOST_MEMBERS
        }


def length(groups: Groups) -> Array:
    return np.log(groups.sizes) - 2


def very_short(groups: Groups) -> Array:
    return groups.sizes < 4


def has_k_items(groups: Groups) -> Array:
    return groups.sizes == (groups.k or 0)


def short_of_k(groups: Groups) -> Array:
    return np.sqrt(np.log((groups.k or 1) / groups.sizes).clip(0))


def beyond_k(groups: Groups) -> Array:
    return np.log(groups.sizes / (groups.k or 12)).clip(0)


def text_spanned(groups: Groups) -> Array:
    zones = groups.outline.zones
    before = np.cumsum(
        [0 if zones[block.index] & Zone.BOILERPLATE else len(block.text) for block in groups.outline.blocks]
    )
    span = (before[groups.ends[:, 2]] - before[groups.ends[:, 0]]) * groups.sizes / (groups.sizes - 0.99)
    return np.log(span / max(before[-1], 1) + 0.01).clip(None, 0) / 2


def even_start(groups: Groups) -> Array:
    """Its first two blocks are about as far apart as the others."""
    first, second, last = groups.ends.T
    return -np.abs(np.log((second - first + 1) / ((last - first) / (groups.sizes - 0.99) + 1)))


def rules_agree(groups: Groups) -> Array:
    return np.log([len(rules) for rules in groups.rules.values()])


def heading(groups: Groups) -> Array:
    return groups.share(lambda block: block.level > 0)


def bold(groups: Groups) -> Array:
    return groups.share(groups.outline.bold_leads.__contains__)


def numbered(groups: Groups) -> Array:
    return groups.share(
        lambda block: block.marker is not None or (block.number is not None and block.number.marked)
    )


def counted_off(groups: Groups) -> Array:
    """A rule that follows the page's numbers proposed it."""
    counting = {number_run.__name__, after_lone_number.__name__}
    return np.array([not counting.isdisjoint(rules) for rules in groups.rules.values()])


def first_cell(groups: Groups) -> Array:
    cells = groups.outline.cells
    return groups.share(lambda block: block in cells and cells[block].column < 3)


def list_item(groups: Groups) -> Array:
    return groups.share(lambda block: block.list_item is not None)


def long_line(groups: Groups) -> Array:
    return groups.share(lambda block: len(block.text) > 100)


def wordless(groups: Groups) -> Array:
    return groups.share(lambda block: not (block.number or block.text[0].isalpha()) or block.text[-1] in ":?")


def repeated(groups: Groups) -> Array:
    occurrences = groups.outline.occurrences
    return groups.share(lambda block: occurrences[block.path, block.text] > 1)


def in_margin(groups: Groups) -> Array:
    zones, margin = groups.outline.zones, Zone.ASIDE | Zone.RELATED | Zone.CONTROL | Zone.QUESTIONS
    return groups.share(lambda block: zones[block.index] & margin > 0)


_FEATURES: Sequence[Callable[[Groups], Array]] = [
    length, very_short, has_k_items, short_of_k, beyond_k, text_spanned, even_start, rules_agree, heading,
    bold, numbered, counted_off, first_cell, list_item, long_line, wordless, repeated, in_margin,
]  # fmt: skip
GROUP_FEATURES = [feature.__name__ for feature in _FEATURES]
