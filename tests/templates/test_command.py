import json
import sqlite3
from contextlib import closing

import pytest
from parsel import Selector

from tests.server import NAMES, Server, crawl, hub, run
from tests.templates.sites import MOST_READ, news, prose, reviews, shop, sidebar
from topkcrawler.templates import METHOD_NAMES

MARKUP = '<img src=x onerror="alert(1)">'


def save(folder, pages):
    (folder / "pages").mkdir()
    for number, html in enumerate(pages):
        (folder / "pages" / f"{number}.html").write_bytes(html if isinstance(html, bytes) else html.encode())


def rows(result):
    assert result.status == 0, result.log
    return [json.loads(line) for line in result.output.splitlines()]


def test_everything_at_once(tmp_path):
    marked = news(0, title=MARKUP.replace("<", "&lt;"))
    save(tmp_path, [marked, news(1), news(2), news(2), shop(1), shop(2), b"%PDF-1.4", "no tags"])
    flags = ["--content", "text", "--report", "out/report.html", "--library", "lists.db"]
    result = run(tmp_path, "templates", "pages", "--json", *flags)
    found = rows(result)
    assert [row["cluster"] for row in found] == [1, 1, 1, 1, 2, 2]
    assert [row["duplicate_of"] for row in found] == [None, None, None, found[2]["url"], None, None]
    assert result.log.count("Skipped") == 2
    assert prose(1) in (tmp_path / found[1]["content"]).read_text()

    report = Selector((tmp_path / "out/report.html").read_text(encoding="utf-8"))
    assert len(report.css("svg")) == 2 + len(METHOD_NAMES)
    assert {MARKUP, "Top 10 most read"} <= set(report.css("#cluster-1 ::text").getall())
    assert not report.css("img, script, link")

    with closing(sqlite3.connect(tmp_path / "lists.db")) as library:
        runs = library.execute("SELECT method, clusters FROM template_runs WHERE cost > 0").fetchall()
        assert runs == [(method, 2) for method in METHOD_NAMES]
        assert library.execute("SELECT count(*) FROM template_pages").fetchone() == (24,)


def test_compare_names_the_cheapest(tmp_path):
    save(tmp_path, [news(1), news(2), shop(1), shop(2)])
    found = rows(run(tmp_path, "templates", "pages", "--compare", "--json"))
    assert [(row["method"], row["clusters"]) for row in found] == [(method, 2) for method in METHOD_NAMES]
    assert [row["cost"] for row in found if row["best"]] == [min(row["cost"] for row in found)]
    assert not (tmp_path / "lists.db").exists()


def test_a_site_is_crawled_whatever_its_titles(tmp_path):
    routes = {"/a": news(1), "/b": news(2), "/c": news(2)}
    with Server({"/": hub(*routes), **routes}) as server:
        result = run(tmp_path, "templates", server.url("/"), "-s", "AUTOTHROTTLE_ENABLED=0")
    assert result.status == 0, result.log
    assert result.output.startswith("4 pages in 2 clusters")
    assert f"Near-duplicates: 2 pages\n  {server.url('/b')}\n  {server.url('/c')}" in result.output


def test_a_crawl_with_saved_templates_keeps_own_lists_and_leaves_the_sidebar(tmp_path):
    items = "".join(
        f"<h3>{rank}. {story}</h3><p>{prose(story, 25)}</p>" for rank, story in enumerate(MOST_READ, 1)
    )
    side = f"<div><h2>Top 10 most read</h2>{items}</div>"
    listless = news(7, side=side, title="Top 10 Stories of the Year")
    listing = news(8, reviews(NAMES), side + sidebar(), "The 5 Best Laptops for Students")
    save(tmp_path, [*(news(seed, side=side) for seed in range(3)), listless, listing])
    assert run(tmp_path, "templates", "pages", "--save", "site.json").status == 0
    settings = {"TOPK_MIN_CONFIDENCE": 0}
    assert MOST_READ in crawl(tmp_path, seeds="pages", settings=settings).names
    names = crawl(tmp_path, seeds="pages", settings=settings | {"TOPK_TEMPLATES": "site.json"}).names
    assert NAMES in names
    assert MOST_READ not in names


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ([], 2, "Name a URL"),
        (["pages"], 1, "no HTML page"),
        (["pages", "--save", "pages"], 1, "Write to another file"),
        (["pages", "--content", "pages/0.html"], 1, "Cannot write"),
    ],
)
def test_mistakes_are_explained(tmp_path, arguments, status, message):
    save(tmp_path, [b"\x89PNG"])
    result = run(tmp_path, "templates", *arguments)
    assert (result.status, result.output) == (status, "")
    assert message in result.log


def test_too_many_pages_are_refused_before_any_is_read(tmp_path):
    save(tmp_path, [b""] * 2001)
    result = run(tmp_path, "templates", "pages", "--method", "mdl")
    assert result.status == 1
    assert "limit is 2,000 pages" in result.log
    assert "Skipped" not in result.log
