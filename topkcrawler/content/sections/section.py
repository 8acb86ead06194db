"""The part of the page that belongs to each item."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from topkcrawler.content.attributes.labels import split_pair
from topkcrawler.content.sections.bounds import INSET_ZONES, find_bounds
from topkcrawler.content.sections.cards import find_cards
from topkcrawler.content.trims import true_for_most
from topkcrawler.content.vocabulary import BOILERPLATE
from topkcrawler.knowledge.wordlists import Language
from topkcrawler.page.blocks import Block, Entry
from topkcrawler.page.lines import Line, line_of
from topkcrawler.page.tree import Element
from topkcrawler.page.zones import Zone

_BOX_ZONES = Zone.ASIDE | Zone.ADVERT | Zone.RELATED | Zone.CAPTION
_FOREIGN_ZONES = INSET_ZONES | Zone.CONTROL | Zone.CAPTION | Zone.QUESTIONS


@dataclass(frozen=True, slots=True, eq=False)
class Section:
    entry: Entry
    head: Line
    above: Sequence[Line] = ()
    """Its lines before the head, such as an award."""
    body: Sequence[Line] = ()
    """Its lines after the head, without adverts, captions and controls."""
    tabled: Sequence[Line] = ()
    """Its lines in table cells, which are attributes and no part of its body."""
    card: Element | None = None
    """The largest element that holds this item and no other."""
    cells: Sequence[Element] = ()
    """Its cells, where it is a table's row or column."""
    blocks: Sequence[Block] = ()
    """All its blocks, where it is not."""
    preceding: Sequence[Block] = ()
    """The captions just before it, whose pictures may be its own."""
    following: Block | None = None
    """The block after it, which carries the pictures that end it."""

    @property
    def language(self) -> Language:
        return self.head.language

    def without(self, lines: Collection[Line | None], tabled: Sequence[Line] = ()) -> "Section":
        """A copy without the lines that fields now hold, and with `tabled` moved out of its body."""
        if not (gone := {*lines, *tabled} - {None}):
            return self
        above, body = ([line for line in part if line not in gone] for part in (self.above, self.body))
        return replace(self, above=above, body=body, tabled=[*self.tabled, *tabled])


def cut_sections(blocks: Sequence[Block], entries: Sequence[Entry]) -> list[Section]:
    """A section for each entry, in the page's order."""
    # Block.index counts within one page, and these blocks may be those of several.
    places = dict(zip(blocks, range(len(blocks)), strict=True))
    entries = sorted(entries, key=lambda entry: places[entry.block])
    cards = find_cards(blocks, [places[entry.block] for entry in entries])
    bounds = find_bounds(blocks, cards)
    bodies = [blocks[card.head : end] for card, (_, end) in zip(cards, bounds, strict=True)]
    own_zones = _zones_of_fact_boxes(bodies)
    return [
        Section(
            entry,
            line_of(entry.block),
            above=own_lines(blocks[start : card.head], entry.block),
            body=own_lines(blocks[card.head + 1 : end], entry.block, own_zones),
            card=card.element,
            blocks=blocks[start:end],
            preceding=closing_captions(blocks[max(start - 3, 0) : start]),
            following=blocks[end] if end < len(blocks) and blocks[end].index else None,
        )
        for entry, card, (start, end) in zip(entries, cards, bounds, strict=True)
    ]


def _zones_of_fact_boxes(bodies: Sequence[Sequence[Block]]) -> int:
    """The zones of the boxes in which most items have labelled values of their own, such as an <aside>."""
    boxed = [[block for block in body if block.zones & _BOX_ZONES and _is_fact(block)] for body in bodies]
    zones = 0
    for zone in (Zone.ASIDE, Zone.ADVERT, Zone.RELATED, Zone.CAPTION) if true_for_most(boxed) else ():
        facts = [[block.text for block in found if block.zones & zone] for found in boxed]
        if len({tuple(texts) for texts in facts if len(texts) > 1}) > len(bodies) / 2:
            zones |= zone
    return zones


def _is_fact(block: Block) -> bool:
    return block.tag in ("dt", "dd", "td", "th") or split_pair(block.text, block.language) is not None


def closing_captions(blocks: Sequence[Block]) -> Sequence[Block]:
    start = len(blocks)
    while start > max(len(blocks) - 3, 0) and blocks[start - 1].zones & Zone.CAPTION:
        start -= 1
    return blocks[start:]


def own_lines(blocks: Sequence[Block], head: Block, own_zones: int = 0) -> list[Line]:
    """The lines that speak of the item. A zone that holds its head too says nothing against a line."""
    if not blocks:
        return []
    foreign = _FOREIGN_ZONES & ~head.zones & ~own_zones
    lines = [
        line_of(block) for block in blocks if not block.zones & foreign or _is_own_control(block, foreign)
    ]
    # A link round a whole card makes no button of the lines in it.
    if (link := head.runs[-1].link) is not None:
        lines = [
            replace(x, runs=[run._replace(link=None) for run in x.runs]) if x.runs[0].link is link else x
            for x in lines
        ]
    return [line for line in lines if line.text and not BOILERPLATE[head.language].match(line.text)]


def _is_own_control(block: Block, foreign: int) -> bool:
    """Whether it is a button with the item's link, or a <label> that only labels a value."""
    is_label = block.tag == "label" and block.element.get("for") is None
    return block.zones & foreign == Zone.CONTROL and (is_label or block.runs[0].link is not None)
