"""What the ranker learns from a labelled page: the page as it is, and harder forms of it.

Few pages lack both a k and numbers, and those are the hard ones. But any list becomes one of them when its
k and its numbers are taken away, and its label stays true.
"""

import copy
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from topkcrawler.content.processor import process
from topkcrawler.items import Title
from topkcrawler.knowledge.taxonomy import Taxonomy
from topkcrawler.lists.arrays import Array
from topkcrawler.lists.candidates.candidate import Candidate
from topkcrawler.lists.candidates.shortlist import Groups
from topkcrawler.lists.features.batch import Batch
from topkcrawler.lists.features.blocks import BlockFeatures
from topkcrawler.lists.outline import Outline
from topkcrawler.page.blocks import Block
from topkcrawler.page.document import Page
from topkcrawler.training.generated_pages import generated_page
from topkcrawler.training.labelled_pages import LabelledPage, likeness, points_at

REAL, OTHER_K, UNNUMBERED, GENERATED = "real", "other k", "unnumbered", "generated"
"""The forms of a lesson: the page as it is, with k added or taken away, without numbers, or laid out anew."""

_LONGEST_HEAD = 150
_GENERATED_PAGES = 2


class Members(NamedTuple):
    batch: Batch
    truth: Array
    """Whether each member is an item."""
    weights: Array


class Lesson:
    """One page under one title."""

    def __init__(
        self, labelled: LabelledPage, outline: Outline, title: Title, taxonomy: Taxonomy, form: str
    ) -> None:
        self.site, self.names = labelled.site, labelled.names
        self.outline, self.title, self.taxonomy, self.form = outline, title, taxonomy, form
        self.groups = Groups(outline, title.k)
        self._grades: dict[tuple[Block, ...], float] = {}

    @cached_property
    def holders(self) -> dict[tuple[Block, ...], set[int]]:
        """The groups that hold the labelled list, each with the places of its items."""
        return {blocks: items for blocks in self.groups.rules if (items := self._places_of_items(blocks))}

    @cached_property
    def worth_reading(self) -> list[bool]:
        """For each group, whether it holds the list or, as awards above names do, heads it."""
        return [
            blocks in self.holders or self.grade(Candidate(self.outline, blocks, [])) > 0
            for blocks in self.groups.rules
        ]

    @cached_property
    def members(self) -> Members | None:
        holders = self.holders
        if not holders:
            return None
        truth = [place in items for blocks, items in holders.items() for place in range(len(blocks))]
        # A page weighs the same however many groups hold its list, and a long list no more than one of 20.
        weights = [min(1, 20 / len(blocks)) / len(holders) for blocks in holders for _ in blocks]
        return Members(
            Batch(list(holders), BlockFeatures(self.outline, self.title, self.taxonomy, holders)),
            np.array(truth),
            np.array(weights),
        )

    def _places_of_items(self, blocks: Sequence[Block]) -> set[int]:
        if not self.names or not len(self.names) <= len(blocks) <= 3 * len(self.names) + 15:
            return set()
        places = _aligned(blocks, self.names) or _aligned(blocks, self.names[::-1])
        leads = self.outline.bold_leads
        heads = sum(len(blocks[place].text) < _LONGEST_HEAD or blocks[place] in leads for place in places)
        return set(places) if heads > 0.7 * len(places) else set()

    def grade(self, candidate: Candidate) -> float:
        """Zero for a wrong list; for a right one up to 1, by how clean its record's names would be."""
        if len(candidate) != len(self.names):
            return 0.0
        key = tuple(candidate.blocks)
        if key not in self._grades:
            self._grades[key] = self._grade(candidate)
        return self._grades[key]

    def _grade(self, candidate: Candidate) -> float:
        blocks, entries = self.outline.blocks, candidate.entries
        near = sum(
            any(points_at(block.text, name) for block in blocks[entry.block.index : entry.block.index + 4])
            for entry, name in zip(entries, self.names, strict=True)
        )
        if near < 0.7 * len(entries):
            return 0.0
        items, _ = process(blocks, entries, self.title, self.taxonomy)
        pairs = list(zip(items, self.names, strict=True))
        right = sum(points_at(item.name, name) or points_at(item.heading or "", name) for item, name in pairs)
        clean = sum(likeness(item.name, name) for item, name in pairs) / len(pairs)
        return max(clean, 0.01) if right >= 0.9 * len(pairs) else 0.0


def _aligned(blocks: Sequence[Block], names: Sequence[str]) -> list[int]:
    """The place of each name's block, in order; empty unless all are found."""
    places: list[int] = []
    for name in names:
        later = range(places[-1] + 1 if places else 0, len(blocks))
        found = [place for place in later if points_at(blocks[place].text, name)][:2]
        if not found:
            return []
        first, last = (likeness(blocks[place].text, name) for place in (found[0], found[-1]))
        places.append(found[-1] if last > first + 0.3 else found[0])
    return places


def lessons_of(labelled: LabelledPage, title: Title | None, taxonomy: Taxonomy) -> Iterator[Lesson]:
    """`title` is the classifier's reading. A page with no list teaches only if it passes the gate."""
    if not labelled.page.blocks or not (title or labelled.names):
        return
    title = title or Title(next(filter(None, labelled.page.titles), ""), confidence=0.5)
    outline = Outline([labelled.page])
    if not labelled.names:
        yield Lesson(labelled, outline, title, taxonomy, REAL)
        return
    counted, uncounted = (replace(title, k=k) for k in (labelled.k or len(labelled.names), None))
    own, other = (counted, uncounted) if labelled.k else (uncounted, counted)
    yield Lesson(labelled, outline, own, taxonomy, REAL)
    yield Lesson(labelled, outline, other, taxonomy, OTHER_K)
    numbered = [block for block in outline.heads if block.marker or (block.number and block.number.marked)]
    if _aligned(numbered, labelled.names):
        bare = Outline([_without_numbers(labelled.page)])
        yield Lesson(labelled, bare, counted, taxonomy, UNNUMBERED)
        yield Lesson(labelled, bare, uncounted, taxonomy, OTHER_K)
    for seed in range(_GENERATED_PAGES):
        if generated := generated_page(labelled, seed):
            yield Lesson(generated, Outline([generated.page]), own, taxonomy, GENERATED)


def _without_numbers(page: Page) -> Page:
    blocks: list[Block] = []
    for block in page.blocks:
        bare = replace(block, index=len(blocks), marker=None)
        if block.number and not block.number.rest:
            continue
        if block.number and block.number.marked:
            bare.text, bare.number = block.number.rest, None
            if len(block.runs) > 1 and not any(map(str.isalpha, block.runs[0].text)):
                bare.runs = block.runs[1:]
        blocks.append(bare)
    changed = copy.copy(page)
    changed.blocks = blocks
    return changed
