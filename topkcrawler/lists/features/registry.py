"""Computes the features of a page's candidates, by their names."""

from collections.abc import Sequence

import numpy as np

from topkcrawler.lists.arrays import Array

# Importing them registers their features.
from topkcrawler.lists.features import candidates, page, promise, retired, shared_names, twins  # noqa: F401
from topkcrawler.lists.features.batch import KEYS, VALUES
from topkcrawler.lists.features.candidate_batch import FEATURES, CandidateBatch

_SAME = {f"same_{name}": key for name, key in KEYS.items()}
CANDIDATE_FEATURES = [*FEATURES, *VALUES, *_SAME]
"""Besides FEATURES, the mean over a candidate's members of each value, and of their likeness by each key."""


def candidate_features(batch: CandidateBatch, names: Sequence[str]) -> Array:
    """A row for each candidate, with a column for each name."""
    table = np.empty((len(batch.sizes), len(names)), dtype=np.float32)
    of_members = {}
    for column, name in enumerate(names):
        if name in FEATURES:
            table[:, column] = FEATURES[name](batch)
        else:
            of_members[column] = VALUES[name](batch) if name in VALUES else batch.likeness(_SAME[name])
    if of_members:
        table[:, list(of_members)] = batch.mean(np.array(list(of_members.values()), dtype=np.float32).T)
    return table
