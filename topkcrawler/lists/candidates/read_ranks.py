"""A candidate's ranks, from the numbers that the page gives its items."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from topkcrawler.items import Ordering
from topkcrawler.lists.outline import Outline
from topkcrawler.page.blocks import Block

Numbers = list[int | None]

# Four digits in front of a name are a year or a model. A part of a longer list starts below this.
_HIGHEST_FIRST_RANK = 1800


class Numbering(NamedTuple):
    ordering: Ordering
    ranks: list[int]
    """In page order."""
    steadiness: float = 0.0
    """The share of neighbours whose numbers differ by exactly one, in the list's direction."""
    source: str | None = None
    """Where the numbers stand: `text`, `marker`, `before` or `after`."""
    in_text: bool = False
    """Whether the number that a block starts with is the item's, and so no part of its name."""
    restarts: bool = False
    """Whether its sections each count from 1. The page then ranks no item against another section's."""

    @property
    def counts_from_one(self) -> bool:
        """Whether the numbers 1 to n stand in front of the items, in sequence."""
        return self.steadiness == 1 and min(self.ranks) == 1 and self.source != "after"


def read_numbering(blocks: Sequence[Block], outline: Outline) -> Numbering:
    """The steadiest of the ways in which the blocks may be numbered, else their places on the page."""
    places = list(range(1, len(blocks) + 1))
    in_text = 2 * sum(
        1 for block in blocks if block.number and block.number.marked and not block.number.word
    ) > len(blocks)
    best = Numbering("unnumbered", places, in_text=in_text)
    for source, numbers in _readings(blocks, outline):
        if 2 * numbers.count(None) >= len(numbers):
            continue
        steps = [
            after - before for before, after in pairwise(numbers) if before is not None and after is not None
        ]
        step = 1 if steps.count(1) >= steps.count(-1) else -1
        steady = steps.count(step)
        ties = min(steps.count(0), steady + 1) if source != "marker" else 0
        steadiness = steady / len(steps) * (len(steps) / (len(numbers) - 1)) if steps else 0.0
        first = next(number for number in numbers[::step] if number is not None)
        tied = steps and first == 1 and all(0 <= step * jump <= ties + 1 for jump in steps) and any(steps)
        plausible = first < _HIGHEST_FIRST_RANK and (2 * steady >= len(numbers) - 1 or tied)
        if source == "text" and first > 1 and not in_text:
            # Without a mark, only a count from 1 shows that "3 Idiots" and "4 Lions" are numbered.
            plausible = plausible and steady > 2
        if plausible and (best.source is None or steadiness > best.steadiness):
            in_name = in_text or source == "text"
            if _starts_again(numbers[::step]):
                best = Numbering("unnumbered", places, steadiness, source, in_name, restarts=True)
            else:
                ranks = _filled(numbers[::step]) or places
                ordering: Ordering = "ranked" if step == 1 else "countdown"
                best = Numbering(ordering, ranks[::step], steadiness, source, in_name)
            if steadiness == 1:
                break
    return best


def _readings(blocks: Sequence[Block], outline: Outline) -> Iterator[tuple[str, Numbers]]:
    yield "text", [block.number.value if block.number and block.number.rest else None for block in blocks]
    sources = {"marker": outline.markers, "before": outline.number_before, "after": outline.number_after}
    indexes = [block.index for block in blocks]
    yield from ((source, list(map(numbers.get, indexes))) for source, numbers in sources.items() if numbers)


def _starts_again(numbers: Numbers) -> bool:
    """Whether rising numbers go back to 1 and count on from there. A lone 1 is a slip."""
    given = [number for number in numbers if number is not None]
    return any(
        before > 1 and after == [1, 2] for before, *after in zip(given, given[1:], given[2:], strict=False)
    )


def _filled(numbers: Numbers) -> list[int] | None:
    """Rising numbers with their gaps filled in; None where they go backwards by a slip."""
    first_at, first = next((at, number) for at, number in enumerate(numbers) if number is not None)
    ranks: list[int] = []
    for number in numbers:
        ranks.append(number if number is not None else ranks[-1] + 1 if ranks else first - first_at)
    return ranks if ranks[0] >= 0 and all(before <= after for before, after in pairwise(ranks)) else None
