"""Brings together all that a list stands on: its further pages, and what their scripts build."""

import asyncio
import logging
from collections.abc import Sequence
from contextlib import suppress
from weakref import WeakValueDictionary

from scrapy import Request
from scrapy.crawler import Crawler

from topkcrawler.crawl.downloads.fetchers import Fetcher, fetcher_for
from topkcrawler.crawl.listpage import ListPage
from topkcrawler.crawl.render.markup import is_rendered
from topkcrawler.crawl.render.renderer import renderer_for
from topkcrawler.crawl.shared import extractor_for
from topkcrawler.errors import LimitError, UnreadablePageError
from topkcrawler.lists.multipage.scripted import may_need_scripts
from topkcrawler.lists.multipage.series import MAX_PAGES, Outcome, Series
from topkcrawler.page.addresses import site_of, without_credentials
from topkcrawler.page.document import Page
from topkcrawler.page.pagination import page_key

logger = logging.getLogger(__name__)


class Gatherer:
    """Gathers each list once, however many of its pages the crawl comes across."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._extractor = extractor_for(crawler)
        self._renderer = renderer_for(crawler)
        self._walked: dict[int, bool] = {}
        """By the hash of its key, whether a page that was walked became part of a record."""
        self._walking: WeakValueDictionary[str | None, asyncio.Lock] = WeakValueDictionary()

    async def gather(self, item: ListPage) -> Outcome | None:
        """The list's candidates, ranked by the markup; None if the page is part of an earlier list."""
        fetcher = fetcher_for(self._crawler, item.page.url, item.saved, item.archive)
        series = self._extractor.series(item.page, item.title, item.hint)
        outcome = await self._follow(series, item.page, fetcher)
        if outcome is None or not self._renderer.available or is_rendered(item.page):
            return outcome
        if len(outcome.ranking.found.pages) > 1 or not may_need_scripts(outcome.ranking, series.as_part):
            return outcome
        if (rendered := await self._renderer.run_scripts(item.page, fetcher)) is None:
            return outcome
        scripted = await self._follow(
            self._extractor.series(rendered, item.title, item.hint), rendered, fetcher
        )
        return outcome if scripted and not scripted.ranking.best and outcome.ranking.best else scripted

    async def _follow(self, series: Series, page: Page, fetcher: Fetcher) -> Outcome | None:
        if not (series.may_go_on and page.url):
            return series.conclude()
        # A crawl meets a list's pages at about the same time. If each began a walk of its own, a slideshow
        # of 50 pages would cost 2,500 requests.
        async with self._walking.setdefault(site_of(page.url), asyncio.Lock()):
            in_record = self._walked.get(_key(page))
            if in_record:
                return None
            if in_record is not None:
                return series.alone()
            await self._walk(series, fetcher, scripts=is_rendered(page))
            outcome = series.conclude()
            self._remember(series.pages, outcome)
        if series.hit_limit:
            self._crawler.stats.inc_value("topk/limit/pages")
            address = without_credentials(page.url)
            logger.warning("The list at %s has more pages than the limit of %d.", address, MAX_PAGES)
        return outcome

    async def _walk(self, series: Series, fetcher: Fetcher, scripts: bool) -> None:
        walk = series.walk()
        with suppress(StopIteration):
            url = next(walk)
            while True:
                page = await self._fetch(url, fetcher)
                if page and scripts:
                    page = await self._renderer.run_scripts(page, fetcher) or page
                url = walk.send(page)

    async def _fetch(self, url: str, fetcher: Fetcher) -> Page | None:
        try:
            fetched = await fetcher.fetch(Request(url))
        except ValueError:  # Scrapy takes it for no address
            return None
        if fetched is None:
            return None
        try:
            page = Page(fetched.body, fetched.url, fetched.content_type)
            return page if page.blocks or self._renderer.available else None
        except (LimitError, UnreadablePageError) as error:
            if isinstance(error, LimitError):
                self._crawler.stats.inc_value(f"topk/limit/{error.limit}")
            logger.info("Skipped %s, a further page of a list: %s", without_credentials(url), error)
            return None

    def _remember(self, pages: Sequence[Page], outcome: Outcome) -> None:
        joined = outcome.ranking.found.pages
        if outcome.ranking.best and len(joined) > 1:
            self._walked.update(dict.fromkeys(map(_key, joined), True))
        elif len(pages) > 2 and not outcome.ranking.best:
            self._walked.update(dict.fromkeys(map(_key, pages), False))


def _key(page: Page) -> int:
    return hash(page_key(page.url or ""))
