"""Real crawls with JOBDIR, killed or starved of disk."""

import csv
import io
import json
import resource
import signal
import threading
from pathlib import Path

import pytest
from warcio.warcwriter import WARCWriter

from tests.jobs.harness import crawl_arguments, crawling, line_count, list_numbers, many_lists, wait_until
from tests.server import Reply, Server, crawl, hub, list_page, run


def kill_at(folder, arguments, feed, length):
    with crawling(folder, arguments) as process:
        wait_until(lambda: line_count(feed) >= length or process.poll() is not None)
    assert process.returncode == -9, (folder / "crawl.log").read_text()


def test_kills_lose_and_repeat_nothing_in_any_feed_or_the_library(tmp_path):
    feed = tmp_path / "lists.jsonl"
    with Server(many_lists(160)) as server:
        flags = ["-O", feed, "-O", "lists.csv"]
        arguments = crawl_arguments(server.url(), *flags, JOBDIR="job", TOPK_LIBRARY="lists.db")
        for length in (1, 70):
            kill_at(tmp_path, arguments, feed, length)
        assert run(tmp_path, *arguments).status == 0
    assert list_numbers(feed) == list(range(160))
    with (tmp_path / "lists.csv").open(encoding="utf-8-sig", newline="") as file:
        assert len(list(csv.DictReader(file))) == 160 * 5
    stored = run(tmp_path, "mentions", "Aster Air 7", "--json", "--library", "lists.db")
    assert [json.loads(line)["name"] for line in stored.output.splitlines()] == ["Aster Air 7"]
    assert {path.name for path in (tmp_path / "job").iterdir()} == {"requests.sqlite", "feeds.sqlite"}


def test_after_ctrl_c_no_page_is_fetched_twice(tmp_path):
    with Server(many_lists(160)) as server:
        arguments = crawl_arguments(server.url(), "-O", "lists.json", JOBDIR="job")
        with crawling(tmp_path, arguments) as process:
            wait_until(lambda: line_count(tmp_path / "lists.json.partial/lists.jsonl"), process=process)
            process.send_signal(signal.SIGINT)
            process.wait(180)
        assert 0 < len(json.loads((tmp_path / "lists.json").read_bytes())) < 160
        assert run(tmp_path, *arguments).status == 0
    assert len(server.paths) == len(set(server.paths))
    assert len(json.loads((tmp_path / "lists.json").read_bytes())) == 160


def test_saved_pages_and_warc_records_resume(tmp_path):
    pages = many_lists(120)
    (saved := tmp_path / "saved").mkdir()
    with (saved / "pages.warc.gz").open("wb") as file:
        writer = WARCWriter(file)
        for number in range(120):
            url = f"https://example.com/list/{number}"
            body = pages[f"/list/{number}"].replace('href="/', 'href="https://example.com/').encode()
            if number < 40:
                (saved / f"{number}.html").write_bytes(body)
            else:
                stream = io.BytesIO(body)
                record = writer.create_warc_record(url, "resource", stream, warc_content_type="text/html")
                writer.write_record(record)
    arguments = crawl_arguments(saved, "-o", feed := tmp_path / "lists.jsonl", JOBDIR="job")
    kill_at(tmp_path, arguments, feed, 50)
    assert run(tmp_path, *arguments).status == 0
    assert list_numbers(feed) == list(range(120))


def test_the_budget_and_the_order_hold_across_a_kill(tmp_path):
    killed = threading.Event()

    def answer(hit):
        if hit.path == "/":
            likely = [(f"/list/{n}", "The 5 Best Laptops for Students") for n in range(6)]
            return hub(*(f"/other/{n}" for n in range(10)), *likely)
        if hit.path == "/list/3":
            killed.wait(120)
        return list_page() if hit.path.startswith("/list/") else None

    with Server(answer) as server:
        flags = ["-o", feed := tmp_path / "lists.jsonl", "-a", "max_pages=6"]
        arguments = crawl_arguments(server.url(), *flags, JOBDIR="job", CONCURRENT_REQUESTS=1)
        with crawling(tmp_path, arguments) as process:
            wait_until(lambda: "/list/3" in server.paths, process=process)
            # Long enough for a checkpoint to note that page as paid for.
            killed.wait(1)
        killed.set()
        assert "budget" in run(tmp_path, *arguments).log
        assert set(server.paths) == {"/", *(f"/list/{n}" for n in range(6))}
    assert list_numbers(feed) == list(range(6))


def test_a_page_that_failed_is_tried_again_by_the_next_run_alone(tmp_path):
    routes = many_lists(3)
    routes["/list/1"] = [Reply(status=500), routes["/list/1"]]
    routes["/list/2"] = [Reply(reset=True), routes["/list/2"]]
    with Server(routes) as server:
        arguments = crawl_arguments(server.url(), "-O", "lists.jsonl", JOBDIR="job", RETRY_TIMES=0)
        assert "Run the job again" in run(tmp_path, *arguments).log
        server.hits.clear()
        assert run(tmp_path, *arguments).status == 0
        assert "/list/1" in server.paths and "/list/0" not in server.paths
    assert list_numbers(tmp_path / "lists.jsonl") == [0, 1, 2]


@pytest.mark.parametrize(("room", "culprit"), [(30_000, "job"), (2_030_000, "lists.jsonl")])
def test_a_full_disk_stops_the_crawl_and_the_job_goes_on_later(tmp_path, room, culprit):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    feed = tmp_path / "lists.jsonl"
    feed.write_text(json.dumps({"canonical_url": "/-1", "title": "x" * 2_000_000}) + "\n")
    with Server(many_lists(40)) as server:
        arguments = crawl_arguments(server.url(), "-o", feed, JOBDIR="job")
        full = run(tmp_path, *arguments, preexec_fn=limit_files, env={"PYTHONDONTWRITEBYTECODE": "1"})
        assert full.status == 1
        assert culprit in full.log.splitlines()[-1]
        assert "Traceback" not in full.log
        assert len(list_numbers(feed)) < 40
        assert run(tmp_path, *arguments).status == 0
    assert list_numbers(feed) == list(range(-1, 40))


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="there is no /dev/full")
@pytest.mark.parametrize("format", ["jsonl", "xlsx"])
def test_a_full_device_fails_the_crawl(tmp_path, format):
    (tmp_path / "page.html").write_text(list_page())
    result = run(tmp_path, *crawl_arguments("page.html", "-o", f"/dev/full:{format}"))
    assert result.status == 1
    assert "No space left" in result.log.splitlines()[-1]
    assert "Traceback" not in result.log


def test_a_job_with_scrapys_scheduler_reports_a_failure_as_it_is(tmp_path):
    settings = {"JOBDIR": "job", "SCHEDULER": "scrapy.core.scheduler.Scheduler", "RETRY_TIMES": 0}
    with Server({"/": hub("/a", "/down"), "/a": list_page(), "/down": Reply(status=500)}) as server:
        result = crawl(tmp_path, seeds=server.url(), settings=settings)
    assert (len(result.records), result.stats["topk/failed/HTTP 500"]) == (1, 1)
