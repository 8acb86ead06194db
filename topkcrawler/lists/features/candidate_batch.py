"""One page's candidates, with the arrays that their features share."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple, TypeVar, cast

import numpy as np

from topkcrawler.lists.arrays import Array, probability
from topkcrawler.lists.candidates.candidate import Candidate
from topkcrawler.lists.candidates.shortlist import Groups
from topkcrawler.lists.features.batch import Batch
from topkcrawler.lists.traits.block_features import Shared

_BLOCKS_AT_ONCE = 4096
_STEADY = 0.7

Feature = Callable[["CandidateBatch"], Array | float]
"""Gives a value for each candidate of a page, or one for them all."""

FEATURES: dict[str, Feature] = {}
"""By the names under which ranker files weigh them, and `extract --explain` shows them."""

_F = TypeVar("_F", bound=Feature)


def feature(function: _F) -> _F:
    FEATURES[function.__name__] = function
    return function


class Fit(NamedTuple):
    """How well each candidate agrees with its members' log-odds, averaged over the groups that hold it."""

    strays: Array
    """The log-odds against those of its members that are likely no items."""
    doubts: Array
    """About how many of its members are clearly no items."""
    left_out: Array
    """The log-odds for the likely items that it leaves out."""
    losses: Array
    """About how many clear items it leaves out."""


class CandidateBatch(Batch):
    def __init__(
        self, candidates: Sequence[Candidate], groups: Groups, shortlist: Batch, log_odds: Array
    ) -> None:
        """The first candidates are the groups of the `shortlist`, whose members have those `log_odds`."""
        super().__init__([candidate.blocks for candidate in candidates], shortlist.page)
        self.candidates, self.groups, self.k = candidates, groups, groups.k
        self._shortlist, self._log_odds = shortlist, log_odds
        self._cache: dict[object, object] = {}
        self.whole = self.each(lambda candidate: candidate.blocks in groups.rules) > 0

    def each(self, value: Callable[[Candidate], float]) -> Array:
        return np.array([value(candidate) for candidate in self.candidates], dtype=float)

    @cached_property
    def has_k(self) -> Array:
        return self.sizes == (self.k or 0)

    def cached(self, compute: Callable[["CandidateBatch"], Shared]) -> Shared:
        """A value that several features share."""
        if compute not in self._cache:
            self._cache[compute] = compute(self)
        return cast(Shared, self._cache[compute])

    @cached_property
    def typical(self) -> Array:
        return self.typicality(self.makeup, np.ones(len(self.index), dtype=np.float32))

    @cached_property
    def steadiness(self) -> Array:
        steadiness = self.each(lambda candidate: candidate.numbering.steadiness)
        # In a part of a list, a jump in the numbers is a page that is missing.
        return np.where(steadiness > _STEADY, 1, steadiness) if self.groups.partial else steadiness

    @cached_property
    def first_rank(self) -> Array:
        return self.each(lambda candidate: min(candidate.numbering.ranks))

    @cached_property
    def counts_from_one(self) -> Array:
        return (self.steadiness > _STEADY) & (self.first_rank == 1)

    @cached_property
    def coverage(self) -> Array:
        """The share of the page's content that lies in its items' sections."""
        coverage: Array = self.total(self.section_text) / max(self.text_before[-1], 1)
        return coverage

    @cached_property
    def contains(self) -> Array:
        """contains[a, b] is the share of b's blocks that a has too."""
        return self._shared(self, np.ones((len(self.index), 1)))[0] / self.sizes

    @cached_property
    def fit(self) -> Fit:
        log_odds, likely = self._log_odds, probability(self._log_odds)
        costs = np.array([np.maximum(-log_odds, 0), (1 - likely) ** 3, np.maximum(log_odds, 0), likely**3]).T
        sums = self._shared(self._shortlist, costs)
        sums[2:] = self._shortlist.total(costs[:, 2:]).T[:, :, None] - sums[2:]
        return Fit(*self._over_holders(sums).clip(0))

    @cached_property
    def item_log_odds(self) -> Array:
        """For each member, the mean of its block's log-odds over the groups of the shortlist."""
        index, count = self._shortlist.index, len(self.page.blocks)
        return (np.bincount(index, self._log_odds, count) / np.bincount(index, None, count).clip(1))[
            self.index
        ]

    @cached_property
    def chance_in_group(self) -> Array:
        """The log of the chance that just its members are the items, in the likeliest group that holds it."""
        log_odds = self._log_odds
        chosen = self._shared(self._shortlist, log_odds[:, None])[0]
        chances = chosen - self._shortlist.total(np.logaddexp(0, log_odds))[:, None]
        holds = self.contains[: len(self._shortlist.sizes)] == 1
        return np.where(holds, chances, -np.inf).max(axis=0)

    @cached_property
    def holes(self) -> Array:
        """How many blocks between its first and last it skips, averaged over the groups that hold it."""
        groups, width = self._shortlist, len(self.page.blocks)
        starts = np.arange(len(groups.sizes))[:, None] * width
        first, last = (
            np.searchsorted(groups.group * width + groups.index, starts + self.index[end])
            for end in (self.firsts, self.lasts)
        )
        return self._over_holders(last - first + 1 - self.sizes)

    def _over_holders(self, values: Array) -> Array:
        """The mean of values[..., group, candidate] over the groups that hold each candidate."""
        holds = self.contains[: len(self._shortlist.sizes)] == 1
        return (values * holds).sum(axis=-2) / holds.sum(axis=0)

    def _shared(self, groups: Batch, values: Array) -> Array:
        """[v, g, c] sums column v of `values` over the members of group g that candidate c has too."""
        sums = np.zeros((values.shape[1], len(groups.sizes), len(self.sizes)), dtype=np.float32)
        for start in range(0, len(self.page.blocks), _BLOCKS_AT_ONCE):
            width = min(_BLOCKS_AT_ONCE, len(self.page.blocks) - start)
            ours, theirs = (
                (batch.index >= start) & (batch.index < start + width) for batch in (self, groups)
            )
            if ours.any():
                has = np.zeros((width, len(self.sizes)), dtype=np.float32)
                has[self.index[ours] - start, self.group[ours]] = 1
                spread = np.zeros((*sums.shape[:2], width), dtype=np.float32)
                spread[:, groups.group[theirs], groups.index[theirs] - start] = values[theirs].T
                sums += spread @ has
        return sums
