"""Traits of the names in a block: a ranked thing is named in its heading, its text and the page's tables."""

import re
from collections import defaultdict
from typing import NamedTuple

import numpy as np

from topkcrawler.lists.arrays import Array
from topkcrawler.lists.traits.block_features import BlockFeatures

_CAPITALISED = re.compile(r"[A-ZÀ-Þ]\w+")
SHORTEST_PROSE = 60
_MOST_PROSE = 40_000
_MOST_NAME_WORDS = 6
_MOST_MENTIONS = 60
_BLOCKS_OF_A_SECTION = 4


class Names(NamedTuple):
    of_heads: list[list[str]]
    """For each head, the capitalised words that the running text never has in lower case."""
    mentions: dict[str, list[int]]
    """For each of those words, the blocks that have it."""


def read_names(page: BlockFeatures) -> Names:
    heads = page.outline.heads
    prose = " ".join([each.text for each in heads if not each.level and len(each.text) > SHORTEST_PROSE])
    capitalised = [_CAPITALISED.findall(opening)[:_MOST_NAME_WORDS] for opening in page.openings]
    names = {word.lower() for found in capitalised for word in found}
    names.difference_update(prose[:_MOST_PROSE].split(), page.title_words, page.vocabulary.small)
    of_heads = [[word for word in found if word.lower() in names] for found in capitalised]
    mentions: dict[str, list[int]] = {word: [] for found in of_heads for word in found}
    for block in heads:
        for word in mentions.keys() & _CAPITALISED.findall(block.text):
            if len(blocks := mentions[word]) < _MOST_MENTIONS:
                blocks.append(block.index)
    return Names(of_heads, mentions)


def name_words(page: BlockFeatures) -> Array:
    return page.of_heads([min(len(found), 3) / 3 for found in page.cached(read_names).of_heads])


def opens_with_name(page: BlockFeatures) -> Array:
    pairs = zip(page.cached(read_names).of_heads, page.openings, strict=True)
    return page.of_heads([bool(found) and opening.find(found[0]) < 5 for found, opening in pairs])


class _Mentions(NamedTuple):
    """What the page says of a head's names. Each is a column over all blocks."""

    below: Array
    local: Array
    in_cell: Array
    in_heading: Array
    in_line: Array
    in_prose: Array
    shared: Array


def _mentions(page: BlockFeatures) -> _Mentions:
    names, blocks, cells = page.cached(read_names), page.blocks, page.outline.cells
    ends = page.section_end.tolist()
    rows = []
    for head, found in zip(page.heads, names.of_heads, strict=True):
        start, path = head.index, head.path
        end = ends[start] if head.level else start + _BLOCKS_OF_A_SECTION
        below = local = in_cell = in_heading = in_line = in_prose = 0.0
        unique = not found
        for word in found:
            inside = outside = twins = cell = heading = line = 0
            for index in names.mentions[word]:
                block = blocks[index]
                if start < index < end:
                    inside += 1
                elif block.path == path:
                    twins += index != start
                elif block.level:
                    heading = 1
                elif block in cells:
                    cell = 1
                elif len(block.text) < SHORTEST_PROSE:
                    line = 1
                else:
                    outside += 1
            below, local = max(below, inside), max(local, inside / (inside + outside + 1))
            if not twins:
                unique = True
                in_cell, in_heading = in_cell or cell, in_heading or heading
                in_line, in_prose = in_line or line, in_prose or outside > 0
        rows.append((min(below, 3) / 3, local, in_cell, in_heading, in_line, in_prose, not unique))
    return _Mentions(*map(page.of_heads, np.array(rows).reshape(-1, len(_Mentions._fields)).T))


def name_recurs_below(page: BlockFeatures) -> Array:
    return page.cached(_mentions).below


def name_is_local(page: BlockFeatures) -> Array:
    """Most of the text that has its name stands in its own section."""
    return page.cached(_mentions).local


def named_in_table(page: BlockFeatures) -> Array:
    return page.cached(_mentions).in_cell


def named_in_heading(page: BlockFeatures) -> Array:
    return page.cached(_mentions).in_heading


def named_in_line(page: BlockFeatures) -> Array:
    return page.cached(_mentions).in_line


def named_in_prose(page: BlockFeatures) -> Array:
    return page.cached(_mentions).in_prose


def name_is_shared(page: BlockFeatures) -> Array:
    """Each of its names stands in another block of the same markup too."""
    return page.cached(_mentions).shared


def names_other_sections(page: BlockFeatures) -> Array:
    """The text under this heading names the things of other headings, as a comparison or a verdict does."""
    names, under, prose = page.cached(read_names), page.under.tolist(), page.level == 0
    named: defaultdict[int, set[int]] = defaultdict(set)
    for head, found in zip(page.heads, names.of_heads, strict=True):
        if head.level and found:
            for index in names.mentions[found[0]]:
                if prose[index] and not head.index < index < page.section_end[head.index]:
                    named[under[index]].add(head.index)
    return page.of_heads([min(len(named.get(head.index, ())), 4) / 4 for head in page.heads])
