"""The templates' filters."""

import shlex
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from topkcrawler.items import TopKList
from topkcrawler.page.addresses import is_web_url

if TYPE_CHECKING:
    from topkcrawler.library.merge import Appearance

_COLUMNS = 7
_COLUMNS_BESIDE_TEXT = 3
_LONGEST_CELL = 80
_HEAT_UP_TO_RANK = (1, 2, 3, 5, 10)


def web_url(url: str | None) -> str | None:
    """The address, if it is safe to link to: `javascript:` and `data:` are not."""
    return url if url and url.lower().startswith(("http://", "https://")) and is_web_url(url) else None


def heat(place: "Appearance") -> str:
    """The style of a place in a list."""
    if place.self_listed:
        return "own"
    if not place.ranked:
        return "listed"
    return f"heat-{sum(place.rank <= rank for rank in _HEAT_UP_TO_RANK)}"


def table_columns(record: TopKList) -> list[str]:
    """The attributes that are short enough for a column. The others stand under their item."""
    longest: dict[str, int] = {}
    for item in record.items:
        for name, value in item.attributes.items():
            longest[name] = max(len(value), longest.get(name, 0))
    room = _COLUMNS_BESIDE_TEXT if any(item.description for item in record.items) else _COLUMNS
    return [name for name, length in longest.items() if length <= _LONGEST_CELL][:room]


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


FILTERS: dict[str, Callable[..., Any]] = {
    "web_url": web_url,
    "heat": heat,
    "table_columns": table_columns,
    "count_of": counted,
    "shell_word": lambda path: shlex.quote(str(path)),
}
