"""From the candidates' scores to one winner, and the evidence for trusting it."""

from collections.abc import Sequence

import numpy as np

from topkcrawler.lists.arrays import Array
from topkcrawler.lists.candidates.candidate import Candidate
from topkcrawler.lists.features.blocks import OPENING_LENGTH
from topkcrawler.lists.features.candidates import FEATURES
from topkcrawler.lists.network import Network
from topkcrawler.lists.vocabulary import AWARD_WORDS
from topkcrawler.page.text import words

_LEAST_CHANCE = 0.01
_LIKELY_COPY = 0.3
_AWARD_REACH = 2
_LONGEST_REORDERED = 30
# Two different lists are close if the second has this share of the first's chance, and one of them is likely.
_CLOSE = 1 / 10
_LIKELY = 0.5

_OF_THE_WINNER = [
    "no_k", "has_k_items", "k_likely_items", "cut_to_k", "whole_group", "numbered_throughout", "heading",
    "long_line", "text_covered", "clear_strays", "clear_items_left_out", "page_is_article",
]  # fmt: skip
ACCEPTANCE_FEATURES = ["log_odds", *_OF_THE_WINNER]
_COLUMNS = [FEATURES.index(name) for name in _OF_THE_WINNER]
_TEXT_COVERED = FEATURES.index("text_covered")


class Choice:
    """A list often stands several times on its page, so candidates of the same things pool their chances."""

    def __init__(self, candidates: Sequence[Candidate], rows: Array, chances: Array) -> None:
        self.candidates, self.rows, self.chances = candidates, rows, chances
        order: list[int] = np.argsort(-chances, kind="stable").tolist()
        lists: list[list[int]] = []
        for place in order[: max(1, int((chances >= _LEAST_CHANCE).sum()))]:
            same = next(
                (each for each in lists if _name_the_same(candidates[each[0]], candidates[place])), None
            )
            if same is None:
                lists.append([place])
            else:
                same.append(place)
        self.lists = sorted(lists, key=lambda each: -chances[each].sum())
        """The distinct lists, likeliest first, each as its candidates' places."""
        likely = [
            place for place in self.lists[0] if chances[place] >= _LIKELY_COPY * chances[self.lists[0][0]]
        ]
        # A summary may have another order than the full text, which is the one that the page ranks.
        self.winner = max(likely, key=lambda place: rows[place, _TEXT_COVERED] + chances[place] / 4)
        self.order = [self.winner, *(place for place in order if place != self.winner)]

    def features(self) -> Array:
        """The values of ACCEPTANCE_FEATURES."""
        own = self.chances[self.lists[0]].sum()
        odds = np.log((own + 0.003) / (1.003 - own))
        return np.concatenate([[odds], self.rows[self.winner, _COLUMNS]], dtype=np.float32)

    def close_rivals(self) -> list[int]:
        """The candidates of the winner and of other lists close to it; empty if it has no such rival.

        The same blocks with one more or less are no rival: font sizes would say the same of both.
        """
        winner, own = self.candidates[self.winner], self.chances[self.lists[0]].sum()
        close = []
        for each in self.lists[1:]:
            rival = self.candidates[each[0]]
            is_close = self.chances[each].sum() >= _CLOSE * own or _are_twins(winner, rival)
            if is_close and set(winner.blocks).isdisjoint(rival.blocks):
                close += each
        return self.lists[0] + close if close and own + self.chances[close].sum() >= _LIKELY else []


def choose(candidates: Sequence[Candidate], rows: Array, network: Network) -> Choice:
    """A softmax over the candidates and "no list here", whose score is zero."""
    weights = np.exp(network(rows).astype(float).clip(-50, 50))
    return Choice(candidates, rows, weights / (1 + weights.sum()))


def _are_twins(one: Candidate, other: Candidate) -> bool:
    """Two lists of one tag, numbered alike: little but their order on the page tells them apart."""
    numbered = one.numbering.ordering != "unnumbered" and one.numbering.ranks == other.numbering.ranks
    return (
        numbered
        and one.numbering.ordering == other.numbering.ordering
        and one.blocks[0].tag == other.blocks[0].tag
    )


def _name_the_same(one: Candidate, other: Candidate) -> bool:
    if len(one) != len(other):
        return False
    entries = one.entries, other.entries
    ours, theirs = ([set(words(entry.label[:OPENING_LENGTH])) for entry in each] for each in entries)
    agreeing = 0
    for first, second, own, their in zip(*entries, ours, theirs, strict=True):
        # The content processor finds a name from the award beside it, so both lines head the same item.
        award = abs(first.block.index - second.block.index) <= _AWARD_REACH and (own | their) & AWARD_WORDS
        agreeing += bool(award) or _overlap(own, their)
    if (
        agreeing < 0.8 * len(one)
        and len(one) <= _LONGEST_REORDERED
        and set(one.blocks).isdisjoint(other.blocks)
    ):
        agreeing = min(
            sum(any(_overlap(x, y) for y in b) for x in a) for a, b in ((ours, theirs), (theirs, ours))
        )
    return agreeing >= 0.8 * len(one)


def _overlap(one: set[str], other: set[str]) -> bool:
    return 2 * len(one & other) >= min(len(one), len(other))
