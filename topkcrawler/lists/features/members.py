"""The features that tell a group's items from the blocks that only share their markup, such as "Conclusion".

An item is like the other items. So a first pass compares each member with its whole group, and a second
with the members that the first took for items.
"""

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple, Self

import numpy as np

from topkcrawler.lists.arrays import Array, probability
from topkcrawler.lists.features.batch import KEYS, VALUES, Batch
from topkcrawler.lists.features.segments import Segments
from topkcrawler.lists.models import Model
from topkcrawler.lists.traits import markup, wording
from topkcrawler.lists.traits.block_features import Trait

_OF_A_VALUE = ("has", "lacks")
_OF_A_KEY = ("odd", "items_of_same", "others_of_same")


def heading(batch: Batch) -> Array:
    return batch.of(markup.heading)


def bold(batch: Batch) -> Array:
    return batch.of(markup.bold)


def cell_or_list_item(batch: Batch) -> Array:
    return batch.of(markup.cell) + batch.of(markup.list_item)


def long_line(batch: Batch) -> Array:
    return batch.of(markup.long_line)


def stock_heading(batch: Batch) -> Array:
    return batch.of(wording.stock_heading)


def group_size(batch: Batch) -> Array:
    return (np.log(np.minimum(batch.sizes, 50)) / 2 - 1)[batch.group]


def near_start(batch: Batch) -> Array:
    return 1 / (1 + batch.places)


def near_end(batch: Batch) -> Array:
    return 1 / (batch.sizes[batch.group] - batch.places)


def far_from_previous(batch: Batch) -> Array:
    return np.log1p(batch.index - batch.previous(batch.section_ends)) / 2 * (batch.places > 0)


def far_from_next(batch: Batch) -> Array:
    return batch.next(far_from_previous(batch))


def in_sequence(batch: Batch) -> Array:
    numbers = batch.of(markup.number)
    before = batch.previous(numbers)
    follows = (np.abs(numbers - before) == 1) & (numbers * before > 0)
    return follows | batch.next(follows)


def _after(batch: Batch, trait: Trait) -> Array:
    """Whether a heading with the trait has come since the group's second member."""
    seen = np.cumsum(batch.page[trait] * batch.page[wording.subheading])[batch.index]
    return seen > seen[np.minimum(batch.firsts + 1, batch.lasts)][batch.group]


def after_closing(batch: Batch) -> Array:
    return _after(batch, wording.closing)


def after_stock_heading(batch: Batch) -> Array:
    return _after(batch, wording.stock_heading)


