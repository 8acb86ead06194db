"""Ends the pages in whose place a bot check or a consent wall stands."""

from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.http.request import NO_CALLBACK

from topkcrawler.crawl.downloads.walls import wall_at, wall_in
from topkcrawler.crawl.spider import ListSpider
from topkcrawler.page.addresses import absolute_url


class BlockedPages:
    """It sees a response before the retries and the gate do. A robots.txt is judged by its status alone."""

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        ListSpider.of(crawler)
        return cls()

    def process_response(self, request: Request, response: Response) -> Response:
        if request.callback is not NO_CALLBACK and (wall := wall_in(response)):
            raise wall
        return response


class BlockedRedirects:
    """Ends a page that redirects to a wall, so that a resumed job asks for the page and not for the wall."""

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        ListSpider.of(crawler)
        return cls()

    def process_response(self, request: Request, response: Response) -> Response:
        if 300 <= response.status < 400 and request.callback is not NO_CALLBACK:
            target = absolute_url((response.headers.get("Location") or b"").decode("latin-1"), request.url)
            if (
                target
                and not wall_at(request.url, response.status)
                and (wall := wall_at(target, response.status))
            ):
                raise wall
        return response
