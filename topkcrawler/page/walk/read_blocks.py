"""The loop that reads a tree's text into blocks."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import islice
from typing import Any

from lxml import etree

from topkcrawler.errors import LimitError
from topkcrawler.knowledge.wordlists import Language
from topkcrawler.page.blocks import SEAM, Block, Image, Run
from topkcrawler.page.css.cascade import Sheet
from topkcrawler.page.css.counters import Counters
from topkcrawler.page.css.looks import BASE_FONT_SIZE, Flow
from topkcrawler.page.numbering import counted_in_letters, is_rank_sign, leading_number, starts_with_letters
from topkcrawler.page.text import visible_text
from topkcrawler.page.tree import Element
from topkcrawler.page.walk.elements import FRAME_TAGS, UNSEEN_TAGS, Kind, is_plain, kind_of, plain_kind
from topkcrawler.page.walk.markers import LIST_TAGS, Markers, markers_of
from topkcrawler.page.walk.seams import first_text, flow_within, needs_a_gap, opens_a_box
from topkcrawler.page.zones import Zone

MAX_BLOCKS = 200_000

_TEXTLESS_TAGS = UNSEEN_TAGS | {"img", "amp-img", "noscript", "br"}
# Their line breaks wrap one value. A cell with more than a few is a layout cell, whose lines are blocks.
_ONE_LINE_TAGS = frozenset({"td", "th", "dt", "summary"})
_MOST_BREAKS_IN_A_VALUE = 5
_MOST_RUNS_IN_A_HEADING = 8
_MOST_LETTERS_IN_A_HEADING = 200
_BARE_NUMBER = re.compile(r"\s*#?\d{1,3}\s*")
_LINE = re.compile(r"[^\n]*\n|[^\n]+")
# Enough of a menu or a comment thread to show where it stands, and to hold a "Slide 3 of 12".
_BLOCKS_OF_BOILERPLATE = 3
_text_length = etree.XPath("string-length(normalize-space())")
# Twice as fast as calling Run.
_new: Any = tuple.__new__


_Box = tuple[Element, Kind, int]
"""An open block-level element, its kind and its path."""


def read_blocks(root: Element, base_url: str | None, skim: bool = False) -> list[Block]:
    """The visible text of the tree, in reading order. Raises LimitError for too many blocks.

    `skim` keeps only the first blocks of each menu, footer and comment thread, which are a third of a usual
    page. Where those may be the page's content after all, nothing is left out.
    """
    sheet = Sheet(root)
    blocks, skimmed = _walk(root, base_url, sheet, skim)
    if skimmed and _boilerplate_may_be_content(skimmed, blocks):
        blocks, _ = _walk(root, base_url, sheet, skim=False)
    return blocks


def _walk(root: Element, base_url: str | None, sheet: Sheet, skim: bool) -> tuple[list[Block], set[Element]]:
    """The blocks, and the boilerplate that was not read to its end.

    This is the hot path of extraction, and trees nest deeper than Python recurses: hence one flat loop.
    """
    blocks: list[Block] = []
    runs: list[Run] = []
    images: list[Image] = []
    item: Element | None = None
    marker: int | None = None
    run_zones = 0
    lines_of: dict[Element, int] = {}
    wraps = cache(_wraps_one_value)

    def close_block(box: _Box) -> None:
        nonlocal runs, images, item, marker
        element, (tag, look, _, level, _, _, _), path = box
        for line in _lines(runs) if look and look.keeps_lines else (runs,):
            if text := visible_text(line[0][0] if len(line) == 1 else _joined(line)):
                if (index := len(blocks)) == MAX_BLOCKS:
                    message = f"The page has more than {MAX_BLOCKS:,} lines of text, which is the limit."
                    raise LimitError("size", message)
                lines_of[element] = before = lines_of.get(element, -1) + 1
                blocks.append(
                    Block(
                        index, element, tag, level, path, text, line, run_zones, before,
                        item, marker, images or (), base_url,
                    )
                )  # fmt: skip
                images, item, marker = [], None, None
        runs = []

    parent, element = root, next(iter(root), None)
    box: _Box = (root, Kind("html", None, True, 0, 0, False), 0)
    path, size, bold, struck, raised, zones = 0, BASE_FONT_SIZE, False, False, False, 0
    flow, no_flow, column = Flow.TEXT, Flow.TEXT, Flow.COLUMN
    link: Element | None = None
    markers: Markers | None = None
    counters = Counters(sheet) if sheet.draws_numbers else None
    boilerplate: Element | None = None
    skimmed: set[Element] = set()
    enough = 0
    stack: list[tuple[Any, ...]] = []
    styled, styled_tags, lacks_styles = sheet.classes, sheet.tags, not sheet.is_whole
    tag: Any  # a string, since the tree holds no comments
    while True:
        if boilerplate is not None and element is not None and len(blocks) >= enough:
            skimmed.add(boilerplate)
            element = None
        if element is None:
            if runs and box[0] is parent:
                close_block(box)
            if not stack:
                return blocks, skimmed
            if parent is item and not runs:
                item = marker = None
            text, element = parent.tail, parent.getnext()
            parent, box, path, size, bold, struck, raised, flow, link, zones, markers, boilerplate = (
                stack.pop()
            )
            if flow and text and runs and needs_a_gap(runs[-1].text, text):
                runs.append(runs[-1]._replace(text=SEAM))
        elif (tag := element.tag) in _TEXTLESS_TAGS:
            if tag == "img" or tag == "amp-img":
                if is_rank_sign(alt := element.get("alt", "")):
                    runs.append(Run(alt, parent, path, size, bold, struck, raised, link))
                    run_zones = zones
                else:
                    images.append(_new(Image, (element, "")))
            elif tag == "noscript":
                images += map(Image, element.iter("img"))
            elif tag == "br" and runs:
                if (box[1].level or box[1].tag in _ONE_LINE_TAGS) and wraps(box[0]):
                    runs.append(runs[-1]._replace(text=" "))
                else:
                    close_block(box)
            text, element = element.tail, element.getnext()
        elif not ((children := len(element)) or runs or element.text or tag == "li"):
            if tag in FRAME_TAGS and (styled or not is_plain(element.keys())):
                images += _background_of(element, sheet)
            if counters and (drawn := counters.number_before(element)) and kind_of(element, sheet):
                marker = drawn
            text, element = element.tail, element.getnext()
        else:
            names = element.keys()
            classes = element.get("class", "") if names else ""
            kind = plain_kind(tag, classes) if is_plain(names) else None
            if kind is None or tag in styled_tags or (styled and not styled.isdisjoint(classes.split())):
                kind = kind_of(element, sheet)
            if kind is None:
                text, element = element.tail, element.getnext()
            else:
                stack.append(
                    (parent, box, path, size, bold, struck, raised, flow, link, zones, markers, boilerplate)
                )
                parent, path = element, hash((path, tag))
                _, look, is_block, level, opened, is_item, is_word = kind
                if flow is column:
                    is_block = True
                elif is_word and runs:
                    runs.append(runs[-1]._replace(text=" "))
                elif runs and not is_block and (flow or (classes and lacks_styles)):
                    before = runs[-1].text
                    if needs_a_gap(before, first_text(element)) if flow else opens_a_box(element, before):
                        runs.append(runs[-1]._replace(text=SEAM))
                flow = no_flow
                if look is not None:
                    size, struck, raised = look.font_size(size), struck or look.struck, raised or look.raised
                    bold = bold if look.bold is None else look.bold
                    if look.flow and children:
                        flow = flow_within(element, look.flow, is_block)
                if tag == "a" and "href" in names:
                    link = element
                if is_block:
                    if box[1].level and not level and _is_short(runs):
                        if runs:
                            runs.append(runs[-1]._replace(text=SEAM))
                    else:
                        if runs:
                            close_block(box)
                        box = (element, kind, path)
                        if opened & ~zones:
                            if skim and _opens_boilerplate(element, opened, zones):
                                boilerplate, enough = element, len(blocks) + _BLOCKS_OF_BOILERPLATE
                            zones |= opened
                    if is_item:
                        item = element
                        # An item that holds nothing but a further list lends its number to that list's first.
                        marker = markers.count(element) if markers and tag == "li" else marker
                    elif tag in LIST_TAGS:
                        markers = markers_of(element, look, sheet)
                if counters and (drawn := counters.number_before(element)) and not runs:
                    marker = drawn
                if look is not None and look.background and tag in FRAME_TAGS:
                    images.append(Image(element, look.background))
                text, element = element.text, element[0] if children else None
        if text and (runs or not text.isspace()):
            runs.append(_new(Run, (text, parent, path, size, bold, struck, raised, link)))
            run_zones = zones


def _background_of(element: Element, sheet: Sheet) -> list[Image]:
    """The picture of an element without text."""
    if is_plain(element.keys()) and sheet.classes.isdisjoint(element.get("class", "").split()):
        return []
    kind = kind_of(element, sheet)
    return [Image(element, kind.look.background)] if kind and kind.look and kind.look.background else []


def _is_short(runs: list[Run]) -> bool:
    """Whether a heading's text may go on. Letters that stand in boxes of their own count for little."""
    return (
        len(runs) < _MOST_LETTERS_IN_A_HEADING
        and sum(len(run.text) > 1 or not run.text.isalnum() for run in runs) < _MOST_RUNS_IN_A_HEADING
    )


