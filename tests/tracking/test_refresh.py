"""What a refresh fetches, and what it concludes."""

import json
from base64 import b64encode

import pytest

from tests.library.made import FEBRUARY, made, pass_days, reader
from tests.review.pages import EXTRAS, article
from tests.server import Reply, Server, crawl, hub, list_page, run
from topkcrawler.library.store import Library
from topkcrawler.outcomes import Outcome
from topkcrawler.tracking.fetching import Fetched
from topkcrawler.tracking.list_check import Refresh

QUICK = ["-s", "TOPK_RENDER=never", "-s", "RETRY_ENABLED=0"]
URL = "https://a.example/list"
WITH_BROWSER = {"TOPK_LIBRARY": "lists.db", "TOPK_RENDER": "auto"}
RENDERING_SPIDER = """
from topkcrawler import SiteSpider

class Scripted(SiteSpider):
    name, start_urls, render = "scripted", ["{url}"], True
"""
SPIDER = """
from topkcrawler.crawl.site import SiteSpider

class Kettles(SiteSpider):
    name = "kettles"
    start_urls = [{url!r}]
    item_css = {css!r}
    deny = "/private"
"""


def state_after(library, outcome, **more):
    [checked] = Refresh(library, None, reader()).conclude(
        library, {URL: Fetched(URL, outcome, "So.", **more)}
    )
    assert (checked.state == "gone") == bool(library.absences())
    return checked.state


@pytest.mark.parametrize(
    ("outcome", "page", "states"),
    [
        (Outcome.FAILED, {"status": 404}, ["gone"] * 3),
        (Outcome.FAILED, {"status": 410, "led_to": f"{URL}/"}, ["gone"] * 3),
        (
            Outcome.FAILED,
            {"status": 404, "led_to": f"{URL}/", "is_temporary": True},
            ["unchecked"] * 2 + ["gone"],
        ),
        (Outcome.DROPPED_BY_TITLE, {"names_left": 0}, ["unchecked"] * 2 + ["gone"]),
        (Outcome.EXTRACTED, {"led_to": "https://a.example/other"}, ["unchecked"] * 2 + ["gone"]),
        (Outcome.NO_LIST, {"names_left": 2}, ["unchecked"] * 3),
        (Outcome.NO_LIST, {"names_left": None}, ["unchecked"] * 3),
        (Outcome.FAILED, {"status": 503}, ["unchecked"] * 3),
    ],
)
def test_twice_on_one_day_and_once_on_the_next(library, outcome, page, states):
    library.add([made("a.example", "Aster, Birch")])
    found = [state_after(library, outcome, **page) for _ in range(2)]
    pass_days(library.path, 1)
    assert [*found, state_after(library, outcome, **page)] == states


def test_two_bad_days_with_a_good_one_between_lose_no_list(library):
    library.add([made("a.example", "Aster, Birch")])
    assert state_after(library, Outcome.NO_LIST, names_left=0) == "unchecked"
    pass_days(library.path, 1)
    library.add([made("a.example", "Aster, Birch", fetched_at=None)], just_seen=True)
    pass_days(library.path, 1)
    assert state_after(library, Outcome.NO_LIST, names_left=0) == "unchecked"


def test_a_brands_check_takes_in_the_other_lists_of_its_topic(library):
    library.add(
        [
            made("a.example", "Larkspur, Birch"),
            made("a.example", "Aster, Birch", fetched_at=FEBRUARY),
            made("b.example", "Aster, Birch", "Top CRM Software", "CRM Software"),
            made("c.example", "Elm, Fir", "The Best Kettles", "Kettles"),
        ]
    )
    fetched = {
        query: Refresh(library, query, reader()).targets for query in ("Larkspur", "kettles", "Nobody")
    }
    assert {query: sorted(each.url[8] for each in targets) for query, targets in fetched.items()} == {
        "Larkspur": ["a", "b"],
        "kettles": ["c"],
        "Nobody": [],
    }


def test_a_site_spiders_selector_and_patterns_outlive_it(tmp_path):
    routes = {"/": hub("/old"), "/old": article()}
    with Server(routes) as server:
        (spider := tmp_path / "spider.py").write_text(SPIDER.format(url=server.url(), css="li"))
        first = crawl(tmp_path, spider=spider, settings={"TOPK_LIBRARY": "lists.db"})
        assert "matched on no page" not in first.log
        assert run(tmp_path, "refresh", *QUICK).output.split() == ["unchanged", server.url("/old")]
        routes |= {
            "/": hub("/new", "/private"),
            "/new": article(title="The Best Urns"),
            "/private": article(),
        }
        server.hits.clear()
        rows = map(json.loads, run(tmp_path, "refresh", "--discover", "--json", *QUICK).output.splitlines())
        assert [(row["url"], row["state"]) for row in rows] == [
            (server.url("/new"), "new"),
            (server.url("/old"), "unchanged"),
        ]
        assert server.paths == ["/", "/new", "/old"]
    with Library.open(tmp_path / "lists.db") as library:
        found = [(record.decided_by, [item.name for item in record.items]) for record in library.records()]
    assert found == [("selector", EXTRAS)] * 2


