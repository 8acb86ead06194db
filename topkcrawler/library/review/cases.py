"""What a person is shown of a page, and what comes of the lines that they tick."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

from topkcrawler.content.images.saved import point_to_saved_pictures
from topkcrawler.decisions.decision import Decision, decided_record, found_names
from topkcrawler.decisions.outline import short_outline
from topkcrawler.decisions.saved import LineIndex, save_decision, save_selection, selection, surviving
from topkcrawler.extraction import Extractor
from topkcrawler.items import TopKList
from topkcrawler.library.records import digest, timestamp
from topkcrawler.library.review.copies import unpack
from topkcrawler.library.review.decisions import Ruling, StoredDecision, decisions_on
from topkcrawler.library.review.queue import KeptPage, kept_page, line_keys
from topkcrawler.library.storage.corrections import keys_of
from topkcrawler.library.store import Library
from topkcrawler.page.blocks import Block
from topkcrawler.page.text import clipped, words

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


@dataclass
class Case(ABC):
    """A page before a person."""

    id: str
    title: str
    url: str | None
    stamp: str
    """It changes whenever the lines' numbers may."""
    decision: StoredDecision | None
    """The last that a person made on it."""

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
    def found_names(self, numbers: Sequence[int]) -> dict[int, str]:
        """By line, the names that these lines give as a list."""

    @abstractmethod
    def rule(self, numbers: Sequence[int], names: Mapping[int, str]) -> Ruling:
        """Decide that these lines head the items, and that some of them have these names."""


def open_case(library: Library, page_id: str, extractor: Callable[[], Extractor]) -> Case | None:
    """None where the library has neither that page nor its list."""
    # Items that were unticked stay on offer.
    kept, record = kept_page(library, page_id), library.as_crawled(page_id) or library.get(page_id)
    last = next(iter(decisions_on(library, page_id)), None)
    if kept and not (record and record.fetched_at and timestamp(record.fetched_at) > kept.seen_at):
        return PageCase(kept, last, extractor())
    return RecordCase(record, last) if record else None


