"""The -a arguments of a spider, which arrive as strings. docs/crawling.md describes them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, fields
from difflib import get_close_matches
from typing import NamedTuple

from topkcrawler.errors import InputError


class ArgumentError(InputError):
    """An argument is unknown or its value is malformed, which is wrong usage."""


class Shard(NamedTuple):
    """The `part`-th of `parts`, counted from 1."""

    part: int = 1
    parts: int = 1

    def takes(self, position: int) -> bool:
        return position % self.parts == self.part - 1

    def span(self, size: int) -> range:
        return range(size * (self.part - 1) // self.parts, size * self.part // self.parts)


WHOLE = Shard()


@dataclass(frozen=True, slots=True)
class Arguments:
    seeds: str | None
    query: str | None
    depth: int
    max_pages: int
    shard: Shard

    @classmethod
    def read(cls, given: Mapping[str, object]) -> "Arguments":
        """Raises ArgumentError. Names with a leading underscore, such as Scrapyd's `_job`, are let by."""
        names = [field.name for field in fields(cls)]
        for name in given:
            if name not in names and not name.startswith("_"):
                close = get_close_matches(name, names, n=1)
                advice = f"Did you mean {close[0]}?" if close else f"The arguments are {', '.join(names)}."
                raise ArgumentError(f"Unknown argument {name!r}. {advice}")
        return cls(
            seeds=_text("seeds", given.get("seeds")),
            query=_text("query", given.get("query")),
            depth=_whole_number("depth", given["depth"]),
            max_pages=_whole_number("max_pages", given["max_pages"]),
            shard=_shard(given.get("shard")),
        )


def _text(name: str, value: object) -> str | None:
    if value is not None and not str(value).strip():
        raise ArgumentError(f"The argument {name} is empty. Give it a value, or leave it out.")
    return None if value is None else str(value)


def _whole_number(name: str, value: object) -> int:
    if not re.fullmatch(r"\d{1,18}|\d{1,3}([,_]\d{3}){1,5}", text := str(value).strip()):
        raise ArgumentError(f"The argument {name} must be a whole number, 0 or more, not {value!r}.")
    return int(text.replace(",", ""))


def _shard(value: object) -> Shard:
    if value is None:
        return WHOLE
    match = re.fullmatch(r"(\d{1,9})/(\d{1,9})", str(value).strip())
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise ArgumentError(f"The argument shard must be I/N with I from 1 to N, as in 1/4, not {value!r}.")
    return Shard(int(match[1]), int(match[2]))
