"""Answers as spreadsheets and Parquet files."""

from collections.abc import Iterable, Sequence
from dataclasses import fields
from itertools import islice
from typing import Any, BinaryIO, get_args

from topkcrawler.errors import TopKError

Table = tuple[Sequence[str], Iterable[Sequence[object]]]
"""The header and rows of a spreadsheet."""

_ROWS_A_GROUP = 100_000


def row_table(kind: type[Any], rows: Iterable[Any]) -> Table:
    """One column for each field of a dataclass."""
    names = [field.name for field in fields(kind)]
    return names, ([_cell(getattr(row, name)) for name in names] for row in rows)


def _cell(value: object) -> object:
    return "; ".join(value) if isinstance(value, list) else value


def write_parquet(file: BinaryIO, kind: type[Any], rows: Iterable[Any]) -> None:
    """One column for each field of a dataclass, of the field's type. Raises TopKError without pyarrow."""
    try:
        import pyarrow
        from pyarrow import parquet
    except ImportError as error:
        raise TopKError(
            "Parquet needs pyarrow. Install it with: pip install 'topkcrawler[parquet]'"
        ) from error
    types: dict[object, Any] = {
        str: pyarrow.string(),
        int: pyarrow.int64(),
        float: pyarrow.float64(),
        bool: pyarrow.bool_(),
    }
    # Of `float | None`, the first part is the column's type.
    schema = pyarrow.schema(
        (field.name, types[(*get_args(field.type), field.type)[0]]) for field in fields(kind)
    )
    rows = iter(rows)
    with parquet.ParquetWriter(file, schema) as writer:
        while batch := list(islice(rows, _ROWS_A_GROUP)):
            writer.write_table(
                pyarrow.table({name: [getattr(row, name) for row in batch] for name in schema.names}, schema)
            )
