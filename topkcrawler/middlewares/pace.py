"""Obeys robots.txt, Crawl-delay and Retry-After, on top of AutoThrottle."""

import logging
import time
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from scrapy import Request, signals
from scrapy.core.downloader import Slot
from scrapy.crawler import Crawler
from scrapy.http import Response

from topkcrawler import compat
from topkcrawler.crawl.downloads.hosts import host_of, is_loopback, server_of
from topkcrawler.crawl.frontier.robots import robots_for
from topkcrawler.crawl.meta import Meta
from topkcrawler.crawl.page_results import Skip
from topkcrawler.crawl.shared import Component

logger = logging.getLogger(__name__)

LONGEST_WAIT = 600
"""In seconds. A server that asks for more is left alone, and the crawl goes on without it."""

# Scrapy ignores `lastseen` for a slot whose delay is zero.
_LEAST_DELAY = 1e-6


class Pace(Component):
    """A downloader middleware that sets the delay of each server's download slot."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._own_delay = crawler.settings.getfloat("DOWNLOAD_DELAY")
        self._own_slots = crawler.settings.getdict("DOWNLOAD_SLOTS")
        self._closed_until: dict[str, float] = {}
        # These run after AutoThrottle's handler, since extensions are built before middlewares.
        crawler.signals.connect(self._set_delay, signals.request_reached_downloader)
        crawler.signals.connect(self._downloaded, signals.response_downloaded)

    def process_request(self, request: Request) -> None:
        if not request.url.startswith("http"):
            return
        server = server_of(request.url)
        if self._closed_until.get(server, 0) > time.monotonic():
            raise Skip("wait")
        # A redirect inherits the slot of the server that sent it.
        if "download_slot" not in request.meta or "redirect_urls" in request.meta:
            request.meta["download_slot"] = server

    def _slot(self, request: Request) -> Slot | None:
        return self.crawler.engine.downloader.slots.get(request.meta.get("download_slot", ""))

    def _set_delay(self, request: Request) -> None:
        if (slot := self._slot(request)) is None:
            return
        if is_loopback(host_of(request.url)) and request.meta["download_slot"] not in self._own_slots:
            slot.delay = self._own_delay or (_LEAST_DELAY if compat.is_paused(slot) else 0)
        if crawl_delay := request.meta.get(Meta.CRAWL_DELAY):
            slot.delay = max(slot.delay, crawl_delay)
            slot.jitter = 0

    def _downloaded(self, request: Request, response: Response) -> None:
        self._set_delay(request)
        slot = self._slot(request)
        if slot is None or response.status not in (429, 503):
            return
        wait = retry_after(response)
        if wait is None and response.status == 429:
            wait = 2.0 ** request.meta.get("retry_times", 0)
        if not wait:
            return
        server = server_of(request.url)
        if wait > LONGEST_WAIT:
            logger.warning(
                "%s asks for a wait of %s seconds, so its pages are skipped.", server, f"{wait:,.0f}"
            )
            self._closed_until[server] = time.monotonic() + wait
            return
        logger.info("%s answered with HTTP %d. Waiting %.0f s.", server, response.status, wait)
        compat.pause(slot, wait)
        slot.delay = max(slot.delay, _LEAST_DELAY)


def retry_after(response: Response) -> float | None:
    """The seconds that the header asks for, as a number or a date."""
    value = (response.headers.get("Retry-After") or b"").decode("latin-1").strip()
    if value.replace(".", "", 1).isdecimal():
        return float(value)
    try:
        moment = parsedate_to_datetime(value)
    except (ValueError, OverflowError):
        return None
    return max(0.0, (moment.replace(tzinfo=moment.tzinfo or UTC) - datetime.now(UTC)).total_seconds())


class Robots(Component):
    """In place of Scrapy's, which knows no Crawl-delay, and allows all where the file is unreachable."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._obey = crawler.settings.getbool("ROBOTSTXT_OBEY")
        self._files = robots_for(crawler)

    async def process_request(self, request: Request) -> None:
        if not self._obey or request.meta.get("dont_obey_robotstxt") or not request.url.startswith("http"):
            return
        rules = await self._files.rules(request)
        if not rules.allows(request.url):
            self.crawler.stats.inc_value("robotstxt/forbidden")
            raise Skip("robots")
        if delay := rules.crawl_delay:
            if delay > LONGEST_WAIT:
                raise Skip("wait", f"Its robots.txt asks for {delay:,.0f} seconds between requests.")
            request.meta[Meta.CRAWL_DELAY] = delay
