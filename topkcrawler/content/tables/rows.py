"""Items as the rows or columns of a table: the list's own, or a summary that repeats it."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

from topkcrawler.content.attributes.labels import is_gap, tidy_label
from topkcrawler.content.names.matching import NameIndex
from topkcrawler.content.prices.amounts import is_price_line
from topkcrawler.content.sections.section import Section, own_lines
from topkcrawler.content.trims import closing_button, true_for_most
from topkcrawler.content.vocabulary import CALL_TO_ACTION, RANK_LABEL, RANK_WORDS
from topkcrawler.knowledge.wordlists import Language, local_pattern
from topkcrawler.page.blocks import Entry
from topkcrawler.page.grid import Cell, Cells, Grid, Table, Tables, is_banner
from topkcrawler.page.lines import Line, line_of
from topkcrawler.page.numbering import bare_rank
from topkcrawler.page.tree import Element

_REFERENCE_LABEL = local_pattern("{label.references}")
_MOST_COLUMNS_BEFORE_A_NAME = 3
_LARGEST_ICON = 40


@dataclass(slots=True)
class TableRow:
    """The values of an item's cells, but for its rank and its name."""

    labelled: dict[str, str] = field(default_factory=dict)
    unlabelled: dict[str, str] = field(default_factory=dict)
    name_lines: Sequence[Line] = ()


def read_rows(entries: Sequence[Entry], tables: Tables) -> list[tuple[Section, TableRow]] | None:
    """A section and a row for each entry, if the entries are the rows or the columns of tables."""
    heads: dict[Table, dict[Element, Entry]] = {}
    for entry in entries:
        if table := tables.round(entry.block):
            heads.setdefault(table, {})[tables.cell_round(entry.block)] = entry
    if len(heads) > max(1, len(entries) / 2):
        return None  # The tables only lay the page out.
    found: dict[Entry, tuple[Section, TableRow]] = {}
    for table, by_cell in heads.items():
        if grid := _with_items_as_rows(table.grid, by_cell):
            found.update(_rows_of(grid, by_cell, entries[0].block.language))
    if len(found) < 0.9 * len(entries):
        return None
    return [found.get(e) or (Section(e, line_of(e.block), blocks=[e.block]), TableRow()) for e in entries]


def _with_items_as_rows(grid: Grid, heads: Collection[Element]) -> Grid | None:
    places = [y for y, row in enumerate(grid.rows) if any(cell.element in heads for cell in row)]
    if len(places) == 1 and len(heads) > 1:
        across = grid.transposed()
        return Grid(across.rows, not any(cell.element in heads for cell in across.rows[0]))
    if len(places) < len(heads) or grid.width < 2 or true_for_most(is_banner(grid.rows[y]) for y in places):
        return None
    return _headed(grid, places[0])


def _headed(grid: Grid, first: int) -> Grid:
    """A row of words above the first item is a header, however it is marked up."""
    above = [row for row in grid.rows[:first] if not is_banner(row)]
    is_header = len(above) == 1 and not any(cell.text[:1].isdigit() for cell in above[0][:1])
    return Grid(grid.rows, first if is_header else min(grid.head, first))


def _rows_of(
    grid: Grid, heads: dict[Element, Entry], language: Language
) -> dict[Entry, tuple[Section, TableRow]]:
    found: dict[Entry, tuple[Section, TableRow]] = {}
    notes: list[tuple[Section, Cell]] = []
    last = None
    for row in grid.rows:
        cell = next((cell for cell in row if cell.element in heads), None)
        if cell is None:
            filled = {
                other for other in row if other.blocks and other.element not in (last.cells if last else ())
            }
            if last and len(filled) == 1 and not (note := filled.pop()).is_header:
                notes.append((last, note))
            last = None
        elif (entry := heads[cell.element]) in found:
            _add_values(found[entry][1], _row_of(grid, row, cell, language))
        else:
            last = _section_of(entry, cell, row)
            found[entry] = last, _row_of(grid, row, cell, language)
    # A wide row under each item describes it. Under a few, it is an advert or a group's heading.
    for section, note in notes if len(notes) > 0.75 * len(found) else ():
        body = [*section.body, *own_lines(note.blocks, section.head.block)]
        found[section.entry] = replace(section, body=body), found[section.entry][1]
    return found


def _add_values(row: TableRow, more: TableRow) -> None:
    """An item whose name spans several rows has the values of them all."""
    for label, value in more.labelled.items():
        held = row.labelled.setdefault(label, value)
        if value not in held[-200:].split("; ") and len(held) < 2000:
            row.labelled[label] = f"{held}; {value}"


