"""Saved pages on several cores, and `extract_warc`. Each must give what one process gives."""

import gzip
import io
import json
import os
import random
import re
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from unittest.mock import MagicMock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import topkcrawler
from tests.crawl.archives import mhtml, record, zip_of, zipped
from tests.crawl.walls import CLOUDFLARE
from tests.pipelines.pages import RANKED, WALKS, paginated, part
from tests.server import NAMES, ROOT, Server, command_line, crawl, environment, hub, list_page
from topkcrawler.crawl.archives.entries import SavedEntry
from topkcrawler.crawl.archives.files import SavedFile
from topkcrawler.crawl.archives.warc import read_captures
from topkcrawler.crawl.frontier.page_links import UrlFilter
from topkcrawler.crawl.seeds.arguments import Shard
from topkcrawler.crawl.workers import batches
from topkcrawler.crawl.workers.worker import BatchReader
from topkcrawler.extraction import Extractor
from topkcrawler.flow.steps import STEPS, Flow

SITE = "https://a.example"
TRUNCATED = b"WARC-Truncated: length\r\nWARC-Date"


def picture(number):
    """A record that is no page, and fills most of a stretch."""
    noise = random.Random(number).randbytes(batches.STRETCH_BYTES * 3 // 4)
    return record(f"{SITE}/{number}.png", noise, headers="Content-Type: image/png\r\n")


def write_warc(path):
    walks = paginated(["/walks", "/walks?page=2"])
    start = part(RANKED).partition("<h2>11.")[0]
    members = zipped(
        [
            record(f"{SITE}/walks?page=2", walks["/walks?page=2"]),
            record(f"{SITE}/laptops", list_page()),
            *(picture(1), record(f"{SITE}/wall", CLOUDFLARE), picture(2)),
            record(f"{SITE}/cut", start).replace(b"WARC-Date", TRUNCATED),
            *(record(f"{SITE}/lost", list_page()), picture(3)),
            record(f"{SITE}/walks", walks["/walks"]),
            record(f"{SITE}/laptops", list_page()),
        ]
    )
    members[6] = members[6][:40] + bytes(30) + members[6][70:]
    path.write_bytes(b"".join(members))
    return path


def write_pages(folder, count):
    folder.mkdir(exist_ok=True)
    for number in range(count):
        page = hub() if number % 5 else list_page(names=[f"{name} {number}" for name in NAMES])
        (folder / f"{number:04}.html").write_text(page)
    return folder


@pytest.fixture(scope="module")
def crawled(tmp_path_factory):
    """A folder of every kind of file, and its crawl by one process and by three workers."""
    folder = write_pages(tmp_path_factory.mktemp("saved"), 60)
    write_warc(folder / "crawl.warc.gz")
    (folder / "page.mhtml").write_bytes(mhtml(f"{SITE}/saved", list_page()))
    (folder / "notes.txt").write_text("Notes")
    (folder / "empty.html").touch()
    results = [
        crawl(
            tmp_path_factory.mktemp("crawl"),
            seeds=folder,
            settings={"TOPK_PROCESSES": count, "TOPK_REPORT": "report.jsonl", "TOPK_LIBRARY": "lists.db"},
        )
        for count in (1, 3)
    ]
    return folder, *results


def by_url(records):
    return sorted(records, key=lambda row: row["url"])


def test_workers_give_the_records_and_the_report_of_one_process(crawled):
    _, one, three = crawled
    assert (three.status, three.stats.pop("topk/workers"), len(three.records)) == (0, 3, 16)
    assert by_url(three.records) == by_url(one.records)
    assert three.report == one.report
    counts = [{name: n for name, n in run.stats.items() if name.startswith("topk/")} for run in (one, three)]
    assert counts[0] == counts[1]
    assert three.stats["topk/duplicate"] == 2


def test_the_log_has_each_of_the_workers_warnings_once(crawled):
    _, one, three = crawled
    warnings = [
        sorted(
            line.partition("] ")[2] for line in run.log.splitlines() if "WARNING" in line or "ERROR" in line
        )
        for run in (one, three)
    ]
    assert warnings[0] == warnings[1] != []


class Unseekable(io.RawIOBase):
    def __init__(self, path):
        self.readinto = io.BytesIO(path.read_bytes()).readinto


@pytest.mark.parametrize("as_source", [str, Path.read_bytes, Unseekable])
def test_extract_warc_gives_the_records_of_a_crawl(crawled, as_source):
    folder, one, _ = crawled
    unread = []
    source = as_source(folder / "crawl.warc.gz")
    found = list(topkcrawler.extract_warc(source, on_unread=lambda url, reason: unread.append(reason)))
    wanted = [row for row in one.records if row["url"].startswith(SITE) and "saved" not in row["url"]]
    assert by_url(row.to_dict() for row in found) == by_url(wanted)
    assert [(len(row.items), row.complete) for row in found] == [(len(WALKS), True), (5, True), (10, False)]
    assert ["bot check" in unread[0], "damaged" in unread[1], len(unread)] == [True, True, 2]


def test_extract_warc_takes_the_settings_and_logs_what_it_cannot_read(caplog):
    warc = record(f"{SITE}/a", list_page("Notes")) + record(f"{SITE}/b", CLOUDFLARE)
    assert [len(list(topkcrawler.extract_warc(warc, gate=gate))) for gate in (True, False)] == [0, 1]
    assert len(list(topkcrawler.extract_warc(zip_of({"archive/data.warc": warc}), gate=False))) == 1
    assert f"Could not read {SITE}/b" in caplog.text


@pytest.mark.parametrize(
    ("source", "error"),
    [("s3://bucket/a.warc", "no file"), (__file__, "no WARC"), (b"", "no WARC"), (io.StringIO(), "binary")],
    ids=range(4),
)
def test_extract_warc_names_what_is_wrong_with_its_source(source, error):
    with pytest.raises((topkcrawler.InputError, TypeError), match=error):
        list(topkcrawler.extract_warc(source))


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.booleans(), st.lists(st.tuples(st.integers(12, 9999), st.integers(0, 40), st.binary(max_size=9))))
def test_extract_warc_reads_on_past_any_damage(is_zipped, edits):
    records = [record(f"{SITE}/{name}", list_page()) for name in ("damaged", "sound")]
    first, last = zipped(records) if is_zipped else records
    for place, length, junk in edits:
        place = 12 + place % len(first)
        first = first[:place] + junk + first[place + length :]
    unread = []
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "a.warc.gz" if is_zipped else "a.warc")).write_bytes(first + last)
        found = [
            row.url for row in topkcrawler.extract_warc(path, on_unread=lambda *told: unread.append(told))
        ]
    assert f"{SITE}/sound" in found or unread


