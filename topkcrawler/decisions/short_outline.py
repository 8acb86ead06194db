"""The short outline of a page: those of its lines that a judge needs to see."""

from collections.abc import Iterator, Sequence

from topkcrawler.decisions.decision import best_guess
from topkcrawler.lists.ranking import Ranking
from topkcrawler.page.blocks import Block
from topkcrawler.page.text import clipped

# A line's number, tag and line break take as many tokens as this many bytes of text.
_OVERHEAD = 18
_WIDTHS = (90, 50, 25)
_CONTEXT_WIDTH = 50
_LONGEST_HEAD = 150

ShortOutline = dict[Block, str]
"""Some of a page's blocks, in its order, each with the start of its text."""


def short_outline(ranking: Ranking, max_bytes: int) -> ShortOutline | None:
    """The outline in about `max_bytes` bytes, or None if the best candidate alone takes more.

    A group of lines is taken whole or not at all, so that nobody is shown half of a list.
    """
    guess = best_guess(ranking)
    # The best guess leaves room for its rivals, where shorter lines make that possible.
    width = next((width for width in _WIDTHS if 2 * _size(_clip_all(guess, width)) <= max_bytes), _WIDTHS[-1])
    lines = _clip_all(guess, width)
    if (max_bytes := max_bytes - _size(lines)) < 0:
        return None
    groups = [(group, width) for group in _rivals(ranking)]
    groups += [(group, min(width, _CONTEXT_WIDTH)) for group in _context(ranking)]
    for group, widest in groups:
        new = [block for block in group if block not in lines]
        tries = (_clip_all(new, each) for each in _WIDTHS if each <= widest)
        fitting = next((each for each in tries if _size(each) <= max_bytes), {})
        lines |= fitting
        max_bytes -= _size(fitting)
    return dict(sorted(lines.items(), key=lambda line: line[0].index))


def _clip_all(blocks: Sequence[Block], width: int) -> ShortOutline:
    return {block: clipped(block.text, width) for block in blocks}


def _size(lines: ShortOutline) -> int:
    # In any script, bytes tell the number of tokens better than characters do.
    return sum(len(text.encode(errors="replace")) + _OVERHEAD for text in lines.values())


def _rivals(ranking: Ranking) -> Iterator[Sequence[Block]]:
    """Groups of lines that may head the items, the likeliest first."""
    outline = ranking.found.outline
    for level in (1, 2, 3):
        yield [block for block in outline.headings if block.level == level]
    for scored in ranking.scored[1:]:
        yield scored.candidate.blocks
    for level in (4, 5, 6):
        yield [block for block in outline.headings if block.level == level]
    paths = {block.path for block in best_guess(ranking)}
    yield [block for block in outline.heads if block.path in paths and len(block.text) <= _LONGEST_HEAD]
    yield [block for block in outline.heads if block.number and block.number.marked]
    yield list(outline.bold_leads)


def _context(ranking: Ranking) -> Iterator[Sequence[Block]]:
    """Groups of lines that tell an item from a heading of another kind, and at last all the others."""
    outline = ranking.found.outline
    yield list(outline.lone_numbers)
    for heads in (best_guess(ranking), outline.headings):
        yield [block for head in heads for block in outline.blocks[head.index + 1 : head.index + 2]]
    by_path: dict[int, list[Block]] = {}
    for block in outline.heads:
        by_path.setdefault(block.path, []).append(block)
    yield from sorted(by_path.values(), key=lambda group: sum(len(b.text) for b in group) / len(group))
