"""The objects that a crawler's components share, such as the Extractor that its settings describe."""

import asyncio
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import wraps
from pathlib import Path
from typing import Any, Self, TypeVar

from scrapy import Spider
from scrapy.crawler import AsyncCrawlerProcess, Crawler
from scrapy.settings import SETTINGS_PRIORITIES, BaseSettings, Settings

from topkcrawler.errors import InputError
from topkcrawler.extraction import Extractor
from topkcrawler.flow.steps import Flow
from topkcrawler.page.document import Page

T = TypeVar("T")

LARGE_BYTES = 1024 * 1024
"""Work on this much markup takes some tenths of a second."""


class Component:
    """The base of a middleware, extension or pipeline that Scrapy builds from its crawler."""

    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)


def once_per_crawler(build: Callable[[Crawler], T]) -> Callable[[Crawler], T]:
    """Makes a function give the same object whenever it is called for the same crawler."""

    @wraps(build)
    def get(crawler: Crawler) -> T:
        built: dict[object, T] = vars(crawler).setdefault("_topk_shared", {})
        if build not in built:
            built[build] = build(crawler)
        return built[build]

    return get


class PageThread:
    """Keeps the work on large pages off the reactor, whose downloads would time out meanwhile.

    Work on a small page is done on the spot, once the thread is idle: two busy threads would contend for the
    GIL. So no two pieces of work ever run at once, and they need no locks of their own.
    """

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, "pages")
        self._turn = asyncio.Lock()

    async def run(self, pages: Iterable[Page], work: Callable[[], T]) -> T:
        if sum(len(page.utf8) for page in pages) >= LARGE_BYTES:
            return await self.submit(work)
        async with self._turn:
            return work()

    async def submit(self, work: Callable[[], T]) -> T:
        """Do the work in the thread, however small it is."""
        async with self._turn:
            return await asyncio.wrap_future(self._thread.submit(work))


@once_per_crawler
def thread_for(crawler: Crawler) -> PageThread:
    return PageThread()


@once_per_crawler
def written_lists_for(crawler: Crawler) -> set[bytes]:
    """The keys of the lists that this run has given records for."""
    return set()


@once_per_crawler
def flow_for(crawler: Crawler) -> Flow:
    return Flow(extractor_from(crawler.settings))


def extractor_for(crawler: Crawler) -> Extractor:
    return flow_for(crawler).extractor


def extractor_from(settings: BaseSettings) -> Extractor:
    return Extractor(**extractor_options(settings))


def extractor_options(settings: BaseSettings) -> dict[str, Any]:
    """The Extractor's keywords, for a crawl and for its workers. Raises InputError for a bad setting."""
    return {
        "method": settings.get("TOPK_METHOD", "learned"),
        "uncounted": switch(settings, "TOPK_UNCOUNTED"),
        "min_confidence": _number(settings, "TOPK_MIN_CONFIDENCE"),
        "taxonomy": _path(settings, "TOPK_TAXONOMY"),
        "models": _path(settings, "TOPK_MODELS"),
        "templates": _path(settings, "TOPK_TEMPLATES"),
        "gate": switch(settings, "TOPK_GATE"),
    }


def switch(settings: BaseSettings, name: str) -> bool:
    try:
        return settings.getbool(name, True)
    except ValueError:
        raise InputError(f"{name} must be True or False, not {settings[name]!r}.") from None


def _number(settings: BaseSettings, name: str) -> float | None:
    try:
        return None if settings[name] in (None, "") else settings.getfloat(name)
    except ValueError:
        raise InputError(f"{name} must be a number from 0 to 1, not {settings[name]!r}.") from None


def _path(settings: BaseSettings, name: str) -> Path | None:
    return Path(settings[name]).expanduser() if settings[name] else None


def run_quietly(spider: type[Spider], settings: Settings, *args: Any, **kwargs: Any) -> Crawler:
    """Log only warnings, unless the command line sets a level. Raises what kept the crawl from starting."""
    if settings.getpriority("LOG_LEVEL") != SETTINGS_PRIORITIES["cmdline"]:
        settings.setdict({"LOG_LEVEL": "WARNING", "LOG_FORMAT": "%(message)s"}, priority="cmdline")
    process = AsyncCrawlerProcess(settings)
    crawler = process.create_crawler(spider)
    crawl = process.crawl(crawler, *args, **kwargs)
    process.start()
    if crawl.done() and not crawl.cancelled() and (error := crawl.exception()):
        raise error
    return crawler
