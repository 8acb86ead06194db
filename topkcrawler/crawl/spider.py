"""The base of the project's spiders. It finds pages; the pipelines extract their lists."""

import asyncio
import hashlib
import re
from collections.abc import AsyncIterator, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from itertools import chain, islice
from typing import Any, Self

from scrapy import Request, Spider, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response
from scrapy.settings import BaseSettings
from scrapy.utils.misc import load_object
from twisted.python.failure import Failure

from topkcrawler.crawl.archives.entries import SavedEntry, saved_entries
from topkcrawler.crawl.archives.file_types import Format, format_of
from topkcrawler.crawl.archives.saved_requests import saved_requests_for
from topkcrawler.crawl.downloads.failures import outcome_for_error
from topkcrawler.crawl.downloads.hosts import host_of, origin_of, scope_of, server_of
from topkcrawler.crawl.frontier import priorities
from topkcrawler.crawl.frontier.link_selection import ChosenLink, Frontier
from topkcrawler.crawl.frontier.page_links import PageLinks, UrlFilter
from topkcrawler.crawl.frontier.robots import robots_for
from topkcrawler.crawl.frontier.sitemaps import MAX_SITEMAP_BYTES, may_be_listing, read_listing
from topkcrawler.crawl.listpage import ListPage, gated_item
from topkcrawler.crawl.meta import Meta, inherited_proxy, is_first_try, is_seed
from topkcrawler.crawl.page_results import PageEnded, PageResult, Skip, announce, announce_list, result_of
from topkcrawler.crawl.responses import FETCHED, defect_of, read_page, shown_title, status_of
from topkcrawler.crawl.seeds.arguments import Arguments
from topkcrawler.crawl.seeds.defaults import gather_seeds, seeds_for_shard
from topkcrawler.crawl.seeds.seed_values import Seeds
from topkcrawler.crawl.seeds.urls import UrlSeed
from topkcrawler.crawl.shared import Component, extractor_for, flow_for, thread_for
from topkcrawler.crawl.workers.batches import Batch, entries_of, in_batches
from topkcrawler.crawl.workers.pool import WorkerPool, processes_asked, worker_count
from topkcrawler.errors import InputError, LimitError, UnreadablePageError
from topkcrawler.flow.endings import ending_of
from topkcrawler.items import TopKList
from topkcrawler.outcomes import Outcome
from topkcrawler.page.addresses import absolute_url, is_web_url, without_credentials
from topkcrawler.page.document import Page

SEEDS_STARTED = "topk/seeds/started"
PASSED_OVER = "topk/passed_over/"
"""With "files" or "records": those among the saved ones that are no pages."""

_ADDON = "topkcrawler.Addon"
_LISTING_URL = re.compile(r"sitemap|\.xml\b", re.IGNORECASE)
_SITEMAP_NESTING = 4
_ENTRIES_AT_A_TIME = 200
_SAVED_SLOT = "saved pages"
_SEED_WAIT = 0.005


