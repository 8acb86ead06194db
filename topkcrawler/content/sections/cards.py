"""Where the markup puts each item: the largest element that holds it and no other."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass

from topkcrawler.page.blocks import Block
from topkcrawler.page.tree import Element
from topkcrawler.page.zones import Zone

MOST_LINES_ABOVE = 5
_LONGEST_TEXT_ABOVE = 180


@dataclass(slots=True)
class Card:
    """An item's element, and the places among the blocks of its head and of the element's start and end."""

    element: Element
    head: int
    start: int
    end: int
    list_element: Element
    """The element that it shares with its neighbours."""
    ends_page: bool
    """Whether no item follows on its page."""

    @property
    def has_body(self) -> bool:
        return self.end > self.head + 1

    @property
    def is_list_item(self) -> bool:
        return self.element.tag == "li"


def holds(container: Element, element: Element) -> bool:
    return element is container or container in element.iterancestors(str(container.tag))


def end_of(container: Element, blocks: Sequence[Block], head: int, limit: int) -> int:
    """Where the blocks of an element round the head end, at the limit at the latest."""
    if head + 1 >= limit or not holds(container, blocks[head + 1].element):
        return head + 1
    return bisect_left(blocks, True, head + 2, limit, key=lambda block: not holds(container, block.element))


def find_cards(blocks: Sequence[Block], heads: Sequence[int]) -> list[Card]:
    """The card of each head. The heads are in the page's order."""
    seen: set[Element] = set()
    chains = []
    for head in heads:
        chain = [blocks[head].element]
        while chain[-1] not in seen and (parent := chain[-1].getparent()) is not None:
            chain.append(parent)
        seen.update(chain)
        chains.append(chain)
    # Each climb stops where it meets an earlier one, and the first of a page at the root.
    shared = {chain[-1] for chain in chains}
    cards = []
    for n, (head, chain) in enumerate(zip(heads, chains, strict=True)):
        is_last = n + 1 == len(heads)
        top = next(depth for depth, element in enumerate(chain) if element in shared)
        card = Card(chain[0], head, head, head + 1, chain[top], is_last or chains[n + 1][-1].tag == "html")
        if chain[top].tag == "html":  # It is alone on its page.
            card.list_element = next((e for e in chain if e.tag in ("article", "main")), chain[top])
        elif top:
            start = _start_of(chain[top - 1], blocks, head, heads[n - 1] + 1 if n else 0)
            # A wrapper that opens with a paragraph holds the end of the item before, so it is no card.
            if not n or not any(map(_is_text, blocks[start:head])):
                card.element, card.start = chain[top - 1], start
                card.end = end_of(card.element, blocks, head, len(blocks) if is_last else heads[n + 1])
        cards.append(card)
    return cards


def _start_of(container: Element, blocks: Sequence[Block], head: int, floor: int) -> int:
    start = head
    while start > max(floor, head - MOST_LINES_ABOVE - 1) and holds(container, blocks[start - 1].element):
        start -= 1
    return start


def _is_text(block: Block) -> bool:
    return len(block.text) > _LONGEST_TEXT_ABOVE and not block.zones & Zone.CAPTION
