"""The requests that stand for saved pages, and their responses."""

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import HtmlResponse, Response
from scrapy.utils.datatypes import LocalCache

from topkcrawler.crawl.archives.saved import SavedEntry, read_file
from topkcrawler.crawl.archives.warc import Capture, Place, read_capture
from topkcrawler.crawl.meta import Meta
from topkcrawler.crawl.outcomes import Skip
from topkcrawler.crawl.seeds.sources import is_warc, path_of
from topkcrawler.crawl.shared import once_per_crawler

_READ_AHEAD = 64


class SavedRequests:
    def __init__(self) -> None:
        # Finding a record means unzipping it, so it is kept for the request that follows at once.
        self._read_ahead: LocalCache[str, Capture] = LocalCache(_READ_AHEAD)

    def address(self, entry: SavedEntry) -> str:
        """The URL by which to request the entry, which any process that sees the file can answer."""
        if entry.place is None or entry.capture is None:
            return entry.url
        url = f"{entry.path.as_uri()}?record={entry.place.offset}-{entry.place.position}"
        self._read_ahead[url] = entry.capture
        return url

    def respond(self, request: Request) -> Response:
        path = path_of(request.url)
        if not is_warc(path):
            return HtmlResponse(request.url, body=read_file(path))
        place = Place(*map(int, request.url.rpartition("=")[2].split("-")))
        capture = self._read_ahead.pop(request.url, None) or read_capture(path, place)
        if capture is None:
            raise Skip("damaged", "The WARC file has changed since the job began.")
        request.meta.update({Meta.FETCHED_AT: capture.fetched_at, Meta.TARGET: capture.url})
        headers = {"Content-Type": capture.content_type} if capture.content_type else {}
        return HtmlResponse(capture.url, body=capture.body(), headers=headers)


@once_per_crawler
def saved_requests_for(crawler: Crawler) -> SavedRequests:
    return SavedRequests()
