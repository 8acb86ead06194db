"""Answers the requests for saved pages without the network."""

from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from topkcrawler.crawl.archives.requests import saved_requests_for
from topkcrawler.crawl.meta import Meta


class SavedPages:
    """It comes first among the downloader middlewares, so that saved pages meet no delay."""

    def __init__(self, crawler: Crawler) -> None:
        self._saved = saved_requests_for(crawler)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def process_request(self, request: Request) -> Response | None:
        return self._saved.respond(request) if request.meta.get(Meta.SAVED) else None