def test_a_site_whose_spider_rendered_is_rendered_again_and_no_other(tmp_path, chromium):
    """Until its script has run, the page's title promises no list."""
    script = f"document.documentElement.innerHTML = atob('{b64encode(list_page().encode()).decode()}')"
    scripted = f"<title>Loading</title><body><script>{script}</script>"
    with Server({"/": scripted}) as rendered, Server({"/": list_page()}) as plain:
        (spider := tmp_path / "spider.py").write_text(RENDERING_SPIDER.format(url=rendered.url()))
        assert crawl(tmp_path, spider=spider, settings=WITH_BROWSER).records
        other = plain.url().replace("127.0.0.1", "localhost")
        assert crawl(tmp_path, seeds=other, settings={"TOPK_LIBRARY": "lists.db"}).records
        again = crawl(tmp_path, spider="refresh", settings=WITH_BROWSER)
    assert (again.stats["topk/refresh/unchanged"], again.stats["topk/render/scripts"]) == (2, 1)


def test_a_selector_that_matches_nowhere_and_a_finished_job_are_explained(tmp_path):
    with Server({"/": list_page()}) as server:
        (spider := tmp_path / "spider.py").write_text(SPIDER.format(url=server.url(), css="h2.missing"))
        first, second = (crawl(tmp_path, spider=spider, settings={"JOBDIR": "job"}).log for _ in range(2))
    assert ["item_css (h2.missing) matched on no page" in log for log in (first, second)] == [True, False]
    assert ["the job in job has finished" in log for log in (first, second)] == [False, True]


def test_a_failed_check_says_so_and_a_failed_webhook_loses_nothing(tmp_path):
    routes, secret = {"/": list_page()}, "/hooks/T0PS3CRET"
    with Server(routes) as site, Server({secret: Reply(status=503)}) as hook:
        crawl(tmp_path, seeds=site.url(), settings={"TOPK_LIBRARY": "lists.db"})
        routes["/"] = Reply(status=500)
        failed = run(tmp_path, "refresh", *QUICK, "-s", f"TOPK_WEBHOOK_URL={hook.url(secret)}")
        assert (failed.status, len(hook.hits)) == (1, 3)
        assert "error: Every page failed" in failed.log
        assert "The webhook failed: it answered HTTP 503. The next check sends 1 message again." in failed.log

        hook.hits.clear()
        hook.routes[secret] = "ok"
        routes["/"] = list_page(
            names=["&lt;!channel&gt; Fir", "Borealis Book", "Cinder Pro", "Dune Slate", "Ember Flex"]
        )
        logs = [
            crawl(
                tmp_path,
                spider="refresh",
                settings={"LOG_LEVEL": "DEBUG"},
                env={"TOPK_WEBHOOK_URL": hook.url(secret)},
            ).log
            for _ in range(2)
        ]
    failure, news = (json.loads(hit.body) for hit in hook.hits)
    assert ("failed. Every page failed" in failure["text"], failure["changes"]) == (True, [])
    assert [row["change"] for row in news["changes"]] == ["entered", "left"]
    assert "&lt;!channel&gt; Fir entered" in news["text"]
    assert not any("T0PS3CRET" in log for log in (failed.log, *logs))


def test_a_misspelt_brand_to_watch_is_reported(tmp_path):
    with Server({"/": list_page(), "/hook": "ok"}) as site:
        crawl(tmp_path, seeds=site.url(), settings={"TOPK_LIBRARY": "lists.db"})
        watch = ["-s", "TOPK_WATCH=Borealys,Cinder,Xyzzy", "-s", f"TOPK_WEBHOOK_URL={site.url('/hook')}"]
        result = run(tmp_path, "refresh", *QUICK, *watch)
    assert result.status == 0
    assert [line for line in result.log.splitlines() if "TOPK_WATCH" in line] == [
        "TOPK_WATCH: No list names “Borealys”. Did you mean “Borealis”?"
    ]


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ({}, 1, "There is no library"),
        ({"discover": "maybe"}, 2, "1 or 0"),
        ({"seeds": "x"}, 2, "query and discover"),
    ],
)
def test_the_spider_explains_bad_input(tmp_path, arguments, status, message):
    result = crawl(tmp_path, spider="refresh", **arguments)
    assert (result.status, message in result.log, "Traceback" in result.log) == (status, True, False)
    assert not (tmp_path / "lists.db").exists()
