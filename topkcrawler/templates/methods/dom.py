"""Clustering by the essential-path matrix alone: pages whose rows mostly agree belong together."""

import numpy as np
from scipy.sparse import csr_array, vstack
from scipy.sparse.csgraph import connected_components

from topkcrawler.templates.methods.matrix import Indexes, PathMatrix, grouped

MOST_PAGES = 5000
"""It compares every page with every other."""

_LEAST_JACCARD = 0.6
_ROWS_AT_ONCE = 250


def cluster(matrix: PathMatrix) -> list[Indexes]:
    essential = matrix.essential
    sizes = np.diff(essential.indptr)
    columns = essential.T.tocsr()
    alike = []
    for start in range(0, len(matrix), _ROWS_AT_ONCE):
        rows = slice(start, start + _ROWS_AT_ONCE)
        shared = (essential[rows] @ columns).toarray()
        alike.append(csr_array(shared > _LEAST_JACCARD * (sizes[rows, None] + sizes - shared)))
    return grouped(connected_components(vstack(alike), directed=False)[1])
