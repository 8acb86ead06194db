"""Where each item starts and ends among the page's blocks."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from statistics import median_low

from topkcrawler.content.sections.cards import MOST_LINES_ABOVE, Card, end_of
from topkcrawler.content.trims import in_italics, true_for_most
from topkcrawler.content.vocabulary import AWARD, CONCLUSION, PROS_OR_CONS, RANK_LABEL
from topkcrawler.knowledge.wordlists import local_pattern
from topkcrawler.page.blocks import Block
from topkcrawler.page.numbering import bare_rank, without_rank
from topkcrawler.page.text import words
from topkcrawler.page.zones import Zone

INSET_ZONES = Zone.NAVIGATION | Zone.COMMENTS | Zone.RELATED | Zone.ADVERT | Zone.CONTENTS | Zone.ASIDE
"""What a page sets into an item's text, which goes on after it."""

_CLOSING_ZONES = Zone.FOOTER | Zone.COMMENTS
_LONGEST_LINE_ABOVE = 90
_CLOSING_HINT = local_pattern("{article.closing_hints}")
_END_OF_NAME = re.compile(r"[:(–—|]| - ")


def find_bounds(blocks: Sequence[Block], cards: Sequence[Card]) -> list[tuple[int, int]]:
    """The start and the end of each card's item."""
    # Where nothing stands between the cards, what follows the last one is no part of it either.
    closed = true_for_most(card.is_list_item for card in cards) or true_for_most(
        (a.has_body and a.end >= b.start for a, b in pairwise(cards) if not a.ends_page), 0.6
    )
    starts = _starts(blocks, cards)
    limits = []
    for card, limit in zip(cards, [*starts[1:], len(blocks)], strict=True):
        if closed and (card.has_body or card.is_list_item):
            limits.append(min(card.end, limit))
        else:
            limits.append(end_of(card.list_element, blocks, card.head, limit) if card.ends_page else limit)
    subheadings = Counter(
        opening
        for card, limit in zip(cards, limits, strict=True)
        for opening in {_opening(block) for block in blocks[card.head + 1 : limit] if block.level}
    )
    ends = [_end(blocks, card, limit, subheadings) for card, limit in zip(cards, limits, strict=True)]
    if bodies := [blocks[c.head + 1 : end] for c, end in zip(cards, ends, strict=True) if not c.ends_page]:
        bodies, usual = bodies[-20:], None
        for n, card in enumerate(cards):
            fills_card = closed and card.has_body and ends[n] - card.head <= max(map(len, bodies)) + 1
            if card.ends_page and not fills_card and not card.is_list_item and ends[n] > card.head + 1:
                usual = usual or _UsualBody(bodies)
                ends[n] = card.head + 1 + usual.length_of(blocks[card.head + 1 : ends[n]], blocks[card.head])
    return list(zip(starts, ends, strict=True))


def _starts(blocks: Sequence[Block], cards: Sequence[Card]) -> list[int]:
    """An item starts at its card, or at the number or award that the list puts above its heads."""
    # A wrapper that holds the first item may hold the introduction too.
    most = min(median_low(card.head - card.start for card in cards) + 1, MOST_LINES_ABOVE)
    starts = [card.start if card.head - card.start <= most else card.head for card in cards]
    if most == 1 and cards[0].element.tag != cards[-1].element.tag:
        starts[0] = cards[0].head
    floors = [0, *(card.head + 1 for card in cards[:-1])]
    for _ in range(2):
        above = {n: blocks[start - 1] for n, start in enumerate(starts) if start > floors[n]}
        ranks = {n: rank for n, b in above.items() if (rank := bare_rank(b.text, b.language)) is not None}
        # "4/5" at the end of an item is its score, unless the numbers count the items.
        are_counted = true_for_most(abs(a - b) == 1 for a, b in pairwise(ranks.values())) or len(ranks) == 1
        opening = [n for n, block in above.items() if (are_counted if n in ranks else _opens_an_item(block))]
        if len(opening) <= len(cards) / 2:
            break
        for n in opening:
            starts[n] -= 1
    return starts


def _opens_an_item(block: Block) -> bool:
    language = block.language
    if len(block.text) > _LONGEST_LINE_ABOVE:
        return False
    text = without_rank(block.text, language)
    is_label = ": " not in text and not text.endswith(".") and block.list_item is None
    is_award = is_label and AWARD[language].match(text)
    return bool(
        (block.level > 1 and block.runs[-1].link is None) or is_award or RANK_LABEL[language].fullmatch(text)
    )


def _opening(block: Block) -> str:
    """The words by which a subheading recurs: "why we" of "Why we chose Aster"."""
    return " ".join(block.text[:60].casefold().split(None, 2)[:2])


