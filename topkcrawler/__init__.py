"""Turns the web's "10 best X" pages into data."""

import os
import re
import sys
import warnings
from collections.abc import Callable, Iterator
from functools import lru_cache
from importlib import import_module
from os import PathLike
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from topkcrawler.crawl.moved import MovedModules
from topkcrawler.errors import InputError, LimitError, TopKError, UnreadablePageError
from topkcrawler.items import Column, ListItem, Price, Rating, Scores, Title, TopKList, When, Where
from topkcrawler.outcomes import Explanation

if TYPE_CHECKING:
    from topkcrawler.addon import Addon
    from topkcrawler.api import Library
    from topkcrawler.crawl.listpage import ListPage
    from topkcrawler.crawl.site import SiteSpider
    from topkcrawler.extraction import Extractor
    from topkcrawler.flow.state import PageState
    from topkcrawler.page.document import Page

__version__ = "0.3.0"

__all__ = [
    "Addon",
    "Column",
    "Explanation",
    "InputError",
    "Library",
    "LimitError",
    "ListItem",
    "ListPage",
    "Price",
    "Rating",
    "Scores",
    "SiteSpider",
    "Title",
    "TopKError",
    "TopKList",
    "When",
    "Where",
    "__version__",
    "classify_title",
    "explain",
    "extract",
    "extract_warc",
]

# These are slow to import, and all but Library need Scrapy, so each is imported when it is asked for.
_LATE_NAMES = {
    "Addon": "topkcrawler.addon",
    "Library": "topkcrawler.api",
    "ListPage": "topkcrawler.crawl.listpage",
    "SiteSpider": "topkcrawler.crawl.site",
}
_FILE_OR_URL = re.compile(
    r"(?i)(?:(?:https?|file)://|www\.)[^<\n]+|[^<\n]+\.(?:[sxm]?html?|gz|php|aspx?|com|org|net)/?"
)
_LONGEST_NAME = 4096

sys.meta_path.append(MovedModules())

# In a checkout, spiders/ and models/ stand beside the package; installed, they stand in it.
_checkout = Path(__file__).parent.parent
if not (Path(__file__).parent / "spiders").is_dir() and (_checkout / "scrapy.cfg").is_file():
    __path__.append(str(_checkout))


def extract(
    html: str | bytes,
    url: str | None = None,
    *,
    method: str = "learned",
    uncounted: bool = True,
    min_confidence: float | None = None,
    taxonomy: str | PathLike[str] | None = None,
    models: str | PathLike[str] | None = None,
    templates: str | PathLike[str] | None = None,
    gate: bool = True,
) -> TopKList | None:
    """The list that a page's title promises, or None if it has none. Nothing is fetched.

    `url` makes the links absolute. The keywords are the TOPK_ settings; their files are read once.
    Raises LimitError for a page past a limit and InputError for a bad setting; both are ValueErrors.
    `explain` tells why a page has no list.
    """
    extractor = _extractor(
        method=method,
        uncounted=uncounted,
        min_confidence=min_confidence,
        taxonomy=taxonomy,
        models=models,
        templates=templates,
        gate=gate,
    )
    try:
        return _run(extractor, _page("extract", html, url)).record
    except UnreadablePageError:
        return None


def explain(html: str | bytes, url: str | None = None, **settings: Any) -> Explanation:
    """As `extract`, with the same keywords, but it tells the outcome and its reason beside the record."""
    from topkcrawler.flow.endings import ending_of

    extractor = _extractor(**settings)
    try:
        state = _run(extractor, _page("explain", html, url))
    except UnreadablePageError as error:
        return Explanation("skipped", str(error))
    ending = ending_of(state, extractor)
    outcome: Any = ending.outcome.value
    candidates = tuple(tuple(each.candidate.labels) for each in state.ranking.scored) if state.ranking else ()
    return Explanation(outcome, ending.reason, state.record, state.title, state.confidence, candidates)


def extract_warc(
    source: str | PathLike[str] | bytes | bytearray | IO[bytes],
    *,
    on_unread: Callable[[str, str], object] | None = None,
    **settings: Any,
) -> Iterator[TopKList]:
    """The lists of a WARC file, gzipped or not, as a crawl of it gives them without a browser.

    `source` is a path, the file's bytes or a binary stream, which is copied to a temporary file. The other
    keywords are those of `extract`. `on_unread` is given the address and the reason of each page that is
    damaged, blocked or past a limit; by default those are logged. Iterating raises InputError for no WARC.
    """
    from topkcrawler.crawl.archives.reading import lists_in, log_unread

    return lists_in(source, _extractor(**settings), on_unread or log_unread)


def classify_title(
    title: str, *, method: str = "learned", uncounted: bool = True, models: str | PathLike[str] | None = None
) -> Title | None:
    """What a title promises, or None if it promises no list. A ranking that states no length has `k` None."""
    extractor = _extractor(method=method, uncounted=uncounted, models=models)
    return extractor.wanted(extractor.classifier.classify(title))


def __getattr__(name: str) -> object:
    if name not in _LATE_NAMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_LATE_NAMES[name]), name)


def _page(function: str, html: str | bytes, url: str | None) -> "Page":
    from topkcrawler.page.document import Page

    if not isinstance(html, str | bytes):
        raise TypeError(f"{function}() takes a page's HTML as str or bytes, not {type(html).__name__}.")
    if len(html) <= _LONGEST_NAME:
        text = (html if isinstance(html, str) else html.decode(errors="replace")).strip()
        if _FILE_OR_URL.fullmatch(text) or os.path.isfile(text):  # noqa: PTH113 (Path's raises for a long name)
            warnings.warn(
                f"{function}() takes a page's HTML itself, and was given a file's name or a URL. Read the "
                "file with Path(name).read_bytes(), or use the command: topkcrawler extract FILE|URL.",
                stacklevel=3,
            )
    return Page(html, url)


def _run(extractor: "Extractor", page: "Page") -> "PageState":
    from topkcrawler.flow.steps import run_flow

    return run_flow(extractor, page)


def _extractor(**settings: Any) -> "Extractor":
    files = (name for name in ("taxonomy", "models", "templates") if settings.get(name))
    return _cached_extractor(**settings | {name: Path(settings[name]).absolute() for name in files})


@lru_cache(maxsize=8)
def _cached_extractor(**settings: Any) -> "Extractor":
    # Imported late: Scrapy imports this package for its settings at every start.
    from topkcrawler.extraction import Extractor

    return Extractor(**settings)
