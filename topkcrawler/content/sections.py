"""The part of the page that belongs to each item."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import median_low

from topkcrawler.content.lines import Line, is_usual, line_of
from topkcrawler.content.vocabulary import AWARD, CONCLUSION, FURNITURE, PROS_OR_CONS
from topkcrawler.page.blocks import Block, Entry
from topkcrawler.page.text import words
from topkcrawler.page.tree import Element
from topkcrawler.page.zones import Zone

_PAGE_ZONES = Zone.NAVIGATION | Zone.COMMENTS | Zone.RELATED | Zone.ADVERT | Zone.CONTENTS | Zone.ASIDE
_FOREIGN_ZONES = _PAGE_ZONES | Zone.CONTROL | Zone.CAPTION | Zone.QUESTIONS
_CLOSING_ZONES = Zone.FOOTER | Zone.COMMENTS
_MOST_LINES_ABOVE = 5
_LONGEST_LINE_ABOVE = 90
_BARE_RANK = re.compile(r"(?:#|no\.? ?)?\d{1,4}(?:[.)]| ?(?:of|/) ?\d{1,4})?", re.IGNORECASE)


@dataclass(slots=True, eq=False)
class Section:
    entry: Entry
    head: Line
    above: list[Line] = field(default_factory=list)
    """Its lines before the head, such as an award."""
    body: list[Line] = field(default_factory=list)
    """Its lines after the head, without adverts, captions and controls."""
    blocks: Sequence[Block] = ()
    """All its blocks, in the page's order."""
    card: Element | None = None
    """The largest element that holds this item and no other."""
    following: Block | None = None
    """The block after it, which carries the images that end it."""
    name_line: Line | None = None
    """The line that names the item, where its head is only an award."""
    tabled: list[Line] = field(default_factory=list)
    """Its lines in table cells, which are attributes and no part of its body."""
    cells: Sequence[Element] = ()
    """Its cells, where it is a table's row or column."""
    captions_before: Sequence[Block] = ()
    closing_captions: Sequence[Block] = ()
    """The captions at its start and its end, whose pictures may be a neighbour's."""
    previous: "Section | None" = None
    next: "Section | None" = None


@dataclass(slots=True)
class _Extent:
    """An item's place among the blocks: its head, and the range that its card covers."""

    head: int
    card: Element
    parent: Element | None
    start: int
    end: int


def cut_sections(blocks: Sequence[Block], entries: Sequence[Entry]) -> list[Section]:
    """A section for each entry, in the page's order."""
    places = {block: place for place, block in enumerate(blocks)}
    entries = sorted(entries, key=lambda entry: places[entry.block])
    extents = _extents(blocks, [places[entry.block] for entry in entries])
    # Where nothing stands between the cards, what follows the last one is no part of it either.
    closed = is_usual(
        (a.end >= b.start and a.end > a.head + 1 for a, b in pairwise(extents)), 0.6
    ) or is_usual(extent.card.tag == "li" for extent in extents)
    starts = _starts(blocks, extents)
    limits = [*starts[1:], _end_of(blocks, extents[-1].parent, extents[-1].head, len(blocks))]
    if closed:
        limits = [min(x.end, limit) if x.end > x.head + 1 or x.card.tag == "li" else limit
                  for x, limit in zip(extents, limits, strict=True)]  # fmt: skip
    subheadings = Counter(
        text
        for extent, limit in zip(extents, limits, strict=True)
        for text in {_opening(block) for block in blocks[extent.head + 1 : limit] if block.level}
    )
    ends = [
        _end(blocks, extent, limit, subheadings, entry.label)
        for entry, extent, limit in zip(entries, extents, limits, strict=True)
    ]
    if len(extents) > 1 and not (closed and _is_like_the_others(extents)):
        ends[-1] = _end_of_last(blocks, extents, ends)
    sections = [
        Section(
            entry,
            line_of(entry.block),
            own_lines(blocks[start : extent.head], entry.block),
            own_lines(blocks[extent.head + 1 : end], entry.block),
            blocks[start:end],
            extent.card,
            blocks[end] if end < len(blocks) else None,
            captions_before=_captions_before(blocks, start, 0),
            closing_captions=_captions_before(blocks, end, extent.head + 1),
        )
        for entry, extent, start, end in zip(entries, extents, starts, ends, strict=True)
    ]
    for before, after in pairwise(sections):
        before.next, after.previous = after, before
    return sections


def _captions_before(blocks: Sequence[Block], end: int, floor: int) -> Sequence[Block]:
    start = end
    while start > max(floor, end - 3) and blocks[start - 1].zones & Zone.CAPTION:
        start -= 1
    return blocks[start:end]


def own_lines(blocks: Sequence[Block], head: Block) -> list[Line]:
    """The lines that speak of the item. A zone that holds its head too says nothing against a line."""
    foreign = _FOREIGN_ZONES & ~head.zones
    lines = (
        line_of(block)
        for block in blocks
        if not block.zones & foreign
        or (block.zones & foreign == Zone.CONTROL and block.runs[0].link is not None)
    )
    return [line for line in lines if line.text and not FURNITURE.match(line.text)]


def holds(container: Element, element: Element) -> bool:
    return element is container or container in element.iterancestors(container.tag)


