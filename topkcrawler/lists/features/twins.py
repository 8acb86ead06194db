"""Twin lists: a page often names its items twice, in a summary or a table and in full."""

import numpy as np

from topkcrawler.lists.arrays import Array
from topkcrawler.lists.features.batch import Batch
from topkcrawler.lists.features.candidate_batch import CandidateBatch, feature
from topkcrawler.lists.traits import markup
from topkcrawler.lists.traits.block_features import BlockFeatures

# The first heads stand for all, which bounds the memory that a huge page takes.
_MOST_HEADS = 600
_WORDS_COMPARED = 8
_LEAST_OVERLAP = 0.6
_USUAL_MENTIONS = 3
TWINS_AGREE = 0.85
"""The share of a list's members that its twin must name."""


def _same_thing(page: BlockFeatures) -> Array:
    """[a, b] tells whether two heads share most words of the shorter, rare words counting most."""
    common = page.vocabulary.small | page.vocabulary.award | set(page.title_words)
    numbers: dict[str, int] = {}
    pairs = [
        (head, numbers.setdefault(word, len(numbers)))
        for head, found in enumerate(page.words[:_MOST_HEADS])
        for word in found[:_WORDS_COMPARED]
        if word not in common
    ]
    has = np.zeros((min(len(page.words), _MOST_HEADS) + 1, len(numbers)), dtype=np.float32)
    has[tuple(np.array(pairs, dtype=int).reshape(-1, 2).T)] = 1
    mentions = has.sum(axis=0)
    weights, recurring = 1 / np.sqrt((mentions - _USUAL_MENTIONS).clip(1)), has[:, mentions > 1]
    own, shared = has @ weights, (recurring * weights[mentions > 1]) @ recurring.T
    same = (shared >= _LEAST_OVERLAP * np.minimum.outer(own, own)) & (shared > 0)
    np.fill_diagonal(same, False)
    return same


def _place_among_heads(page: BlockFeatures) -> Array:
    return page.of_heads(np.arange(len(page.heads)).clip(None, _MOST_HEADS)).astype(int)


def same_thing(batch: Batch, ours: slice, theirs: slice) -> Array:
    """[a, b] tells whether member a of one stretch names the same thing as member b of the other."""
    places = batch.of(_place_among_heads)
    return batch.page[_same_thing][np.ix_(places[ours], places[theirs])]


def share_named(batch: Batch) -> Array:
    """[a, b] is the share of group a's members whose thing a member of group b names too."""
    same = batch.page[_same_thing]
    holds = np.zeros((len(batch.sizes), len(same)), dtype=np.float32)
    holds[batch.group, batch.of(_place_among_heads)] = 1
    return holds @ (same @ holds.T > 0) / batch.sizes[:, None]


def is_contents(batch: Batch) -> Array:
    """A table of contents repeats all headings, and so tells nothing of which are items."""
    return batch.share(markup.jumps) >= 0.5


@feature
def twin_lists(batch: CandidateBatch) -> Array:
    """How many other whole groups name just its things."""
    named = share_named(batch)
    agree = (np.minimum(named, named.T) >= TWINS_AGREE) & (batch.sizes == batch.sizes[:, None])
    return np.log1p((agree & (batch.contains == 0) & batch.whole & ~is_contents(batch)).sum(axis=1))
