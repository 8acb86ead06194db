"""What tables say of items: the list's own rows, an item's table of specifications, and summary tables."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from topkcrawler.content.grids import Cell, Grid, Row, Table, Tables, is_banner, place_of
from topkcrawler.content.lines import Line, is_usual, key_of, line_of, undecorated
from topkcrawler.content.matching import NameIndex
from topkcrawler.content.pairs import Form, Pair, as_label, is_empty
from topkcrawler.content.sections import Section, own_lines
from topkcrawler.content.vocabulary import CALL_TO_ACTION, PROS_OR_CONS, RANK_LABEL, REFERENCE_LABEL
from topkcrawler.page.blocks import Entry

_MOST_LINES_IN_A_VALUE = 12


@dataclass(slots=True)
class TableRow:
    """An item's cells, but for the one that names it."""

    labelled: dict[str, str] = field(default_factory=dict)
    unlabelled: dict[str, str] = field(default_factory=dict)
    """By the column's number."""
    lines: list[Line] = field(default_factory=list)


def read_rows(entries: Sequence[Entry], tables: Tables) -> list[tuple[Section, TableRow]] | None:
    """A section and a row for each entry, if the entries are the rows or the columns of tables."""
    owners = [tables.round(entry.block) for entry in entries]
    if not is_usual(owners, 0.9):
        return None
    wanted: dict[Table, dict[object, Entry]] = {}
    for entry, table in zip(entries, owners, strict=True):
        if table is not None and (place := place_of(entry.block)):
            wanted.setdefault(table, {})[place[1]] = entry
    if sum(map(len, wanted.values())) < 0.9 * len(entries) or len(wanted) > len(entries) / 2:
        return None  # The tables only lay the page out.
    found: dict[Entry, tuple[Section, TableRow]] = {}
    for table, by_cell in wanted.items():
        grid = _with_items_as_rows(table.grid, by_cell)
        for row in grid.rows if grid else ():
            cell = next((cell for cell in row if cell.element in by_cell), None)
            if grid and cell and (entry := by_cell[cell.element]) not in found:
                found[entry] = _section_of(entry, cell, row), _row_of(grid, row, cell, entry.rank)
    if len(found) < 0.9 * len(entries):
        return None
    return [found.get(e) or (Section(e, line_of(e.block), blocks=[e.block]), TableRow()) for e in entries]


def _with_items_as_rows(grid: Grid, heads: dict[object, Entry]) -> Grid | None:
    rows = sum(any(cell.element in heads for cell in row) for row in grid.rows)
    if rows == 1 and len(heads) > 1:
        return grid.transposed()
    return grid if rows >= len(heads) else None


def _section_of(entry: Entry, cell: Cell, row: Row) -> Section:
    place = cell.blocks.index(entry.block)
    above, below = cell.blocks[:place], cell.blocks[place + 1 :]
    section = Section(
        entry, line_of(entry.block), own_lines(above, entry.block), own_lines(below, entry.block)
    )
    section.cells = [other.element for other in dict.fromkeys(row) if other.element.tag != "table"]
    return section


def _row_of(grid: Grid, row: Row, name: Cell, rank: int | None) -> TableRow:
    found = TableRow()
    name_column = row.index(name)
    seen: set[tuple[str, Cell]] = set()
    for column, (heading, cell) in enumerate(zip(grid.labels, row, strict=True)):
        label = undecorated(heading).strip(" :*▲▼")
        if cell is name or (label, cell) in seen or REFERENCE_LABEL.fullmatch(label):
            continue
        seen.add((label, cell))
        value = cell.text or _pictured(cell)
        is_rank = (
            value.strip("#.=T)stndrh").isdecimal() and len(value) < 7 and column < name_column and not label
        )
        if (
            is_empty(value)
            or is_rank
            or (RANK_LABEL.fullmatch(label) and (column < name_column or value == str(rank)))
        ):
            continue
        found.lines += cell.lines
        if (
            len(cell.lines) == 1
            and cell.lines[0].is_link
            and CALL_TO_ACTION.match(value)
            and not value[0] in "$£€"
        ):
            continue
        if not label:
            found.unlabelled[f"column {column}"] = value
        elif label in found.labelled:
            found.labelled[f"{label} ({grid.labels[:column].count(heading) + 1})"] = value
        else:
            found.labelled[label] = value
    return found


def _pictured(cell: Cell) -> str:
    """What a cell without text shows as a small picture with a name, such as a tick or a flag."""
    image = cell.element.find(".//img") if cell.element.tag != "table" else None
    if (
        image is None
        or not (width := image.get("width", "")).isdecimal()
        or len(width) > 2
        or int(width) > 40
    ):
        return ""
    return " ".join(image.get("alt", "").split())[:40]


