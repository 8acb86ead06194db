import gzip

import brotli
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.crawl.archives import record, zipped
from tests.server import NAMES, Server, crawl, hub, list_page
from topkcrawler.crawl.archives.entries import saved_entries
from topkcrawler.crawl.archives.files import SavedFile
from topkcrawler.crawl.archives.warc import read_capture, read_captures
from topkcrawler.crawl.downloads.compression import zstd
from topkcrawler.crawl.seeds.arguments import Shard
from topkcrawler.errors import LimitError
from topkcrawler.page.decoding import MAX_PAGE_BYTES

URLS = [f"https://a.example/{number}" for number in range(12)]
RECORDS = [record(url, f"<p>The page at {url}, which mentions WARC/1.0 in passing.</p>") for url in URLS]
START = b"<html><body><h2>1. Aster Air</h2>"
FORMS = {
    "plain.warc": b"".join(RECORDS),
    "members.warc.gz": b"".join(zipped(RECORDS)),
    "whole.warc.gz": gzip.compress(b"".join(RECORDS)),
    "unpacked.warc.gz": b"".join(RECORDS),
}


def written(folder, name, content):
    (folder / name).write_bytes(content)
    return folder / name


@pytest.mark.parametrize("name", FORMS)
@pytest.mark.parametrize("parts", [1, 2, 5, 40])
def test_shards_of_a_warc_hold_each_record_once(tmp_path, name, parts):
    path = SavedFile(written(tmp_path, name, FORMS[name]))
    found = [pair for part in range(parts) for pair in read_captures(path, Shard(part + 1, parts))]
    assert [capture.url for _, capture in found] == URLS
    assert all(read_capture(path, place) == capture for place, capture in found)


def test_shards_of_a_folder_are_even_and_disjoint(tmp_path):
    pages = {written(tmp_path, f"{number}.html", b"<p>") for number in range(7)}
    first, second = (
        {entry.file.path for entry in saved_entries([tmp_path], Shard(part, 2))} for part in (1, 2)
    )
    assert (len(first), len(second), first | second) == (4, 3, pages)


@pytest.mark.parametrize("at", [0, 5, 11])
@pytest.mark.parametrize(
    ("name", "parts", "damage"),
    [
        ("a.warc", RECORDS, lambda part: b"garbage" + part[7:]),
        ("a.warc", RECORDS, lambda part: part[:-30]),
        ("a.warc", RECORDS, lambda part: part.replace(b"Content-Length: ", b"Content-Length: 9")),
        ("a.warc.gz", zipped(RECORDS), lambda part: part[:60] + b"\xff" * 20 + part[80:]),
        ("a.warc.gz", zipped(RECORDS), lambda part: part[:-8] + b"\0\0\0\0" + part[-4:]),
        ("a.warc.gz", zipped(RECORDS), lambda part: part[:100]),
        ("a.warc.gz", zipped(RECORDS), lambda part: b"xx" + part[2:]),
    ],
)
def test_a_damaged_record_costs_only_itself(tmp_path, name, parts, damage, at):
    path = written(tmp_path, name, b"".join([*parts[:at], damage(parts[at]), *parts[at + 1 :]]))
    assert [capture and capture.url for _, capture in read_captures(SavedFile(path))] == [
        *URLS[:at],
        None,
        *URLS[at + 1 :],
    ]


@given(st.sampled_from(list(FORMS)), st.integers(0, 2000), st.integers(0, 50), st.binary(max_size=20))
def test_no_damage_raises_or_goes_backwards(tmp_path_factory, name, at, cut, junk):
    path = written(tmp_path_factory.mktemp("warc"), name, FORMS[name][:at] + junk + FORMS[name][at + cut :])
    offsets = [place.offset for place, _ in read_captures(SavedFile(path))]
    assert offsets == sorted(offsets)


