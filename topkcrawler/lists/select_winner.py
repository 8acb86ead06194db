"""From the candidates' scores to one winner. A browser's font sizes decide a close call."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from topkcrawler.lists.arrays import Array
from topkcrawler.lists.candidates.candidate import Candidate
from topkcrawler.lists.candidates.copies import Head, are_copies
from topkcrawler.lists.paper_scores import visual_area
from topkcrawler.page.blocks import FontSizes

_LEAST_CHANCE = 0.01
_LIKELY_COPY = 0.3
# Two different lists are close if the second has this share of the first's chance, and one of them is likely.
_CLOSE = 1 / 10
_LIKELY = 0.5

LEADING_FEATURES = ("text_covered", "p_score", "v_score")
"""Every ranker's first features, which the choice and the record need whatever the models weigh."""

_TEXT_COVERED = LEADING_FEATURES.index("text_covered")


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
        """The winner's log-odds, and then its features."""
        own = self.chances[self.lists[0]].sum()
        odds = np.log((own + 0.003) / (1.003 - own))
        return np.concatenate([[odds], self.rows[self.winner]], dtype=np.float32)


def choose(candidates: Sequence[Headed], rows: Array, scores: Array) -> Choice:
    """A softmax over the candidates and "no list here", whose score is zero."""
    weights = np.exp(scores.astype(float).clip(-50, 50))
    return Choice(candidates, rows, weights / (1 + weights.sum()))


def close_rivals(choice: Choice, candidates: Sequence[Candidate]) -> list[int]:
    """The places of the winner's copies and of other lists close to it; empty if it has no such rival.

    The same blocks with one more or less are no rival: font sizes would say the same of both.
    """
    winner, own = candidates[choice.winner], choice.chances[choice.lists[0]].sum()
    close = []
    for each in choice.lists[1:]:
        rival = candidates[each[0]]
        is_close = choice.chances[each].sum() >= _CLOSE * own or _are_twins(winner, rival)
        if is_close and set(winner.blocks).isdisjoint(rival.blocks):
            close += each
    return choice.lists[0] + close if close and own + choice.chances[close].sum() >= _LIKELY else []


def _are_twins(one: Candidate, other: Candidate) -> bool:
    """Two lists of one tag, numbered alike: little but their order on the page tells them apart."""
    numbered = one.numbering.ordering != "unnumbered" and one.numbering.ranks == other.numbering.ranks
    return (
        numbered
        and one.numbering.ordering == other.numbering.ordering
        and one.blocks[0].tag == other.blocks[0].tag
    )


def share_by_size(rivals: Sequence[Candidate], chances: Array, font_sizes: FontSizes) -> tuple[Array, Array]:
    """The rivals' chances, shared out by how much larger the browser draws each than its markup says.

    With them come their V-scores. The models are trained on sizes estimated from the markup, so the
    browser's are never among their features.
    """
    drawn = np.array([visual_area(candidate, font_sizes) for candidate in rivals]) + 1
    # Squared, so that type of twice the size outweighs odds of sixteen to one.
    growth = (drawn / (np.array([visual_area(candidate) for candidate in rivals]) + 1)) ** 2
    return chances * growth * chances.sum() / (chances @ growth), drawn / drawn.max()
