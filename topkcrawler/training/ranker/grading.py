"""Finds a page's labelled list among its blocks, and grades candidates against it."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from topkcrawler.content.drafts import name_items
from topkcrawler.items import Title
from topkcrawler.knowledge.taxonomy import Taxonomy
from topkcrawler.lists.arrays import Array
from topkcrawler.lists.candidates.candidate import Candidate
from topkcrawler.lists.outline import Outline
from topkcrawler.page.blocks import Block
from topkcrawler.page.document import Page
from topkcrawler.page.text import words

_LONGEST_HEAD = 150


class Grader:
    def __init__(self, page: Page, names: Sequence[str], title: Title, taxonomy: Taxonomy) -> None:
        self.outline, self.names, self.taxonomy = Outline([page]), names, taxonomy
        self._title = title
        self._grades: dict[tuple[Block, ...], float] = {}
        self._matches: dict[Block, list[float]] = {}

    def places_in(self, blocks: Sequence[Block]) -> list[int]:
        """The places of the items in a group; empty unless it holds them all, in or against rank order."""
        if not self.names or not len(self.names) <= len(blocks) <= 3 * len(self.names) + 15:
            return []
        matches = np.array([self.matches(block) for block in blocks])
        if not matches.any(axis=0).all():
            return []
        places = _aligned(matches) or _aligned(matches[:, ::-1])
        leads = self.outline.bold_leads
        heads = sum(len(blocks[place].text) < _LONGEST_HEAD or blocks[place] in leads for place in places)
        return places if heads > 0.7 * len(places) else []

    def matches(self, block: Block) -> list[float]:
        """For each name, how like it the block is, from 0 to 1; zero unless the block is about it."""
        if block not in self._matches:
            opening = self.outline.bold_leads.get(block) or block.text
            self._matches[block] = [
                max(name_similarity(opening, name), 0.01) if is_about(block.text, name) else 0
                for name in self.names
            ]
        return self._matches[block]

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
            any(is_about(block.text, name) for block in blocks[entry.block.index : entry.block.index + 4])
            for entry, name in zip(entries, self.names, strict=True)
        )
        if near < 0.7 * len(entries):
            return 0.0
        items = name_items(blocks, entries, self._title, self.outline.tables, self.taxonomy)
        pairs = list(zip(items, self.names, strict=True))
        right = sum(is_about(item.name, name) or is_about(item.heading or "", name) for item, name in pairs)
        clean = sum(name_similarity(item.name, name) for item, name in pairs) / len(pairs)
        return max(clean, 0.01) if right >= 0.9 * len(pairs) else 0.0


def _aligned(matches: Array) -> list[int]:
    """The rising rows, one for each column, whose matches have the highest sum; empty if there are none."""
    gains = np.where(matches > 0, matches, -np.inf)
    totals = [gains[:, 0]]
    for column in gains.T[1:]:
        totals.append(column + np.concatenate(([-np.inf], np.maximum.accumulate(totals[-1])[:-1])))
    if not np.isfinite(totals[-1].max()):
        return []
    places = [len(matches)]
    for total in reversed(totals):
        places.append(int(total[: places[-1]].argmax()))
    return places[:0:-1]


@lru_cache(maxsize=1 << 16)
def _word_set(text: str) -> frozenset[str]:
    found = frozenset(words(text[:200]))
    return found - {"a", "an", "the"} or found


def is_about(text: str, name: str) -> bool:
    """Whether a line is about the named thing, however the name was trimmed."""
    found, wanted = _word_set(text), _word_set(name)
    return bool(found and wanted) and (
        len(found & wanted) >= 0.6 * len(wanted) or (found <= wanted and len(found) >= 0.3 * len(wanted))
    )


def name_similarity(text: str, name: str) -> float:
    found, wanted = _word_set(text), _word_set(name)
    return len(found & wanted) / (len(found | wanted) or 1)
