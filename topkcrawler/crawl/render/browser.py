"""Chromium, driven through scrapy-playwright. It is slow to import, so that is left until it is needed."""

import asyncio
import copy
import itertools
import shutil
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from playwright.async_api import Error as PlaywrightError
from playwright.async_api import Page as Tab
from playwright.async_api import Route
from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.settings import Settings
from scrapy.signalmanager import SignalManager
from scrapy_playwright.handler import ScrapyPlaywrightDownloadHandler

from topkcrawler import compat
from topkcrawler.crawl.render.buttons import load_more
from topkcrawler.crawl.render.resources import T, Visit, run_in, wait_for_unless_throttled
from topkcrawler.flow.rendered import READ_PAGE, READ_SIZES

_PROGRAMS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
# Requests are intercepted before they reach the network. These block what bypasses interception.
_NO_NETWORK = [
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
]
# Headless Chromium still draws its own toolbar for each new context, which costs as much as the page.
# The flag replaces Playwright's, so the second line repeats what matters of that.
_LIGHTWEIGHT_FLAGS = [
    "--disable-gpu",
    "--disable-features="
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,PreloadTopChromeWebUI,SpareRendererForSitePerProcess,AimEnabled,"
    "HttpsUpgrades,HttpsFirstBalancedModeAutoEnable,MediaRouter,OptimizationHints,PaintHolding,Translate",
]
_CONTEXT = {"offline": True, "service_workers": "block", "accept_downloads": False}
_START_SECONDS = 60.0
_CLOSE_SECONDS = 5.0
_USES_OF_A_TAB = 50

_STEP_SECONDS = 0.15
_QUIET_STEPS = 3
_QUIET_STEPS_OF_AN_EMPTY_PAGE = 20
_EMPTY_PAGE_CHARACTERS = 500
# A page may grow for ever, so scrolling stops while there is still time to read it.
_SHARE_FOR_SCROLLING = 0.5
_SCROLL = """async () => {
    const frame = () => new Promise(done => { requestAnimationFrame(done); setTimeout(done, 100); });
    let atEnd = false;
    // A screen at a time: what loads on coming into view misses a jump to the end.
    for (let screens = 0; screens < 8 && !atEnd; screens++) {
        const before = scrollY;
        scrollBy({top: innerHeight, behavior: "instant"});
        atEnd = scrollY === before;
        await frame();
    }
    return [atEnd, document.body ? document.body.innerText.length : 0];
}"""


class BrowserError(Exception):
    """The browser did not start, or did not get through a page."""


@dataclass(slots=True)
class _Window:
    """A browser context of its own, which shares no cookies or storage, with its one tab."""

    name: str
    tab: Tab | None = None
    uses: int = 0


