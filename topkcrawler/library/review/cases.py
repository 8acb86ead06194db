"""What a person is shown of a page, and what comes of the lines that they tick."""

import hashlib
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from topkcrawler.decisions.decision import (
    Decision,
    Direction,
    decided_items,
    opposite_direction,
    reversed_ranks,
)
from topkcrawler.decisions.saved import (
    LineIndex,
    edited_names,
    items_still_present,
    save_selection,
    selection,
)
from topkcrawler.decisions.short_outline import short_outline
from topkcrawler.flow.steps import Flow
from topkcrawler.items import ListItem, TopKList
from topkcrawler.library.records import digest
from topkcrawler.library.review.decisions import DecisionResult, StoredDecision, decision_result
from topkcrawler.library.review.queue import KeptPage, State, record_of
from topkcrawler.library.storage.corrections import keys_of
from topkcrawler.lists.site_weights import SiteWeights
from topkcrawler.page.blocks import Block
from topkcrawler.page.text import clipped

_OUTLINE_BYTES = 8000
_LINE_WIDTH = 160
_MOST_CHOICES = 5
_LINES_ON_A_SCREEN = 25
_FEWEST_FOLDED = 2
_MAIN_HEADINGS = ("h1", "h2", "h3")
_MOST_USES = 2


class Line(NamedTuple):
    number: int
    tag: str
    text: str
    look: int = 0
    """Equal for lines that stand and are styled alike."""


class Choice(NamedTuple):
    """Lines that may be the list, by their numbers."""

    label: str
    numbers: Sequence[int]
    is_reversed: bool = False


class Ticks(NamedTuple):
    """What a person has set on the screen."""

    numbers: Sequence[int]
    names: Mapping[int, str]
    choice: int = 0
    """The place of the choice that they started from."""
    is_reversed: bool = False


@dataclass
class Case(ABC):
    """A page under review."""

    id: str
    title: str
    url: str | None
    stamp: str
    """It changes whenever the lines' numbers may."""
    decision: StoredDecision | None
    """The last that was made on it."""

    @property
    @abstractmethod
    def choices(self) -> list[Choice]:
        """The best guess first. There is at least one, which may be empty."""

    @property
    @abstractmethod
    def edited_names(self) -> dict[int, str]:
        """By line, the names that the last decision gave."""

    @abstractmethod
    def lines(self, whole: bool = False) -> list[Line]:
        """The short outline, or all lines."""

    @abstractmethod
    def items(self, ticks: Ticks) -> dict[int, ListItem]:
        """By line, the items that the ticked lines give."""

    @abstractmethod
    def decide(self, ticks: Ticks) -> DecisionResult:
        """Decide that the ticked lines head the items. A name that `items` gives anyway follows the page."""


class PageCase(Case):
    """A page that a crawl has kept. A line's number is the index of its block."""

    def __init__(
        self, kept: KeptPage, decision: StoredDecision | None, flow: Flow, weights: SiteWeights | None
    ) -> None:
        self.kept, self._flow, self._page = kept, flow, kept.rank_again(flow, weights, with_rivals=True)
        assert self._page.ranking is not None
        self.ranking = self._page.ranking
        self._is_reranked = weights is not None and kept.state in (State.DOUBTFUL, State.SETTLED)
        self._index, self._blocks = LineIndex(self.ranking), self.ranking.found.outline.blocks
        texts = "\n".join(block.text for block in self._blocks).encode(errors="replace")
        super().__init__(kept.id, kept.title, kept.url, hashlib.sha256(texts).hexdigest()[:16], decision)
        self._earlier = items_still_present(decision.saved, self._index) if decision else {}

    @cached_property
    def choices(self) -> list[Choice]:
        verdict = self.kept.verdict
        label = "The model’s choice" if verdict.by == "model" and verdict.has_list else "Best guess"
        # The second release kept a person's lines in the place of the ranker's.
        is_stale = self._is_reranked or verdict.by == "person"
        guess = self._index.guess if is_stale else self._index.find(verdict.lines)
        offers: list[tuple[str, Collection[Block | None]]] = [(label, guess)]
        offers.insert(self.kept.state == "changed", (self._own_label, self._earlier))
        offers += [("Candidate", scored.candidate.blocks) for scored in self.ranking.scored]
        distinct: dict[tuple[int, ...], str] = {}
        for label, blocks in offers:
            distinct.setdefault(tuple(sorted(block.index for block in blocks if block)), label)
        choices = [
            Choice(label, numbers, self._was_reversed(numbers))
            for numbers, label in distinct.items()
            if numbers
        ]
        return choices[:_MOST_CHOICES] or [Choice("Best guess", ())]

    @property
    def _own_label(self) -> str:
        return (
            "The model’s choice" if self.decision and self.decision.saved.by == "model" else "Your decision"
        )

    def _was_reversed(self, numbers: Sequence[int]) -> bool:
        """Whether the last decision reversed a list with some of these lines."""
        if self.decision is None or self._earlier.keys().isdisjoint(lines := self._at(numbers)):
            return False
        return self.decision.saved.direction == opposite_direction(self.ranking, lines)

    @property
    def edited_names(self) -> dict[int, str]:
        return {block.index: name for block, name in edited_names(self._earlier).items()}

    def lines(self, whole: bool = False) -> list[Line]:
        blocks = self._blocks
        if not whole:
            shown = {block.index for block in short_outline(self.ranking, _OUTLINE_BYTES) or ()}
            blocks = self._at(sorted(shown.union(*(choice.numbers for choice in self.choices))))
        return [Line(b.index, b.tag, clipped(b.text, _LINE_WIDTH), self._index.look(b)) for b in blocks]

    def items(self, ticks: Ticks) -> dict[int, ListItem]:
        items = decided_items(self._flow.extractor, self.ranking, self._decision(ticks))
        return {block.index: item for block, item in items.items()}

    def decide(self, ticks: Ticks) -> DecisionResult:
        decision = self._decision(ticks)
        found = {
            b: item.name for b, item in decided_items(self._flow.extractor, self.ranking, decision).items()
        }
        edited = {
            b: ticks.names[b.index] for b, name in found.items() if ticks.names.get(b.index, name) != name
        }
        return self.result_of(replace(decision, names=edited))

    def result_of(self, decision: Decision) -> DecisionResult:
        page = replace(self._page, decision=decision)
        return decision_result(self._flow, page, record_of(self._flow, page))

    def recall(self) -> Decision | None:
        """The last decision, if it holds for this copy of the page."""
        saved = self.decision and self.decision.saved
        return self._flow.run(replace(self._page), lambda _: saved, [Flow.apply_saved_decision]).decision

    def _decision(self, ticks: Ticks) -> Decision:
        lines, shown = self._at(ticks.numbers), self._at(self.choices[ticks.choice].numbers)
        if self.decision and set(shown) == self._earlier.keys():
            shown = list(filter(None, self._index.find(self.decision.saved.shown))) or shown
        direction = opposite_direction(self.ranking, lines) if lines and ticks.is_reversed else None
        return Decision("person", lines, {}, shown if lines and shown != lines else (), direction)

    def _at(self, numbers: Sequence[int]) -> list[Block]:
        return [self._blocks[number] for number in numbers]


