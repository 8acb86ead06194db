"""The requests that stand for saved pages, and their responses."""

from urllib.parse import urlsplit

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import HtmlResponse, Response
from scrapy.utils.datatypes import LocalCache

from topkcrawler.crawl.archives.captures import Capture, Place
from topkcrawler.crawl.archives.entries import SavedEntry, capture_at
from topkcrawler.crawl.archives.files import SavedFile, path_of
from topkcrawler.crawl.meta import Meta
from topkcrawler.crawl.page_results import Skip
from topkcrawler.crawl.shared import once_per_crawler
from topkcrawler.outcomes import CUT_OFF

_READ_AHEAD = 64


class SavedRequests:
    def __init__(self) -> None:
        # Finding a record means unzipping it, so it is kept for the request that follows at once.
        self._read_ahead: LocalCache[str, Capture] = LocalCache(_READ_AHEAD)

    def address(self, entry: SavedEntry) -> str:
        """The URL by which to request the entry, which any process that sees the file can answer."""
        if entry.place is None or entry.capture is None:
            return entry.url
        url = f"{entry.file.url}?record={entry.place.offset}-{entry.place.position}"
        self._read_ahead[url] = entry.capture
        return url

    def respond(self, request: Request) -> Response:
        if Meta.BATCH in request.meta:
            return Response(request.url)
        file = SavedFile.at(path_of(request.url))
        if not (record := urlsplit(request.url).query.removeprefix("record=")):
            return HtmlResponse(request.url, body=file.read())
        capture = self._read_ahead.pop(request.url, None) or capture_at(
            file, Place(*map(int, record.split("-")))
        )
        if capture is None:
            raise Skip("damaged", "The archive has changed since the job began.")
        request.meta.update({Meta.FETCHED_AT: capture.fetched_at, Meta.TARGET: capture.url})
        return response_of(capture)


def response_of(capture: Capture) -> Response:
    """Raises LimitError."""
    headers = {"Content-Type": capture.content_type} if capture.content_type else {}
    body, whole = capture.body()
    return HtmlResponse(capture.url, body=body, headers=headers, flags=[] if whole else [CUT_OFF])


@once_per_crawler
def saved_requests_for(crawler: Crawler) -> SavedRequests:
    return SavedRequests()
