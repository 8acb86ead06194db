"""Gradient-boosted trees, stored as plain data and evaluated with NumPy. Only training needs LightGBM."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from topkcrawler.lists.arrays import Array

Node = float | Sequence[Any]
"""A leaf's value, or [feature's name, threshold, node up to the threshold, node above it]."""

_DEEPEST = 64
# So many rows' branches fit the processor's cache.
_ROWS_AT_ONCE = 512


class _Level(NamedTuple):
    """The splits at one depth of all trees."""

    branches: Array
    """The branch that leads to each. The level before numbers its lower branches first, then its upper."""
    columns: Array
    thresholds: Array
    gains: Array
    """What each adds to the score of a row that is above its threshold."""


class Trees:
    """The score is the sum of the leaves that a row reaches.

    It is computed as the sum of each tree's first leaf, plus a gain for each upper branch that the row takes.
    Testing every split for all rows at once is several times as fast as following each row down.
    """

    def __init__(self, roots: Sequence[Node], names: Sequence[str]) -> None:
        self.roots = roots
        columns = {name: column for column, name in enumerate(names)}
        self._base = sum(map(_first_leaf, roots))
        self._levels: list[_Level] = []
        nodes = roots
        while splits := {at: node for at, node in enumerate(nodes) if not isinstance(node, float | int)}:
            features, thresholds, lower, upper = zip(*splits.values(), strict=True)
            gains = [_first_leaf(high) - _first_leaf(low) for low, high in zip(lower, upper, strict=True)]
            self._levels.append(
                _Level(
                    np.array(list(splits)),
                    np.array([columns[name] for name in features]),
                    np.array(thresholds, dtype=np.float32)[:, None],
                    np.array(gains, dtype=np.float32),
                )
            )
            nodes = lower + upper
        if len(self._levels) > _DEEPEST or not np.isfinite(self(np.zeros((1, len(names))))).all():
            raise ValueError("a tree is too deep, or a leaf is no number")

    def __call__(self, rows: Array) -> Array:
        scores = np.full(len(rows), self._base, dtype=np.float32)
        for start in range(0, len(rows), _ROWS_AT_ONCE):
            part = slice(start, start + _ROWS_AT_ONCE)
            values = np.ascontiguousarray(rows[part].T)
            taken = np.ones((len(self.roots), values.shape[1]), dtype=bool)
            for branches, columns, thresholds, gains in self._levels:
                reached = taken.take(branches, axis=0)
                above = reached & (values.take(columns, axis=0) > thresholds)
                scores[part] += gains @ above.astype(np.float32)
                taken = np.concatenate((reached ^ above, above))
        return scores


def _first_leaf(node: Node) -> float:
    while not isinstance(node, float | int):
        node = node[2]
    return node
