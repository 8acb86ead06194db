"""Crawls of version 0.1 that were killed after two lists. Every later version must finish them.

job-1/ is the job folder and its feeds, and redis-1.jsonl the commands that restore the queue. Both had their
feeds in /data. job-2/ is of the next version, with a report and a batch that its worker did not finish.
job-3/ and redis-2.jsonl are of version 0.3, and were waiting for a list and a guessed sitemap.
Never write them again.
"""

import csv
import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import redis

from tests.jobs.harness import crawl_arguments
from tests.server import NAMES, Server, crawl, hub, list_page, run
from tests.stored.site import HOME, LISTS, ROUTES

HERE = Path(__file__).parent


def restore_queue(redis_url, name, folder):
    with redis.Redis.from_url(redis_url) as client:
        for line in (HERE / name).read_text().splitlines():
            client.execute_command(*json.loads(line.replace("file:///data", folder.as_uri())))


def finish(folder, *flags, **settings):
    """Go on with the crawl, and check that it fetches and writes just what was left."""
    with Server(ROUTES) as server:
        arguments = crawl_arguments(HOME, "-O", "lists.jsonl", *flags, AUTOTHROTTLE_ENABLED=False, **settings)
        result = run(folder, *arguments, env={"http_proxy": server.url("")})
    assert result.status == 0, result.log
    assert not {HOME, *LISTS[:2]} & set(server.paths)
    feed = (folder / "lists.jsonl").read_bytes()
    assert feed.startswith((HERE / "job-1/lists.jsonl").read_bytes())
    assert sorted(json.loads(line)["url"] for line in feed.splitlines()) == LISTS


def test_a_job_folder_is_resumed(tmp_path):
    shutil.copytree(HERE / "job-1", tmp_path, dirs_exist_ok=True)
    (tmp_path / "job").mkdir()
    for dump in tmp_path.glob("*.sql"):
        with closing(sqlite3.connect(tmp_path / f"job/{dump.stem}.sqlite")) as database:
            database.executescript(dump.read_text().replace(b"/data".hex().upper(), bytes(tmp_path).hex()))
    finish(tmp_path, "-O", "lists.csv", JOBDIR="job")
    with (tmp_path / "lists.csv").open(encoding="utf-8-sig", newline="") as file:
        assert sorted(row["list_url"] for row in csv.DictReader(file)) == sorted(LISTS * 5)


def test_a_redis_queue_is_resumed(tmp_path, redis_url):
    shutil.copy(HERE / "job-1/lists.jsonl", tmp_path)
    restore_queue(redis_url, "redis-1.jsonl", tmp_path)
    finish(tmp_path, TOPK_REDIS_URL=redis_url)


def test_a_job_with_a_report_and_a_batch_is_resumed(tmp_path):
    for name in ("job", "pages"):
        (tmp_path / name).mkdir()
    for dump in (HERE / "job-2").glob("*.sql"):
        with closing(sqlite3.connect(tmp_path / f"job/{dump.stem}.sqlite")) as database:
            database.executescript(dump.read_text().replace('"/data', f'"{tmp_path.as_posix()}'))
    (tmp_path / "pages/a.html").write_text(list_page())
    (tmp_path / "new.html").write_text(hub())
    result = crawl(tmp_path, seeds="new.html", settings={"JOBDIR": "job", "TOPK_REPORT": "report.jsonl"})
    assert (result.status, result.names) == (0, [NAMES])
    assert {url.rpartition("/")[2]: row["outcome"] for url, row in result.report.items()} == {
        "about.txt": "skipped",
        "a.html": "extracted",
        "new.html": "dropped_by_title",
    }


def finish_with_a_wrong_guess(folder, **settings):
    with Server({LISTS[0]: list_page()}) as server:
        settings |= {"AUTOTHROTTLE_ENABLED": False, "TOPK_REPORT": "report.jsonl"}
        result = crawl(folder, seeds=HOME, settings=settings, env={"http_proxy": server.url("")})
    assert set(server.paths) == {f"{HOME}robots.txt", f"{HOME}sitemap.xml", LISTS[0]}
    assert (result.status, result.urls, list(result.report)) == (0, LISTS[:1], LISTS[:1])


def test_a_job_with_a_guessed_sitemap_is_resumed(tmp_path):
    (tmp_path / "job").mkdir()
    with closing(sqlite3.connect(tmp_path / "job/requests.sqlite")) as database:
        database.executescript((HERE / "job-3/requests.sql").read_text())
    finish_with_a_wrong_guess(tmp_path, JOBDIR="job")


def test_a_redis_queue_with_a_guessed_sitemap_is_resumed(tmp_path, redis_url):
    restore_queue(redis_url, "redis-2.jsonl", tmp_path)
    finish_with_a_wrong_guess(tmp_path, TOPK_REDIS_URL=redis_url)
