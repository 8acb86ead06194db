"""Fetches what a page asks for beyond itself: the further pages of its list, its styles and its scripts."""

import gzip
import logging
import mimetypes
import zlib
from abc import ABC, abstractmethod
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit
from urllib.request import url2pathname

from scrapy import Request
from scrapy.crawler import Crawler

from topkcrawler.page.addresses import is_web_url, site_of
from topkcrawler.page.decoding import MAX_PAGE_BYTES

logger = logging.getLogger(__name__)


class Fetched(NamedTuple):
    url: str
    """The address after any redirects."""
    body: bytes
    content_type: str | None


class Fetcher(ABC):
    """What one page may reach."""

    @abstractmethod
    def reaches(self, url: str) -> bool:
        """Whether asking for this address can succeed."""

    @abstractmethod
    async def fetch(self, request: Request) -> Fetched | None:
        """The answer, or None where there is none to use."""

    def is_waiting(self, request: Request) -> bool:
        """Whether politeness holds this request back just now."""
        return False


class WebFetcher(Fetcher):
    """Fetches through Scrapy's downloader, so that robots.txt, delays and the address guard hold."""

    def __init__(self, crawler: Crawler, referrer: str) -> None:
        self._crawler = crawler
        self._referrer = referrer

    def reaches(self, url: str) -> bool:
        return is_web_url(url)

    async def fetch(self, request: Request) -> Fetched | None:
        if not self.reaches(request.url):
            return None
        request.meta.update(topk_pass_gate=True, topk_referrer=self._referrer, topk_further=True)
        if site_of(request.url) != site_of(self._referrer):
            # A page's scripts must not act on another site in the name of the crawl.
            request.meta["dont_merge_cookies"] = True
        try:
            response = await self._crawler.engine.download_async(request)
        except Exception as error:  # any middleware or handler may refuse, each in its own way
            logger.debug("Could not fetch %s for %s: %r", request.url, self._referrer, error)
            return None
        if not 200 <= response.status < 300:
            return None
        content_type = response.headers.get("Content-Type")
        return Fetched(response.url, response.body, content_type.decode("latin-1") if content_type else None)

    def is_waiting(self, request: Request) -> bool:
        downloader = self._crawler.engine.downloader
        slot = downloader.slots.get(downloader.get_slot_key(request))
        return slot is not None and bool(slot.queue) and request not in slot.transferring


class FolderFetcher(Fetcher):
    """Reads the files that were saved with a page. It never leaves their folder."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder.resolve()

    def reaches(self, url: str) -> bool:
        return self._file(url) is not None

    async def fetch(self, request: Request) -> Fetched | None:
        if (file := self._file(request.url)) is None:
            return None
        try:
            with gzip.open(file) if file.suffix == ".gz" else file.open("rb") as stream:
                body = stream.read(MAX_PAGE_BYTES + 1)
        except (OSError, EOFError, zlib.error) as error:
            logger.debug("Could not read %s: %s", file, error)
            return None
        return Fetched(file.as_uri(), body, mimetypes.guess_type(file.name.removesuffix(".download"))[0])

    def _file(self, url: str) -> Path | None:
        if not url.startswith("file:///"):
            return None
        path, query = path_of(url), urlsplit(url).query
        # wget keeps the query in a file's name, and may add ".html" to it.
        name = f"{path}?{query}" if query else str(path)
        guesses = [name, f"{name}.html", f"{name}.gz", f"{name}/index.html"]
        if query and path.suffix not in (".html", ".htm"):
            guesses.append(str(path))
        try:
            return next((file for file in map(Path, guesses) if self._holds(file)), None)
        except (OSError, ValueError):  # a name that is too long, or has a null byte
            return None

    def _holds(self, file: Path) -> bool:
        return file.is_file() and file.resolve().is_relative_to(self._folder)


class NoFetcher(Fetcher):
    """For a page out of an archive, which must cause no request."""

    def reaches(self, url: str) -> bool:
        return False

    async def fetch(self, request: Request) -> Fetched | None:
        return None


def path_of(file_url: str) -> Path:
    return Path(url2pathname(urlsplit(file_url).path))


def fetcher_for(crawler: Crawler, url: str | None, saved: bool) -> Fetcher:
    """What the page at this address may reach. `saved` is for one out of a file or an archive."""
    if url and url.startswith("file:"):
        return FolderFetcher(path_of(url).parent)
    return WebFetcher(crawler, url) if url and not saved else NoFetcher()
