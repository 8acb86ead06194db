"""The lines round a page's headline, where it names its authors and dates."""

from collections.abc import Sequence
from itertools import islice

from topkcrawler.page.blocks import Block
from topkcrawler.page.text import words
from topkcrawler.page.tree import Element
from topkcrawler.page.zones import Zone

_ELSEWHERE = Zone.NAVIGATION | Zone.COMMENTS | Zone.RELATED | Zone.CONTENTS | Zone.CAPTION | Zone.ADVERT
_LINES_ABOVE = 5
_LINES_BELOW = 25
_MOST_PARAGRAPHS = 3
_LONGEST_LINE = 200


def find_headline(blocks: Sequence[Block], title: str) -> int:
    """The place of the block that shows the title: the highest heading that is like it, if any."""
    wanted = set(words(title))
    headings = sorted((block for block in blocks if 0 < block.level <= 3), key=lambda block: block.level)
    for block in headings[:40]:
        said = set(words(block.text))
        # An h1 is often worded anew, but one that shares hardly a word with the title is the site's name.
        if len(said & wanted) > (0.25 if block.level == 1 else 0.6) * max(min(len(said), len(wanted)), 4):
            return block.index
    plain = (block for block in blocks if len(block.text) > 15 and block.text in title)
    return next((block.index for block in (*(h for h in headings[:1] if h.level == 1), *plain)), 0)


def byline_blocks(blocks: Sequence[Block], headline: int) -> list[Block]:
    """The short lines between the headline and the article's text, and then those just above the headline."""
    if not blocks:
        return []
    below, paragraphs = [], 0
    for block in blocks[headline + 1 : headline + 1 + _LINES_BELOW]:
        paragraphs += len(block.text) > _LONGEST_LINE
        if paragraphs == _MOST_PARAGRAPHS or (block.level and block.number):
            break
        below.append(block)
    above = blocks[max(headline - _LINES_ABOVE, 0) : headline]
    foreign = _ELSEWHERE & ~blocks[headline].zones
    return [b for b in (*below, *reversed(above)) if len(b.text) <= _LONGEST_LINE and not b.zones & foreign]


def names_around(element: Element, depth: int) -> str:
    """The class, rel and itemprop of an element and of its nearest ancestors, in lower case."""
    elements = (element, *islice(element.iterancestors(), depth))
    return " ".join(
        [each.get(name, "") for each in elements for name in ("class", "rel", "itemprop")]
    ).lower()
