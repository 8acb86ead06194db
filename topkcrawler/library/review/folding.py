"""Folds the lines between a page's items, so that a person sees the list at a glance."""

from collections import Counter
from collections.abc import Collection, Sequence
from itertools import groupby
from typing import NamedTuple

from topkcrawler.library.review.cases import Line

_LINES_ON_A_SCREEN = 25
_FEWEST_FOLDED = 2
_MAIN_HEADINGS = ("h1", "h2", "h3")
_MOST_USES = 2


class Run(NamedTuple):
    lines: Sequence[Line]
    is_folded: bool = False


def fold(lines: Sequence[Line], ticked: Collection[int]) -> list[Run]:
    """The main headings stay in view, and the lines that look like a ticked one: they may be missed items."""
    looks = {line.look for line in lines if line.number in ticked}
    if not looks or len(lines) <= _LINES_ON_A_SCREEN:
        return [Run(lines)]
    # A heading that every item has, such as "Pros", tells nothing.
    uses = Counter((line.tag, line.text) for line in lines if line.tag in _MAIN_HEADINGS)
    groups = groupby(lines, lambda line: line.look in looks or 0 < uses[line.tag, line.text] <= _MOST_USES)
    runs = ((list(group), is_shown) for is_shown, group in groups)
    return [Run(run, not is_shown and len(run) >= _FEWEST_FOLDED) for run, is_shown in runs]
