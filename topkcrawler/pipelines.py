"""The item pipelines, which turn a ListPage into a record. Any other item passes through untouched.

From RankingPipeline on, each may put a better ranking in the place of `item.ranking`. Only ContentPipeline
decides that a page has no list, so a step that is added before it also sees the pages that were refused.
"""

import logging
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, Self, TypeVar

from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem, NotConfigured

from topkcrawler.content.images.saved import point_to_saved_pictures
from topkcrawler.crawl.downloads.fetchers import fetcher_for
from topkcrawler.crawl.listpage import ListPage
from topkcrawler.crawl.multipage import Followed, follower_for
from topkcrawler.crawl.outcomes import (
    LIMIT,
    SAME_LIST,
    Failed,
    Outcome,
    PageDropped,
    PageEnded,
    PageResult,
    announce,
)
from topkcrawler.crawl.render.buttons import may_load_more
from topkcrawler.crawl.render.markup import is_rendered
from topkcrawler.crawl.render.renderer import renderer_for
from topkcrawler.crawl.responses import CUT_OFF, dropped_by_title, title_of
from topkcrawler.crawl.shared import extractor_for, thread_for, written_lists_for
from topkcrawler.decisions.decision import decided_record
from topkcrawler.diagnosis import list_reason, no_list_reason
from topkcrawler.errors import InputError, LimitError, TopKError
from topkcrawler.exporters.ledger import list_key
from topkcrawler.extraction import Extractor
from topkcrawler.fatal import stop
from topkcrawler.items import TopKList
from topkcrawler.lists.multipage.scripted import may_need_scripts
from topkcrawler.lists.ranking import Ranking
from topkcrawler.page.addresses import without_credentials
from topkcrawler.page.document import Page
from topkcrawler.page.tree import Element

logger = logging.getLogger(__name__)

T = TypeVar("T")


class Stage(ABC):
    """A pipeline for ListPage items."""

    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    @abstractmethod
    async def process_page(self, item: ListPage) -> TopKList | None:
        """Fill the item in, or give the record that takes its place."""

    async def process_item(self, item: Any) -> Any:
        if not isinstance(item, ListPage):
            return item
        try:
            return await self.process_page(item) or item
        except LimitError as error:
            logger.warning("Refused %s: %s", without_credentials(item.page.url or ""), error)
            raise self.drop(
                item.result(Outcome.SKIPPED, str(error), error.limit), LIMIT + error.limit
            ) from None
        except InputError as error:
            # The models are loaded at the first page of a spider that is no list spider.
            stop(self.crawler, str(error))
            raise DropItem(str(error), log_level="DEBUG") from None

    @property
    def extractor(self) -> Extractor:
        return extractor_for(self.crawler)

    async def compute(self, pages: Sequence[Page], work: Callable[[], T]) -> T:
        """The result of work on these pages, for which large ones do not hold the crawl up."""
        return await thread_for(self.crawler).run(pages, work)

    def drop(self, result: PageResult, stat: str | None = None) -> DropItem:
        announce(self.crawler, result, stat)
        return PageDropped(result.reason)

    def drop_unread(self, item: ListPage, end: PageEnded) -> DropItem:
        return self.drop(item.result(end.outcome, str(end), end.cause))

    def drop_without_list(self, item: ListPage, outcome: Outcome, why: str | None) -> DropItem:
        """Of a page that was read only in part, it is not known that it has no list."""
        if item.defect:
            return self.drop_unread(item, item.defect)
        return self.drop(item.result(outcome, no_list_reason(why)))

    async def follow(self, item: ListPage, alone: Ranking) -> Followed:
        if (followed := await follower_for(self.crawler).follow(item, alone)) is None:
            raise self.drop(item.result(Outcome.DUPLICATE, "The page is part of a list that has been read."))
        item.defect = item.defect or followed.defect
        return followed


class TitlePipeline(Stage):
    """The title gate, for a page that has not been through it: one from `ListPage.from_response`."""

    async def process_page(self, item: ListPage) -> None:
        if item.refusal:
            raise self.drop_unread(item, item.refusal)
        if item.title is None:
            item.title = await self.compute([item.page], lambda: title_of(item.page, self.crawler, item.hint))
        if item.title is None:
            raise self.drop_unread(item, item.defect or dropped_by_title(item.page, self.crawler))


class CandidatesPipeline(Stage):
    """Finds all that may be the list on the page."""

    async def process_page(self, item: ListPage) -> None:
        if title := item.title:
            pages = [item.page]
            item.candidates = await self.compute(
                pages, lambda: self.extractor.find_candidates(pages, title, item.hint)
            )


class RankingPipeline(Stage):
    """Ranks the candidates."""

    async def process_page(self, item: ListPage) -> None:
        if found := item.candidates:
            item.ranking = await self.compute(found.pages, lambda: self.extractor.rank(found))


