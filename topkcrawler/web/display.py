"""The templates' filters."""

import shlex
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from topkcrawler.page.addresses import is_web_url

if TYPE_CHECKING:
    from topkcrawler.library.merge import Appearance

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


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


FILTERS: dict[str, Callable[..., Any]] = {
    "web_url": web_url,
    "heat": heat,
    "count_of": counted,
    "shell_word": lambda path: shlex.quote(str(path)),
}
