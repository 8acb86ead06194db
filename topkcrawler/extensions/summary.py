"""The summary at the end of a crawl, and the verdict on its seeds."""

import logging
import time
from collections.abc import Mapping
from typing import Any, Self

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured

from topkcrawler.crawl.meta import is_seed
from topkcrawler.crawl.outcomes import FAILED, SKIP_CAUSES, SKIPPED
from topkcrawler.crawl.responses import DROPPED_BY_TITLE, FETCHED
from topkcrawler.crawl.spider import SEEDS_FAILED, SEEDS_STARTED, ListSpider
from topkcrawler.fatal import fail

logger = logging.getLogger(__name__)

EXTRACTED = "topk/extracted"
_PIPELINE_LIMIT = "topk/limit/"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def summarise(stats: Mapping[str, Any]) -> list[str]:
    lines = [
        f"{counted(stats.get(FETCHED, 0), 'page')} fetched: "
        f"{stats.get(DROPPED_BY_TITLE, 0):,} dropped by title, "
        f"{stats.get('topk/no_list', 0):,} without a list, {stats.get(EXTRACTED, 0):,} extracted"
        + (f", {repeats:,} repeating a list" if (repeats := stats.get("topk/duplicate")) else "")
    ]
    skipped = {
        wording: count
        for cause, wording in SKIP_CAUSES.items()
        if (count := stats.get(SKIPPED + cause, 0) + stats.get(_PIPELINE_LIMIT + cause, 0))
    }
    failed = {name.removeprefix(FAILED): count for name, count in stats.items() if name.startswith(FAILED)}
    if skipped:
        causes = ", ".join(f"{count:,} {cause}" for cause, count in skipped.items())
        lines.append(f"{sum(skipped.values()):,} skipped: {causes}")
    if failed:
        causes = ", ".join(
            f"{cause} ({failed[cause]:,})" for cause in sorted(failed, key=lambda c: -failed[c])
        )
        lines.append(f"{sum(failed.values()):,} failed: {causes}")
    if errors := stats.get("spider_exceptions/count", 0) + stats.get("topk/errors", 0):
        lines.append(f"{errors:,} ended in an unexpected error, logged above")
    return lines


class Summary:
    """An extension. It also fails the crawl where every seed failed."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._started = time.monotonic()
        self._merged_seeds = 0
        crawler.signals.connect(self._item_failed, signals.item_error)
        crawler.signals.connect(self._request_dropped, signals.request_dropped)
        crawler.signals.connect(self._judge_seeds, signals.spider_closed)
        crawler.signals.connect(self._tell, signals.engine_stopped)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if not isinstance(crawler.spider, ListSpider):
            raise NotConfigured
        return cls(crawler)

    def _item_failed(self) -> None:
        self._crawler.stats.inc_value("topk/errors")

    def _request_dropped(self, request: Request) -> None:
        # A seed that is redirected to another shares that one's fate.
        self._merged_seeds += is_seed(request) and "redirect_urls" in request.meta

    def _judge_seeds(self) -> None:
        stats = self._crawler.stats
        failed, started = stats.get_value(SEEDS_FAILED, 0), stats.get_value(SEEDS_STARTED, 0)
        if failed and failed + self._merged_seeds >= started:
            causes = [name.removeprefix(FAILED) for name in stats.get_stats() if name.startswith(FAILED)]
            causes += [wording for cause, wording in SKIP_CAUSES.items() if stats.get_value(SKIPPED + cause)]
            fail(self._crawler, f"Every seed failed ({', '.join(causes)}). Check the seeds and the network.")

    def _tell(self) -> None:
        first, *rest = summarise(self._crawler.stats.get_stats())
        logger.info("Summary after %.0f s: %s.", time.monotonic() - self._started, first)
        for line in rest:
            logger.info("%s.", line)
