"""Records as JSON text, and as a feed file holds them."""

import hashlib
import itertools
import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

import msgspec

from topkcrawler.errors import InputError
from topkcrawler.items import SCHEMA, Scores, TopKList
from topkcrawler.textfiles import read_lines

_DECODER = msgspec.json.Decoder(TopKList, strict=False)
# A score may be one of NumPy's floats.
_ENCODER = msgspec.json.Encoder(enc_hook=float)
_SORTING_ENCODER = msgspec.json.Encoder(enc_hook=float, order="sorted")
_LARGEST_NUMBER = 2**31
_NO_FEEDS = (".csv", ".tsv", ".xlsx", ".xml", ".db")


@dataclass(frozen=True, slots=True)
class BadLine:
    number: int
    problem: str


def to_json(record: TopKList) -> str:
    return _ENCODER.encode(record).decode()


def from_json(text: str) -> TopKList:
    return _DECODER.decode(text)


def digest(record: TopKList) -> bytes:
    """A hash of what the page says, whenever, from whichever address and with whatever score it was read."""
    content = replace(record, url=None, pages=[], fetched_at=None, confidence=1.0, scores=Scores())
    return hashlib.blake2b(_SORTING_ENCODER.encode(content), digest_size=16).digest()


def timestamp(text: str | None = None) -> str:
    """An ISO date or time, or else the present, in UTC and in a form that sorts as text."""
    moment = datetime.now(UTC) if text is None else datetime.fromisoformat(text)
    moment = moment.astimezone(UTC) if moment.tzinfo else moment
    return moment.replace(tzinfo=None).isoformat(timespec="seconds") + "Z"


def read_feed(path: Path) -> Iterator[TopKList | BadLine]:
    """The records of a .jsonl or .json feed, gzipped or not, and the lines that hold none."""
    if path.suffix.lower() in _NO_FEEDS:
        raise InputError(f"{path} holds no whole records. Load a .jsonl or .json feed: -o lists.jsonl.")
    lines = ((number, line) for number, line in enumerate(read_lines(path), 1) if line.strip())
    for number, text in _values(lines):
        try:
            value = json.loads(text)
        except (ValueError, RecursionError) as error:
            yield BadLine(number, f"not JSON ({getattr(error, 'msg', 'too deep or too long')})")
            continue
        for member in value if isinstance(value, list) else [value]:
            try:
                yield _record(member)
            except (ValueError, msgspec.ValidationError) as error:
                yield BadLine(number, str(error))


def _values(lines: Iterable[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """The text of each JSON value, with the number of its first line.

    A value is one line, less what an array puts round it, unless it was indented as by `jq .`.
    """
    lines = iter(lines)
    for number, line in lines:
        text = line.strip()
        if text in ("[", "]", "][", ","):
            continue
        if text in ("{", "[{"):
            text = "{" + "\n".join(_rest_of_object(lines))
        yield number, text.removesuffix(",")


def _rest_of_object(lines: Iterator[tuple[int, str]]) -> Iterator[str]:
    depth = 1
    for _, line in lines:
        # No line of JSON starts or ends inside a string, so the braces at its ends are real ones.
        text = line.strip()
        depth += text.endswith("{") - text.startswith("}")
        yield text if depth else "}"
        if not depth:
            return


def _record(value: object) -> TopKList:
    if not isinstance(value, dict):
        raise ValueError("not a record")
    if isinstance(schema := value.get("schema"), int) and schema > SCHEMA:
        raise ValueError(f"a record of schema {schema}, which needs a newer topkcrawler")
    try:
        record = from_json(msgspec.json.encode(value).decode())
    except (msgspec.ValidationError, UnicodeError, RecursionError) as error:
        raise ValueError(f"not a record: {error}".replace("`", "'")) from None
    _check(record)
    return record


def _check(record: TopKList) -> None:
    if not record.id or not record.items:
        raise ValueError("a record without an id or without items")
    numbers = itertools.chain([record.k or 0], (item.rank for item in record.items))
    if not all(0 <= number < _LARGEST_NUMBER for number in numbers):
        raise ValueError("a rank or k is negative or too large")
    try:
        timestamp(record.fetched_at)
    except (ValueError, OverflowError):
        raise ValueError(f"fetched_at is no ISO time: {record.fetched_at!r:.60}") from None
