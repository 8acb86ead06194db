"""Drives one step of the flow in a crawl, and answers its needs with the downloader and the browser."""

import asyncio
import logging
from collections import defaultdict
from contextlib import AsyncExitStack
from functools import partial
from typing import Any, ClassVar

from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem

from topkcrawler.crawl.downloads.failures import outcome_for_error
from topkcrawler.crawl.downloads.fetchers import fetcher_for, request_for
from topkcrawler.crawl.listpage import ListPage
from topkcrawler.crawl.page_results import (
    LIMIT,
    SAME_LIST,
    PageDropped,
    PageEnded,
    PageResult,
    announce,
    announce_list,
    result_of,
)
from topkcrawler.crawl.render.renderer import renderer_for
from topkcrawler.crawl.responses import shown_title
from topkcrawler.crawl.shared import Component, extractor_for, flow_for, once_per_crawler, thread_for
from topkcrawler.errors import InputError, LimitError, TopKError
from topkcrawler.fatal import stop
from topkcrawler.flow import needs
from topkcrawler.flow.endings import ending_of
from topkcrawler.flow.steps import Step, next_need
from topkcrawler.items import TopKList
from topkcrawler.library.storage.database import LibraryError
from topkcrawler.outcomes import Outcome
from topkcrawler.page.addresses import site_of, without_credentials
from topkcrawler.page.document import Page

logger = logging.getLogger(__name__)


class Stage(Component):
    """A pipeline that runs `step` on each ListPage. Any other item passes through untouched."""

    step: ClassVar[Step]

    async def process_item(self, item: Any) -> Any:
        if not isinstance(item, ListPage):
            return item
        try:
            await self._run_step(item)
            return self._finish(item) if item.is_finished else item
        except LimitError as error:
            logger.warning("Refused %s: %s", without_credentials(item.page.url or ""), error)
            announce(
                self.crawler, result := item.result(outcome_for_error(error).ending), LIMIT + error.limit
            )
            raise PageDropped(result.reason) from None
        except (InputError, LibraryError) as error:
            # A spider that is no list spider loads the models only at its first page.
            stop(self.crawler, str(error))
            raise DropItem(str(error), log_level="DEBUG") from None

    async def answer(self, need: needs.Need[Any], item: ListPage) -> object:
        """Raises PageEnded for a failure."""
        renderer = renderer_for(self.crawler)
        match need:
            case needs.FetchPage(url):
                return await self._fetch_page(url, item)
            case needs.HasBrowser():
                return renderer.available
            case needs.RunScripts(page, load_more):
                fetcher = fetcher_for(self.crawler, item.page.url, item.request)
                return await renderer.run_scripts(page, fetcher, item.hint, load_more)
            case needs.MeasureFonts(page):
                return await renderer.font_sizes(page, fetcher_for(self.crawler, page.url, item.request))
        return None

    async def _run_step(self, item: ListPage) -> None:
        running = flow_for(self.crawler).start(item, [type(self).step])
        thread, pages, answer = thread_for(self.crawler), list(item.pages), None
        async with AsyncExitStack() as locks:
            while need := await thread.run(pages, partial(next_need, running, answer)):
                if isinstance(need, needs.LockSite):
                    await locks.enter_async_context(_site_locks(self.crawler)[site_of(item.page.url)])
                try:
                    answer = await self.answer(need, item)
                except PageEnded as end:
                    answer = end.ending
                if isinstance(answer, Page):
                    pages.append(answer)

    async def _fetch_page(self, url: str, item: ListPage) -> Page:
        fetcher = fetcher_for(self.crawler, item.page.url, item.request)
        try:
            page = (await fetcher.fetch(request_for(url))).page()
        except (PageEnded, TopKError) as error:
            if fetcher.is_live:
                announce(self.crawler, result_of(url, outcome_for_error(error), None, incidental=True))
            raise outcome_for_error(error) from None
        if fetcher.is_live:
            reason = f"It was fetched only as a possible further page of {item.page.url}."
            announce(
                self.crawler,
                PageResult(url, Outcome.SKIPPED, reason, "", 200, shown_title(page), incidental=True),
            )
        return page

    def _finish(self, item: ListPage) -> TopKList:
        """Announce the page's outcome, and give its record or drop it."""
        for limit in item.limits:
            self.crawler.stats.inc_value(LIMIT + limit)
        result = item.result(ending_of(item, extractor_for(self.crawler)))
        if item.record is None:
            announce(self.crawler, result)
            raise PageDropped(result.reason)
        if not announce_list(self.crawler, result, item.record):
            raise PageDropped(SAME_LIST)
        return item.record


@once_per_crawler
def _site_locks(crawler: Crawler) -> defaultdict[str | None, asyncio.Lock]:
    return defaultdict(asyncio.Lock)
