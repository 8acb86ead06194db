"""Real crawls that share a real Redis."""

import threading

import redis

from tests.jobs.harness import crawl_arguments, crawling, line_count, list_numbers, many_lists, wait_until
from tests.server import Server, run


def test_two_workers_share_the_pages_and_one_budget(tmp_path, redis_url):
    routes, both = many_lists(60), threading.Event()

    def answer(hit):
        if len({hit.headers["User-Agent"] for hit in server.hits}) == 2:
            both.set()
        if hit.path.startswith("/list/"):
            both.wait(120)
        return routes.get(hit.path)

    def worker(name):
        flags = ["-o", "lists.jsonl", "-a", "max_pages=50"]
        return crawling(
            tmp_path, crawl_arguments(server.url(), *flags, TOPK_REDIS_URL=redis_url, USER_AGENT=name)
        )

    with Server(answer) as server, worker("one") as one, worker("two") as two:
        assert (one.wait(180), two.wait(180)) == (0, 0)
    assert both.is_set()
    assert len(server.paths) == len(set(server.paths)) == 1 + 50


def test_a_worker_without_seeds_waits_for_another_workers(tmp_path, redis_url):
    routes, helped = many_lists(60), threading.Event()

    def answer(hit):
        if hit.headers["User-Agent"] == "seedless":
            helped.set()
        if hit.path.startswith("/list/"):
            helped.wait(120)
        return routes.get(hit.path)

    settings = {"TOPK_REDIS_URL": redis_url, "TOPK_WORKER_TIMEOUT": 120, "TOPK_RENDER": "never"}
    seedless = ["crawl", "seeds", "-o", "one.jsonl", "-s", "USER_AGENT=seedless"]
    seedless += [f"--set={name}={value}" for name, value in settings.items()]
    log = tmp_path / "seedless.log"
    with Server(answer) as server, crawling(tmp_path, seedless, log.name) as first:
        wait_until(lambda: "from the others" in log.read_text(), process=first)
        with crawling(tmp_path, crawl_arguments(server.url(), "-o", "two.jsonl", **settings)) as second:
            assert (first.wait(180), second.wait(180)) == (0, 0)
    assert line_count(tmp_path / "one.jsonl")
    assert set(list_numbers(tmp_path / "one.jsonl", tmp_path / "two.jsonl")) == set(range(60))


def test_a_worker_that_is_left_without_seeds_says_so(tmp_path, redis_url):
    flags = ["-o", "lists.jsonl", "-s", "TOPK_WORKER_TIMEOUT=1"]
    result = run(tmp_path, "crawl", "seeds", *flags, env={"TOPK_REDIS_URL": redis_url})
    assert result.status == 1
    assert "No worker has put seeds" in result.log.splitlines()[-1]
    assert not line_count(tmp_path / "lists.jsonl")


def test_a_killed_workers_requests_go_to_the_other(tmp_path, redis_url):
    routes, killed, stalled = many_lists(40), threading.Event(), threading.Event()

    def answer(hit):
        if hit.path == "/list/30":
            stalled.set()
            killed.wait(120)
        return routes.get(hit.path)

    def arguments(feed):
        settings = {"TOPK_REDIS_URL": redis_url, "TOPK_WORKER_TIMEOUT": 3, "LOG_LEVEL": "DEBUG"}
        return crawl_arguments(server.url(), "-O", feed, **settings)

    victim, survivor, log = tmp_path / "victim.jsonl", tmp_path / "survivor.jsonl", tmp_path / "survivor.log"
    with Server(answer) as server, crawling(tmp_path, arguments(victim)) as first:
        wait_until(lambda: stalled.is_set() and line_count(victim), process=first)
        with crawling(tmp_path, arguments(survivor), log.name) as second:
            wait_until(lambda: "Joining the crawl" in log.read_text(), process=second)
            first.kill()
            killed.set()
            assert second.wait(180) == 0
        written = victim.read_bytes()
        assert "only new seeds" in run(tmp_path, *arguments(victim)).log
    assert victim.read_bytes() == written
    assert 30 in list_numbers(survivor)
    assert set(list_numbers(victim, survivor)) == set(range(40))
    assert "pass-of-the-test" not in log.read_text()


def test_a_worker_that_loses_redis_fails_with_one_line(tmp_path, redis_url):
    def answer(hit):
        if hit.path == "/":
            redis.Redis.from_url(redis_url).shutdown(nosave=True)
        return many_lists(1).get(hit.path)

    with Server(answer) as server:
        arguments = crawl_arguments(server.url(), "-o", "lists.jsonl")
        during, before = (run(tmp_path, *arguments, env={"TOPK_REDIS_URL": redis_url}) for _ in range(2))
    for result in (during, before):
        assert result.status == 1
        assert "Cannot use Redis at 127.0.0.1" in result.log.splitlines()[-1]
        assert "Traceback" not in result.log
        assert "pass-of-the-test" not in result.log