def _section_of(entry: Entry, cell: Cell, row: Cells) -> Section:
    head = entry.block
    place = cell.blocks.index(head)
    others = [other for other in dict.fromkeys(row) if other is not cell and other.element.tag != "table"]
    return Section(
        entry,
        line_of(head),
        above=own_lines(cell.blocks[:place], head),
        body=own_lines(cell.blocks[place + 1 :], head),
        tabled=[line for other in others for line in other.lines],
        cells=[other.element for other in (cell, *others)],
    )


def _row_of(grid: Grid, row: Cells, name: Cell, language: Language) -> TableRow:
    found = TableRow(name_lines=name.lines)
    name_column = row.index(name)
    for column, (label, cell) in enumerate(zip(_column_names(tuple(grid.labels)), row, strict=True)):
        if cell is name or _REFERENCE_LABEL[language].fullmatch(label):
            continue
        if column and cell is row[column - 1] and grid.labels[column] == grid.labels[column - 1]:
            continue
        value = _without_button(cell, language) if cell.lines else _pictured(cell)
        is_rank = column < name_column and (
            RANK_LABEL[language].fullmatch(label) or (not label and bare_rank(value, language) is not None)
        )
        if is_gap(value) or is_rank or label.casefold() in RANK_WORDS[language]:
            continue
        if label:
            found.labelled[label] = value
        else:
            found.unlabelled[f"column {column}"] = value
    return found


@lru_cache(maxsize=64)
def _column_names(labels: tuple[str, ...]) -> list[str]:
    """A grid's labels as names of attributes: the second "Change" is "Change 2"."""
    counts: Counter[str] = Counter()
    names = []
    for label in map(tidy_label, labels):
        counts[label] += 1
        names.append(f"{label} {counts[label]}" if label and counts[label] > 1 else label)
    return names


def _without_button(cell: Cell, language: Language) -> str:
    """The cell's text without a link such as "View at Amazon", on a line of its own or after a price."""
    last = cell.lines[-1]
    if last.text[0].isalpha() and last.is_link and CALL_TO_ACTION[language].match(last.text):
        return cell.text.removesuffix(last.text).rstrip("; ")
    if button := closing_button(last, cell.text):
        rest = cell.text.removesuffix(button).rstrip()
        return rest if is_price_line(rest, language) else cell.text
    return cell.text


def _pictured(cell: Cell) -> str:
    """What a cell without text shows as an icon with a name, such as a tick or a flag."""
    image = cell.element.find(".//img") if cell.element.tag != "table" else None
    if image is None or not (width := image.get("width", "")[:4]).isdecimal() or int(width) > _LARGEST_ICON:
        return ""
    return " ".join(image.get("alt", "").split())[:40]


def summary_rows(
    tables: Iterable[Table], names: NameIndex, language: Language
) -> Iterator[tuple[int, TableRow]]:
    """The rows of tables that repeat the list, each with its item's place."""
    for table in tables:
        if not _mentions_items(table, names) or table.grid.width < 2:
            continue
        options = [
            (grid, column, _matches(grid, column, names))
            for grid, most in ((table.grid, _MOST_COLUMNS_BEFORE_A_NAME + 1), (table.grid.transposed(), 2))
            for column in range(min(grid.width, most))
        ]
        grid, column, matches = max(options, key=lambda option: len(option[2]))
        if len(matches) >= max(2, min(len(grid.rows) - 1, names.size) * 0.5):
            grid = _headed(grid, min(matches.values()))
            for place, y in matches.items():
                yield place, _row_of(grid, grid.rows[y], grid.rows[y][column], language)


def _mentions_items(table: Table, names: NameIndex) -> bool:
    """Whether two items are named in it. This spares most tables their layout."""
    found = (names.find(block.text) for blocks in table.cells.values() for block in blocks[:2])
    places = (place for place in found if place is not None)
    first = next(places, None)
    return any(place != first for place in places)


def _matches(grid: Grid, column: int, names: NameIndex) -> dict[int, int]:
    """The row that names each item in this column."""
    found: dict[int, int] = {}
    for y, row in enumerate(grid.rows):
        places = (names.find(line.text) for line in row[column].lines[:3] if not is_banner(row))
        if (place := next((place for place in places if place is not None), None)) is not None:
            found.setdefault(place, y)
    # A table that has the list's length and order also gives the rows whose names are spelled otherwise.
    offset = len(grid.rows) - names.size
    if offset >= 0 and len(found) > names.size / 2 and all(y == place + offset for place, y in found.items()):
        return {place: place + offset for place in range(names.size)}
    return found
