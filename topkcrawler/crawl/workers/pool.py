"""The worker processes, as the crawl's own process sees them."""

import asyncio
import itertools
import logging
import os
import subprocess
import sys
from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any, cast

from scrapy import Request, signals
from scrapy.crawler import Crawler

from topkcrawler.crawl.meta import Meta
from topkcrawler.crawl.outcomes import SAME_LIST, Outcome, page_ended
from topkcrawler.crawl.shared import once_per_crawler, written_lists_for
from topkcrawler.crawl.workers.messages import Channel, Reply, Setup, Task
from topkcrawler.crawl.workers.settings import processes_asked, usable_cores, worker_setup
from topkcrawler.exporters.ledger import list_key
from topkcrawler.fatal import stop
from topkcrawler.items import TopKList

if TYPE_CHECKING:
    from topkcrawler.crawl.spider import ListSpider

logger = logging.getLogger(__name__)

_BATCHES_IN_HAND = 3
# Of each worker, so many may be finished and wait for a slow one before them.
_BATCHES_AHEAD = 50
_SECONDS_TO_END = 20
_DIED = "A worker process died, perhaps for lack of memory. Run again with a lower TOPK_PROCESSES."
# Each would otherwise start a thread for every core.
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


class _Worker:
    def __init__(self, setup: Setup, logged: deque[str]) -> None:
        self.replies: dict[int, asyncio.Future[Reply]] = {}
        self._logged = logged
        self._problem: str | None = None
        # Under Scrapyd, only this process's path leads to the project's egg.
        environment = os.environ | _ONE_THREAD | {"PYTHONPATH": os.pathsep.join(sys.path)}
        self._process = process = subprocess.Popen(
            [sys.executable, "-P", "-m", "topkcrawler.crawl.workers.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=environment,
            # Ctrl-C is for the crawl, which then lets the batches in hand be finished.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        assert process.stdin
        assert process.stdout
        self._channel = Channel(process.stdout, process.stdin)
        self._channel.send(setup)
        self._channel.listen(self._take)

    def read(self, task: Task) -> "asyncio.Future[Reply]":
        self.replies[task.number] = reply = asyncio.get_running_loop().create_future()
        self._channel.send(task)
        if self._problem:
            self._take(None)
        return reply

    def close(self) -> None:
        self._channel.close()
        try:
            self._process.wait(_SECONDS_TO_END)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()

    def _take(self, message: Reply | logging.LogRecord | str | None) -> None:
        if isinstance(message, Reply):
            self.replies.pop(message.number).set_result(message)
        elif message is None or isinstance(message, str):
            self._problem = self._problem or message or _DIED
            for number in list(self.replies):
                self._take(Reply(number, fatal_error=self._problem))
        # What every worker says, such as that there is no browser, is logged once.
        elif message.getMessage() not in self._logged:
            self._logged.append(message.getMessage())
            logging.getLogger(message.name).handle(message)


class WorkerPool:
    """A worker is started when a batch finds all the others busy."""

    def __init__(self, crawler: Crawler) -> None:
        self.size = processes_asked(crawler.settings) or usable_cores()
        self._crawler = crawler
        self._workers: list[_Worker] = []
        self._numbers = itertools.count()
        self._turns: deque[asyncio.Event] = deque()
        self._logged: deque[str] = deque(maxlen=100)
        crawler.signals.connect(self._close, signals.spider_closed)

    @property
    def is_full(self) -> bool:
        in_hand = sum(len(worker.replies) for worker in self._workers)
        return in_hand >= _BATCHES_IN_HAND * self.size or len(self._turns) >= _BATCHES_AHEAD * self.size

    async def read(self, request: Request) -> list[TopKList]:
        """The new lists of the request's batch.

        Batches take turns, so that of two copies of a list the earlier is kept, whichever was read first.
        """
        self._turns.append(turn := asyncio.Event())
        try:
            reply = await self._least_busy().read(Task(next(self._numbers), request.meta[Meta.BATCH]))
            if self._turns[0] is not turn:
                await turn.wait()
            return list(self._accept(reply, request))
        except OSError as error:
            stop(self._crawler, f"Cannot start a worker process: {error}. Set TOPK_PROCESSES=1.")
            return []
        finally:
            self._turns.remove(turn)
            if self._turns:
                self._turns[0].set()

    def _least_busy(self) -> _Worker:
        if len(self._workers) < self.size and all(worker.replies for worker in self._workers):
            setup = worker_setup(cast("ListSpider", self._crawler.spider))
            self._workers.append(_Worker(setup, self._logged))
            self._crawler.stats.inc_value("topk/workers")
        return min(self._workers, key=lambda worker: len(worker.replies))

    def _accept(self, reply: Reply, request: Request) -> Iterator[TopKList]:
        if reply.fatal_error:
            stop(self._crawler, reply.fatal_error)
        stats, written = self._crawler.stats, written_lists_for(self._crawler)
        for name, count in reply.stats.items():
            stats.inc_value(name, count)
        for result, record in reply.results:
            changes: dict[str, Any] = {"request": request}
            if record and (key := list_key(record)) not in written:
                written.add(key)
                yield record
            elif record:
                # Another worker found it first.
                stats.inc_value(Outcome.EXTRACTED.stat, -1)
                stats.inc_value(Outcome.DUPLICATE.stat)
                changes |= {"outcome": Outcome.DUPLICATE, "reason": SAME_LIST}
            self._crawler.signals.send_catch_log(page_ended, result=replace(result, **changes))

    async def _close(self) -> None:
        await asyncio.gather(*(asyncio.to_thread(worker.close) for worker in self._workers))


pool_for = once_per_crawler(WorkerPool)
