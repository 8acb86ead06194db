"""Clustering by cuts of a hypergraph whose vertices are pages and whose hyperedges are paths.

The weight of a cut cannot tell when to stop: two templates of one site may share more than two long pages of
one template. So this cuts finely, and then joins the parts whose templates differ only by optional pieces.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.linalg import ArpackNoConvergence, LinearOperator, eigsh

from topkcrawler.templates.methods.page_groups import Part
from topkcrawler.templates.methods.path_matrix import Indexes, PathMatrix, grouped
from topkcrawler.templates.pages.paths import Kind

_LEAST_DIFFERENCE = 0.05
"""A cut is made if this share of one side's template is missing from the other."""
# Cut after lopsided cut would take quadratic time. A template that an even cut splits is joined again.
_EVEN_SIDE = 0.1
_MOST_LOPSIDED_CUTS = 12
_ROUNDS = (0.25, 0.5, 1.0, 2.0, 2.0)
"""The greatest distance in each. The nearest join first, to be whole when they meet another template."""
_MOST_PARTS_OF_A_PATH = 30
_MOST_NEIGHBOURS = 6

Vector = NDArray[np.float64]

_MOST_DENSE_VERTICES = 48


def cluster(matrix: PathMatrix) -> list[Indexes]:
    # A few copies of one article would look like a template of their own.
    matrix, places = matrix.without_copies()
    parts = list(_split_recursively(matrix))
    for farthest in _ROUNDS:
        parts = _joined(parts, farthest)
    labels = np.zeros(len(matrix), dtype=np.intp)
    for label, part in enumerate(parts):
        labels[part.pages] = label
    return grouped(labels[places])


def _split_recursively(matrix: PathMatrix) -> Iterator[Part]:
    """Parts whose best cut leaves the same template on both sides."""
    waiting = [(Part(matrix, np.arange(len(matrix))), 0)]
    while waiting:
        part, lopsided = waiting.pop()
        even = lopsided >= _MOST_LOPSIDED_CUTS or not part.has_template
        if len(part.pages) > 1 and (sides := _sides(part, _EVEN_SIDE if even else 0)):
            least = _EVEN_SIDE * len(part.pages)
            waiting += [(side, lopsided + (len(part.pages) - len(side.pages) < least)) for side in sides]
        else:
            yield part


def _sides(part: Part, least_side: float) -> list[Part]:
    """The two parts that a part falls into, or none."""
    cells = part.matrix.cells[part.pages]
    smaller, larger = (Part(part.matrix, part.pages[side]) for side in best_cut(cells, least_side))
    if (
        not part.has_template
        or max(larger.own_share(smaller), smaller.own_share(larger)) >= _LEAST_DIFFERENCE
    ):
        return [smaller, larger]
    # A page that shares little with any other weighs too little for a cut to find it.
    fits = part.fitting_pages()
    if fits.all():
        return []
    if fits.mean() < 0.5:
        return [smaller, larger]
    return [Part(part.matrix, part.pages[fits]), Part(part.matrix, part.pages[~fits])]


def _joined(parts: list[Part], farthest: float) -> list[Part]:
    """Let each part join the nearest larger one of the same template."""
    groups: list[list[Part]] = []
    groups_of_path: defaultdict[int, list[int]] = defaultdict(list)
    for part in sorted(parts, key=lambda part: -len(part.pages)):
        paths = part.usual[part.matrix.kinds[part.usual] != Kind.TEXT].tolist()
        votes = Counter(group for path in paths for group in groups_of_path.get(path, ()))
        # Much of a lone page's markup is its own by chance, so it may be twice as far off.
        limit = min(farthest, 1 + 1 / len(part.pages) ** 2)
        neighbours = [
            (groups[group][0].distance(part), group) for group, _ in votes.most_common(_MOST_NEIGHBOURS)
        ]
        distance, nearest = min(neighbours, default=(math.inf, 0))
        if distance < limit:
            groups[nearest].append(part)
        else:
            for path in paths:
                if len(groups_of_path[path]) < _MOST_PARTS_OF_A_PATH:
                    groups_of_path[path].append(len(groups))
            groups.append([part])
    return [
        Part(first.matrix, np.concatenate([part.pages for part in (first, *others)])) if others else first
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
