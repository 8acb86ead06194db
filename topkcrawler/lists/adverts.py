"""Finds the paid entries that stand among a list's items."""

from collections.abc import Sequence

from topkcrawler.knowledge.wordlists import local_pattern
from topkcrawler.page.blocks import Block

_LABEL = local_pattern(r"\W*(?:{list.advert_words}|{list.advert_labels})\W*")
_MARK = local_pattern(r"^{list.advert_words} ?[:|–—-] |[(\[]{list.advert_words}[)\]]")
_LONGEST_LABEL = 30
_LONGEST_HEADING = 100
_REACH = 2


def find_adverts(blocks: Sequence[Block]) -> set[Block]:
    """The blocks that bear an advert's mark, and those beside its label in the same small card."""
    found = {
        block
        for block in blocks
        if len(block.text) < _LONGEST_HEADING and _MARK[block.language].search(block.text)
    }
    for block in blocks:
        if len(block.text) < _LONGEST_LABEL and _LABEL[block.language].fullmatch(block.text):
            is_card = block.tag in ("div", "li", "section") and len(block.element) > 0
            card = block.element if is_card else block.element.getparent()
            near = blocks[max(block.index - _REACH, 0) : block.index + _REACH + 1]
            inside = [each for each in near if card in (each.element, *each.element.iterancestors())]
            if len(inside) < len(near):
                found.update(inside)
    return found
