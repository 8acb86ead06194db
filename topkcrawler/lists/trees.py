"""Gradient-boosted trees, stored as plain data and evaluated with NumPy. Only training needs LightGBM."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from topkcrawler.lists.arrays import Array

Node = float | Sequence[Any]
"""A leaf's value, or [feature's name, threshold, node up to the threshold, node above it]."""

_DEEPEST = 64


class Trees:
    """The score is the sum of the leaves that a row reaches."""

    def __init__(self, roots: Sequence[Node], names: Sequence[str]) -> None:
        self.roots = roots
        columns = {name: column for column, name in enumerate(names)}
        # Breadth first, so that a node's two children lie side by side. A leaf is its own lower child.
        nodes = [(root, 0) for root in roots]
        table: list[tuple[float, ...]] = []
        for node, depth in nodes:
            if isinstance(node, float | int):
                table.append((0, np.inf, node, len(table)))
            else:
                name, threshold, low, high = node
                table.append((columns[name], threshold, 0, len(nodes)))
                nodes += [(low, depth + 1), (high, depth + 1)]
        self._depth = nodes[-1][1] if nodes else 0
        parts = np.array(table, dtype=float).reshape(-1, 4).T
        self._columns, self._lower = parts[0].astype(np.intp), parts[3].astype(np.intp)
        self._thresholds, self._values = parts[1].astype(np.float32), parts[2].astype(np.float32)
        if self._depth > _DEEPEST or not np.isfinite(self._values).all():
            raise ValueError("a tree is too deep, or a leaf is no number")

    def __call__(self, rows: Array) -> Array:
        """All rows descend all trees together, level by level."""
        values, starts = rows.ravel(), np.arange(len(rows))[:, None] * rows.shape[1]
        nodes = np.broadcast_to(np.arange(len(self.roots)), (len(rows), len(self.roots)))
        for _ in range(self._depth):
            above = values.take(self._columns.take(nodes) + starts) > self._thresholds.take(nodes)
            nodes = self._lower.take(nodes) + above
        return self._values.take(nodes).sum(axis=1)
