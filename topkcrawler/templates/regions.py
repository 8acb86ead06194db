"""Where a page's content is: the element that best holds its own words and leaves out the template's.

Dropping every repeated line instead would punch holes in the content, such as its "Example" headings.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import accumulate
from statistics import fmean
from typing import NamedTuple

from topkcrawler.page.zones import Zone
from topkcrawler.templates.layout import Box, Layout, Line

SIDE_ZONES = (
    Zone.NAVIGATION | Zone.FOOTER | Zone.ASIDE | Zone.COMMENTS | Zone.RELATED | Zone.ADVERT | Zone.CONTROL
)

_LINK_WEIGHT = 0.3
_SIDE_WEIGHT = 0.1
_TEMPLATE_WORD_COST = 0.3
_OTHER_WORD_COST = 0.6
_LEAST_OWN_SHARE = 0.03
"""A page with less of its own is a copy of another, and what they share is their content."""
_LEAST_PRESENCE = 0.4


class Choice(NamedTuple):
    """A box that holds most of a page's own words."""

    box: Box
    loss: float
    """How much worse it suits this page than the best."""


def choices(layout: Layout, repeated: Sequence[bool]) -> list[Choice]:
    """The boxes that may be the content, from the inside out. `repeated` marks the template's lines."""
    weights = [_weight(line) for line in layout.lines]
    if sum(
        weight for weight, old in zip(weights, repeated, strict=True) if not old
    ) <= _LEAST_OWN_SHARE * sum(weights):
        repeated = [False] * len(weights)
    own, costs = [0.0], [0.0]
    for line, weight, old in zip(layout.lines, weights, repeated, strict=True):
        own.append(0 if old else weight)
        costs.append(_TEMPLATE_WORD_COST * line.words if old else _OTHER_WORD_COST * (line.words - weight))
    own, costs = list(accumulate(own)), list(accumulate(costs))
    if not own[-1]:
        return [Choice(box, 0) for box in layout.boxes[:1]]

    def f_score(box: Box) -> float:
        held = own[box.stop] - own[box.start]
        return 2 * held / (held + costs[box.stop] - costs[box.start] + own[-1])

    holding = (i for i, box in enumerate(layout.boxes) if own[box.stop] - own[box.start] > own[-1] / 2)
    scores = [(box, f_score(box)) for box in layout.chain(max(holding))]
    best = max(score for _, score in scores)
    return [Choice(box, best - score) for box, score in scores]


def _weight(line: Line) -> float:
    weight = line.words - (1 - _LINK_WEIGHT) * line.link_words
    return weight * _SIDE_WEIGHT if line.zones & SIDE_ZONES else weight


def agreed_regions(pages: Iterable[list[Choice]]) -> list[Box | None]:
    """Each page's content, where the pages are of one template: the choice that suits them best on average.

    One page alone is easily misled, by a long comment or a short article.
    """
    pages = list(pages)
    losses: defaultdict[int, list[float]] = defaultdict(list)
    for page in pages:
        for box, loss in page:
            losses[box.key].append(loss)
    common = {
        key: fmean(found) for key, found in losses.items() if len(found) >= _LEAST_PRESENCE * len(pages)
    }
    return [
        min((box for box, _ in page), key=lambda box: common.get(box.key, 1), default=None) for page in pages
    ]
