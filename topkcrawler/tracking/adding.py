"""Puts what a person pasted or uploaded into a library, and tells what became of each page."""

import hashlib
import logging
import re
import shutil
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from logging.handlers import BufferingHandler
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import unquote, urlsplit

import msgspec
from scrapy.settings import BaseSettings

from topkcrawler.crawl.seeds import seed_files
from topkcrawler.crawl.seeds.defaults import bundled_folder
from topkcrawler.crawl.seeds.seed_values import read_seeds
from topkcrawler.crawl.seeds.urls import url_seed
from topkcrawler.errors import InputError
from topkcrawler.items import TopKList
from topkcrawler.library.records import read_records
from topkcrawler.library.storage.identity import Article
from topkcrawler.library.store import Library
from topkcrawler.outcomes import Outcome
from topkcrawler.tracking.fetching import crawl_lists

_FEED = re.compile(r"\.(?:jsonl?|jl|ndjson)(?:\.gz)?$", re.IGNORECASE)
_BETWEEN_ADDRESSES = re.compile(r"[,;]?\s+|[,;](?=https?://)|[,;]$")
_PROBLEMS_A_FILE = 20
_ORDER = (
    Outcome.EXTRACTED,
    Outcome.DOUBTFUL,
    Outcome.FAILED,
    Outcome.BLOCKED,
    Outcome.SKIPPED,
    Outcome.NO_LIST,
    Outcome.DUPLICATE,
    Outcome.DROPPED_BY_TITLE,
)


@dataclass(frozen=True, slots=True)
class AddedPage:
    url: str
    """Its address, or the name of its file."""
    outcome: Outcome
    reason: str
    title: str | None = None
    id: str | None = None
    """That of its list or, for a doubtful page, of its review."""


@dataclass
class Addition:
    """One job of the web app. `pages` and `problems` grow while it runs."""

    addresses: str = ""
    """As they were pasted."""
    uploads: TemporaryDirectory[str] | None = None
    """Each file in a folder of its own. They are deleted when the job ends."""
    takes_sample: bool = False
    follows_links: bool = False
    """Whether to go on from an article to its site. A home page is always followed."""
    pages: list[AddedPage] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)

    @property
    def counts(self) -> Counter[Outcome]:
        return Counter(page.outcome for page in list(self.pages))

    def run(self, library: Path, settings: BaseSettings) -> None:
        """What cannot be used becomes one of `problems`, and the rest is read."""
        # A saved page that names no address gets its id from its path, which must be the same every time.
        folder = library.absolute().with_name(f"{library.name}-uploads")
        try:
            files = _moved(Path(self.uploads.name), folder) if self.uploads else []
            for feed in (file for file in files if _FEED.search(file.name)):
                self._load(feed, library)
            sources = [*self._pasted(), *(str(file) for file in files if not _FEED.search(file.name))]
            sources += [bundled_folder("topkcrawler", "sample_site")] if self.takes_sample else []
            self._crawl(sources, library, settings)
        finally:
            shutil.rmtree(folder, ignore_errors=True)
            if self.uploads:
                self.uploads.cleanup()
        own_paths = re.compile(rf"(?:{re.escape(folder.resolve().as_uri())}|{re.escape(str(folder))})/\w+/")
        self.problems = [own_paths.sub("", problem) for problem in self.problems]
        self.pages = [
            replace(page, url=_shown(page.url), reason=own_paths.sub("", page.reason))
            for page in sorted(self.pages, key=lambda page: _ORDER.index(page.outcome))
        ]

    def _pasted(self) -> Iterator[str]:
        for piece in filter(None, _BETWEEN_ADDRESSES.split(self.addresses)):
            # A comma may stand in a path, but not in a domain.
            for text in [piece] if "/" in piece else filter(None, piece.split(",")):
                if url_seed(text):
                    yield text
                else:
                    self.problems.append(f"“{text[:80]}” is no web address, and was left out.")

    def _load(self, feed: Path, path: Path) -> None:
        bad: list[str] = []

        def records(library: Library) -> Iterator[TopKList]:
            for found in read_records(feed, bad.append):
                reason = f"A list of {len(found.items):,} items, from {feed.name}."
                list_id = library.list_id(Article.of(found)) or found.id
                self.pages.append(
                    AddedPage(found.url or feed.name, Outcome.EXTRACTED, reason, found.title, list_id)
                )
                yield found

        with Library.open(path) as library:
            if not (library.add(records(library)) or bad):
                bad.append(f"{feed.name} holds no list.")
        self.problems += bad[:_PROBLEMS_A_FILE]
        if more := len(bad[_PROBLEMS_A_FILE:]):
            self.problems.append(f"{feed.name}: {more:,} more lines hold no list.")

    def _crawl(self, sources: Sequence[str], path: Path, settings: BaseSettings) -> None:
        usable, urls = [], []
        for source in sources:
            try:
                with _warnings_into(self.problems):
                    urls += [seed.url for seed in read_seeds([source]).urls]
                usable.append(source)
            except InputError as error:
                self.problems.append(str(error))
        if not usable:
            return
        unfollowed = (
            [] if self.follows_links else [url for url in urls if urlsplit(url).path.strip("/") or "?" in url]
        )
        first, flags = len(self.pages), ["-a", "depth=0"] if len(unfollowed) == len(urls) else []
        records, failure = crawl_lists(
            "adding_spider.py", [usable, unfollowed], flags, path, settings, self._take
        )
        self.pages[first:] = pages = _with_ids(self.pages[first:], records, path)
        # Where no page could be read, the outcomes say it better.
        is_unread = pages and all(page.outcome.is_unread or page.outcome is Outcome.SKIPPED for page in pages)
        if failure and not is_unread:
            self.problems.append(failure)

    def _take(self, line: bytes) -> None:
        self.pages.append(msgspec.json.decode(line, type=AddedPage))


def _moved(uploads: Path, folder: Path) -> list[Path]:
    """Move each file into a folder that is named after its content."""
    files = []
    for file in sorted(uploads.glob("*/*")):
        with file.open("rb") as content:
            target = folder / hashlib.file_digest(content, "sha256").hexdigest()[:16] / file.name
        target.parent.mkdir(parents=True, exist_ok=True)
        files.append(Path(shutil.move(file, target)))
    return files


def _with_ids(pages: Sequence[AddedPage], records: Sequence[TopKList], path: Path) -> list[AddedPage]:
    with Library.open_or_empty(path) as library:
        ids = {
            Outcome.EXTRACTED: {record.url: library.list_id(Article.of(record)) for record in records},
            Outcome.DOUBTFUL: dict(library.select("SELECT url, id FROM kept_pages")),
        }
    return [replace(page, id=ids.get(page.outcome, {}).get(page.url)) for page in pages]


def _shown(url: str) -> str:
    return unquote(url.rpartition("/")[2]) if url.startswith("file:") else url


@contextmanager
def _warnings_into(problems: list[str]) -> Iterator[None]:
    """A seed file's reader logs the lines that it skips."""
    handler = BufferingHandler(capacity=1000)
    handler.setLevel(logging.WARNING)
    seed_files.logger.addHandler(handler)
    try:
        yield
    finally:
        seed_files.logger.removeHandler(handler)
        problems += [record.getMessage() for record in handler.buffer]
