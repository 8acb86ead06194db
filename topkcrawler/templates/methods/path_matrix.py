"""The matrix of pages against paths, which every method starts from, and its essential part."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from topkcrawler.templates.pages.paths import Extents, Kind, PathIds, kinds

Indexes = NDArray[np.intp]
"""Rows (pages) or columns (paths) of the matrix."""

_LEAST_SUPPORT = 2


class PathMatrix:
    """Which page has which path.

    A path that one page alone has is left out: it is in no template. A name stays, because a
    page with another name differs from a page with none.
    """

    def __init__(
        self, pages: Sequence[PathIds], originals: Sequence[int] = (), extents: Sequence[Extents] = ()
    ) -> None:
        """`originals` gives for each page the first that it is a copy of, or else the page itself."""
        self._pages = pages
        self._extents = extents or [np.ones(len(page), dtype=np.float16) for page in pages]
        self._originals = np.array(originals or range(len(pages)))
        ids, supports = np.unique(np.concatenate(pages), return_counts=True)
        shared = (supports >= _LEAST_SUPPORT) | (kinds(ids) == Kind.NAME)
        self.ids: PathIds = ids[shared]
        """The path of each column."""
        self.supports: Indexes = supports[shared]
        """How many pages have each path."""
        self.kinds = kinds(self.ids)
        self.markup_sizes = np.array([np.count_nonzero(kinds(page) <= Kind.CLASS) for page in pages])
        """How many element and class paths each page has, shared or not."""
        self.cells = _matrix([indexes_in(page, self.ids) for page in pages], len(self.ids))
        self.extents: Extents = np.concatenate(
            [
                extents[indexes_in(self.ids[paths], page)]
                for page, paths, extents in zip(pages, rows(self.cells), self._extents, strict=True)
            ]
        )
        """The extent of each filled cell, in the order of `cells.indices`."""
        self.essential = _matrix([self._essential(paths) for paths in rows(self.cells)], len(self.ids))
        """The paper's M_E, transposed."""

    def __len__(self) -> int:
        return len(self.markup_sizes)

    def without_copies(self) -> tuple["PathMatrix", Indexes]:
        """The matrix of the originals, and the row in it of each page."""
        originals, places = np.unique(self._originals, return_inverse=True)
        if len(originals) == len(self):
            return self, places
        pages, extents = [self._pages[i] for i in originals], [self._extents[i] for i in originals]
        return PathMatrix(pages, extents=extents), places

    def _essential(self, paths: Indexes) -> Indexes:
        """Those of a page's paths whose support reaches the most common support among them."""
        paths = paths[self.supports[paths] >= _LEAST_SUPPORT]
        supports = self.supports[paths]
        values, counts = np.unique(supports, return_counts=True)
        return paths[supports >= values[counts.argmax()]] if len(paths) else paths


def indexes_in(wanted: NDArray[np.integer], ordered: NDArray[np.integer]) -> Indexes:
    """The places in a sorted array of those wanted values that it holds."""
    places = np.searchsorted(ordered, wanted)
    inside = places < len(ordered)
    return np.compress(ordered[places[inside]] == wanted[inside], places[inside])


def rows(matrix: csr_array) -> list[Indexes]:
    """The filled columns of each row."""
    return np.split(matrix.indices, matrix.indptr[1:-1])


def filled_cells(matrix: csr_array, pages: Indexes) -> Indexes:
    """The places in `matrix.indices` of these pages' paths."""
    return np.concatenate([np.arange(matrix.indptr[page], matrix.indptr[page + 1]) for page in pages])


def path_counts(matrix: csr_array, pages: Indexes) -> tuple[Indexes, Indexes]:
    """The paths that these pages have, and how many of them have each."""
    return np.unique(matrix.indices[filled_cells(matrix, pages)], return_counts=True)


def _matrix(filled: list[Indexes], width: int) -> csr_array:
    columns = np.concatenate(filled, dtype=np.int32)
    starts = np.cumsum([0, *map(len, filled)], dtype=np.int32)
    return csr_array((np.ones(len(columns), dtype=np.float32), columns, starts), shape=(len(filled), width))


def group_by_label(labels: NDArray[np.integer]) -> list[Indexes]:
    """The pages that have each label."""
    order = np.argsort(labels, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(labels[order])) + 1)
