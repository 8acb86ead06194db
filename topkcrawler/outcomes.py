"""What becomes of a page. Each ends in one outcome, with a reason in plain words."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal, NamedTuple

from topkcrawler.items import Title, TopKList

CUT_OFF = "cut off"
"""The cause of failure of a page whose body is truncated."""


class Outcome(StrEnum):
    EXTRACTED = "extracted"
    DUPLICATE = "duplicate"
    DOUBTFUL = "doubtful"
    NO_LIST = "no_list"
    DROPPED_BY_TITLE = "dropped_by_title"
    BLOCKED = "blocked"
    FAILED = "failed"
    SKIPPED = "skipped"

    @property
    def stat(self) -> str:
        """The stat that counts it. Where a page has a cause, a slash and the cause follow."""
        return f"topk/{self}"

    @property
    def is_unread(self) -> bool:
        """Whether the page was wanted but could not be read."""
        return self in (Outcome.BLOCKED, Outcome.FAILED)


class Ending(NamedTuple):
    """An outcome and its reason."""

    outcome: Outcome
    reason: str
    cause: str = ""
    """A few words, the same for every page of its kind."""
    unknown_language: str | None = None
    """For a page that is dropped by its title: its language, if titles in that cannot be read."""


@dataclass(frozen=True, slots=True)
class Explanation:
    """A page's list, or why it has none. The outcomes are those of a crawl's report."""

    outcome: Literal["extracted", "doubtful", "no_list", "dropped_by_title", "skipped"]
    reason: str
    record: TopKList | None = None
    title: Title | None = None
    """What the page's titles promise. None if they promise no list."""
    confidence: float | None = None
    """How likely the best candidate is the list. None where there is no candidate."""
    candidates: tuple[tuple[str, ...], ...] = ()
    """The item headings of the best few candidates, best first."""
