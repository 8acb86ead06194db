"""A loopback web server with the routes that a test gives it, and a way to run a crawl against it.

with Server({"/": hub("/a"), "/a": list_page(), "/gone": Reply(status=410)}) as server:
    result = crawl(tmp_path, seeds=server.url("/"))
assert result.names == [NAMES]
"""

import json
import os
import socket
import struct
import subprocess
import sys
import threading
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from scrapy.statscollectors import StatsCollector

ROOT = Path(__file__).parent.parent
NAMES = ["Aster Air", "Borealis Book", "Cinder Pro", "Dune Slate", "Ember Flex"]


def list_page(title="The 5 Best Laptops for Students", names=NAMES, extra=""):
    """An article that holds a plain numbered list."""
    items = "".join(
        f"<h2>{rank}. {name}</h2><p>We used the {name} every day for a month, and it never let us down. "
        "It is light, well made and fairly priced, which is why it earns its place here.</p>"
        for rank, name in enumerate(names, 1)
    )
    return (
        f"<!doctype html><html><head><title>{title}</title></head><body><article><h1>{title}</h1>"
        f"<p>We tried dozens, and these are the ones to get.</p>{items}</article>{extra}</body></html>"
    )


def hub(*links, title="Welcome"):
    """A page of links, each an address or an (address, text) pair."""
    pairs = [(link, "Read on") if isinstance(link, str) else link for link in links]
    anchors = "".join(f'<p><a href="{href}">{text}</a></p>' for href, text in pairs)
    return f"<!doctype html><html><head><title>{title}</title></head><body>{anchors}</body></html>"


@dataclass
class Reply:
    body: str | bytes | Iterable[bytes] = b""
    """An iterable is streamed with no Content-Length, and may be endless."""
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)
    content_type: str = "text/html; charset=utf-8"
    delay: float = 0
    reset: bool = False
    """Drop the connection instead of answering."""
    then_reset: bool = False
    """Drop it after the body."""


def redirect(location, status=302):
    return Reply(status=status, headers={"Location": location})


@dataclass
class Hit:
    """A request that the server received."""

    path: str
    headers: Message
    time: float
    body: bytes = b""


class Server:
    """Serves `routes`: a dict by path (with its query, else without), or a function of the Hit.

    An answer is a page's text or bytes, a Reply, None for 404, or a function of the Hit that gives one of
    those. A list of answers is used up in order, and its last is repeated.
    """

    def __init__(self, routes=None, host="127.0.0.1", tls=None):
        self.routes = {} if routes is None else routes
        self.hits = []
        self._http = _QuietServer((host, 0), _Handler)
        self._http.owner = self
        if tls:
            self._http.socket = tls.wrap_socket(self._http.socket, server_side=True)
        self.port = self._http.server_address[1]
        self._origin = f"{'https' if tls else 'http'}://{host}:{self.port}"

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self._http.shutdown()
        self._http.server_close()

    def url(self, path="/"):
        return self._origin + path

    @property
    def paths(self):
        """What was asked for, in order, robots.txt and the guess at a sitemap aside."""
        has_sitemap = isinstance(self.routes, dict) and "/sitemap.xml" in self.routes
        routine = ["/robots.txt"] if has_sitemap else ["/robots.txt", "/sitemap.xml"]
        return [hit.path for hit in self.hits if hit.path not in routine]

    def answer(self, hit):
        self.hits.append(hit)
        answer = self.routes
        if isinstance(answer, dict):
            answer = answer.get(hit.path, answer.get(hit.path.partition("?")[0]))
        if isinstance(answer, list):
            answer = answer.pop(0) if len(answer) > 1 else answer[0]
        if callable(answer):
            answer = answer(hit)
        if answer is None:
            return Reply("Not found", status=404)
        return answer if isinstance(answer, Reply) else Reply(answer)


class _QuietServer(ThreadingHTTPServer):
    request_queue_size = 128

    def handle_error(self, request, client_address):
        if not isinstance(sys.exception(), OSError):
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        reply = self.server.owner.answer(Hit(self.path, self.headers, time.monotonic(), sent))
        time.sleep(reply.delay)
        if reply.reset:
            self._reset()
            return
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        framing = {"Content-Length": str(len(body))} if isinstance(body, bytes) else {"Connection": "close"}
        self.send_response(reply.status)
        for name, value in {"Content-Type": reply.content_type, **framing, **reply.headers}.items():
            self.send_header(name, value)
        self.end_headers()
        for chunk in [body] if isinstance(body, bytes) else body:
            self.wfile.write(chunk)
        if reply.then_reset:
            self._reset()

    do_POST = do_GET

    def _reset(self):
        self.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        self.connection.close()
        self.close_connection = True

    def log_message(self, *args):
        pass


@dataclass
class Result:
    status: int
    log: str
    """Standard error."""
    output: str
    records: list[dict] = field(default_factory=list)
    stats: dict = field(default_factory=dict)
    report: dict = field(default_factory=dict)
    """The rows of ./report.jsonl, by address."""

    @property
    def urls(self):
        return sorted(record["url"] for record in self.records)

    @property
    def names(self):
        return [[item["name"] for item in record["items"]] for record in self.records]


def command_line(*args):
    return [sys.executable, "-m", "scrapy", *map(str, args)]


def environment(**more):
    """The environment of a crawl: this project's settings, this checkout's tests, and no proxy."""
    inherited = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
    project = {"SCRAPY_SETTINGS_MODULE": "topkcrawler.settings", "PYTHONPATH": str(ROOT)}
    whole = {**inherited, **project, "OMP_NUM_THREADS": "1", **more}
    return {name: value for name, value in whole.items() if value is not None}


def run(folder, *args, env=None, timeout=180, **options):
    """Run any command of the project in a subprocess, in that folder."""
    done = subprocess.run(
        command_line(*args),
        cwd=folder,
        env=environment(**env or {}),
        capture_output=True,
        text=True,
        timeout=timeout,
        **options,
    )
    return Result(done.returncode, done.stderr, done.stdout)


def crawl(folder, *flags, spider="seeds", settings=None, env=None, timeout=180, **arguments):
    """Crawl into folder/lists.jsonl, without a browser unless `settings` say so. Keywords are -a arguments.

    `spider` is a name, or the path of a file for runspider.
    """
    feed, stats = Path(folder, "lists.jsonl"), Path(folder, "stats.json")
    stats.unlink(missing_ok=True)
    settings = {
        "TOPK_RENDER": "never",
        "STATS_CLASS": "tests.server.StatsFile",
        **(settings or {}),
    }
    result = run(
        folder,
        "runspider" if str(spider).endswith(".py") else "crawl",
        spider,
        *(["-o" if "JOBDIR" in settings else "-O", feed]),
        *(part for name, value in arguments.items() for part in ("-a", f"{name}={value}")),
        *(part for name, value in settings.items() for part in ("-s", f"{name}={value}")),
        *flags,
        env=env,
        timeout=timeout,
    )
    with suppress(FileNotFoundError):
        result.records = [json.loads(line) for line in feed.read_bytes().splitlines()]
    with suppress(FileNotFoundError):
        result.stats = json.loads(stats.read_text())
    with suppress(FileNotFoundError):
        rows = [json.loads(line) for line in Path(folder, "report.jsonl").read_bytes().splitlines()]
        result.report = {row["url"]: row for row in rows}
        assert len(result.report) == len(rows), "An address stands in the report twice."
    return result


class StatsFile(StatsCollector):
    """Leaves a crawl's stats in ./stats.json."""

    def _persist_stats(self, stats):
        Path("stats.json").write_text(json.dumps(stats, default=str))
