"""The spider behind `refresh`, and a way to run it from a process that has no Scrapy reactor."""

import logging
import re
from collections import Counter
from collections.abc import AsyncIterator, Callable, Iterable
from pathlib import Path
from typing import Any, NamedTuple, Self

import msgspec
from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import DontCloseSpider
from scrapy.settings import BaseSettings

from topkcrawler.crawl.downloads.hosts import scope_of
from topkcrawler.crawl.frontier.page_links import UrlFilter
from topkcrawler.crawl.meta import Meta
from topkcrawler.crawl.seeds.arguments import ArgumentError
from topkcrawler.crawl.seeds.urls import UrlSeed
from topkcrawler.errors import TopKError
from topkcrawler.fatal import fail
from topkcrawler.library.search.query_reader import QueryReader
from topkcrawler.library.storage.identity import address_key
from topkcrawler.library.storage.stored_seeds import SeedOptions, stored_seeds
from topkcrawler.library.store import Library
from topkcrawler.tracking.fetching import Fetched, Target, run_spider
from topkcrawler.tracking.fetching_spider import TargetSpider, first_url, print_message
from topkcrawler.tracking.list_check import Checked, Refresh, failure_of, tally, web_target

logger = logging.getLogger(__name__)

STATE_STAT = "topk/refresh/"
_SWITCHES = {"1": True, "true": True, "yes": True, "0": False, "false": False, "no": False}
_NO_LINKS = SeedOptions(depth=0, max_pages=1)


class Progress(msgspec.Struct, tag=True):
    done: int = 0
    total: int = 0
    is_discovering: bool = False

    def __str__(self) -> str:
        if self.is_discovering:
            return f"Looking for new articles: {self.done:,} page{'s' * (self.done != 1)} so far"
        return f"Checked {self.done:,} of {self.total:,} pages"


class _Conclusion(msgspec.Struct, tag=True):
    found: list[Checked]


class Refreshed(NamedTuple):
    found: list[Checked]
    failure: str | None
    """Why the check counts as failed, if it does."""
    errors: list[str]
    """What else the crawl logged as an error, such as a webhook that could not be reached."""