class Browser:
    """One run of Chromium. Once `broken`, it is of no more use."""

    def __init__(self, crawler: Crawler, page_seconds: float) -> None:
        self.broken = False
        self._page_seconds = page_seconds
        self._names = (f"topk-{number}" for number in itertools.count())
        self._idle: list[_Window] = []
        # The handler starts on engine_started, which is long past. So it gets signals of its own.
        self._crawler = copy.copy(crawler)
        self._crawler.signals = SignalManager(self._crawler)
        self._crawler.settings = _handler_settings(crawler.settings)
        try:
            self._handler = ScrapyPlaywrightDownloadHandler.from_crawler(self._crawler)
        except Exception as error:  # such as a reactor that is not asyncio's
            raise BrowserError(_first_line(error)) from error
        self._loop = compat.take_playwright_loop(self._handler)

    async def run(self, call: Coroutine[Any, Any, T]) -> T:
        """Await a call of one of the other methods, in the browser's own event loop."""
        return await run_in(self._loop, call)

    async def start(self) -> None:
        started = self._crawler.signals.send_catch_log_async(signals.engine_started, dont_log=Exception)
        try:
            for _, result in await wait_for_unless_throttled(started, _START_SECONDS):
                if isinstance(result, Exception):
                    raise result
        except Exception as error:
            await self.close()
            raise BrowserError(_first_line(error)) from error

    async def close(self) -> None:
        self.broken = True
        try:
            await wait_for_unless_throttled(compat.close_playwright(self._handler), _CLOSE_SECONDS)
        except Exception:
            # Stopping Playwright's driver ends whatever is left of the browser.
            with suppress(Exception):
                await wait_for_unless_throttled(self._handler.browser_provider.close(), _CLOSE_SECONDS)

    async def read_sizes(self, visit: Visit) -> str:
        """What READ_SIZES answers once the page's styles have loaded."""
        window = self._idle.pop() if self._idle else _Window(next(self._names))
        sizes = await self._show(visit, window, "load", lambda tab: tab.evaluate(READ_SIZES))
        # No script has run in it, so the tab can serve again, which is much quicker than a new one.
        if window.uses < _USES_OF_A_TAB:
            self._idle.append(window)
        else:
            await self._close(window)
        return sizes

    async def read_page(self, visit: Visit, count_missing: Callable[[str], Coroutine[Any, Any, int]]) -> str:
        """The page's markup once its scripts have run, it has been scrolled, and its list has been loaded.

        `count_missing` says by how many items the list in some markup falls short.
        """

        async def read(tab: Tab) -> Any:
            await self._scroll(tab, visit)
            with suppress(TimeoutError), visit.extra_time():
                pressing = load_more(
                    tab,
                    lambda html: run_in(visit.crawl_loop, count_missing(html)),
                    lambda: self._scroll(tab, visit),
                )
                await wait_for_unless_throttled(pressing, self._page_seconds, visit.is_waiting)
            return await tab.evaluate(READ_PAGE)

        window = _Window(next(self._names))
        html = await self._show(visit, window, "domcontentloaded", read)
        await self._close(window)
        return html

    async def _show(
        self, visit: Visit, window: _Window, until: str, read: Callable[[Tab], Awaitable[Any]]
    ) -> str:
        async def answer(route: Route) -> None:
            with suppress(PlaywrightError):  # the tab was closed in the meantime
                await visit.answer(route)

        async def prepare(tab: Tab, _: Request) -> None:
            window.tab = tab
            # Added after the handler's own route, this one is asked first, and passes nothing on.
            await tab.route("**", answer)

        async def show() -> Any:
            meta = {
                "playwright": True,
                "playwright_context": window.name,
                "playwright_context_kwargs": _CONTEXT,
                "playwright_page": window.tab,
                "playwright_include_page": True,
                "playwright_page_init_callback": prepare,
                "playwright_page_goto_kwargs": {"wait_until": until, "timeout": 0},
            }
            request = Request(visit.url, meta=meta)
            await self._handler.download_request(request)
            return await read(request.meta["playwright_page"])

        window.uses += 1
        try:
            return str(await wait_for_unless_throttled(show(), self._page_seconds, visit.is_timeout_paused))
        except Exception as error:  # a driver that dies raises a plain Exception
            visit.end()
            await self._close(window)
            late = f"it took more than {self._page_seconds:g} seconds"
            raise BrowserError(late if isinstance(error, TimeoutError) else _first_line(error)) from error
        finally:
            visit.end()

    async def _scroll(self, tab: Tab, visit: Visit) -> None:
        async def until_quiet() -> None:
            quiet, needed, before = 0, _QUIET_STEPS, None
            while quiet < needed:
                at_end, characters = await tab.evaluate(_SCROLL)
                await asyncio.sleep(_STEP_SECONDS)
                now = (characters, visit.requests)
                quiet = quiet + 1 if at_end and now == before and not visit.pending else 0
                needed = (
                    _QUIET_STEPS if characters > _EMPTY_PAGE_CHARACTERS else _QUIET_STEPS_OF_AN_EMPTY_PAGE
                )
                before = now

        with suppress(TimeoutError):
            await wait_for_unless_throttled(
                until_quiet(), self._page_seconds * _SHARE_FOR_SCROLLING, visit.is_waiting
            )

    async def _close(self, window: _Window) -> None:
        browser = window.tab.context.browser if window.tab else None
        if window.tab is None or browser is None or not browser.is_connected():
            self.broken = True
            return
        try:
            await wait_for_unless_throttled(window.tab.context.close(), _CLOSE_SECONDS)
        except Exception:
            self.broken = True


def _handler_settings(settings: Settings) -> Settings:
    """The user's PLAYWRIGHT_ settings, with what rendering here depends on."""
    options = settings.getdict("PLAYWRIGHT_LAUNCH_OPTIONS")
    options["args"] = [*_LIGHTWEIGHT_FLAGS, *options.get("args", ()), *_NO_NETWORK]
    # Scrapy finishes the pages in hand after Ctrl-C, and needs the browser for them.
    options["handle_sigint"] = False
    if named := settings.get("TOPK_BROWSER"):
        options["executable_path"] = shutil.which(named) or str(Path(named).expanduser())
    elif not options.keys() & {"executable_path", "channel"}:
        options["executable_path"] = next(filter(None, map(shutil.which, _PROGRAMS)), None)
    own = Settings(settings.copy_to_dict())
    # A context to start with makes the handler launch the browser at once, and so shows whether it can.
    own.setdict({"PLAYWRIGHT_LAUNCH_OPTIONS": options, "PLAYWRIGHT_CONTEXTS": {"topk": _CONTEXT}})
    return own


def _first_line(error: Exception) -> str:
    text = error.message if isinstance(error, PlaywrightError) else str(error)
    return text.strip().partition("\n")[0].rstrip(".") or type(error).__name__
