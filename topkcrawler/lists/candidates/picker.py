"""The wide picker: a page's likeliest groups, each also without the blocks that are no items."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np

from topkcrawler.items import Title
from topkcrawler.knowledge.taxonomy import Taxonomy
from topkcrawler.lists.arrays import Array
from topkcrawler.lists.candidates.candidate import Candidate
from topkcrawler.lists.candidates.shortlist import Groups
from topkcrawler.lists.features.batch import Batch
from topkcrawler.lists.features.candidate_batch import CandidateBatch
from topkcrawler.lists.features.members import MemberLayout, Members
from topkcrawler.lists.features.twins import TWINS_AGREE, is_contents, same_thing, share_named
from topkcrawler.lists.models import Model
from topkcrawler.lists.traits import markup
from topkcrawler.lists.traits.block_features import BlockFeatures

_MOST_DOUBTS = 2
_DOUBTFUL = 3.5
_CLEAR_GAP = 1


@dataclass(frozen=True)
class Picker:
    shortlist: Model
    """Picks the groups that are worth reading closely."""
    layout: MemberLayout
    members: Sequence[Model]
    """The passes that give each block of a group its log-odds of being an item."""

    def pick(self, groups: Groups, title: Title, taxonomy: Taxonomy, narrow: bool = False) -> CandidateBatch:
        kept = groups.shortlist(self.shortlist, narrow)
        batch = Batch(list(kept), BlockFeatures(groups.outline, title, taxonomy, kept))
        log_odds = Members.of(batch, self.layout).log_odds(self.members)
        proposed = {blocks: list(rules) for blocks, rules in kept.items()}
        # "20+" is no length to cut a list to.
        k = None if title.open_ended else groups.k
        by_twins = _named_by_twins(batch, log_odds)
        for group, (blocks, first) in enumerate(zip(kept, batch.firsts.tolist(), strict=True)):
            selections = _selections(log_odds[first : first + len(blocks)].tolist(), k)
            for rule, places in (*selections, *(("named_by_a_twin", each) for each in by_twins[group])):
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


def _named_by_twins(batch: Batch, log_odds: Array) -> list[list[list[int]]]:
    """For each group, the places of the headings that a shorter list, such as a summary table, names."""
    are_headings = batch.share(markup.heading) > 0.5
    is_summary = (batch.share(markup.heading) == 0) & (batch.mean(log_odds) > 0) & ~is_contents(batch)
    pairs = (share_named(batch) >= TWINS_AGREE) & (batch.sizes[:, None] < batch.sizes)
    selections: list[list[list[int]]] = [[] for _ in batch.sizes]
    for summary, group in np.argwhere(pairs & is_summary[:, None] & are_headings).tolist():
        ours, theirs = (slice(batch.firsts[each], batch.lasts[each] + 1) for each in (summary, group))
        same = same_thing(batch, ours, theirs)
        likeliest = np.where(same, log_odds[theirs], -np.inf).argmax(axis=1)
        if same.any(axis=1).all() and len(places := set(likeliest.tolist())) == len(same):
            selections[group].append(sorted(places))
    return selections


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