def test_damage_at_the_start_of_a_stretch_is_reported_once(tmp_path):
    members = zipped(record(f"{SITE}/{number}", "<p>Page</p>") for number in range(6))
    members[3] = bytes(10) + members[3][10:]
    (path := tmp_path / "a.warc.gz").write_bytes(b"".join(members))
    for parts in range(1, 15):
        shards = (read_captures(SavedFile(path), Shard(part + 1, parts)) for part in range(parts))
        assert [bool(capture) for shard in shards for _, capture in shard] == [1, 1, 1, 0, 1, 1]


@pytest.mark.parametrize("is_zipped", [False, True])
@pytest.mark.parametrize("inner_pages", [3, 60])
def test_a_warc_within_a_warc_is_no_part_of_any_stretch(tmp_path, is_zipped, inner_pages):
    def packed(records, level):
        return b"".join(gzip.compress(each, level) if is_zipped else each for each in records)

    inner = packed((record(f"{SITE}/inner", random.Random(n).randbytes(2000)) for n in range(inner_pages)), 9)
    outer = [record(f"{SITE}/{number}", inner if number % 2 else "<p>Page</p>") for number in range(5)]
    (path := tmp_path / "a.warc").write_bytes(packed(outer, 0))
    for parts in (1, 2, 7, 23):
        shards = (read_captures(SavedFile(path), Shard(part + 1, parts)) for part in range(parts))
        urls = [capture and capture.url for shard in shards for _, capture in shard]
        assert urls == [f"{SITE}/{number}" for number in range(5)]


