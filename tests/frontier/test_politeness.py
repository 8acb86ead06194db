import time
from email.utils import formatdate
from itertools import pairwise

import pytest
from scrapy.http import Response

from tests.server import Reply, Server, crawl, hub, list_page
from topkcrawler.middlewares.pace import retry_after

PATHS = [f"/{number}" for number in range(40)]


@pytest.mark.parametrize(
    ("value", "seconds"), [("7", 7), ("0.5", 0.5), ("soon", None), ("-3", None), ("²", None)]
)
def test_retry_after_as_a_number(value, seconds):
    assert retry_after(Response("http://a.example", headers={"Retry-After": value})) == seconds


def test_retry_after_as_a_date():
    header = {"Retry-After": formatdate(time.time() + 600, usegmt=True)}
    assert 500 < retry_after(Response("http://a.example", headers=header)) <= 600


def test_each_server_is_asked_at_the_pace_that_it_names(tmp_path):
    page = list_page()
    delayed = Server({"/robots.txt": "User-agent: *\nCrawl-delay: 0.5", "/": hub("/a", "/b", "/c")})
    limited = [Server({"/": [Reply(status=code, headers={"Retry-After": "2"}), page]}) for code in (429, 503)]
    closed = Server({"/": Reply(status=429, headers={"Retry-After": "86400"})})
    down = Server({"/robots.txt": Reply(status=503), "/": page})
    with delayed, limited[0], limited[1], closed, down:
        result = crawl(tmp_path, seeds=",".join(server.url() for server in (delayed, *limited, closed, down)))
    # A request may reach the server late, which shortens one gap, but none is sent early.
    assert delayed.hits[-1].time - delayed.hits[0].time > 1.5
    assert len(delayed.paths) == 4
    for server in limited:
        assert [b.time - a.time >= 2 for a, b in pairwise(server.hits[1:3])] == [True]
    assert result.urls == sorted(server.url() for server in limited)
    assert (closed.paths, down.paths) == (["/"], [])
    assert "asks for a wait of 86,400 seconds" in result.log


def test_a_stalled_site_does_not_starve_another(tmp_path):
    """The stalled site answers no link until the other one, a chain of single links, is at its end."""
    chain = {path: hub(following) for path, following in pairwise(["/", *PATHS[:10]])}
    outcomes = []

    def stall(hit):
        deadline = time.monotonic() + 20
        while PATHS[9] not in quick.paths and time.monotonic() < deadline and False not in outcomes:
            time.sleep(0.02)
        outcomes.append(PATHS[9] in quick.paths)
        return hub()

    with Server(chain) as quick, Server({"/": hub(*PATHS)} | dict.fromkeys(PATHS, stall)) as stalled:
        crawl(tmp_path, seeds=f"{stalled.url()},{quick.url()}", depth=20)
    assert outcomes == [True] * len(PATHS)
