"""A person's decision in a form that outlives the page, and whether it holds for the page as it now is.

Libraries store these values, with their fingerprints.
"""

import zlib
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from topkcrawler.decisions.decision import Decision, Direction, best_guess, found_names
from topkcrawler.extraction import Extractor
from topkcrawler.items import ListItem
from topkcrawler.knowledge.wordlists import BASE_LANGUAGE, Language
from topkcrawler.lists.ranking import Ranking
from topkcrawler.page.blocks import Block
from topkcrawler.page.numbering import without_rank
from topkcrawler.page.text import words

_OPENING = 80


@dataclass(frozen=True, slots=True)
class SavedLine:
    """Enough of a line to find it again."""

    opening: str
    """Its first words, without its rank."""
    tag: str | None = None
    """None for a line that is known from a record only."""
    look: int | None = None
    repeat: int = 0
    """How many lines before it have the same opening and look."""


@dataclass(frozen=True, slots=True)
class SavedItem:
    line: SavedLine
    found_name: str
    edited_name: str | None = None


@dataclass(frozen=True, slots=True)
class SavedDecision:
    items: list[SavedItem]
    """In the page's order. None means that the page has no list."""
    seen: list[int]
    """The fingerprints of the lines that the page had."""
    shown: list[SavedLine] = field(default_factory=list)
    direction: Direction | None = None
    by: Literal["model", "person"] = "person"


class LineIndex:
    """Saves the lines of a ranked page, and finds saved ones on it."""

    def __init__(self, ranking: Ranking) -> None:
        self.outline = ranking.found.outline
        self.guess = best_guess(ranking)
        self._tag_paths: dict[int, str] = {}

    @cached_property
    def _by_opening(self) -> dict[str, list[Block]]:
        blocks = defaultdict(list)
        for block in self.outline.blocks:
            blocks[_opening(block.text)].append(block)
        return dict(blocks)

    def look(self, block: Block) -> int:
        """A fingerprint that is equal for lines which stand and are styled alike."""
        if block.path not in self._tag_paths:
            elements = (block.element, *block.element.iterancestors())
            self._tag_paths[block.path] = "<".join(str(element.tag) for element in elements)
        cell = self.outline.cells.get(block)
        return _fingerprint(
            self._tag_paths[block.path],
            self.outline.looks.get(block),
            cell and cell.column,
            block in self.outline.bold_leads,
            bool(block.number and block.number.marked),
        )

    def save(self, block: Block) -> SavedLine:
        opening, look = _opening(block.text), self.look(block)
        twins = [twin for twin in self._by_opening[opening] if self.look(twin) == look]
        return SavedLine(opening, block.tag, look, twins.index(block))

    def find(self, lines: Iterable[SavedLine]) -> list[Block | None]:
        """The block of each line, or None where it is gone. No block is given twice."""
        found: list[Block | None] = []
        taken: set[Block | None] = set()
        guess = set(self.guess)
        for line in lines:
            same = [
                block for block in self._by_opening.get(line.opening, ()) if line.tag in (None, block.tag)
            ]
            twins = [block for block in same if self.look(block) == line.look][line.repeat :]
            likeliest = twins + sorted(same, key=lambda block: (block not in guess, not block.level))
            found.append(next((block for block in likeliest if block not in taken), None))
            taken.add(found[-1])
        return found


def save_decision(ranking: Ranking, decision: Decision, names: Mapping[Block, str]) -> SavedDecision:
    """`names` are the found names of the decision's lines."""
    index = LineIndex(ranking)
    items = [SavedItem(index.save(line), names[line], decision.names.get(line)) for line in decision.lines]
    seen = {_fingerprint(_opening(block.text), block.tag) for block in index.outline.blocks}
    return SavedDecision(
        items, sorted(seen), list(map(index.save, decision.shown)), decision.direction, decision.by
    )


def save_selection(
    items: Sequence[ListItem], kept: Mapping[int, str | None], direction: Direction | None = None
) -> SavedDecision:
    """A decision on a record whose page is not at hand. `kept` maps its items' places to edited names."""
    lines = [SavedLine(_opening(item.heading or item.name)) for item in items]
    return SavedDecision(
        [SavedItem(lines[place], items[place].name, name) for place, name in kept.items()],
        sorted({_fingerprint(line.opening, None) for line in lines}),
        direction=direction,
    )


def selection(saved: SavedDecision, items: Sequence[ListItem]) -> dict[int, str | None]:
    """What `save_selection` was given, as far as these are the items that it was given."""
    edited = {(item.line.opening, item.found_name): item.edited_name for item in saved.items}
    keys = ((_opening(item.heading or item.name), item.name) for item in items)
    return {place: edited[key] for place, key in enumerate(keys) if key in edited}


def items_still_present(saved: SavedDecision, index: LineIndex) -> dict[Block, SavedItem]:
    """The decision's items whose lines are still on the page."""
    blocks = index.find(item.line for item in saved.items)
    return {block: item for block, item in zip(blocks, saved.items, strict=True) if block}


def recall(saved: SavedDecision, extractor: Extractor, ranking: Ranking) -> Decision | None:
    """The decision for the page as it now is, or None if its items have changed."""
    index, seen = LineIndex(ranking), set(saved.seen)

    def is_new(block: Block) -> bool:
        return seen.isdisjoint(_fingerprint(_opening(block.text), tag) for tag in (block.tag, None))

    if not saved.items:
        may_have_list = ranking.best or ranking.doubtful
        has_changed = may_have_list and 2 * sum(map(is_new, index.guess)) >= len(index.guess)
        return None if has_changed else Decision(saved.by, [])
    items = items_still_present(saved, index)
    looks = {item.line.look for item in saved.items} | set(map(index.look, items))
    new = [b for b in index.outline.heads if index.look(b) in looks and b not in items and is_new(b)]
    if len(items) == len(saved.items):
        # A new line that looks like the items is one, unless the ranker takes the items and leaves it out.
        if new and not (items.keys() <= set(index.guess) and set(index.guess).isdisjoint(new)):
            return None
    elif len(items) + len(new) == len(saved.items):
        items = _reworded(saved, items, found_names(extractor, ranking, in_page_order([*items, *new])))
    if len(items) < len(saved.items):
        return None
    shown = in_page_order(filter(None, index.find(saved.shown)))
    return Decision(saved.by, in_page_order(items), edited_names(items), shown, saved.direction)


def edited_names(items: Mapping[Block, SavedItem]) -> dict[Block, str]:
    return {block: item.edited_name for block, item in items.items() if item.edited_name}


def _reworded(
    saved: SavedDecision, items: Mapping[Block, SavedItem], names: Mapping[Block, str]
) -> dict[Block, SavedItem]:
    """The items, with those whose line has changed but names the same thing, as at a new price."""
    missing = {item.found_name: item for item in saved.items if item not in items.values()}
    again = {
        block: missing.pop(name) for block, name in names.items() if block not in items and name in missing
    }
    return {**items, **again}


def in_page_order(blocks: Iterable[Block]) -> list[Block]:
    return sorted(blocks, key=lambda block: block.index)


def _opening(text: str) -> str:
    """Stored decisions hold these openings, so their numbers are read in English in every language."""
    return " ".join(words(without_rank(text, Language(BASE_LANGUAGE))[:_OPENING]))


def _fingerprint(*parts: object) -> int:
    return zlib.crc32("\n".join(map(str, parts)).encode(errors="replace"))
