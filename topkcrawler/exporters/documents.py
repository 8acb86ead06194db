"""The formats that can only be written whole: a JSON array, a CSV file and a workbook."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import BinaryIO, Literal

from topkcrawler.errors import InputError
from topkcrawler.exporters.csvfiles import check_csv, extend_csv, write_csv
from topkcrawler.exporters.lines import json_text
from topkcrawler.exporters.tables import Record, Table
from topkcrawler.exporters.workbooks import check_workbook, extend_workbook, write_workbook
from topkcrawler.textfiles import read_lines

DocumentFormat = Literal["json", "csv", "xlsx"]


@dataclass(frozen=True, slots=True)
class Document:
    """How records become one file. `fields` chooses a table's columns; `indent` is for JSON."""

    format: DocumentFormat
    fields: Mapping[str, str] | Sequence[str] | None = None
    indent: int | None = None

    def check(self, existing: Path) -> None:
        """Raise InputError unless records can be added to this file."""
        {"json": _read_array, "csv": check_csv, "xlsx": check_workbook}[self.format](existing)

    def write(self, file: BinaryIO, records: Callable[[], Iterable[Record]], existing: Path | None) -> None:
        """Write what the existing file holds, if one is given, and then the records."""
        if self.format == "json":
            self._write_array(file, chain(_read_array(existing) if existing else [], records()))
            return
        table = Table(records, self.fields)
        if existing:
            (extend_csv if self.format == "csv" else extend_workbook)(file, existing, table)
        else:
            header = table.header()
            (write_csv if self.format == "csv" else write_workbook)(file, header, table.rows(header))

    def _write_array(self, file: BinaryIO, records: Iterable[object]) -> None:
        file.write(b"[")
        for number, record in enumerate(records):
            file.write((b",\n" if number else b"\n") + json_text(record, self.indent or None))
        file.write(b"\n]\n")


def _read_array(path: Path) -> list[object]:
    try:
        array = json.loads("\n".join(read_lines(path)).strip() or "[]")
    except json.JSONDecodeError as error:
        raise InputError(f"{path} is no JSON array: {error}.") from error
    if not isinstance(array, list):
        raise InputError(f"{path} is no JSON array.")
    return array