def before_announcement(batch: Batch) -> Array:
    """The next heading that announces the list comes after it, but before the group's middle."""
    seen = np.cumsum(batch.page[wording.announces])[batch.index]
    middle = seen[(batch.firsts + batch.lasts) // 2][batch.group]
    return middle - seen == 1


def repeats(batch: Batch) -> Array:
    """Another member starts with the same words."""
    return batch.likeness(wording.opening) > 0


_FIXED: list[Callable[[Batch], Array]] = [
    heading, bold, cell_or_list_item, long_line, stock_heading, group_size, near_start, near_end,
    far_from_previous, far_from_next, in_sequence, after_closing, after_stock_heading, before_announcement,
    repeats,
]  # fmt: skip
"""The features that are the same in every pass."""


class MemberLayout(NamedTuple):
    """The values and keys that are read of each member. Each gives several features."""

    values: Sequence[str]
    keys: Sequence[str]

    @classmethod
    def for_features(cls, names: Collection[str]) -> Self:
        """The smallest layout that has these features."""
        return cls(
            [value for value in VALUES if any(f"{prefix}_{value}" in names for prefix in _OF_A_VALUE)],
            [key for key in KEYS if any(f"{prefix}_{key}" in names for prefix in _OF_A_KEY)],
        )

    @property
    def features(self) -> list[str]:
        return [
            *(f"{prefix}_{value}" for prefix in _OF_A_VALUE for value in self.values),
            *(f"{prefix}_{key}" for prefix in _OF_A_KEY for key in self.keys),
            *(feature.__name__ for feature in (*_FIXED, *_RELATIVE)),
        ]


class Members(Segments):
    """All that the passes need to know of some groups. It holds no page, so training can keep it."""

    def __init__(self, sizes: Array, values: Array, keys: Array, makeup: Array, fixed: Array) -> None:
        super().__init__(sizes)
        self.values, self.keys, self.makeup, self.fixed = values, keys, makeup, fixed
        self._kinds = self.kinds(keys)

    @classmethod
    def of(cls, batch: Batch, layout: MemberLayout) -> Self:
        def table(columns: list[Array], dtype: type) -> Array:
            return np.array(columns, dtype=dtype).reshape(len(columns), len(batch.index)).T.copy()

        values = table([VALUES[name](batch) for name in layout.values], np.float32)
        keys = table([batch.of(KEYS[name]) for name in layout.keys], int)
        fixed = table([feature(batch) for feature in _FIXED], np.float32)
        return cls(batch.sizes, values, keys, batch.makeup, fixed)

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        arrays = ((each.sizes, each.values, each.keys, each.makeup, each.fixed) for each in parts)
        return cls(*map(np.concatenate, zip(*arrays, strict=True)))

    def features(self, log_odds: Array | None) -> Array:
        """For each member, its layout's features. `log_odds` are those of the last pass."""
        likely = np.ones(len(self.group), np.float32) if log_odds is None else probability(log_odds)
        weights = _weights(likely)
        usual = self.total(self.values * weights[:, None]) / self.total(weights)[:, None]
        excess = self.values - usual[self.group]
        has = np.maximum(excess, 0)
        alike = self.alike(self._kinds, weights)
        others = np.array([feature(self, likely) for feature in _RELATIVE])
        odd = self.most(alike)[self.group] - alike
        return np.hstack(
            [has, has - excess, odd, *self._of_its_kind(likely), self.fixed, others.T], dtype=np.float32
        )

    def _of_its_kind(self, likely: Array) -> tuple[Array, Array]:
        """For each key: how far the others with the same one are items, from -1 to 1, and their number."""
        kinds, votes = self._kinds, 2 * likely - 1
        others = np.bincount(kinds.ravel())[kinds] - 1
        sums = np.bincount(kinds.ravel(), np.repeat(votes, kinds.shape[1]))[kinds] - votes[:, None]
        return sums / (others + 0.5), np.log1p(others) / 2

    def log_odds(self, passes: Sequence[Model]) -> Array:
        """For each member, the log-odds that it is an item, if its group holds the list."""
        log_odds = passes[0](self.features(None))
        for model in passes[1:]:
            log_odds = model(self.features(log_odds))
        return log_odds


def _weights(likely: Array) -> Array:
    """How much each member counts in what is usual for its group."""
    return likely**2 + np.float32(1e-3)


def atypical_section(members: Members, likely: Array) -> Array:
    typical = members.typicality(members.makeup, _weights(likely))
    return 2 * (members.most(typical)[members.group] - typical)


def previous_is_item(members: Members, likely: Array) -> Array:
    return members.previous(likely)


def next_is_item(members: Members, likely: Array) -> Array:
    return members.next(likely)


def both_neighbours_are_items(members: Members, likely: Array) -> Array:
    return members.previous(likely) * members.next(likely)


def second_previous_is_item(members: Members, likely: Array) -> Array:
    return members.previous(members.previous(likely))


def second_next_is_item(members: Members, likely: Array) -> Array:
    return members.next(members.next(likely))


def other_items(members: Members, likely: Array) -> Array:
    return np.log1p((members.total(likely)[members.group] - likely).clip(0)) / 2


def between_items(members: Members, likely: Array) -> Array:
    before = np.cumsum(likely, dtype=float) - likely
    before -= before[members.firsts][members.group]
    return np.minimum(before, members.total(likely)[members.group] - before - likely).clip(0, 2) / 2


_RELATIVE: list[Callable[[Members, Array], Array]] = [
    atypical_section, previous_is_item, next_is_item, between_items, both_neighbours_are_items,
    second_previous_is_item, second_next_is_item, other_items,
]  # fmt: skip
"""The features that depend on how likely the last pass found each member."""
