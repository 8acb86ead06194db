"""Tables as a browser lays them out: a grid in which a cell fills every slot that it spans."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from topkcrawler.page.blocks import Block
from topkcrawler.page.css.looks import look_of
from topkcrawler.page.lines import Line, line_of
from topkcrawler.page.tree import Element
from topkcrawler.page.walk.elements import CELL_ROLES, HEADER_ROLES, TABLE_ROLES, integer
from topkcrawler.page.zones import Zone

# Spans multiply, so a few bytes of markup could otherwise ask for a grid of any size.
_MOST_COLUMNS = 200
_MOST_SLOTS_A_CELL = 20


@dataclass(eq=False)
class Cell:
    """A cell of a table. The slots that no cell fills hold one whose element is the table."""

    element: Element
    blocks: list[Block]
    spans_rows: bool = False

    @cached_property
    def lines(self) -> list[Line]:
        return [line for line in map(line_of, self.blocks) if line.text]

    @cached_property
    def text(self) -> str:
        parts = [
            f"; {line.text}" if n and line.block.list_item is not None else f" {line.text}"
            for n, line in enumerate(self.lines)
        ]
        return "".join(parts).strip()

    @property
    def is_header(self) -> bool:
        return self.element.tag == "th" or self.element.get("role") in HEADER_ROLES

    @property
    def stands_out(self) -> bool:
        return self.is_header or all(line.is_bold for line in self.lines)


Cells = list[Cell]
"""One row of a grid."""


@dataclass(eq=False)
class Grid:
    """Rows of equal length. The first `head` of them are headers."""

    rows: list[Cells]
    head: int

    @property
    def width(self) -> int:
        return len(self.rows[0]) if self.rows else 0

    @cached_property
    def labels(self) -> list[str]:
        """Each column's headers, joined from the top down; empty where it has none."""
        head = [row for row in self.rows[: self.head] if not is_banner(row)]
        stacks = ([row[column].text for row in head] for column in range(self.width))
        return [" ".join(dict.fromkeys(filter(None, stack))) for stack in stacks]

    def without_empty_columns(self) -> "Grid":
        """The grid without the columns that only hold icons or make room."""
        filled = [
            x for x in range(self.width) if any(row[x].blocks for row in self.rows if not is_banner(row))
        ]
        return Grid([[row[x] for x in filled] for row in self.rows], self.head) if len(filled) > 1 else self

    def transposed(self) -> "Grid":
        """The grid of a table that gives each item a column, whose first column then holds the labels."""
        rows = [list(column) for column in zip(*(r for r in self.rows if not is_banner(r)), strict=True)]
        return Grid(rows, min(1, len(rows)))


def is_banner(row: Cells) -> bool:
    """Whether one cell spans the row, as a title, a group's heading or an advert does."""
    return len(row) > 1 and row[0] is row[-1]


class CellPosition(NamedTuple):
    """Where a cell stands in its table."""

    table: "Table"
    row: int
    """Counted from 0, over the rows that hold text and are no banner."""
    column: int
    in_header: bool
    """Whether its row is marked up as a header. A row that is only bold may be an item's."""
    header: str
    """The text of its column's header, or of the first row where the table has no header."""
    first_in_row: Block | None
    spans_rows: bool


