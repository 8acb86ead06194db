"""Finds the paid entries that stand among a list's items."""

from collections.abc import Mapping, Sequence

from topkcrawler.knowledge.wordlists import local_pattern
from topkcrawler.page.blocks import Block
from topkcrawler.page.grid import CellPosition

_LABEL = local_pattern(r"\W*(?:{list.advert_words}|{list.advert_labels})\W*")
_MARK = local_pattern(
    r"^{list.advert_words} ?[:|–—-] |[(\[]{list.advert_words}[)\]]| [|–—·-] {list.advert_words}$"
)
_LONGEST_LABEL = 30
_LONGEST_HEADING = 100
_REACH = 2
_RUNS_OF_A_NAME = 4
# These stress a word of a sentence or a name, as in "<em>Ad</em> Astra". A label has an element of its own.
_EMPHASIS = ("a", "b", "strong", "i", "em")


def find_adverts(blocks: Sequence[Block], cells: Mapping[Block, CellPosition]) -> set[Block]:
    """The blocks that bear an advert's mark or label, with the others of their table row or small card."""
    found = {block for block in blocks if len(block.runs) > 1 and _has_inline_label(block)}
    for block in [block for block in blocks if len(block.text) < _LONGEST_HEADING]:
        if _MARK[block.language].search(block.text):
            found.add(block)
        if _is_label(block.text, block):
            found.update([block] if block in cells else _card_around(block, blocks))
    rows = {(cells[block].table, cells[block].row) for block in found if block in cells}
    return (
        found.union(block for block, cell in cells.items() if (cell.table, cell.row) in rows)
        if rows
        else found
    )


def _is_label(text: str, block: Block) -> bool:
    return len(text) < _LONGEST_LABEL and _LABEL[block.language].fullmatch(text) is not None


def _has_inline_label(block: Block) -> bool:
    """As `Name <small>Sponsored</small>` has."""
    for run in block.runs[:_RUNS_OF_A_NAME]:
        is_label = run.element is not block.element and _is_label(run.text.strip(), block)
        if is_label and (
            run.element.tag not in _EMPHASIS or (run is block.runs[-1] and not run.text.islower())
        ):
            return True
    return False


def _card_around(label: Block, blocks: Sequence[Block]) -> list[Block]:
    is_card = label.tag in ("div", "li", "section") and len(label.element) > 0
    card = label.element if is_card else label.element.getparent()
    near = blocks[max(label.index - _REACH, 0) : label.index + _REACH + 1]
    inside = [each for each in near if card in (each.element, *each.element.iterancestors())]
    return inside if len(inside) < len(near) else []
