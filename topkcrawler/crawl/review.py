"""Answers the flow's needs from the library, in a crawl or in one of its workers."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from scrapy.crawler import Crawler

from topkcrawler.crawl.shared import once_per_crawler
from topkcrawler.decisions.saved import SavedDecision
from topkcrawler.extraction import Extractor
from topkcrawler.flow.needs import KeepPage, LoadDecision, Need
from topkcrawler.flow.state import PageState
from topkcrawler.library.records import timestamp
from topkcrawler.library.review import queue
from topkcrawler.library.review.decisions import decision_for
from topkcrawler.library.store import Library
from topkcrawler.lists.ranking import Ranking

LibraryOpener = Callable[[], Library]


@once_per_crawler
def library_opener(crawler: Crawler) -> LibraryOpener | None:
    """Opens TOPK_LIBRARY, in any process, so that all which the crawl stores counts as one check."""
    path = crawler.settings.get("TOPK_LIBRARY")
    return partial(_open, path, timestamp(None)) if path else None


def _open(path: str, started_at: str) -> Library:
    library = Library.open(path)
    library.start_check(started_at)
    return library


def answer_from_library(library: Library, extractor: Extractor, need: Need[Any]) -> SavedDecision | None:
    """Raises LibraryError."""
    match need:
        case LoadDecision(ranking) if not queue.is_further_page(ranking):
            return stored.saved if (stored := decision_for(library, ranking)) else None
        case KeepPage(page) if page.ranking and not queue.is_further_page(page.ranking):
            _keep(library, extractor, page, page.ranking)
    return None


def _keep(library: Library, extractor: Extractor, page: PageState, ranking: Ranking) -> None:
    decision, decided = page.decision, None
    if (state := queue.state_of(ranking, decision, page.has_changed)) is None:
        queue.clear_doubt(library, library.list_id(queue.article_of(ranking)))
        return
    kept = queue.KeptPage.of(
        ranking, decision, state, hint=page.hint, complete=page.is_whole, fetched_at=page.fetched_at
    )
    kept = replace(kept, verdict=replace(kept.verdict, allows_ai_input=page.allows_ai_input))
    if decision and state is queue.State.DECIDED and (stored := decision_for(library, ranking)):
        decided = queue.Decided.of(extractor, ranking, decision, stored.number, kept)
    queue.keep(library, kept, decided)
