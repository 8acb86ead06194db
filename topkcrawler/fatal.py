"""The error that makes a crawl fail. The project's commands end with its message and status 1."""

import logging

from scrapy.crawler import Crawler
from scrapy.utils.defer import deferred_from_coro

logger = logging.getLogger(__name__)

STOPPED = "write_error"
"""The reason for which `stop` closes the spider."""


def fatal_error(crawler: Crawler) -> str | None:
    """Why the crawl has failed, if it has. From then on, no request of a job counts as done."""
    return vars(crawler).get("_topk_error")


def fail(crawler: Crawler, message: str) -> None:
    """Mark the crawl as failed. Only the first error is kept and logged, since the others follow from it."""
    if fatal_error(crawler) is None:
        vars(crawler)["_topk_error"] = message
        logger.error(message)


def stop(crawler: Crawler, message: str) -> None:
    """Mark the crawl as failed, and close its spider."""
    is_first = fatal_error(crawler) is None
    fail(crawler, message)
    if is_first and crawler.engine.running and crawler.engine.spider is not None:
        deferred_from_coro(crawler.engine.close_spider_async(reason=STOPPED))
