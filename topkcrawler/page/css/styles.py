"""What the markup alone says of how an element looks: hidden, bold, struck out, and its font size."""

import re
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
    block: bool | None = None
    keeps_lines: bool = False
    """Whether a line break in its text is drawn as one."""
    numbered: bool | None = None
    """Whether its list style draws numbers."""

    def font_size(self, inherited: float) -> float:
        return min(self.size or inherited * self.scale, _LARGEST_FONT_SIZE)


PLAIN = Look()

_TAG_LOOKS = {
    **{f"h{n}": Look(bold=True, scale=scale) for n, scale in enumerate((2, 1.5, 1.17, 1, 0.83, 0.67), 1)},
    **dict.fromkeys(("b", "strong", "th"), Look(bold=True)),
    **dict.fromkeys(("del", "s", "strike"), Look(struck=True)),
    **dict.fromkeys(("small", "sub", "sup"), Look(scale=0.83)),
    "big": Look(scale=1.2),
    **dict.fromkeys(("pre", "xmp", "listing"), Look(keeps_lines=True)),
}
# Class names that mean the same in every CSS framework.
_UNSEEN_CLASSES = frozenset(
    {"sr-only", "visually-hidden", "visuallyhidden", "screen-reader-text", "screen-reader-only", "sortkey"}
)
_BOLD_CLASSES = frozenset({"bold", "font-bold", "font-semibold", "fw-bold", "font-weight-bold"})
_STRUCK_CLASSES = frozenset({"line-through", "strikethrough", "strike", "text-decoration-line-through"})
_TELLING_CLASSES = _UNSEEN_CLASSES | _BOLD_CLASSES | _STRUCK_CLASSES

_PROPERTIES = frozenset(
    "display visibility left font-size font-weight text-decoration text-decoration-line white-space "  # noqa: SIM905
    "list-style list-style-type".split()
)
_OFF_SCREEN = re.compile(r"-\d{4,}px|-\d{3,}r?em")
_COUNTING_STYLE = re.compile(r"decimal|roman|alpha|latin")
_BULLET_STYLE = re.compile(r"none|disc|circle|square")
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


def look_of(tag: str, classes: str, style: str) -> Look:
    """The look of an element with this tag, class attribute and style attribute."""
    look = _TAG_LOOKS.get(tag, PLAIN)
    if classes and not _TELLING_CLASSES.isdisjoint(names := classes.split()):
        if not _UNSEEN_CLASSES.isdisjoint(names):
            return Look(hidden=True)
        if not _BOLD_CLASSES.isdisjoint(names):
            look = look._replace(bold=True)
        if not _STRUCK_CLASSES.isdisjoint(names):
            look = look._replace(struck=True)
    for declaration in style.lower().split(";") if style else ():
        name, _, value = declaration.partition(":")
        if (name := name.strip()) in _PROPERTIES:
            look = _declared(look, name, value.partition("!")[0].strip())
    return look


def _declared(look: Look, name: str, value: str) -> Look:
    match name:
        case "display":
            block = True if value in ("block", "flex", "grid") else False if value == "inline" else None
            return look._replace(hidden=value == "none", block=block)
        case "visibility" if value in ("hidden", "collapse"):
            return look._replace(hidden=True)
        case "left" if _OFF_SCREEN.match(value):
            return look._replace(hidden=True)
        case "font-weight":
            return look._replace(bold=value.startswith(("bold", "6", "7", "8", "9")))
        case "font-size":
            return _sized(look, value)
        case "text-decoration" | "text-decoration-line":
            return look._replace(struck="line-through" in value)
        case "white-space":
            return look._replace(keeps_lines=value.startswith(("pre", "break-spaces")))
        case "list-style" | "list-style-type" if _COUNTING_STYLE.search(value):
            return look._replace(numbered=True)
        case "list-style" | "list-style-type" if _BULLET_STYLE.search(value):
            return look._replace(numbered=False)
    return look


def _sized(look: Look, value: str) -> Look:
    if value in _SIZE_KEYWORDS:
        return look._replace(size=_SIZE_KEYWORDS[value])
    if not (length := _LENGTH.match(value)):
        return look
    amount, unit = float(length[1]), length[2]
    if unit in _PIXELS:
        return look._replace(size=amount * _PIXELS[unit])
    return look._replace(scale=amount / 100 if unit == "%" else amount)