def _wraps_one_value(element: Element) -> bool:
    return next(islice(element.iter("br"), _MOST_BREAKS_IN_A_VALUE, None), None) is None


def _opens_boilerplate(element: Element, opened: int, zones: int) -> bool:
    """What holds the headline is a wrapper with a misleading name."""
    is_outermost = opened & Zone.BOILERPLATE and not zones & Zone.BOILERPLATE
    return bool(is_outermost) and next(element.iter("h1"), None) is None


def _boilerplate_may_be_content(skimmed: set[Element], blocks: list[Block]) -> bool:
    """Whether boilerplate may hold two thirds of the page's text."""
    content = boilerplate = 0
    for block in blocks:
        if block.zones & Zone.BOILERPLATE:
            boilerplate += len(block.text)
        elif block.runs[0].link is None:
            content += len(block.text)
    return bool(boilerplate + sum(map(_text_length, skimmed)) > 2 * content)


def _joined(runs: list[Run]) -> str:
    # A number in an element of its own is set off by CSS, not by a space: <span>1</span>Name.
    if runs[1].text[0].isupper() and _BARE_NUMBER.fullmatch(first := runs[0].text):
        runs[0] = runs[0]._replace(text=f"{first} ")
    return "".join([run[0] for run in runs])


def _lines(runs: list[Run]) -> Iterator[list[Run]]:
    """Preformatted text, cut at its line breaks."""
    line: list[Run] = []
    for run in runs:
        for match in _LINE.finditer(run.text):
            if line or not match[0].isspace():
                line.append(run._replace(text=match[0]))
            if line and match[0].endswith("\n"):
                yield line
                line = []
    if line:
        yield line


def number_blocks(blocks: list[Block], language: Language) -> list[Block]:
    """Gives the blocks their language, and the numbers that they start with in it."""
    alike: defaultdict[int, list[Block]] = defaultdict(list)
    for block in blocks:
        block.language, block.number = language, leading_number(block.text, language)
        if starts_with_letters(block.text):
            alike[block.path].append(block)
    for group in alike.values():
        for place, number in counted_in_letters([block.text for block in group], language).items():
            group[place].number = number
    return blocks
