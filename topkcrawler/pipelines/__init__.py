"""The item pipelines, one for each step of the flow. addon.py lists them in their order."""

from pathlib import Path
from typing import Any

from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured

from topkcrawler.crawl.frontier.robots import robots_for
from topkcrawler.crawl.library_opener import library_opener
from topkcrawler.crawl.listpage import ListPage
from topkcrawler.crawl.shared import extractor_for, thread_for
from topkcrawler.decisions.question import Question
from topkcrawler.flow.needs import AskModel, Need
from topkcrawler.flow.steps import Flow
from topkcrawler.llm.causes import NoOpinion
from topkcrawler.llm.replies import JobReplies, LibraryReplies, ReplyStore
from topkcrawler.llm.service import Service
from topkcrawler.pipelines.driver import Stage
from topkcrawler.pipelines.library import LibraryPipeline as LibraryPipeline


class TitlePipeline(Stage):
    """The title gate, for a page that has not been through it: one from `ListPage.from_response`."""

    step = Flow.check_title


class CandidatesPipeline(Stage):
    """Finds the candidates for the page's list."""

    step = Flow.find_candidates


class RankingPipeline(Stage):
    """Ranks the candidates."""

    step = Flow.rank


class MultipagePipeline(Stage):
    """Fetches the further pages of a list."""

    step = Flow.follow_pages


class ScriptsPipeline(Stage):
    """Runs the scripts of a page that lacks its list or a part of it."""

    step = Flow.run_scripts


class FontSizePipeline(Stage):
    """Decides a close call with the browser's font sizes."""

    step = Flow.compare_font_sizes


class _LibraryStage(Stage):
    """It uses the library in the page thread alone, to which SQLite binds the connection."""

    def __init__(self, crawler: Crawler) -> None:
        if (open_library := library_opener(crawler)) is None:
            raise NotConfigured
        super().__init__(crawler)
        self._open_library, self._thread = open_library, thread_for(crawler)

    async def open_spider(self) -> None:
        self.library = await self._thread.submit(self._open_library)

    async def answer(self, need: Need[Any], item: ListPage) -> object:
        extractor = extractor_for(self.crawler)
        return await self._thread.submit(lambda: self._open_library.answer(self.library, extractor, need))

    async def close_spider(self) -> None:
        await self._thread.submit(self.library.close)


class SiteWeightsPipeline(_LibraryStage):
    """Ranks a page again with what the decisions in TOPK_LIBRARY have taught about its site."""

    step = Flow.apply_site_weights

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        if self._open_library.learner is None:
            raise NotConfigured


class SavedDecisionPipeline(_LibraryStage):
    """Applies a stored decision from TOPK_LIBRARY."""

    step = Flow.apply_saved_decision


class LanguageModelPipeline(Stage):
    """Asks the model at TOPK_LLM_URL about a page of which the ranker is unsure."""

    step = Flow.ask_language_model

    def __init__(self, crawler: Crawler) -> None:
        if (service := Service.from_settings(crawler.settings)) is None:
            raise NotConfigured
        # Imported late, since most crawls have no use for its HTTP client.
        from topkcrawler.llm.judge import ModelJudge

        super().__init__(crawler)
        stores: list[ReplyStore] = []
        if open_library := library_opener(crawler):
            stores.append(LibraryReplies(open_library()))
        if job := crawler.settings.get("JOBDIR"):
            stores.append(JobReplies(Path(job)))
        self._robots = robots_for(crawler)
        self.judge = ModelJudge(service, stores, crawler.stats)

    async def answer(self, need: Need[Any], item: ListPage) -> object:
        assert isinstance(need, AskModel)
        question = await thread_for(self.crawler).run(item.pages, lambda: Question.about(need.ranking))
        try:
            return await self.judge.decide(question, await self._robots.allows_ai_input(item.request))
        except NoOpinion as failure:
            return failure.cause

    async def close_spider(self) -> None:
        await self.judge.close()


class KeepPagePipeline(_LibraryStage):
    """Keeps each page that has a list, or may have one, in TOPK_LIBRARY for a person to review."""

    step = Flow.keep_page

    async def answer(self, need: Need[Any], item: ListPage) -> object:
        item.allows_ai_input = await robots_for(self.crawler).allows_ai_input(item.request)
        return await super().answer(need, item)


class ContentPipeline(Stage):
    """Turns the page into its record, once for each list, or drops a page that has none."""

    step = Flow.build_record
