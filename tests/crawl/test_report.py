"""One crawl of servers that misbehave in every way, and what its report says of each address."""

import csv
import gzip
import itertools
import re
import socket
import zlib
from contextlib import ExitStack

import brotli
import openpyxl
import pytest

from tests.crawl.walls import CLOUDFLARE, CONSENT
from tests.pipelines.pages import RANKED, article, paginated, part
from tests.server import Reply, Server, crawl, hub, list_page, redirect, run
from topkcrawler.crawl.downloads.compression import zstd
from topkcrawler.extensions.page_report import COLUMNS
from topkcrawler.page.decoding import MAX_PAGE_BYTES

PAGE = list_page()
# Ten of its twelve items are enough to pass for an author's miscount.
START = part(RANKED).partition("<h2>11.")[0].encode()
FORBIDS = b"User-agent: *\nDisallow: /no\n"


def unfinished(encoding, data=START):
    """A compressed stream that holds all of the data, and lacks its end."""
    if encoding == "br":
        stream = brotli.Compressor()
        body = stream.process(data) + stream.flush()
    elif encoding == "zstd":
        body = zstd.ZstdCompressor().compress(data, zstd.ZstdCompressor.FLUSH_BLOCK)
    else:
        stream = zlib.compressobj(wbits=31 if encoding == "gzip" else 15)
        body = stream.compress(data) + stream.flush(zlib.Z_SYNC_FLUSH)
    return encoded(encoding, body)


def encoded(encoding, body):
    return Reply(body, headers={"Content-Encoding": encoding})


