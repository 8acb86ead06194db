import gzip
import itertools
import json
import os
import pty
import socket
import subprocess
from contextlib import suppress

import pytest

from tests.server import NAMES, Reply, Server, command_line, crawl, environment, hub, list_page, redirect, run
from topkcrawler.page.decoding import MAX_PAGE_BYTES

PROSE = "<title>The 5 Best Laptops for Students</title><p>An unmistakable paragraph, and no list.</p>"


def test_follows_links_within_the_site_to_the_depth_and_sums_up(tmp_path):
    with Server() as server, Server() as other:
        server.routes = {
            "/robots.txt": "User-agent: topkcrawler\nDisallow: /private",
            "/": hub("/hub", "/prose", "/private", "/out", "/empty", "/data", other.url("/list")),
            "/hub": hub("/list?utm_source=hub", "/list#top", "/far"),
            "/list": list_page(),
            "/far": hub("/too-far"),
            "/prose": PROSE,
            "/out": redirect(other.url("/shop")),
            "/empty": "",
            "/data": Reply("{}", content_type="application/json"),
        }
        result = crawl(tmp_path, "-L", "DEBUG", seeds=f"127.0.0.1:{server.port}")
    assert (result.status, result.urls, result.names) == (0, [server.url("/list")], [NAMES])
    assert result.records[0]["fetched_at"].endswith("Z")
    assert sorted(server.paths) == ["/", "/data", "/empty", "/far", "/hub", "/list", "/out", "/prose"]
    assert other.hits == []
    assert all(hit.headers["User-Agent"].startswith("topkcrawler/") for hit in server.hits)
    assert "7 pages fetched: 3 dropped by title, 1 without a list, 1 extracted." in result.log
    assert (
        "4 skipped: 1 forbidden by robots.txt, 1 redirected off the site, 1 not HTML, 1 empty" in result.log
    )
    assert result.stats["response_received_count"] == 7, "robots.txt, sitemap.xml and five pages, one dropped"
    assert not any(text in result.log for text in ("unmistakable", "WARNING", "ERROR", "Telnet"))


def test_finds_every_reachable_list_through_failures_and_counts_the_rest(tmp_path):
    page = list_page()
    flaky = {
        "/slow-once": [Reply(page, delay=3), page],
        "/reset-twice": [Reply(reset=True), Reply(reset=True), page],
        "/cut-once": [Reply(iter([b"<html>"]), headers={"Content-Length": "900"}), page],
        "/500-twice": [Reply(status=500), Reply(status=500), page],
        "/429-once": [Reply(status=429), page],
        "/cookie": [Reply(status=302, headers={"Location": "/cookie", "Set-Cookie": "a=1"}), page],
        "/reloads": '<meta http-equiv="refresh" content="60; url=/reloads">' + page,
    }
    bomb = gzip.compress(b" " * (MAX_PAGE_BYTES + 1), 1)
    broken = {
        "/slow": Reply(page, delay=3),
        "/reset": Reply(reset=True),
        "/500": Reply(status=500),
        "/loop": redirect("/loop-back"),
        "/missing": None,
        "/bomb": Reply(bomb, headers={"Content-Encoding": "gzip"}),
        "/not-gzip": Reply(page, headers={"Content-Encoding": "gzip"}),
        "/endless": Reply(itertools.repeat(b" " * 2**20)),
    }
    moved = {"/moved": '<meta http-equiv="refresh" content="0; url=/new">'}
    routes = {"/": hub(*flaky, *broken, *moved), "/loop-back": redirect("/loop"), "/new": page}
    with Server(routes | flaky | broken | moved) as server:
        result = crawl(tmp_path, seeds=server.url(), settings={"DOWNLOAD_TIMEOUT": 1.5})
    assert (result.status, result.urls) == (0, sorted(map(server.url, [*flaky, "/new"])))
    failed = {
        name.removeprefix("topk/failed/"): n for name, n in result.stats.items() if "topk/failed/" in name
    }
    causes = ["timed out", "connection lost", "HTTP 500", "redirect loop", "HTTP 404", "bad compression"]
    assert failed == dict.fromkeys(causes, 1)
    assert result.stats["topk/skipped/size"] == 2
    assert "6 failed: " in result.log
    assert "Traceback" not in result.log


