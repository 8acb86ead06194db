"""From the candidates' scores to one winner, and the evidence for trusting it."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from topkcrawler.lists.arrays import Array
from topkcrawler.lists.candidates.copies import Head, are_copies
from topkcrawler.lists.features.candidates import FEATURES

_LEAST_CHANCE = 0.01
_LIKELY_COPY = 0.3

_OF_THE_WINNER = [
    "no_k", "has_k_items", "k_likely_items", "cut_to_k", "whole_group", "numbered_throughout", "heading",
    "long_line", "text_covered", "clear_strays", "clear_items_left_out", "page_is_article",
]  # fmt: skip
ACCEPTANCE_FEATURES = ["log_odds", *_OF_THE_WINNER]
_COLUMNS = [FEATURES.index(name) for name in _OF_THE_WINNER]
_TEXT_COVERED = FEATURES.index("text_covered")


class Headed(Protocol):
    """A candidate, as far as a choice looks at it."""

    @property
    def heads(self) -> Sequence[Head]: ...


class Choice:
    """A list often stands several times on its page, so candidates of the same things pool their chances."""

    def __init__(self, candidates: Sequence[Headed], rows: Array, chances: Array) -> None:
        self.candidates, self.rows, self.chances = candidates, rows, chances
        order: list[int] = np.argsort(-chances, kind="stable").tolist()
        lists: list[list[int]] = []
        for place in order[: max(1, int((chances >= _LEAST_CHANCE).sum()))]:
            heads = candidates[place].heads
            same = next((each for each in lists if are_copies(candidates[each[0]].heads, heads)), None)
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


def choose(candidates: Sequence[Headed], rows: Array, scores: Array) -> Choice:
    """A softmax over the candidates and "no list here", whose score is zero."""
    weights = np.exp(scores.astype(float).clip(-50, 50))
    return Choice(candidates, rows, weights / (1 + weights.sum()))
