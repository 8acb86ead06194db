"""Kills crawls with SIGKILL and counts the lists that are lost or repeated: python -m benchmarks.kills"""

import argparse
import random
import shutil
import sys
import tempfile
import time
from pathlib import Path

from tests.jobs.harness import (
    crawl_arguments,
    crawling,
    line_count,
    list_numbers,
    many_lists,
    redis_server,
    wait_until,
)
from tests.server import Server


def killed_job(folder: Path, seed_url: str, lists: int, kills: int, chance: random.Random) -> list[int]:
    """Kill a job each time that its feed reaches a random length, and a random moment more."""
    feed = folder / "job.jsonl"
    arguments = crawl_arguments(seed_url, "-a", "max_pages=0", "-O", feed, JOBDIR="job")
    for length in sorted(chance.sample(range(lists * 9 // 10), kills)):
        length = max(length, line_count(feed) + 1)
        with crawling(folder, arguments) as process:
            wait_until(lambda length=length: line_count(feed) >= length or process.poll() is not None)
            time.sleep(chance.uniform(0, 0.05))
            if process.poll() is not None:
                sys.exit(f"The crawl ended before it was killed:\n{(folder / 'crawl.log').read_text()}")
        print(f"  killed at {line_count(feed)} lists", file=sys.stderr)
    with crawling(folder, arguments) as process:
        process.wait()
    return list_numbers(feed)


def killed_worker(folder: Path, seed_url: str, lists: int, program: str, chance: random.Random) -> list[int]:
    feeds = [folder / "survivor.jsonl", folder / "victim.jsonl"]
    with redis_server(program, folder) as url:
        first, second = (
            crawl_arguments(seed_url, "-a", "max_pages=0", "-o", feed, TOPK_REDIS_URL=url) for feed in feeds
        )
        length = chance.randint(1, lists // 4)
        with crawling(folder, first) as survivor:
            with crawling(folder, second) as victim:
                wait_until(lambda: line_count(feeds[1]) >= length, process=victim)
            print(f"  killed at {line_count(feeds[1])} lists of its own", file=sys.stderr)
            survivor.wait()
    return list_numbers(*feeds)


def report(name: str, numbers: list[int], lists: int, server: Server) -> tuple[int, int]:
    lost, repeated = lists - len(set(numbers)), len(numbers) - len(set(numbers))
    again = len(server.paths) - len(set(server.paths))
    print(f"{name}: {lost} of {lists} lists lost, {repeated} repeated; {again} pages fetched again")
    return lost, repeated


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lists", type=int, default=1000)
    parser.add_argument("--kills", type=int, default=10)
    parser.add_argument("--seed", type=int, default=random.randrange(10_000), help="of the random moments")
    parser.add_argument("--shared", help="not used: this benchmark makes its own site")
    options = parser.parse_args()
    lists, chance = options.lists, random.Random(options.seed)
    print(f"--seed {options.seed}")
    with tempfile.TemporaryDirectory() as scratch:
        with Server(many_lists(lists)) as server:
            numbers = killed_job(Path(scratch), server.url(), lists, options.kills, chance)
            failed = any(report(f"JOBDIR, {options.kills} kills", numbers, lists, server))
        if program := shutil.which("redis-server"):
            with Server(many_lists(lists)) as server:
                numbers = killed_worker(Path(scratch), server.url(), lists, program, chance)
                failed |= report("Redis, one of two workers killed", numbers, lists, server)[0] > 0
        else:
            print("Redis: not measured, since redis-server is not installed")
    sys.exit(failed)


if __name__ == "__main__":
    main()
