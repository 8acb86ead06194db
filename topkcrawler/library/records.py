"""Records as JSON text, and as a feed file holds them."""

import hashlib
import itertools
import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime
from pathlib import Path

import msgspec

from topkcrawler.errors import InputError
from topkcrawler.items import SCHEMA, Scores, TopKList
from topkcrawler.textfiles import read_lines

_DECODER = msgspec.json.Decoder(TopKList, strict=False)
# A score may be one of NumPy's floats.
_ENCODER = msgspec.json.Encoder(enc_hook=float)
_SORTING_ENCODER = msgspec.json.Encoder(enc_hook=float, order="sorted")
# The first release lacked these. A digest leaves them out where they are unknown, so that it stays the same.
_ADDED_FIELDS = frozenset(
    {
        "language",
        "authors",
        "published",
        "modified",
        "decided_by",
        "rating",
        "affiliate",
        "destination",
        "period",
        "per",
    }
)
_LARGEST_NUMBER = 2**31
_NEWER = "a record of a later schema, which needs a newer topkcrawler"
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
    fields = msgspec.to_builtins(replace(content, decided_by=None), enc_hook=float)
    prices = (item["price"] for item in fields["items"] if item["price"])
    for part in (fields, *fields["items"], *prices):
        for name in _ADDED_FIELDS.intersection(part):
            if part[name] is None or part[name] == []:
                del part[name]
        for name in ("is_from", "has_free_plan"):
            if part.get(name) is False:
                del part[name]
    return hashlib.blake2b(_SORTING_ENCODER.encode(fields), digest_size=16).digest()


def timestamp(text: str | None = None) -> str:
    """An ISO date or time, or else the present, in UTC and in a form that sorts as text."""
    moment = datetime.now(UTC) if text is None else datetime.fromisoformat(text)
    moment = moment.astimezone(UTC) if moment.tzinfo else moment
    return moment.replace(tzinfo=None).isoformat(timespec="seconds") + "Z"


def end_of_day(text: str) -> str:
    """The last second of an ISO date, as a timestamp. A text with a time stays that time."""
    try:
        return f"{date.fromisoformat(text)}T23:59:59Z"
    except ValueError:
        return timestamp(text)


def read_feed(path: Path) -> Iterator[TopKList | BadLine]:
    """The records of a .jsonl or .json feed, gzipped or not, and the lines that hold none."""
    if path.suffix.lower() in _NO_FEEDS:
        raise InputError(f"{path} holds no whole records. Load a .jsonl or .json feed: -o lists.jsonl.")
    for number, text in _values(read_lines(path)):
        for found in _read(text):
            yield BadLine(number, found) if isinstance(found, str) else found


def read_records(path: Path, report: Callable[[str], None]) -> Iterator[TopKList]:
    """A feed's records. Each bad line, and what keeps the file from being read, goes to `report`."""
    try:
        for found in read_feed(path):
            if isinstance(found, TopKList):
                yield found
            else:
                report(f"{path}, line {found.number}: {found.problem}.")
    except InputError as error:
        report(str(error))


def as_record(value: object) -> TopKList:
    """A record, or its dict, checked as a feed's records are. Raises InputError."""
    found = _record(value.to_dict() if isinstance(value, TopKList) else value)
    if isinstance(found, str):
        raise InputError(f"Cannot store {value!r:.60}: {found}.")
    return found


def _values(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """The text of each JSON value, with the number of its first line.

    A value is one line, less what an array puts round it, unless it was indented as by `jq .`.
    """
    start = depth = 0
    held: list[str] = []
    for number, line in enumerate(lines, 1):
        text = line.strip()
        # A whole record on one line shows that the brace before it was only a broken line.
        if held and text.startswith('{"'):
            yield start, "".join(held)
            held = []
        if held:
            # No line of JSON starts or ends inside a string, so the braces at its ends are real ones.
            depth += text.endswith("{") - text.startswith("}")
            held.append(text if depth else "}")
            if not depth:
                yield start, "".join(held)
                held = []
        elif text in ("{", "[{"):
            start, depth, held = number, 1, ["{"]
        elif text.strip("[],"):
            yield number, _without_array_marks(text)
    if held:
        yield start, "".join(held)


def _without_array_marks(text: str) -> str:
    if text.startswith("[") and text.endswith("]"):
        return text
    text = text[1:] if text.startswith("[{") else text
    return text[:-1] if text.endswith(("},", "}]")) else text


def _read(text: str) -> list[TopKList | str]:
    """The records in a JSON value, or what is wrong with each."""
    with suppress(ValueError, msgspec.MsgspecError, RecursionError):
        return [_checked(from_json(text))]
    try:
        value = json.loads(text)
    except (ValueError, RecursionError) as error:
        return [f"not JSON ({getattr(error, 'msg', 'too deep or too long')})"]
    return [_record(member) for member in (value if isinstance(value, list) else [value])]


def _record(value: object) -> TopKList | str:
    if not isinstance(value, dict):
        return "not a record"
    if isinstance(schema := value.get("schema"), int) and schema > SCHEMA:
        return _NEWER
    try:
        return _checked(_DECODER.decode(_ENCODER.encode(_without_nulls(value))))
    except (msgspec.MsgspecError, UnicodeError, RecursionError) as error:
        return f"not a record: {error}".replace("`", "'")
    except ValueError as error:
        return str(error)


def _without_nulls(value: object) -> object:
    """Tools such as pandas write null or NaN for what they lack, where a record has [] or {}."""
    if isinstance(value, dict):
        # Only NaN differs from itself.
        given = {key: member for key, member in value.items() if member is not None and member == member}
        return {key: _without_nulls(member) for key, member in given.items()}
    return [_without_nulls(member) for member in value] if isinstance(value, list) else value


def _checked(record: TopKList) -> TopKList:
    if record.schema > SCHEMA:
        raise ValueError(_NEWER)
    if not record.id or not record.items:
        raise ValueError("a record without an id or without items")
    numbers = itertools.chain([record.k or 0], (item.rank for item in record.items))
    if not all(0 <= number < _LARGEST_NUMBER for number in numbers):
        raise ValueError("a rank or k is negative or too large")
    times = [record.fetched_at, *((record.when.start, record.when.end) if record.when else ())]
    for name, time in zip(("fetched_at", "when.start", "when.end"), times, strict=False):
        try:
            timestamp(time)
        except (ValueError, OverflowError):
            raise ValueError(f"{name} is no ISO date such as 2026-01-31: {time!r:.60}") from None
    return record
