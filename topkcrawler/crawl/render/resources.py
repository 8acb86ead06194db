"""Answers the browser's requests for one page. The browser itself has no network."""

import asyncio
import time
from collections import OrderedDict
from collections.abc import Awaitable, Callable, Coroutine, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, TypeVar
from urllib.parse import urlsplit

from scrapy import Request

from topkcrawler.crawl.downloads.fetchers import Fetched, Fetcher
from topkcrawler.page.addresses import is_web_url, site_of, without_credentials

if TYPE_CHECKING:
    from playwright.async_api import Request as BrowserRequest
    from playwright.async_api import Route

T = TypeVar("T")

# A page at a file: address could read the disk, so a saved page is shown as if it came from this host.
_SAVED_ORIGIN = "https://saved.invalid"
_MOST_RESOURCES = 100
_RESOURCE_SECONDS = 5.0
_CACHE_BYTES = 32 * 1024 * 1024
_CACHE_ENTRIES = 2000
_TICK = 0.1
_BUSY_TICK = 0.01
_BUSY_SHARE = 0.2

_CACHED_KINDS = frozenset({"stylesheet", "script"})
_SCRIPTED_KINDS = _CACHED_KINDS | {"xhr", "fetch"}
_STYLES_POLICY = "default-src 'none'; style-src * data: 'unsafe-inline'"
_SCRIPTS_POLICY = (
    "sandbox allow-scripts allow-same-origin; default-src 'none'; style-src * data: blob: 'unsafe-inline'; "
    "script-src * data: blob: 'unsafe-inline' 'unsafe-eval'; worker-src 'none'; "
    "connect-src http: https: data:"
)
# The crawl states who it is and keeps the cookies; a script's own headers, such as an API key, go through.
_BROWSER_HEADERS = ("user-agent", "cookie", "host", "referer", "accept-encoding", "content-length", "sec-")


async def run_in(loop: asyncio.AbstractEventLoop, work: Coroutine[Any, Any, T]) -> T:
    """On Windows, the browser and the crawl each have an event loop of their own."""
    if loop is asyncio.get_running_loop():
        return await work
    return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(work, loop))


async def wait_for_unless_throttled(
    work: Awaitable[T], seconds: float, is_waiting: Callable[[], bool] = bool
) -> T:
    """The work's result, or TimeoutError. The clock stands still while `is_waiting` says so.

    Playwright reads about one message in each turn of the event loop, so a crawl that keeps the loop busy
    slows the browser down. That is not the page's fault, and such time counts for little.
    """
    task = asyncio.ensure_future(work)
    try:
        while seconds > 0:
            worked = time.thread_time()
            await asyncio.wait([task], timeout=_TICK)
            if task.done():
                return task.result()
            if not is_waiting():
                busy = time.thread_time() - worked > _BUSY_SHARE * _TICK
                seconds -= _BUSY_TICK if busy else _TICK
        raise TimeoutError
    finally:
        task.cancel()


class ResourceCache:
    """The stylesheets and scripts used last. The pages of one site mostly share theirs."""

    def __init__(self) -> None:
        self._downloads: OrderedDict[str, asyncio.Task[Fetched | None]] = OrderedDict()

    def download(self, request: Request, fetcher: Fetcher) -> asyncio.Task[Fetched | None]:
        key = request.url
        if key not in self._downloads:
            self._downloads[key] = asyncio.create_task(fetcher.fetch_or_none(request))
            self._downloads[key].add_done_callback(lambda task: self._finished(key, task))
        self._downloads.move_to_end(key)
        return self._downloads[key]

    def _finished(self, key: str, task: asyncio.Task[Fetched | None]) -> None:
        if not _size(task):
            self._downloads.pop(key, None)
        held = sum(map(_size, self._downloads.values()))
        while held > _CACHE_BYTES or len(self._downloads) > _CACHE_ENTRIES:
            held -= _size(self._downloads.popitem(last=False)[1])


