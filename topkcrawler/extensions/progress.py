"""One line on a terminal that shows how the crawl is going."""

import logging
import shutil
import sys
import time
from collections.abc import Sized

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.utils.asyncio import create_looping_call

from topkcrawler.crawl.responses import FETCHED
from topkcrawler.crawl.shared import Component
from topkcrawler.extensions.summary import causes_of
from topkcrawler.library.display import counted
from topkcrawler.outcomes import Outcome

_SECONDS_BETWEEN_DRAWINGS = 0.25
_ERASE_LINE = "\r\x1b[K"


class ProgressLine(Component):
    """An extension. As a filter on the log's handlers, it erases the line before each message."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        feeds = map(str, crawler.settings.getdict("FEEDS"))
        shares_the_screen = sys.stdout.isatty() and any(feed.startswith("stdout:") for feed in feeds)
        if not sys.stderr.isatty() or shares_the_screen or not crawler.settings.getbool("LOG_ENABLED"):
            raise NotConfigured
        self._started = time.monotonic()
        self._shown = False
        self._drawing = create_looping_call(self._draw)
        crawler.signals.connect(self._start, signals.spider_opened)
        crawler.signals.connect(self._stop, signals.spider_closed)

    def filter(self, record: logging.LogRecord) -> bool:
        self._erase()
        return True

    def _start(self) -> None:
        self._started = time.monotonic()
        for handler in logging.root.handlers:
            handler.addFilter(self)
        self._drawing.start(_SECONDS_BETWEEN_DRAWINGS, now=True)

    def _stop(self) -> None:
        if self._drawing.running:
            self._drawing.stop()
        for handler in logging.root.handlers:
            handler.removeFilter(self)
        self._erase()

    def _draw(self) -> None:
        stats, scheduler = self.crawler.stats.get_stats(), self.crawler.engine.scheduler
        seconds = time.monotonic() - self._started
        fetched = stats.get(FETCHED, 0)
        unread = {kind: causes_of(kind, stats).total() for kind in (Outcome.BLOCKED, Outcome.FAILED)}
        parts = [
            f"{seconds // 60:.0f}:{int(seconds % 60):02d}",
            counted(stats.get(Outcome.EXTRACTED.stat, 0), "list"),
            f"{counted(fetched, 'page')} ({fetched / max(seconds, 1):,.1f}/s)",
            *([f"{len(scheduler):,} queued"] if isinstance(scheduler, Sized) else []),
            *(f"{count:,} {kind}" for kind, count in unread.items() if count),
        ]
        line = "  ".join(parts)[: shutil.get_terminal_size().columns - 1]
        print(_ERASE_LINE + line, end="", file=sys.stderr, flush=True)
        self._shown = True

    def _erase(self) -> None:
        if self._shown:
            print(_ERASE_LINE, end="", file=sys.stderr, flush=True)
            self._shown = False
