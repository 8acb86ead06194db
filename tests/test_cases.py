"""Awkward pages, through the whole extraction. tests/cases/README.md describes them."""

import json
from pathlib import Path

import pytest

from tests.cases.layouts import LAYOUTS, PEAKS
from topkcrawler import extract
from topkcrawler.extraction import Extractor
from topkcrawler.flow.needs import FetchPage
from topkcrawler.flow.steps import run_flow
from topkcrawler.page.document import Page

SAVED_IN = "file:///lists/"
FOLDER = Path(__file__).parent / "cases"
CASES = [json.loads(line) for line in (FOLDER / "cases.jsonl").read_text(encoding="utf-8").splitlines()]


def saved_page(url):
    path = FOLDER / "pages" / url.rpartition("/")[2]
    return Page(path.read_bytes(), url) if path.is_file() else None


def record_of(case):
    """The case's record. Its further pages are handed in as a crawl would fetch them."""
    page = saved_page(f"{SAVED_IN}{case['id']}.html")
    return run_flow(
        Extractor(), page, lambda need: saved_page(need.url) if isinstance(need, FetchPage) else None
    ).record


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_an_awkward_page_gives_its_answer(case):
    record = record_of(case).to_dict()
    assert (record["k"], record["ordering"], record["complete"]) == (case["k"], case["ordering"], True)
    assert [item["name"] for item in record["items"]] == [item["name"] for item in case["items"]]
    assert (
        record.items() >= {key: case[key] for key in ("site", "authors", "published") if key in case}.items()
    )
    for item, wanted in zip(record["items"], case["items"], strict=True):
        assert item["attributes"].items() >= wanted.get("attributes", {}).items()
        assert item["attributes"].keys().isdisjoint(wanted.get("absent", []))
        assert item["destination"] == wanted.get("destination", item["destination"])
        assert (item["image"] or "").endswith(wanted.get("image", ""))
        assert (item["price"] or {}).items() >= wanted.get("price", {}).items()


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
def test_every_layout_gives_the_same_list(layout):
    record = extract(layout.page, "https://example.com/peaks")
    assert record is not None
    assert [item.name for item in record.items] == [name for name, _, _ in PEAKS]
    assert (record.ordering, tuple(item.rank for item in record.items)) == (layout.ordering, layout.ranks)
    assert [item.attributes.get("Height") for item in record.items] == [height for _, height, _ in PEAKS]
    for item, (_, _, text) in zip(record.items, PEAKS, strict=True):
        # In a table, the text is a column like any other, and some tables leave it out.
        described = item.attributes.get("Notes") if ">Notes" in layout.body else item.description
        assert (described or "").partition("\n")[0] == (text if text in layout.body else "")
        assert "take a map" not in (item.description or "")
