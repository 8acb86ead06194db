"""What a step may ask its driver for. None is always a valid answer, and means that it is not available."""

from collections.abc import Generator
from dataclasses import dataclass
from typing import Any, Generic, Self, TypeVar

from topkcrawler.decisions.decision import Decision
from topkcrawler.decisions.saved import SavedDecision
from topkcrawler.flow.state import PageState
from topkcrawler.lists.ranking import Ranking
from topkcrawler.lists.site_weights import SiteWeights
from topkcrawler.outcomes import Ending
from topkcrawler.page.blocks import FontSizes
from topkcrawler.page.document import Page

T = TypeVar("T")


class Need(Generic[T]):
    """A step asks with `answer = yield from need`. An Ending as the answer says why the attempt failed."""

    def __iter__(self) -> Generator[Self, Any, T | None]:
        answer: T | None = yield self
        return answer


Asking = Generator[Need[Any], Any, T]
"""A function that yields needs, is sent their answers, and returns a T."""


@dataclass
class FetchPage(Need[Page | Ending]):
    """A further page of the list."""

    url: str


class LockSite(Need[None]):
    """A driver that reads several pages at once answers when no other step holds this page's site."""


class HasBrowser(Need[bool]):
    """Whether scripts can be run."""


@dataclass
class RunScripts(Need[Page | Ending]):
    """The page as its scripts leave it. With `load_more`, such a button is pressed too."""

    page: Page
    load_more: bool = True


@dataclass
class MeasureFonts(Need[FontSizes | Ending]):
    """The font sizes that a browser computes for the page."""

    page: Page


@dataclass
class LoadSiteWeights(Need[SiteWeights]):
    """The weights that the decisions on the pages of this page's site give its ranker."""

    page: Page


@dataclass
class LoadDecision(Need[SavedDecision]):
    """The last decision that was made on the ranked page."""

    ranking: Ranking


@dataclass
class AskModel(Need[Decision | str]):
    """The language model's decision on the ranked page, or why it gave none."""

    ranking: Ranking


@dataclass
class KeepPage(Need[None]):
    """Store the page for a person to review."""

    state: PageState
