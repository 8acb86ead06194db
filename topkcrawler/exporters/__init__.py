"""Writes lists to the files that people open. docs/feeds.md describes them."""

from collections.abc import Iterable, Sequence
from typing import BinaryIO, Literal

from topkcrawler.exporters.csvfiles import write_csv
from topkcrawler.exporters.tables import list_table
from topkcrawler.exporters.workbooks import write_workbook

__all__ = ["list_table", "write_table"]


def write_table(
    file: BinaryIO, format: Literal["csv", "xlsx"], header: Sequence[str], rows: Iterable[Sequence[object]]
) -> None:
    """Write a table that Excel and pandas open as it is meant. Text never becomes a formula."""
    {"csv": write_csv, "xlsx": write_workbook}[format](file, header, rows)
