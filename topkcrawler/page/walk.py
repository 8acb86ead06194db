"""The one walk over a tree, which cuts it into text blocks."""

import re
from typing import Any

from topkcrawler.page.blocks import HEADING_LEVELS, Block, Run
from topkcrawler.page.numbering import leading_number
from topkcrawler.page.styles import BASE_FONT_SIZE, PLAIN, look_of
from topkcrawler.page.text import visible_text
from topkcrawler.page.tree import Element
from topkcrawler.page.zones import zones_of

_UNSEEN_TAGS = frozenset(
    "script style title meta link template svg iframe object canvas video audio select textarea "  # noqa: SIM905
    "datalist input map noembed noframes rp rt annotation".split()
)
INLINE_TAGS = frozenset(
    "a abbr acronym b bdi bdo big cite code data del dfn em font i ins kbd mark nobr picture q ruby s samp "  # noqa: SIM905
    "small span strike strong sub sup time tt u var wbr source embed math mi mn mo mrow".split()
)
# Their line breaks wrap one value. A cell with more than a few is a layout cell, whose lines are blocks.
_ONE_LINE_TAGS = frozenset({*HEADING_LEVELS, "td", "th", "dt", "summary"})
_MOST_BREAKS_IN_A_VALUE = 5
_LIST_TAGS = frozenset({"ol", "ul", "menu"})
_BARE_NUMBER = re.compile(r"\s*#?\d{1,3}\s*")
_INTEGER = re.compile(r"\s*([+-]?\d{1,9})")
# React streams a page's parts in hidden elements, which an inline script then moves into place.
_STREAMED_PART = re.compile(r"S:[0-9a-f]+")


class _Counter:
    """HTML's own numbering of one list."""

    def __init__(self, element: Element) -> None:
        self.numbered = element.tag == "ol"
        self.step = 1 if element.get("reversed") is None else -1
        start = _integer(element.get("start"))
        self.next = start if start is not None else 1 if self.step > 0 else len(element.findall("li"))

    def count(self, item: Element) -> int | None:
        value = _integer(item.get("value"))
        number = self.next if value is None else value
        self.next = number + self.step
        return number if self.numbered else None


def _integer(text: str | None) -> int | None:
    match = _INTEGER.match(text) if text else None
    return int(match[1]) if match else None


class _Box:
    """An open block-level element."""

    __slots__ = ("element", "lines", "path", "tag", "wraps")

    def __init__(self, element: Element, tag: str, path: int) -> None:
        self.element, self.tag, self.path = element, tag, path
        self.lines = 0
        self.wraps: bool | None = None

    def wraps_one_value(self) -> bool:
        if self.wraps is None:
            self.wraps = (
                self.tag in _ONE_LINE_TAGS and len(self.element.findall(".//br")) <= _MOST_BREAKS_IN_A_VALUE
            )
        return self.wraps


def read_blocks(root: Element, base_url: str | None) -> list[Block]:
    """The visible text of the tree, in reading order.

    This is the hot path of extraction, and trees nest deeper than Python recurses: hence one flat loop.
    """
    blocks: list[Block] = []
    runs: list[Run] = []
    images: list[Element] = []
    item: Element | None = None
    marker: int | None = None
    run_zones = 0

    def close_block(box: _Box) -> None:
        nonlocal runs, images, item, marker
        if text := _joined(runs):
            number = leading_number(text)
            blocks.append(
                Block(
                    len(blocks), box.element, box.tag, box.path, text, runs, run_zones, box.lines,
                    item, marker, number, images, base_url,
                )
            )  # fmt: skip
            box.lines += 1
            images, item, marker = [], None, None
        runs = []

    parent, children, box = root, iter(root), _Box(root, "html", 0)
    path, size, bold, struck, zones = 0, BASE_FONT_SIZE, False, False, 0
    link: Element | None = None
    counter: _Counter | None = None
    stack: list[tuple[Any, ...]] = []
    while True:
        element = next(children, None)
        if element is None:
            if runs and box.element is parent:
                close_block(box)
            if not stack:
                return blocks
            if parent is item:
                item = marker = None
            text = parent.tail
            parent, children, box, path, size, bold, struck, link, zones, counter = stack.pop()
        elif (tag := element.tag) in _UNSEEN_TAGS:
            text = element.tail
        elif tag == "img" or tag == "noscript":
            images.extend(element.iter("img"))
            text = element.tail
        elif tag == "br":
            if runs and box.wraps_one_value():
                runs.append(runs[-1]._replace(text=" "))
            elif runs:
                close_block(box)
            text = element.tail
        else:
            attributes = dict(element.items())
            classes = attributes.get("class", "")
            look = look_of(tag, classes, attributes.get("style", ""))
            if look.hidden or ("hidden" in attributes and _stays_hidden(attributes)):
                text = element.tail
            else:
                stack.append((parent, children, box, path, size, bold, struck, link, zones, counter))
                parent, children, path = element, iter(element), hash((path, tag))
                if look is not PLAIN:
                    size, struck = look.font_size(size), struck or look.struck
                    bold = bold if look.bold is None else look.bold
                role = attributes.get("role", "")
                if tag == "a" and "href" in attributes:
                    link = element
                if tag in INLINE_TAGS and not look.block and role not in ("listitem", "heading"):
                    pass
                elif box.tag in HEADING_LEVELS and tag not in HEADING_LEVELS and len(runs) < 8:
                    if runs:
                        runs.append(runs[-1]._replace(text=" "))
                else:
                    if runs:
                        close_block(box)
                    if role == "heading":
                        tag, bold = f"h{min(max(_integer(attributes.get('aria-level')) or 2, 1), 6)}", True
                    box = _Box(element, tag, path)
                    # A heading's id is made of its words, and its class tells how it looks, not where it is.
                    if tag not in HEADING_LEVELS:
                        zones |= zones_of(tag, f"{classes} {attributes.get('id', '')} {role}")
                    if tag in _LIST_TAGS:
                        counter = _Counter(element)
                    elif tag == "li" or tag == "dt" or role == "listitem":
                        number = counter.count(element) if counter and tag == "li" else None
                        # An item that holds nothing but a further list lends its place to that list's first.
                        item, marker = element, number if number is not None else marker
                text = element.text
        if text and (runs or not text.isspace()):
            runs.append(Run(text, parent, path, size, bold, struck, link))
            run_zones = zones


def _stays_hidden(attributes: dict[str, str]) -> bool:
    return attributes["hidden"] != "until-found" and not _STREAMED_PART.fullmatch(attributes.get("id", ""))


def _joined(runs: list[Run]) -> str:
    first = runs[0].text
    if len(runs) == 1:
        return visible_text(first)
    # A number in an element of its own is set off by CSS, not by a space: <span>1</span>Name.
    if runs[1].text[0].isupper() and _BARE_NUMBER.fullmatch(first):
        runs[0] = runs[0]._replace(text=f"{first} ")
    return visible_text("".join([run.text for run in runs]))
