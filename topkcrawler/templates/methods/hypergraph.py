"""Clustering by cuts of a hypergraph whose vertices are pages and whose hyperedges are paths.

The weight of a cut cannot tell when to stop: two templates of one site may share more than two long pages of
one template. So this cuts finely, and then merges the groups whose templates differ only by optional pieces.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.linalg import ArpackNoConvergence, LinearOperator, eigsh

from topkcrawler.templates.methods.page_groups import PageGroup
from topkcrawler.templates.methods.path_matrix import Indexes, PathMatrix, group_by_label
from topkcrawler.templates.pages.paths import Kind

_LEAST_DIFFERENCE = 0.05
"""A cut is made if this share of one side's template is missing from the other."""
# Repeated unbalanced cuts would take quadratic time. A template that an even cut splits is joined again.
_EVEN_SIDE = 0.1
_MOST_UNBALANCED_CUTS = 12
_ROUNDS = (0.25, 0.5, 1.0, 2.0, 2.0)
"""The greatest distance in each round. The nearest merge first, before they meet another template."""
_MOST_PARTS_OF_A_PATH = 30
_MOST_NEIGHBOURS = 6

Vector = NDArray[np.float64]

_MOST_DENSE_VERTICES = 48


def cluster(matrix: PathMatrix) -> list[Indexes]:
    # A few copies of one article would look like a template of their own.
    matrix, places = matrix.without_copies()
    page_groups = list(_split_recursively(matrix))
    for max_distance in _ROUNDS:
        page_groups = _merge_similar(page_groups, max_distance)
    labels = np.zeros(len(matrix), dtype=np.intp)
    for label, page_group in enumerate(page_groups):
        labels[page_group.pages] = label
    return group_by_label(labels[places])


def _split_recursively(matrix: PathMatrix) -> Iterator[PageGroup]:
    """Groups whose best cut leaves the same template on both sides."""
    waiting = [(PageGroup(matrix, np.arange(len(matrix))), 0)]
    while waiting:
        page_group, unbalanced = waiting.pop()
        even = unbalanced >= _MOST_UNBALANCED_CUTS or not page_group.has_template
        if len(page_group.pages) > 1 and (sides := _split(page_group, _EVEN_SIDE if even else 0)):
            least = _EVEN_SIDE * len(page_group.pages)
            waiting += [
                (side, unbalanced + (len(page_group.pages) - len(side.pages) < least)) for side in sides
            ]
        else:
            yield page_group


def _split(page_group: PageGroup, least_side: float) -> list[PageGroup]:
    """The two sides of the group's best cut, or none if both have the same template."""
    cells = page_group.matrix.cells[page_group.pages]
    smaller, larger = (
        PageGroup(page_group.matrix, page_group.pages[side]) for side in best_cut(cells, least_side)
    )
    if (
        not page_group.has_template
        or max(larger.share_missing_from(smaller), smaller.share_missing_from(larger)) >= _LEAST_DIFFERENCE
    ):
        return [smaller, larger]
    # A page that shares little with any other weighs too little for a cut to find it.
    fits = page_group.fitting_pages()
    if fits.all():
        return []
    if fits.mean() < 0.5:
        return [smaller, larger]
    return [
        PageGroup(page_group.matrix, page_group.pages[fits]),
        PageGroup(page_group.matrix, page_group.pages[~fits]),
    ]


def _merge_similar(page_groups: list[PageGroup], max_distance: float) -> list[PageGroup]:
    """Merge each group into the nearest larger one of the same template."""
    groups: list[list[PageGroup]] = []
    groups_of_path: defaultdict[int, list[int]] = defaultdict(list)
    for page_group in sorted(page_groups, key=lambda page_group: -len(page_group.pages)):
        paths = page_group.common[page_group.matrix.kinds[page_group.common] != Kind.TEXT].tolist()
        votes = Counter(group for path in paths for group in groups_of_path.get(path, ()))
        # A single page has much incidental markup, so it is allowed twice the distance.
        limit = min(max_distance, 1 + 1 / len(page_group.pages) ** 2)
        neighbours = [
            (groups[group][0].distance(page_group), group) for group, _ in votes.most_common(_MOST_NEIGHBOURS)
        ]
        distance, nearest = min(neighbours, default=(math.inf, 0))
        if distance < limit:
            groups[nearest].append(page_group)
        else:
            for path in paths:
                if len(groups_of_path[path]) < _MOST_PARTS_OF_A_PATH:
                    groups_of_path[path].append(len(groups))
            groups.append([page_group])
    return [
        PageGroup(first.matrix, np.concatenate([page_group.pages for page_group in (first, *others)]))
        if others
        else first
        for first, *others in groups
    ]


def best_cut(cells: csr_array, least_side: float) -> tuple[Indexes, Indexes]:
    """Split two or more vertices (rows) into a smaller and a larger side, each at least that share of them.

    The cut is normalised, and found along the second eigenvector: a minimum cut would peel off single pages.
    A hyperedge (column) of n vertices joins each pair with weight 1/(n − 1), so it adds 1 to each degree.
    """
    count = cells.shape[0]
    _, columns, sizes = np.unique(cells.indices, return_inverse=True, return_counts=True)
    incidence = csr_array((cells.data, columns, cells.indptr), shape=(count, len(sizes)))[:, sizes > 1]
    sizes = sizes[sizes > 1]
    weights = 1 / (sizes - 1)
    degrees = np.maximum(np.diff(incidence.indptr), 1).astype(np.float64)
    order = np.argsort(_second_eigenvector(incidence, weights, degrees), kind="stable")

    # Moving a hyperedge's r-th vertex across cuts it from n − r − 1 others and joins it to r.
    edges = incidence[order].tocsc()
    places = np.arange(edges.nnz) - np.repeat(edges.indptr[:-1], sizes)
    changes = 1 - 2 * places * np.repeat(weights, sizes)
    crossing = np.cumsum(np.bincount(edges.indices, changes, minlength=count))[:-1]
    volumes = np.cumsum(degrees[order])[:-1]
    normalised = crossing / volumes + crossing / (degrees.sum() - volumes)
    margin = int(count * least_side)
    size = margin + int(normalised[margin : count - 1 - margin].argmin()) + 1
    return (order[:size], order[size:]) if size <= count / 2 else (order[size:], order[:size])


def _second_eigenvector(incidence: csr_array, weights: Vector, degrees: Vector) -> Vector:
    count = len(degrees)
    scale = 1 / np.sqrt(degrees)
    first = np.sqrt(degrees / degrees.sum())
    pins = incidence.astype(np.float64)
    loops = pins @ weights
    if count <= _MOST_DENSE_VERTICES:
        joined = (pins.multiply(weights).tocsr() @ pins.T).toarray() - np.diag(loops)
        walk = joined * np.outer(scale, scale) - 3 * np.outer(first, first)
        return np.asarray(np.linalg.eigh(walk)[1][:, -1] * scale)

    def step(vector: Vector) -> Vector:
        spread = vector * scale
        moved = scale * (pins @ (weights * (pins.T @ spread)) - loops * spread)
        # Adding the vector itself keeps the wanted eigenvalue away from 0, where ARPACK is slow.
        return np.asarray(moved + vector - 2 * first * (first @ vector))

    start = np.random.default_rng(0).standard_normal(count)
    operator = LinearOperator((count, count), step, dtype=np.float64)
    try:
        vector = eigsh(operator, k=1, which="LA", v0=start, tol=1e-3, maxiter=50)[1][:, 0]
    except ArpackNoConvergence:
        # No cut stands out from the others, so any will do.
        vector = start
    return np.asarray(vector * scale)
