"""Traits of a block's markup. Each gives a number for every block; `batch.TRAITS` lists those in use."""

import numpy as np

from topkcrawler.lists.arrays import Array
from topkcrawler.lists.traits.block_features import BlockFeatures, numbered_keys, shifted
from topkcrawler.page.zones import Zone

_LONG_LINE = 120
_PROSE = 150
_SHORT_LINE = 80
_ITALIC = ("em", "i", "cite")


def heading(page: BlockFeatures) -> Array:
    return page.level > 0


def high_heading(page: BlockFeatures) -> Array:
    return (page.level > 0) & (page.level < 4)


def follows_heading(page: BlockFeatures) -> Array:
    return shifted(page.level > 0, 1) & (page.level == 0)


def bold(page: BlockFeatures) -> Array:
    return page.of_heads([block in page.outline.bold_leads for block in page.heads])


def all_bold(page: BlockFeatures) -> Array:
    leads = page.outline.bold_leads
    return page.of_heads([len(leads.get(block, "")) > len(block.text) - 5 for block in page.heads])


def top_heading(page: BlockFeatures) -> Array:
    return (page.level > 0) & (page.level < 3)


def long_line(page: BlockFeatures) -> Array:
    return (page.length > _LONG_LINE) & (page[bold] == 0)


def prose(page: BlockFeatures) -> Array:
    return page.length > _PROSE


def later_line(page: BlockFeatures) -> Array:
    return page.of_heads([block.line > 0 for block in page.heads])


def list_item(page: BlockFeatures) -> Array:
    return page.of_heads([block.list_item is not None for block in page.heads])


def nested_list_item(page: BlockFeatures) -> Array:
    items = [block.list_item for block in page.heads]
    return page.of_heads(
        [item is not None and next(item.iterancestors("li"), None) is not None for item in items]
    )


def cell(page: BlockFeatures) -> Array:
    return page.of_heads([block in page.outline.cells for block in page.heads])


def header_cell(page: BlockFeatures) -> Array:
    cells = page.outline.cells
    return page.of_heads([block in cells and cells[block].in_header for block in page.heads])


def corner_cell(page: BlockFeatures) -> Array:
    cells = page.outline.cells
    return page.of_heads(
        [block in cells and cells[block].row == cells[block].column == 0 for block in page.heads]
    )


def linked(page: BlockFeatures) -> Array:
    return page.of_heads([any(run.link is not None for run in block.runs) for block in page.heads])


def starts_with_link(page: BlockFeatures) -> list[bool]:
    return [block.runs[0].link is not None for block in page.blocks]


def link_lead(page: BlockFeatures) -> Array:
    """It starts with a link, and goes on in plain text."""
    return page.of_heads([block.runs[-1].link is None for block in page.heads]) * page[starts_with_link]


def italic_lead(page: BlockFeatures) -> Array:
    """It starts in italics, as the title of a book or a film does."""
    return page.of_heads([any(run.element.tag in _ITALIC for run in block.runs[:2]) for block in page.heads])


def set_apart(page: BlockFeatures) -> Array:
    """Its markup or its lead sets it apart from running prose."""
    marks = (heading, bold, list_item, cell, numbered, link_lead, italic_lead)
    leads = page.of_heads([block in page.outline.plain_leads for block in page.heads])
    return np.any([leads, page.length < _SHORT_LINE, *(page[mark] for mark in marks)], axis=0)


def jumps(page: BlockFeatures) -> Array:
    """It links to a place in a page, as a table of contents does."""
    links = [block.runs[-1].link for block in page.heads]
    return page.of_heads([link is not None and "#" in link.get("href", "") for link in links]) * (
        page.level == 0
    )


def image_before(page: BlockFeatures) -> list[bool]:
    return [bool(block.images) for block in page.blocks]


def image_after(page: BlockFeatures) -> Array:
    return shifted(page[image_before], -1)


def numbered(page: BlockFeatures) -> Array:
    before = page.outline.number_before
    return page.of_heads(
        [
            (block.number is not None and block.number.marked)
            or block.marker is not None
            or (block.index in before and block.level > 0)
            for block in page.heads
        ]
    )


def number(page: BlockFeatures) -> Array:
    before = page.outline.number_before
    return page.of_heads(
        [
            block.number.value if block.number else block.marker or before.get(block.index, 0)
            for block in page.heads
        ]
    )


def in_margin(page: BlockFeatures) -> Array:
    return page.in_zone(Zone.ASIDE | Zone.RELATED | Zone.ADVERT)


def in_aside(page: BlockFeatures) -> Array:
    return page.in_zone(Zone.ASIDE)


def in_header(page: BlockFeatures) -> Array:
    return page.in_zone(Zone.HEADER)


def in_contents(page: BlockFeatures) -> Array:
    return page.in_zone(Zone.CONTENTS)


def in_questions(page: BlockFeatures) -> Array:
    return page.in_zone(Zone.QUESTIONS)


def in_control(page: BlockFeatures) -> Array:
    return page.in_zone(Zone.CONTROL)


def in_caption(page: BlockFeatures) -> Array:
    return page.in_zone(Zone.CAPTION)


def in_main(page: BlockFeatures) -> Array:
    return page.in_zone(Zone.MAIN)


def in_shop(page: BlockFeatures) -> Array:
    return page.in_zone(Zone.SHOP)


def content_length(page: BlockFeatures) -> Array:
    return page.length * ~page.in_zone(Zone.BOILERPLATE | Zone.ASIDE | Zone.RELATED)


def area(page: BlockFeatures) -> Array:
    return page.length * page.of_heads([block.runs[0].size for block in page.heads]) ** 2


# Keys: numbers that are equal for blocks which are alike in one respect.


def path(page: BlockFeatures) -> list[int]:
    return numbered_keys([block.path for block in page.blocks])


def look(page: BlockFeatures) -> Array:
    return page.of_heads(numbered_keys([page.outline.looks[block] for block in page.heads]))


def inline_path(page: BlockFeatures) -> list[int]:
    return numbered_keys([block.runs[0].path for block in page.blocks])


def level(page: BlockFeatures) -> Array:
    return page.level


def section(page: BlockFeatures) -> Array:
    return page.under + 1


def next_block(page: BlockFeatures) -> Array:
    return shifted(page[inline_path], -1)


def second_block(page: BlockFeatures) -> Array:
    return shifted(page[path], -2)


def previous_block(page: BlockFeatures) -> Array:
    return shifted(page[inline_path], 1)
