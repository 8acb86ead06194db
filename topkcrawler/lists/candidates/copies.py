"""A list often stands several times on its page: in the contents, in a summary table and in full."""

from collections.abc import Sequence
from typing import NamedTuple

from topkcrawler.knowledge.wordlists import ALL_LANGUAGES, word_set
from topkcrawler.page.text import words

_AWARD_WORDS = frozenset(word_set("list.award_words", ALL_LANGUAGES))
_AWARD_REACH = 2
_LONGEST_REORDERED = 30
_AGREEMENT = 0.8


class Head(NamedTuple):
    """The line that heads an item, without the page's tree."""

    block: int
    opening: str


def are_copies(one: Sequence[Head], other: Sequence[Head]) -> bool:
    """Whether two candidates, each in rank order, name the same things."""
    if len(one) != len(other):
        return False
    ours, theirs = ([set(words(head.opening)) for head in each] for each in (one, other))
    agreeing = 0
    for first, second, own, their in zip(one, other, ours, theirs, strict=True):
        # The content processor finds a name from the award beside it, so both lines head the same item.
        award = abs(first.block - second.block) <= _AWARD_REACH and (own | their) & _AWARD_WORDS
        agreeing += bool(award) or _overlap(own, their)
    if agreeing < _AGREEMENT * len(one) and len(one) <= _LONGEST_REORDERED and set(one).isdisjoint(other):
        agreeing = min(
            sum(any(_overlap(x, y) for y in b) for x in a) for a, b in ((ours, theirs), (theirs, ours))
        )
    return agreeing >= _AGREEMENT * len(one)


def _overlap(one: set[str], other: set[str]) -> bool:
    return 2 * len(one & other) >= min(len(one), len(other))