class RefreshSpider(TargetSpider):
    """Fetches the lists of TOPK_LIBRARY again, or those that match `query`.

    With `discover`, it first crawls the library's seeds again, and then fetches the lists that it missed.
    """

    name = "refresh"
    needs_a_seed = False

    _refresh: Refresh
    _rendered_sites: set[str]

    def __init__(
        self, name: str | None = None, query: str = "", discover: object = "0", **arguments: Any
    ) -> None:
        if unknown := [argument for argument in arguments if not argument.startswith("_")]:
            raise ArgumentError(f"Unknown argument {unknown[0]!r}. The arguments are query and discover.")
        if (discovers := _SWITCHES.get(str(discover).strip().lower())) is None:
            raise ArgumentError(f"The argument discover must be 1 or 0, not {discover!r}.")
        super().__init__(name, **arguments)
        self._query, self._is_discovering, self._prints = query.strip(), discovers, "_print" in arguments
        self._sites: dict[str, SeedOptions] = {}
        self._selectors: dict[str | None, str | None] = {}
        self._progress = Progress(is_discovering=discovers)

    @classmethod
    def update_settings(cls, settings: BaseSettings) -> None:
        super().update_settings(settings)
        # A check that is stopped is run again whole, so it has no job to resume or share.
        settings.setdict({"JOBDIR": "", "TOPK_REDIS_URL": ""}, "cmdline")
        if not settings.get("TOPK_LIBRARY"):
            settings.set("TOPK_LIBRARY", "lists.db", "cmdline")

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        spider = super().from_crawler(crawler, *args, **kwargs)
        with spider._open_library() as library:
            spider._refresh = Refresh(library, spider._query, QueryReader(crawler.settings["TOPK_MODELS"]))
            seeds = stored_seeds(library)
        if spider._is_discovering:
            spider._add_seeds(seeds)
        spider._rendered_sites = {scope_of(url) for url, options in seeds.items() if options.render}
        spider._selectors = {address_key(each.url): each.item_css for each in spider._refresh.targets}
        crawler.signals.connect(spider._fetch_the_rest, signals.spider_idle)
        crawler.signals.connect(spider._count_page, signals.response_received)
        return spider

    def _open_library(self) -> Library:
        return Library.open(self.settings["TOPK_LIBRARY"], create=False)

    def _add_seeds(self, seeds: dict[str, SeedOptions]) -> None:
        """Each site is crawled as its latest seed was, to the greatest depth of any."""
        for url, options in seeds.items():
            if target := web_target(url):
                self.seeds.urls.append(UrlSeed(target.url, trusted=target.trusted))
                known = self._sites.get(site := scope_of(url), options)
                self._sites[site] = options if options.depth >= known.depth else known
        self.depth = self.frontier.max_depth = max((each.depth for each in self._sites.values()), default=0)
        self.frontier.budgets.by_site = {site: options.max_pages for site, options in self._sites.items()}
        self.frontier.add_seeds(seed.url for seed in self.seeds.urls)
        if not seeds:
            logger.error("The library knows no seed to discover from. Crawl your sites into it once.")

    def _options(self, url: str) -> SeedOptions:
        return self._sites.get(scope_of(url), _NO_LINKS)

    def wants(self, url: str) -> bool:
        options = self._options(url)
        return UrlFilter([*map(re.compile, options.allow)], [*map(re.compile, options.deny)]).allows(url)

    def wants_links(self, request: Request) -> bool:
        return (
            Meta.ASKED_FOR not in request.meta and self._depth_of(request) < self._options(request.url).depth
        )

    def item_css_for(self, request: Request | None) -> str | None:
        url = first_url(request) if request else ""
        return self._selectors.get(address_key(url), self._options(url).item_css)

    @property
    def render(self) -> bool:
        return bool(self._rendered_sites)

    def wants_rendering(self, request: Request) -> bool:
        return scope_of(first_url(request)) in self._rendered_sites

    async def start(self) -> AsyncIterator[Request]:
        if not self._is_discovering:
            self._set_targets(self._refresh.targets)
        async for request in super().start():
            yield request

    def _set_targets(self, targets: Iterable[Target]) -> None:
        self.targets = {target.url: target for target in targets}
        self._show(Progress(0, len(self.targets)))

    def _fetch_the_rest(self) -> None:
        if self._is_discovering:
            self._is_discovering = False
            with self._open_library() as library:
                self._set_targets(self._refresh.targets_left(library))
            for target in self.targets.values():
                self.crawler.engine.crawl(self.target_request(target))
            raise DontCloseSpider

    def _count_page(self) -> None:
        if self._is_discovering:
            self._show(Progress(self._progress.done + 1, is_discovering=True))

    def page_fetched(self, page: Fetched) -> None:
        self._show(Progress(len(self.fetched), len(self.targets)))

    def _show(self, progress: Progress) -> None:
        self._progress = progress
        if self._prints:
            print_message(progress)

    def closed(self, reason: str) -> None:
        try:
            with self._open_library() as library:
                found = self._refresh.conclude(library, self.fetched)
        except TopKError as error:
            fail(self.crawler, str(error))
            return
        for state, count in Counter(each.state for each in found).items():
            self.crawler.stats.set_value(STATE_STAT + state, count)
        for each in (each for each in found if each.state in ("gone", "unchecked")):
            logger.info("%s is %s: %s", each.url or each.title, each.state, each.reason)
        logger.info("The check found: %s.", tally(found) or "no list")
        if self._prints:
            print_message(_Conclusion(found))
        if failure := failure_of(found):
            fail(self.crawler, failure)


def refresh(
    path: Path,
    query: str,
    settings: BaseSettings,
    discover: bool = False,
    show: Callable[[Progress], None] = lambda _: None,
) -> Refreshed:
    """Run the spider in a process of its own. Raises TopKError if it does not reach its end."""
    Library.open(path, create=False).close()
    conclusions = []

    def take(line: bytes) -> None:
        message = msgspec.json.decode(line, type=Progress | _Conclusion)
        if isinstance(message, Progress):
            show(message)
        else:
            conclusions.append(message.found)

    flags = ["-a", f"query={query}", "-a", f"discover={discover}", "-a", "_print=1"]
    problem, errors = run_spider("refresh_spider.py", flags, path, settings, take)
    failure = failure_of(conclusions[0]) if conclusions else None
    if not conclusions or (problem and not failure):
        raise TopKError(problem or "The crawl failed. It was stopped.")
    return Refreshed(conclusions[0], failure, [error for error in errors if error != failure])
