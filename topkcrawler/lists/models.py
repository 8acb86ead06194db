"""The ranker's models, run with NumPy alone: a small neural network, boosted trees, and their sum."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from topkcrawler.lists.arrays import Array

Node = float | Sequence[Any]
"""A leaf's value, or [feature's name, threshold, node up to the threshold, node above it]."""

_DEEPEST = 64
# So many rows' branches fit the processor's cache.
_ROWS_AT_ONCE = 256


@dataclass(frozen=True)
class Network:
    """score = x · w + b + Σ vᵢ · max(0, x · Wᵢ + cᵢ). With no hidden units it is a linear model."""

    weights: Array
    """A row for each feature: w, then each Wᵢ."""
    biases: Array
    """b, then each cᵢ."""
    outputs: Array
    """Each vᵢ."""

    def __call__(self, rows: Array) -> Array:
        units = rows @ self.weights + self.biases
        scores: Array = units[:, 0] + np.maximum(units[:, 1:], 0) @ self.outputs
        return scores

    def gradient(self, row: Array) -> Array:
        """The weight that each feature has for this row."""
        active = (row @ self.weights + self.biases)[1:] > 0
        return self.weights[:, 0] + self.weights[:, 1:] @ (self.outputs * active)

    def to_json(self, names: Sequence[str]) -> dict[str, Any]:
        def rounded(values: Array) -> Any:
            return values.astype(float).round(3).tolist()

        weights = {name: row for name, row in zip(names, rounded(self.weights), strict=True) if any(row)}
        return {"biases": rounded(self.biases), "outputs": rounded(self.outputs), "weights": weights}

    @classmethod
    def from_json(cls, data: Mapping[str, Any], names: Sequence[str]) -> Self:
        """A feature that the file does not name weighs nothing, so a file outlives new features."""
        nothing = [0.0] * len(data["biases"])
        weights = [data["weights"].get(name, nothing) for name in names]
        network = cls(
            *(np.array(part, dtype=np.float32) for part in (weights, data["biases"], data["outputs"]))
        )
        if not np.isfinite(network(np.ones((1, len(names))))).all():
            raise ValueError("a weight is no number")
        return network


class _Level(NamedTuple):
    """The splits at one depth of all trees."""

    branches: Array
    """The branch that leads to each. The level before numbers its lower branches first, then its upper."""
    tests: Array
    """The place of each one's test among the distinct tests."""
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
        tests: dict[tuple[int, float], int] = {}
        nodes = roots
        while splits := {at: node for at, node in enumerate(nodes) if not isinstance(node, float | int)}:
            features, thresholds, lower, upper = zip(*splits.values(), strict=True)
            gains = [_first_leaf(high) - _first_leaf(low) for low, high in zip(lower, upper, strict=True)]
            own = zip(map(columns.__getitem__, features), thresholds, strict=True)
            places = [tests.setdefault(test, len(tests)) for test in own]
            self._levels.append(_Level(np.array(list(splits)), np.array(places), np.array(gains, np.float32)))
            nodes = lower + upper
        self._columns = np.array([column for column, _ in tests], dtype=int)
        self._thresholds = np.array([threshold for _, threshold in tests], dtype=np.float32)[:, None]
        if len(self._levels) > _DEEPEST or not np.isfinite(self(np.zeros((1, len(names))))).all():
            raise ValueError("a tree is too deep, or a leaf is no number")

    def __call__(self, rows: Array) -> Array:
        scores = np.full(len(rows), self._base, dtype=np.float32)
        for start in range(0, len(rows), _ROWS_AT_ONCE):
            part = slice(start, start + _ROWS_AT_ONCE)
            passed = np.ascontiguousarray(rows[part].T).take(self._columns, axis=0) > self._thresholds
            taken = np.ones((len(self.roots), passed.shape[1]), dtype=bool)
            for branches, tests, gains in self._levels:
                reached = taken.take(branches, axis=0)
                above = reached & passed.take(tests, axis=0)
                scores[part] += gains @ above.astype(np.float32)
                taken = np.concatenate((reached ^ above, above))
        return scores


def _first_leaf(node: Node) -> float:
    while not isinstance(node, float | int):
        node = node[2]
    return node


@dataclass(frozen=True)
class Model:
    network: Network
    trees: Trees | None = None

    def __call__(self, rows: Array) -> Array:
        scores = self.network(rows)
        return scores + self.trees(rows) if self.trees else scores

    def to_json(self, names: Sequence[str]) -> dict[str, Any]:
        return self.network.to_json(names) | ({"trees": self.trees.roots} if self.trees else {})

    @classmethod
    def from_json(cls, data: Mapping[str, Any], names: Sequence[str]) -> Self:
        return cls(Network.from_json(data, names), Trees(data["trees"], names) if "trees" in data else None)


def weighed_features(data: Mapping[str, Any]) -> set[str]:
    """The names of the features that a stored model uses."""
    names, nodes = set(data["weights"]), list(data.get("trees", ()))
    while nodes:
        if not isinstance(node := nodes.pop(), float | int):
            names.add(node[0])
            nodes += node[2:]
    return names
