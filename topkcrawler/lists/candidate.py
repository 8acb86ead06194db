"""The values that the pickers and the rankers pass on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from topkcrawler.items import Title
from topkcrawler.lists.numbering import Numbering, read_numbering
from topkcrawler.lists.outline import Outline
from topkcrawler.lists.reading import Column
from topkcrawler.page.blocks import Block, Entry, Run
from topkcrawler.page.document import Page

MAX_ITEMS = 5000


@dataclass(eq=False)
class Candidate:
    """Blocks, in page order, each of which may head one item of the list."""

    outline: Outline
    blocks: Sequence[Block]
    rules: list[str]
    """The names of the rules that proposed it."""
    nodes: Sequence[Run] = ()
    """For the paper's picker, the text node of each block that it clustered."""

    def __len__(self) -> int:
        return len(self.blocks)

    @cached_property
    def numbering(self) -> Numbering:
        return read_numbering(self.blocks, self.outline)

    @cached_property
    def labels(self) -> list[str]:
        """Each block's text without the item's number, in page order."""
        if not self.numbering.in_text:
            return [block.text for block in self.blocks]
        return [(block.number and block.number.rest) or block.text for block in self.blocks]

    @property
    def entries(self) -> list[Entry]:
        """The items' starts in rank order, best first."""
        entries = list(map(Entry, self.numbering.ranks, self.blocks, self.labels))
        return entries[::-1] if self.numbering.ordering == "countdown" else entries


@dataclass(frozen=True)
class CandidateSet:
    """All that may be the list which a title promises."""

    pages: Sequence[Page]
    title: Title
    outline: Outline
    candidates: Sequence[Candidate]
    partial: bool = False
    """Whether the list is known to go on elsewhere, so that its length says nothing."""
    features: Column | None = None
    """From the wide picker: a row of named features for each candidate."""


@dataclass(frozen=True)
class Scored:
    """A candidate and what a ranker made of it."""

    candidate: Candidate
    score: float
    """From 0 to 1: a probability for the learned ranker, the weighted sum for the paper's."""
    p: float
    v: float
    features: Mapping[str, float] = field(default_factory=dict)
    weighed: Mapping[str, float] = field(default_factory=dict)
    """Each feature times its weight: above zero it speaks for the candidate."""


@dataclass(frozen=True)
class Ranking:
    """A ranker's answer for one page."""

    found: CandidateSet
    scored: Sequence[Scored]
    """The best few candidates, best first."""
    confidence: float = 0.0
    """How likely the first of them is the list."""
    reason: str | None = None
    """Why the page has no list; None if it has one."""
    close_call: bool = False
    """Whether a browser's font sizes could change the answer."""
    rendered: bool = False

    @property
    def best(self) -> Scored | None:
        """The list, or None where the ranker refused them all."""
        return self.scored[0] if self.reason is None else None
