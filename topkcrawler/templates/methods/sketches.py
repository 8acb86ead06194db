"""Clustering by MinHash: an estimate of the Jaccard coefficient stands in for comparing every pair."""

import numpy as np

from topkcrawler.page import minhash
from topkcrawler.templates.methods.matrix import Indexes, PathMatrix, grouped, rows

_LEAST_JACCARD = 0.6


def cluster(matrix: PathMatrix) -> list[Indexes]:
    signatures = [minhash.signature_of_numbers(matrix.ids[paths]) for paths in rows(matrix.essential)]
    labels = np.arange(len(matrix))
    for group in minhash.similar_groups(signatures, _LEAST_JACCARD):
        labels[group] = group[0]
    return grouped(labels)
