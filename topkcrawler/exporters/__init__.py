"""Writes lists to the files that people open. docs/feeds.md describes them."""

import os
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, Literal

from topkcrawler.exporters.csvfiles import write_csv
from topkcrawler.exporters.jsonlines import json_text
from topkcrawler.exporters.record_table import list_table
from topkcrawler.exporters.workbooks import write_workbook

__all__ = ["list_table", "replace_table", "replacing", "write_table"]


def write_table(
    file: BinaryIO, format: Literal["csv", "xlsx"], header: Sequence[str], rows: Iterable[Sequence[object]]
) -> None:
    """Write a table that Excel and pandas open as it is meant. Text never becomes a formula."""
    {"csv": write_csv, "xlsx": write_workbook}[format](file, header, rows)


def replace_table(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Write a .csv, .xlsx or .jsonl file. Whatever goes wrong, it is either whole or as it was."""
    suffix = path.suffix.lower()
    with replacing(path) as file:
        if suffix == ".jsonl":
            file.writelines(json_text(dict(zip(header, row, strict=True))) + b"\n" for row in rows)
        else:
            write_table(file, "csv" if suffix == ".csv" else "xlsx", header, rows)


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the path's place once it has been written whole."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if path.is_file():
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
