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
from topkcrawler.lists.batch import Batch
from topkcrawler.lists.candidate import Candidate
from topkcrawler.lists.outline import Outline
from topkcrawler.lists.picker import Groups
from topkcrawler.lists.reading import Column, Reading
from topkcrawler.page.blocks import Block
from topkcrawler.page.document import Page
from topkcrawler.training.generated_pages import generated_page
from topkcrawler.training.labelled_pages import LabelledPage, likeness, points_at

REAL, OTHER_K, UNNUMBERED, GENERATED = "real", "other k", "unnumbered", "generated"
"""The forms of a lesson: the page as it is, with k added or taken away, without numbers, or laid out anew."""

_LONGEST_HEAD = 150


class Members(NamedTuple):
    batch: Batch
    truth: Column
    """Whether each member is an item."""
    weights: Column


class Lesson:
    """One page under one title."""

    def __init__(self, labelled: LabelledPage, reading: Reading, k: int | None, form: str) -> None:
        self.site, self.names, self.form = labelled.site, labelled.names, form
        self.id = labelled.id
        self.groups = Groups(reading, k)
        self._grades: dict[tuple[Block, ...], float] = {}

    @cached_property
    def members(self) -> Members | None:
        """The groups that hold the labelled list, if any does."""
        holders = {blocks: items for blocks in self.groups.rules if (items := self._places_of_items(blocks))}
        if not holders:
            return None
        truth = [place in items for blocks, items in holders.items() for place in range(len(blocks))]
        # A page weighs the same however many groups hold its list, and a long list little more than a short one.
        weights = [min(1, 20 / len(blocks)) / len(holders) for blocks in holders for _ in blocks]
        return Members(Batch(list(holders), self.groups.page), np.array(truth), np.array(weights))

    def _places_of_items(self, blocks: Sequence[Block]) -> set[int]:
        if not self.names or not len(self.names) <= len(blocks) <= 3 * len(self.names) + 15:
            return set()
        places = _aligned(blocks, self.names) or _aligned(blocks, self.names[::-1])
        leads = self.groups.page.outline.bold_leads
        heads = sum(len(blocks[place].text) < _LONGEST_HEAD or blocks[place] in leads for place in places)
        return set(places) if heads > 0.7 * len(places) else set()

    def grade(self, candidate: Candidate) -> float:
        """Zero for a wrong list. For a right one, up to 1, by how clean the names of its record would be."""
        if len(candidate) != len(self.names):
            return 0.0
        key = tuple(candidate.blocks)
        if key not in self._grades:
            self._grades[key] = self._grade(candidate)
        return self._grades[key]

    def _grade(self, candidate: Candidate) -> float:
        page, entries = self.groups.page, candidate.entries
        near = sum(
            any(
                points_at(block.text, name)
                for block in page.blocks[entry.block.index : entry.block.index + 4]
            )
            for entry, name in zip(entries, self.names, strict=True)
        )
        if near < 0.7 * len(entries):
            return 0.0
        items, _ = process(page.blocks, entries, page.title, page.taxonomy)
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
    """`title` is the classifier's reading of the page. A page with no list teaches only if it passes the gate."""
    if not labelled.page.blocks or not (title or labelled.names):
        return
    title = title or Title(next(filter(None, labelled.page.titles), ""), confidence=0.5)
    if not labelled.names:
        yield Lesson(labelled, Reading(Outline([labelled.page]), title, taxonomy), title.k, REAL)
        return
    title, k = replace(title, k=labelled.k), labelled.k or len(labelled.names)
    reading = Reading(Outline([labelled.page]), title, taxonomy)
    yield Lesson(labelled, reading, labelled.k, REAL)
    yield Lesson(labelled, reading, None if labelled.k else k, OTHER_K)
    heads = [block for block in reading.heads if block.marker or (block.number and block.number.marked)]
    if _aligned(heads, labelled.names):
        bare = Reading(Outline([_without_numbers(labelled.page)]), title, taxonomy)
        yield Lesson(labelled, bare, k, UNNUMBERED)
        yield Lesson(labelled, bare, None, OTHER_K)
    if generated := generated_page(labelled):
        yield Lesson(generated, Reading(Outline([generated.page]), title, taxonomy), labelled.k, GENERATED)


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
