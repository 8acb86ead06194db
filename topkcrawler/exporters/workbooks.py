"""Writes and extends .xlsx workbooks. openpyxl is slow to import, so it is imported on use."""

import io
import re
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import chain, islice
from pathlib import Path
from typing import Any, BinaryIO

from lxml import etree

from topkcrawler.errors import InputError
from topkcrawler.exporters.record_table import Table, as_cell, is_header

MAX_ROWS = 1_048_576
_TITLE_ROWS = 20
_WIDTHS = {"list_title": 45, "name": 35, "description": 60, "heading": 35, "award": 22, "attributes": 45}
# A workbook writes a character such as a carriage return as _x000D_, so text of that form needs an escape.
_LIKE_AN_ESCAPE = re.compile(r"_(?=x[0-9A-Fa-f]{4}_)")
_UNDERSCORE = "_x005F_"


def write_workbook(file: BinaryIO, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from openpyxl import Workbook

    book = Workbook(write_only=True)
    with saving(book, file):
        _append(book, _new_sheet(book, header), 1, header, iter(rows))


def extend_workbook(file: BinaryIO, existing: Path, table: Table) -> None:
    """Write an existing workbook, with its other sheets and its formats, and the table's rows added."""
    book = read_workbook(existing)
    sheet, header_row = _find_header(book)
    old = ["" if cell.value is None else str(cell.value).strip() for cell in sheet[header_row]]
    old = [] if old == [""] else [name.replace(_UNDERSCORE, "_") for name in old]
    header = table.header(old)
    for place, name in enumerate(header[len(old) :], len(old) + 1):
        fill_cell(sheet.cell(header_row, place), name).font = bold_font()
    with saving(book, file):
        _append(book, sheet, sheet.max_row, header, table.rows(header))


@contextmanager
def saving(book: Any, file: BinaryIO) -> Iterator[None]:
    """Save the book at the end. A full disk becomes one OSError, where openpyxl would leave several."""
    try:
        yield
        book.save(packed := io.BytesIO())
    except (OSError, etree.LxmlError) as error:
        for sheet in book.worksheets:
            with suppress(Exception):
                sheet.close()
        raise OSError(f"its sheets could not be written to {tempfile.gettempdir()} ({error})") from error
    file.write(packed.getbuffer())


def read_workbook(path: Path) -> Any:
    """Raises InputError."""
    from openpyxl import load_workbook

    with path.open("rb") as file:
        try:
            return load_workbook(file, rich_text=True)
        except Exception as error:  # openpyxl lets the errors of its zip and XML readers through.
            raise InputError(f"{path} is no .xlsx workbook ({error}).") from error


def _find_header(book: Any) -> tuple[Any, int]:
    for sheet in reversed(book.worksheets):
        top = sheet.iter_rows(max_row=min(sheet.max_row, _TITLE_ROWS), values_only=True)
        for number, row in enumerate(top, 1):
            if is_header(str(value) for value in row):
                return sheet, number
    return book.worksheets[0], 1


def _append(
    book: Any, sheet: Any, used: int, header: Sequence[str], rows: Iterator[Sequence[object]]
) -> None:
    while True:
        for row in islice(rows, MAX_ROWS - used):
            sheet.append(_cells(sheet, row))
        if (more := next(rows, None)) is None:
            return
        sheet, used, rows = _new_sheet(book, header), 1, chain([more], rows)


def _new_sheet(book: Any, header: Sequence[str]) -> Any:
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.utils import get_column_letter

    sheet = book.create_sheet("Items")
    sheet.freeze_panes = "A2"
    cells = [fill_cell(WriteOnlyCell(sheet), name) for name in header]
    for place, (name, cell) in enumerate(zip(header, cells, strict=True), 1):
        sheet.column_dimensions[get_column_letter(place)].width = _WIDTHS.get(name, min(len(name), 30) + 6)
        cell.font = bold_font()
    sheet.append(cells)
    return sheet


def _cells(sheet: Any, row: Sequence[object]) -> list[Any]:
    from openpyxl.cell import WriteOnlyCell

    return [None if value is None else fill_cell(WriteOnlyCell(sheet), value) for value in row]


def fill_cell(cell: Any, value: object) -> Any:
    """Gives the cell back. Text stays text in it."""
    value = as_cell(value)
    cell.value = _LIKE_AN_ESCAPE.sub(_UNDERSCORE, value) if isinstance(value, str) else value
    if cell.data_type in ("f", "e"):
        # openpyxl takes "=1+1" for a formula and "#N/A" for an error. The prefix keeps it text when edited.
        cell.data_type = "s"
        cell.quotePrefix = True
    return cell


def bold_font() -> Any:
    from openpyxl.styles import Font

    return Font(name="Calibri", size=11, bold=True)
