"""Reads the cells of an .xlsx workbook of seeds."""

import re
import warnings
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from topkcrawler.errors import InputError
from topkcrawler.page.addresses import is_web_url

MAX_WORKBOOK_BYTES = 128 * 1024 * 1024
"""Unzipped."""

_MOST_COLUMNS = 100
_LINK_FORMULA = re.compile(r'=HYPERLINK\(\s*"([^"]+)"\s*[,;)]', re.IGNORECASE)


def is_workbook(path: Path) -> bool:
    return path.suffix.lower() in (".xlsx", ".xlsm")


def read_sheets(path: Path) -> Iterator[tuple[str, dict[int, list[str]]]]:
    """Each visible sheet's name, and its rows by number. A link gives its address. Raises InputError."""
    values, formulas = (_load(path, data_only) for data_only in (True, False))
    for sheet, written in zip(values.worksheets, formulas.worksheets, strict=True):
        if sheet.sheet_state == "visible":
            yield sheet.title, _rows(sheet, written)


def _rows(sheet: Any, written: Any) -> dict[int, list[str]]:
    rows: dict[int, list[str]] = {}
    # iter_rows would make every cell up to the last, and one stray format may stand in row 1,048,576.
    for (row, column), cell in sorted(written._cells.items()):
        if column <= _MOST_COLUMNS and (text := _text(sheet.cell(row, column), cell)):
            cells = rows.setdefault(row, [])
            cells += [""] * (column - 1 - len(cells)) + [text]
    return rows


def _load(path: Path, data_only: bool) -> Any:
    from openpyxl import load_workbook

    try:
        with zipfile.ZipFile(path) as archive, warnings.catch_warnings(action="ignore"):
            if sum(member.file_size for member in archive.infolist()) <= MAX_WORKBOOK_BYTES:
                return load_workbook(path, data_only=data_only)
    except Exception as error:  # openpyxl lets the errors of its zip and XML readers through
        raise InputError(
            f"The seed file {path} is no .xlsx workbook ({error}). Save it again, or as CSV."
        ) from error
    raise InputError(f"The workbook {path} unzips to over {MAX_WORKBOOK_BYTES >> 20} MB. Save it as CSV.")


def _text(cell: Any, written: Any) -> str:
    formula = _LINK_FORMULA.match(str(written.value))
    link = formula[1] if formula else cell.hyperlink and cell.hyperlink.target
    return str(link if is_web_url(link) else "" if cell.value is None else cell.value)
