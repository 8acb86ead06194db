"""The minimum description length of a clustering, and TEXT-MDL, which merges clusters while that falls.

The matrix of essential paths is written as M_E = M_T · M_D + M_Δ: each cluster's template, each page's
cluster, and the exceptions.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from topkcrawler.templates.methods.path_matrix import Indexes, PathMatrix, group_by_label, path_counts

MOST_PAGES = 2000
"""TEXT-MDL weighs every pair of clusters."""


class Description(NamedTuple):
    templates: list[Indexes]
    """The paths of each cluster's template."""
    cost: float
    """In bits: N·H(M_T) + |D|·log|D| + N·H(M_Δ), for matrices of N cells and |D| pages."""


def describe(matrix: PathMatrix, clusters: Sequence[Indexes]) -> Description:
    """A path is in a template where listing the pages without it is shorter than listing those with it."""
    templates = []
    extra = missing = 0
    for pages in clusters:
        paths, counts = path_counts(matrix.essential, pages)
        kept = counts >= len(pages) - counts + 1
        templates.append(paths[kept])
        extra += int(counts[~kept].sum())
        missing += int((len(pages) - counts[kept]).sum())
    cells = len(np.unique(matrix.essential.indices)) * len(matrix)
    model = _bits(cells, sum(map(len, templates))) + len(matrix) * math.log2(len(matrix))
    return Description(templates, model + _bits(cells, extra, missing))


def _bits(cells: int, *counts: int) -> float:
    """N·H of a matrix that holds these counts of its values other than 0."""
    return sum(count * math.log2(cells / count) for count in (*counts, cells - sum(counts)) if count)


def cluster(matrix: PathMatrix) -> list[Indexes]:
    """Merge the pair of clusters that shortens the description most, until none does."""
    merger = _Merger(matrix)
    # Two single pages save one entry for each path that they share.
    gains = (matrix.essential @ matrix.essential.T).toarray()
    np.fill_diagonal(gains, 0)
    while True:
        kept, gone = divmod(int(gains.argmax()), len(matrix))
        if gains[kept, gone] <= 0:
            return group_by_label(merger.labels)
        gains[kept] = gains[:, kept] = merger.merge(kept, gone)
        gains[gone] = gains[:, gone] = 0


def _entries(counts: NDArray[np.integer], pages: NDArray[np.integer] | int) -> NDArray[np.integer]:
    """A linear stand-in for the cost of a path on `counts` of some pages: its entries in M_T and M_Δ."""
    return np.asarray(np.minimum(counts, pages - counts + 1))


class _Merger:
    """The clusters so far, as triples: a cluster, a path, and how many of the cluster's pages have it."""

    def __init__(self, matrix: PathMatrix) -> None:
        self.labels = np.arange(len(matrix))
        self._width = len(matrix.ids)
        self._sizes = np.ones(len(matrix), dtype=np.int32)
        self._costs = np.diff(matrix.essential.indptr)
        self._owners = np.repeat(self.labels, self._costs)
        self._paths = matrix.essential.indices
        self._counts = np.ones(len(self._paths), dtype=np.int32)

    def merge(self, kept: int, gone: int) -> NDArray[np.float64]:
        """Merge two clusters, and give what merging the new one with each other would save."""
        self.labels[self.labels == gone] = kept
        size = int(self._sizes[kept] + self._sizes[gone])
        self._sizes[kept], self._sizes[gone] = size, 0
        ours = (self._owners == kept) | (self._owners == gone)
        counts = np.bincount(self._paths[ours], self._counts[ours], self._width).astype(np.int32)
        paths = np.flatnonzero(counts)
        self._costs[kept] = _entries(counts[paths], size).sum()
        self._owners = np.append(self._owners[~ours], np.full(len(paths), kept))
        self._paths = np.append(self._paths[~ours], paths)
        self._counts = np.append(self._counts[~ours], counts[paths])

        # A union costs what our paths alone would in a cluster of its size, plus what the other's add.
        sizes, size_of = np.unique(self._sizes, return_inverse=True)
        alone = _entries(counts[paths], size + sizes[:, None]).sum(axis=1)[size_of]
        union, before = size + self._sizes[self._owners], counts[self._paths]
        added = _entries(before + self._counts, union) - _entries(before, union)
        gains = self._costs[kept] + self._costs - alone - np.bincount(self._owners, added, len(self._sizes))
        gains[self._sizes == 0] = gains[kept] = 0
        return np.asarray(gains)
