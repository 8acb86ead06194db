"""The pool of worker processes, and how many of them a crawl may use."""

import asyncio
import logging
import os
from collections import deque
from collections.abc import Sequence
from concurrent.futures import BrokenExecutor, Future
from multiprocessing import Pipe
from pathlib import Path

from scrapy import Spider, signals
from scrapy.crawler import Crawler
from scrapy.settings import BaseSettings
from scrapy.utils.misc import load_object
from scrapy.utils.python import global_object_name

from topkcrawler.crawl.frontier.page_links import UrlFilter
from topkcrawler.crawl.jobs import redis_url
from topkcrawler.crawl.library_opener import library_opener
from topkcrawler.crawl.render.renderer import renderer_for
from topkcrawler.crawl.seeds.arguments import Shard
from topkcrawler.crawl.shared import extractor_options
from topkcrawler.crawl.workers.batches import Batch, useful_workers
from topkcrawler.crawl.workers.worker import BatchResult, read_batch, start_worker
from topkcrawler.errors import InputError
from topkcrawler.fatal import stop

# For each worker: the batches that may be unread, and those that may wait for a slower one before them.
_MOST_UNREAD, _MOST_WAITING = 3, 50
_DIED = "A worker process died, perhaps for lack of memory. Run again with a lower TOPK_PROCESSES."
# Each would otherwise start a thread for every core.
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")

logger = logging.getLogger(__name__)

_LAST_STAGE = "topkcrawler.pipelines.ContentPipeline"
_COUNTING_PAGES = ("PAGECOUNT", "PAGECOUNT_NO_ITEM", "ITEMCOUNT", "ERRORCOUNT")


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


def processes_asked(settings: BaseSettings) -> int | None:
    """TOPK_PROCESSES, or None for "auto". Raises InputError."""
    text = str(settings.get("TOPK_PROCESSES", "auto")).strip().lower()
    if text != "auto" and not (text.isdecimal() and int(text) > 0):
        raise InputError(f"TOPK_PROCESSES must be auto or a whole number from 1, not {text!r}.")
    return None if text == "auto" else int(text)


def worker_count(spider: Spider, saved: Sequence[Path], shard: Shard) -> int:
    """The number of processes that read the saved pages. With 1, that is the crawl's own."""
    if not saved:
        return 1
    from loky import cpu_count

    asked = processes_asked(spider.settings)
    count = asked or useful_workers(saved, cpu_count())
    if count > 1 and (reason := _why_no_workers(spider, shard)):
        level = logging.WARNING if asked else logging.INFO
        logger.log(level, "The saved pages are read by one process, since %s.", reason)
        return 1
    return max(count, 1)


def _why_no_workers(spider: Spider, shard: Shard) -> str | None:
    settings = spider.settings
    if shard.parts > 1 or redis_url(settings):
        return "it is one of several already"
    if renderer_for(spider.crawler).renders_first:
        return "each is shown in the browser"
    if settings.get("TOPK_LLM_URL", os.environ.get("TOPK_LLM_URL")):
        return "it counts the questions to the language model"
    for name in _COUNTING_PAGES:
        if settings.getint(f"CLOSESPIDER_{name}"):
            return f"CLOSESPIDER_{name} is set"
    for name in ("parse", "parse_page", "wants"):
        if getattr(spider, name).__module__ != "topkcrawler.crawl.spider":
            return f"the spider's own {name}() must see each"
    pipelines = _enabled(settings, "ITEM_PIPELINES")
    last = pipelines.get(global_object_name(load_object(_LAST_STAGE)), float("inf"))
    components = [path for path, order in pipelines.items() if order <= last]
    for name in ("DOWNLOADER_MIDDLEWARES", "SPIDER_MIDDLEWARES", "EXTENSIONS"):
        components += _enabled(settings, name)
    own = next((path for path in components if not _is_built_in(path)), None)
    return own and f"{own} must see each"


def _enabled(settings: BaseSettings, name: str) -> dict[str, float]:
    """The orders of a setting's components, by the paths at which they are defined."""
    entries = settings.getdict(name).items()
    return {global_object_name(load_object(key)): order for key, order in entries if order is not None}


def _is_built_in(path: str) -> bool:
    return path.startswith(("scrapy.", "topkcrawler.")) and not path.startswith("topkcrawler.spiders.")
