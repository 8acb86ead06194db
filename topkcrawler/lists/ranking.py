"""The values that the pickers and the rankers pass on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from topkcrawler.items import Title
from topkcrawler.lists.arrays import Array
from topkcrawler.lists.candidates.candidate import Candidate
from topkcrawler.lists.outline import Outline
from topkcrawler.page.document import Page

UNPROMISED = "unpromised"
"""The kind of a title that promises no list, beside `counted` and `uncounted`."""

LEAST_DOUBTFUL = 0.1
"""Below this confidence, a page is taken to have no list."""
_LEAST_TITLE_CONFIDENCE = 0.3


@dataclass(frozen=True)
class CandidateSet:
    """All that may be the list which a title promises."""

    pages: Sequence[Page]
    title: Title
    outline: Outline
    candidates: Sequence[Candidate]
    partial: bool = False
    """Whether the list is known to go on elsewhere, so that its length says nothing."""
    features: Array | None = None
    """From the wide picker: a row of named features for each candidate."""
    settled: "Scored | None" = None
    """The list, where it is so plain that no other candidate was looked for."""
    is_hopeless: bool = False
    """Whether neither the title nor any group of blocks looks like a list, so that none was read closely."""

    @property
    def took_a_shortcut(self) -> bool:
        return self.settled is not None or self.is_hopeless

    @property
    def kind(self) -> str:
        """Which of the ranker's models scores the candidates."""
        return kind_of(self.title) if not self.partial or self.title.k is None else "uncounted"


def is_weak_title(title: Title) -> bool:
    """Whether the title only just passed the gate. Such a page is read less closely, and alone."""
    return title.confidence < _LEAST_TITLE_CONFIDENCE


def kind_of(title: Title) -> str:
    return title.kind if title.promises_list else UNPROMISED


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
    changed_by_site: bool = False
    """Whether the ranker's answer would be another without the site's own weights."""

    @property
    def doubtful(self) -> bool:
        """Whether the page may hold a list although the best candidate was refused."""
        return self.reason is not None and self.confidence >= LEAST_DOUBTFUL

    @property
    def best(self) -> Scored | None:
        """The list, or None where the ranker refused them all."""
        return self.scored[0] if self.reason is None else None
