"""A browser's font sizes decide between different lists that the ranker finds close.

The models are trained on sizes estimated from the markup, so the browser's are never among their features.
"""

from collections.abc import Sequence

import numpy as np

from topkcrawler.lists.arrays import Array
from topkcrawler.lists.candidates.candidate import Candidate
from topkcrawler.lists.choice import Choice
from topkcrawler.lists.scores import visual_area
from topkcrawler.page.blocks import FontSizes

# Two different lists are close if the second has this share of the first's chance, and one of them is likely.
_CLOSE = 1 / 10
_LIKELY = 0.5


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

    With them come their V-scores.
    """
    drawn = np.array([visual_area(candidate, font_sizes) for candidate in rivals]) + 1
    # Squared, so that type of twice the size outweighs odds of sixteen to one.
    growth = (drawn / (np.array([visual_area(candidate) for candidate in rivals]) + 1)) ** 2
    return chances * growth * chances.sum() / (chances @ growth), drawn / drawn.max()
