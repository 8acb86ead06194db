"""Fits the picker's models: the shortlist of groups, and the passes over their members."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from topkcrawler.lists.arrays import Array
from topkcrawler.lists.candidates.candidate import Candidate
from topkcrawler.lists.candidates.picker import Picker
from topkcrawler.lists.features.batch import Batch
from topkcrawler.lists.features.members import MemberLayout, Members
from topkcrawler.lists.losses import logistic_loss
from topkcrawler.lists.models import Model
from topkcrawler.lists.traits.block_features import BlockFeatures
from topkcrawler.page.blocks import Block
from topkcrawler.training.ranker.augmentation import OTHER_K, UNTITLED, Example
from topkcrawler.training.ranker.fitting import fit_network, fit_trees, in_order, scaled

_PASSES = 2
_TREES = 100
_LEAST_SHARE_OF_THE_BEST = 0.6
_SAME_NAME = 0.5

# Where the weights start, and what the penalty pulls them to.
_PRIORS = {
    "has_stock_heading": -3, "stock_heading": -1, "has_closing": -1.5, "has_question": -1.5, "has_asks": -1.5,
    "has_in_margin": -2, "has_announces": -2, "has_header_cell": -2, "has_corner_cell": -2,
    "lacks_after_title": -2, "has_stock_heading_above": -1, "in_sequence": 1.5, "lacks_declared_item": -1.5,
    "has_sponsored": -3,
}  # fmt: skip

Holders = dict[tuple[Block, ...], list[int]]
"""The groups that hold a clean copy of the list, each with the places of its items."""


class MemberRows(NamedTuple):
    members: Members
    is_item: Array
    weights: Array


class PickerRows(NamedTuple):
    fold: int
    form: str
    groups: Array
    worth_reading: Array
    """For each group, whether it holds the list or, as awards above names do, heads it."""
    members: MemberRows | None

    @property
    def has_list(self) -> bool:
        return self.members is not None


def picker_rows(example: Example, layout: MemberLayout) -> PickerRows | None:
    """None where no group is worth reading."""
    if example.form == UNTITLED or not example.grader.names:
        return None
    grader, holders = example.grader, _holders(example)
    worth_reading = [
        blocks in holders or grader.grade(Candidate(grader.outline, blocks, [])) > 0
        for blocks in example.groups.rules
    ]
    if not any(worth_reading):
        return None
    members = _member_rows(example, holders, layout) if holders and example.form != OTHER_K else None
    return PickerRows(example.fold, example.form, example.groups.features, np.array(worth_reading), members)


def _holders(example: Example) -> Holders:
    grader = example.grader
    found = {blocks: places for blocks in example.groups.rules if (places := grader.places_in(blocks))}
    grades = [
        grader.grade(Candidate(grader.outline, [blocks[place] for place in places], []))
        for blocks, places in found.items()
    ]
    least = _LEAST_SHARE_OF_THE_BEST * max(grades, default=0)
    return dict(each for each, grade in zip(found.items(), grades, strict=True) if grade > least)


def _member_rows(example: Example, holders: Holders, layout: MemberLayout) -> MemberRows:
    grader = example.grader
    is_item = np.concatenate([np.isin(range(len(blocks)), places) for blocks, places in holders.items()])
    # A page weighs the same however many groups hold its list, and a long list no more than one of 20.
    weights = np.array([min(1, 20 / len(blocks)) / len(holders) for blocks in holders for _ in blocks])
    # A second line with an item's name is neither right nor wrong.
    named = np.array([max(grader.matches(block)) > _SAME_NAME for blocks in holders for block in blocks])
    page = BlockFeatures(grader.outline, example.title, grader.taxonomy, holders)
    return MemberRows(Members.of(Batch(list(holders), page), layout), is_item, weights * (is_item | ~named))


def fit_picker(examples: Sequence[PickerRows], layout: MemberLayout) -> Picker:
    members = [each.members for each in examples if each.members]
    return Picker(_fit_shortlist(examples), layout, _fit_members(members, layout.features))


def _fit_shortlist(examples: Sequence[PickerRows]) -> Model:
    truth = np.concatenate([each.worth_reading for each in examples])
    # To lose a page's only good group is far worse than to keep a bad one.
    weights = [np.where(each.worth_reading, 2 / each.worth_reading.sum(), 0.1) for each in examples]
    rows = np.vstack([each.groups for each in examples])
    return Model(
        fit_network(rows, logistic_loss(truth, np.concatenate(weights)), 1, hidden=11, hidden_penalty=1)
    )


def _fit_members(examples: Sequence[MemberRows], names: Sequence[str]) -> list[Model]:
    """Each pass is the mean of a network and of boosted trees."""
    members = Members.joined([each.members for each in examples])
    is_item, weights = (np.concatenate(each) for each in list(zip(*examples, strict=True))[1:])
    loss, prior = logistic_loss(is_item, weights), in_order(_PRIORS, names)
    passes: list[Model] = []
    for _ in range(_PASSES):
        rows = members.features(members.log_odds(passes) if passes else None)
        network = fit_network(rows, loss, 8, hidden=7, hidden_penalty=8, steps=40, prior=prior)
        passes.append(Model(scaled(network, 0.5), fit_trees(rows, names, loss, _TREES, 0.5)))
    return passes
