"""Many groups laid end to end, so that a feature is computed for all of them at once."""

from functools import cached_property

import numpy as np

from topkcrawler.lists.arrays import Array

# Up to this, counting over numbers with gaps is quicker than sorting them to close the gaps.
_HIGHEST_SPARSE_KIND = 30_000


class Segments:
    """A *member* is one block in one group; a block that stands in two groups is two members."""

    def __init__(self, sizes: Array) -> None:
        self.sizes = sizes
        self.lasts = np.cumsum(sizes) - 1
        self.firsts = self.lasts - sizes + 1
        self.group = np.repeat(np.arange(len(sizes)), sizes)
        """Each member's group."""
        self._divisors = sizes.astype(np.float32)

    def total(self, values: Array) -> Array:
        """The sum of the members' values, or rows of values, for each group."""
        return np.add.reduceat(values, self.firsts, dtype=np.float32)

    def mean(self, values: Array) -> Array:
        return (self.total(values).T / self._divisors).T

    def most(self, values: Array) -> Array:
        return np.maximum.reduceat(values, self.firsts)

    def spread(self, values: Array) -> Array:
        """The mean distance from the mean, for each group."""
        return self.mean(np.abs(values - self.mean(values)[self.group]))

    def previous(self, values: Array) -> Array:
        """For each member, the value of the one before it in its group, else zero."""
        shifted = np.concatenate((values[-1:], values[:-1]))
        shifted[self.firsts] = 0
        return shifted

    def next(self, values: Array) -> Array:
        shifted = np.concatenate((values[1:], values[:1]))
        shifted[self.lasts] = 0
        return shifted

    @cached_property
    def places(self) -> Array:
        """How many members come before each in its group."""
        return np.arange(len(self.group)) - self.firsts[self.group]

    def typicality(self, vectors: Array, weights: Array) -> Array:
        """For each member, the weighted mean cosine of its unit vector with those of the others."""
        sums = self.total(vectors * weights[:, None])[self.group]
        others = np.vecdot(vectors, sums) - weights * np.vecdot(vectors, vectors)
        return others / (self.total(weights)[self.group] - weights + 1e-3)

    def kinds(self, keys: Array) -> Array:
        """For each member and column of keys, a number that it shares with the same keys in its group."""
        count = keys.shape[1]
        unique = (keys * count + np.arange(count)) * len(self.sizes) + self.group[:, None]
        if unique.max(initial=0) < _HIGHEST_SPARSE_KIND:
            return unique
        return np.unique(unique.ravel(), return_inverse=True)[1].reshape(keys.shape)

    def alike(self, kinds: Array, weights: Array) -> Array:
        """For each member and column of `kinds`, the weighted share of the others that are of its kind."""
        same = np.bincount(kinds.ravel(), np.repeat(weights, kinds.shape[1]))[kinds]
        others = self.total(weights)[self.group] - weights
        return ((same - weights[:, None]) / (others[:, None] + 1e-3)).astype(np.float32)