def test_the_documented_spark_job_reads_relative_paths(monkeypatch):
    [job] = re.findall(r"```python\n(# lists_job.*?)```", (ROOT / "docs/scale.md").read_text("utf-8"), re.S)
    monkeypatch.setitem(sys.modules, "pyspark", pyspark := MagicMock())
    spark = pyspark.SparkContext().__enter__()
    spark.textFile().collect.return_value = ["crawl-data/0.warc.gz"]
    with Server({"/crawl-data/0.warc.gz": gzip.compress(record(SITE, list_page()))}) as server:
        monkeypatch.setattr(sys, "argv", ["lists_job.py", "warc.paths.gz", "out", server.url()])
        monkeypatch.setenv("no_proxy", "*")
        exec(job, {})
        [path], [lists_in] = spark.parallelize.call_args.args[0], spark.parallelize().flatMap.call_args.args
        assert [json.loads(line)["k"] for line in lists_in(path)] == [5]


def test_a_warc_that_was_gzipped_whole_is_streamed_by_the_crawl_itself(tmp_path):
    (path := tmp_path / "a.warc.gz").write_bytes(gzip.compress(picture(1) + picture(2), 1))
    *pictures, end = batches.in_batches([path])
    assert ([type(entry) for entry in pictures], end.problem.cause) == ([SavedEntry] * 2, "no_pages")


def test_a_new_file_changes_few_batches_and_few_pages_need_no_worker(tmp_path):
    assert batches.useful_workers([write_pages(tmp_path, 50)], 8) == 0
    before = list(batches.in_batches([write_pages(tmp_path, 600)]))
    (tmp_path / "0000-new.html").touch()
    assert [batches.useful_workers([tmp_path], cores) for cores in (2, 8)] == [2, 4]
    assert 0 < sum(batch not in before for batch in batches.in_batches([tmp_path])) < len(before) / 3


def children_of(process):
    tasks = Path(f"/proc/{process.pid}/task").iterdir()
    return [int(pid) for task in tasks for pid in (task / "children").read_text().split()]


def has_ended(pid):
    try:
        return ") Z" in Path(f"/proc/{pid}/stat").read_text()
    except OSError:
        return True


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.mark.skipif(not Path(f"/proc/self/task/{os.getpid()}/children").exists(), reason="needs /proc")
def test_a_job_loses_nothing_to_a_dead_worker_or_a_kill(tmp_path):
    pages, feed = write_pages(tmp_path / "pages", 1500), tmp_path / "lists.jsonl"
    settings = {"TOPK_PROCESSES": 2, "JOBDIR": "job", "TOPK_RENDER": "never"}
    flags = [f"-s{name}={value}" for name, value in settings.items()]
    feed.touch()
    for victim in ("worker", "crawl"):
        size = feed.stat().st_size
        command = command_line("crawl", "seeds", f"-aseeds={pages}", "-o", feed, *flags)
        with subprocess.Popen(command, cwd=tmp_path, env=environment(), stderr=subprocess.PIPE) as process:
            wait_until(lambda size=size: feed.stat().st_size > size)
            workers = children_of(process)
            busy = next(pid for pid in workers if b"LokyProcess" in Path(f"/proc/{pid}/cmdline").read_bytes())
            os.kill(busy if victim == "worker" else process.pid, signal.SIGKILL)
            log = process.communicate()[1].decode()
        wait_until(lambda workers=workers: all(map(has_ended, workers)))
        assert "Traceback" not in log
        assert (process.returncode == 1 and "A worker process died" in log) == (victim == "worker")
    result = crawl(tmp_path, seeds=pages, settings=settings)
    assert result.urls == [(pages / f"{number:04}.html").as_uri() for number in range(0, 1500, 5)]
    # Either kill may come before the job's first checkpoint, so only a whole run shows that batches are kept.
    assert crawl(tmp_path, seeds=pages, settings=settings).stats.get("topk/fetched", 0) == 0