@dataclass(eq=False)
class Table:
    """A `<table>`, or one made of ARIA roles. Its grid is laid out only when asked for."""

    element: Element
    cells: dict[Element, list[Block]] = field(default_factory=dict)
    """The blocks of each cell that has any."""

    @cached_property
    def grid(self) -> Grid:
        rows = self._laid_out()
        return Grid(rows, _count_header_rows(rows, self._row_elements))

    def positions(self) -> Iterator[tuple[Block, CellPosition]]:
        """The first block of each cell, but for those of footers and banners, with the cell's position."""
        grid, number = self.grid, 0
        headers = grid.labels if grid.head else []
        for row, element in zip(grid.rows, self._row_elements, strict=True):
            if is_banner(row) or not any(cell.blocks for cell in row):
                continue
            headers = headers or [cell.blocks[0].text if cell.blocks else "" for cell in row]
            in_header = _is_in_head(element) or all(cell.is_header for cell in row if cell.blocks)
            first = row[0].blocks[0] if row[0].blocks else None
            for column, (cell, header) in enumerate(zip(row, headers, strict=True)):
                starts_here = cell.element.getparent() is element and not (column and cell is row[column - 1])
                if cell.blocks and starts_here:
                    position = CellPosition(self, number, column, in_header, header, first, cell.spans_rows)
                    yield cell.blocks[0], position
            number += 1

    @cached_property
    def _row_elements(self) -> list[Element]:
        """Its own visible rows, without its footer's totals and notes."""
        filled = {cell.getparent() for cell in self.cells}
        if self.element.tag != "table":
            rows = self.element.iterfind(".//*[@role='row']")
            return [row for row in rows if row in filled or _is_shown(row)]
        found = []
        waiting = sorted(self.element, key=lambda part: part.tag != "thead")[::-1]
        while waiting:
            element = waiting.pop()
            if element.tag not in ("tfoot", "table", "caption") and (element in filled or _is_shown(element)):
                if element.tag == "tr" or (element.tag == "thead" and element.find("th") is not None):
                    found.append(element)
                else:
                    waiting.extend(reversed(element))
        return found

    def _laid_out(self) -> list[Cells]:
        elements = self._row_elements
        slots: list[dict[int, Cell]] = [{} for _ in elements]
        groups = [element.getparent() for element in elements]
        budget = _MOST_SLOTS_A_CELL * (len(self.cells) + _MOST_COLUMNS)
        for y, row in enumerate(elements):
            x = 0
            for element in row:
                blocks = self.cells.get(element)
                if blocks is None and not (_is_cell(element) and _is_shown(element)):
                    continue
                while x in slots[y]:
                    x += 1
                across, down = _spans(element) if element.keys() else (1, 1)
                cell = Cell(element, blocks or [], down != 1)
                if across == down == 1 and x < _MOST_COLUMNS:
                    slots[y][x] = cell
                else:
                    columns = range(x, min(x + across, _MOST_COLUMNS))
                    for below in range(y, min(y + (down or len(elements)), len(elements))):
                        if groups[below] is not groups[y] or (below > y and budget < 0):
                            break
                        budget -= len(columns) + 1
                        for column in columns:
                            slots[below].setdefault(column, cell)
                x += across
        # A banner's colspan is often just a large number, which adds no columns.
        width = max((max(row) + 1 for row in slots if len(set(row.values())) > 1), default=1)
        blank = Cell(self.element, [])
        return [[row.get(x, blank) for x in range(width)] for row in slots]


def _spans(cell: Element) -> tuple[int, int]:
    """How many columns and rows a cell spans. No rows means all that are left."""
    prefix = "" if cell.tag in ("td", "th") else "aria-"
    across, down = integer(cell.get(f"{prefix}colspan")), integer(cell.get(f"{prefix}rowspan"))
    return max(across or 1, 1), 1 if down is None or down < 0 else down


def _is_shown(element: Element) -> bool:
    """For a row or cell without blocks: whether it takes up room all the same."""
    if not element.keys():
        return True
    look = look_of("td", element.get("class", ""), element.get("style", ""))
    return not look.hidden and element.get("hidden") is None


def _is_cell(element: Element) -> bool:
    return element.tag in ("td", "th") or element.get("role") in CELL_ROLES


def _is_in_head(row: Element) -> bool:
    parent = row.getparent()
    return row.tag == "thead" or (parent is not None and parent.tag == "thead")


def _count_header_rows(rows: list[Cells], elements: list[Element]) -> int:
    count = 0
    for y, (row, element) in enumerate(zip(rows[:-1], elements, strict=False)):
        filled = [cell for cell in row if cell.blocks]
        if is_banner(row) or not filled:
            continue
        marked = len(filled) >= len(row) / 2 and all(
            cell.is_header if count else cell.stands_out for cell in filled
        )
        if not marked and not _is_in_head(element):
            break
        count = y + 1
    return count


class Tables:
    """The tables that hold these blocks. A block belongs to the innermost table round it."""

    def __init__(self, blocks: Iterable[Block]) -> None:
        self._by_element: dict[Element, Table] = {}
        self._by_row: dict[Element | None, Table | None] = {}
        self._by_block: dict[Block, tuple[Table, Element]] = {}
        for block in blocks:
            if block.zones & Zone.TABLE:
                element = block.element
                cell = element if _is_cell(element) else next(filter(_is_cell, element.iterancestors()), None)
                if cell is not None and (table := self._table_of(cell)):
                    table.cells.setdefault(cell, []).append(block)
                    self._by_block[block] = table, cell

    def _table_of(self, cell: Element) -> Table | None:
        if (row := cell.getparent()) not in self._by_row:
            self._by_row[row] = None
            for element in cell.iterancestors():
                if element.tag == "table" or element.get("role") in TABLE_ROLES:
                    self._by_row[row] = self._by_element.setdefault(element, Table(element))
                    break
        return self._by_row[row]

    def __iter__(self) -> Iterator[Table]:
        return iter(self._by_element.values())

    def __len__(self) -> int:
        return len(self._by_element)

    def round(self, block: Block) -> Table | None:
        return self._by_block[block][0] if block in self._by_block else None

    def cell_round(self, block: Block) -> Element:
        """The element of the cell that holds a block of one of these tables."""
        return self._by_block[block][1]

    @cached_property
    def positions(self) -> dict[Block, CellPosition]:
        """The position of each block that is the first of a cell, table by table and row by row."""
        return {block: position for table in self for block, position in table.positions()}
