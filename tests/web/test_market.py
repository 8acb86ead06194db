"""Two weeks of a made-up market on loopback, from the first crawl to the report."""

import json
from types import SimpleNamespace

import pytest
from openpyxl import load_workbook
from parsel import Selector

from tests.library.made import pass_days
from tests.server import Reply, Server, crawl, hub, list_page, redirect, run
from topkcrawler.library.store import Library

BYLINE = '<meta name="author" content="Jo Marsh"><meta property="article:modified_time" content="2026-01-05">'
RETIRED = "<html><title>The 5 Best CRMs</title><h1>The 5 Best CRMs</h1><p>We have retired this article.</p>"


def article(names, title="The 5 Best CRMs", price=10):
    page = list_page(title, names.split(", ")).replace("<head>", f"<head>{BYLINE}")
    return page.replace("</h2>", f"</h2><p>Price: ${price} per month</p>", 1)


FIRST_WEEK = {
    "/mover": article("Aster, Birch, Cedar, Larkspur, Dune"),
    "/gap": article("Birch, Aster, Elm, Cedar, Fir", "Top 5 CRM Tools"),
    "/price": article("Larkspur Sales Cloud, Aster, Birch, Fir, Gum"),
    "/404": article("Hazel, Larkspur, Aster, Birch, Elm"),
    "/retired": article("Hazel, Aster, Fir, Birch, Elm"),
    "/home": article("Hazel, Birch, Fir, Aster, Gum"),
    "/moved": article("Cedar, Larkspur, Elm, Gum, Aster"),
    "/blocked": article("Ivy, Larkspur, Birch, Aster, Dune"),
    "/down": article("Ivy, Larkspur, Aster, Cedar, Elm"),
    "/retitled": article("Ivy, Dune, Larkspur, Aster, Elm"),
    "/login": article("Ivy, Fir, Aster, Larkspur, Elm"),
}
SECOND_WEEK = FIRST_WEEK | {
    "/mover": article("Larkspur, Aster, Birch, Cedar, Dune"),
    "/price": article("Larkspur Sales Cloud, Aster, Birch, Fir, Gum", price=12),
    "/404": None,
    "/retired": RETIRED,
    "/home": redirect("/"),
    "/moved": redirect("/elsewhere", 301),
    "/elsewhere": FIRST_WEEK["/moved"],
    "/blocked": Reply("<title>Just a moment...</title>", 403, {"cf-mitigated": "challenge"}),
    "/down": redirect("/broken"),
    "/broken": Reply(status=500),
    "/retitled": article("Ivy, Dune, Larkspur, Aster, Elm", "Notes from our sales desk"),
    "/login": redirect("/account"),
    "/account": hub("/", title="Sign in"),
    "/new": article("Birch, Cedar, Aster, Juniper, Elm", "The 5 Best CRM Apps"),
    "/": hub("/new"),
}


@pytest.fixture(scope="module")
def market(tmp_path_factory):
    folder = tmp_path_factory.mktemp("market")

    def rows(*args):
        result = run(folder, *args, "--json", "-s", "TOPK_RENDER=never", "-s", "RETRY_ENABLED=0")
        assert result.status == 0, result.log
        return [json.loads(line) for line in result.output.splitlines()]

    with Server(FIRST_WEEK) as server:
        settings = {"TOPK_LIBRARY": "lists.db"}
        first = crawl(folder, seeds=",".join(map(server.url, FIRST_WEEK)), depth=0, settings=settings)
        assert len(first.records) == len(FIRST_WEEK), first.log
        server.routes = SECOND_WEEK
        first_checks = rows("refresh")
        pass_days(folder / "lists.db", 1)
        checks = rows("refresh")
        crawl(folder, seeds=server.url("/new"), depth=0, settings=settings)
    ids = {path(record): record["id"] for record in first.records}
    return SimpleNamespace(
        folder=folder, rows=rows, first_checks=first_checks, checks=checks, ids=ids, url=server.url
    )


