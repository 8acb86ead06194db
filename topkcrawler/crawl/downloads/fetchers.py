"""Fetches what a page asks for beyond itself: the further pages of its list, its styles and its scripts."""

import logging
import mimetypes
from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from scrapy import Request
from scrapy.crawler import Crawler

from topkcrawler.crawl.archives.entries import capture_of
from topkcrawler.crawl.archives.files import SavedFile, path_of
from topkcrawler.crawl.downloads.failures import failure, http_failure, outcome_for_error
from topkcrawler.crawl.meta import Meta, inherited_proxy
from topkcrawler.crawl.page_results import PageEnded, Skip
from topkcrawler.crawl.responses import content_type_of, defect_of
from topkcrawler.errors import TopKError
from topkcrawler.flow.needs import FetchPage, Need
from topkcrawler.outcomes import CUT_OFF, Ending
from topkcrawler.page.addresses import is_web_url, site_of
from topkcrawler.page.document import Page

logger = logging.getLogger(__name__)


class Fetched(NamedTuple):
    url: str
    """The address after any redirects."""
    body: bytes
    content_type: str | None

    def page(self) -> Page:
        """Raises LimitError or UnreadablePageError."""
        return Page(self.body, self.url, self.content_type)


class Fetcher(ABC):
    """What one page may reach."""

    is_live = False
    """Whether it asks the network."""

    @abstractmethod
    def reaches(self, url: str) -> bool:
        """Whether asking for this address can succeed."""

    @abstractmethod
    async def fetch(self, request: Request) -> Fetched:
        """The whole answer. Raises PageEnded where there is none."""

    async def fetch_or_none(self, request: Request) -> Fetched | None:
        try:
            return await self.fetch(request)
        except PageEnded as end:
            logger.debug("Could not fetch %s: %s", request.url, end)
            return None

    def is_waiting(self, request: Request) -> bool:
        """Whether this request is waiting for its server's download delay."""
        return False


class WebFetcher(Fetcher):
    """Fetches through Scrapy's downloader, so that robots.txt, delays and the address guard hold."""

    is_live = True

    def __init__(self, crawler: Crawler, referrer: str, source: Request | None) -> None:
        self._source = source
        self._crawler = crawler
        self._referrer = referrer

    def reaches(self, url: str) -> bool:
        return is_web_url(url)

    async def fetch(self, request: Request) -> Fetched:
        if not self.reaches(request.url):
            raise Skip("address", "It is no web address.")
        request.meta.update(
            {Meta.PASS_GATE: True, Meta.REFERRER: self._referrer, **inherited_proxy(self._source)}
        )
        if site_of(request.url) != site_of(self._referrer):
            # A page's scripts must not act on another site in the name of the crawl.
            request.meta["dont_merge_cookies"] = True
        try:
            response = await self._crawler.engine.download_async(request)
        except Exception as error:  # any middleware or handler may refuse, each in its own way
            raise outcome_for_error(error) from None
        if not 200 <= response.status < 300:
            raise http_failure(response.status)
        if incomplete := defect_of(response):
            raise incomplete
        return Fetched(response.url, response.body, content_type_of(response))

    def is_waiting(self, request: Request) -> bool:
        downloader = self._crawler.engine.downloader
        slot = downloader.slots.get(downloader.get_slot_key(request))
        return slot is not None and bool(slot.queue) and request not in slot.transferring


class SavedFetcher(Fetcher):
    """Reads what was saved with a page. It needs no event loop."""

    @abstractmethod
    def read(self, request: Request) -> Fetched:
        """Raises PageEnded or TopKError."""

    async def fetch(self, request: Request) -> Fetched:
        try:
            return self.read(request)
        except TopKError as error:
            raise outcome_for_error(error) from None

    def answer(self, need: Need[Any]) -> Page | Ending | None:
        """Answers the flow's requests for further pages."""
        try:
            return self.read(request_for(need.url)).page() if isinstance(need, FetchPage) else None
        except (PageEnded, TopKError) as error:
            return outcome_for_error(error).ending


class FolderFetcher(SavedFetcher):
    """Reads the files that were saved with a page. It never leaves their folder."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder.resolve()

    def reaches(self, url: str) -> bool:
        return self._file(url) is not None

    def read(self, request: Request) -> Fetched:
        if (file := self._file(request.url)) is None:
            raise _not_saved()
        # Browsers add ".download" to the name of a script that they save.
        content_type, _ = mimetypes.guess_type(file.path.name.removesuffix(".download"))
        return Fetched(file.url, file.read(), content_type)

    def _file(self, url: str) -> SavedFile | None:
        if not url.startswith("file:///"):
            return None
        path, query = path_of(url), urlsplit(url).query
        # wget keeps the query in a file's name, and may add ".html" to it.
        name = f"{path}?{query}" if query else str(path)
        guesses = [name, f"{name}.html", f"{name}.gz", f"{name}/index.html"]
        if query and path.suffix in (".css", ".js", ".mjs", ".json"):
            guesses.append(str(path))
        try:
            return next(filter(self._holds, (SavedFile.at(Path(guess)) for guess in guesses)), None)
        except (OSError, ValueError):  # a name that is too long, or has a null byte
            return None

    def _holds(self, file: SavedFile) -> bool:
        return file.path.resolve().is_relative_to(self._folder) and file.exists()


class ArchiveFetcher(SavedFetcher):
    """Reads the other captures of the archive that a page came from. Without a file it reaches nothing."""

    def __init__(self, archive: SavedFile | None) -> None:
        self._archive = archive

    def reaches(self, url: str) -> bool:
        return self._archive is not None and is_web_url(url)

    def read(self, request: Request) -> Fetched:
        if self._archive is None or request.method != "GET":
            raise _not_saved()
        if (capture := capture_of(self._archive, request.url)) is None:
            raise _not_saved()
        body, whole = capture.body()
        if not whole:
            raise failure(CUT_OFF)
        return Fetched(request.url, body, capture.content_type)


def _not_saved() -> Skip:
    return Skip("offsite", "It was not saved with the page.")


def request_for(url: str) -> Request:
    """Raises PageEnded for an invalid address."""
    try:
        return Request(url)
    except ValueError:
        raise failure("invalid address") from None


def fetcher_for(crawler: Crawler, url: str | None, request: Request | None) -> Fetcher:
    """What the page at this address may reach, which that request fetched. A saved one reaches no network."""
    meta = request.meta if request else {}
    if url and not (url.startswith("file:") or meta.get(Meta.SAVED)):
        return WebFetcher(crawler, url, request)
    return saved_fetcher(
        url or "", SavedFile.at(Path(meta[Meta.ARCHIVE])) if meta.get(Meta.ARCHIVE) else None
    )


def saved_fetcher(url: str, archive: SavedFile | None) -> SavedFetcher:
    if archive is None and url.startswith("file:"):
        return FolderFetcher(path_of(url).parent)
    return ArchiveFetcher(archive)
