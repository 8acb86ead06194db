"""A scheduler that keeps each request on record until its links are queued and its list is written."""

import logging
from collections import Counter, deque
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar

from scrapy import Request, Spider
from scrapy.core.scheduler import BaseScheduler
from scrapy.crawler import Crawler
from scrapy.utils.asyncio import create_looping_call

from topkcrawler import compat
from topkcrawler.crawl.downloads.hosts import host_of, is_loopback
from topkcrawler.crawl.frontier.queues import busy_servers
from topkcrawler.crawl.jobs.requeststore import (
    Entry,
    Progress,
    RequestStore,
    StoreError,
    dump_request,
    load_request,
)
from topkcrawler.crawl.jobs.sqlitestore import SqliteStore
from topkcrawler.crawl.meta import Meta
from topkcrawler.errors import TopKError
from topkcrawler.fatal import fatal_error, stop

if TYPE_CHECKING:
    from topkcrawler.crawl.jobs.redisstore import RedisStore

logger = logging.getLogger(__name__)

T = TypeVar("T")

_CHECKPOINT_SECONDS = 0.25


class DurableScheduler(BaseScheduler):
    """Orders requests as FairQueue does, but keeps them in a RequestStore.

    A request is done when the engine lets go of it, which is after its callback's requests were scheduled and
    its items passed the pipelines and feeds. So a kill repeats a few requests, and loses none.
    """

    def __init__(self, crawler: Crawler, store: RequestStore) -> None:
        self._crawler = crawler
        self._store = store
        self._broken = False
        self._held: dict[Request, int] = {}
        self._failed: set[Request] = set()
        self._unreadable: list[int] = []
        self._refundable: Counter[str] = Counter()
        self._unstorable: deque[Request] = deque()
        self._unstorable_seen: set[bytes] = set()
        self._timer = create_looping_call(self._tick)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        assert crawler.spider
        try:
            return cls(crawler, cls._open_store(crawler, crawler.spider))
        except TopKError:
            compat.abandon_opening(crawler.engine)
            raise

    @staticmethod
    def _open_store(crawler: Crawler, spider: Spider) -> RequestStore:
        return SqliteStore(Path(crawler.settings["JOBDIR"]), spider.name)

    def open(self, spider: Spider) -> None:
        self._spider = spider
        spider.state = self._store.state  # type: ignore[attr-defined]
        self._timer.start(_CHECKPOINT_SECONDS, now=False)

    def close(self, reason: str) -> None:
        if self._timer.running:
            self._timer.stop()
        self._checkpoint()
        with suppress(StoreError):
            self._store.close()
        if postponed := self._crawler.stats.get_value("topk/job/postponed"):
            logger.info("%s pages could not be read. Run the job again to retry them.", f"{postponed:,}")

    def __len__(self) -> int:
        return max(len(self._store) - len(self._held), 0) + len(self._unstorable)

    def has_pending_requests(self) -> bool:
        self._checkpoint()
        return bool(self._ask(self._store.unfinished) or self._broken or self._unstorable)

    def enqueue_request(self, request: Request) -> bool:
        fingerprint = (
            None if request.dont_filter else self._crawler.request_fingerprinter.fingerprint(request)
        )
        try:
            payload = dump_request(request, self._spider)
        except ValueError as error:
            added = self._keep_in_memory(request, fingerprint, error)
        else:
            server = self._crawler.engine.downloader.get_slot_key(request)
            entry = Entry(payload, fingerprint, server, request.priority, self._is_paced(request, server))
            added = bool(self._ask(self._store.add, entry))
        self._crawler.stats.inc_value("scheduler/enqueued" if added else "dupefilter/filtered")
        return added

    def next_request(self) -> Request | None:
        request = self._unstorable.popleft() if self._unstorable else None
        while request is None and (taken := self._take()):
            ticket, payload = taken
            try:
                request = load_request(payload, self._spider)
                self._held[request] = ticket
            except ValueError as error:
                logger.error("A stored request is left for the next run, since %s.", error)
                self._unreadable.append(ticket)
        if request is not None:
            self._crawler.stats.inc_value("scheduler/dequeued")
        return request

    def postpone(self, request: Request) -> None:
        """Keep a request that failed for the job's next run."""
        if request in self._held and request not in self._failed:
            self._failed.add(request)
            self._crawler.stats.inc_value("topk/job/postponed")

    def spend(self, site: str, budget: int) -> int:
        """As the store's, so that budgets hold over all of a job's runs and workers."""
        spent = self._ask(self._store.spend, site, budget)
        self._refundable[site] += bool(spent)
        return 1 if spent is None else spent

    def _take(self) -> tuple[int, str] | None:
        if fatal_error(self._crawler):
            return None
        return self._ask(self._store.take, busy_servers(self._crawler))

    def _keep_in_memory(self, request: Request, fingerprint: bytes | None, error: ValueError) -> bool:
        if fingerprint in self._unstorable_seen:
            return False
        if not self._crawler.stats.get_value("scheduler/unserializable"):
            logger.warning("A kill would lose the request for %s, and others like it: %s", request.url, error)
        self._crawler.stats.inc_value("scheduler/unserializable")
        self._unstorable.append(request)
        if fingerprint:
            self._unstorable_seen.add(fingerprint)
        return True

    def _tick(self) -> None:
        self._checkpoint()
        # Other workers add requests too, and the engine would look for them only every five seconds.
        compat.wake(self._crawler.engine)

    def _checkpoint(self) -> None:
        self._ask(lambda: self._store.checkpoint(self._progress()))

    def _progress(self) -> Progress:
        paced = self._paced_servers()
        in_progress = compat.requests_in_progress(self._crawler.engine)
        ended: set[Request] = set()
        # After a failure, a list may have been dropped on its way to a feed or the library.
        if in_progress is not None and not fatal_error(self._crawler):
            ended = self._held.keys() - in_progress
        done = [self._held.pop(request) for request in ended - self._failed]
        postponed = [self._held.pop(request) for request in ended & self._failed] + self._unreadable
        self._failed -= ended
        self._unreadable = []
        self._refundable &= Counter(request.meta.get(Meta.SITE, "") for request in self._held)
        return Progress(done, postponed, list(self._held.values()), self._refundable, paced)

    def _paced_servers(self) -> dict[str, float]:
        downloader = self._crawler.engine.downloader
        waits = {}
        for request in self._held:
            server = downloader.get_slot_key(request)
            if self._is_paced(request, server):
                slot = downloader.slots.get(server)
                waits[server] = compat.seconds_until_next_request(slot) if slot else 0
        return waits

    def _is_paced(self, request: Request, server: str) -> bool:
        if not request.url.startswith("http"):
            return False
        slot = self._crawler.engine.downloader.slots.get(server)
        return bool(slot and slot.delay) or not is_loopback(host_of(request.url))

    def _ask(self, method: Callable[..., T], *args: object) -> T | None:
        """Call the store. None once it has failed, which stops the crawl."""
        try:
            return None if self._broken else method(*args)
        except StoreError as error:
            self._broken = True
            stop(self._crawler, str(error))
            return None


class SharedScheduler(DurableScheduler):
    """The same, with its requests in Redis. It is the crawl's FeedRegistry too."""

    _store: "RedisStore"

    @staticmethod
    def _open_store(crawler: Crawler, spider: Spider) -> RequestStore:
        from topkcrawler.crawl.jobs.redisstore import RedisStore

        return RedisStore(crawler.settings["TOPK_REDIS_URL"], crawler.settings, spider.name)

    def is_new_feed(self, path: Path) -> bool:
        return bool(self._ask(self._store.is_new_feed, path))


def durable_scheduler(crawler: Crawler) -> DurableScheduler | None:
    """The crawl's scheduler, if it is one. Scrapy's metaclass makes `isinstance` true of any scheduler."""
    scheduler: Any = crawler.engine.scheduler
    return scheduler if DurableScheduler in type(scheduler).__mro__ else None
