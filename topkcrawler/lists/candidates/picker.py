"""The wide picker: a page's likeliest groups, each also without the blocks that are no items."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

from topkcrawler.items import Title
from topkcrawler.knowledge.taxonomy import Taxonomy
from topkcrawler.lists.candidates.candidate import Candidate
from topkcrawler.lists.candidates.shortlist import Groups
from topkcrawler.lists.features.batch import Batch
from topkcrawler.lists.features.blocks import BlockFeatures
from topkcrawler.lists.features.candidate_batch import CandidateBatch
from topkcrawler.lists.features.members import Members
from topkcrawler.lists.models import Model

_MOST_DOUBTS = 2
_DOUBTFUL = 3.5
_CLEAR_GAP = 1


@dataclass(frozen=True)
class Picker:
    shortlist: Model
    """Picks the groups that are worth reading closely."""
    members: Sequence[Model]
    """The passes that give each block of a group its log-odds of being an item."""

    def pick(self, groups: Groups, title: Title, taxonomy: Taxonomy) -> CandidateBatch:
        kept = groups.shortlist(self.shortlist)
        batch = Batch(list(kept), BlockFeatures(groups.outline, title, taxonomy, kept))
        log_odds = Members.of(batch).log_odds(self.members)
        proposed = {blocks: list(rules) for blocks, rules in kept.items()}
        # "20+" is no length to cut a list to.
        k = None if title.open_ended else groups.k
        for blocks, first in zip(kept, batch.firsts.tolist(), strict=True):
            for rule, places in _selections(log_odds[first : first + len(blocks)].tolist(), k):
                if groups.shortest <= len(places) < len(blocks):
                    selected = tuple([blocks[place] for place in places])
                    rules = proposed.setdefault(selected, list(groups.rules.get(selected, ())))
                    if rule not in rules:
                        rules.append(rule)
        return CandidateBatch(
            [Candidate(groups.outline, blocks, rules) for blocks, rules in proposed.items()],
            groups,
            batch,
            log_odds,
        )


def _selections(log_odds: Sequence[float], k: int | None) -> Iterator[tuple[str, Sequence[int]]]:
    """Ways of keeping only some of a group's members, as their places in it."""
    places = range(len(log_odds))
    likely = [place for place in places if log_odds[place] > 0]
    if min(log_odds) < 1:
        yield "likely_items", likely
        for rule, least in (("possible_items", -1.0), ("sure_items", 1.0)):
            yield rule, [place for place in places if log_odds[place] > least]
        yield "best_stretch", _best_stretch(log_odds)
    doubts = sorted(places, key=lambda place: abs(log_odds[place]))[:_MOST_DOUBTS]
    for doubt in (place for place in doubts if abs(log_odds[place]) < _DOUBTFUL):
        yield "one_doubt_reversed", sorted({doubt}.symmetric_difference(likely))
    # The page's surest members may be its only items.
    falling = sorted((log_odds[place] for place in likely), reverse=True)
    gap, least = max(((higher - lower, lower) for higher, lower in pairwise(falling[1:])), default=(0.0, 0.0))
    if gap > _CLEAR_GAP:
        yield "above_the_widest_gap", [place for place in likely if log_odds[place] > least]
    if k and k < len(log_odds):
        yield "k_likeliest", sorted(sorted(places, key=log_odds.__getitem__, reverse=True)[:k])
        sums = [0.0, *accumulate(log_odds)]
        start = max(range(len(log_odds) - k + 1), key=lambda start: sums[start + k] - sums[start])
        yield "k_in_a_row", range(start, start + k)


def _best_stretch(log_odds: Sequence[float]) -> range:
    """The unbroken run of members whose log-odds have the highest sum."""
    best, stretch, start, total = 0.0, range(0), 0, 0.0
    for place, own in enumerate(log_odds):
        if total <= 0:
            start, total = place, 0.0
        total += own
        if total > best:
            best, stretch = total, range(start, place + 1)
    return stretch
