"""Separates the pages of a cluster into their template and their content."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from topkcrawler.page import minhash
from topkcrawler.templates.collection import Collection, Member
from topkcrawler.templates.furniture import Furniture
from topkcrawler.templates.layout import Box, Layout, Line
from topkcrawler.templates.regions import agreed_regions, choices
from topkcrawler.templates.saved import SavedBlock, SavedTemplate

_LEAST_SHARE = 0.35
"""A line is repeated if this share of the cluster's other pages have it too."""
_SAME_PAGE = 0.8
_SAMPLES = 3
_MOST_LANDMARKS = 20


class Content(NamedTuple):
    page: int
    text: str
    """A line for each block."""


class Separation:
    """Go through `contents()` first; `template()` gives what that has gathered."""

    def __init__(self, collection: Collection, pages: Sequence[int]) -> None:
        self._collection, self._pages = collection, pages
        self._repeated = _repeated_keys([collection.members[page] for page in pages])
        self._furniture: Counter[SavedBlock] = Counter()
        self._outside: Counter[SavedBlock] = Counter()

    def contents(self) -> Iterator[Content]:
        regions = agreed_regions(choices(*self._read(page)) for page in self._pages)
        for page, region in zip(self._pages, regions, strict=True):
            yield Content(page, self._separate(*self._read(page), region) if region else "")

    def template(self, cluster: int) -> SavedTemplate:
        blocks = list(self._furniture)
        landmarks = [block for block, _ in self._outside.most_common() if block not in self._furniture]
        samples = [self._collection.members[page].url for page in self._pages[:_SAMPLES]]
        return SavedTemplate(cluster, len(self._pages), samples, blocks, landmarks[:_MOST_LANDMARKS])

    def _read(self, page: int) -> tuple[Layout, list[bool]]:
        layout = self._collection.layout(page)
        return layout, [line.key in self._repeated for line in layout.lines]

    def _separate(self, layout: Layout, repeated: list[bool], region: Box) -> str:
        furniture = Furniture(layout, repeated, region)
        taken = furniture.lines()
        kept: list[Line] = []
        for index, (line, old) in enumerate(zip(layout.lines, repeated, strict=True)):
            inside = region.start <= index < region.stop and not (old and line.zones & furniture.frame_zones)
            if inside and index not in taken:
                kept.append(line)
            elif old:
                (self._furniture if index in taken else self._outside)[SavedBlock(line.place, line.text)] += 1
        return "".join(f"{line.text}\n" for line in kept)


def _repeated_keys(members: list[Member]) -> frozenset[int]:
    distinct = list(_without_copies(members))
    keys, counts = np.unique(np.concatenate([member.line_keys for member in distinct]), return_counts=True)
    return frozenset(keys[counts - 1 >= max(1, _LEAST_SHARE * (len(distinct) - 1))].tolist())


def _without_copies(members: list[Member]) -> Iterator[Member]:
    """One article at several addresses counts once, or it would be taken for the template."""
    namesakes: defaultdict[int, list[Member]] = defaultdict(list)
    for member in members:
        namesakes[member.headline].append(member)
    for group in namesakes.values():
        signatures = [minhash.signature_of_numbers(member.line_keys) for member in group if len(group) > 1]
        copies = {index for same in minhash.similar_groups(signatures, _SAME_PAGE) for index in same[1:]}
        yield from (member for index, member in enumerate(group) if index not in copies)