class ListSpider(Spider):
    """Crawls from seeds, likeliest links first, and yields each page whose title promises a list.

    A subclass that overrides `parse_page` gets every HTML page, whatever its title.
    """

    depth: int = 2
    max_pages: int = 1000
    item_css: str | None = None

    seeds: Seeds
    frontier: Frontier
    url_filter = UrlFilter()
    remembers_seeds = True
    """Whether a library keeps its seeds for `refresh --discover`."""
    needs_a_seed = True
    """Whether the crawl fails where every seed does."""

    def __init__(self, name: str | None = None, **arguments: Any) -> None:
        self.arguments = Arguments.read({"depth": self.depth, "max_pages": self.max_pages, **arguments})
        self.depth, self.max_pages = self.arguments.depth, self.arguments.max_pages
        super().__init__(name, **{key: value for key, value in arguments.items() if key.startswith("_")})
        self._explored: set[str] = set()
        self._sitemaps: set[str] = set()

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        """Reads the seeds here, so that bad input ends the crawl before a feed is opened."""
        if not keep_addon(crawler.settings):
            raise InputError(
                f"The spider {cls.name} needs topkcrawler's add-on. Add this to the project's settings.py: "
                f'ADDONS = {{"{_ADDON}": 0}}'
            )
        processes_asked(crawler.settings)
        spider = super().from_crawler(crawler, *args, **kwargs)
        crawler.signals.connect(spider._add_errback, signals.request_scheduled)
        spider.seeds = gather_seeds(spider.arguments, spider.own_seeds, crawler.settings)
        spider.frontier = Frontier(spider.depth, spider.max_pages, spider._list_probability, spider.wants)
        spider.frontier.add_seeds(seed.url for seed in spider.seeds.urls)
        return spider

    def own_seeds(self) -> Sequence[str]:
        """The seeds where the arguments give none."""
        return self.start_urls

    def wants(self, url: str) -> bool:
        """Whether to fetch a linked page or read a saved one."""
        return self.url_filter.allows(url)

    def item_css_for(self, request: Request | None) -> str | None:
        return self.item_css

    def wants_rendering(self, request: Request) -> bool:
        """Whether the spider's `render` applies to this page."""
        return True

    def parse_page(self, page: Page, response: Response) -> Iterable[Any]:
        """What to yield for a page. Its links are followed whatever this does."""
        item = self.check_title(page, response)
        if item.title is None:
            announce(self.crawler, item.result(ending_of(item, extractor_for(self.crawler))))
            return
        if family := response.meta.get(Meta.FAMILY):
            self.frontier.found_title(family, item.title.text)
        yield item

    def check_title(self, page: Page, response: Response) -> ListPage:
        """The page's item after the title gate, which TitleGate has usually run already."""
        item = gated_item(response)
        if item is None or item.page is not page:
            item = ListPage.from_page(page, response, self.item_css_for(response.request))
        flow_for(self.crawler).check_title(item)
        return item

    async def start(self) -> AsyncIterator[Request]:
        for seed in seeds_for_shard(self.seeds.urls, self.arguments.shard, self.depth):
            self.crawler.stats.inc_value(SEEDS_STARTED)
            await self._wait_for_capacity()
            yield self._seed_request(seed)
        saved, shard = self.seeds.saved, self.arguments.shard
        for entry in in_batches(saved) if self._pool else saved_entries(saved, shard):
            request = self._take_entry(entry) if isinstance(entry, SavedEntry) else self._batch_request(entry)
            if request:
                await self._wait_for_capacity()
                yield request
            else:
                await asyncio.sleep(0)

    @cached_property
    def _pool(self) -> WorkerPool | None:
        """None where this process reads the saved pages itself."""
        count = worker_count(self, self.seeds.saved, self.arguments.shard)
        return WorkerPool(self.crawler, count, self.url_filter, self.item_css) if count > 1 else None

    def _take_entry(self, entry: SavedEntry) -> Request | None:
        """The request for a saved page. Any other entry is announced here."""
        if entry.why_no_page:
            self.crawler.stats.inc_value(PASSED_OVER + ("records" if entry.capture else "files"))
            status = entry.capture.status if entry.capture else None
            result = PageResult(entry.url, Outcome.SKIPPED, entry.why_no_page, status=status, incidental=True)
            announce(self.crawler, result)
        elif entry.problem:
            self.crawler.stats.inc_value(SEEDS_STARTED)
            announce(self.crawler, result_of(entry.url, entry.problem, None))
        elif self.wants(entry.url):
            self.crawler.stats.inc_value(SEEDS_STARTED)
            return self._saved_request(entry)
        return None

    def _add_errback(self, request: Request) -> None:
        """A subclass may make requests for `parse` itself, as seeds with a `meta` of their own."""
        if request.callback in (None, self.parse) and request.errback is None:
            request.errback = self.parse_failure
            self.crawler.stats.inc_value(SEEDS_STARTED, is_seed(request) and is_first_try(request))

    async def _wait_for_capacity(self) -> None:
        """Apply backpressure. Otherwise the engine would read all seeds into memory at once."""
        engine, pool = self.crawler.engine, self._pool
        while engine.running and (engine.needs_backout() or (pool and pool.is_full)):
            await asyncio.sleep(_SEED_WAIT)

    def wants_links(self, request: Request) -> bool:
        return not request.meta.get(Meta.SAVED) and self._depth_of(request) < self.depth

    def note_unfollowed_links(self, request: Request, page: Page) -> None:
        """For a page whose links are not wanted."""
        if not request.meta.get(Meta.SAVED):
            self.frontier.note_unfollowed(page, scope_of(request.url))

    def expects_listing(self, request: Request, response: Response) -> bool:
        """Whether the response is to be read as a sitemap or feed. Any URL seed may turn out to be one."""
        if Meta.SITEMAP in request.meta:
            return True
        return is_seed(request) and not request.meta.get(Meta.SAVED) and may_be_listing(response.body)

    async def parse(self, response: Response) -> AsyncIterator[Any]:
        request = response.request
        assert request is not None
        try:
            if self.expects_listing(request, response):
                async for entry in self._listing_requests(request, response):
                    yield entry
                return
            if item := gated_item(response):
                page = item.page
            else:
                self.crawler.stats.inc_value(FETCHED)
                page = read_page(response)
            links = await thread_for(self.crawler).run(
                [page], lambda: list(self._link_requests(request, page))
            )
            if request.meta.get(Meta.PASS_GATE):
                self._report_skipped(response, "The spider's own parse_page took it.", shown_title(page))
            for result in chain(links, self.parse_page(page, response)):
                yield result
        except (PageEnded, LimitError, UnreadablePageError) as error:
            end = outcome_for_error(error)
            end.status = status_of(response)
            if not request.meta.get(Meta.GUESSED):
                announce(self.crawler, result_of(response.url, end, request))

    async def parse_batch(self, response: Response) -> AsyncIterator[TopKList | Request]:
        batch, records = response.meta[Meta.BATCH], []
        # A resumed job may hold batches though this run has no workers.
        pages, left = await self._pool.read(batch) if self._pool else ([], list(entries_of(batch)))
        for stat in (SEEDS_STARTED, FETCHED):
            self.crawler.stats.inc_value(stat, len(pages))
        for result, record in pages:
            result = replace(result, request=response.request)
            if record is None:
                announce(self.crawler, result)
            elif announce_list(self.crawler, result, record):
                records.append(record)
        for record in records:
            yield record
        for request in filter(None, map(self._take_entry, left)):
            yield request

    def parse_failure(self, failure: Failure) -> Iterator[Request]:
        request: Request = failure.request  # type: ignore[attr-defined]
        assert failure.value is not None
        end = outcome_for_error(failure.value)
        if request.meta.get(Meta.BARE) and request.url.startswith("https:") and self._may_lack_https(end):
            trusted = request.meta[Meta.SEED_HOST] is not None
            plain = self._seed_request(UrlSeed(request.url.replace("https:", "http:", 1), trusted=trusted))
            plain.meta.update(inherited_proxy(request))
            yield plain
        elif not request.meta.get(Meta.GUESSED):
            is_offsite = end.cause == "offsite"
            url = (
                request.meta["redirect_urls"][-1]
                if is_offsite
                else request.meta.get(Meta.TARGET, request.url)
            )
            announce(self.crawler, result_of(url, end, request))

    def _may_lack_https(self, end: PageEnded) -> bool:
        """Whether to retry over http. In a replay from the cache, a refused connection is a miss."""
        is_missing = end.cause in ("not in the cache", "unknown host")
        return end.cause == "connection refused" or (
            is_missing and self.settings.getbool("HTTPCACHE_ENABLED")
        )

    def _report_skipped(self, response: Response, reason: str, title: str | None = None) -> None:
        """Add a row to the report for a URL that is not searched for a list."""
        result = PageResult(response.url, Outcome.SKIPPED, reason, status=status_of(response), title=title)
        announce(self.crawler, replace(result, request=response.request, incidental=True))

    def _list_probability(self, text: str) -> float:
        return extractor_for(self.crawler).classifier.promise(text)

    def _depth_of(self, request: Request) -> int:
        first_url = request.meta.get("redirect_urls", [request.url])[0]
        return self.frontier.depth_of(first_url, request.meta.get(Meta.DEPTH, 0))

    def _link_requests(self, request: Request, page: Page) -> Iterator[Request]:
        if not self.wants_links(request):
            self.note_unfollowed_links(request, page)
            return
        site, family = scope_of(request.url), request.meta.get(Meta.FAMILY)
        links = PageLinks(page)
        yield from self._new_sitemap_requests(request, links, site)
        chosen_links = self.frontier.links_from_page(links, site, self._depth_of(request), family)
        yield from self._chosen_requests(chosen_links, request)

    def _new_sitemap_requests(self, request: Request, links: PageLinks, site: str) -> Iterator[Request]:
        """For the sitemaps that robots.txt or the page names, and for the one at the usual address."""
        origin = origin_of(request.url)
        named = [url for href in links.sitemaps if (url := absolute_url(href, links.base_url))]
        if is_first := origin not in self._explored:
            self._explored.add(origin)
            named += (
                absolute_url(url, request.url) or url for url in robots_for(self.crawler).sitemaps(origin)
            )
        urls = [url for url in dict.fromkeys(named) if url not in self._sitemaps]
        self._sitemaps.update(urls)
        yield from self._sitemap_requests(urls, site, request)
        usual = f"{origin}/sitemap.xml"
        if is_first and usual not in self._sitemaps:
            for guess in self._sitemap_requests([usual], site, request):
                # It may redirect to a page, which the dupefilter must not then take for crawled.
                yield guess.replace(meta=guess.meta | {Meta.GUESSED: True}, dont_filter=True)

    async def _listing_requests(self, request: Request, response: Response) -> AsyncIterator[Request]:
        listing = read_listing(response.body, response.url)
        if listing is None:
            raise Skip("not_a_page", "It is no sitemap or feed.")
        self.crawler.stats.inc_value("topk/sitemaps")
        self._sitemaps.add(response.url)
        if defect := defect_of(response):
            announce(self.crawler, result_of(response.url, defect, request))
        else:
            self._report_skipped(response, "It is a sitemap or feed, which was read for its entries.")
        # A sitemap or feed that the user seeded may list any site; one that robots.txt names, only its own.
        site = request.meta.get(Meta.SITEMAP)
        if listing.is_index:
            for sitemap in self._sitemap_requests((link.url for link in listing.links), site, request):
                yield sitemap
            return
        chosen_links: list[ChosenLink] = []
        while links := list(islice(listing.links, _ENTRIES_AT_A_TIME)):
            chosen_links += await thread_for(self.crawler).run(
                [], partial(self.frontier.links_from_listing, links, site)
            )
            # Judging 50,000 entries takes seconds, which downloads under way must not count as the server's.
            await asyncio.sleep(0)
        for entry in self._chosen_requests(chosen_links, request, any_site=site is None):
            yield entry

    def _sitemap_requests(self, urls: Iterable[str], site: str | None, source: Request) -> Iterator[Request]:
        nesting = source.meta.get(Meta.NESTING, 0) + 1
        meta = {Meta.SITEMAP: site, Meta.NESTING: nesting, Meta.DEPTH: 1}
        for address in urls if nesting <= _SITEMAP_NESTING else ():
            if site and not self.frontier.admits_sitemap(site):
                self.logger.info("%s has more sitemaps than its budget needs. The rest are not read.", site)
                return
            if (url := absolute_url(address, source.url)) and is_web_url(url):
                sized = {**meta, "download_maxsize": MAX_SITEMAP_BYTES}
                yield from self._child_request(without_credentials(url), priorities.SITEMAP, sized, source)

    def _chosen_requests(
        self, links: list[ChosenLink], source: Request, any_site: bool = False
    ) -> Iterator[Request]:
        """The best come first, since an idle downloader takes the first before the rest are queued."""
        for chosen in sorted(links, key=lambda chosen: -chosen.priority):
            meta: dict[str, Any] = {Meta.SITE: chosen.site, Meta.DEPTH: chosen.depth}
            if chosen.family:
                meta[Meta.FAMILY] = chosen.family
            if any_site:
                meta[Meta.ANY_SITE] = True
            yield from self._child_request(chosen.url, chosen.priority, meta, source)

    def _child_request(
        self, url: str, priority: int, meta: dict[str, Any], source: Request
    ) -> Iterator[Request]:
        try:
            inherited = {Meta.SEED_HOST: source.meta.get(Meta.SEED_HOST), **inherited_proxy(source)}
            yield self._request(url, priority, meta | inherited)
        except ValueError:
            self.logger.debug("The link %r is no valid address.", url)

    def _seed_request(self, seed: UrlSeed) -> Request:
        meta: dict[str, Any] = {Meta.SEED_HOST: host_of(seed.url) if seed.trusted else None}
        if seed.bare:
            meta[Meta.BARE] = True
        if _LISTING_URL.search(seed.url):
            meta["download_maxsize"] = MAX_SITEMAP_BYTES
        return self._request(seed.url, priorities.SEED, meta)

    def _saved_request(self, entry: SavedEntry) -> Request:
        meta: dict[str, Any] = {Meta.SAVED: True, "dont_retry": True, "download_slot": _SAVED_SLOT}
        # Looking a page up in a WARC file takes a pass over all of it, which is what shards are to avoid.
        if entry.capture and (self.arguments.shard.parts == 1 or format_of(entry.file) is not Format.WARC):
            meta[Meta.ARCHIVE] = str(entry.file.path)
        return self._request(saved_requests_for(self.crawler).address(entry), priorities.SEED, meta)

    def _batch_request(self, batch: Batch) -> Request:
        name = hashlib.sha256(repr(batch).encode()).hexdigest()[:32]
        meta = {Meta.SAVED: True, Meta.BATCH: batch, "download_slot": _SAVED_SLOT}
        return Request(f"file:///?batch={name}", self.parse_batch, priority=priorities.SEED, meta=meta)

    def _request(self, url: str, priority: int, meta: dict[str, Any]) -> Request:
        if type(self).parse_page is not ListSpider.parse_page:
            meta[Meta.PASS_GATE] = True
        meta.setdefault("download_slot", server_of(url))
        return Request(url, callback=self.parse, errback=self.parse_failure, priority=priority, meta=meta)


class ListComponent(Component):
    """A component that is switched off for any spider but a ListSpider."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        if not isinstance(crawler.spider, ListSpider):
            raise NotConfigured
        self.spider = crawler.spider


def is_own_crawl(spider_class: type[Spider], settings: BaseSettings) -> bool:
    """Whether the add-on sets the whole crawl up, and not only the pipelines."""
    return issubclass(spider_class, ListSpider) or settings.getbool("TOPK_EVERY_SPIDER")


def keep_addon(settings: BaseSettings) -> bool:
    """Whether the add-on is on. With TOPK_EVERY_SPIDER, it is put back where ADDONS was replaced."""
    addons = settings.getdict("ADDONS")
    loaded = ((load_object(path), order) for path, order in addons.items())
    orders = [order for addon, order in loaded if load_object(_ADDON) in getattr(addon, "__mro__", ())]
    if not orders and settings.getbool("TOPK_EVERY_SPIDER"):
        settings.set("ADDONS", addons | {_ADDON: 0}, settings.getpriority("ADDONS") or 0)
        return True
    return any(order is not None for order in orders)
