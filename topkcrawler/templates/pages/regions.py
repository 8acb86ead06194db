"""Where a page's content is: the element with most of the page's own words and fewest of the template's.

Dropping every repeated line instead would remove parts of the content, such as its "Example" headings.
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


class Region(NamedTuple):
    """A candidate for the content: a box with a large share of a page's own words."""

    box: Box
    held: float
    """Its share of them."""
    score: float
    """The F-score of its words as the page's own."""


def candidate_regions(layout: Layout, repeated: Sequence[bool]) -> list[Region]:
    """The boxes that may be the content, the root last. `repeated` marks the template's lines."""
    weights = _weights(layout.lines, repeated)
    if sum(weights) - sum(compress(weights, repeated)) <= _LEAST_OWN_SHARE * sum(weights):
        repeated = [False] * len(weights)
    own, costs = [0.0], [0.0]
    for line, weight, is_repeated in zip(layout.lines, weights, repeated, strict=True):
        cost = _TEMPLATE_WORD_COST * line.words if is_repeated else _OTHER_WORD_COST * (line.words - weight)
        own.append(own[-1] + (0 if is_repeated else weight))
        costs.append(costs[-1] + cost)
    if not own[-1]:
        return [Region(box, 1, 1) for box in layout.boxes[:1]]
    found = [
        Region(box, held / own[-1], 2 * held / (held + costs[box.stop] - costs[box.start] + own[-1]))
        for box in reversed(layout.boxes)
        if (held := own[box.stop] - own[box.start]) >= _LEAST_HELD * own[-1]
    ]
    # One of a series, such as a section or a post, is not the whole content.
    key_counts = Counter(candidate.box.key for candidate in found)
    return [candidate for candidate in found if key_counts[candidate.box.key] == 1]


def _weights(lines: Sequence[Line], repeated: Sequence[bool]) -> list[float]:
    # Whatever its class says, the part of a page that holds the page's own headline is no sidebar.
    headlines = (
        line for line, is_repeated in zip(lines, repeated, strict=True) if line.level == 1 and not is_repeated
    )
    side_zones = SIDE_ZONES & ~next((line.zones for line in headlines), 0)
    return [
        (line.words - (1 - _LINK_WEIGHT) * line.link_words) * (_SIDE_WEIGHT if line.zones & side_zones else 1)
        for line in lines
    ]


def select_regions(pages: Iterable[list[Region]]) -> list[Box | None]:
    """Each page's content, where the pages are of one template: the candidate of the best mean score.

    On a single page, a long comment or a short article can mislead. An element must hold most of the
    pages' own words, or a product's summary would win over the box that holds its description too.
    """
    pages = list(pages)
    held: defaultdict[int, float] = defaultdict(float)
    scores: defaultdict[int, list[float]] = defaultdict(list)
    for page in pages:
        for candidate in page:
            held[candidate.box.key] += candidate.held
            scores[candidate.box.key].append(candidate.score - page[-1].score)
    mean_scores = {key: fmean(scores[key]) for key in held if held[key] >= _LEAST_MEAN_HELD * len(pages)}
    return [
        max(page, key=lambda candidate: (mean_scores.get(candidate.box.key, -1), candidate.score)).box
        if page
        else None
        for page in pages
    ]
