"""The pipelines that get a page a second opinion. Each is off until its setting is given."""

from abc import abstractmethod
from pathlib import Path
from typing import Any

from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem, NotConfigured

from topkcrawler.crawl.listpage import ListPage
from topkcrawler.decisions.decision import is_in_doubt
from topkcrawler.decisions.question import Question
from topkcrawler.decisions.saved import recall
from topkcrawler.fatal import stop
from topkcrawler.library.review.decisions import decision_for
from topkcrawler.library.review.queue import (
    Decided,
    KeptPage,
    State,
    article_of,
    clear_doubt,
    is_further_page,
    keep,
    state_of,
)
from topkcrawler.library.review.replies import LibraryReplies
from topkcrawler.library.storage.database import LibraryError
from topkcrawler.library.store import Library
from topkcrawler.lists.ranking import Ranking
from topkcrawler.llm.failures import NoOpinion
from topkcrawler.llm.replies import JobReplies, ReplyStore
from topkcrawler.llm.service import Service
from topkcrawler.pipelines import Stage


class _ReviewStage(Stage):
    """A stage that may use the library, whose failure ends the crawl."""

    async def process_item(self, item: Any) -> Any:
        try:
            return await super().process_item(item)
        except LibraryError as error:
            stop(self.crawler, str(error))
            raise DropItem(str(error), log_level="DEBUG") from None


class _LibraryStage(_ReviewStage):
    def __init__(self, crawler: Crawler) -> None:
        if not (path := crawler.settings.get("TOPK_LIBRARY")):
            raise NotConfigured
        super().__init__(crawler)
        self.library = Library.open(path)
        self.library.start_check()

    async def process_page(self, item: ListPage) -> None:
        ranking = item.ranking
        if ranking and not await self.compute(ranking.found.pages, lambda: is_further_page(ranking)):
            await self.process_ranked(item, ranking)

    @abstractmethod
    async def process_ranked(self, item: ListPage, ranking: Ranking) -> None: ...

    def close_spider(self) -> None:
        self.library.close()


class SavedDecisionPipeline(_LibraryStage):
    """Applies what a person decided of the page, as long as its items are the same."""

    async def process_ranked(self, item: ListPage, ranking: Ranking) -> None:
        if stored := decision_for(self.library, ranking):
            item.decision = await self.compute(
                ranking.found.pages, lambda: recall(stored.saved, self.extractor, ranking)
            )
            if item.decision is None and not item.defect:
                item.has_changed = True
                item.remarks.append("Its items have changed since a person decided it, so it awaits review.")


class LanguageModelPipeline(_ReviewStage):
    """Asks the model at TOPK_LLM_URL about a page of which the ranker is unsure."""

    def __init__(self, crawler: Crawler) -> None:
        if (service := Service.from_settings(crawler.settings)) is None:
            raise NotConfigured
        # Imported late, since most crawls have no use for its HTTP client.
        from topkcrawler.llm.judge import ModelJudge

        super().__init__(crawler)
        stores: list[ReplyStore] = []
        if library := crawler.settings.get("TOPK_LIBRARY"):
            stores.append(LibraryReplies(Library.open(library)))
        if job := crawler.settings.get("JOBDIR"):
            stores.append(JobReplies(Path(job)))
        self.judge = ModelJudge(service, stores, crawler.stats)

    async def process_page(self, item: ListPage) -> None:
        ranking = item.ranking
        if ranking is None or item.decision or not is_in_doubt(ranking) or item.is_unread:
            return
        question = await self.compute(ranking.found.pages, lambda: Question.about(ranking))
        try:
            item.decision = await self.judge.decide(question)
        except NoOpinion as failure:
            item.remarks.append(f"No second opinion: {failure.cause}.")

    async def close_spider(self) -> None:
        await self.judge.close()


class KeepPagePipeline(_LibraryStage):
    """Keeps each page that has a list, or may have one, in the library for a person to review."""

    async def process_ranked(self, item: ListPage, ranking: Ranking) -> None:
        if item.is_unread:
            return
        if (state := state_of(ranking, item.decision, item.has_changed)) is None:
            clear_doubt(self.library, self.library.list_id(article_of(ranking)))
            return
        page = await self.compute(
            ranking.found.pages,
            lambda: KeptPage.of(
                ranking,
                item.decision,
                state,
                hint=item.hint,
                complete=item.is_whole,
                fetched_at=item.fetched_at,
            ),
        )
        decided, decision = None, item.decision
        if decision and state is State.DECIDED and (stored := decision_for(self.library, ranking)):
            decided = await self.compute(
                ranking.found.pages,
                lambda: Decided.of(self.extractor, ranking, decision, stored.number, page),
            )
        keep(self.library, page, decided)
