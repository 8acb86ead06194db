"""Ends a crawl that cannot keep its results."""

import logging

from scrapy.crawler import Crawler
from scrapy.utils.defer import deferred_from_coro

logger = logging.getLogger(__name__)

STOPPED = "write_error"
"""The reason for which the spider is closed."""
FATAL = "topk/fatal"
"""The stat that makes the command fail with its message. While it is set, no request counts as done."""


def stop(crawler: Crawler, message: str) -> None:
    """Close the spider. Only the first failure is told, since the others follow from it."""
    if crawler.stats.get_value(FATAL) is None:
        crawler.stats.set_value(FATAL, message)
        logger.error(message)
        if crawler.engine.running and crawler.engine.spider is not None:
            deferred_from_coro(crawler.engine.close_spider_async(reason=STOPPED))
