"""Keeps the requests that failed for a job's next run."""

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response

from topkcrawler.crawl.downloads.failures import NOT_RENDERED, outcome_for_error
from topkcrawler.crawl.jobs.scheduler import durable_scheduler
from topkcrawler.crawl.meta import Meta, is_seed
from topkcrawler.crawl.page_results import UNREACHED_CAUSES, PageResult, page_ended
from topkcrawler.crawl.shared import Component


class PostponeFailures(Component):
    """Keeps failed requests in the job, so that an outage does not use up its whole queue.

    It is the last downloader middleware to see a failure, so it sees only those that no retry mended.
    """

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        if not (crawler.settings["JOBDIR"] or crawler.settings["TOPK_REDIS_URL"]):
            raise NotConfigured
        self._passing_statuses = {int(status) for status in crawler.settings.getlist("RETRY_HTTP_CODES")}
        crawler.signals.connect(self._page_ended, page_ended)

    def process_response(self, request: Request, response: Response) -> Response:
        if response.status in self._passing_statuses:
            self._postpone(request)
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        end = outcome_for_error(exception)
        unreached = end.cause == "wait" or (is_seed(request) and end.cause in UNREACHED_CAUSES)
        if end.outcome.is_unread or unreached:
            self._postpone(request)

    def _page_ended(self, result: PageResult) -> None:
        """For a page that came, but was blocked, cut off or not rendered. A file would be the same again."""
        request = result.request
        if (
            request is None
            or result.incidental
            or not result.outcome.is_unread
            or result.cause.startswith("HTTP")
        ):
            return
        if result.cause == NOT_RENDERED or not request.meta.get(Meta.SAVED):
            self._postpone(request)

    def _postpone(self, request: Request) -> None:
        if (scheduler := durable_scheduler(self.crawler)) is not None:
            scheduler.postpone(request)
