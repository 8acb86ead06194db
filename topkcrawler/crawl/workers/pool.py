"""The pool of worker processes, as the crawl sees it."""

import asyncio
from collections import deque
from concurrent.futures import BrokenExecutor, Future
from multiprocessing import Pipe

from scrapy import signals
from scrapy.crawler import Crawler

from topkcrawler.crawl.frontier.links import UrlFilter
from topkcrawler.crawl.render.renderer import renderer_for
from topkcrawler.crawl.review import library_opener
from topkcrawler.crawl.shared import extractor_options
from topkcrawler.crawl.workers.batches import Batch
from topkcrawler.crawl.workers.worker import BatchResult, read_batch, start_worker
from topkcrawler.fatal import stop

# For each worker: the batches that may be unread, and those that may wait for a slower one before them.
_MOST_UNREAD, _MOST_WAITING = 3, 50
_DIED = "A worker process died, perhaps for lack of memory. Run again with a lower TOPK_PROCESSES."
# Each would otherwise start a thread for every core.
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


class WorkerPool:
    def __init__(self, crawler: Crawler, size: int, url_filter: UrlFilter, hint: str | None) -> None:
        # The standard library's pool would run a user's script again in each worker, unless that is guarded.
        from loky import ProcessPoolExecutor

        self._crawler, self._size = crawler, size
        self._unread = 0
        self._turns: deque[asyncio.Event] = deque()
        pipelines = map(type, crawler.engine.scraper.itemproc.middlewares)
        steps = [pipeline.step for pipeline in pipelines if hasattr(pipeline, "step")]
        library = library_opener(crawler)
        workers_end, self._own_end = Pipe(duplex=False)
        setup = (workers_end, extractor_options(crawler.settings), steps, url_filter, hint, library)
        self._executor = ProcessPoolExecutor(size, initializer=start_worker, initargs=setup, env=_ONE_THREAD)
        crawler.stats.set_value("topk/workers", size)
        crawler.signals.connect(self._close, signals.spider_closed)

    @property
    def is_full(self) -> bool:
        return self._unread >= _MOST_UNREAD * self._size or len(self._turns) >= _MOST_WAITING * self._size

    async def read(self, batch: Batch) -> BatchResult:
        """Results come in the order of the calls, so that of two copies of a list the earlier is kept."""
        self._turns.append(turn := asyncio.Event())
        try:
            result = await self._submit(batch)
            if self._turns[0] is not turn:
                await turn.wait()
            return result
        finally:
            self._turns.remove(turn)
            if self._turns:
                self._turns[0].set()

    async def _submit(self, batch: Batch) -> BatchResult:
        self._unread += 1
        try:
            has_browser = renderer_for(self._crawler).available
            future: Future[BatchResult] = self._executor.submit(read_batch, batch, has_browser)
            return await asyncio.wrap_future(future)
        except BrokenExecutor:
            stop(self._crawler, _DIED)
        except OSError as error:
            stop(self._crawler, f"Cannot start a worker process: {error}. Set TOPK_PROCESSES=1.")
        except Exception as error:  # otherwise a job would count the batch as done
            stop(self._crawler, f"A worker process failed: {error}")
        finally:
            self._unread -= 1
        return BatchResult([], [])

    async def _close(self) -> None:
        await asyncio.to_thread(self._executor.shutdown)
