"""What an element means to the walk: whether it is seen, whether it starts a line, and what it opens."""

import re
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from topkcrawler.page.blocks import HEADING_LEVELS
from topkcrawler.page.css.cascade import Sheet
from topkcrawler.page.css.looks import PLAIN, Look, look_of
from topkcrawler.page.tree import Element
from topkcrawler.page.walk.unfolding import is_unfolded
from topkcrawler.page.zones import Zone, zones_of

UNSEEN_TAGS = frozenset(
    "script style title meta link template svg iframe object canvas video audio select textarea "  # noqa: SIM905
    "datalist input map noembed noframes rp rt annotation".split()
)
INLINE_TAGS = frozenset(
    "a abbr acronym b bdi bdo big cite code data del dfn em font i ins kbd mark nobr picture q ruby s samp "  # noqa: SIM905
    "small span strike strong sub sup time tt u var wbr source embed slot math mi mn mo mrow".split()
)
FRAME_TAGS = frozenset({"div", "figure", "a", "span"})
"""The elements whose background may be a picture."""
_LAZY_BACKGROUNDS = frozenset({"data-bg", "data-background", "data-bg-image", "data-background-image"})
TABLE_ROLES = ("table", "grid", "treegrid")
HEADER_ROLES = ("columnheader", "rowheader")
CELL_ROLES = ("cell", "gridcell", *HEADER_ROLES)
is_plain = frozenset({"id", "style", "role", "hidden", "popover", "open", *_LAZY_BACKGROUNDS}).isdisjoint
"""Whether an element with these attributes is known by its tag and class alone."""

# The name of an icon, which an icon font draws in its place.
_LIGATURE = re.compile(r"\s*[a-z]+(?:_[a-z]+)+\s*")
_SPLIT_CLASS = re.compile(r"(?<![a-z])(?:word|char|letter|split)")
_LONGEST_WORD = 40
_INTEGER = re.compile(r"\s*([+-]?\d{1,9})")


class Kind(NamedTuple):
    tag: str
    """Its own, or that of the heading which its role makes it."""
    look: Look | None
    """None where it changes nothing."""
    is_block: bool
    level: int
    zones: int
    is_item: bool
    is_word: bool = False
    """Whether it is one word of a text that a script has split into boxes."""


# Thousands of classes come down to a few kinds, and the garbage collector visits every object that is kept.
_shared_kind = lru_cache(maxsize=1024)(Kind)


@lru_cache(maxsize=8192)
def plain_kind(tag: str, classes: str) -> Kind | None:
    """The kind of an element that `is_plain`. None if it is hidden, or if only `kind_of` can tell."""
    kind = _kind(tag, classes, "", "")
    is_unsure = (
        tag == "dialog" or "icon" in classes or (kind.look and (kind.look.hidden or kind.look.inline_block))
    )
    return None if is_unsure else kind


def kind_of(element: Element, sheet: Sheet) -> Kind | None:
    """The kind of any element. None if it is hidden."""
    get, tag, attributes = element.get, str(element.tag), element.keys()
    classes, name = get("class", ""), get("id", "")
    style = get("style", "") if "style" in attributes else ""
    role = get("role", "") if "role" in attributes else ""
    if sheet.mentions(tag, classes, name):
        style = sheet.style_of(element) + style
    if not _LAZY_BACKGROUNDS.isdisjoint(attributes):
        lazy = next(get(each, "") for each in attributes if each in _LAZY_BACKGROUNDS)
        style += f";background:{lazy}" if "url(" in lazy else f';background:url("{lazy}")'
    if role == "heading":
        tag = f"h{min(max(integer(get('aria-level')) or 2, 1), 6)}"
    if "popover" in attributes or (tag == "dialog" and "open" not in attributes):
        return None
    if "icon" in classes and _LIGATURE.fullmatch(element.text or ""):
        return None
    kind = _kind(tag, classes, style, role)
    is_hidden = "hidden" in attributes or (kind.look and kind.look.hidden)
    # What a framework's class hides is for screen readers or phones, whatever else it is called.
    if is_hidden and (
        look_of(tag, classes, "").hidden
        or not is_unfolded(element, f"{classes} {name} {role}", tag not in INLINE_TAGS)
    ):
        return None
    if kind.look and kind.look.inline_block and (piece := _piece_of_split_text(element)):
        return kind._replace(is_block=False, zones=0, is_word=len(piece) > 1)
    if name and kind.is_block and not kind.level and (zones := zones_of(tag, name)) & ~kind.zones:
        return kind._replace(zones=kind.zones | zones)
    return kind


def _piece_of_split_text(element: Element) -> str:
    """The word or letter in an inline block, if a script that animates text has put each in such a box."""
    twin = element.getnext() if element.getprevious() is None else element.getprevious()
    if twin is None or twin.tag != element.tag:
        return ""
    classes = element.get("class", "")
    if not _SPLIT_CLASS.search(classes):
        is_in_a_heading = any(each.tag in HEADING_LEVELS for each in islice(element.iterancestors(), 3))
        if twin.get("class", "") != classes or (classes and not is_in_a_heading):
            return ""
    own, other = ("".join(islice(each.itertext(), _LONGEST_WORD)).split() for each in (element, twin))
    return str(own[0]) if len(own) == 1 and len(other) <= 1 else ""


@lru_cache(maxsize=4096)
def _kind(tag: str, classes: str, style: str, role: str) -> Kind:
    look, level = look_of(tag, classes, style), HEADING_LEVELS.get(tag, 0)
    if tag in INLINE_TAGS:
        is_block = bool(look.block) or role == "listitem" or role in CELL_ROLES or role in TABLE_ROLES
    else:
        is_block = look.block is not False or tag != "div"
    # A heading's id is made of its words, and its class tells how it looks, not where it is.
    zones = zones_of(tag, f"{classes} {role}") if is_block and not level else 0
    if role in TABLE_ROLES:
        zones |= Zone.TABLE
    is_item = tag == "li" or tag == "dt" or role == "listitem"
    return _shared_kind(tag, None if look == PLAIN else look, is_block, level, zones, is_item)


def integer(text: str | None) -> int | None:
    """An attribute's number, read as leniently as browsers read it."""
    match = _INTEGER.match(text) if text else None
    return int(match[1]) if match else None
