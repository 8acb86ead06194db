"""The item that a spider hands to the pipelines."""

from dataclasses import dataclass, field
from pathlib import Path

from topkcrawler.items import Title
from topkcrawler.lists.ranking import Ranking
from topkcrawler.page.document import Page


@dataclass(kw_only=True)
class ListPage:
    """A page whose title promises a list. The pipelines turn it into a record, or drop it."""

    page: Page = field(repr=False)
    title: Title
    fetched_at: str | None = None
    hint: str | None = None
    """A site spider's CSS selector for the list's items."""
    saved: bool = False
    """Whether it comes from a file or a WARC, and so must cause no network request."""
    archive: Path | None = None
    """The WARC file that may hold its further pages, styles and scripts."""
    ranking: Ranking | None = field(default=None, repr=False)
    """The candidates on all pages of the list, once the pipelines have found them."""
    complete: bool = True
    """False where a part of the list could not be reached."""
