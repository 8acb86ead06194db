"""The best normalised cut of a hypergraph, found along its second eigenvector.

A literal minimum cut would peel off single pages, since that cuts the fewest hyperedges.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.linalg import ArpackNoConvergence, LinearOperator, eigsh

from topkcrawler.templates.methods.matrix import Indexes

Vector = NDArray[np.float64]

_MOST_DENSE_VERTICES = 48


def best_cut(cells: csr_array, least_side: float) -> tuple[Indexes, Indexes]:
    """Split two or more vertices (rows) into a smaller and a larger side, each at least that share of them.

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