def _end(blocks: Sequence[Block], card: Card, limit: int, subheadings: Counter[str]) -> int:
    """The first heading that opens something other than a part of the item."""
    head = blocks[card.head]
    level, language = head.level or 6, head.language
    for place in range(card.head + 1, limit):
        block = blocks[place]
        zones = block.zones & ~head.zones
        if zones & _CLOSING_ZONES and place >= card.end:
            return place
        if not 0 < block.level <= level or zones & INSET_ZONES:
            continue
        recurs = subheadings[_opening(block)] > (1 if head.level else 2)
        is_part = (
            (place < card.end and (place == card.head + 1 or block.path != head.path))
            or (recurs and head.level in (0, block.level) and not AWARD[language].match(block.text))
            or (block.list_item is not None and head.list_item is None)
            or PROS_OR_CONS[language].fullmatch(block.text.rstrip(":"))
            or (block.level == level and _mentions(block, head))
        )
        if not is_part:
            return place
    return limit


def _mentions(block: Block, head: Block) -> bool:
    name = words(_END_OF_NAME.split(without_rank(head.text[:120], block.language), 1)[0])
    return bool(name) and set(name) <= set(words(block.text[:300]))


class _UsualBody:
    """The look of the items that a next one bounds. A page's last item ends where it stops looking so."""

    def __init__(self, bodies: Sequence[Sequence[Block]]) -> None:
        self._paths = {block.path for body in bodies for block in body}
        self._tags = {block.tag for body in bodies for block in body}
        self._openings = {_opening(block) for body in bodies for block in body if len(block.text) < 60}
        counts = [sum(map(_is_paragraph, body)) for body in bodies]
        alike = min(counts) == max(counts) and (len(counts) > 1 or not counts[0])
        self._most_paragraphs = max(counts) if alike else 2 * max(counts) + 1
        self._usual_paragraphs = median_low(counts)
        self._emphases = {_emphasis(block) for body in bodies for block in body}
        self._has_rules = any(_follows_a_rule(block) for body in bodies[:3] for block in body)

    def length_of(self, body: Sequence[Block], head: Block) -> int:
        length = paragraphs = 0
        for place, block in enumerate(body if self._paths else ()):
            paragraphs += _is_paragraph(block)
            if paragraphs > self._most_paragraphs and not _mentions(block, head):
                break
            is_extra = paragraphs > max(self._usual_paragraphs, 1) and _is_paragraph(block)
            closes = is_extra and _CLOSING_HINT[head.language].search(block.text[:400])
            if closes and not _mentions(block, head):
                break
            if place and self._opens_another_part(block, head):
                break
            if not place or self._is_usual(block, head):
                length = place + 1
        return length

    def _is_usual(self, block: Block, head: Block) -> bool:
        if block.path in self._paths or block.zones & (Zone.TABLE | Zone.LIST | Zone.CAPTION):
            return True
        # Where the items' wrappers are never closed, each item lies deeper and has paths of its own.
        return block.tag in self._tags and block.element.getparent() is head.element.getparent()

    def _opens_another_part(self, block: Block, head: Block) -> bool:
        if _opening(block) in self._openings:
            return False
        # A bold line heads the conclusion, and a paragraph in italics is the author's note.
        if (emphasis := _emphasis(block)) and emphasis not in self._emphases and not _mentions(block, head):
            return True
        is_new_heading = block.level and block.path not in self._paths
        return bool(
            is_new_heading
            or CONCLUSION[block.language].match(block.text)
            or (not self._has_rules and _follows_a_rule(block))
        )


def _is_paragraph(block: Block) -> bool:
    is_sentence = block.text.endswith((".", "!", "?", ".”", ".)"))
    return is_sentence and not block.level and not block.zones & (Zone.CAPTION | Zone.LIST | Zone.TABLE)


def _emphasis(block: Block) -> str:
    """What sets a whole line of running text off from the others, if anything."""
    if block.level or block.zones & (Zone.CAPTION | Zone.LIST | Zone.TABLE | Zone.CONTROL | INSET_ZONES):
        return ""
    first, last = block.runs[0], block.runs[-1]
    if first.bold and first.link is None and len(block.text) < _LONGEST_LINE_ABOVE:
        return "bold" if block.bold_lead == block.text and not _is_paragraph(block) else ""
    return "italic" if in_italics(first) and in_italics(last) and block.text[0].isalpha() else ""


def _follows_a_rule(block: Block) -> bool:
    previous = block.element.getprevious()
    return previous is not None and previous.tag == "hr"
