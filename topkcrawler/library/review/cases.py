"""What a person is shown of a page, and what comes of the lines that they tick."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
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
    save_selection,
    selection,
    surviving,
)
from topkcrawler.decisions.short_outline import short_outline
from topkcrawler.extraction import Extractor
from topkcrawler.flow.steps import Flow
from topkcrawler.items import ListItem, TopKList
from topkcrawler.library.records import digest, timestamp
from topkcrawler.library.review.decisions import Ruling, StoredDecision, decisions_on, ruling_of
from topkcrawler.library.review.queue import KeptPage, State, kept_page, kept_state
from topkcrawler.library.storage.corrections import keys_of
from topkcrawler.library.storage.packed_pages import unpack
from topkcrawler.library.store import Library
from topkcrawler.lists.site_weights import SiteWeights
from topkcrawler.page.blocks import Block
from topkcrawler.page.text import clipped

_OUTLINE_BYTES = 8000
_LINE_WIDTH = 160
_MOST_CHOICES = 5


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
    def items(
        self, numbers: Sequence[int], choice: int = 0, is_reversed: bool = False
    ) -> dict[int, ListItem]:
        """By line, the items that these lines give if they are ticked starting from that choice."""

    @abstractmethod
    def rule(
        self, numbers: Sequence[int], names: Mapping[int, str], choice: int = 0, is_reversed: bool = False
    ) -> Ruling:
        """Decide that these lines head the items. A name that `items` gives anyway follows the page."""


def open_case(
    library: Library, page_id: str, extractor: Callable[[], Extractor], weights: SiteWeights | None = None
) -> Case | None:
    """None where the library has neither that page nor its list."""
    # Items that were unticked stay on offer.
    kept, record = kept_page(library, page_id), library.as_crawled(page_id) or library.get(page_id)
    last = next(iter(decisions_on(library, page_id)), None)
    if kept and not (record and record.fetched_at and timestamp(record.fetched_at) > kept.seen_at):
        return PageCase(kept, last, extractor(), weights)
    return RecordCase(record, last) if record else None


class PageCase(Case):
    """A page that a crawl has kept. A line's number is the index of its block."""

    def __init__(
        self,
        kept: KeptPage,
        decision: StoredDecision | None,
        extractor: Extractor,
        weights: SiteWeights | None,
    ) -> None:
        verdict, self.kept, self._extractor = kept.verdict, kept, extractor
        found = extractor.find_candidates(
            unpack(kept.copies), verdict.title, verdict.hint, verdict.partial, with_rivals=True
        )
        self.ranking = extractor.rank(found, site_weights=weights)
        self._is_reranked = weights is not None and kept.state in (State.DOUBTFUL, State.SETTLED)
        self._index, self._blocks = LineIndex(self.ranking), found.outline.blocks
        texts = "\n".join(block.text for block in self._blocks).encode(errors="replace")
        super().__init__(kept.id, kept.title, kept.url, hashlib.sha256(texts).hexdigest()[:16], decision)
        self._earlier = surviving(decision.saved, self._index) if decision else {}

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
        return "The model’s choice" if self.decision and self.decision.by == "model" else "Your decision"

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

    def items(
        self, numbers: Sequence[int], choice: int = 0, is_reversed: bool = False
    ) -> dict[int, ListItem]:
        items = decided_items(self._extractor, self.ranking, self._decision(numbers, choice, is_reversed))
        return {block.index: item for block, item in items.items()}

    def rule(
        self, numbers: Sequence[int], names: Mapping[int, str], choice: int = 0, is_reversed: bool = False
    ) -> Ruling:
        decision = self._decision(numbers, choice, is_reversed)
        found = {b: item.name for b, item in decided_items(self._extractor, self.ranking, decision).items()}
        edited = {b: names[b.index] for b, name in found.items() if names.get(b.index, name) != name}
        return self.ruling(replace(decision, names=edited))

    def ruling(self, decision: Decision) -> Ruling:
        page = kept_state(self.kept, self.ranking)
        page.decision = decision
        Flow(self._extractor).build_record(page)
        return ruling_of(self._extractor, self.ranking, decision, page.record, page.complete)

    def _decision(self, numbers: Sequence[int], choice: int, is_reversed: bool) -> Decision:
        lines, shown = self._at(numbers), self._at(self.choices[choice].numbers)
        if self.decision and set(shown) == self._earlier.keys():
            shown = list(filter(None, self._index.find(self.decision.saved.shown))) or shown
        direction = opposite_direction(self.ranking, lines) if lines and is_reversed else None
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

    def items(
        self, numbers: Sequence[int], choice: int = 0, is_reversed: bool = False
    ) -> dict[int, ListItem]:
        items = [self._record.items[place] for place in numbers]
        if self._record.ordering == "unnumbered":
            items = [replace(item, rank=rank) for rank, item in enumerate(items, 1)]
        if is_reversed:
            numbers, items = numbers[::-1], reversed_ranks(items)
        return dict(zip(numbers, items, strict=True))

    def rule(
        self, numbers: Sequence[int], names: Mapping[int, str], choice: int = 0, is_reversed: bool = False
    ) -> Ruling:
        record, direction = self._record, self._opposite_direction if is_reversed else None
        found = self.items(numbers, choice, is_reversed)
        edited = {
            place: name for place, name in names.items() if place in found and name != found[place].name
        }
        saved = save_selection(record.items, {place: edited.get(place) for place in numbers}, direction)
        items = [replace(item, name=edited.get(place, item.name)) for place, item in found.items()]
        columns = [each for each in record.columns if any(each.name in item.attributes for item in items)]
        decided = replace(record, items=items, columns=columns, confidence=1.0, decided_by="person")
        decided.ordering = direction or record.ordering
        return Ruling(saved, decided if items else None, keys_of(record.items))