def summary_rows(tables: Iterable[Table], names: NameIndex) -> Iterator[tuple[int, Cell, TableRow]]:
    """The rows of tables that repeat the list, each with its item's place and the cell that names it."""
    for table in tables:
        texts = (blocks[0].text for blocks in table.cells.values())
        if len({names.find(text) for text in texts if len(text) < 160} - {None}) < 2:
            continue
        grid = table.grid
        across = grid.transposed() if grid.rows else grid
        options = [(g, column) for g in (grid, across) for column in range(min(g.width, 4))]
        grid, column, matches = max(
            ((g, column, _matches(g, column, names)) for g, column in options),
            key=lambda option: len(option[2]),
            default=(grid, 0, {}),
        )
        if len(matches) >= 2 and len(matches) >= 0.5 * min(len(grid.rows) - grid.head, names.size):
            if not grid.head and 0 not in {
                id(row) == id(grid.rows[0]) and 0 for row in matches.values() if row is grid.rows[0]
            }:
                grid = Grid(grid.rows, 1)
            for place, row in matches.items():
                yield place, row[column], _row_of(grid, row, row[column], None)


def _matches(grid: Grid, column: int, names: NameIndex) -> dict[int, Row]:
    found: dict[int, Row] = {}
    for row in grid.rows[grid.head :]:
        for block in () if is_banner(row) else row[column].blocks[:3]:
            if (place := names.find(line_of(block).text)) is not None:
                found.setdefault(place, row)
                break
    return found


def take_specifications(section: Section, name: str, tables: Tables) -> list[Pair]:
    """The pairs of the tables within a section, whose lines then leave its body."""
    within = dict.fromkeys(filter(None, (tables.round(line.block) for line in section.body)))
    within.pop(tables.round(section.head.block), None)  # type: ignore[arg-type]
    data = {t for t in within if all(len(blocks) <= _MOST_LINES_IN_A_VALUE for blocks in t.cells.values())}
    pairs = []
    for table in within:
        if table in data and (table.grid.width < 2 or _holds_pairs_as_text(table)):
            data.remove(table)
        elif table in data:
            pairs += [
                Pair(label, value, Form.TABLE)
                for heading, value in _specifications(table.grid, name)
                if (label := as_label(heading)) and not is_empty(value)
            ]
    if data:
        section.tabled = [line for line in section.body if tables.round(line.block) in data]
        section.body = [line for line in section.body if tables.round(line.block) not in data]
    return pairs


def _holds_pairs_as_text(table: Table) -> bool:
    """Whether its cells are boxes, each with a label of its own, or a picture beside its text."""
    cells = list(table.cells.values())
    boxes = (
        ": " in b[0].text[:40] or (len(b) > 1 and PROS_OR_CONS.fullmatch(b[0].text.rstrip(":")))
        for b in cells
    )
    return len(cells) < 2 or is_usual(boxes, 0.6)


def _specifications(grid: Grid, name: str) -> Iterator[tuple[str, str]]:
    rows = [row for row in grid.rows if not is_banner(row) and any(cell.blocks for cell in row)]
    if not rows:
        return
    top = [undecorated(cell.text).rstrip(":") for cell in rows[0]]
    body = [row for row in grid.rows[grid.head :] if not is_banner(row)]
    index = NameIndex([name])
    if all(PROS_OR_CONS.fullmatch(text) for text in top):
        for column, label in enumerate(top):
            yield label, "; ".join(undecorated(row[column].text) for row in rows[1:] if row[column].text)
    elif all(cell.text.endswith(":") or not cell.text for row in rows for cell in row[::2]):
        yield from ((a.text, b.text) for row in rows for a, b in zip(row[::2], row[1::2], strict=False))
    elif grid.head and len(body) == 1:
        yield from zip(grid.labels, (cell.text for cell in body[0]), strict=True)
    elif grid.width == 2:
        if not grid.head or not _compares_offers(top, body):
            yield from ((a.text, b.text) for a, b in (body if grid.head else rows))
    elif own := [column for column, text in enumerate(top) if column and index.find(text) is not None]:
        yield from ((row[0].text, row[own[0]].text) for row in rows[1:])
    elif grid.width == 4 and all(
        row[0].stands_out and row[2].stands_out and not row[1].stands_out for row in rows
    ):
        yield from ((a.text, b.text) for row in rows for a, b in (row[:2], row[2:]))


def _compares_offers(top: Sequence[str], body: Sequence[Row]) -> bool:
    """Whether the rows are plans or shops with their prices, and so no attributes."""
    return key_of(top[1]).startswith(("pric", "cost")) and len(body) > 1
