"""Some pages taken together: whether they have a template, and whether it is that of some others."""

import numpy as np
from numpy.typing import NDArray

from topkcrawler.templates.matrix import Indexes, PathMatrix, find, path_counts
from topkcrawler.templates.paths import Kind

_USUAL = 0.8
_RARE = 0.2
# An article's text brings its own elements, but hardly its own ids, style sheets or logo.
_KIND_WEIGHTS = {Kind.ELEMENT: 0.5, Kind.CLASS: 1, Kind.ID: 2, Kind.TEXT: 1, Kind.RESOURCE: 3}
_WEIGHTS = np.array([_KIND_WEIGHTS[kind] for kind in Kind])
_PRIOR_WEIGHT = 20
"""Added to a template's weight, so that a path or two cannot split a very plain one."""
_LEAST_OWN_SHARE = 0.06
_CHANCE_OWN_SHARE = 0.2
"""How much more of a single page may be its own by chance. It falls with the number of pages."""
_LEAST_MARK_WEIGHT = 7
_MARKED_COVERAGE = 0.25
_UNMARKED_COVERAGE = 0.6


class Part:
    def __init__(self, matrix: PathMatrix, pages: Indexes) -> None:
        paths, counts = path_counts(matrix.cells, pages)
        self.matrix = matrix
        self.pages = pages
        self.usual = paths[counts >= _USUAL * len(pages)]
        """The paths that nearly all its pages have."""
        self.seen = paths[counts >= _RARE * len(pages)]
        self._markup_size = float(np.median(matrix.markup_sizes[pages]))
        self.has_template = self._is_template(self.usual)

    def fitting_pages(self) -> NDArray[np.bool_]:
        """Which of its pages have nearly all the usual paths."""
        held = self.matrix.cells[self.pages][:, self.usual].sum(axis=1)
        return np.asarray(held >= _USUAL * len(self.usual))

    def likeness(self, other: "Part") -> float:
        """The Jaccard coefficient of the usual paths."""
        shared = len(find(self.usual, other.usual))
        return shared / max(len(self.usual) + len(other.usual) - shared, 1)

    def own_share(self, other: "Part") -> float:
        """How much of its template the other's pages lack."""
        whole = self._weight(self.usual)
        return (whole - self._weight(self._usual_in(other))) / (whole + _PRIOR_WEIGHT)

    def admits(self, smaller: "Part") -> bool:
        """Two templates each have paths that the other lacks. Of two variants, only the richer has."""
        tolerance = _LEAST_OWN_SHARE + _CHANCE_OWN_SHARE / len(smaller.pages)
        own = min(self.own_share(smaller), smaller.own_share(self))
        return own < tolerance and self._is_template(self._usual_in(smaller))

    def _usual_in(self, other: "Part") -> Indexes:
        return other.seen[find(self.usual, other.seen)]

    def _weight(self, paths: Indexes) -> float:
        return float(_WEIGHTS[self.matrix.kinds[paths]].sum())

    def _is_template(self, paths: Indexes) -> bool:
        """Whether the paths are more than any two pages share, such as `div/ul/li`.

        They must cover much of a page's markup, or some of it and bear marks: classes, ids, texts or files.
        """
        kinds = self.matrix.kinds[paths]
        marked = self._weight(paths[kinds != Kind.ELEMENT]) >= _LEAST_MARK_WEIGHT
        least = (_MARKED_COVERAGE if marked else _UNMARKED_COVERAGE) * self._markup_size
        return len(paths) > 0 and bool(np.count_nonzero(kinds <= Kind.CLASS) >= least)
