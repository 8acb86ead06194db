"""A group of pages: whether they share a template, and its distance from another group's."""

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from topkcrawler.templates.methods.path_matrix import Indexes, PathMatrix, filled_cells, indexes_in
from topkcrawler.templates.pages.paths import Kind

_COMMON = 0.8
_RARE = 0.15
# Elements vary with an article's text, but ids, style sheets and logos seldom do.
_KIND_WEIGHTS = {Kind.ELEMENT: 0.5, Kind.CLASS: 1, Kind.ID: 2, Kind.TEXT: 1, Kind.RESOURCE: 3, Kind.NAME: 3}
_WEIGHTS = np.array([_KIND_WEIGHTS[kind] for kind in Kind])
_PRIOR_WEIGHT = 20
"""Added to a template's weight, so that a path or two cannot split a very plain one."""
_LEAST_MARK_WEIGHT = 7
_MARKED_COVERAGE = 0.25
_UNMARKED_COVERAGE = 0.6


class Aspects(NamedTuple):
    """A number for each aspect of a template. Paths inside prose belong to none."""

    structure: float
    """Its element paths."""
    layout: float
    """Its classes and ids, each by how much of the page it holds."""
    resources: float
    text: float


_PRIORS = Aspects(structure=10, layout=3, resources=5, text=20)
"""As `_PRIOR_WEIGHT`, for each aspect."""
# Different templates each have paths of their own. Of two variants of one, usually only the richer does.
_ON_BOTH_SIDES = Aspects(structure=6, layout=3, resources=0.5, text=0.5)
_ON_EITHER_SIDE = Aspects(structure=1, layout=1, resources=0, text=0)
# Menus and files differ between two sections of one site as they do between two sites with one theme.
_UNDER_TWO_NAMES = Aspects(structure=0, layout=0, resources=3, text=3)
_TWO_NAMES = 0.7


class PageGroup:
    def __init__(self, matrix: PathMatrix, pages: Indexes) -> None:
        cells = filled_cells(matrix.cells, pages)
        paths, columns, counts = np.unique(
            matrix.cells.indices[cells], return_inverse=True, return_counts=True
        )
        common = counts >= _COMMON * len(pages)
        self.matrix = matrix
        self.pages = pages
        self.common = paths[common]
        """The paths that nearly all its pages have."""
        self.seen = paths[counts >= _RARE * len(pages)]
        self._kinds = matrix.kinds[self.common]
        self._names = self.common[self._kinds == Kind.NAME]
        self._extents = np.bincount(columns, matrix.extents[cells])[common] / counts[common]
        self._markup_size = float(np.median(matrix.markup_sizes[pages]))
        self.has_template = self._is_template(self._kinds)

    def fitting_pages(self) -> NDArray[np.bool_]:
        """Which of its pages have nearly all the common paths, and the commonest name."""
        cells = self.matrix.cells[self.pages]
        fits = cells[:, self.common].sum(axis=1) >= _COMMON * len(self.common)
        names = cells.indices[self.matrix.kinds[cells.indices] == Kind.NAME]
        if len(names) and (counts := np.bincount(names)).max() > 1:
            fits &= cells[:, [counts.argmax()]].sum(axis=1) > 0
        return np.asarray(fits)

    def share_missing_from(self, other: "PageGroup") -> float:
        """How much of its template the other's pages lack."""
        weights = _WEIGHTS[self._kinds]
        return float(weights[self._missing_from(other)].sum() / (weights.sum() + _PRIOR_WEIGHT))

    def distance(self, other: "PageGroup") -> float:
        """How far the two templates are apart. From about 1 on, they are not the same.

        Prose and page counts are ignored, or the revisions of one article would be a template.
        """
        missing = self._missing_from(other)
        if not self._is_template(self._kinds[~missing]):
            return math.inf
        ours, theirs = self._shares(missing), other._shares(other._missing_from(self))
        both = np.minimum(ours, theirs)
        distance = both @ _ON_BOTH_SIDES + (ours + theirs) @ _ON_EITHER_SIDE
        if self._has_other_site_name(other) and other._has_other_site_name(self):
            distance += _TWO_NAMES + both @ _UNDER_TWO_NAMES
        return float(distance)

    def _missing_from(self, other: "PageGroup") -> NDArray[np.bool_]:
        missing = np.ones(len(self.common), dtype=np.bool_)
        missing[indexes_in(other.seen, self.common)] = False
        return missing

    def _has_other_site_name(self, other: "PageGroup") -> bool:
        return len(self._names) > 0 and not len(indexes_in(self._names, other.seen))

    def _shares(self, chosen: NDArray[np.bool_]) -> NDArray[np.float64]:
        """How much of each aspect these common paths make up."""
        return np.asarray(self._aspects @ chosen / (self._aspects.sum(axis=1) + _PRIORS))

    @cached_property
    def _aspects(self) -> NDArray[np.float64]:
        """What each common path counts for in each of the `Aspects`."""
        kinds, counted = self._kinds, self._extents > 0
        layout = ((kinds == Kind.CLASS) | (kinds == Kind.ID)) * self._extents
        structure, resources, text = (
            (kinds == kind) & counted for kind in (Kind.ELEMENT, Kind.RESOURCE, Kind.TEXT)
        )
        return np.array([structure, layout, resources, text])

    def _is_template(self, kinds: NDArray[np.uint8]) -> bool:
        """Whether paths of these kinds are more than any two pages share, such as `div/ul/li`.

        They must cover much of a page's markup, or less of it if they include classes, ids, texts or files.
        """
        marked = _WEIGHTS[kinds[kinds != Kind.ELEMENT]].sum() >= _LEAST_MARK_WEIGHT
        least = (_MARKED_COVERAGE if marked else _UNMARKED_COVERAGE) * self._markup_size
        return len(kinds) > 0 and bool(np.count_nonzero(kinds <= Kind.CLASS) >= least)
