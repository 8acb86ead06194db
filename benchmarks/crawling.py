"""What the crawl benchmarks share: a site made of the corpus's pages, and a measured crawl."""

import json
import os
import re
import subprocess
import tempfile
import time
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urljoin, urlsplit

from benchmarks.corpus import Corpus
from tests.server import Hit, StatsFile, command_line, environment
from topkcrawler.page.addresses import site_of

_HREF = re.compile(rb"""(<a\s[^<>]{0,2000}?href\s*=\s*)("[^"]*"|'[^']*'|[^\s>]+)""", re.IGNORECASE)
_BASE = re.compile(rb"<base\s[^<>]*>", re.IGNORECASE)
_CHILDREN = 5
_SETTINGS = {
    "TOPK_RENDER": "never",
    "STATS_CLASS": "benchmarks.crawling.MeasuredStats",
    # No name of a real site resolves, whatever a page of the corpus may ask for.
    "TWISTED_DNS_RESOLVER": "tests.crawl.resolver.LoopbackResolver",
}


class RealPages:
    """Any number of the corpus's pages, every tenth a list."""

    def __init__(self, corpus: Corpus) -> None:
        self.lists: list[tuple[str, bytes]] = []
        self.others: list[tuple[str, bytes]] = []
        for row, body in corpus.pages():
            if row["kind"] != "partial":
                (self.others if row["kind"] == "none" else self.lists).append((row["url"] or "", body))

    def __getitem__(self, number: int) -> tuple[str, bytes]:
        """A page's original address and its bytes."""
        pages, position = (self.lists, number // 10) if number % 10 == 9 else (self.others, number)
        return pages[position % len(pages)]


class RealSite:
    """A site of `size` real pages. Each keeps its links; those within its own site now lead here."""

    def __init__(self, pages: RealPages, size: int) -> None:
        self.size = size
        self._pages = pages
        self._bodies = {body: self._relinked(url, body) for url, body in pages.lists + pages.others}

    def __call__(self, hit: Hit) -> bytes | None:
        match = re.match(r"/(\d+)/", "/0/" if hit.path == "/" else hit.path)
        if not match or (number := int(match[1])) >= self.size or hit.path not in ("/", self._path(number)):
            return None
        # These make every page reachable.
        children = range(number * _CHILDREN + 1, min((number + 1) * _CHILDREN + 1, self.size))
        more = "".join(f'<a href="{self._path(child)}">Read more</a>' for child in children)
        before, end, after = self._bodies[self._pages[number][1]].rpartition(b"</body>")
        return before + more.encode() + end + after if end else after + more.encode()

    def _path(self, number: int) -> str:
        slug = max(urlsplit(self._pages[number][0]).path.split("/"), key=len)
        return f"/{number}/{re.sub(r'[^A-Za-z0-9]+', '-', slug)}" if number else "/"

    def _relinked(self, url: str, body: bytes) -> bytes:
        def relink(match: re.Match[bytes]) -> bytes:
            href = match[2].strip(b"\"'").decode(errors="replace")
            try:
                target = urljoin(url, href)
            except ValueError:
                target = ""
            if href.startswith("#"):
                return match[0]
            if site_of(target) == site_of(url):
                return match[1] + f'"{self._path(zlib.crc32(target.encode()) % self.size)}"'.encode()
            return match[1] + f'"https://elsewhere.invalid/{zlib.crc32(target.encode())}"'.encode()

        return _HREF.sub(relink, _BASE.sub(b"", body))


@dataclass(frozen=True)
class Run:
    """The whole process, start-up included."""

    seconds: float
    cpu_seconds: float
    peak_mb: float
    status: int
    stats: dict[str, Any]
    log: str


def start(*args: object, before: Callable[[], None] | None = None, **settings: object) -> Callable[[], Run]:
    """Start a command of the project. Calling the result waits for it."""
    folder = tempfile.TemporaryDirectory()
    log, stats = Path(folder.name, "log"), Path(folder.name, "stats.json")
    flags = [part for name, value in (_SETTINGS | settings).items() for part in ("-s", f"{name}={value}")]
    began = time.monotonic()
    with log.open("w") as file:
        process = subprocess.Popen(
            command_line(*args, *flags, "-O", "lists.jsonl"),
            cwd=folder.name,
            env=environment(),
            stderr=file,
            preexec_fn=before,
        )

    def wait() -> Run:
        _, status, usage = os.wait4(process.pid, 0)
        seconds, process.returncode = time.monotonic() - began, os.waitstatus_to_exitcode(status)
        with folder:
            found = json.loads(stats.read_text()) if stats.exists() else {}
            peak = found.get("peak_kb", 0) / 1024
            return Run(
                seconds, usage.ru_utime + usage.ru_stime, peak, process.returncode, found, log.read_text()
            )

    return wait


def finished(run: Run) -> Run:
    if run.status:
        raise SystemExit(f"The crawl failed:\n{run.log}")
    return run


def crawl_site(url: str, **settings: object) -> Run:
    """Crawl all of a site."""
    return finished(
        start("crawl", "seeds", "-a", f"seeds={url}", "-adepth=1000", "-amax_pages=0", **settings)()
    )


class MeasuredStats(StatsFile):
    """Adds the peak memory as Linux counts it. ru_maxrss would start from that of the parent process."""

    def _persist_stats(self, stats: dict[str, Any]) -> None:
        peak = re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())
        super()._persist_stats({**stats, "peak_kb": int(peak[1]) if peak else 0})
