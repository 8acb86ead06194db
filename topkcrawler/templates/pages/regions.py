"""Where a page's content is: the element that best holds its own words and leaves out the template's.

Dropping every repeated line instead would punch holes in the content, such as its "Example" headings.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import compress
from statistics import fmean
from typing import NamedTuple

from topkcrawler.page.zones import Zone
from topkcrawler.templates.pages.layout import Box, Layout, Line

SIDE_ZONES = (
    Zone.NAVIGATION | Zone.FOOTER | Zone.ASIDE | Zone.COMMENTS | Zone.RELATED | Zone.ADVERT | Zone.CONTROL
)

_LINK_WEIGHT = 0.2
_SIDE_WEIGHT = 0.1
_TEMPLATE_WORD_COST = 0.35
_OTHER_WORD_COST = 0.9
_LEAST_OWN_SHARE = 0.03
"""A page with less of its own is a copy of another, and what they share is their content."""
_LEAST_HELD = 0.1
_LEAST_MEAN_HELD = 0.7


class Choice(NamedTuple):
    """A box that holds a fair part of a page's own words."""

    box: Box
    held: float
    """Its share of them."""
    score: float
    """The F-score of its words as the page's own."""


def choices(layout: Layout, repeated: Sequence[bool]) -> list[Choice]:
    """The boxes that may be the content, the root last. `repeated` marks the template's lines."""
    weights = _weights(layout.lines, repeated)
    if sum(weights) - sum(compress(weights, repeated)) <= _LEAST_OWN_SHARE * sum(weights):
        repeated = [False] * len(weights)
    own, costs = [0.0], [0.0]
    for line, weight, old in zip(layout.lines, weights, repeated, strict=True):
        cost = _TEMPLATE_WORD_COST * line.words if old else _OTHER_WORD_COST * (line.words - weight)
        own.append(own[-1] + (0 if old else weight))
        costs.append(costs[-1] + cost)
    if not own[-1]:
        return [Choice(box, 1, 1) for box in layout.boxes[:1]]
    found = [
        Choice(box, held / own[-1], 2 * held / (held + costs[box.stop] - costs[box.start] + own[-1]))
        for box in reversed(layout.boxes)
        if (held := own[box.stop] - own[box.start]) >= _LEAST_HELD * own[-1]
    ]
    # One of a series, such as a section or a post, is not the whole content.
    twins = Counter(choice.box.key for choice in found)
    return [choice for choice in found if twins[choice.box.key] == 1]


def _weights(lines: Sequence[Line], repeated: Sequence[bool]) -> list[float]:
    # Whatever its class says, the part of a page that holds the page's own headline is no sidebar.
    headlines = (line for line, old in zip(lines, repeated, strict=True) if line.level == 1 and not old)
    side_zones = SIDE_ZONES & ~next((line.zones for line in headlines), 0)
    return [
        (line.words - (1 - _LINK_WEIGHT) * line.link_words) * (_SIDE_WEIGHT if line.zones & side_zones else 1)
        for line in lines
    ]


def agreed_regions(pages: Iterable[list[Choice]]) -> list[Box | None]:
    """Each page's content, where the pages are of one template: the choice that suits them best on average.

    One page alone is easily misled, by a long comment or a short article. An element must hold most of the
    pages' own words, or a product's summary would win over the box that holds its description too.
    """
    pages = list(pages)
    held: defaultdict[int, float] = defaultdict(float)
    scores: defaultdict[int, list[float]] = defaultdict(list)
    for page in pages:
        for choice in page:
            held[choice.box.key] += choice.held
            scores[choice.box.key].append(choice.score - page[-1].score)
    merits = {key: fmean(scores[key]) for key in held if held[key] >= _LEAST_MEAN_HELD * len(pages)}
    return [
        max(page, key=lambda choice: (merits.get(choice.box.key, -1), choice.score)).box if page else None
        for page in pages
    ]