CUT = {f"/cut-{encoding}": unfinished(encoding) for encoding in ("gzip", "deflate", "br", "zstd")} | {
    "/cut-reset": Reply([START], then_reset=True),
    "/cut-closed": Reply([START]),
}
# By path: the answer, the outcome, and words of the reason.
PAGES = {
    "/list": (PAGE, "extracted", "A list of 5 items."),
    "/prose": (article("<p>They are coming soon.</p>", "10 Best Tents"), "no_list", "No list: "),
    "/about": (hub("/too-far"), "dropped_by_title", "its title promises no list"),
    "/private": (PAGE, "skipped", "robots.txt"),
    "/data": (Reply("{}", content_type="application/json"), "skipped", "not HTML"),
    "/empty": ("", "skipped", "empty"),
    "/bomb": (encoded("gzip", gzip.compress(b" " * (MAX_PAGE_BYTES + 1), 1)), "skipped", "limit of 16 MB"),
    "/deep": (article("<div>" * 2100, "10 Best Stoves"), "skipped", "2,000 deep"),
    "/moved": (redirect("/new"), "skipped", "redirects to"),
    "/moved-to-known": (redirect("/list", 301), "skipped", "redirects to"),
    "/moved-to-gone": (redirect("/gone-too"), "failed", "HTTP 404"),
    "/out": (None, "skipped", "off the site"),
    "/loop": (redirect("/loop-back"), "failed", "loop"),
    "/bad-location": (redirect("http://[nowhere/"), "failed", "is not valid"),
    "/bad-port": (redirect("http://127.0.0.1:port/"), "failed", "is not valid"),
    "/gone": (None, "failed", "HTTP 404 (Not Found)"),
    "/500": (Reply(status=500), "failed", "HTTP 500"),
    "/reset": (Reply(reset=True), "failed", "connection was lost"),
    "/short": (Reply([START], headers={"Content-Length": "99999"}), "failed", "connection was lost"),
    "/bad-length": (Reply([START], headers={"Content-Length": "many"}), "failed", "not valid HTTP"),
    **{f"/not-{name}": (encoded(name, PAGE), "failed", "not compressed") for name in ("gzip", "br", "zstd")},
    "/long-header": (Reply(PAGE, headers={"Link": "x" * 100_000}), "extracted", "5 items"),
    "/endless-header": (Reply(PAGE, headers={"Link": "x" * 400_000}), "failed", "longer than 256 KB"),
    "/waf": (Reply(status=202, headers={"x-amzn-waf-action": "challenge"}), "blocked", "AWS WAF"),
    "/mitigated": (Reply(hub(), headers={"cf-mitigated": "challenge"}), "blocked", "Cloudflare"),
    "/challenge": (encoded("gzip", gzip.compress(CLOUDFLARE.encode())), "blocked", "Cloudflare"),
    "/challenge-403": (Reply(CLOUDFLARE, status=403), "blocked", "Cloudflare"),
    "/wall": (CONSENT, "blocked", "consent wall"),
    "/to-wall": (redirect("/consent?next=/to-wall"), "blocked", "consent wall"),
    **{path: (reply, "extracted", "It is not complete. It breaks off") for path, reply in CUT.items()},
    "/cut-once": ([unfinished("gzip"), PAGE], "extracted", "A list of 5 items."),
    "/cut-in-title": (unfinished("gzip", b"<html><head><title>The 5 B"), "failed", "breaks off"),
    "/cut-before-list": (unfinished("br", START.partition(b"<h2>")[0]), "failed", "breaks off"),
    "/no-trailer": (unfinished("gzip", PAGE.encode()), "extracted", "A list of 5 items."),
    "/no-length": (Reply([PAGE.encode()]), "extracted", "A list of 5 items."),
    "/walks?page=2": (None, "duplicate", "part of the list at"),
    "/half": (None, "extracted", "not complete"),
}
UNLINKED = {
    "/": (hub(*PAGES), "dropped_by_title", "no list"),
    "/new": (PAGE, "extracted", "5 items"),
    "/gone-too": (None, "failed", "HTTP 404"),
    "/loop-back": (redirect("/loop"), "failed", "loop"),
    "/walks": (None, "extracted", "12 items"),
    "/half?page=2": (None, "blocked", "Cloudflare"),
    "/sitemap.xml": ("<urlset></urlset>", "skipped", "sitemap"),
}
# By the robots.txt of a server: the outcomes of its pages /yes and /no.
ROBOTS = {
    "reset": (Reply(reset=True), "failed", "failed"),
    "503": (Reply(status=503), "failed", "failed"),
    "cut": (unfinished("gzip", FORBIDS), "failed", "failed"),
    "203": (Reply(FORBIDS, status=203), "extracted", "skipped"),
    "huge": (FORBIDS + b"#\n" * MAX_PAGE_BYTES, "extracted", "skipped"),
    "endless": (Reply(itertools.chain([FORBIDS], itertools.repeat(b"#\n" * 9999))), "extracted", "skipped"),
    "bomb": (encoded("gzip", gzip.compress(FORBIDS + b"#\n" * MAX_PAGE_BYTES, 1)), "extracted", "skipped"),
    "loop": (redirect("/robots.txt"), "extracted", "extracted"),
}


@pytest.fixture(scope="module")
def crawled(tmp_path_factory):
    """The crawl's result, the main server, and the address of each other one."""
    routes = {path: answer for path, (answer, *_) in (PAGES | UNLINKED).items()}
    routes |= paginated(["/walks", "/walks?page=2"]) | paginated(["/half", "/half?page=2"])
    routes |= {
        "/half?page=2": CLOUDFLARE,
        "/robots.txt": "User-agent: *\nDisallow: /private\nSitemap: /sitemap.xml",
    }
    with ExitStack() as stack:
        server = stack.enter_context(Server(routes))
        others = {
            name: stack.enter_context(Server({"/robots.txt": robots, "/yes": PAGE, "/no": PAGE})).url("")
            for name, (robots, *_) in ROBOTS.items()
        }
        routes["/out"] = redirect(others["203"] + "/elsewhere")
        unlistening = stack.enter_context(socket.socket())
        unlistening.bind(("127.0.0.1", 0))
        others["refused"] = f"http://127.0.0.1:{unlistening.getsockname()[1]}"
        seeds = [server.url(), *(origin + path for origin in others.values() for path in ("/yes", "/no"))]
        settings = {"TOPK_REPORT": "report.jsonl", "RETRY_TIMES": 1}
        result = crawl(tmp_path_factory.mktemp("report"), seeds=",".join(seeds), depth=1, settings=settings)
    return result, server, others


