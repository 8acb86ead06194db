"""Runs a spider of this folder in a process of its own, and the values that go to it and come back."""

import json
import os
import subprocess
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from importlib import resources
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import Self

import msgspec
from scrapy.settings import SETTINGS_PRIORITIES, BaseSettings

from topkcrawler.items import TopKList
from topkcrawler.library.records import read_records
from topkcrawler.outcomes import Outcome

_DEFAULT_SETTINGS = {"DOWNLOAD_TIMEOUT": 20, "RETRY_TIMES": 1}
_OWN_SETTINGS = {
    "JOBDIR": "",
    "TOPK_REDIS_URL": "",
    "LOG_FILE": "",
    "LOG_LEVEL": "ERROR",
    "LOG_FORMAT": "%(message)s",
}
"""These override the user's settings, so that the crawl joins no resumable or shared job."""
_SECRETS = ("TOPK_BRAVE_KEY", "TOPK_SEARXNG_URL", "TOPK_LLM_KEY", "TOPK_LLM_URL", "TOPK_WEBHOOK_URL")
"""These are passed in the environment, since any user can read a command line."""


@dataclass(frozen=True, slots=True)
class Target:
    url: str
    trusted: bool
    """Whether its host may be a private one."""
    names: list[str] = field(default_factory=list)
    """Names to look for in its text."""
    item_css: str | None = None


@dataclass(frozen=True, slots=True)
class Fetched:
    url: str
    outcome: Outcome
    reason: str
    status: int | None = None
    led_to: str | None = None
    """Where it redirects."""
    is_temporary: bool = False
    """Whether the site calls that redirect temporary."""
    names_left: int | None = None
    """How many of the target's names the page has, if its text could be read."""

    @classmethod
    def unreached(cls, url: str) -> Self:
        return cls(url, Outcome.SKIPPED, "The crawl ended before its turn.")


def crawl_lists(
    file: str,
    given: object,
    flags: Sequence[str],
    library: Path,
    settings: BaseSettings,
    take: Callable[[bytes], None],
) -> tuple[list[TopKList], str | None]:
    """As `run_spider`, for a spider that reads `given` from the JSON file `_given`. No webhook is told.

    Gives the records, and why the crawl failed, if it did. It also fails where it could read no page.
    """
    with TemporaryDirectory(prefix="topkcrawler-") as folder:
        feed, path = Path(folder, "lists.jsonl"), Path(folder, "given.json")
        path.write_bytes(msgspec.json.encode(given))
        flags = [*flags, "-O", str(feed), "-a", f"_given={path}", "--set=TOPK_WEBHOOK_URL="]
        failure, _ = run_spider(file, flags, library, settings, take)
        return list(read_records(feed, lambda _: None)), failure


def run_spider(
    file: str, flags: Sequence[str], library: Path, settings: BaseSettings, take: Callable[[bytes], None]
) -> tuple[str | None, list[str]]:
    """Run a spider of this folder, and hand each line of JSON that it prints to `take`.

    Gives why it failed, if it did, and the errors that it logged. It gets a process of its own, since one
    process can run only one Scrapy reactor, and only on its main thread.
    """
    given = {
        name: json.dumps(value) if isinstance(value, dict | list) else value
        for name, value in settings.copy_to_dict().items()
        if (settings.getpriority(name) or 0) >= SETTINGS_PRIORITIES["cmdline"]
    }
    values = _DEFAULT_SETTINGS | given | _OWN_SETTINGS | {"TOPK_LIBRARY": library}
    flags = [*flags, *(f"--set={name}={value}" for name, value in values.items() if name not in _SECRETS)]
    environment = {
        "SCRAPY_SETTINGS_MODULE": "topkcrawler.settings",
        **os.environ,
        **{name: str(values[name] or "") for name in _SECRETS if name in values},
        "PYTHONPATH": os.pathsep.join(filter(None, sys.path)),
        "PYTHONIOENCODING": "utf-8",
    }
    with resources.as_file(resources.files(__package__) / file) as spider, TemporaryFile() as log:
        command = [sys.executable, "-P", "-m", "scrapy", "runspider", str(spider), *flags]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log, env=environment) as process:
            for line in process.stdout or ():
                if line.startswith(b"{"):
                    take(line)
        log.seek(0)
        lines = log.read().decode(errors="replace").strip().splitlines()
    errors = [line.removeprefix("error: ") for line in lines]
    failure = f"The crawl failed. {errors[-1] if errors else 'It was stopped.'}"
    return failure if process.returncode else None, list(dict.fromkeys(errors))
