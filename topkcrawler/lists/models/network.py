"""A small neural network: a weight for each named feature, and a few hidden units beside them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from topkcrawler.lists.arrays import Array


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

        weights = dict(zip(names, rounded(self.weights), strict=True))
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