def test_a_site_spiders_attributes_reach_the_workers_but_its_own_code_keeps_the_pages(tmp_path):
    pages = write_pages(tmp_path / "pages", 11)
    (pages / "0005.html").write_text(list_page("Notes"))
    spider = "from topkcrawler.crawl.site import SiteSpider\nclass Own(SiteSpider):\n    name = 'own'\n"
    (tmp_path / "plain.py").write_text(f"{spider}    deny, item_css = '0010', 'h2'\n")
    (tmp_path / "own.py").write_text(
        f"{spider}    def parse_page(self, page, _): yield {{'url': page.url}}\n"
    )
    plain, own = (
        crawl(tmp_path, spider=name, seeds=pages, settings={"TOPK_PROCESSES": 2})
        for name in ("plain.py", "own.py")
    )
    assert ([url[-9:] for url in plain.urls], "topk/workers" in plain.stats) == (
        ["0000.html", "0005.html"],
        True,
    )
    assert (len(own.urls), "topk/workers" in own.stats) == (11, False)
    assert "one process, since the spider's own parse_page()" in own.log


@pytest.mark.parametrize(("has_browser", "left"), [(False, ["wall"]), (True, ["shell", "wall"])])
def test_a_worker_leaves_only_what_needs_the_browser_or_a_report(tmp_path, has_browser, left):
    shell = "<title>The 10 Best Walks</title><div id=app></div><script src=app.js></script>"
    pages = {"hub": hub(), "list": list_page(), "shell": shell, "wall": CLOUDFLARE}
    for name, html in pages.items():
        (tmp_path / f"{name}.html").write_text(html)
    reader = BatchReader(Flow(Extractor()), STEPS, UrlFilter(), None, None)
    result = reader.read([(str(path), 1, 1) for path in sorted(tmp_path.iterdir())], has_browser)
    assert [entry.file.path.stem for entry in result.left] == left
    outcomes = ["dropped_by_title", "extracted", "no_list"]
    assert [page.outcome for page, _ in result.pages] == outcomes[: len(pages) - len(left)]


def test_a_page_that_a_worker_leaves_is_rendered_by_the_crawl(tmp_path, chromium):
    body = json.dumps(list_page().partition("<body>")[2].partition("</body>")[0])
    shell = f"<title>The 5 Best Laptops</title><body><script>document.body.innerHTML = {body}</script>"
    (tmp_path / "a.warc").write_bytes(record(f"{SITE}/shell", shell))
    settings = {"TOPK_PROCESSES": 2, "TOPK_RENDER": "auto", "TOPK_BROWSER": chromium}
    result = crawl(tmp_path, seeds=tmp_path / "a.warc", settings=settings)
    assert (result.names, result.stats["topk/workers"], result.stats["topk/fetched"]) == ([NAMES], 2, 1)


def test_workers_do_not_run_a_users_script_again(tmp_path):
    write_pages(tmp_path / "pages", 5)
    (tmp_path / "job.py").write_text(
        "from scrapy.crawler import AsyncCrawlerProcess\n"
        "from scrapy.utils.project import get_project_settings\n"
        "print('started')\n"
        "settings = get_project_settings()\n"
        "settings.update({'TOPK_PROCESSES': 2, 'TOPK_RENDER': 'never', 'FEEDS': {'a.jsonl': {}}})\n"
        "process = AsyncCrawlerProcess(settings)\n"
        "process.crawl('seeds', seeds='pages')\n"
        "process.start()\n"
    )
    done = subprocess.run([sys.executable, "job.py"], cwd=tmp_path, env=environment(), capture_output=True)
    assert (done.stdout.split(), (tmp_path / "a.jsonl").read_text().count("\n")) == ([b"started"], 1)
