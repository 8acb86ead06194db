"""The spider that live.py runs in a process of its own. It reads the addresses from standard input."""

import sys
from typing import Any, Self

from scrapy.crawler import Crawler

from topkcrawler.crawl.seeds.websearch import result_seeds
from topkcrawler.crawl.spider import ListSpider


class ResultsSpider(ListSpider):
    """Unlike `-a seeds=`, it does not take the addresses for the user's own, so the address guard holds."""

    name = "results"
    depth = 0

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        spider = super().from_crawler(crawler, *args, **kwargs)
        spider.seeds.urls += result_seeds(sys.stdin.read().splitlines(), crawler.settings)
        return spider
