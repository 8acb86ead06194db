"""robots.txt by RFC 9309. tests/crawl/test_report.py has the servers that misbehave."""

import asyncio
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scrapy import Request, Spider
from scrapy.crawler import Crawler
from scrapy.exceptions import DownloadTimeoutError
from scrapy.http import Response

from topkcrawler.addon import CRAWL_DEFAULTS
from topkcrawler.crawl.frontier import robots
from topkcrawler.crawl.page_results import Failed

URL = "https://a.example/page"
FORBIDS = b"User-agent: *\nDisallow: /"
HOUR = 3600


@pytest.mark.parametrize(
    ("agent", "token"),
    [
        (CRAWL_DEFAULTS["USER_AGENT"], "topkcrawler"),
        ("Mozilla/5.0 (compatible; Acme-Bot/2.1; +https://acme.example)", "acme-bot"),
        (None, "topkcrawler"),
    ],
)
def test_the_product_token(agent, token):
    assert robots.product_token(agent) == token


@pytest.mark.parametrize(
    ("text", "allowed"),
    [
        ("User-agent: Robot\nDisallow: /", True),
        ("User-agent: topk\nDisallow: /", True),
        ("User-agent: topkcrawler-news\nDisallow: /", True),
        ("User-agent: Collect\nAllow: /\n\nUser-agent: *\nDisallow: /", False),
        (
            "User-agent: *\nAllow: /\n\nUser-agent: other\nuser-agent : TopKCrawler/0.1 # us\nDisallow: /",
            False,
        ),
        ("User-agent: *\nDisallow: /\n\nUser-agent: topkcrawler\nDisallow:", True),
        ("User-agent: topkcrawler\nDisallow: /a\n\nUser-agent: topkcrawler\nDisallow: /p", False),
        ("\ufeffUser-agent: *\rDisallow: /\r", False),
    ],
)
def test_a_group_is_ours_by_the_product_token_alone(text, allowed):
    assert robots.Rules(text.encode(), "topkcrawler").allows(URL) == allowed


def test_of_a_huge_file_the_whole_lines_of_its_start_count():
    start = b"User-agent: *\nDisallow: /early\n#".ljust(robots.READ_BYTES - len("\nDisallow: /"), b"#")
    rules = robots.Rules(start + b"\nDisallow: /cut\nDisallow: /late", "topkcrawler")
    assert [rules.allows(f"https://a.example/{path}") for path in ("early", "page", "late")] == [
        False,
        True,
        True,
    ]


def verdicts(monkeypatch, answers, hours):
    """What the rules say at each of these times, where the server gives these answers in turn."""

    async def download(request):
        if isinstance(answer := answers.pop(0), Exception):
            raise answer
        return Response(request.url, status=answer[0], body=answer[1])

    async def verdict(hour):
        monkeypatch.setattr(robots, "time", SimpleNamespace(monotonic=lambda: hour * HOUR))
        try:
            return (await files.rules(Request(URL))).allows(URL)
        except Failed as failure:
            return failure.cause

    crawler = Crawler(Spider)
    crawler.engine = SimpleNamespace(download_async=download)
    files = robots.RobotsFiles(crawler)
    found = [asyncio.run(verdict(hour)) for hour in hours]
    assert not answers
    return found


@pytest.mark.parametrize(
    ("status", "verdict"),
    [(200, False), (203, False), (206, False), (403, True), (404, True), (503, "HTTP 503")],
)
def test_what_each_status_means(monkeypatch, status, verdict):
    assert verdicts(monkeypatch, [(status, FORBIDS)], [0]) == [verdict]


def test_rules_are_read_again_after_a_day_and_stay_while_that_fails(monkeypatch):
    answers = [(200, b""), (200, FORBIDS), DownloadTimeoutError()]
    assert verdicts(monkeypatch, answers, [0, 23, 24, 48]) == [True, True, False, False]


def test_an_unreachable_file_forbids_until_it_can_be_read(monkeypatch):
    answers = [DownloadTimeoutError(), (200, b"")]
    assert verdicts(monkeypatch, answers, [0, 0.1, 1]) == ["timed out", "timed out", True]


@given(st.from_regex(r"[a-z-]{1,12}(/1\.0)?", fullmatch=True), st.binary(max_size=40), st.booleans())
def test_no_other_crawlers_group_changes_what_we_may_fetch(name, comment, allowed):
    theirs, ours = ("Disallow", "Allow") if allowed else ("Allow", "Disallow")
    text = f"User-agent: {name}\n{theirs}: /\n\nUser-agent: *\n{ours}: /\n# ".encode() + comment
    assert robots.Rules(text, "topkcrawler").allows(URL) == allowed


@pytest.mark.parametrize(
    ("lines", "allowed"),
    [
        ("User-agent: *|Content-Signal: search=yes, ai-input=no|Allow: /", False),
        ("User-agent: *|content-signal:AI-Input = No", False),
        ("Content-Signal: ai-input=no|User-agent: other|Disallow: /", False),
        ("User-agent: *|Content-Signal: search=yes, ai-train=no", True),
        ("# Content-Signal: ai-input=no|User-agent: *|Content-Signal: search=yes # ai-input=no", True),
        ("User-agent: *|Disallow: /a|User-agent: other|Content-Signal: ai-input=no", True),
        (
            "User-agent: *|Content-Signal: ai-input=no|User-agent: topkcrawler|Content-Signal: ai-input=yes",
            True,
        ),
        ("User-agent: *|Content-Signal: /blog/ ai-input=no", True),
        ("User-agent: *|Content-Signal: ai-input=yes|Content-Signal: /pa* ai-train=no, ai-input=no", False),
    ],
)
def test_a_content_signal_holds_for_its_group_and_path(lines, allowed):
    rules = robots.Rules(lines.replace("|", "\n").encode(), "topkcrawler")
    assert (rules.allows_ai_input(URL), rules.allows(URL)) == (allowed, True)