def path(row):
    return "/" + row["url"].rpartition("/")[2]


def test_refresh_tells_what_is_gone_from_what_is_only_out_of_reach(market):
    assert {path(check): check["state"] for check in market.first_checks} == {
        "/404": "gone",
        **dict.fromkeys(["/retired", "/home", "/blocked", "/down", "/retitled", "/login"], "unchecked"),
        **dict.fromkeys(["/mover", "/price"], "changed"),
        **dict.fromkeys(["/gap", "/moved"], "unchanged"),
    }
    gone = {path(check) for check in market.checks if check["state"] == "gone"}
    assert gone == {"/404", "/retired", "/home", "/login"}
    outcomes = {path(check): check["outcome"] for check in market.checks}
    assert [outcomes[page] for page in ("/gap", "/blocked", "/down")] == ["extracted", "blocked", "failed"]
    [down] = (check for check in market.checks if path(check) == "/down")
    assert down["reason"].startswith(f"It redirects to {market.url('/broken')}.")


def test_a_gone_list_stops_voting_and_keeps_its_history(market):
    rows = {
        row["name"]: row for row in market.rows("merge", "crm", "software", "--without", market.ids["/down"])
    }
    assert "Hazel" not in rows
    assert (rows["Larkspur"]["aliases"], rows["Larkspur"]["firsts"]) == (["Larkspur Sales Cloud"], 2)
    voting = {"/mover", "/price", "/elsewhere", "/blocked", "/retitled"}
    assert set(map(path, rows["Larkspur"]["appearances"])) == voting
    with Library.open(market.folder / "lists.db") as library:
        assert library.history(market.ids["/404"])[0].record.items[0].name == "Hazel"


def test_changes_has_the_move_the_price_and_the_new_and_gone_lists(market):
    rows = market.rows("changes", "--all")
    assert {(path(row), row["change"]) for row in rows} == {
        ("/mover", "moved"),
        ("/price", "price"),
        ("/new", "list_new"),
        *((page, "list_gone") for page in ("/404", "/retired", "/home", "/login")),
    }
    assert [(row["before"], row["after"]) for row in market.rows("changes", "Larkspur")] == [(4, 1)]


def test_gaps_name_the_article_its_author_and_its_date(market):
    rows = market.rows("gaps", "Larkspur", "crm", "--rival", "Birch")
    assert {(path(row), *row["rivals"], *row["authors"], row["modified"]) for row in rows} == {
        (page, "Birch", "Jo Marsh", "2026-01-05") for page in ("/gap", "/new")
    }


def test_the_report_is_one_page_that_needs_no_other_file(market):
    assert run(market.folder, "report", "Larkspur", "crm", "-o", "report.html").status == 0
    page = Selector((market.folder / "report.html").read_text("utf-8"))
    assert not page.css("link, script, img, [src]")
    assert all(href.startswith(market.url()) for href in page.css("::attr(href)").getall())
    assert page.css(".chart .ours th::text").getall() == ["Larkspur"]
    assert len(page.css(".sources li")) == 8
    assert set(page.css(".gaps a::text").getall()) == {market.url("/gap"), market.url("/new")}
    assert {"4 → 1", "10 USD per month → 12 USD per month"} <= set(page.css(".changes .quiet::text").getall())


def test_the_report_as_a_workbook(market):
    assert run(market.folder, "report", "Larkspur", "-o", "report.xlsx").status == 0
    book = load_workbook(market.folder / "report.xlsx")
    assert book.sheetnames == [
        "Summary",
        "Share of voice",
        "Ranks by source",
        "Gaps",
        "Changes",
        "Trend",
        "Not counted",
    ]
    assert len(book["Summary"]._charts) == 1
    assert [cell.value for cell in book["Ranks by source"]["D"]][:3] == ["Rank", 1, 1]
    assert book["Gaps"].max_row == 3
    assert {"moved", "price", "list_gone", "list_new"} <= {cell.value for cell in book["Changes"]["F"]}
