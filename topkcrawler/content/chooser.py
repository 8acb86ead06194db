"""Picks a field's value for each item of a list, from the values that small readers propose."""

from collections.abc import Collection, Hashable, Iterable, Mapping
from dataclasses import dataclass
from itertools import compress
from operator import itemgetter
from typing import Generic, NamedTuple, TypeVar

T = TypeVar("T")

_SPARSE_SHARE = 0.3
_ROUNDING = 1e-6


class Proposal(NamedTuple, Generic[T]):
    value: T
    source: str
    """Where the value stands, such as "heading"."""
    evidence: Collection[str] = ()
    variant: Hashable = None
    """Proposals of one source agree only if this is equal too."""


def evidence(**signs: object) -> list[str]:
    """The names of the signs that are true."""
    return list(compress(signs, signs.values()))


@dataclass(frozen=True)
class Chooser:
    """A proposal scores the weights of its source and its evidence, plus the support of the other items."""

    weights: Mapping[str, float]
    agreement: float
    """The support if every other item has a proposal from the same source."""
    pooling: float = 0.0
    """How much the other items' evidence for that source adds to their support."""
    convincing: Collection[str] | None = None
    """If given, the only sources and evidence that count in a list where few items have a value."""
    weak: float = 0.0
    """A proposal that scores no more than this does not show that the list's items have values."""

    def accept(self, proposals: Iterable[Iterable[Proposal[T]]]) -> list[list[Proposal[T]]]:
        """For each item, its proposals that score above zero, best first. A tie goes to the earlier."""
        weights = self.weights
        items = [[(each, sum(map(weights.__getitem__, each.evidence))) for each in own] for own in proposals]
        if not any(items):
            return [[] for _ in items]
        votes = [
            {(each.source, each.variant): self.agreement + self.pooling * weight for each, weight in rising}
            for rising in (sorted(own, key=itemgetter(1)) for own in items)
        ]
        totals: dict[Hashable, float] = {}
        for key, share in (pair for vote in votes for pair in vote.items()):
            totals[key] = totals.get(key, 0) + share
        accepted, having, others = [], 0, max(len(items) - 1, 1)
        for own, vote in zip(items, votes, strict=True):
            scored = []
            for each, weight in own:
                key = each.source, each.variant
                if (score := weights[each.source] + weight + (totals[key] - vote[key]) / others) > _ROUNDING:
                    scored.append((score, each))
            scored.sort(key=itemgetter(0), reverse=True)
            accepted.append([each for _, each in scored])
            having += bool(scored) and scored[0][0] > self.weak
        if self.convincing is None or having > _SPARSE_SHARE * len(items):
            return accepted
        sure = set(self.convincing)
        return [[each for each in own if sure & {each.source, *each.evidence}] for own in accepted]

    def choose(self, proposals: Iterable[Iterable[Proposal[T]]]) -> list[T | None]:
        """For each item, the value of its best proposal."""
        return [own[0].value if own else None for own in self.accept(proposals)]