@pytest.mark.parametrize("path", PAGES | UNLINKED)
def test_a_pages_outcome_and_reason(crawled, path):
    result, server, _ = crawled
    row, (_, outcome, words) = result.report[server.url(path)], (PAGES | UNLINKED)[path]
    assert row["outcome"] == outcome, row
    assert words in row["reason"]
    assert "Error" not in row["reason"].replace("Server Error", "")


@pytest.mark.parametrize("name", ROBOTS)
def test_the_pages_behind_a_robots_txt(crawled, name):
    result, _, others = crawled
    assert (
        tuple(result.report[others[name] + path]["outcome"] for path in ("/yes", "/no")) == ROBOTS[name][1:]
    )


def test_the_report_holds_those_addresses_alone_and_agrees_with_the_feed(crawled):
    result, server, others = crawled
    assert (result.status, "Traceback" in result.log) == (0, False)
    assert set(server.paths) <= {*PAGES, *UNLINKED}
    assert len(result.report) == len(PAGES) + len(UNLINKED) + 2 * len(others)
    assert sorted(url for url, row in result.report.items() if row["outcome"] == "extracted") == result.urls
    assert "refused the connection" in result.report[f"{others['refused']}/yes"]["reason"]
    [record] = (record for record in result.records if record["url"] == server.url("/list"))
    values = [record["url"], "extracted", "A list of 5 items.", 200, record["title"], record["confidence"]]
    assert result.report[record["url"]] == dict(zip(COLUMNS, values, strict=True))
    assert [result.report[server.url(path)]["status"] for path in ("/waf", "/gone", "/moved")] == [
        202,
        404,
        302,
    ]


def test_only_lists_that_lack_a_part_are_incomplete(crawled):
    result, server, _ = crawled
    incomplete = {record["url"] for record in result.records if not record["complete"]}
    assert incomplete == set(map(server.url, [*CUT, "/half"]))
    assert [server.paths.count(path) for path in ("/cut-gzip", "/no-trailer", "/no-length")] == [2, 1, 1]


def test_the_summary_names_the_blocked_pages_and_the_links_past_the_depth(crawled):
    result, *_ = crawled
    assert "6 blocked: bot check (4), consent wall (2), on 127.0.0.1 (6)." in result.log
    assert re.search(r"\d links not followed, past depth 1. Go further with -a depth=2.", result.log)


@pytest.mark.parametrize("name", ["report.CSV", "report.xlsx"])
def test_a_report_as_a_table_keeps_a_pages_text_text(tmp_path, name):
    (tmp_path / "a.html").write_text(hub(title="=1+1"))
    result = crawl(tmp_path, seeds="a.html", settings={"TOPK_REPORT": f"out/{name}"})
    if name.endswith("xlsx"):
        sheet = openpyxl.load_workbook(tmp_path / "out" / name).active
        (header, row), formula = sheet.values, sheet["E2"].data_type == "f"
    else:
        header, row = csv.reader((tmp_path / "out" / name).read_text("utf-8-sig").splitlines())
        formula = row[4].startswith("=")
    assert (tuple(header), row[1], row[4][-4:], formula) == (COLUMNS, "dropped_by_title", "=1+1", False)
    assert "not followed" not in result.log


@pytest.mark.parametrize(("name", "cause"), [("report.txt", "must end in"), ("lists.jsonl", "is a feed")])
def test_a_report_that_cannot_be_written_ends_the_crawl_at_its_start(tmp_path, name, cause):
    (tmp_path / "a.html").write_text(PAGE)
    result = run(
        tmp_path, "crawl", "seeds", "-a", "seeds=a.html", "-o", "lists.jsonl", "-s", f"TOPK_REPORT={name}"
    )
    [line] = result.log.splitlines()
    assert (result.status, cause in line, (tmp_path / "lists.jsonl").exists()) == (1, True, False)
