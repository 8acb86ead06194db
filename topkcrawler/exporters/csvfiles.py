"""Writes and extends CSV files that Excel opens correctly."""

import codecs
import csv
import io
import re
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from pathlib import Path
from typing import Any, BinaryIO, Self

from topkcrawler.errors import InputError
from topkcrawler.exporters.record_table import Table, as_cell, is_header
from topkcrawler.textfiles import read_lines

EXCEL_ENCODING = "utf-8-sig"
"""Without the byte-order mark, Excel reads a file in the system's legacy encoding."""

_DIALECT = ("dialect", "delimiter", "quotechar", "escapechar", "doublequote", "lineterminator", "quoting")
_DELIMITERS = ",;\t|"
_TITLE_ROWS = 20
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
_SIGNED_NUMBER = re.compile(r"[+-](?:\d[\d,.]*%?)?")


@dataclass(frozen=True, slots=True)
class CsvStyle:
    """The options that Scrapy's own CSV exporter takes."""

    encoding: str = EXCEL_ENCODING
    errors: str = "xmlcharrefreplace"
    """What becomes of a character that the encoding lacks."""
    include_headers_line: bool = True
    dialect: dict[str, Any] = field(default_factory=dict)
    """The keywords of `csv.writer`, such as `delimiter`."""

    @classmethod
    def from_options(cls, encoding: str | None, options: Mapping[str, Any]) -> Self:
        """`options` are a feed's `item_export_kwargs`. Raises InputError for one that cannot be used."""
        own = {
            name: options[name]
            for name in ("errors", "include_headers_line")
            if options.get(name) is not None
        }
        try:
            dialect = csv.writer(io.StringIO(), **{n: options[n] for n in _DIALECT if n in options}).dialect
            given = _DIALECT[1:] if "dialect" in options else options.keys() & _DIALECT
            style = cls(encoding or EXCEL_ENCODING, dialect={n: getattr(dialect, n) for n in given}, **own)
            "".encode(style.encoding)
            codecs.lookup_error(style.errors)
        except (TypeError, ValueError, LookupError, csv.Error) as error:
            raise InputError(f"An option of the CSV feed cannot be used: {error}.") from None
        return style


def write_csv(
    file: BinaryIO, header: Sequence[str], rows: Iterable[Sequence[object]], style: CsvStyle | None = None
) -> None:
    style = style or CsvStyle()
    _write(file, map(_fields, chain([header] * style.include_headers_line, rows)), style)


def check_csv(path: Path, style: CsvStyle) -> None:
    """Raise InputError unless rows can be added to this file."""
    for _ in _read(path, _layout(path, style)[0]):
        pass


def extend_csv(file: BinaryIO, existing: Path, table: Table, style: CsvStyle) -> None:
    """Write the rows of an existing file and then the table's, under one header and with its delimiter."""
    style, header_row = _layout(existing, style)
    old = _read(existing, style)
    if header_row is None:
        _write(file, chain(old, map(_fields, table.rows(table.header()))), style)
        return
    above = list(islice(old, header_row))
    old_header = next(old, [])
    # Cells that someone typed to the right of the header keep their columns to themselves.
    width = max(map(len, _read(existing, style)), default=0)
    old_header += [""] * (width - len(old_header))
    header = table.header([_unescaped(name.strip()) for name in old_header])
    padded = (row + [""] * (len(header) - len(row)) if row else row for row in old)
    new = map(_fields, table.rows(header))
    _write(file, chain(above, [old_header + _fields(header[width:])], padded, new), style)


def _write(file: BinaryIO, rows: Iterable[Sequence[str]], style: CsvStyle) -> None:
    csv.writer(codecs.getwriter(style.encoding)(file, style.errors), **style.dialect).writerows(rows)


def _fields(row: Sequence[object]) -> list[str]:
    return list(map(_field, row))


def _field(value: object) -> str:
    cell = as_cell(value)
    if isinstance(cell, str) and _FORMULA.match(cell) and not _SIGNED_NUMBER.fullmatch(cell):
        return "'" + cell
    return "" if cell is None else str(cell)


def _unescaped(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text, 1) else text


def _layout(path: Path, style: CsvStyle) -> tuple[CsvStyle, int | None]:
    """The style with the file's own delimiter, and the number of its header row."""

    def using(delimiter: str) -> CsvStyle:
        return replace(style, dialect=style.dialect | {"delimiter": delimiter})

    lines = list(islice(read_lines(path, style.encoding), _TITLE_ROWS))
    if any("\0" in line for line in lines):
        raise InputError(f"{path} is no CSV file.")
    delimiters = style.dialect.get("delimiter", "") + _DELIMITERS
    for delimiter in delimiters:
        for number, row in enumerate(csv.reader(lines, delimiter=delimiter)):
            if is_header(row):
                return using(delimiter), number
    if not style.include_headers_line:
        return style, None
    number, first = next(((number, line) for number, line in enumerate(lines) if line), (0, ""))
    return using(max(delimiters, key=first.count)), number


def _read(path: Path, style: CsvStyle) -> Iterator[list[str]]:
    csv.field_size_limit(min(sys.maxsize, 2**31 - 1))
    lines = (line + "\n" for line in read_lines(path, style.encoding))
    # With QUOTE_NONNUMERIC, a reader would make floats of the cells.
    quoting = csv.QUOTE_NONE if style.dialect.get("quoting") == csv.QUOTE_NONE else csv.QUOTE_MINIMAL
    dialect: dict[str, Any] = style.dialect | {"quoting": quoting}
    reader = csv.reader(lines, strict=True, **dialect)
    try:
        yield from reader
    except csv.Error as error:
        raise InputError(f"{path} is damaged at line {reader.line_num}: {error}.") from error
