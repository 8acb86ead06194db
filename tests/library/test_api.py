"""`topkcrawler.Library`, and the `items` command."""

import json
import sys
from dataclasses import replace
from datetime import date
from io import BytesIO

import pytest
from pyarrow import parquet

import topkcrawler
from tests.library.made import FEBRUARY, JANUARY, made, searxng
from tests.server import NAMES, Server, list_page
from topkcrawler import InputError, Price, Rating, TopKError, cli
from topkcrawler.library.item_table import ItemRow
from topkcrawler.library.row_tables import write_parquet

PRICED = made("b.example", "Hubly CRM, Zolo")
PRICED.items[0] = replace(PRICED.items[0], price=Price(12.5, "USD", "month"), rating=Rating(4, 5))
LISTS = [
    made("a.example", "Pipely, Hubly"),
    PRICED,
    made("c.example", "Salt", "Best Books", "Books"),
    made("a.example", "Hubly, Pipely Lite, Zolo", fetched_at=FEBRUARY),
    made("d.example", "Zolo, Hubly", fetched_at=FEBRUARY),
]


@pytest.fixture
def filled(tmp_path):
    with topkcrawler.Library(tmp_path / "lists.db") as library:
        assert library.add(LISTS) == {"new": 4, "changed": 1, "known": 0}
        yield library


@pytest.fixture
def command(filled, tmp_path, monkeypatch, capsys):
    """Runs a command in this process, and gives its --json rows."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SCRAPY_SETTINGS_MODULE", "")

    def rows(line):
        monkeypatch.setattr(sys, "argv", ["topkcrawler", *line.split(), "--json"])
        with pytest.raises(SystemExit, match="0"):
            cli.main()
        return [json.loads(row) for row in capsys.readouterr().out.splitlines()]

    return rows


@pytest.mark.parametrize(
    ("line", "keywords"),
    [
        ("search crm tools", {}),
        ("search crm --limit 1", {"limit": 1}),
        ("merge crm software", {}),
        ("merge crm --as-of 2026-01-05 --limit 2", {"as_of": date(2026, 1, 5), "limit": 2}),
        (f"merge --with {PRICED.id}", {"with_": PRICED.id}),
        ("mentions Hubly --as-of 2026-01-31", {"as_of": "2026-01-31"}),
        ("gaps Pipely", {}),
        (f"gaps Pipely crm --rival Zolo --without {PRICED.id}", {"rival": "Zolo", "without": [PRICED.id]}),
        ("trend Pipely crm", {}),
        ("trend Pipely --since 2026-02-05", {"since": "2026-02-05"}),
        ("changes", {}),
        ("changes crm --last --all", {"last": True, "all": True}),
        ("items", {}),
        ("items crm --as-of 2026-01-05", {"as_of": "2026-01-05"}),
    ],
)
def test_its_rows_equal_the_commands(filled, command, line, keywords):
    name, *words = line.partition(" --")[0].split()
    assert getattr(filled, name)(*words, **keywords) == command(line) != []


def test_an_answer_as_of_a_day_takes_in_that_day_and_no_later_one(filled):
    def sites(day):
        return {row["name"]: row["sites"] for row in filled.merge("crm", as_of=day)}

    assert (sites("2026-01-04"), sites("2026-01-05")) == ({}, {"Hubly": 2, "Pipely": 1, "Zolo": 1})
    assert [point["at"] for point in filled.trend("Pipely", as_of="2026-02-04")] == [JANUARY]


def test_items_have_the_name_of_their_merged_row_and_typed_columns(filled, command, tmp_path):
    assert {row["thing"] for row in filled.items("crm")} == {row["name"] for row in filled.merge("crm")}
    rows = command("items -o items.parquet")
    table = parquet.read_table(tmp_path / "items.parquet")
    assert table.to_pylist() == rows
    [priced] = (row for row in rows if row["price"])
    assert [priced[name] for name in ("name", "thing", "price", "rating")] == ["Hubly CRM", "Hubly", 12.5, 4]
    types = [str(table.schema.field(name).type) for name in ("rank", "ranked", "price", "award")]
    assert types == ["int64", "bool", "double", "string"]


def test_parquet_without_pyarrow_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(TopKError, match=r"topkcrawler\[parquet\]"):
        write_parquet(BytesIO(), ItemRow, [])


def test_it_stores_what_extract_and_search_return(filled):
    assert filled.add(topkcrawler.extract(list_page(), "https://e.example/laptops"))["new"] == 1
    assert filled.add(filled.search("laptops")) == {"new": 0, "changed": 0, "known": 1}


def test_it_searches_the_web(tmp_path, monkeypatch):
    with Server({"/list": list_page()}) as site:
        site.routes["/search"] = searxng([(site.url("/list"), "The 5 Best Laptops for Students")])
        monkeypatch.setenv("TOPK_SEARXNG_URL", site.url())
        with topkcrawler.Library(tmp_path / "lists.db") as library:
            [record] = library.search("laptops", web=True)
    assert [item["name"] for item in record["items"]] == NAMES


def test_mistakes_are_named(filled, tmp_path):
    with pytest.warns(UserWarning, match="Did you mean “Pipely"):
        filled.trend("Pipley", "crm")
    for mistake, message in (
        (lambda: filled.merge("crm", as_of="soon"), "no date"),
        (lambda: filled.merge(), "Give a query"),
        (lambda: filled.add([None]), "not a record"),
        (lambda: topkcrawler.Library(tmp_path / "other.db").items(), "no library"),
    ):
        with pytest.raises(InputError, match=message):
            mistake()
    assert not (tmp_path / "other.db").exists()
