"""Follows a list to its further pages."""

import asyncio
import logging
from collections.abc import Generator, Sequence
from typing import NamedTuple
from weakref import WeakValueDictionary

from scrapy import Request
from scrapy.crawler import Crawler

from topkcrawler.crawl.downloads.failures import explained, failure
from topkcrawler.crawl.downloads.fetchers import Fetcher, fetcher_for
from topkcrawler.crawl.listpage import ListPage
from topkcrawler.crawl.outcomes import LIMIT, Outcome, PageEnded, PageResult, announce, result_of
from topkcrawler.crawl.render.markup import is_rendered
from topkcrawler.crawl.render.renderer import renderer_for
from topkcrawler.crawl.responses import shown_title
from topkcrawler.crawl.shared import extractor_for, once_per_crawler, thread_for
from topkcrawler.errors import LimitError, UnreadablePageError
from topkcrawler.lists.multipage.series import MAX_PAGES, Series
from topkcrawler.lists.ranking import Ranking
from topkcrawler.page.addresses import site_of, without_credentials
from topkcrawler.page.document import Page
from topkcrawler.page.pagination import page_key

logger = logging.getLogger(__name__)


class Followed(NamedTuple):
    """The list on all of its pages that could be had."""

    ranking: Ranking
    complete: bool
    defect: PageEnded | None = None
    """What kept one of its pages from being read."""


class ListFollower:
    """Follows each list once, however many of its pages the crawl comes across."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._renderer = renderer_for(crawler)
        self._thread = thread_for(crawler)
        self._walked: dict[int, Outcome] = {}
        """By the hash of its key, what came of the list over a page that was walked and its neighbours."""
        self._walking: WeakValueDictionary[str | None, asyncio.Lock] = WeakValueDictionary()

    async def follow(self, item: ListPage, alone: Ranking) -> Followed | None:
        """`alone` ranks the item's page, as it came or rendered. None if that is part of an earlier list."""
        [page] = alone.found.pages
        series = extractor_for(self._crawler).series(page, alone.found.title, item.hint, alone)
        if not (await self._thread.run([page], lambda: series.may_go_on) and page.url):
            return Followed(*await self._thread.run([page], series.conclude))
        # A crawl meets a list's pages at about the same time. If each began a walk of its own, a slideshow
        # of 50 pages would cost 2,500 requests.
        async with self._walking.setdefault(site_of(page.url), asyncio.Lock()):
            walked = self._walked.get(_key(page))
            if walked is Outcome.EXTRACTED or (walked is Outcome.DOUBTFUL and not alone.best):
                return None
            if walked:
                return Followed(*series.alone())
            defect = await self._walk(series, fetcher_for(self._crawler, page.url, item.request), page)
            ranking, complete = await self._thread.run(series.pages, series.conclude)
            self._remember(series.pages, ranking)
        if series.hit_limit:
            self._crawler.stats.inc_value(f"{LIMIT}pages")
            address = without_credentials(page.url)
            logger.warning("The list at %s has more pages than the limit of %d.", address, MAX_PAGES)
        return Followed(ranking, complete, None if complete else defect)

    async def _walk(self, series: Series, fetcher: Fetcher, entry: Page) -> PageEnded | None:
        """Hand the series the pages that it asks for. Gives the first failure among them."""
        walk, defect = series.walk(), None
        url = await self._step(series, walk, None)
        while url is not None:
            page = None
            try:
                page = await self._fetch(url, fetcher, scripts=is_rendered(entry))
                reason = f"It was fetched only as a possible further page of {entry.url}."
                result = PageResult(url, Outcome.SKIPPED, reason, "", 200, shown_title(page), incidental=True)
            except PageEnded as end:
                result = result_of(url, end, None, incidental=True)
                if end.outcome.is_unread and defect is None:
                    defect = type(end)(
                        end.cause, f"Its list goes on at {url}, which could not be read. {end}"
                    )
            if fetcher.is_live:
                announce(self._crawler, result)
            url = await self._step(series, walk, page)
        return defect

    async def _step(
        self, series: Series, walk: Generator[str, Page | None, None], page: Page | None
    ) -> str | None:
        def send() -> str | None:
            try:
                return walk.send(page)
            except StopIteration:
                return None

        return await self._thread.run([*series.pages, *filter(None, [page])], send)

    async def _fetch(self, url: str, fetcher: Fetcher, scripts: bool) -> Page:
        """Raises PageEnded."""
        try:
            request = Request(url)
        except ValueError:
            raise failure("invalid address") from None
        fetched = await fetcher.fetch(request)
        try:
            page = Page(fetched.body, fetched.url, fetched.content_type)
            if not (await self._thread.run([page], lambda: page.blocks) or self._renderer.available):
                raise UnreadablePageError("The page shows no text.")
        except (LimitError, UnreadablePageError) as error:
            if isinstance(error, LimitError):
                self._crawler.stats.inc_value(LIMIT + error.limit)
            logger.info("Skipped %s, a further page of a list: %s", without_credentials(url), error)
            raise explained(error) from None
        return (await self._renderer.run_scripts(page, fetcher, load_more=False) if scripts else None) or page

    def _remember(self, pages: Sequence[Page], ranking: Ranking) -> None:
        joined = ranking.found.pages
        if (ranking.best or ranking.doubtful) and len(joined) > 1:
            outcome = Outcome.EXTRACTED if ranking.best else Outcome.DOUBTFUL
            self._walked.update(dict.fromkeys(map(_key, joined), outcome))
        elif len(pages) > 2 and not ranking.best:
            self._walked.update(dict.fromkeys(map(_key, pages), Outcome.NO_LIST))


follower_for = once_per_crawler(ListFollower)


def _key(page: Page) -> int:
    return hash(page_key(page.url or ""))
