import json
import re

import pytest

from tests.pipelines.pages import WALKS, article, paginated
from tests.server import NAMES, Server, list_page, run
from topkcrawler.lists.candidates.candidate import MAX_ITEMS
from topkcrawler.page.decoding import MAX_PAGE_BYTES


def extract(folder, *args):
    return run(folder, "extract", "-s", "TOPK_RENDER=never", *args)


def test_json_holds_the_records_in_the_order_given(tmp_path):
    (tmp_path / "saved, no suffix").write_text(list_page(), encoding="utf-16")
    (tmp_path / "about.html").write_text(article("<p>We walk.</p>", "About us"))
    with Server(paginated(["/walks", "/walks?page=2"])) as server:
        result = extract(tmp_path, server.url("/walks?page=2"), "about.html", "saved, no suffix", "--json")
    records = [json.loads(line) for line in result.output.splitlines()]
    assert result.status == 0
    assert [[item["name"] for item in record["items"]] for record in records] == [WALKS, NAMES]
    assert "its title promises no list" in result.log


def test_explain_shows_the_reading_the_candidates_and_the_reason(tmp_path):
    (tmp_path / "list.html").write_text(list_page(title="The 5 Best Laptops\x1b[2J for Students"))
    (tmp_path / "soon.html").write_text(article("<p>They are coming soon.</p>", "10 Best Tents"))
    (tmp_path / "plain.html").write_text(re.sub(r"<h2>\d\. ", "<h2>", list_page()))
    result = extract(tmp_path, "list.html", "plain.html", "soon.html", "--explain")
    listed, _, refused = result.output.partition("soon.html")
    assert (result.status, result.log) == (0, "")
    assert "1. Aster Air" in listed
    assert ["k", "5"] in [line.split() for line in listed.splitlines()]
    assert "5 × <h2>, ranked  (chosen)" in listed
    assert "     rules " in listed
    numbered, _, unnumbered = listed.partition("plain.html")
    assert "no other candidate was looked for" in numbered
    assert "     for " in unnumbered
    assert "No list: " in refused
    assert "(chosen)" not in refused
    assert "\x1b" not in result.output


def test_a_page_that_cannot_be_had_fails_the_command_but_not_the_others(tmp_path):
    (tmp_path / "empty.html").touch()
    with Server({"/laptops": list_page()}) as server:
        result = extract(tmp_path, server.url("/gone"), "empty.html", server.url("/laptops"))
    assert result.status == 1
    assert "Aster Air" in result.output
    assert "HTTP 404" in result.log
    assert "The page is empty" in result.log


@pytest.mark.parametrize(
    ("args", "status", "cause"),
    [
        ([], 2, "Name a saved page"),
        (["missing.html"], 1, "does not exist"),
        (["."], 1, "is a folder"),
        (["page.html", "-s", "TOPK_RENDER=sometimes"], 1, "TOPK_RENDER must be"),
    ],
)
def test_bad_input_ends_with_one_line(tmp_path, args, status, cause):
    (tmp_path / "page.html").write_text(list_page())
    result = extract(tmp_path, *args)
    assert (result.status, result.output, result.log.count("\n")) == (status, "", 1)
    assert cause in result.log


def test_every_limit_fails_the_command(tmp_path):
    items = "".join(f"<li>Walk {number}</li>" for number in range(MAX_ITEMS + 1))
    pages = {
        "size.html": list_page(extra=" " * MAX_PAGE_BYTES),
        "depth.html": article("<div>" * 2100),
        "items.html": article(f"<ol>{items}</ol>", f"{MAX_ITEMS + 1} Best Walks"),
    }
    for name, html in pages.items():
        (tmp_path / name).write_text(html)
    result = extract(tmp_path, *pages)
    assert (result.status, "3 pages could not be read" in result.log) == (1, True), result.log + result.output
