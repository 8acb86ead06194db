import csv
import json

import pytest
from openpyxl import load_workbook

from tests.library.made import FEBRUARY, made, searxng, write_feed
from tests.server import NAMES, Server, crawl, hub, list_page, run
from topkcrawler.library.store import Library

LISTS = [
    made("a.example", "Birch, HubSpot"),
    made("a.example", "HubSpot CRM, Birch", fetched_at=FEBRUARY),
    made("klaviyo.com", "Klaviyo, HubSpot, =1+1", title="Best \x1b[31mCRMs"),
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("commands")
    with Library.open(folder / "lists.db") as library:
        library.add(LISTS)
    return folder


def rows(result):
    assert result.status == 0, result.log
    return [json.loads(line) for line in result.output.splitlines()]


def test_load_reports_a_bad_line_and_loads_the_rest(tmp_path):
    feed = write_feed(tmp_path / "lists.jsonl", LISTS)
    feed.write_text("nonsense\n" + feed.read_text())
    result = run(tmp_path, "load", feed, feed, "--json", "-s", "TOPK_LIBRARY=mine.db")
    assert result.status == 1
    assert "line 1: not JSON" in result.log
    first, second = map(json.loads, result.output.splitlines())
    assert (first["new"], first["changed"], first["bad"], second["known"]) == (2, 1, 1, 3)
    with Library.open(tmp_path / "mine.db", create=False) as library:
        assert list(library.records()) == LISTS[1:]


def test_search_prints_records_or_text_that_a_terminal_does_not_obey(folder):
    assert rows(run(folder, "search", "klaviyo", "crm", "--json")) == [LISTS[2].to_dict(), LISTS[1].to_dict()]
    text = run(folder, "search", "top 10 crms").output
    assert "2. HubSpot" in text
    assert "\x1b" not in text


def test_merge_prints_rows_and_writes_a_workbook(folder, tmp_path):
    (tmp_path / "aliases.csv").write_text("Hub, HubSpot\n")
    flags = ["--json", "-o", tmp_path / "crm.xlsx", "--aliases", tmp_path / "aliases.csv"]
    first = rows(run(folder, "merge", "crm", *flags))[0]
    assert (first["rank"], first["name"], first["sites"], first["score"]) == (1, "Hub", 2, 1.9839)
    assert first["aliases"] == ["HubSpot", "HubSpot CRM"]
    assert [place["rank"] for place in first["appearances"]] == [1, 2]
    sheet = load_workbook(tmp_path / "crm.xlsx").active
    assert [cell.value for cell in sheet["B"]] == ["name", "Hub", "Birch", "=1+1", "Klaviyo"]
    assert sheet["B4"].data_type == "s"


def test_merge_prints_a_table_for_a_person(folder):
    lines = [line.split() for line in run(folder, "merge", "crms").output.splitlines()]
    assert lines[1] == ["1", "HubSpot", "1.98", "2", "100%", "1", "2", "1", "HubSpot", "CRM"]
    assert lines[4] == ["4", "Klaviyo", "0.00", "1", "50%", "0", "*1"]


def test_mentions_flags_the_publisher(folder):
    [row] = rows(run(folder, "mentions", "klaviyo", "--json"))
    assert (row["url"], row["rank"], row["name"], row["self_listed"]) == (LISTS[2].url, 1, "Klaviyo", True)
    assert "klaviyo.com (lists itself)" in run(folder, "mentions", "Klaviyo").output


def test_gaps_of_a_misspelled_brand_say_so(folder):
    assert "Did you mean “HubSpot”?" in run(folder, "gaps", "Hubspt", "crm").log


def test_changes_as_rows_a_file_and_text(folder, tmp_path):
    found = rows(run(folder, "changes", "--json", "-o", tmp_path / "changes.csv"))
    assert [(row["name"], row["before"], row["after"]) for row in found] == [
        ("HubSpot CRM", 2, 1),
        ("Birch", 1, 2),
    ]
    with (tmp_path / "changes.csv").open(encoding="utf-8-sig") as file:
        assert [row["name"] for row in csv.DictReader(file)] == ["HubSpot CRM", "Birch"]
    assert "down Birch 1 → 2" in " ".join(
        run(folder, "changes", "crm", "--since", "2026-01-31").output.split()
    )


@pytest.mark.parametrize(
    ("args", "status", "message"),
    [
        (["merge"], 2, "Give a query"),
        (["merge", "crm", "-o", "crm.pdf"], 2, ".csv or .xlsx"),
        (["report", "Aster", "-o", "aster.pdf"], 2, ".html or .xlsx"),
        (["mentions", "x"], 1, "no library at lists.db"),
        (["load", "missing.jsonl"], 1, "no file missing.jsonl"),
        (["search", "crm", "--web"], 1, "TOPK_SEARXNG_URL"),
    ],
)
def test_a_failure_says_what_to_do_and_makes_no_file(tmp_path, args, status, message):
    result = run(tmp_path, *args)
    assert (result.status, result.output, list(tmp_path.iterdir())) == (status, "", [])
    assert message in result.log
    assert "Traceback" not in result.log


def test_a_crawl_fills_the_library_with_what_its_feed_holds(tmp_path):
    (tmp_path / "laptops.html").write_text(list_page())
    result = crawl(tmp_path, seeds="laptops.html", settings={"TOPK_LIBRARY": "lists.db"})
    assert result.names == [NAMES]
    with Library.open(tmp_path / "lists.db", create=False) as library:
        assert [record.to_dict() for record in library.records()] == result.records
    assert rows(run(tmp_path, "load", "lists.jsonl", "--json"))[0]["known"] == 1


def test_a_crawl_refuses_a_foreign_library_before_it_starts(tmp_path):
    (tmp_path / "notes.txt").write_text("These are my notes.")
    result = crawl(tmp_path, settings={"TOPK_LIBRARY": "notes.txt"})
    assert (result.status, result.records) == (1, [])
    assert "not a topkcrawler library" in result.log


def test_a_crawl_fails_when_the_library_cannot_be_written(tmp_path, library):
    refuse = "CREATE TRIGGER full BEFORE INSERT ON versions BEGIN SELECT raise(ABORT, 'no room'); END"
    list(library.select(refuse))
    (tmp_path / "laptops.html").write_text(list_page())
    result = crawl(tmp_path, seeds="laptops.html", settings={"TOPK_LIBRARY": library.path})
    assert result.status == 1
    assert "error: Cannot use the library" in result.log


def test_search_web_extracts_the_results_that_pass_and_obeys_robots(tmp_path):
    routes = {"/robots.txt": "User-agent: *\nDisallow: /private", "/list": list_page(), "/about": hub()}
    with Server(routes) as site:
        results = [
            (site.url("/about"), "About our company"),
            (site.url("/list"), "The 5 Best Laptops for Students"),
            (site.url("/private"), "Top 10 Laptops"),
        ]
        with Server({"/search": searxng(results)}) as service:
            flags = ["-s", f"TOPK_SEARXNG_URL={service.url()}", "-s", "TOPK_RENDER=never"]
            result = run(tmp_path, "search", "laptops", "--web", "--json", *flags)
    [record] = rows(result)
    assert [item["name"] for item in record["items"]] == NAMES
    assert site.paths == ["/list"]
    assert "not fetched  About our company" in result.log
    assert "extracted  The 5 Best Laptops" in result.log
    assert "skipped  Top 10 Laptops" in result.log
    with Library.open(tmp_path / "lists.db", create=False) as library:
        assert library.get(record["id"]).to_dict() == record
