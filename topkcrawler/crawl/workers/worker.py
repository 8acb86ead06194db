"""A worker process. It ends when its standard input does, and so never outlives the crawl."""

import asyncio
import gc
import logging
import os
from collections import Counter, defaultdict
from collections.abc import AsyncIterator, Sequence
from dataclasses import replace
from logging.handlers import QueueHandler
from typing import Any, Self

from scrapy import Request, signals
from scrapy.crawler import AsyncCrawlerProcess, Crawler
from scrapy.http import Response
from scrapy.settings import Settings
from twisted.python.failure import Failure

from topkcrawler.crawl.downloads.failures import explained, unexpected
from topkcrawler.crawl.outcomes import ERRORS, Outcome, PageResult, page_ended, result_of
from topkcrawler.crawl.site import SiteSpider
from topkcrawler.crawl.workers.batches import entries_of
from topkcrawler.crawl.workers.messages import Channel, Reply, Setup, Task
from topkcrawler.fatal import fatal_error
from topkcrawler.items import TopKList

# Pages that wait for the browser must not keep the others from the processor.
_PAGES_AT_A_TIME = 16


class WorkerSpider(SiteSpider):
    """Takes each page through the engine's parts itself, since the engine does not say when one is done."""

    name = "worker"

    _channel: Channel
    _results: defaultdict[Request | None, list[PageResult]]
    _records: dict[Request | None, TopKList]
    _told: Counter[str]

    @classmethod
    def from_crawler(cls, crawler: Crawler, channel: Channel) -> Self:
        spider = super().from_crawler(crawler)
        spider._channel, spider._results, spider._records = channel, defaultdict(list), {}
        spider._told = Counter()
        crawler.signals.connect(spider._page_ended, page_ended)
        crawler.signals.connect(spider._scraped, signals.item_scraped)
        crawler.signals.connect(spider._item_failed, signals.item_error)
        return spider

    def own_seeds(self) -> Sequence[str]:
        return ()

    async def start(self) -> AsyncIterator[Request]:
        gc.freeze()
        tasks: asyncio.Queue[Task | None] = asyncio.Queue()
        self._channel.listen(tasks.put_nowait)
        room = asyncio.Semaphore(_PAGES_AT_A_TIME)
        async with asyncio.TaskGroup() as group:
            while task := await tasks.get():
                pages = []
                async for request in self.saved_requests(entries_of(task.batch)):
                    await room.acquire()
                    pages.append(page := group.create_task(self._read(request)))
                    page.add_done_callback(lambda _: room.release())
                group.create_task(self._reply(task.number, pages))
        return
        yield

    async def _read(self, request: Request) -> list[tuple[PageResult, TopKList | None]]:
        engine = self.crawler.engine
        try:
            response = await engine.download_async(request)
        except Exception as error:
            self.end_page(request, explained(error))
        else:
            request = response.request or request
            try:
                async for item in self.parse(response):
                    await engine.scraper.start_itemproc_async(item, response=response)
            except Exception as error:
                self.logger.exception("Error while reading %s", response.url)
                self._failed(error, response)
        record = self._records.pop(request, None)
        results = self._results.pop(request, [])
        return [(result, record if result.outcome is Outcome.EXTRACTED else None) for result in results]

    async def _reply(
        self, number: int, pages: list[asyncio.Task[list[tuple[PageResult, TopKList | None]]]]
    ) -> None:
        reply = Reply(number, [result for page in pages for result in await page])
        reply.results += [(result, None) for result in self._results.pop(None, [])]
        stats = self.crawler.stats.get_stats()
        counted = Counter({name: count for name, count in stats.items() if name.startswith("topk/")})
        reply.stats, self._told = counted - self._told, counted
        reply.fatal_error = fatal_error(self.crawler)
        self._channel.send(reply)

    def _page_ended(self, result: PageResult) -> None:
        self._results[result.request].append(replace(result, request=None))

    def _scraped(self, item: TopKList, response: Response) -> None:
        self._records[response.request] = item

    def _item_failed(self, failure: Failure, response: Response) -> None:
        assert failure.value is not None
        self._failed(failure.value, response)

    def _failed(self, error: BaseException, response: Response) -> None:
        self.crawler.stats.inc_value(ERRORS)
        self._page_ended(result_of(response.url, unexpected(error), response.request))


class _LogToCrawl(QueueHandler):
    def __init__(self, channel: Channel, level: int | str) -> None:
        logging.Handler.__init__(self, level)
        self._channel = channel

    def filter(self, record: logging.LogRecord) -> bool:
        """The crawl logs Scrapy's comings and goings itself, and the error that ends a worker."""
        if record.name.startswith("scrapy."):
            return record.levelno >= logging.WARNING
        return record.name != fatal_error.__module__

    def enqueue(self, record: logging.LogRecord) -> None:
        fields: dict[str, Any] = {
            name: getattr(record, name) for name in ("name", "levelno", "levelname", "msg")
        }
        self._channel.send(logging.makeLogRecord(fields))


def main() -> None:
    # Whatever a library prints must not end up among the messages.
    channel = Channel(os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb"))
    os.dup2(2, 1)
    setup: Setup | None = channel.receive()
    if setup is None:
        return
    settings = Settings()
    settings.setmodule("topkcrawler.settings")
    settings.setdict(setup.settings | {"LOG_INSTALL_ROOT_HANDLER": False}, "cmdline")
    process = AsyncCrawlerProcess(settings)
    logging.root.setLevel(logging.NOTSET)
    logging.root.addHandler(_LogToCrawl(channel, settings["LOG_LEVEL"]))
    crawler = process.create_crawler(type("Worker", (WorkerSpider,), setup.attributes))
    crawl = process.crawl(crawler, channel)
    process.start(install_signal_handlers=False)
    error = crawl.exception() if crawl.done() and not crawl.cancelled() else None
    if problem := fatal_error(crawler) or (error and f"A worker process failed: {error}"):
        channel.send(problem)
    channel.close()


if __name__ == "__main__":
    main()
