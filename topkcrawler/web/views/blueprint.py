"""What all pages share: their blueprint, their links to themselves, and paging."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from flask import Blueprint, redirect, request, url_for
from flask.typing import ResponseReturnValue

from topkcrawler.crawl.seeds.websearch import is_set_up
from topkcrawler.web.views.app_state import asked, state

T = TypeVar("T")

_ARGUMENTS = (
    "q",
    "topic",
    "with",
    "without",
    "rival",
    "since",
    "as_of",
    "all",
    "site",
    "gone",
    "version",
    "find",
)

_PAGES_NEARBY = 2

pages = Blueprint("pages", __name__)


@pages.app_context_processor
def _for_every_page() -> dict[str, Any]:
    return {"q": asked("q"), "web_is_set_up": is_set_up(state().settings), "same_question": same_question}


@pages.before_request
def _forget_lists_of_another_topic() -> ResponseReturnValue | None:
    """A form sends on the lists that were added or removed, with the topic that they were `chosen_for`."""
    if "chosen_for" not in request.args:
        return None
    is_same = asked("chosen_for").casefold() == asked("topic").casefold()
    changes: dict[str, Any] = {} if is_same else {"with": None, "without": None}
    return redirect(same_question(**changes))


def same_question(endpoint: str | None = None, **changes: Any) -> str:
    """The address of this page or another, with the request's arguments but for these changes."""
    arguments: dict[str, Any] = {name: list(filter(None, request.args.getlist(name))) for name in _ARGUMENTS}
    route = {} if endpoint else request.view_args or {}
    return url_for(endpoint or request.endpoint or "pages.home", **(arguments | route | changes))


@dataclass(frozen=True, slots=True)
class Paged(Generic[T]):
    """The page of some rows that the request asks for. One past the last has no rows."""

    rows: Sequence[T]
    number: int
    last: int
    total: int
    skipped: int

    @property
    def numbers(self) -> list[int]:
        """The pages to link to: the first, the last and those nearby."""
        near = range(max(self.number - _PAGES_NEARBY, 1), min(self.number + _PAGES_NEARBY, self.last) + 1)
        return sorted({1, *near, self.last})


def paged(rows: Sequence[T], size: int = 100) -> Paged[T]:
    number = max(request.args.get("page", 1, type=int), 1)
    skipped = min((number - 1) * size, len(rows))
    return Paged(rows[skipped : skipped + size], number, max(-(-len(rows) // size), 1), len(rows), skipped)
