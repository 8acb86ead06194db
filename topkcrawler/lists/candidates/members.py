"""Tells a group's items from the blocks that only share their markup, such as "Conclusion".

An item is like the other items. So a first pass compares each member with its whole group, and a second
with the members that the first took for items.
"""

from collections.abc import Callable, Sequence

import numpy as np

from topkcrawler.lists.arrays import Array, probability
from topkcrawler.lists.features import markup, wording
from topkcrawler.lists.features.batch import KEY_NAMES, VALUE_NAMES, Batch
from topkcrawler.lists.features.blocks import Trait
from topkcrawler.lists.network import Network


def _weights(likely: Array) -> Array:
    """How much each member counts in what is usual for its group."""
    return likely**2 + np.float32(1e-3)


def heading(batch: Batch, likely: Array) -> Array:
    return batch.of(markup.heading)


def bold(batch: Batch, likely: Array) -> Array:
    return batch.of(markup.bold)


def cell_or_list_item(batch: Batch, likely: Array) -> Array:
    return batch.of(markup.cell) + batch.of(markup.list_item)


def long_line(batch: Batch, likely: Array) -> Array:
    return batch.of(markup.long_line)


def stock_heading(batch: Batch, likely: Array) -> Array:
    return batch.of(wording.stock_heading)


def group_size(batch: Batch, likely: Array) -> Array:
    return (np.log(np.minimum(batch.sizes, 50)) / 2 - 1)[batch.group]


def near_start(batch: Batch, likely: Array) -> Array:
    return 1 / (1 + batch.places)


def near_end(batch: Batch, likely: Array) -> Array:
    return 1 / (batch.sizes[batch.group] - batch.places)


def far_from_previous(batch: Batch, likely: Array) -> Array:
    return np.log1p(batch.index - batch.previous(batch.section_ends)) / 2 * (batch.places > 0)


def far_from_next(batch: Batch, likely: Array) -> Array:
    return batch.next(far_from_previous(batch, likely))


def in_sequence(batch: Batch, likely: Array) -> Array:
    numbers = batch.of(markup.number)
    before = batch.previous(numbers)
    follows = (np.abs(numbers - before) == 1) & (numbers * before > 0)
    return follows | batch.next(follows)


def _after(batch: Batch, trait: Trait) -> Array:
    """Whether a heading with the trait has come since the group's second member."""
    seen = np.cumsum(batch.page[trait] * batch.page[wording.subheading])[batch.index]
    return seen > seen[np.minimum(batch.firsts + 1, batch.lasts)][batch.group]


def after_closing(batch: Batch, likely: Array) -> Array:
    return _after(batch, wording.closing)


def after_stock_heading(batch: Batch, likely: Array) -> Array:
    return _after(batch, wording.stock_heading)


def before_announcement(batch: Batch, likely: Array) -> Array:
    """The next heading that announces the list comes after it, but before the group's middle."""
    seen = np.cumsum(batch.page[wording.announces])[batch.index]
    middle = seen[(batch.firsts + batch.lasts) // 2][batch.group]
    return middle - seen == 1


def atypical_section(batch: Batch, likely: Array) -> Array:
    typical = batch.typicality(_weights(likely))
    return 2 * (batch.most(typical)[batch.group] - typical)


def previous_is_item(batch: Batch, likely: Array) -> Array:
    return batch.previous(likely)


def next_is_item(batch: Batch, likely: Array) -> Array:
    return batch.next(likely)


def between_items(batch: Batch, likely: Array) -> Array:
    before = np.cumsum(likely) - likely
    before -= before[batch.firsts][batch.group]
    return np.minimum(before, batch.total(likely)[batch.group] - before - likely).clip(0, 2) / 2


_FEATURES: list[Callable[[Batch, Array], Array]] = [
    heading, bold, cell_or_list_item, long_line, stock_heading, group_size, near_start, near_end,
    far_from_previous, far_from_next, in_sequence, after_closing, after_stock_heading,
    atypical_section, before_announcement, previous_is_item, next_is_item, between_items,
]  # fmt: skip

MEMBER_FEATURES = [
    *(f"has_{name}" for name in VALUE_NAMES),
    *(f"lacks_{name}" for name in VALUE_NAMES),
    *(f"odd_{name}" for name in KEY_NAMES),
    "repeats",
    *(feature.__name__ for feature in _FEATURES),
]
_OPENING = KEY_NAMES.index("opening")


def member_features(batch: Batch, odds: Array | None) -> Array:
    """A row for each member, with a column for each of MEMBER_FEATURES. `odds` are the last pass's."""
    likely = np.ones(len(batch.index), np.float32) if odds is None else probability(odds)
    weights = _weights(likely)
    usual = batch.total(batch.values * weights[:, None]) / batch.total(weights)[:, None]
    excess = batch.values - usual[batch.group]
    has = np.maximum(excess, 0)
    alike = batch.alike(weights)
    others = np.array([alike[:, _OPENING] > 1e-5, *(feature(batch, likely) for feature in _FEATURES)])
    return np.hstack([has, has - excess, batch.most(alike)[batch.group] - alike, others.T], dtype=np.float32)


def item_odds(batch: Batch, passes: Sequence[Network]) -> Array:
    """For each member, the log-odds that it is an item, if its group holds the list."""
    odds = passes[0](member_features(batch, None))
    for network in passes[1:]:
        odds = network(member_features(batch, odds))
    return odds
