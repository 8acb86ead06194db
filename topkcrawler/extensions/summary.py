"""The summary at the end of a crawl, and the verdict on its seeds."""

import logging
import time
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from scrapy import Request, signals
from scrapy.crawler import Crawler

from topkcrawler.crawl.frontier.link_selection import MOST_UNFOLLOWED
from topkcrawler.crawl.meta import is_seed
from topkcrawler.crawl.page_results import (
    DECIDED_BY,
    ERRORS,
    LIMIT,
    SKIP_CAUSES,
    UNREACHED_CAUSES,
    UNUSABLE_CAUSES,
    PageResult,
    page_ended,
)
from topkcrawler.crawl.responses import FETCHED
from topkcrawler.crawl.spider import PASSED_OVER, SEEDS_STARTED, ListComponent
from topkcrawler.fatal import fail
from topkcrawler.library.display import counted
from topkcrawler.llm.stats import summarise_calls
from topkcrawler.outcomes import Outcome
from topkcrawler.page.addresses import site_of

logger = logging.getLogger(__name__)

SEEDS_FAILED = "topk/seeds/failed"
UNKNOWN_LANGUAGE = "topk/unknown_language/"
CHANGED_BY_SITE = "topk/changed_by_site/"
_SITES_NAMED = 5
_MANY_PAGES, _LARGE_SHARE = 100, 0.2


def causes_of(outcome: Outcome, stats: Mapping[str, Any]) -> Counter[str]:
    return _counts_under(f"{outcome.stat}/", stats)


def _counts_under(prefix: str, stats: Mapping[str, Any]) -> Counter[str]:
    return Counter({name.removeprefix(prefix): n for name, n in stats.items() if name.startswith(prefix)})


def summarise(stats: Mapping[str, Any], blocked_sites: Counter[str]) -> list[str]:
    def count(outcome: Outcome) -> int:
        return int(stats.get(outcome.stat, 0))

    lines = [
        f"{counted(stats.get(FETCHED, 0), 'page')} fetched: "
        f"{count(Outcome.DROPPED_BY_TITLE):,} dropped by title, {count(Outcome.NO_LIST):,} without a list, "
        + (f"{doubtful:,} doubtful, " if (doubtful := count(Outcome.DOUBTFUL)) else "")
        + f"{count(Outcome.EXTRACTED):,} extracted"
        + (f", {repeats:,} repeating a list" if (repeats := count(Outcome.DUPLICATE)) else "")
    ]
    unknown = _counts_under(UNKNOWN_LANGUAGE, stats)
    if unknown and unknown.total() >= min(_MANY_PAGES, _LARGE_SHARE * stats.get(FETCHED, 0)):
        lines.append(
            f"{unknown.total():,} dropped for a language whose titles cannot be read: "
            f"{_tally(unknown, _SITES_NAMED)}. Look for lists on every page with -s TOPK_GATE=False"
        )
    if changed := _counts_under(CHANGED_BY_SITE, stats):
        lines.append(
            f"Earlier decisions on their sites changed the answer for {counted(changed.total(), 'page')}: "
            f"{_tally(changed)}. Read them without that with -s TOPK_LEARN=False"
        )
    skips = causes_of(Outcome.SKIPPED, stats)
    skipped = {
        wording: number
        for cause, wording in SKIP_CAUSES.items()
        if (number := skips[cause] + stats.get(LIMIT + cause, 0))
    }
    if skipped:
        causes = ", ".join(f"{number:,} {cause}" for cause, number in skipped.items())
        lines.append(f"{sum(skipped.values()):,} skipped: {causes}")
    if blocked := causes_of(Outcome.BLOCKED, stats):
        more = len(blocked_sites) - _SITES_NAMED
        sites = _tally(blocked_sites, _SITES_NAMED) + (
            f" and {counted(more, 'other site')}" if more > 0 else ""
        )
        lines.append(f"{blocked.total():,} blocked: {_tally(blocked)}, on {sites}")
    if failed := causes_of(Outcome.FAILED, stats):
        lines.append(f"{failed.total():,} failed: {_tally(failed)}")
    passed = [counted(n, kind) for kind in ("file", "record") if (n := stats.get(f"{PASSED_OVER}{kind}s"))]
    if passed:
        lines.append(f"{' and '.join(passed)} passed over: no page to read. TOPK_REPORT says why")
    if errors := stats.get("spider_exceptions/count", 0) + stats.get(ERRORS, 0):
        lines.append(f"{errors:,} ended in an unexpected error, logged above")
    return lines + summarise_calls(stats)


