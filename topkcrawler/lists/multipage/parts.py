"""One page as a possible part of a longer list, and whether another page carries on from it."""

import re
from collections import defaultdict
from functools import cached_property
from typing import NamedTuple

from topkcrawler.items import Title
from topkcrawler.knowledge.wordlists import ALL_LANGUAGES, pattern, word_set
from topkcrawler.page.document import Page
from topkcrawler.page.pagination import Link, Pagination, read_pagination
from topkcrawler.page.text import words
from topkcrawler.page.zones import Zone

_COUNTER = pattern(
    r"\(?(?:(?P<word>{pagination.part_words}) )?(?P<place>\d{1,3})"
    r" ?(?:{number.of_words}|/) ?(?P<total>\d{1,3})\)?",
    ALL_LANGUAGES,
)
_PAGE_MARK = pattern(
    r"\b{pagination.part_words} \d+(?: ?(?:{number.of_words}|/) ?\d+)?"
    r"|\d{1,4} ?(?:{number.of_words}|/|[–-]) ?\d+",
    ALL_LANGUAGES,
)
_PAGE_WORDS = word_set("pagination.page_words", ALL_LANGUAGES)
_SEGMENT_END = re.compile(r" [|–—·•»-] |: ")
_OUTSIDE = Zone.FOOTER | Zone.ASIDE | Zone.COMMENTS | Zone.RELATED
# A slideshow may count an opening and a closing slide.
_SPARE_SLIDES = 2


class Progress(NamedTuple):
    """ "Slide 3 of 12". Without a word such as "slide", it may be a rating or count photographs."""

    place: int
    total: int
    word: str


class Part:
    """What a page shows of its place among others. Each property is read only when it is needed."""

    def __init__(self, page: Page, title: Title) -> None:
        self.page = page
        self._title = title

    @cached_property
    def _pagination(self) -> Pagination:
        return read_pagination(self.page)

    def links(self, direction: int) -> list[Link]:
        """The links that lead forward (1) or back (-1): the sure ones first, and of those the nearest."""
        counted = self._counts_on(direction)
        found = [
            link._replace(sure=link.sure or counted)
            for link in [*self._pagination.links, *self._range_links(direction)]
            if link.step * direction > 0
        ]
        return sorted(found, key=lambda link: (not link.sure, abs(link.step), not link.numbered))

    def _range_links(self, direction: int) -> list[Link]:
        if not self._pagination.ranges:
            return []
        edges = {numbers[-1 if direction > 0 else 0] for numbers in self.numbers.values() if len(numbers) > 1}
        return [
            Link(url, direction, sure=True)
            for url, first, last in self._pagination.ranges
            if (first - _sign(last - first) if direction > 0 else last + _sign(last - first)) in edges
        ]

    def _counts_on(self, direction: int) -> bool:
        """Whether a counter of this list's slides or pages says that there are more in that direction."""
        k = self._title.k
        return bool(self._pagination.links) and any(
            (word in _PAGE_WORDS or (k and 0 <= total - k <= _SPARE_SLIDES and len(self.counters) == 1))
            and 1 <= place + direction <= total
            for place, total, word in self.counters
        )

    @cached_property
    def _page_wide(self) -> int:
        """The zones round the headline. A class such as "sidebar-right" puts a whole page in one."""
        return next((block.zones for block in self.page.blocks if block.level == 1), 0)

    @cached_property
    def counters(self) -> set[Progress]:
        texts = (block.text for block in self.page.blocks if not block.zones & _OUTSIDE & ~self._page_wide)
        found = (match for text in texts if (match := _COUNTER.fullmatch(text)))
        counters = {Progress(int(m["place"]), int(m["total"]), (m["word"] or "").lower()) for m in found}
        return {counter for counter in counters if 1 <= counter.place <= counter.total}

    @cached_property
    def numbers(self) -> dict[int, list[int]]:
        """The numbers that may be ranks, in page order, for each tag path."""
        numbers = defaultdict(list)
        for block in self.page.blocks:
            if block.zones & (_OUTSIDE | Zone.NAVIGATION) & ~self._page_wide:
                continue
            if block.number and (block.number.marked or not block.number.rest):
                numbers[block.path].append(block.number.value)
            elif block.marker is not None:
                numbers[block.path].append(block.marker)
        return numbers

    @cached_property
    def fingerprint(self) -> int:
        """Equal for pages with the same text, as when a site ignores a page number that is too high."""
        return hash(tuple(block.text for block in self.page.blocks))

    @cached_property
    def repeats_title(self) -> bool:
        """Whether one of the page's titles holds the list's headline."""
        segments = [_plain(segment) for segment in _SEGMENT_END.split(self._title.text)]
        concept = _plain(self._title.concept or "")
        headline = max(segments, key=lambda segment: (concept in segment, len(segment)))
        return any(headline in _plain(title) for title in self.page.titles)


def counts_on(before: Part, after: Part) -> bool:
    """Whether the later page takes up the earlier one's numbering or its slide counter."""
    if any(counter._replace(place=counter.place + 1) in after.counters for counter in before.counters):
        return True
    return any(_continues(numbers, after.numbers.get(path)) for path, numbers in before.numbers.items())


def starts_over(before: Part, after: Part) -> bool:
    """Whether numbers that stand in the same place on both pages jump: a new list, or the same one again."""
    if any(c.place == c.total and c._replace(place=1) in after.counters for c in before.counters):
        return True
    return any(
        after.numbers.get(path, numbers) != numbers and (numbers[-1] == 1 or after.numbers[path][0] == 1)
        for path, numbers in before.numbers.items()
    )


def _continues(earlier: list[int], later: list[int] | None) -> bool:
    if not later or later == earlier:
        return False
    step = later[0] - earlier[-1]
    return abs(step) == 1 and all(step * (run[-1] - run[0]) >= 0 for run in (earlier, later))


def _plain(title: str) -> str:
    return f" {' '.join(words(_PAGE_MARK.sub(' ', title)))} "


def _sign(number: int) -> int:
    return 1 if number >= 0 else -1