class PageCase(Case):
    """A page that a crawl has kept. A line's number is the index of its block."""

    def __init__(self, kept: KeptPage, decision: StoredDecision | None, extractor: Extractor) -> None:
        verdict, self.kept, self._extractor = kept.verdict, kept, extractor
        found = extractor.find_candidates(
            unpack(kept.copies), verdict.title, verdict.hint, verdict.partial, with_rivals=True
        )
        self._ranking = extractor.rank(found)
        self._index, self._blocks = LineIndex(self._ranking), found.outline.blocks
        texts = "\n".join(block.text for block in self._blocks).encode(errors="replace")
        super().__init__(kept.id, kept.title, kept.url, hashlib.sha256(texts).hexdigest()[:16], decision)
        self._earlier = surviving(decision.saved, self._index) if decision else {}

    @cached_property
    def choices(self) -> list[Choice]:
        verdict = self.kept.verdict
        label = "The model’s choice" if verdict.by == "model" and verdict.has_list else "Best guess"
        # The second release kept a person's lines in the place of the ranker's.
        guess = self._index.guess if verdict.by == "person" else self._index.find(verdict.lines)
        offers: list[tuple[str, Collection[Block | None]]] = [(label, guess)]
        offers.insert(self.kept.state == "changed", ("Your decision", self._earlier))
        offers += [("Candidate", scored.candidate.blocks) for scored in self._ranking.scored]
        distinct: dict[tuple[int, ...], str] = {}
        for label, blocks in offers:
            distinct.setdefault(tuple(sorted(block.index for block in blocks if block)), label)
        choices = [Choice(label, numbers) for numbers, label in distinct.items() if numbers]
        return choices[:_MOST_CHOICES] or [Choice("Best guess", ())]

    @property
    def edited_names(self) -> dict[int, str]:
        return {block.index: item.edited_name for block, item in self._earlier.items() if item.edited_name}

    def lines(self, whole: bool = False) -> list[Line]:
        blocks = self._blocks
        if not whole:
            shown = {block.index for block in short_outline(self._ranking, _OUTLINE_BYTES) or ()}
            blocks = self._at(sorted(shown.union(*(choice.numbers for choice in self.choices))))
        return [Line(b.index, b.tag, clipped(b.text, _LINE_WIDTH), self._index.look(b)) for b in blocks]

    def found_names(self, numbers: Sequence[int]) -> dict[int, str]:
        names = found_names(self._extractor, self._ranking, self._at(numbers))
        return {block.index: name for block, name in names.items()}

    def rule(self, numbers: Sequence[int], names: Mapping[int, str]) -> Ruling:
        verdict, pages, lines = self.kept.verdict, self._ranking.found.pages, self._at(numbers)
        decision = Decision("person", lines, {b: names[b.index] for b in lines if b.index in names})
        record = decided_record(
            self._extractor, self._ranking, decision, verdict.fetched_at, verdict.complete
        )
        if record:
            point_to_saved_pictures(record, pages)
        found = found_names(self._extractor, self._ranking, lines)
        saved = save_decision(self._ranking, decision, found)
        return Ruling(saved, record, line_keys(self._ranking), self._label(record, decision, found), pages[0])

    def _at(self, numbers: Sequence[int]) -> list[Block]:
        return [self._blocks[number] for number in numbers]

    def _label(
        self, record: TopKList | None, decision: Decision, found: Mapping[Block, str]
    ) -> dict[str, Any]:
        """`found` is in rank order."""
        verdict, pages = self.kept.verdict, self._ranking.found.pages
        kind: str = "none" if record is None else verdict.title.kind
        if record and (len(pages) > 1 or not (record.complete or verdict.complete)):
            kind = "partial"
        # Training finds the items by their names, so a name that is not on the page would teach nothing.
        edited = {b: name for b, name in decision.names.items() if set(words(name)) <= set(words(b.text))}
        names = [] if kind == "partial" else [edited.get(line, name) for line, name in found.items()]
        return {
            "id": self.id,
            "site": pages[0].site,
            "url": self.url,
            "title": self.title,
            "kind": kind,
            "k": verdict.title.k if record else None,
            "items": [{"name": name} for name in names],
        }


class RecordCase(Case):
    """A list whose page the library lacks, as one from a feed. Its items are the only lines."""

    def __init__(self, record: TopKList, decision: StoredDecision | None) -> None:
        super().__init__(record.id, record.title, record.url, digest(record).hex(), decision)
        self._record = record
        self._earlier = selection(decision.saved, record.items) if decision else {}

    @property
    def choices(self) -> list[Choice]:
        whole = Choice("As it was found", range(len(self._record.items)))
        is_narrowed = 0 < len(self._earlier) < len(whole.numbers)
        return [Choice("Your decision", list(self._earlier)), whole] if is_narrowed else [whole]

    @property
    def edited_names(self) -> dict[int, str]:
        return {place: name for place, name in self._earlier.items() if name}

    def lines(self, whole: bool = False) -> list[Line]:
        texts = (clipped(item.heading or item.name, _LINE_WIDTH) for item in self._record.items)
        return [Line(place, "", text) for place, text in enumerate(texts)]

    def found_names(self, numbers: Sequence[int]) -> dict[int, str]:
        return {place: self._record.items[place].name for place in numbers}

    def rule(self, numbers: Sequence[int], names: Mapping[int, str]) -> Ruling:
        record = self._record
        saved = save_selection(record.items, {place: names.get(place) for place in numbers})
        items = [
            replace(
                item := record.items[place],
                rank=rank if record.ordering == "unnumbered" else item.rank,
                name=names.get(place, item.name),
            )
            for rank, place in enumerate(numbers, 1)
        ]
        columns = [each for each in record.columns if any(each.name in item.attributes for item in items)]
        decided = replace(record, items=items, columns=columns, confidence=1.0, decided_by="person")
        return Ruling(saved, decided if items else None, keys_of(record.items))
