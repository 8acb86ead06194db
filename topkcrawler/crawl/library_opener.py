"""Answers the flow's needs from the library, in a crawl or in one of its workers."""

from dataclasses import dataclass
from typing import Any

from scrapy.crawler import Crawler
from scrapy.settings import BaseSettings

from topkcrawler.crawl.shared import extractor_from, once_per_crawler, switch
from topkcrawler.extraction import Extractor
from topkcrawler.flow.needs import KeepPage, LoadDecision, LoadSiteWeights, Need
from topkcrawler.flow.steps import Flow
from topkcrawler.library.records import timestamp
from topkcrawler.library.review.crawled import keep_crawled
from topkcrawler.library.review.decisions import decision_for
from topkcrawler.library.review.learning import SiteLearner
from topkcrawler.library.review.queue import is_further_page
from topkcrawler.library.review.reviewer import Reviewer
from topkcrawler.library.store import Library


@dataclass
class LibraryOpener:
    """Opens TOPK_LIBRARY, in any process, so that all which the crawl stores counts as one check."""

    path: str
    started_at: str
    learner: SiteLearner | None = None
    """It knows only the decisions from before the crawl, so no record depends on the crawl's order."""

    def __call__(self) -> Library:
        library = Library.open(self.path)
        library.start_check(self.started_at)
        return library

    def answer(self, library: Library, extractor: Extractor, need: Need[Any]) -> object:
        """Raises LibraryError."""
        match need:
            case LoadSiteWeights(page) if self.learner:
                return self.learner.weights(library, Flow(extractor), page.site)
            case LoadDecision(ranking) if not is_further_page(ranking):
                return stored.saved if (stored := decision_for(library, ranking)) else None
            case KeepPage(page) if page.ranking and not is_further_page(page.ranking):
                keep_crawled(library, Flow(extractor), page, self.learner)
        return None


@once_per_crawler
def library_opener(crawler: Crawler) -> LibraryOpener | None:
    if not (path := crawler.settings.get("TOPK_LIBRARY")):
        return None
    opener = LibraryOpener(path, timestamp())
    if switch(crawler.settings, "TOPK_LEARN"):
        with opener() as library:
            opener.learner = SiteLearner.for_crawl(library)
    return opener


def reviewer_from(settings: BaseSettings, most_at_once: int | None = None) -> Reviewer:
    """For deciding pages outside a crawl."""
    learner = SiteLearner() if switch(settings, "TOPK_LEARN") else None
    return Reviewer(Flow(extractor_from(settings)), learner, most_at_once)