class MultipagePipeline(Stage):
    """Fetches the further pages of a list that goes on, and ranks it over them all."""

    async def process_page(self, item: ListPage) -> None:
        if item.ranking:
            item.ranking, item.complete, _ = await self.follow(item, item.ranking)


class ScriptsPipeline(Stage):
    """Runs the scripts of a page that lacks its list or a part of it, and ranks what they built."""

    async def process_page(self, item: ListPage) -> None:
        renderer, ranking = renderer_for(self.crawler), item.ranking
        if not (ranking and renderer.available) or len(ranking.found.pages) > 1 or is_rendered(item.page):
            return
        series = self.extractor.series(item.page, ranking.found.title, item.hint, ranking)
        if not await self.compute(
            [item.page], lambda: may_need_scripts(ranking, series.as_part) or may_load_more(ranking)
        ):
            return
        try:
            page = await renderer.run_scripts(
                item.page, fetcher_for(self.crawler, item.page.url, item.request), item.hint
            )
        except Failed as failure:
            item.defect, item.complete = failure, False
            return
        if page is None:
            return
        if item.defect and item.defect.cause != CUT_OFF:
            item.defect = None
        title = ranking.found.title
        alone = await self.compute(
            [page], lambda: self.extractor.rank(self.extractor.find_candidates([page], title, item.hint))
        )
        scripted = await self.follow(item, alone)
        if scripted.ranking.best or not ranking.best:
            item.ranking, item.complete, _ = scripted


class FontSizePipeline(Stage):
    """Ranks a close call again, with the font sizes that the browser computes."""

    async def process_page(self, item: ListPage) -> None:
        if item.ranking is None:
            return
        found = item.ranking.found
        if not (item.ranking.close_call or all(map(is_rendered, found.pages))):
            return
        sizes: dict[Element, float] = {}
        for page in found.pages:
            try:
                fetcher = fetcher_for(self.crawler, page.url, item.request)
                measured = await renderer_for(self.crawler).font_sizes(page, fetcher)
            except Failed as failure:
                item.defect, measured = item.defect or failure, None
            if measured is None:
                return
            sizes.update(measured)
        if sizes:
            ranking = await self.compute(found.pages, lambda: self.extractor.rank(found, sizes))
            item.ranking = replace(ranking, rendered=True)


class ContentPipeline(Stage):
    """Makes the record of the winner, once for each list, or drops a page that has none."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self.written = written_lists_for(crawler)

    async def process_page(self, item: ListPage) -> TopKList | None:
        if (ranking := item.ranking) is None:
            return None
        record = await self.compute(ranking.found.pages, lambda: self._record(item, ranking))
        if record is None:
            is_doubtful = item.has_changed or (ranking.doubtful and not item.decision)
            outcome = Outcome.DOUBTFUL if is_doubtful else Outcome.NO_LIST
            raise self.drop_without_list(item, outcome, (item.decision or ranking).reason)
        if (key := list_key(record)) in self.written:
            raise self.drop(item.result(Outcome.DUPLICATE, SAME_LIST))
        self.written.add(key)
        point_to_saved_pictures(record, ranking.found.pages)
        self._announce(item, record)
        return record

    def _record(self, item: ListPage, ranking: Ranking) -> TopKList | None:
        if item.decision:
            return decided_record(self.extractor, ranking, item.decision, item.fetched_at, item.is_whole)
        return self.extractor.build_record(ranking, item.fetched_at, item.is_whole)

    def _announce(self, item: ListPage, record: TopKList) -> None:
        """A list stands in the report under its first page, whichever the crawl came in by."""
        reason = list_reason(record) + (f" {item.defect}" if item.defect and not record.complete else "")
        reason += f" It was decided by {item.decision.judge}." if item.decision else ""
        first = replace(item.result(Outcome.EXTRACTED, reason), url=record.url or "", title=record.title)
        announce(self.crawler, first)
        part = replace(first, outcome=Outcome.DUPLICATE, reason=f"It is part of the list at {record.url}.")
        for url in {*record.pages, without_credentials(item.page.url or "")} - {first.url}:
            announce(self.crawler, replace(part, url=url, request=None, incidental=True))


class LibraryPipeline:
    """Stores each record in TOPK_LIBRARY. It is on the disk before it goes on to the feeds."""

    def __init__(self, crawler: Crawler) -> None:
        if not (path := crawler.settings.get("TOPK_LIBRARY")):
            raise NotConfigured
        from topkcrawler.library.store import Library

        self.crawler = crawler
        self.library = Library.open(path)
        self.library.start_check()

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def process_item(self, item: Any) -> Any:
        if isinstance(item, TopKList):
            try:
                [outcome] = self.library.add([item], just_seen=True)
                self.crawler.stats.inc_value(f"topk/library/{outcome}")
            except TopKError as error:
                stop(self.crawler, str(error))
        return item

    def close_spider(self) -> None:
        self.library.close()