def _tally(counts: Counter[str], most: int | None = None) -> str:
    return ", ".join(f"{name} ({number:,})" for name, number in counts.most_common(most))


class Summary(ListComponent):
    """An extension. It also fails the crawl where every seed failed."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._started = time.monotonic()
        self._merged_seeds = 0
        self._seed_failures: Counter[str] = Counter()
        self._blocked_sites: Counter[str] = Counter()
        crawler.signals.connect(self._page_ended, page_ended)
        crawler.signals.connect(self._item_failed, signals.item_error)
        crawler.signals.connect(self._request_dropped, signals.request_dropped)
        crawler.signals.connect(self._fail_if_every_seed_failed, signals.spider_closed)
        crawler.signals.connect(self._log_summary, signals.engine_stopped)

    def _page_ended(self, result: PageResult) -> None:
        if result.outcome is Outcome.BLOCKED and not result.incidental:
            self._blocked_sites[site_of(result.url) or "saved pages"] += 1
        if result.unknown_language:
            self.crawler.stats.inc_value(UNKNOWN_LANGUAGE + result.unknown_language)
        if result.changed_by_site and not result.incidental:
            self.crawler.stats.inc_value(CHANGED_BY_SITE + result.outcome.value)
        if result.of_seed and (
            result.outcome.is_unread or result.cause in UNREACHED_CAUSES + UNUSABLE_CAUSES
        ):
            self.crawler.stats.inc_value(SEEDS_FAILED)
            blocked = "blocked by a " * (result.outcome is Outcome.BLOCKED)
            self._seed_failures[blocked + SKIP_CAUSES.get(result.cause, result.cause)] += 1

    def _item_failed(self) -> None:
        self.crawler.stats.inc_value(ERRORS)

    def _request_dropped(self, request: Request) -> None:
        # A seed that redirects to another seed has the same outcome.
        self._merged_seeds += is_seed(request) and "redirect_urls" in request.meta

    def _fail_if_every_seed_failed(self) -> None:
        failed, started = self._seed_failures.total(), self.crawler.stats.get_value(SEEDS_STARTED, 0)
        if self.spider.needs_a_seed and failed and failed + self._merged_seeds >= started:
            causes = ", ".join(self._seed_failures)
            fail(self.crawler, f"Every seed failed ({causes}). Check the seeds and the network.")

    def _log_summary(self) -> None:
        first, *rest = summarise(self.crawler.stats.get_stats(), self._blocked_sites)
        if links := self.spider.frontier.unfollowed:
            number = (
                f"At least {MOST_UNFOLLOWED:,} links" if links >= MOST_UNFOLLOWED else counted(links, "link")
            )
            depth = self.spider.depth
            rest.append(f"{number} not followed, past depth {depth}. Go further with -a depth={depth + 1}")
        if self.crawler.stats.get_value(Outcome.DOUBTFUL.stat):
            rest.append(
                "The doubtful pages wait in the library. `topkcrawler review` lists them, "
                "and `topkcrawler review --ask` has a language model settle them"
                if self.crawler.settings.get("TOPK_LIBRARY")
                else "To decide the doubtful pages yourself, crawl with TOPK_LIBRARY"
            )
        logger.info("Summary after %.0f s: %s.", time.monotonic() - self._started, first)
        for line in rest:
            logger.info("%s.", line)
        for warning in self._warnings():
            logger.warning("%s.", warning)

    def _warnings(self) -> Iterator[str]:
        stats, job = self.crawler.stats.get_stats(), self.crawler.settings.get("JOBDIR")
        # A person's decision takes the place of the selector's list.
        has_matched = any(stats.get(DECIDED_BY + judge) for judge in ("selector", "person"))
        if self.spider.item_css and stats.get(FETCHED) and not has_matched:
            yield f"item_css ({self.spider.item_css}) matched on no page. Check it against the site's markup"
        if job and stats.get("dupefilter/filtered") and not stats.get("scheduler/dequeued"):
            yield (
                f"Nothing was fetched, since the job in {job} has finished. A job fetches a page once. "
                "To crawl again, give another JOBDIR or delete that folder"
            )
