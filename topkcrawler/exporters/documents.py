"""The formats that can only be written whole: a JSON array, a CSV file and a workbook."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from itertools import chain
from pathlib import Path
from typing import BinaryIO, Literal, Self

from topkcrawler.errors import InputError
from topkcrawler.exporters.csvfiles import CsvStyle, check_csv, extend_csv, write_csv
from topkcrawler.exporters.jsonlines import json_text
from topkcrawler.exporters.record_table import Record, Table
from topkcrawler.exporters.workbooks import extend_workbook, read_workbook, write_workbook
from topkcrawler.textfiles import read_lines

DocumentFormat = Literal["json", "csv", "xlsx"]


@dataclass(frozen=True, slots=True)
class Document:
    """How records become one file. `fields` and `narrow` shape a table; `indent` is for JSON."""

    format: DocumentFormat
    fields: Mapping[str, str] | Sequence[str] | None = None
    indent: int | None = None
    narrow: bool = False
    csv: CsvStyle = field(default_factory=CsvStyle)

    def dumps(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def loads(cls, text: str) -> Self:
        """From a job's folder, where an earlier release may have written fewer fields."""
        stored = json.loads(text)
        return cls(**stored | {"csv": CsvStyle(**stored.get("csv", {}))})

    def check(self, existing: Path) -> None:
        """Raise InputError unless records can be added to this file."""
        if self.format == "csv":
            check_csv(existing, self.csv)
        else:
            (_read_array if self.format == "json" else read_workbook)(existing)

    def write(self, file: BinaryIO, records: Callable[[], Iterable[Record]], existing: Path | None) -> None:
        """Write what the existing file holds, if one is given, and then the records."""
        table = Table(records, self.fields, self.narrow)
        if self.format == "json":
            self._write_array(file, chain(_read_array(existing) if existing else [], records()))
        elif self.format == "csv" and existing:
            extend_csv(file, existing, table, self.csv)
        elif self.format == "csv":
            write_csv(file, header := table.header(), table.rows(header), self.csv)
        elif existing:
            extend_workbook(file, existing, table)
        else:
            write_workbook(file, header := table.header(), table.rows(header))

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
