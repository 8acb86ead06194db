"""Turns the web's "10 best X" pages into data."""

from functools import lru_cache
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from topkcrawler.errors import InputError, LimitError, TopKError, UnreadablePageError
from topkcrawler.items import Column, ListItem, Price, Rating, Scores, Title, TopKList, When, Where

if TYPE_CHECKING:
    from topkcrawler.extraction import Extractor

__all__ = [
    "Column",
    "InputError",
    "LimitError",
    "ListItem",
    "Price",
    "Rating",
    "Scores",
    "Title",
    "TopKError",
    "TopKList",
    "When",
    "Where",
    "classify_title",
    "extract",
]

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
    """
    from topkcrawler.page.document import Page

    if not isinstance(html, str | bytes):
        raise TypeError(f"extract() takes a page's HTML as str or bytes, not {type(html).__name__}.")
    extractor = _extractor(
        method=method,
        uncounted=uncounted,
        min_confidence=min_confidence,
        taxonomy=_path(taxonomy),
        models=_path(models),
        templates=_path(templates),
        gate=gate,
    )
    try:
        page = Page(html, url)
    except UnreadablePageError:
        return None
    return extractor.extract(page)


def classify_title(
    title: str, *, method: str = "learned", uncounted: bool = True, models: str | PathLike[str] | None = None
) -> Title | None:
    """What a title promises, or None if it promises no list. A ranking that states no length has `k` None."""
    extractor = _extractor(method=method, uncounted=uncounted, models=_path(models))
    return extractor.wanted(extractor.classifier.classify(title))


def _path(path: str | PathLike[str] | None) -> Path | None:
    return Path(path).absolute() if path else None


@lru_cache(maxsize=8)
def _extractor(**settings: Any) -> "Extractor":
    # Imported late: Scrapy imports this package for its settings at every start.
    from topkcrawler.extraction import Extractor

    return Extractor(**settings)
