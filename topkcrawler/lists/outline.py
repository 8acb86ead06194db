"""What the candidates of one page share: its blocks, their headings, and the numbers that stand alone."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cached_property

from topkcrawler.lists.adverts import find_adverts
from topkcrawler.page.blocks import Block
from topkcrawler.page.document import Page
from topkcrawler.page.grid import CellPosition, Tables
from topkcrawler.page.zones import Zone

# A badge or a caption may stand between an item's number and its name.
_NUMBER_REACH = 3
_LOWEST_YEAR = 1000
_PLAIN_LEAD = re.compile(r"[^:–—]{2,70}?(?::| [-–—]) ")
_NUMBERED_CLASS = re.compile(r"[\w-]*[\w-]{2}\d\d[\w-]*|\d+")


class Outline:
    """The blocks of a page, or of the pages of one list, read once for all candidates."""

    def __init__(self, pages: Sequence[Page], template: Collection[Block] = ()) -> None:
        self.pages = pages
        self.blocks, self.usable = _joined(pages, template)
        """All blocks, and those that are no part of a saved template."""

    @cached_property
    def zones(self) -> list[int]:
        """Each block's zones, less those that hold most of the page: a wrapper's class often misleads."""
        text_in: Counter[int] = Counter()
        for block in self.blocks:
            text_in[block.zones] += len(block.text) if block.runs[0].link is None else 1
        misleading = 0
        for zone in Zone.MARGINS:
            if sum(length for zones, length in text_in.items() if zones & zone) > 0.7 * text_in.total():
                misleading |= zone
        return [block.zones & ~misleading for block in self.blocks]

    @cached_property
    def lone_numbers(self) -> dict[Block, int]:
        """The blocks that are a number and nothing else, unless one is among names, as the film "300" is."""
        numbers = {
            block: block.number.value
            for block in self.blocks
            if block.number and not block.number.rest and block.number.value < _LOWEST_YEAR
        }
        alike = Counter([block.path for block in numbers])
        return {block: value for block, value in numbers.items() if alike[block.path] > 1 or value == 1}

    @cached_property
    def heads(self) -> list[Block]:
        """The blocks that could head an item."""
        zones, lone = self.zones, self.lone_numbers
        return [
            block
            for block in self.usable
            if not zones[block.index] & Zone.BOILERPLATE
            and block not in lone
            and not (block.runs[0].struck and all(run.struck or run.text.isspace() for run in block.runs))
        ]

    @cached_property
    def headings(self) -> list[Block]:
        return [block for block in self.heads if block.level]

    @cached_property
    def bold_leads(self) -> dict[Block, str]:
        return {block: lead for block in self.heads if not block.level and (lead := block.bold_lead)}

    @cached_property
    def labels(self) -> dict[Block, str]:
        """Each head's bold lead or text, up to a colon."""
        leads = self.bold_leads
        return {block: (leads.get(block) or block.text).partition(":")[0] for block in self.heads}

    @cached_property
    def plain_leads(self) -> set[Block]:
        """The paragraphs that start with a few words and a colon or a dash: "Lindos Beach: a bay…"."""
        return {block for block in self.heads if not block.level and _PLAIN_LEAD.match(block.text)}

    @cached_property
    def looks(self) -> dict[Block, str]:
        """For each head, a key that is equal for those which are styled alike."""
        plain: dict[str, str] = {}
        looks = {}
        for block in self.heads:
            parent = block.element.getparent()
            classes = block.element.get("class") or ("" if parent is None else parent.get("class") or "")
            if classes not in plain:
                plain[classes] = " ".join(
                    name for name in classes.split() if not _NUMBERED_CLASS.fullmatch(name)
                )
            looks[block] = plain[classes]
        return looks

    @cached_property
    def occurrences(self) -> Counter[tuple[int, str]]:
        """How often each text stands on each tag path."""
        return Counter([(block.path, block.text) for block in self.heads])

    @cached_property
    def adverts(self) -> set[Block]:
        return find_adverts(self.blocks, self.cells)

    @cached_property
    def tables(self) -> Tables:
        return Tables(self.blocks)

    @cached_property
    def cells(self) -> dict[Block, CellPosition]:
        """The position of each block that is the first of a table's cell."""
        return self.tables.positions

    @cached_property
    def markers(self) -> dict[int, int]:
        """The number that an `<ol>` gives a block, by the block's index."""
        return {block.index: block.marker for block in self.blocks if block.marker is not None}

    @cached_property
    def number_before(self) -> dict[int, int]:
        """The number that stands alone just before a block, or first in its table row."""
        numbers: dict[int, int] = {}
        lone = {block.index: value for block, value in self.lone_numbers.items()}
        for index, value in sorted((self.markers | lone).items()):
            numbers.update(dict.fromkeys(range(index + 1, index + 1 + _NUMBER_REACH), value))
        for block, cell in self.cells.items():
            if cell.first_in_row is not None and cell.first_in_row in self.lone_numbers:
                numbers[block.index] = self.lone_numbers[cell.first_in_row]
            elif cell.column:
                numbers.pop(block.index, None)
        return numbers

    @cached_property
    def number_after(self) -> dict[int, int]:
        """The number that stands alone just after a block, or right below it where items are columns."""
        cells = self.cells
        numbers = {block.index - 1: value for block, value in self.lone_numbers.items() if block not in cells}
        top = {(cell.table, cell.column): block for block, cell in cells.items() if cell.row == 0}
        for block, value in self.lone_numbers.items():
            if (cell := cells.get(block)) and cell.row == 1 and (above := top.get((cell.table, cell.column))):
                numbers[above.index] = value
        return numbers

    @cached_property
    def sections(self) -> tuple[list[int], list[int]]:
        """For each block, the index of the heading that it stands under (or -1), and where its section ends.

        A heading's section ends at the next of its level or higher; another block's at the next of any level.
        """
        count = len(self.blocks)
        under, ends = [-1] * count, [count] * count
        open_headings: list[Block] = []
        since = 0
        for block in self.blocks:
            if level := block.level:
                ends[since : block.index] = [block.index] * (block.index - since)
                since = block.index + 1
                while open_headings and open_headings[-1].level >= level:
                    ends[open_headings.pop().index] = block.index
            if open_headings:
                under[block.index] = open_headings[-1].index
            if level:
                open_headings.append(block)
        return under, ends


def _joined(pages: Sequence[Page], template: Collection[Block]) -> tuple[list[Block], list[Block]]:
    """The pages' blocks as those of one page. What stands on all of them is kept once, round the rest."""
    if len(pages) == 1:
        blocks = pages[0].blocks
        return blocks, [block for block in blocks if block not in template] if template else blocks
    pages_with = Counter(key for page in pages for key in {(block.path, block.text) for block in page.blocks})
    kept: list[Block] = []
    for page in pages:
        own = [block.index for block in page.blocks if pages_with[block.path, block.text] < len(pages)]
        start = 0 if page is pages[0] else own[0] if own else len(page.blocks)
        end = len(page.blocks) if page is pages[-1] else own[-1] + 1 if own else 0
        kept += page.blocks[start:end]
    blocks = [
        replace(block, index=index, language=pages[0].reading_language) for index, block in enumerate(kept)
    ]
    return blocks, [block for block, original in zip(blocks, kept, strict=True) if original not in template]
