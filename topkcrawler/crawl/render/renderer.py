"""Rendering in a crawl. The browser starts at first need, and a failure costs only that page's rendering."""

import asyncio
import logging
import math
from collections.abc import Callable, Coroutine
from functools import partial
from typing import TYPE_CHECKING, Any

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.settings import BaseSettings

from topkcrawler.crawl.downloads.failures import NOT_RENDERED, failure
from topkcrawler.crawl.downloads.fetchers import Fetcher
from topkcrawler.crawl.page_results import Failed
from topkcrawler.crawl.render.resources import ResourceCache, Visit
from topkcrawler.crawl.shared import extractor_for, once_per_crawler, thread_for
from topkcrawler.errors import InputError, TopKError
from topkcrawler.flow.rendered import has_styles, is_rendered, sizes_from, text_elements, with_element_ids
from topkcrawler.lists.multipage.scripted import missing_items
from topkcrawler.page.addresses import without_credentials
from topkcrawler.page.blocks import FontSizes
from topkcrawler.page.document import Page

if TYPE_CHECKING:
    from topkcrawler.crawl.render.browser import Browser

logger = logging.getLogger(__name__)

MODES = ("auto", "always", "never")
_TABS = 4


class Renderer:
    """Shows pages to Chromium.

    Each method answers None where that is switched off or there is no browser, and raises Failed if it fails.
    """

    def __init__(self, crawler: Crawler) -> None:
        self.mode = _mode(crawler.settings)
        self.available = self.mode != "never"
        """False too once the browser has turned out not to start."""
        asked = self.mode == "auto" and getattr(crawler.spider, "render", False)
        self.renders_first = bool(asked) or self.mode == "always"
        """Whether every page is rendered before its title is read."""
        self._seconds = _seconds(crawler.settings)
        self._crawler = crawler
        self._cache = ResourceCache()
        self._browser: Browser | None = None
        self._has_started = False
        self._lost: str | None = None
        """Why a browser that has run cannot be started again."""
        self._starting = asyncio.Lock()
        self._tabs = asyncio.Semaphore(_TABS)
        crawler.signals.connect(self._close, signals.spider_closed)

    async def font_sizes(self, page: Page, fetcher: Fetcher) -> FontSizes | None:
        """The sizes that the page's styles give its text. No script runs."""
        if not (self.available and has_styles(page, fetcher.reaches)):
            return None
        elements = text_elements(page)
        html = await thread_for(self._crawler).run([page], lambda: with_element_ids(page, elements))
        visit = Visit(page.url, html, fetcher, self._cache, scripts=False)
        answer = await self._in_browser(page, "sizes", lambda browser: browser.read_sizes(visit))
        return None if answer is None else sizes_from(answer, elements)

    async def run_scripts(
        self, page: Page, fetcher: Fetcher, hint: str | None = None, load_more: bool = True
    ) -> Page | None:
        """The page as it stands once its scripts have run and it has been scrolled, with its font sizes.

        With `load_more`, such a button is pressed while the list is short of k. `hint` selects its items.
        """

        async def count_missing(html: str) -> int:
            try:
                shown = Page(html, page.url)
                work = partial(self._count_missing, shown, hint)
                return await thread_for(self._crawler).run([shown], work) if load_more else 0
            except TopKError:  # a page past a limit, which is reported when it is read
                return 0

        visit = Visit(page.url, page.utf8, fetcher, self._cache, scripts=True)
        html = await self._in_browser(
            page, "scripts", lambda browser: browser.read_page(visit, count_missing)
        )
        try:
            if html is None:
                return None
            rendered = Page(html, page.url)
            is_marked = await thread_for(self._crawler).run([rendered], lambda: is_rendered(rendered))
            return rendered if is_marked else None
        except TopKError as error:
            raise self._failure(page, str(error)) from None

    def _count_missing(self, page: Page, hint: str | None) -> int:
        extractor = extractor_for(self._crawler)
        if (title := extractor.read_title(page, hint)) is None or title.k is None:
            return 0
        return missing_items(extractor.rank(extractor.find_candidates([page], title, hint, partial=True)))

    async def _in_browser(
        self, page: Page, purpose: str, work: "Callable[[Browser], Coroutine[Any, Any, str]]"
    ) -> str | None:
        async with self._tabs:
            if (browser := await self._running_browser()) is None:
                if self._lost:
                    raise self._failure(page, f"The browser died, and does not start again ({self._lost}).")
                return None
            from topkcrawler.crawl.render.browser import BrowserError

            try:
                answer = await browser.run(work(browser))
            except BrowserError as error:
                raise self._failure(page, f"{error}.") from None
        self._crawler.stats.inc_value(f"topk/render/{purpose}")
        return answer

    async def _running_browser(self) -> "Browser | None":
        async with self._starting:
            if self._browser and self._browser.broken:
                await self._close()
            if self._browser is None and self.available and not self._lost:
                from topkcrawler.crawl.render.browser import Browser, BrowserError

                try:
                    browser = Browser(self._crawler, self._seconds)
                    await browser.run(browser.start())
                    self._browser, self._has_started = browser, True
                except BrowserError as error:
                    if self._has_started:
                        self._lost = str(error)
                        return None
                    self.available = False
                    logger.warning(
                        "No browser, so font sizes are estimated from the markup and no scripts run. Install "
                        "Chromium or set TOPK_BROWSER to its path; TOPK_RENDER=never hides this notice. (%s)",
                        error,
                    )
            return self._browser

    async def _close(self) -> None:
        browser, self._browser = self._browser, None
        if browser:
            await browser.run(browser.close())

    def _failure(self, page: Page, cause: str) -> Failed:
        self._crawler.stats.inc_value("topk/render/failed")
        logger.warning(
            "Could not render %s, so it is read as it came: %s", without_credentials(page.url or ""), cause
        )
        return failure(NOT_RENDERED)


renderer_for = once_per_crawler(Renderer)


def _mode(settings: BaseSettings) -> str:
    mode = str(settings.get("TOPK_RENDER", "auto")).lower()
    if mode not in MODES:
        raise InputError(f"TOPK_RENDER must be one of {', '.join(MODES)}, not {settings['TOPK_RENDER']!r}.")
    return mode


def _seconds(settings: BaseSettings) -> float:
    try:
        seconds = settings.getfloat("TOPK_RENDER_TIMEOUT")
    except (TypeError, ValueError):
        seconds = 0.0
    if not 0 < seconds < math.inf:
        given = settings["TOPK_RENDER_TIMEOUT"]
        raise InputError(f"TOPK_RENDER_TIMEOUT must be a number of seconds above 0, not {given!r}.")
    return seconds
