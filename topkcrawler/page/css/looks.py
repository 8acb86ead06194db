"""How an element looks by its tag, class and style: hidden, bold, struck out, raised, and its font size."""

import re
from collections.abc import Mapping
from contextlib import suppress
from enum import IntEnum
from functools import lru_cache
from typing import Any, NamedTuple

import tinycss2

_PROPERTIES = frozenset(
    "display visibility opacity left right top margin-left text-indent width overflow clip "  # noqa: SIM905
    "clip-path transform transition animation font-size font-weight text-decoration text-decoration-line "
    "vertical-align white-space list-style list-style-type flex-direction flex-flow background "
    "background-image font-family content counter-reset counter-increment counter-set".split()
)
# Parsing is slow, and the other properties matter only beside one of these, or with a length below zero.
_MAY_MATTER = re.compile(
    r"display|visibility|opacity|overflow|clip|font-|text-decoration|vertical-align|white-space|list-style"
    r"|url\(|image-set|content|counter|:\s*-"
)
PICTURE = "background-image"


@lru_cache(maxsize=2048)
def declarations(style: str) -> dict[str, str]:
    """The value that wins for each property, in lower case. That of PICTURE is an address, as it is."""
    nodes = tinycss2.parse_blocks_contents(style) if _MAY_MATTER.search(style.lower()) else []
    read = [node for node in nodes if node.type == "declaration" and node.lower_name in _PROPERTIES]
    found: dict[str, str] = {}
    with suppress(RecursionError):  # Brackets are nested a thousand deep.
        for node in sorted(read, key=lambda node: node.important):
            if node.lower_name in ("background", PICTURE):
                found[PICTURE] = _address(node.value)
            else:
                tokens = [token for token in node.value if token.type != "comment"]
                found[node.lower_name] = " ".join(tinycss2.serialize(tokens).lower().split())
    return found


def _address(tokens: list[Any]) -> str:
    for token in tokens:
        if token.type in ("url", "string"):
            return str(token.value)
        if token.type == "function" and token.lower_name.endswith(("url", "image-set")):
            return _address(token.arguments)
    return ""


_STYLES = {
    **dict.fromkeys(
        "sr-only visually-hidden visuallyhidden screen-reader-text screen-reader-only show-for-sr "  # noqa: SIM905
        "element-invisible offscreen a-offscreen sortkey visible-xs visible-xs-block visible-xs-inline "
        "hidden-lg hidden-desktop hide-desktop hide-on-desktop mobile-only show-for-small-only "
        "elementor-hidden-desktop".split(),
        "display:none!important",
    ),
    **dict.fromkeys(
        ("bold", "font-bold", "font-semibold", "fw-bold", "font-weight-bold"), "font-weight:bold"
    ),
    **dict.fromkeys(
        ("line-through", "strikethrough", "strike", "text-decoration-line-through"),
        "text-decoration:line-through",
    ),
    **dict.fromkeys(("align-super", "superscript"), "vertical-align:super"),
    **dict.fromkeys(("flex", "d-flex"), "display:flex"),
    **dict.fromkeys(("inline-flex", "d-inline-flex"), "display:inline-flex"),
    **dict.fromkeys(("flex-col", "flex-column"), "flex-direction:column"),
    **dict.fromkeys(("block", "d-block"), "display:block"),
    **dict.fromkeys(("inline-block", "d-inline-block"), "display:inline-block"),
    **{
        f"{font}{variant}": "font-family:material icons!important"
        for font in ("material-icons", "material-symbols", "google-symbols")
        for variant in ("", "-outlined", "-round", "-rounded", "-sharp", "-two-tone")
    },
}
_BREAKPOINTS = ("sm", "md", "lg", "xl")
# Tailwind's "md:hidden" and Bootstrap's "d-md-none" hold from that width on, and the widest wins.
_DISPLAYS = {"hidden": "none", "none": "none", "block": "block", "flex": "flex", "grid": "grid"}
_OTHER_DISPLAYS = ("inline", "inline-block", "inline-flex", "table", "table-cell", "table-row", "contents")
_RESPONSIVE = {
    form.format(breakpoint, name): (width, f"display:{_DISPLAYS.get(name, 'revert')}")
    for width, breakpoint in enumerate(_BREAKPOINTS)
    for name in (*_DISPLAYS, *_OTHER_DISPLAYS)
    for form in ("{}:{}", "d-{}-{}")
}
_KNOWN = frozenset({*_STYLES, *_RESPONSIVE})


def style_of_classes(classes: str) -> str:
    if _KNOWN.isdisjoint(names := classes.split()):
        return ""
    responsive = sorted(_RESPONSIVE[name] for name in names if name in _RESPONSIVE)
    styles = [*(_STYLES[name] for name in names if name in _STYLES), *(style for _, style in responsive)]
    return "".join(f"{style};" for style in styles)


BASE_FONT_SIZE = 16.0
_LARGEST_FONT_SIZE = 200.0


class Flow(IntEnum):
    """How an element sets its children."""

    TEXT = 0
    ROW = 1
    """Side by side, each in a box of its own."""
    COLUMN = 2


