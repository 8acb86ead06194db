"""Lays records out as a table with one row an item."""

import math
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from functools import lru_cache
from typing import Any

from scrapy.settings import BaseSettings

from topkcrawler.errors import InputError
from topkcrawler.items import TopKList

Record = Mapping[str, Any]
Cell = str | int | float | bool | None

# Excel's limits. It refuses a workbook that passes one, and misreads such a CSV file.
MAX_CELL_LENGTH = 32_767
MAX_COLUMNS = 16_384

OVERFLOW_COLUMN = "more_attributes"
NARROW_COLUMN = "attributes"
_FIRST_COLUMNS = {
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
# Their prefixes keep them apart from attributes such as "Language" and "Rating", whose columns users hold.
_ADDED_COLUMNS = {
    "price_period": "item.price.period",
    "rating_value": "item.rating.value",
    "rating_best": "item.rating.best",
    "item_affiliate": "item.affiliate",
    "item_destination": "item.destination",
    "list_language": "language",
    "list_authors": "authors",
    "list_published": "published",
    "list_modified": "modified",
    "decided_by": "decided_by",
}
_PRICE_COLUMNS = {f"price_{name}": f"item.price.{name}" for name in ("per", "is_from", "has_free_plan")}
FIXED_COLUMNS = _FIRST_COLUMNS | _ADDED_COLUMNS | _PRICE_COLUMNS
"""Each fixed column, and where its value stands in the record."""

_PATHS = {column: path.split(".") for column, path in FIXED_COLUMNS.items()}
_CLASH_MARK = " (attribute)"
# Unicode calls these punctuation, but they tell "C#" from "C", and "Fat %" from "Fat".
_SIGNIFICANT_MARKS = "#%"
_WITHIN_A_NUMBER = re.compile(r"(?<=\d)[\W_](?=\d)")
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


def is_narrow(settings: BaseSettings) -> bool:
    """Whether TOPK_TABLE asks for an item's attributes in one cell. Raises InputError."""
    if (shape := str(settings.get("TOPK_TABLE", "wide")).lower()) not in ("wide", "narrow"):
        raise InputError(f"TOPK_TABLE must be wide or narrow, not {settings['TOPK_TABLE']!r}.")
    return shape == "narrow"


def item_rows(record: Record, narrow: bool = False) -> Iterator[dict[str, object]]:
    """The cells of each item of a record, by column. What is no list is one row of its own fields."""
    if "items" not in record:
        yield {str(name): _joined(value) for name, value in record.items()}
        return
    for item in record["items"]:
        source = {**record, "item": item}
        row = {column: _joined(_look_up(source, path)) for column, path in _PATHS.items()}
        attributes = item.get("attributes") or {}
        if narrow:
            yield row | {NARROW_COLUMN: _lines(attributes) or None}
            continue
        for label, value in attributes.items():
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


def _joined(value: object) -> object:
    return ("; ".join(map(str, value)) or None) if isinstance(value, list) else value


def _lines(cells: Mapping[str, object]) -> str:
    return "\n".join(f"{name}: {value}" for name, value in cells.items())


@lru_cache(maxsize=MAX_COLUMNS)
def column_key(name: str) -> str:
    """Equal for attributes that differ only in case, spaces or punctuation. A fixed column's is unique."""
    if name in FIXED_COLUMNS:
        return f"={name}"
    text = _WITHIN_A_NUMBER.sub("·", unicodedata.normalize("NFKC", name).casefold())
    kept = (
        char
        for char in text
        if unicodedata.category(char)[0] not in "PZC" or char in f"{_SIGNIFICANT_MARKS}·"
    )
    return "".join(kept) or name


class Table:
    """The rows of some records. `records` is called twice, since the last record may add a column.

    `fields` chooses the columns, and as a mapping renames them, like Scrapy's FEED_EXPORT_FIELDS.
    """

    def __init__(
        self,
        records: Callable[[], Iterable[Record]],
        fields: Mapping[str, str] | Sequence[str] | None = None,
        narrow: bool = False,
    ) -> None:
        self._records = records
        self._fields = fields if isinstance(fields, Mapping) else {name: name for name in fields or ()}
        self._narrow = narrow

    def header(self, existing: Sequence[str] = ()) -> list[str]:
        """The columns that a file has already, then those that it lacks, each as it was first spelled."""
        seen = dict.fromkeys(column for row in self._named_rows() for column in row)
        has_lists = not seen or FIXED_COLUMNS.keys() <= seen.keys()
        fixed = [*FIXED_COLUMNS, *[NARROW_COLUMN] * self._narrow] if has_lists else []
        wanted = dict.fromkeys(self._fields.values() or fixed) | seen
        header = _with_fixed_names(existing, wanted.keys())
        present = set(map(self._key, header))
        for column in wanted:
            if self._key(column) not in present:
                header.append(column)
                present.add(self._key(column))
        return header if len(header) < MAX_COLUMNS else [*header[: MAX_COLUMNS - 1], OVERFLOW_COLUMN]

    def rows(self, header: Sequence[str]) -> Iterator[list[object]]:
        backwards = list(enumerate(header))[::-1]
        # A file of an earlier release may have a column for each spelling.
        exact = {column: place for place, column in backwards}
        alike = {self._key(column): place for place, column in backwards}
        for row in self._named_rows():
            cells: list[object] = [None] * len(header)
            overflow = {}
            for column, value in row.items():
                if (place := exact.get(column, alike.get(self._key(column)))) is None:
                    overflow[column] = value
                else:
                    cells[place] = _combine(cells[place], value)
            if overflow:
                cells[-1] = _lines(overflow)
            yield cells

    def _key(self, column: str) -> str:
        """Names that the user chose stay apart."""
        return column if self._fields else column_key(column)

    def _named_rows(self) -> Iterator[dict[str, object]]:
        for record in self._records():
            for row in item_rows(record, self._narrow):
                yield self._chosen(row) if self._fields else row

    def _chosen(self, row: Mapping[str, object]) -> dict[str, object]:
        cells: dict[str, object] = {}
        for column, value in row.items():
            cells[column_key(column)] = _combine(cells.get(column_key(column)), value)
        return {name: cells.get(column_key(field)) for field, name in self._fields.items()}


def _combine(first: object, second: object) -> object:
    """One item may have two attributes that share a column."""
    return second if first in (None, second) else f"{first}; {second}"


def _with_fixed_names(existing: Sequence[str], wanted: Set[str]) -> list[str]:
    """A file's header, with the fixed columns under their own names. Someone may have written "List URL"."""
    names = set(map(_fixed_name, existing))
    # In a file without the added columns, "Rating value" is an attribute.
    known = dict(_FIRST_COLUMNS)
    for added in (_ADDED_COLUMNS, _PRICE_COLUMNS):
        known |= added if added.keys() & wanted <= names else {}
    lacking = (known.keys() & wanted) - set(existing)
    return [_fixed_name(name) if _fixed_name(name) in lacking else name for name in existing]


def _fixed_name(name: str) -> str:
    return "_".join(name.lower().split())


def is_header(cells: Iterable[str]) -> bool:
    """Whether a row of an existing file is the header, rather than a title that someone put above it."""
    return sum(_fixed_name(cell) in FIXED_COLUMNS for cell in cells) >= 2


def list_table(records: Iterable[TopKList], narrow: bool = False) -> tuple[list[str], list[list[object]]]:
    """The header and rows that a .csv or .xlsx feed of these lists holds."""
    plain = [record.to_dict() for record in records]
    table = Table(lambda: plain, narrow=narrow)
    header = table.header()
    return header, list(table.rows(header))
