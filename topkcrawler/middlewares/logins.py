"""Sends the user name and password of a seed to that seed's server, and nowhere else."""

from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response
from w3lib.http import basic_auth_header

from topkcrawler.crawl.downloads.hosts import origin_of
from topkcrawler.crawl.spider import ListSpider


class SeedLogins:
    """A downloader middleware. The header is on a request only during its download, so no queue stores it."""

    def __init__(self, headers: dict[str, bytes]) -> None:
        self._headers = headers

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        seeds = crawler.spider.seeds.urls if isinstance(crawler.spider, ListSpider) else []
        headers = {
            origin_of(seed.url): basic_auth_header(*seed.login, "utf-8") for seed in seeds if seed.login
        }
        if not headers:
            raise NotConfigured
        return cls(headers)

    def process_request(self, request: Request) -> None:
        if header := self._headers.get(origin_of(request.url)):
            request.headers["Authorization"] = header

    def process_response(self, request: Request, response: Response) -> Response:
        self._forget(request)
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        self._forget(request)

    def _forget(self, request: Request) -> None:
        if origin_of(request.url) in self._headers:
            request.headers.pop("Authorization", None)
