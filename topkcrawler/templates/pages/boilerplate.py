"""A page's boilerplate: the menus, sidebars and footers that its template puts round the content.

Repeated text alone is not boilerplate. List pages of one site share "Pros", bare numbers and often whole
items, so only whole boxes count, and near the article only those that are separate from it.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import accumulate

from topkcrawler.page.zones import Zone
from topkcrawler.templates.pages.layout import Box, Layout

_FRAME_ZONES = Zone.NAVIGATION | Zone.ASIDE | Zone.FOOTER

_LEAST_LINES = 3
_LEAST_REPEATED = 0.8
_MOSTLY_LINKS = 0.5
_MOST_HEADING_WORDS = 10
_FIRST_ITEM = re.compile(r"\W*0?1\b")


class _PrefixSums:
    """Adds up a value of the lines over any box."""

    def __init__(self, values: Iterable[int]) -> None:
        self._totals = [0, *accumulate(values)]

    def over(self, box: Box) -> int:
        return self._totals[box.stop] - self._totals[box.start]


class Boilerplate:
    """Finds a page's boilerplate, given its content and which of its lines the template repeats."""

    def __init__(self, layout: Layout, repeated: Sequence[bool], region: Box) -> None:
        lines = layout.lines
        self._layout, self._repeated, self._region = layout, repeated, region
        self._repeats = _PrefixSums(repeated)
        self._words = _PrefixSums(line.words for line in lines)
        self._link_words = _PrefixSums(line.link_words for line in lines)
        self._own_words = sum(
            line.words for line, is_repeated in zip(lines, repeated, strict=True) if not is_repeated
        )
        self._copies = Counter(line.text for line in lines)
        self._article = self._article_box(region)
        # A wrapper named "content-sidebar" puts the article itself in a zone, so that zone is ignored.
        self._frame_zones = _FRAME_ZONES & ~(lines[region.start].zones & lines[region.stop - 1].zones)

    def lines(self, known_headings: bool = False) -> set[int]:
        """The indexes of the boilerplate's lines.

        With `known_headings`, every repeated line is boilerplate on other pages. A box that starts
        with one is then taken although the rest has changed, as "Most read" does from day to day.
        """
        boxes = self._layout.boxes
        key_counts = Counter((box.parent, box.key) for box in boxes)
        in_series: list[bool] = []
        for box in boxes:
            inside = self._article.holds(box) and not box.holds(self._region)
            in_series.append(inside and (key_counts[box.parent, box.key] > 1 or in_series[box.parent]))
        smallest = {box.start: box for box in boxes if box.stop - box.start >= _LEAST_LINES}
        found: set[int] = set()
        taken_up_to = 0
        for box, serial in zip(boxes, in_series, strict=True):
            if box.start < taken_up_to or box.stop - box.start < _LEAST_LINES or box.holds(self._region):
                continue
            if self._is_repeated(box, serial) or (
                box is smallest[box.start] and self._is_changing_widget(box, known_headings)
            ):
                found.update(range(box.start - self._is_heading(box.start - 1), box.stop))
                taken_up_to = box.stop
        return found

    def _is_repeated(self, box: Box, serial: bool) -> bool:
        share = self._repeats.over(box) / (box.stop - box.start)
        if share < _LEAST_REPEATED:
            return False
        apart = not box.overlaps(self._article)
        if self._in_frame(box) or (apart and self._is_heading(box.start)):
            return True
        # Repeated prose that is longer than the page's own text is probably a list that several pages share.
        if not self._is_links(box) and self._words.over(box) > self._own_words:
            return False
        headed = self._is_heading(box.start) or self._is_heading(box.start - 1)
        return apart or (share == 1 and not serial and headed)

    def _is_changing_widget(self, box: Box, known_headings: bool) -> bool:
        if not self._is_heading(box.start):
            return False
        if known_headings:
            return self._in_frame(box) or not box.overlaps(self._article)
        return self._in_frame(box) and self._is_links(box)

    def _in_frame(self, box: Box) -> bool:
        lines = self._layout.lines
        return bool(lines[box.start].zones & lines[box.stop - 1].zones & self._frame_zones)

    def _is_links(self, box: Box) -> bool:
        return self._link_words.over(box) >= _MOSTLY_LINKS * self._words.over(box)

    def _is_heading(self, index: int) -> bool:
        """Whether the line may head a boilerplate box. A label that every item of a list has does not."""
        line = self._layout.lines[index]
        return (
            index >= 0
            and self._repeated[index]
            and line.link_words < line.words <= _MOST_HEADING_WORDS
            and self._copies[line.text] == 1
            and line.level != 1
            and not line.place.endswith("/li")
            and not _FIRST_ITEM.match(line.text)
        )

    def _article_box(self, region: Box) -> Box:
        """The smallest box round the content and the page's own <h1>."""
        lines = self._layout.lines
        headline = next(
            (i for i in range(region.stop - 1, -1, -1) if lines[i].level == 1 and not self._repeated[i]),
            region.start,
        )
        return next(
            box for box in reversed(self._layout.boxes) if box.holds(region) and box.start <= headline
        )
