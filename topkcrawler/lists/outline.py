"""What the candidates of one page share: its blocks, their headings, and the numbers that stand alone."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cached_property

from topkcrawler.page.blocks import Block
from topkcrawler.page.document import Page
from topkcrawler.page.zones import Zone

# A badge or a caption may stand between an item's number and its name.
_NUMBER_REACH = 3


class Outline:
    """The blocks of a page, or of the pages of one list, read once for all candidates."""

    def __init__(self, pages: Sequence[Page], template: Collection[Block] = ()) -> None:
        self.pages = pages
        self.blocks, self.usable = _joined(pages, template)
        """All blocks, and those that are no part of a saved template."""

    @cached_property
    def markers(self) -> dict[int, int]:
        """The number that an `<ol>` gives a block, by the block's index."""
        return {block.index: block.marker for block in self.blocks if block.marker is not None}

    @cached_property
    def _lone_numbers(self) -> dict[int, int]:
        return {
            block.index: block.number.value for block in self.blocks if block.number and not block.number.rest
        }

    @cached_property
    def number_before(self) -> dict[int, int]:
        """The number that stands alone just before a block, or first in its table row."""
        numbers = {}
        for index, value in (self.markers | self._lone_numbers).items():
            numbers.update(dict.fromkeys(range(index + 1, index + 1 + _NUMBER_REACH), value))
        row, value_of_row = None, None
        for block in self.blocks:
            if block.zones & Zone.TABLE:
                block_row = next(block.element.iterancestors("tr"), None)
                if block_row is not row:
                    row, value_of_row = block_row, self._lone_numbers.get(block.index)
                elif value_of_row is not None:
                    numbers[block.index] = value_of_row
        return numbers

    @cached_property
    def number_after(self) -> dict[int, int]:
        return {index - 1: value for index, value in self._lone_numbers.items()}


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
    blocks = [replace(block, index=index) for index, block in enumerate(kept)]
    return blocks, [block for block, original in zip(blocks, kept, strict=True) if original not in template]
