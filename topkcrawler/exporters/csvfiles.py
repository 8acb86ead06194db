"""Writes and extends CSV files that Excel opens correctly."""

import codecs
import csv
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO

from topkcrawler.errors import InputError
from topkcrawler.exporters.tables import Table, as_cell, is_header
from topkcrawler.textfiles import read_lines

_DELIMITERS = ",;\t|"
_TITLE_ROWS = 20
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
_SIGNED_NUMBER = re.compile(r"[+-](?:\d[\d,.]*%?)?")


def write_csv(file: BinaryIO, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    _write(file, map(_fields, chain([header], rows)), ",")


def check_csv(path: Path) -> None:
    """Raise InputError unless rows can be added to this file."""
    for _ in _read(path, _layout(path).delimiter):
        pass


def extend_csv(file: BinaryIO, existing: Path, table: Table) -> None:
    """Write the rows of an existing file and then the table's, under one header and with its delimiter."""
    layout = _layout(existing)
    old = _read(existing, layout.delimiter)
    above = list(islice(old, layout.header_row))
    old_header = next(old, [])
    # Cells that someone typed to the right of the header keep their columns to themselves.
    width = max(map(len, _read(existing, layout.delimiter)), default=0)
    old_header += [""] * (width - len(old_header))
    header = table.header([_unescaped(name.strip()) for name in old_header])
    padded = (row + [""] * (len(header) - len(row)) if row else row for row in old)
    new = map(_fields, table.rows(header))
    _write(file, chain(above, [old_header + _fields(header[width:])], padded, new), layout.delimiter)


def _write(file: BinaryIO, rows: Iterable[Sequence[str]], delimiter: str) -> None:
    # Without the mark, Excel reads the file in the system's legacy encoding.
    file.write(codecs.BOM_UTF8)
    csv.writer(codecs.getwriter("utf-8")(file), delimiter=delimiter).writerows(rows)


def _fields(row: Sequence[object]) -> list[str]:
    return ["" if value is None else _field(value) for value in row]


def _field(value: object) -> str:
    cell = as_cell(value)
    if isinstance(cell, str) and _FORMULA.match(cell) and not _SIGNED_NUMBER.fullmatch(cell):
        return "'" + cell
    return "" if cell is None else str(cell)


def _unescaped(field: str) -> str:
    return field[1:] if field.startswith("'") and _FORMULA.match(field, 1) else field


@dataclass(frozen=True, slots=True)
class _Layout:
    delimiter: str
    header_row: int


def _layout(path: Path) -> _Layout:
    lines = list(islice(read_lines(path), _TITLE_ROWS))
    if any("\0" in line for line in lines):
        raise InputError(f"{path} is no CSV file.")
    for delimiter in _DELIMITERS:
        for number, row in enumerate(csv.reader(lines, delimiter=delimiter)):
            if is_header(row):
                return _Layout(delimiter, number)
    number, first = next(((number, line) for number, line in enumerate(lines) if line), (0, ""))
    return _Layout(max(_DELIMITERS, key=first.count), number)


def _read(path: Path, delimiter: str) -> Iterator[list[str]]:
    csv.field_size_limit(min(sys.maxsize, 2**31 - 1))
    reader = csv.reader((line + "\n" for line in read_lines(path)), delimiter=delimiter, strict=True)
    try:
        yield from reader
    except csv.Error as error:
        raise InputError(f"{path} is damaged at line {reader.line_num}: {error}.") from error
