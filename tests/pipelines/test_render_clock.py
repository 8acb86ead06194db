import asyncio
import time

import pytest

from topkcrawler.crawl.render.resources import wait_for_unless_throttled


async def turns(count, work):
    """Takes that many ticks of the clock, whatever the machine's speed."""
    for _ in range(count):
        work()
        await asyncio.sleep(0.1)
    return "done"


def compute():
    end = time.thread_time() + 0.05
    while time.thread_time() < end:
        pass


def test_time_runs_out():
    with pytest.raises(TimeoutError):
        asyncio.run(wait_for_unless_throttled(asyncio.sleep(60), 0.2))


def test_waiting_for_politeness_is_not_counted():
    assert asyncio.run(wait_for_unless_throttled(turns(6, bool), 0.2, is_waiting=lambda: True)) == "done"


def test_a_busy_crawl_is_not_held_against_the_page():
    assert asyncio.run(wait_for_unless_throttled(turns(8, compute), 0.5)) == "done"