def _extents(blocks: Sequence[Block], heads: list[int]) -> list[_Extent]:
    seen: set[Element] = set()
    shared: set[Element] = set()
    chains: list[list[Element]] = []
    for head in heads:
        chain = [blocks[head].element]
        while chain[-1] not in seen and (parent := chain[-1].getparent()) is not None:
            chain.append(parent)
        shared.add(chain[-1])
        seen.update(chain)
        chains.append(chain)
    extents = []
    for head, chain, before, after in zip(
        heads, chains, [-1, *heads], [*heads[1:], len(blocks)], strict=False
    ):
        top = next(n for n, element in enumerate(chain) if element in shared)
        if top == 0 or chain[top].tag == "html":  # It shares its element, or is alone on its page.
            parent = (
                chain[0] if top == 0 else next((e for e in chain if e.tag in ("article", "main")), chain[top])
            )
            extents.append(_Extent(head, chain[0], parent, head, head + 1))
            continue
        card = chain[top - 1]
        start = head
        while start > max(before + 1, head - _MOST_LINES_ABOVE - 1) and holds(
            card, blocks[start - 1].element
        ):
            start -= 1
        extents.append(_Extent(head, card, chain[top], start, _end_of(blocks, card, head, after)))
    return extents


def _end_of(blocks: Sequence[Block], container: Element | None, head: int, limit: int) -> int:
    """Where the container's blocks end, at the limit at the latest."""
    if container is None or head + 1 >= limit or not holds(container, blocks[head + 1].element):
        return head + 1
    return bisect_left(blocks, True, head + 1, limit, key=lambda block: not holds(container, block.element))


def _starts(blocks: Sequence[Block], extents: list[_Extent]) -> list[int]:
    """Where each item starts: at its card, or at the number or award that the list puts above its heads."""
    usual = median_low(extent.head - extent.start for extent in extents)
    # A wrapper that holds the first item may hold the introduction too.
    starts = [x.start if x.head - x.start <= min(usual + 1, _MOST_LINES_ABOVE) else x.head for x in extents]
    if not usual and extents[0].card.tag != extents[-1].card.tag:
        starts[0] = extents[0].head
    floors = [0, *(extent.head + 1 for extent in extents)]
    for _ in range(2):
        above = [
            blocks[start - 1] if start > floor else None for start, floor in zip(starts, floors, strict=False)
        ]
        opens = [block is not None and _opens_an_item(block) for block in above]
        if not is_usual(opens):
            break
        paths = Counter(block.path for block, flag in zip(above, opens, strict=True) if block and flag)
        for n, block in enumerate(above):
            if block and (opens[n] or (block.level > 1 and paths[block.path] > 1)):
                starts[n] -= 1
    return starts


def _opens_an_item(block: Block) -> bool:
    text = block.number.rest or block.text if block.number else block.text
    if len(text) > _LONGEST_LINE_ABOVE:
        return False
    is_award = AWARD.match(text) and ": " not in text and not text.endswith(".") and block.list_item is None
    return bool(block.level > 1 or is_award or _BARE_RANK.fullmatch(text))


def _opening(heading: Block) -> str:
    """The words by which a subheading recurs: "why we" of "Why we chose Aster"."""
    return " ".join(heading.text.casefold().split(None, 2)[:2])


def _end(blocks: Sequence[Block], extent: _Extent, limit: int, subheadings: Counter[str], label: str) -> int:
    """The first heading that opens something else than a part of the item."""
    head = blocks[extent.head]
    level = head.level or 6
    for place in range(extent.head + 1, limit):
        block = blocks[place]
        if block.zones & _CLOSING_ZONES & ~head.zones and place >= extent.end:
            return place
        if not 0 < block.level <= level or block.zones & _PAGE_ZONES & ~head.zones:
            continue
        is_part = (
            (place < extent.end and (place == extent.head + 1 or block.path != head.path))
            or (subheadings[_opening(block)] > 1 and block.level == level and not AWARD.match(block.text))
            or (subheadings[_opening(block)] > 2 and not head.level and not AWARD.match(block.text))
            or PROS_OR_CONS.fullmatch(block.text.rstrip(":"))
            or (block.level == level and _mentions(block.text, label))
        )
        if not is_part:
            return place
    return limit


def _mentions(text: str, label: str) -> bool:
    name = words(re.split(r"[:(–—|]| - ", label[:120], maxsplit=1)[0])
    return bool(name) and set(name) <= set(words(text))


def _is_like_the_others(extents: list[_Extent]) -> bool:
    last = extents[-1]
    return last.end > last.head + 1 and last.end - last.head <= max(x.end - x.head for x in extents[:-1])


def _end_of_last(blocks: Sequence[Block], extents: list[_Extent], ends: list[int]) -> int:
    """No next item bounds the last one, so it ends where it stops looking like the others."""
    *others, last = extents
    bodies = [blocks[extent.head + 1 : end] for extent, end in zip(others, ends, strict=False)]
    paths = {block.path for body in bodies for block in body}
    openings = {_opening(block) for body in bodies for block in body}
    counts = [sum(map(_is_paragraph, body)) for body in bodies]
    alike = min(counts) == max(counts) and (len(counts) > 1 or not counts[0])
    allowance = max(counts) if alike else 2 * max(counts) + 1
    has_rules = any(_follows_a_rule(block) for body in bodies[:3] for block in body)
    in_card = last.end if last.card.tag == "li" else 0
    for place in range(max(last.head + 1, in_card), ends[-1]):
        block = blocks[place]
        allowance -= _is_paragraph(block)
        if allowance < 0 or not paths:
            return place
        if _opening(block) in openings or place == last.head + 1:
            continue
        if CONCLUSION.match(block.text) or (block.level and block.path not in paths):
            return place
        if not has_rules and _follows_a_rule(block):
            return place
    return ends[-1]


def _is_paragraph(block: Block) -> bool:
    return (
        not block.level
        and not block.zones & Zone.CAPTION
        and block.text.endswith((".", "!", "?", ".”", ".)"))
    )


def _follows_a_rule(block: Block) -> bool:
    previous = block.element.getprevious()
    return previous is not None and previous.tag == "hr"
