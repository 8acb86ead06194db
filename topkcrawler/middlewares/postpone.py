"""Switches on what a crawl with JOBDIR or TOPK_REDIS_URL needs. docs/scale.md describes both."""

from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest
from scrapy.extensions.spiderstate import SpiderState
from scrapy.http import Response
from scrapy.settings import Settings

from topkcrawler.crawl.jobs import redis_url
from topkcrawler.crawl.jobs.scheduler import DurableScheduler, SharedScheduler
from topkcrawler.crawl.meta import is_seed
from topkcrawler.crawl.outcomes import UNREACHED_CAUSES, as_skip


class JobsAddon:
    def update_settings(self, settings: Settings) -> None:
        if url := redis_url(settings):
            settings.set("TOPK_REDIS_URL", url, "project")
        if settings["TOPK_REDIS_URL"] or settings["JOBDIR"]:
            settings.set(
                "SCHEDULER", SharedScheduler if settings["TOPK_REDIS_URL"] else DurableScheduler, "addon"
            )
            settings.setdefault_in_component_priority_dict("DOWNLOADER_MIDDLEWARES", PostponeFailures, 10)
            # It keeps the spider's state in a pickle, which a kill can tear. The journal keeps it instead.
            settings.set_in_component_priority_dict("EXTENSIONS", SpiderState, None)


class PostponeFailures:
    """A downloader middleware. Without it, an hour's outage would use up a job's whole queue.

    It is the last to see a failure, so it sees only those that no retry mended.
    """

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._passing_statuses = {int(status) for status in crawler.settings.getlist("RETRY_HTTP_CODES")}

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def process_response(self, request: Request, response: Response) -> Response:
        if response.status in self._passing_statuses:
            self._postpone(request)
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        if skip := as_skip(exception):
            if skip.cause == "wait" or (is_seed(request) and skip.cause in UNREACHED_CAUSES):
                self._postpone(request)
        elif not isinstance(exception, IgnoreRequest):
            self._postpone(request)

    def _postpone(self, request: Request) -> None:
        if isinstance(scheduler := self._crawler.engine.scheduler, DurableScheduler):
            scheduler.postpone(request)
