"""Tables as a browser lays them out: a grid in which a cell fills every place that it spans."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

from topkcrawler.content.labels import tidy_label
from topkcrawler.content.lines import Line, line_of
from topkcrawler.page.blocks import Block
from topkcrawler.page.styles import look_of
from topkcrawler.page.tree import Element
from topkcrawler.page.zones import Zone

# Spans multiply, so a few bytes of markup could otherwise ask for a grid of any size.
_MOST_COLUMNS = 200
_MOST_PLACES_A_CELL = 20
_SPAN = re.compile(r"\s*\+?(\d{1,6})")
_HEADER_ROLES = ("columnheader", "rowheader")
_CELL_ROLES = ("cell", "gridcell", *_HEADER_ROLES)
_TABLE_ROLES = ("table", "grid")


@dataclass(eq=False)
class Cell:
    element: Element
    blocks: list[Block]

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
        return self.element.tag == "th" or self.element.get("role") in _HEADER_ROLES

    @property
    def stands_out(self) -> bool:
        return self.is_header or all(line.is_bold for line in self.lines)


Row = list[Cell]


@dataclass(eq=False)
class Grid:
    """Rows of equal length. The first `head` of them are headers."""

    rows: list[Row]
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

    @cached_property
    def names(self) -> list[str]:
        """The labels as names of attributes: the second "Change" is "Change 2"."""
        counts: Counter[str] = Counter()
        names = []
        for label in map(tidy_label, self.labels):
            counts[label] += 1
            names.append(f"{label} {counts[label]}" if label and counts[label] > 1 else label)
        return names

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


def is_banner(row: Row) -> bool:
    """Whether one cell spans the row, as a title, a group's heading or an advert does."""
    return len(row) > 1 and row[0] is row[-1]


@dataclass(eq=False)
class Table:
    """A table's blocks. Its grid is laid out only when asked for."""

    element: Element
    cells: dict[Element, list[Block]] = field(default_factory=dict)

    @cached_property
    def grid(self) -> Grid:
        elements = list(_row_elements(self.element))
        rows = self._laid_out(elements)
        return Grid(rows, _count_header_rows(rows, elements))

    def _laid_out(self, elements: list[Element]) -> list[Row]:
        places: list[dict[int, Cell]] = [{} for _ in elements]
        groups = [element.getparent() for element in elements]
        budget = _MOST_PLACES_A_CELL * (len(self.cells) + _MOST_COLUMNS)
        for y, row in enumerate(elements):
            x = 0
            for element in _cell_elements(row):
                while x in places[y]:
                    x += 1
                cell = Cell(element, self.cells.get(element, []))
                across, down = _span(element, "colspan") or 1, _span(element, "rowspan") or len(elements)
                columns = range(x, min(x + across, _MOST_COLUMNS))
                for below in range(y, min(y + down, len(elements))):
                    if groups[below] is not groups[y] or (below > y and budget < 0):
                        break
                    budget -= len(columns) + 1
                    for column in columns:
                        places[below].setdefault(column, cell)
                x += across
        # A banner's colspan is often just a large number, which adds no columns.
        width = max((max(row) + 1 for row in places if len(set(row.values())) > 1), default=1)
        blank = Cell(self.element, [])
        return [[row.get(x, blank) for x in range(width)] for row in places]


def _span(cell: Element, name: str) -> int:
    written = cell.get(name) if cell.tag in ("td", "th") else cell.get(f"aria-{name}")
    match = _SPAN.match(written) if written else None
    return int(match[1]) if match else 1


def _is_shown(element: Element) -> bool:
    if not element.keys():
        return True
    look = look_of("td", element.get("class", ""), element.get("style", ""))
    return not look.hidden and element.get("hidden") is None


def _row_elements(table: Element) -> Iterator[Element]:
    """The table's own visible rows, without its footer's totals and notes."""
    if table.tag != "table":
        yield from (row for row in table.iterfind(".//*[@role='row']") if _is_shown(row))
        return
    waiting = sorted(table, key=lambda part: part.tag != "thead")[::-1]
    while waiting:
        element = waiting.pop()
        if element.tag not in ("tfoot", "table", "caption") and _is_shown(element):
            if element.tag == "tr" or (element.tag == "thead" and element.find("th") is not None):
                yield element
            else:
                waiting.extend(reversed(element))


def _cell_elements(row: Element) -> Iterator[Element]:
    return (cell for cell in row if _is_cell(cell) and _is_shown(cell))


def _is_cell(element: Element) -> bool:
    return element.tag in ("td", "th") or element.get("role") in _CELL_ROLES


def _count_header_rows(rows: list[Row], elements: list[Element]) -> int:
    count = 0
    for y, (row, element) in enumerate(zip(rows[:-1], elements, strict=False)):
        filled = [cell for cell in row if cell.blocks]
        if is_banner(row) or not filled:
            continue
        in_head = element.tag == "thead" or any(
            part.tag == "thead" for part in element.iterancestors("thead")
        )
        marked = len(filled) >= len(row) / 2 and all(
            cell.is_header if count else cell.stands_out for cell in filled
        )
        if not in_head and not marked:
            break
        count = y + 1
    return count


def place_of(block: Block) -> tuple[Element, Element] | None:
    """The innermost table round a block, and the cell of it."""
    cell = None
    element: Element | None = block.element
    while element is not None:
        if cell is None:
            cell = element if _is_cell(element) else None
        elif element.tag == "table" or element.get("role") in _TABLE_ROLES:
            return element, cell
        element = element.getparent()
    return None


class Tables:
    """The tables of a page, found by their blocks. With `roles`, also those made of ARIA roles."""

    def __init__(self, blocks: Iterable[Block], *, roles: bool = False) -> None:
        self._by_element: dict[Element, Table] = {}
        self._by_block: dict[Block, Table] = {}
        for block in blocks:
            if (roles or block.zones & Zone.TABLE) and (place := place_of(block)):
                element, cell = place
                if (table := self._by_element.get(element)) is None:
                    table = self._by_element[element] = Table(element)
                table.cells.setdefault(cell, []).append(block)
                self._by_block[block] = table

    def __iter__(self) -> Iterator[Table]:
        return iter(self._by_element.values())

    def __len__(self) -> int:
        return len(self._by_element)

    def round(self, block: Block) -> Table | None:
        return self._by_block.get(block)
