"""A list in several parts, each under a heading of its own and each numbered afresh."""

from collections.abc import Sequence
from itertools import pairwise

from topkcrawler.content.sections.bounds import INSET_ZONES
from topkcrawler.content.trims import undecorated
from topkcrawler.page.blocks import Block, Entry
from topkcrawler.page.lines import line_of
from topkcrawler.page.numbering import bare_rank
from topkcrawler.page.zones import Zone

_LONGEST_BOLD_HEADING = 80


def group_headings(blocks: Sequence[Block], entries: Sequence[Entry]) -> dict[int, tuple[str, int | None]]:
    """By an entry's place, its part's heading and its number there. Empty unless the numbers start again."""
    # Block.index counts within one page, and these blocks may be those of several.
    places = dict(zip(blocks, range(len(blocks)), strict=True))
    heads = [places[entry.block] for entry in entries]
    numbers = [_number_of(blocks, head) for head in heads]
    starts = _starts(numbers)
    if len(starts) < 2:
        return {}
    floors = [0, *(heads[start - 1] + 1 for start in starts[1:])]
    choices = [
        _headings(blocks[floor : heads[start]], blocks[heads[start]])
        for floor, start in zip(floors, starts, strict=True)
    ]
    # The page's title stands above the first part too, so the later parts tell what a part's heading is like.
    level = min(map(_level, choices[1])) if all(choices[1:]) else None
    found = {}
    for (start, end), blocks_above in zip(pairwise([*starts, len(heads)]), choices, strict=True):
        heading = next((block for block in reversed(blocks_above) if _level(block) == level), None)
        text = undecorated(line_of(heading).text).rstrip(": ") if heading else ""
        found.update({place: (text, numbers[place]) for place in range(start, end)})
    return found


def _number_of(blocks: Sequence[Block], place: int) -> int | None:
    head = blocks[place]
    if head.number and head.number.rest and (head.number.marked or head.marker is None):
        return head.number.value
    if head.marker is not None or not place:
        return head.marker
    before = blocks[place - 1]
    return bare_rank(before.text, before.language) if before.marker is None else before.marker


def _starts(numbers: Sequence[int | None]) -> list[int]:
    """Where the parts start, if each counts up from 1 or down to it."""
    if None in numbers or numbers.count(1) < 2:
        return []
    ones = [place for place, number in enumerate(numbers) if number == 1]
    counts_down = numbers[0] != 1
    starts = [0, *(place + 1 for place in ones[:-1])] if counts_down else ones
    for start, end in pairwise([*starts, len(numbers)]):
        part = list(numbers[start:end])
        if (part[::-1] if counts_down else part) != list(range(1, end - start + 1)):
            return []
    return starts if len(starts) < len(numbers) else []


def _headings(blocks: Sequence[Block], head: Block) -> list[Block]:
    """The blocks that could head the part whose first item is `head`."""
    foreign = (INSET_ZONES | Zone.CONTROL) & ~head.zones
    return [
        block
        for block in blocks
        if not block.zones & foreign
        and (_level(block) < _level(head) or (not head.level and _is_label(block)))
    ]


def _level(block: Block) -> int:
    return block.level or 7


def _is_label(block: Block) -> bool:
    """Whether it is a bold line or a table's caption, which stand in for a heading."""
    if len(block.text) > _LONGEST_BOLD_HEADING or block.list_item is not None:
        return False
    return block.tag == "caption" or (not block.zones & Zone.TABLE and line_of(block).is_bold)
