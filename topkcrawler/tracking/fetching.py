"""Crawls some addresses into a library, and says what became of each."""

import json
import os
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field
from importlib import resources
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import msgspec
from scrapy.settings import SETTINGS_PRIORITIES, BaseSettings

from topkcrawler.errors import TopKError
from topkcrawler.items import TopKList
from topkcrawler.library.records import read_feed
from topkcrawler.outcomes import Outcome

_PATIENCE = {"DOWNLOAD_TIMEOUT": 20, "RETRY_TIMES": 1}
_OWN_SETTINGS = {
    "JOBDIR": "",
    "TOPK_REDIS_URL": "",
    "LOG_FILE": "",
    "LOG_LEVEL": "ERROR",
    "LOG_FORMAT": "%(message)s",
}
"""The crawl is no part of a user's job."""
_SECRETS = ("TOPK_BRAVE_KEY", "TOPK_SEARXNG_URL", "TOPK_LLM_KEY", "TOPK_LLM_URL")
"""They go by the environment, since any user can read a command line."""


@dataclass(frozen=True, slots=True)
class Target:
    url: str
    trusted: bool
    """Whether its host may be a private one."""
    names: list[str] = field(default_factory=list)
    """Names to look for in its text."""


@dataclass(frozen=True, slots=True)
class Fetched:
    url: str
    outcome: Outcome
    reason: str
    status: int | None = None
    led_to: str | None = None
    """Where it redirects."""
    is_detour: bool = False
    """Whether the site calls that redirect temporary."""
    names_left: int | None = None
    """How many of the target's names the page has, if its text could be read."""


class Crawled(NamedTuple):
    records: list[TopKList]
    pages: dict[str, Fetched]
    """By the address of each target."""


def fetch(targets: Sequence[Target], library: Path, settings: BaseSettings, seconds: int = 0) -> Crawled:
    """Pages that are not reached within `seconds`, if that is given, count as skipped."""
    targets = list({target.url: target for target in targets}.values())
    if not targets:
        return Crawled([], {})
    with TemporaryDirectory(prefix="topkcrawler-") as folder:
        feed = Path(folder, "lists.jsonl")
        crawl = _crawl(targets, feed, _settings(library, settings, seconds))
        records = [row for row in read_feed(feed) if isinstance(row, TopKList)] if feed.exists() else []
    lines = (line for line in crawl.stdout.splitlines() if line.startswith(b"{"))
    pages = {page.url: page for page in (msgspec.json.decode(line, type=Fetched) for line in lines)}
    # A crawl also fails when it could read no page, which the outcomes say better.
    if crawl.returncode and (len(pages) < len(targets) or records):
        log = crawl.stderr.decode(errors="replace").strip().splitlines() or ["It was stopped."]
        raise TopKError(f"The crawl failed. {log[-1].removeprefix('error: ')}")
    for target in targets:
        pages.setdefault(target.url, Fetched(target.url, Outcome.SKIPPED, "The crawl ended before its turn."))
    return Crawled(records, pages)


def _settings(library: Path, settings: BaseSettings, seconds: int) -> dict[str, object]:
    given = {
        name: json.dumps(value) if isinstance(value, dict | list) else value
        for name, value in settings.copy_to_dict().items()
        if (settings.getpriority(name) or 0) >= SETTINGS_PRIORITIES["cmdline"]
    }
    return _PATIENCE | {"CLOSESPIDER_TIMEOUT": seconds} | given | _OWN_SETTINGS | {"TOPK_LIBRARY": library}


def _crawl(
    targets: Sequence[Target], feed: Path, settings: dict[str, object]
) -> subprocess.CompletedProcess[bytes]:
    """A process can run only one Scrapy reactor, and only on its main thread."""
    flags = [f"--set={name}={value}" for name, value in settings.items() if name not in _SECRETS]
    with resources.as_file(resources.files(__package__) / "fetching_spider.py") as spider:
        return subprocess.run(
            [sys.executable, "-P", "-m", "scrapy", "runspider", str(spider), "-O", str(feed), *flags],
            input=msgspec.json.Encoder().encode_lines(targets),
            capture_output=True,
            env={
                "SCRAPY_SETTINGS_MODULE": "topkcrawler.settings",
                **os.environ,
                **{name: str(settings[name] or "") for name in _SECRETS if name in settings},
                "PYTHONPATH": os.pathsep.join(filter(None, sys.path)),
                "PYTHONIOENCODING": "utf-8",
            },
            check=False,
        )
