"""Where in a table a block stands."""

from collections.abc import Sequence
from typing import NamedTuple

from topkcrawler.page.blocks import Block
from topkcrawler.page.tree import Element
from topkcrawler.page.zones import Zone

_WIDEST_SPAN = 100


class Cell(NamedTuple):
    table: Element
    row: int
    column: int
    in_header: bool
    header: str
    """The text of the column's header."""
    first_in_row: Block | None
    spans_rows: bool


def read_cells(blocks: Sequence[Block]) -> dict[Block, Cell]:
    """The place of each block that is the first of a cell, but for footers and cells across a whole row."""
    first_blocks: dict[Element, Block] = {}
    for block in blocks:
        if block.zones & Zone.TABLE:
            cell = (
                block.element
                if block.tag in ("td", "th")
                else next(block.element.iterancestors("td", "th"), None)
            )
            if cell is not None:
                first_blocks.setdefault(cell, block)
    rows = dict.fromkeys(cell.getparent() for cell in first_blocks)
    tables: dict[Element, list[Element]] = {}
    for row in rows:
        if row is not None and (table := next(row.iterancestors("table"), None)) is not None:
            tables.setdefault(table, []).append(row)
    cells: dict[Block, Cell] = {}
    for table, table_rows in tables.items():
        cells |= _placed(table, table_rows, first_blocks)
    return cells


def _placed(table: Element, rows: list[Element], first_blocks: dict[Element, Block]) -> dict[Block, Cell]:
    cells = {}
    headers: dict[int, str] = {}
    busy_until: dict[int, int] = {}
    first_in_row = None
    for number, row in enumerate(rows):
        section = row.getparent()
        part = "" if section is None else section.tag
        in_header = part == "thead" or (row.find("td") is None)
        column = 0
        for element in row.iterchildren("td", "th"):
            while busy_until.get(column, 0) > number:
                column += 1
            block = first_blocks.get(element)
            width, height = _span(element.get("colspan")), _span(element.get("rowspan"))
            if column == 0:
                first_in_row = block
            if block and part != "tfoot" and not (width > 1 and len(row) == 1):
                if in_header or number == 0:
                    headers[column] = block.text
                cells[block] = Cell(
                    table, number, column, in_header, headers.get(column, ""), first_in_row, height > 1
                )
            if height > 1:
                busy_until.update(dict.fromkeys(range(column, column + width), number + height))
            column += width
    return cells


def _span(text: str | None) -> int:
    return min(max(int(text), 1), _WIDEST_SPAN) if text and text.isdecimal() and len(text) < 9 else 1
