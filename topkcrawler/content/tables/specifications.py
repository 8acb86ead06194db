"""The tables within an item's section: its specifications, its pros and cons, its column of a comparison."""

from collections.abc import Iterator

from topkcrawler.content.attributes.labels import LONGEST_LABEL, Form, Pair, is_gap, tidy_label
from topkcrawler.content.names.matching import NameIndex
from topkcrawler.content.sections.section import Section
from topkcrawler.content.trims import true_for_most, undecorated
from topkcrawler.content.vocabulary import PRICE_LABEL, PROS_OR_CONS
from topkcrawler.knowledge.wordlists import Language
from topkcrawler.page.grid import Cells, Grid, Table, Tables, is_banner
from topkcrawler.page.lines import Line

_MOST_LINES_IN_A_VALUE = 12


def read_specifications(section: Section, name: str, tables: Tables) -> tuple[list[Line], list[Pair]]:
    """The lines of the section's tables of data, and their pairs."""
    if not tables:
        return [], []
    around, language = tables.round(section.head.block), section.language
    within = dict.fromkeys(tables.round(line.block) for line in section.body)
    data = [table for table in within if table and table is not around and _holds_data(table, language)]
    return [line for line in section.body if data and tables.round(line.block) in data], [
        Pair(label, value, Form.TABLE)
        for table in data
        for heading, value in _specifications(table.grid.without_empty_columns(), name, section.language)
        if _is_name(label := tidy_label(heading)) and not is_gap(value)
    ]


def _is_name(label: str) -> bool:
    return len(label) <= LONGEST_LABEL + 15 and any(map(str.isalpha, label))


def _holds_data(table: Table, language: Language) -> bool:
    """Whether it is more than a frame for a picture and its text, for links, or for labelled boxes."""
    cells = table.cells.values()
    if len(cells) < 2 or any(len(blocks) > _MOST_LINES_IN_A_VALUE for blocks in cells):
        return False
    if all(blocks[0].runs[0].link is not None for blocks in cells):
        return False
    boxes = (
        ": " in b[0].text[:40] or (len(b) > 1 and PROS_OR_CONS[language].fullmatch(tidy_label(b[0].text)))
        for b in cells
    )
    return not true_for_most(boxes, 0.6) and table.grid.width > 1


def _specifications(grid: Grid, name: str, language: Language) -> Iterator[tuple[str, str]]:
    rows = [row for row in grid.rows if not is_banner(row) and any(cell.blocks for cell in row)]
    if not rows:
        return
    top = [tidy_label(cell.text) for cell in rows[0]]
    body = [row for row in grid.rows[grid.head :] if not is_banner(row)]
    if all(PROS_OR_CONS[language].fullmatch(text) for text in top):
        for column, label in enumerate(top):
            yield label, "; ".join(undecorated(row[column].text) for row in rows[1:] if row[column].text)
    elif all(map(_alternates, rows)):
        yield from ((a.text, b.text) for row in rows for a, b in zip(row[::2], row[1::2], strict=False))
    elif grid.head and len(body) == 1 and not body[0][0].is_header:
        yield from zip(grid.labels, (cell.text for cell in body[0]), strict=True)
    elif grid.width == 2:
        # Under the header "Price", the rows are plans or shops, not attributes.
        if not (grid.head and PRICE_LABEL[language].search(top[1])):
            yield from ((label.text, value.text) for label, value in (body if grid.head else rows))
    else:
        index = NameIndex([name], language)
        own = [column for column in range(1, grid.width) if index.find(top[column]) is not None]
        yield from ((row[0].text, row[own[0]].text) for row in rows[1:] if len(own) == 1)


def _alternates(row: Cells) -> bool:
    """Whether the row is label, value, label, value."""
    return len(row) % 2 == 0 and all(
        not label.text
        or label.text.endswith(":")
        or (label.stands_out and not (value.text and value.stands_out))
        for label, value in zip(row[::2], row[1::2], strict=True)
    )
