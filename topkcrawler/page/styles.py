"""What the markup alone says of how an element looks: hidden, bold, struck out, and its font size."""

import re
from functools import lru_cache
from typing import NamedTuple

BASE_FONT_SIZE = 16.0
_LARGEST_FONT_SIZE = 200.0


class Look(NamedTuple):
    """What one element changes. None leaves the inherited value."""

    hidden: bool = False
    bold: bool | None = None
    struck: bool = False
    size: float | None = None
    scale: float = 1.0
    block: bool = False

    def font_size(self, inherited: float) -> float:
        return min(self.size or inherited * self.scale, _LARGEST_FONT_SIZE)


PLAIN = Look()

_TAG_LOOKS = {
    **{f"h{n}": Look(bold=True, scale=scale) for n, scale in enumerate((2, 1.5, 1.17, 1, 0.83, 0.67), 1)},
    **dict.fromkeys(("b", "strong", "th"), Look(bold=True)),
    **dict.fromkeys(("del", "s", "strike"), Look(struck=True)),
    **dict.fromkeys(("small", "sub", "sup"), Look(scale=0.83)),
    "big": Look(scale=1.2),
}
# Class names that mean the same in every CSS framework.
_SCREEN_READER_CLASSES = frozenset(
    {"sr-only", "visually-hidden", "visuallyhidden", "screen-reader-text", "screen-reader-only"}
)
_BOLD_CLASSES = frozenset({"bold", "font-bold", "font-semibold", "fw-bold", "font-weight-bold"})
_STRUCK_CLASSES = frozenset({"line-through", "strikethrough", "strike", "text-decoration-line-through"})

_DECLARATION = re.compile(
    r"(?<![\w-])(display|visibility|font-size|font-weight|text-decoration(?:-line)?)\s*:\s*([^;!]*)"
)
_LENGTH = re.compile(r"(\d{1,4}(?:\.\d+)?|\.\d+)(px|pt|rem|em|%)")
_PIXELS = {"px": 1.0, "pt": 4 / 3, "rem": BASE_FONT_SIZE}
_SIZE_KEYWORDS = {
    "x-small": 10.0,
    "small": 13.0,
    "medium": 16.0,
    "large": 18.0,
    "x-large": 24.0,
    "xx-large": 32.0,
}


@lru_cache(maxsize=4096)
def look_of(tag: str, classes: str, style: str) -> Look:
    """The look of an element with this tag, class attribute and style attribute."""
    look = _TAG_LOOKS.get(tag, PLAIN)
    names = classes.split()
    if not _SCREEN_READER_CLASSES.isdisjoint(names):
        return Look(hidden=True)
    if not _BOLD_CLASSES.isdisjoint(names):
        look = look._replace(bold=True)
    if not _STRUCK_CLASSES.isdisjoint(names):
        look = look._replace(struck=True)
    for name, value in _DECLARATION.findall(style.lower()):
        look = _declared(look, name, value.strip())
    return look


def _declared(look: Look, name: str, value: str) -> Look:
    if name == "display":
        return look._replace(hidden=value == "none", block=value in ("block", "flex", "grid"))
    if name == "visibility":
        return look._replace(hidden=True) if value in ("hidden", "collapse") else look
    if name == "font-weight":
        return look._replace(bold=value.startswith(("bold", "6", "7", "8", "9")))
    if name == "font-size":
        return _sized(look, value)
    return look._replace(struck="line-through" in value)


def _sized(look: Look, value: str) -> Look:
    if value in _SIZE_KEYWORDS:
        return look._replace(size=_SIZE_KEYWORDS[value])
    if not (length := _LENGTH.match(value)):
        return look
    amount, unit = float(length[1]), length[2]
    if unit in _PIXELS:
        return look._replace(size=amount * _PIXELS[unit])
    return look._replace(scale=amount / 100 if unit == "%" else amount)
