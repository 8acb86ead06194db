"""Answers as spreadsheets."""

from collections.abc import Iterable, Iterator
from dataclasses import fields
from typing import Any


def row_table(kind: type[Any], rows: Iterable[Any]) -> tuple[list[str], Iterator[list[object]]]:
    """The header and rows of a spreadsheet of dataclasses: one column for each field."""
    names = [field.name for field in fields(kind)]
    return names, ([_cell(getattr(row, name)) for name in names] for row in rows)


def _cell(value: object) -> object:
    return "; ".join(value) if isinstance(value, list) else value