class RecordCase(Case):
    """A list whose page the library lacks, as one from a feed. Its items are the only lines."""

    def __init__(self, record: TopKList, decision: StoredDecision | None) -> None:
        super().__init__(record.id, record.title, record.url, digest(record).hex(), decision)
        self._record = record
        self._earlier = selection(decision.saved, record.items) if decision else {}

    @property
    def choices(self) -> list[Choice]:
        is_reversed = bool(self.decision and self.decision.saved.direction == self._opposite_direction)
        whole = Choice("As it was found", range(len(self._record.items)), is_reversed)
        is_narrowed = 0 < len(self._earlier) < len(whole.numbers)
        return [Choice("Your decision", list(self._earlier), is_reversed), whole] if is_narrowed else [whole]

    @property
    def _opposite_direction(self) -> Direction:
        return "ranked" if self._record.ordering == "countdown" else "countdown"

    @property
    def edited_names(self) -> dict[int, str]:
        return {place: name for place, name in self._earlier.items() if name}

    def lines(self, whole: bool = False) -> list[Line]:
        texts = (clipped(item.heading or item.name, _LINE_WIDTH) for item in self._record.items)
        return [Line(place, "", text) for place, text in enumerate(texts)]

    def items(self, ticks: Ticks) -> dict[int, ListItem]:
        numbers, items = ticks.numbers, [self._record.items[place] for place in ticks.numbers]
        if self._record.ordering == "unnumbered":
            items = [replace(item, rank=rank) for rank, item in enumerate(items, 1)]
        if ticks.is_reversed:
            numbers, items = numbers[::-1], reversed_ranks(items)
        return dict(zip(numbers, items, strict=True))

    def decide(self, ticks: Ticks) -> DecisionResult:
        record, direction = self._record, self._opposite_direction if ticks.is_reversed else None
        found = self.items(ticks)
        edited = {
            place: name for place, name in ticks.names.items() if place in found and name != found[place].name
        }
        saved = save_selection(record.items, {place: edited.get(place) for place in ticks.numbers}, direction)
        items = [replace(item, name=edited.get(place, item.name)) for place, item in found.items()]
        columns = [each for each in record.columns if any(each.name in item.attributes for item in items)]
        decided = replace(record, items=items, columns=columns, confidence=1.0, decided_by="person")
        decided.ordering = direction or record.ordering
        return DecisionResult(saved, decided if items else None, keys_of(record.items))


class Run(NamedTuple):
    lines: Sequence[Line]
    is_folded: bool = False


def fold(lines: Sequence[Line], ticked: Collection[int]) -> list[Run]:
    """Fold all lines but the main headings and those that look like a ticked one, and so may be items."""
    looks = {line.look for line in lines if line.number in ticked}
    if not looks or len(lines) <= _LINES_ON_A_SCREEN:
        return [Run(lines)]
    # A heading that every item has, such as "Pros", tells nothing.
    uses = Counter((line.tag, line.text) for line in lines if line.tag in _MAIN_HEADINGS)
    groups = groupby(lines, lambda line: line.look in looks or 0 < uses[line.tag, line.text] <= _MOST_USES)
    runs = ((list(group), is_shown) for is_shown, group in groups)
    return [Run(run, not is_shown and len(run) >= _FEWEST_FOLDED) for run, is_shown in runs]
