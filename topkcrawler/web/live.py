"""Searches the web, and extracts the results whose titles promise a list."""

import json
import os
import secrets
import subprocess
import sys
import threading
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from importlib import resources
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from scrapy.settings import SETTINGS_PRIORITIES, BaseSettings

from topkcrawler.crawl.seeds.websearch import is_set_up, search_web
from topkcrawler.errors import TopKError
from topkcrawler.items import TopKList
from topkcrawler.library.query import QueryReader
from topkcrawler.library.records import read_feed
from topkcrawler.library.store import Library

_SEARCHES_REMEMBERED = 20
_PATIENCE = {"DOWNLOAD_TIMEOUT": 20, "RETRY_TIMES": 1, "CLOSESPIDER_TIMEOUT": 180}
_OWN_SETTINGS = {
    "JOBDIR": "",
    "TOPK_REDIS_URL": "",
    "TOPK_LIBRARY": "",
    "TOPK_BRAVE_KEY": "",
    "LOG_FILE": "",
    "LOG_LEVEL": "WARNING",
    "LOG_FORMAT": "%(message)s",
}
"""The crawl is no part of a user's job, and a key has no place on a command line."""


@dataclass(frozen=True, slots=True)
class Verdict:
    """A web search's result, and whether its title passed."""

    url: str
    title: str
    passed: bool


def judge_results(query: str, reader: QueryReader, settings: BaseSettings) -> list[Verdict]:
    uncounted = settings.getbool("TOPK_UNCOUNTED")
    verdicts = []
    for result in search_web(query, settings):
        title = reader.classify(result.title)
        verdicts.append(
            Verdict(result.url, result.title, title is not None and (uncounted or title.k is not None))
        )
    return verdicts


class Found(NamedTuple):
    records: list[TopKList]
    warnings: list[str]
    """What the crawl logged, such as a page that it could not reach."""


def extract_results(verdicts: Sequence[Verdict], library: Path, settings: BaseSettings) -> Found:
    """Crawl the results that passed, and add their lists to the library. They come in the results' order."""
    urls = [verdict.url for verdict in verdicts if verdict.passed]
    if not urls:
        return Found([], [])
    with TemporaryDirectory(prefix="topkcrawler-") as folder:
        feed = Path(folder, "lists.jsonl")
        crawl = _crawl(urls, feed, settings)
        records = [row for row in read_feed(feed) if isinstance(row, TopKList)] if feed.exists() else []
    warnings = crawl.stderr.splitlines()
    if crawl.returncode and not records:
        raise TopKError(f"The results could not be crawled. {' '.join(warnings[-3:])}")
    places = {url: place for place, url in enumerate(urls)}
    records.sort(key=lambda record: places.get(record.url or "", len(urls)))
    with Library.open(library) as opened:
        opened.add(records)
    return Found(records, warnings)


def _crawl(urls: list[str], feed: Path, settings: BaseSettings) -> subprocess.CompletedProcess[str]:
    """A process can run only one Scrapy reactor, and only on its main thread."""
    given = {
        name: json.dumps(value) if isinstance(value, dict | list) else value
        for name, value in settings.copy_to_dict().items()
        if (settings.getpriority(name) or 0) >= SETTINGS_PRIORITIES["cmdline"]
    }
    flags = [f"--set={name}={value}" for name, value in (_PATIENCE | given | _OWN_SETTINGS).items()]
    with resources.as_file(resources.files(__package__) / "results_spider.py") as spider:
        return subprocess.run(
            [sys.executable, "-P", "-m", "scrapy", "runspider", str(spider), "-O", str(feed), *flags],
            input="\n".join(urls),
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            env={
                "SCRAPY_SETTINGS_MODULE": "topkcrawler.settings",
                **os.environ,
                "PYTHONPATH": os.pathsep.join(filter(None, sys.path)),
                "PYTHONIOENCODING": "utf-8",
            },
            check=False,
        )


@dataclass(frozen=True, slots=True)
class WebSearch:
    query: str
    verdicts: list[Verdict]
    crawl: Future[Found]


class WebSearches:
    """The web app's searches. They stay in memory only, since Brave's replies may not be stored."""

    def __init__(self, library: Path, reader: QueryReader, settings: BaseSettings) -> None:
        self.is_set_up = is_set_up(settings)
        self._library = library
        self._reader = reader
        self._settings = settings
        self._searches: dict[str, WebSearch] = {}
        self._lock = threading.Lock()
        # One crawl at a time, or two would each think that they are polite to a site.
        self._crawls = ThreadPoolExecutor(1)

    def start(self, query: str) -> str:
        """Ask the service, set the crawl going, and hand back the search's key."""
        verdicts = judge_results(query, self._reader, self._settings)
        crawl = self._crawls.submit(extract_results, verdicts, self._library, self._settings)
        key = secrets.token_urlsafe(8)
        with self._lock:
            self._searches[key] = WebSearch(query, verdicts, crawl)
            if len(self._searches) > _SEARCHES_REMEMBERED:
                del self._searches[next(iter(self._searches))]
        return key

    def get(self, key: str) -> WebSearch | None:
        return self._searches.get(key)
