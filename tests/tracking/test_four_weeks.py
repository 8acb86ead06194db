"""Four weeks of a made-up market on loopback. The brand, Larkspur, has two products."""

import json
from contextlib import ExitStack
from datetime import UTC, datetime

from parsel import Selector

from tests.jobs.test_deploying import scrapyd
from tests.library.made import pass_days
from tests.server import Server, crawl, hub, list_page, redirect, run

SALES, LITE = "Larkspur Sales", "Larkspur Lite"
SHARED_CANONICAL = '<head><link rel="canonical" href="/blog">'
MAINTENANCE = "<title>Back soon</title><h1>Back soon</h1><p>We are down for planned maintenance today.</p>"


def article(names, title="The 5 Best CRMs"):
    return list_page(title, names.split(", "))


def on_blog(page):
    return page.replace("<head>", SHARED_CANONICAL)


WEEKS = [
    {
        "a": {
            "/": hub("/crm-2026"),
            "/crm-2026": article(f"Aster, {SALES}, Birch, Cedar, {LITE}", "The 5 Best CRMs of 2026"),
        },
        "b": {
            "/": hub("/crm", "/kettles"),
            "/crm": on_blog(article("Birch, Aster, Cedar, Dune, Elm")),
            "/kettles": on_blog(article("Boilo, Steamix, Kettla, Whistlo, Brewa", "The 5 Best Kettles")),
        },
        "c": {"/": hub("/crm"), "/crm": article(f"{LITE}, Fir, Birch, Dune, Aster")},
        "d": {"/": hub()},
    },
    {
        "a": {
            "/": hub("/crm-2027"),
            "/crm-2026": redirect("/crm-2027", 301),
            "/crm-2027": article(f"{SALES}, Aster, Birch, Cedar, {LITE}", "The 5 Best CRMs of 2027"),
        },
        "c": {"/crm": article("Gum, Fir, Birch, Dune, Aster")},
    },
    {
        "b": {"/crm": on_blog(article(f"Birch, Aster, {SALES}, Dune, Elm"))},
        "c": {"/": MAINTENANCE, "/crm": MAINTENANCE},
    },
    {
        "c": {"/": hub("/crm"), "/crm": article(f"{LITE}, Fir, Birch, Dune, Aster")},
        "d": {"/": hub("/new"), "/new": article("Elm, Hazel, Aster, Ivy, Birch")},
    },
]
CHANGES = [
    [],
    [
        ("a", SALES, "moved", 2, 1),
        ("a", "Aster", "moved", 1, 2),
        ("c", "Gum", "entered", None, 1),
        ("c", LITE, "left", 1, None),
    ],
    [("b", SALES, "entered", None, 3), ("b", "Cedar", "left", 3, None)],
    [("c", LITE, "entered", None, 1), ("c", "Gum", "left", 1, None), ("d", None, "list_new", None, None)],
]
HOSTS = {site: f"127.0.0.{number}" for number, site in enumerate("abcd", 1)}


def brief(rows):
    sites = {host: site for site, host in HOSTS.items()}
    found = [(sites[row["site"]], row["name"], row["change"], row["before"], row["after"]) for row in rows]
    return sorted(found, key=lambda change: change[0])


def of_the_brand(changes):
    return [change for change in changes if change[1] in (SALES, LITE)]


def test_the_trend_the_changes_the_webhook_and_the_report(tmp_path, checkout, python):
    library = tmp_path / "lists.db"
    settings = {"TOPK_LIBRARY": library, "TOPK_RENDER": "never", "TOPK_WATCH": "Larkspur"}
    flags = [f"--set={name}={value}" for name, value in settings.items()]

    def rows(*args, env=None):
        result = run(tmp_path, *args, "--json", *flags, env=env)
        assert result.status == 0, result.log
        return [json.loads(line) for line in result.output.splitlines()]

    with ExitStack() as stack:
        sites = {site: stack.enter_context(Server({}, host)) for site, host in HOSTS.items()}
        hook = stack.enter_context(Server({"/hook": "ok"}))
        env, states = {"TOPK_WEBHOOK_URL": hook.url("/hook")}, []
        for week, pages in enumerate(WEEKS):
            for site, routes in pages.items():
                sites[site].routes |= routes
            if week == 0:
                crawl(
                    tmp_path,
                    seeds=",".join(site.url() for site in sites.values()),
                    settings=settings,
                    env=env,
                )
            else:
                pass_days(library, 7)
            if week == 2:
                with scrapyd(tmp_path / "scrapyd", checkout, python, **env) as run_job:
                    given = [f"{name}={value}" for name, value in settings.items()]
                    job = run_job(spider="refresh", discover=1, setting=given)
            elif week:
                found = rows("refresh", *["--discover"] * (week == 3), env=env)
                states.append(
                    [(row["site"][-1], row["state"]) for row in found if row["state"] != "unchanged"]
                )
            assert brief(rows("changes", "--last", "--all")) == CHANGES[week]

    assert states == [[("1", "changed"), ("3", "changed")], [("3", "changed"), ("4", "new")]]
    log = (tmp_path / "scrapyd/logs/topkcrawler/refresh" / f"{job}.log").read_text()
    assert "The check found: 1 unchecked, 1 changed, 2 unchanged." in log

    posts = [json.loads(hit.body) for hit in hook.hits]
    assert [brief(post["changes"]) for post in posts] == [of_the_brand(week) for week in CHANGES[1:]]
    assert posts[1]["text"].splitlines()[1:] == [
        f"• {SALES} entered “The 5 Best CRMs” ({sites['b'].url('/crm')}) at #3",
        "1 list could not be checked.",
    ]

    trend = rows("trend", "Larkspur", "crm")
    assert [(row["sites"], row["voting_sites"], row["firsts"], row["best_rank"]) for row in trend] == [
        (2, 3, 1, 1),
        (1, 3, 1, 1),
        (2, 3, 1, 1),
        (3, 4, 2, 1),
    ]
    assert [round((datetime.now(UTC) - datetime.fromisoformat(row["at"])).days) for row in trend] == [
        21,
        14,
        7,
        0,
    ]

    since = trend[0]["at"][:10]
    everything = [change for week in reversed(CHANGES) for change in week]
    assert brief(rows("changes", "--all", "--since", since)) == sorted(
        everything, key=lambda change: change[0]
    )

    assert run(tmp_path, "report", "Larkspur", "crm", "--since", since, "-o", "report.html").status == 0
    report = Selector((tmp_path / "report.html").read_text("utf-8"))
    assert report.css(".figures dd::text").getall()[:2] == ["75%", "3 of 4 sites list Larkspur"]
    assert report.xpath("//dt[.='First places']/following-sibling::dd/text()").getall() == ["2", "in 4 lists"]
    assert set(report.css(".gaps a::attr(href)").getall()) == {sites["d"].url("/new")}
    shown = report.xpath(
        "//h2[.='What else changed']/preceding::*[@class='changes']//*[@class='quiet']/text()"
    )
    assert sorted(shown.getall()) == sorted(
        f"{before or '–'} → {after or '–'}" for *_, before, after in of_the_brand(everything)
    )