def _size(task: asyncio.Task[Fetched | None]) -> int:
    fetched = task.result() if task.done() and not task.cancelled() else None
    return len(fetched.body) + 1 if fetched else 0


class Visit:
    """One page in the browser, and everything that it asks for."""

    def __init__(
        self, url: str | None, html: bytes, fetcher: Fetcher, cache: ResourceCache, *, scripts: bool
    ) -> None:
        self.url = _shown_at(url)
        self.scripts = scripts
        self.requests = 0
        """How many resources the page has been allowed to ask for."""
        self.pending: set[Request] = set()
        self.crawl_loop = asyncio.get_running_loop()
        self._html: bytes | None = html
        self._fetcher = fetcher
        self._cache = cache
        self._ended = False
        self._has_extra_time = False

    def is_waiting(self) -> bool:
        return any(map(self._fetcher.is_waiting, self.pending.copy()))

    def is_timeout_paused(self) -> bool:
        return self._has_extra_time or self.is_waiting()

    @contextmanager
    def extra_time(self) -> Iterator[None]:
        """For work that has a time limit of its own."""
        self._has_extra_time = True
        try:
            yield
        finally:
            self._has_extra_time = False

    def end(self) -> None:
        self._ended = True

    async def answer(self, route: "Route") -> None:
        if route.request.is_navigation_request():
            await self._answer_navigation(route)
        elif fetched := await run_in(self.crawl_loop, self._resource(route.request)):
            await route.fulfill(body=fetched.body, content_type=_type_of(route.request, fetched))
        else:
            await route.abort()

    async def _answer_navigation(self, route: "Route") -> None:
        html, self._html = self._html, None
        if html is None:
            # "No content" keeps a page that tries to leave where it is.
            await route.fulfill(status=204)
            return
        policy = _SCRIPTS_POLICY if self.scripts else _STYLES_POLICY
        await route.fulfill(
            body=html, content_type="text/html; charset=utf-8", headers={"Content-Security-Policy": policy}
        )

    async def _resource(self, asked: "BrowserRequest") -> Fetched | None:
        url = asked.url
        if url.startswith(f"{_SAVED_ORIGIN}/"):
            url = f"file://{url.removeprefix(_SAVED_ORIGIN)}"
        if not (self._allows(asked) and self._fetcher.reaches(url)):
            return None
        self.requests += 1
        request = Request(
            url,
            method=asked.method,
            body=asked.post_data_buffer,
            headers={k: v for k, v in asked.headers.items() if not k.startswith(_BROWSER_HEADERS)},
            meta={"allow_offsite": True, "dont_retry": True, "download_timeout": 2 * _RESOURCE_SECONDS},
        )
        if asked.resource_type in _CACHED_KINDS and self._fetcher.is_live:
            download = self._cache.download(request, self._fetcher)
        else:
            download = asyncio.create_task(self._fetcher.fetch_or_none(request))
        self.pending.add(request)
        try:
            # Another page may be waiting for the same download, so it is not cancelled.
            shielded = asyncio.shield(download)
            return await wait_for_unless_throttled(
                shielded, _RESOURCE_SECONDS, lambda: self._fetcher.is_waiting(request)
            )
        except TimeoutError:
            return None
        finally:
            self.pending.discard(request)

    def _allows(self, asked: "BrowserRequest") -> bool:
        if self._ended or self.requests >= _MOST_RESOURCES or asked.resource_type not in _SCRIPTED_KINDS:
            return False
        # A site's own API may want a POST for the list. One to another site is nearly always tracking.
        return asked.method == "GET" or (asked.method == "POST" and site_of(asked.url) == site_of(self.url))


def _shown_at(url: str | None) -> str:
    if url and is_web_url(url):
        return without_credentials(url)
    return _SAVED_ORIGIN + (urlsplit(url).path if url and url.startswith("file:///") else "/")


def _type_of(asked: "BrowserRequest", fetched: Fetched) -> str:
    """Browsers save stylesheets under names that say nothing of their type."""
    return fetched.content_type or ("text/css" if asked.resource_type == "stylesheet" else "text/javascript")