def test_fails_if_every_seed_fails(tmp_path):
    with socket.socket() as unlistening, Server() as server:
        unlistening.bind(("127.0.0.1", 0))
        result = crawl(tmp_path, seeds=f"{server.url('/gone')},127.0.0.1:{unlistening.getsockname()[1]}")
    assert result.status == 1
    last = result.log.splitlines()[-1]
    assert last.startswith("error: Every seed failed")
    assert "HTTP 404" in last
    assert "connection refused" in last


@pytest.mark.parametrize(
    ("args", "status", "cause"),
    [
        (["seeds", "-a", "seeds=missing.txt"], 1, "'missing.txt' does not exist"),
        (["seeds", "-a", "dept=1"], 2, "Did you mean depth?"),
        (["seeds", "-a", "seeds=a.html", "-s", "TOPK_MIN_CONFIDENCE=high"], 1, "TOPK_MIN_CONFIDENCE"),
        (["seeds", "-s", "DOWNLOAD_DELAY=slow"], 2, "DOWNLOAD_DELAY must be a number"),
        (["seeds", "--dept", "1"], 2, "Unknown option --dept"),
        (["seed"], 2, "There is no spider 'seed'"),
    ],
)
def test_bad_input_ends_with_one_line_and_spares_the_feed(tmp_path, args, status, cause):
    (tmp_path / "a.html").write_text(list_page())
    (tmp_path / "lists.jsonl").write_text("{}\n")
    result = run(tmp_path, "crawl", *args, "-O", "lists.jsonl")
    [line] = result.log.splitlines()
    assert (result.status, (tmp_path / "lists.jsonl").read_text()) == (status, "{}\n")
    assert cause in line


def test_without_seeds_it_reads_seeds_txt_else_the_sample_site(tmp_path):
    result = crawl(tmp_path)
    assert "bundled sample site" in result.log
    assert len(result.records) >= 3
    with Server({"/list": list_page(extra=hub("/more"))}) as server:
        (tmp_path / "seeds.txt").write_text(f"{server.url('/list')}\n{server.url('/gone')}")
        result = crawl(tmp_path, depth=0)
    assert (result.status, result.names, sorted(server.paths)) == (0, [NAMES], ["/gone", "/list"])


def test_a_query_takes_its_seeds_from_the_search_service(tmp_path):
    with Server({"/list": list_page()}) as server:
        found = json.dumps({"results": [{"url": server.url("/list"), "title": "Laptops"}]})
        server.routes["/search"] = Reply(found, content_type="application/json")
        result = crawl(tmp_path, query="best laptops", settings={"TOPK_SEARXNG_URL": server.url()})
    assert result.names == [NAMES]


def test_a_terminal_gets_a_progress_line_that_is_erased(tmp_path):
    reader, terminal = pty.openpty()
    with Server({"/": list_page(extra=hub("/slow")), "/slow": Reply(hub(), delay=1.5)}) as server:
        command = command_line("crawl", "seeds", "-a", f"seeds={server.url()}", "-s", "TOPK_RENDER=never")
        with subprocess.Popen(command, cwd=tmp_path, env=environment(), stderr=terminal):
            os.close(terminal)
            shown = b""
            with suppress(OSError):
                while data := os.read(reader, 4096):
                    shown += data
    os.close(reader)
    assert b"1 list  1 page (" in shown
    left_on_screen = [line.rpartition("\x1b[K")[2] for line in shown.decode().split("\n")]
    assert not any("queued" in line for line in left_on_screen)
    assert "Summary" in left_on_screen[-2]
