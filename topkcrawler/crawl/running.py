"""Runs a spider on behalf of a command that prints its own result."""

from typing import Any

from scrapy import Spider
from scrapy.crawler import AsyncCrawlerProcess, Crawler
from scrapy.settings import SETTINGS_PRIORITIES, Settings


def run_quietly(spider: type[Spider], settings: Settings, *args: Any, **kwargs: Any) -> Crawler:
    """Log only warnings, unless the command line sets a level. Raises what kept the crawl from starting."""
    if settings.getpriority("LOG_LEVEL") != SETTINGS_PRIORITIES["cmdline"]:
        settings.setdict({"LOG_LEVEL": "WARNING", "LOG_FORMAT": "%(message)s"}, priority="cmdline")
    process = AsyncCrawlerProcess(settings)
    crawler = process.create_crawler(spider)
    crawl = process.crawl(crawler, *args, **kwargs)
    process.start()
    if crawl.done() and not crawl.cancelled() and (error := crawl.exception()):
        raise error
    return crawler