def test_what_servers_sent_is_decoded_and_the_rest_is_passed_over(tmp_path):
    page = b"<p>Hello</p>"
    packed = gzip.compress(page)
    chunks = b"%x\r\n%s\r\n0\r\n\r\n" % (len(packed), packed)
    bomb = gzip.compress(b" " * (MAX_PAGE_BYTES + 1), 1)
    records = [
        record(URLS[0], chunks, headers="Transfer-Encoding: chunked\r\nContent-Encoding: gzip\r\n"),
        record(URLS[1], brotli.compress(page), headers="Content-Encoding: br\r\n"),
        record(f"<{URLS[2]}>", page, headers="Content-Encoding: gzip\r\n"),
        record(URLS[3], page, status="404 Not Found"),
        record(URLS[4], page, kind="request"),
        record(URLS[5], page, headers="Content-Type: image/png\r\n"),
        record(URLS[6], zstd.compress(page), headers="Content-Encoding: zstd\r\n"),
        record(URLS[7], page, headers="Content-Encoding: br\r\nTransfer-Encoding: chunked\r\n"),
        record(URLS[8], bomb, headers="Content-Encoding: gzip\r\n"),
        record("file:///etc/hostname", page),
    ]
    written(tmp_path, "a.warc", b"".join(records))
    file = written(tmp_path, "b.HTML.gz", gzip.compress(page[:5]) + gzip.compress(page[5:]))
    written(tmp_path, "._b.html", b"\0")
    entries = list(saved_entries([tmp_path]))
    assert [entry.url for entry in entries if entry.why_no_page] == [URLS[3], URLS[5]]
    found = [(entry.url, entry.body()) for entry in entries if not entry.why_no_page and entry.url != URLS[8]]
    assert found == [(url, (page, True)) for url in (*URLS[:3], *URLS[6:8], file.as_uri())]
    with pytest.raises(LimitError, match="larger than the limit of 16 MB"):
        entries[-2].body()


@pytest.mark.parametrize(
    "cut",
    [
        record(URLS[0], START).replace(b"WARC-Type", b"WARC-Truncated: length\r\nWARC-Type"),
        record(URLS[0], START, headers="Content-Length: 9999\r\n"),
        record(URLS[0], gzip.compress(START)[:-8], headers="Content-Encoding: gzip\r\n"),
        record(URLS[0], b"%x\r\n%s\r\n" % (len(START), START), headers="Transfer-Encoding: chunked\r\n"),
    ],
    ids=["truncated", "short", "gzip", "chunked"],
)
def test_a_capture_that_breaks_off_is_not_whole(tmp_path, cut):
    [entry] = saved_entries([written(tmp_path, "a.warc", cut)])
    assert entry.body() == (START, False)


def test_a_crawl_of_saved_pages_counts_the_bad_ones_and_makes_no_request(tmp_path):
    folder = tmp_path / "pages, saved"
    (folder / "deeper").mkdir(parents=True)
    with Server() as server:
        outward = f'<link rel="stylesheet" href="{server.url("/a.css")}">' + hub((server.url("/2"), "Next"))
        good = written(folder, "deeper/café #1.htm", list_page(extra=outward).encode("utf-16"))
        written(folder, "hub.html", hub((server.url("/more"), "The 10 Best Phones")).encode())
        written(folder, "empty.html", b"")
        written(folder, "binary.html", b"\x89PNG\0\0\0")
        written(folder, "cut.html.gz", gzip.compress(list_page().encode())[:80])
        written(folder, "bomb.html.gz", gzip.compress(b" " * (MAX_PAGE_BYTES + 1), 1))
        written(folder, "deep.html", list_page(extra="<div>" * 3000).encode())
        first, second = zipped(
            [record(server.url("/x"), "<p>"), record(server.url("/list"), list_page(extra=outward))]
        )
        written(folder, "crawl.warc.gz", first[:50] + second)
        result = crawl(tmp_path, seeds=folder)
    assert (result.status, server.hits, result.names) == (0, [], [NAMES, NAMES])
    dates = {row["url"]: row["fetched_at"] for row in result.records}
    assert dates == {good.as_uri(): None, server.url("/list"): "2026-01-05T09:30:00Z"}
    assert "6 skipped: 3 empty or binary, 1 damaged, 1 too large, 1 nested too deeply" in result.log
    assert "Traceback" not in result.log


def test_two_shards_write_each_list_once(tmp_path):
    written(tmp_path, "a.warc.gz", b"".join(zipped(record(url, list_page()) for url in URLS)))
    first, second = (crawl(tmp_path, seeds="a.warc.gz", shard=f"{part}/2").urls for part in (1, 2))
    assert sorted(first + second) == sorted(URLS)
    assert abs(len(first) - len(second)) <= 2
