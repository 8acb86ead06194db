"""The wide picker: a page's likeliest groups, each also without the blocks that are no items."""

from collections.abc import Iterator, Sequence
from itertools import accumulate

from topkcrawler.items import Title
from topkcrawler.knowledge.taxonomy import Taxonomy
from topkcrawler.lists.candidates.candidate import Candidate
from topkcrawler.lists.candidates.members import item_odds
from topkcrawler.lists.candidates.shortlist import Groups
from topkcrawler.lists.features.batch import Batch
from topkcrawler.lists.features.blocks import BlockFeatures
from topkcrawler.lists.features.candidate_batch import CandidateBatch
from topkcrawler.lists.network import Network


def pick(
    groups: Groups, title: Title, taxonomy: Taxonomy, shortlist: Network, members: Sequence[Network]
) -> CandidateBatch:
    kept = groups.shortlist(shortlist)
    batch = Batch(list(kept), BlockFeatures(groups.outline, title, taxonomy, kept))
    odds = item_odds(batch, members)
    proposed = {blocks: list(rules) for blocks, rules in kept.items()}
    for blocks, first in zip(kept, batch.firsts.tolist(), strict=True):
        for rule, places in _selections(odds[first : first + len(blocks)].tolist(), groups.k):
            if groups.shortest <= len(places) < len(blocks):
                selected = tuple([blocks[place] for place in places])
                rules = proposed.setdefault(selected, list(groups.rules.get(selected, ())))
                if rule not in rules:
                    rules.append(rule)
    return CandidateBatch(
        [Candidate(groups.outline, blocks, rules) for blocks, rules in proposed.items()], groups, batch, odds
    )


def _selections(odds: Sequence[float], k: int | None) -> Iterator[tuple[str, Sequence[int]]]:
    """Ways of keeping only some of a group's members, as their places in it."""
    places = range(len(odds))
    if min(odds) < 1:
        for rule, least in (("possible_items", -1), ("likely_items", 0), ("sure_items", 1)):
            yield rule, [place for place in places if odds[place] > least]
        yield "best_stretch", _best_stretch(odds)
    if k and k < len(odds):
        yield "k_likeliest", sorted(sorted(places, key=odds.__getitem__, reverse=True)[:k])
        sums = [0.0, *accumulate(odds)]
        start = max(range(len(odds) - k + 1), key=lambda start: sums[start + k] - sums[start])
        yield "k_in_a_row", range(start, start + k)


def _best_stretch(odds: Sequence[float]) -> range:
    """The unbroken run of members whose odds have the highest sum."""
    best, stretch, start, total = 0.0, range(0), 0, 0.0
    for place, own in enumerate(odds):
        if total <= 0:
            start, total = place, 0.0
        total += own
        if total > best:
            best, stretch = total, range(start, place + 1)
    return stretch