class Look(NamedTuple):
    """What one element changes. None leaves the inherited value."""

    hidden: bool = False
    bold: bool | None = None
    struck: bool = False
    raised: bool = False
    size: float | None = None
    scale: float = 1.0
    block: bool | None = None
    flow: Flow = Flow.TEXT
    keeps_lines: bool = False
    """Whether a line break in its text is drawn as one."""
    numbered: bool | None = None
    """Whether its list style draws numbers."""
    background: str = ""
    """The address of its background picture."""
    inline_block: bool = False

    def font_size(self, inherited: float) -> float:
        return min(self.size or inherited * self.scale, _LARGEST_FONT_SIZE)


PLAIN = Look()

_TAG_LOOKS = {
    **{f"h{n}": Look(bold=True, scale=scale) for n, scale in enumerate((2, 1.5, 1.17, 1, 0.83, 0.67), 1)},
    **dict.fromkeys(("b", "strong", "th"), Look(bold=True)),
    **dict.fromkeys(("del", "s", "strike"), Look(struck=True)),
    **dict.fromkeys(("small", "sub"), Look(scale=0.83)),
    "sup": Look(raised=True, scale=0.83),
    "big": Look(scale=1.2),
    **dict.fromkeys(("mat-icon", "md-icon"), Look(hidden=True)),
    **dict.fromkeys(("pre", "xmp", "listing"), Look(keeps_lines=True)),
}
# Boxes with a font size or an opacity of zero hold children that set their own, or that fade in.
_WORD_TAGS = ("span", "i", "em", "b", "small", "font")
_OFF_SCREEN = re.compile(r"-(?:\d{4,}px|999px|\d{3,}(?:r?em|vw))")
_A_DOT_AT_MOST = re.compile(r"(?:0|0?\.\d+|1)px|0(?:r?em|%)?")
# These fonts draw a word, such as "open_in_new", as an icon.
_LIGATURE_FONT = re.compile(r"\W?material (?:icons|symbols).*")
_ZERO = re.compile(r"0(?:px|pt|r?em|%)?")
_EMPTY_CLIP = re.compile(r"rect\((?:[01](?:px)?[, ]*){4}\)|inset\((?:50|100)%\)|circle\(0\w*\)")
_UPWARD = re.compile(r"super|top|text-top|[\d.]+(?:r?em|px|%)")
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
    if classes:
        style = style_of_classes(classes) + style
    return _styled(tag, style) if style else _TAG_LOOKS.get(tag, PLAIN)


@lru_cache(maxsize=2048)
def _styled(tag: str, style: str) -> Look:
    look, declared = _TAG_LOOKS.get(tag, PLAIN), declarations(style)
    for name, value in declared.items():
        look = _with(look, name, value)
    if look.flow and "column" in declared.get("flex-direction", "") + declared.get("flex-flow", ""):
        look = look._replace(flow=Flow.COLUMN)
    if _is_hidden(tag, declared):
        look = look._replace(hidden=True)
    if tag in _WORD_TAGS and _is_raised(declared, look):
        look = look._replace(raised=True)
    return look


def _with(look: Look, name: str, value: str) -> Look:
    match name:
        case "display":
            block = True if value in ("block", "flex", "grid") else False if value == "inline" else None
            flow = (
                Flow.ROW if value.endswith("flex") else Flow.COLUMN if value.endswith("grid") else Flow.TEXT
            )
            return look._replace(block=block, flow=flow, inline_block=value == "inline-block")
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
    return look._replace(background=value) if name == PICTURE and value else look


def _is_hidden(tag: str, declared: Mapping[str, str]) -> bool:
    def is_set(name: str, value: re.Pattern[str]) -> bool:
        return name in declared and value.fullmatch(declared[name]) is not None

    if declared.get("display") == "none" or declared.get("visibility") in ("hidden", "collapse"):
        return True
    if any(is_set(side, _OFF_SCREEN) for side in ("left", "right", "top", "margin-left", "text-indent")):
        return True
    if is_set("clip", _EMPTY_CLIP) or is_set("clip-path", _EMPTY_CLIP):
        return True
    if is_set("font-family", _LIGATURE_FONT):
        return True
    # A box that only lacks height is a closed panel, or a frame that gets its height from its padding.
    if declared.get("overflow") == "hidden" and is_set("width", _A_DOT_AT_MOST):
        return True
    is_still = declared.keys().isdisjoint(("transform", "transition", "animation"))
    return tag in _WORD_TAGS and (is_set("font-size", _ZERO) or (is_still and is_set("opacity", _ZERO)))


def _is_raised(declared: Mapping[str, str], look: Look) -> bool:
    alignment = declared.get("vertical-align", "")
    is_up = _UPWARD.fullmatch(alignment) or declared.get("top", "").startswith("-")
    return alignment == "super" or (bool(is_up) and look.font_size(BASE_FONT_SIZE) < 0.85 * BASE_FONT_SIZE)


def _sized(look: Look, value: str) -> Look:
    if value in _SIZE_KEYWORDS:
        return look._replace(size=_SIZE_KEYWORDS[value])
    if not (length := _LENGTH.match(value)):
        return look._replace(scale=0.83) if value == "smaller" else look
    amount, unit = float(length[1]), length[2]
    if unit in _PIXELS:
        return look._replace(size=amount * _PIXELS[unit])
    return look._replace(scale=amount / 100 if unit == "%" else amount)
