"""A site of many lists, crawls that can be killed and a Redis server, for tests and benchmarks."""

import json
import socket
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import redis

from tests.server import NAMES, command_line, environment, hub, list_page

PER_SECTION = 20


def many_lists(count):
    """Routes: a home page, sections, and `count` lists. Every tenth list stands at a second address too."""
    routes = {}
    for number in range(count):
        page = list_page(names=[f"{name} {number}" for name in NAMES])
        routes[f"/list/{number}"] = page.replace(
            "</head>", f'<link rel="canonical" href="/list/{number}"></head>'
        )
    sections = {}
    for start in range(0, count, PER_SECTION):
        numbers = range(start, min(start + PER_SECTION, count))
        copies = {f"/copy/{number}": routes[f"/list/{number}"] for number in numbers[::10]}
        routes.update(copies)
        sections[f"/section-{start}-of-all"] = hub(*(f"/list/{number}" for number in numbers), *copies)
    return {**routes, **sections, "/": hub(*sections)}


def list_numbers(*feeds):
    """The number of each record's list, sorted. A torn line raises."""
    lines = [line for feed in feeds for line in Path(feed).read_bytes().splitlines()]
    return sorted(int(json.loads(line)["canonical_url"].rpartition("/")[2]) for line in lines)


def line_count(path):
    return path.read_bytes().count(b"\n") if path.exists() else 0


def wait_until(condition, seconds=180, process=None):
    """Fails at once if the process that is to bring the condition about has ended."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert process is None or process.poll() is None, f"It ended with status {process.returncode}."
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited {seconds} s in vain.")
        time.sleep(0.01)
    return result


@contextmanager
def running(command, log, **options):
    """A process that is killed with SIGKILL, if it still runs, when the block ends."""
    with (
        log.open("ab") as output,
        subprocess.Popen(command, stdout=output, stderr=output, **options) as process,
    ):
        try:
            yield process
        finally:
            process.kill()


def crawl_arguments(seeds, *flags, **settings):
    pairs = {"TOPK_RENDER": "never", **settings}.items()
    return [
        "crawl",
        "seeds",
        "-a",
        f"seeds={seeds}",
        *flags,
        *(f"--set={name}={value}" for name, value in pairs),
    ]


def crawling(folder, arguments, log="crawl.log"):
    return running(command_line(*arguments), folder / log, cwd=folder, env=environment())


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def redis_server(program, folder, password="pass-of-the-test"):
    """The URL of a fresh server on loopback."""

    def answers():
        try:
            with redis.Redis.from_url(url) as client:
                return client.ping()
        except redis.ConnectionError:
            return False

    port = free_port()
    url = f"redis://:{password}@127.0.0.1:{port}/0"
    command = [program, "--bind", "127.0.0.1", "--port", str(port), "--save", "", "--requirepass", password]
    with running(command, folder / "redis.log", cwd=folder):
        wait_until(answers, 30)
        yield url
