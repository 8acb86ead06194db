"""Pages whose titles promise no list that the gate can read."""

import json

import pytest

from tests.server import NAMES, Server, crawl, hub, list_page, run
from topkcrawler import explain
from topkcrawler.extensions.summary import summarise
from topkcrawler.flow.endings import unknown_language
from topkcrawler.page.document import Page

POLISH = "Sprawdziliśmy kilkanaście czajników, które można dziś kupić, oraz wybraliśmy pięć naprawdę udanych."
ENGLISH = (
    "We tried all of the kettles that you can buy in the shops, and these are the ones that we would get."
)
UNTITLED = list_page("Notes from the bench")


def page(title, tag, paragraph):
    return f"<html lang='{tag}'><title>{title}</title>" + f"<p class=a>{paragraph}</p>" * 5


@pytest.mark.parametrize(
    ("title", "tag", "paragraph", "language"),
    [
        ("Najlepsze czajniki", "pl-PL", "", "pl"),
        ("Najlepsze czajniki", "en", POLISH, "other"),
        ("Лучшие чайники", "en", "", "other"),
        ("About us", "pl", ENGLISH, None),
        ("Kettles", "", "", None),
    ],
)
def test_a_language_without_a_file_is_told_by_tag_words_or_script(title, tag, paragraph, language):
    html = page(title, tag, paragraph)
    assert unknown_language(Page(html)) == language
    assert ("TOPK_GATE=False" in explain(html).reason) == bool(language)


def test_a_crawl_says_that_it_dropped_pages_for_their_language(tmp_path):
    with Server(
        {"/": hub("/a", "/b"), **dict.fromkeys(["/a", "/b"], page("Czajniki", "pl", POLISH))}
    ) as site:
        result = crawl(tmp_path, seeds=site.url(), settings={"TOPK_REPORT": "report.jsonl"})
    [line] = (line for line in result.log.splitlines() if "TOPK_GATE=False" in line)
    assert "2 dropped for a language whose titles cannot be read: pl (2)." in line
    assert "language (pl)" in result.report[site.url("/a")]["reason"]
    assert result.stats["topk/dropped_by_title"] == 3


@pytest.mark.parametrize(("pages", "fetched", "is_said"), [(1, 50, False), (10, 50, True), (100, 9999, True)])
def test_a_stray_page_in_another_language_is_not_worth_a_line(pages, fetched, is_said):
    lines = summarise({"topk/fetched": fetched, "topk/unknown_language/pl": pages}, {})
    assert any("TOPK_GATE" in line for line in lines) == is_said


def test_without_the_gate_a_crawl_and_the_extract_command_take_any_title(tmp_path):
    with Server({"/": hub("/notes"), "/notes": UNTITLED}) as site:
        result = crawl(tmp_path, seeds=site.url(), settings={"TOPK_GATE": False})
        flags = ["-s", "TOPK_GATE=False", "-s", "TOPK_RENDER=never", "--json"]
        printed = json.loads(run(tmp_path, "extract", site.url("/notes"), *flags).output)
    assert explain(UNTITLED).outcome == "dropped_by_title"
    assert (result.names, result.stats["topk/no_list"]) == ([NAMES], 1)
    assert printed["items"] == result.records[0]["items"]


def test_a_spiders_selector_opens_the_gate_only_where_it_matches(tmp_path):
    (tmp_path / "bench.py").write_text(
        "from topkcrawler.crawl.site import SiteSpider\n"
        "class Bench(SiteSpider):\n"
        "    name, depth, item_css = 'bench', 1, 'article h2'\n"
    )
    routes = {"/": hub("/notes", "/other"), "/notes": UNTITLED, "/other": UNTITLED.replace("article", "main")}
    with Server(routes) as site:
        result = crawl(tmp_path, spider="bench.py", seeds=site.url())
    assert (result.urls, result.names) == ([site.url("/notes")], [NAMES])
    assert result.stats["topk/dropped_by_title"] == 2
