"""Lays records out as a table with one row an item."""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

from topkcrawler.items import TopKList

Record = Mapping[str, Any]
Cell = str | int | float | bool | None

# Excel's limits. It refuses a workbook that passes one, and misreads such a CSV file.
MAX_CELL_LENGTH = 32_767
MAX_COLUMNS = 16_384

OVERFLOW_COLUMN = "more_attributes"
FIXED_COLUMNS = {
    "list_title": "title",
    "rank": "item.rank",
    "name": "item.name",
    "award": "item.award",
    "price_amount": "item.price.amount",
    "price_currency": "item.price.currency",
    "description": "item.description",
    "heading": "item.heading",
    "item_url": "item.url",
    "item_image": "item.image",
    "list_id": "id",
    "list_url": "url",
    "canonical_url": "canonical_url",
    "site": "site",
    "fetched_at": "fetched_at",
    "k": "k",
    "concept": "concept",
    "criterion": "criterion",
    "when": "when.text",
    "when_relation": "when.relation",
    "when_start": "when.start",
    "when_end": "when.end",
    "where": "where.text",
    "where_country": "where.country",
    "ordering": "ordering",
    "complete": "complete",
    "confidence": "confidence",
}
"""Each fixed column, and where its value stands in the record."""

_PATHS = {column: path.split(".") for column, path in FIXED_COLUMNS.items()}
_CLASH_MARK = " (attribute)"
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def as_cell(value: object) -> Cell:
    """A value as a spreadsheet can hold it."""
    if value is None or isinstance(value, int):
        return value
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    text = _NOT_IN_XML.sub(" ", str(value))
    if len(text) > MAX_CELL_LENGTH // 2:
        # Excel counts UTF-16 units. One more is kept free for the apostrophe of a CSV file.
        units = text.encode("utf-16-le")
        if len(units) > 2 * (MAX_CELL_LENGTH - 1):
            return units[: 2 * (MAX_CELL_LENGTH - 2)].decode("utf-16-le", "ignore") + "…"
    return text


def item_rows(record: Record) -> Iterator[dict[str, object]]:
    """The cells of each item of a record, by column."""
    for item in record["items"]:
        source = {**record, "item": item}
        row = {column: _look_up(source, path) for column, path in _PATHS.items()}
        for label, value in (item.get("attributes") or {}).items():
            column = str(as_cell(label)).strip()
            # Power Query and SQL take "Name" for "name", so case alone does not tell columns apart.
            if not column or column.lower() in FIXED_COLUMNS or column.lower() == OVERFLOW_COLUMN:
                column = (column + _CLASH_MARK).lstrip()
            while column in row:
                column += _CLASH_MARK
            row[column] = value
        yield row


def _look_up(source: Any, path: Sequence[str]) -> object:
    for key in path:
        source = None if source is None else source.get(key)
    return source


class Table:
    """The rows of some records. `records` is called twice, since the last record may add a column.

    `fields` chooses the columns, and as a mapping renames them, like Scrapy's FEED_EXPORT_FIELDS.
    """

    def __init__(
        self, records: Callable[[], Iterable[Record]], fields: Mapping[str, str] | Sequence[str] | None = None
    ) -> None:
        self._records = records
        self._fields = fields if isinstance(fields, Mapping) else {name: name for name in fields or ()}

    def header(self, existing: Sequence[str] = ()) -> list[str]:
        """The columns that a file has already, then those that it lacks."""
        wanted = dict.fromkeys(self._fields.values() or FIXED_COLUMNS)
        for row in self._named_rows():
            wanted.update(dict.fromkeys(row))
        present = set(existing)
        # Someone may have tidied "list_url" into "List URL".
        lacking = (wanted.keys() & FIXED_COLUMNS.keys()) - present
        header = [_fixed_name(name) if _fixed_name(name) in lacking else name for name in existing]
        present.update(header)
        header += [column for column in wanted if column not in present]
        return header if len(header) < MAX_COLUMNS else [*header[: MAX_COLUMNS - 1], OVERFLOW_COLUMN]

    def rows(self, header: Sequence[str]) -> Iterator[list[object]]:
        places = {column: place for place, column in reversed(list(enumerate(header)))}
        for row in self._named_rows():
            cells: list[object] = [None] * len(header)
            for column in row.keys() & places.keys():
                cells[places[column]] = row[column]
            if overflow := [f"{column}: {value}" for column, value in row.items() if column not in places]:
                cells[-1] = "\n".join(overflow)
            yield cells

    def _named_rows(self) -> Iterator[dict[str, object]]:
        for record in self._records():
            for row in item_rows(record):
                yield {name: row.get(field) for field, name in self._fields.items()} or row


def _fixed_name(name: str) -> str:
    return "_".join(name.lower().split())


def is_header(cells: Iterable[str]) -> bool:
    """Whether a row of an existing file is the header, rather than a title that someone put above it."""
    return sum(_fixed_name(cell) in FIXED_COLUMNS for cell in cells) >= 2


def list_table(records: Iterable[TopKList]) -> tuple[list[str], list[list[object]]]:
    """The header and rows that a .csv or .xlsx feed of these lists holds."""
    plain = [record.to_dict() for record in records]
    table = Table(lambda: plain)
    header = table.header()
    return header, list(table.rows(header))
