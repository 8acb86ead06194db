import logging

import pytest
from scrapy.settings import Settings

from tests.library.made import brave, json_reply, parameters, searxng
from tests.server import Reply, Server, redirect
from topkcrawler.crawl.seeds.websearch import WebResult, result_seeds, search_web
from topkcrawler.errors import InputError

KEY = "sesame-123"
ONE, TWO, THREE = ((f"https://{name}.example/", f"Best {name}") for name in "abc")


def ask_brave(route, key=KEY, **settings):
    with Server({"/api": route}) as server:
        given = {"TOPK_BRAVE_KEY": key, "TOPK_BRAVE_URL": server.url("/api"), **settings}
        return search_web("top 10 crms & more", Settings(given)), server.hits


def ask_searxng(route):
    with Server({"/search": route}) as server:
        return search_web("crms", Settings({"TOPK_SEARXNG_URL": server.url()}))


def test_without_a_service_it_says_how_to_set_one_up():
    with pytest.raises(InputError, match=r"TOPK_BRAVE_KEY.*TOPK_SEARXNG_URL"):
        search_web("crms", Settings())


def test_brave_is_paged_and_its_key_is_never_logged(caplog):
    caplog.set_level(logging.DEBUG)
    results, hits = ask_brave(brave(KEY, [ONE, TWO], [TWO, THREE]))
    assert results == [WebResult(*pair) for pair in (ONE, TWO, THREE)]
    assert [parameters(hit) for hit in hits] == [
        {"q": "top 10 crms & more", "count": "20", "offset": page} for page in "01"
    ]
    assert caplog.text
    assert KEY not in caplog.text


def test_no_more_pages_are_asked_for_than_needed():
    results, hits = ask_brave(brave(KEY, [ONE, TWO], [THREE]), TOPK_SEARCH_RESULTS="1")
    assert (len(results), len(hits)) == (1, 1)


def test_brave_may_leave_out_its_web_results():
    assert ask_brave(json_reply({"query": {}}))[0] == []


def test_a_wrong_key_is_named_but_not_shown():
    with pytest.raises(InputError, match="TOPK_BRAVE_KEY") as error:
        ask_brave(brave(KEY), key="wrong-456")
    assert "wrong-456" not in str(error.value)


def test_a_short_rate_limit_is_waited_out_and_a_long_one_reported():
    short = Reply(status=429, headers={"X-RateLimit-Reset": "0, 1419704"})
    assert ask_brave([short, brave(KEY, [ONE])])[0] == [WebResult(*ONE)]
    with pytest.raises(InputError, match="rate limit"):
        ask_brave(Reply(status=429, headers={"X-RateLimit-Reset": "3600"}))


def test_the_key_does_not_follow_a_redirect():
    with Server() as elsewhere, pytest.raises(InputError, match="302"):
        ask_brave(redirect(elsewhere.url()))
    assert elsewhere.hits == []


def test_searxng_is_set_up_through_the_environment_and_gives_only_web_addresses(monkeypatch):
    odd = [("file:///notes.html", "x"), (None, "x"), (TWO[0], "<b>Best</b> A &amp; B\x1b")]
    with Server({"/search": searxng([ONE], odd)}) as server:
        monkeypatch.setenv("TOPK_SEARXNG_URL", server.url("/search"))
        assert search_web("crms", Settings()) == [WebResult(*ONE), WebResult(TWO[0], "Best A & B")]


def test_a_later_page_that_fails_does_not_lose_the_first(caplog):
    assert ask_searxng([searxng([ONE]), Reply(status=500)]) == [WebResult(*ONE)]
    assert "stopped after 1" in caplog.text


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (Reply(status=403), "search.formats"),
        (Reply("<html>Log in</html>"), "no search result"),
        (Reply(reset=True), "Cannot reach SearXNG"),
        (json_reply({"results": [], "unresponsive_engines": [["bing", "timeout"]]}), "bing"),
    ],
)
def test_searxng_failures_say_what_to_do(reply, message):
    with pytest.raises(InputError, match=message):
        ask_searxng(reply)


def test_results_are_not_trusted_like_the_users_own_seeds():
    urls = ["http://127.0.0.1:8000/", "https://a.example/"]
    local = Settings({"TOPK_SEARXNG_URL": "http://localhost:8888"})
    assert [seed.trusted for seed in result_seeds(urls, Settings({"TOPK_BRAVE_KEY": KEY}))] == [False, False]
    assert [seed.trusted for seed in result_seeds(urls, local)] == [True, False]


def test_braves_spent_budget_is_named():
    with pytest.raises(InputError, match="budget is spent"):
        ask_brave(Reply(status=402))


def test_searxngs_limiter_is_given_the_headers_that_it_wants_also_after_a_redirect():
    def limited(hit):
        is_welcome = "text/html" in hit.headers["Accept"] and hit.headers["Accept-Language"]
        return searxng([ONE])(hit) if is_welcome else Reply(status=429, headers={"Retry-After": "60"})

    with Server({"/search": lambda hit: redirect(f"/moved{hit.path}"), "/moved/search": limited}) as server:
        assert search_web("crms", Settings({"TOPK_SEARXNG_URL": server.url()})) == [WebResult(*ONE)]
