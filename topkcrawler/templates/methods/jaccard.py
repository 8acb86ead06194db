"""The `dom` and `minhash` methods: clustering by the Jaccard coefficient of the pages' essential paths."""

import numpy as np
from scipy.sparse import csr_array, vstack
from scipy.sparse.csgraph import connected_components

from topkcrawler.page import minhash
from topkcrawler.templates.methods.path_matrix import Indexes, PathMatrix, group_by_label, rows

MOST_PAGES = 5000
"""The exact method compares every page with every other."""

_LEAST_JACCARD = 0.6
_ROWS_AT_ONCE = 250


def cluster_exactly(matrix: PathMatrix) -> list[Indexes]:
    essential = matrix.essential
    sizes = np.diff(essential.indptr)
    columns = essential.T.tocsr()
    alike = []
    for start in range(0, len(matrix), _ROWS_AT_ONCE):
        chunk = slice(start, start + _ROWS_AT_ONCE)
        shared = (essential[chunk] @ columns).toarray()
        alike.append(csr_array(shared > _LEAST_JACCARD * (sizes[chunk, None] + sizes - shared)))
    return group_by_label(connected_components(vstack(alike), directed=False)[1])


def cluster_by_minhash(matrix: PathMatrix) -> list[Indexes]:
    """An estimate of the coefficient replaces the comparison of every pair."""
    signatures = [minhash.signature_of_numbers(matrix.ids[paths]) for paths in rows(matrix.essential)]
    labels = np.arange(len(matrix))
    for group in minhash.similar_groups(signatures, _LEAST_JACCARD):
        labels[group] = group[0]
    return group_by_label(labels)
