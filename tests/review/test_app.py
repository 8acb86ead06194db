"""The review screen's forms, and what they do to the library."""

import gzip
import json
import shutil
from pathlib import Path

import pytest
from parsel import Selector
from scrapy.settings import Settings

from tests.library.made import made, query, reader
from tests.review.pages import EXTRAS, FEBRUARY, KETTLES, article, crawled, extractor, names_of, ranked
from tests.server import run
from topkcrawler.decisions.decision import decided_record
from topkcrawler.decisions.saved import recall
from topkcrawler.library.aliases import Aliases
from topkcrawler.library.list_changes import changes
from topkcrawler.library.review.decisions import decision_on
from topkcrawler.library.review.queue import queued
from topkcrawler.library.search.fulltext import search
from topkcrawler.library.store import Library
from topkcrawler.page.document import Page
from topkcrawler.training.labelled_pages import read_labelled_pages
from topkcrawler.web.app import create_app

SURE = 0.95


def client_of(library):
    return create_app(library.path, None, reader(), Settings()).test_client()


@pytest.fixture
def client(library):
    return client_of(library)


def shown(client, url):
    response = client.get(url)
    assert response.status_code == 200
    return Selector(response.text)


def ticked(screen):
    return screen.css(".outline :checked + span::text").getall()


def submit(client, form, headers=None, **fields):
    hidden = {field.attrib["name"]: field.attrib["value"] for field in form.css("[type=hidden], [type=text]")}
    return client.post(form.attrib["action"], data=hidden | fields, headers=headers)


def decide(client, page_id, texts, names=(), **options):
    """Tick the lines with these texts, and give the first of them these names. No texts is "no list"."""
    form = shown(client, f"/review/page/{page_id}").css("form.review")
    lines = [
        each.css("input").attrib["value"]
        for each in form.css("label")
        if each.css("span::text").get() in texts
    ]
    edits = {f"name-{line}": name for line, name in zip(lines, names, strict=False)}
    return submit(client, form, **{"line": lines, "verdict": "list" if texts else "none"} | edits | options)


def undo(client, page_id):
    return submit(client, shown(client, f"/review/page/{page_id}").css(".saved form"))


def contents(library):
    """All that the library says of its lists."""
    ids = [list_id for (list_id,) in library.select("SELECT id FROM lists")]
    return list(map(library.history, ids)), search(library, query("kettles")), queued(library, "doubtful")


def test_a_decided_page_leaves_the_queue_and_its_list_is_found(client, library):
    page_id = crawled(library, article())
    assert ticked(shown(client, f"/review/page/{page_id}")) == KETTLES
    assert decide(client, page_id, EXTRAS, ["  Citric\n acid "]).status_code == 303
    [record] = search(library, query("kettles"))
    assert (record.id, record.decided_by) == (page_id, "person")
    assert names_of(record) == ["Citric acid", *EXTRAS[1:]]
    assert queued(library, "doubtful") == []
    screen = shown(client, f"/review/page/{page_id}")
    assert ticked(screen) == EXTRAS
    assert screen.css("[value='Citric acid']")


def test_a_correction_is_no_change_of_ranking(client, library):
    crawled(library, article(confidence=SURE))
    page_id = crawled(library, article(confidence=SURE), fetched_at=FEBRUARY)
    [before] = library.history(page_id)
    decide(client, page_id, KETTLES[:4])
    [after] = library.history(page_id)
    assert names_of(after.record) == KETTLES[:4]
    assert (after.first_seen, after.last_seen) == (before.first_seen, before.last_seen)


def test_a_page_that_waited_through_two_crawls_is_no_new_list(client, library):
    crawled(library, article())
    page_ids = [crawled(library, article(), f"https://{site}.example/kettles", FEBRUARY) for site in "ab"]
    for page_id in page_ids:
        decide(client, page_id, KETTLES)
    found = changes(library, None, Aliases(), everything=True)
    assert [(row.site, row.change) for row in found] == [("b.example", "list_new")]


def test_a_page_that_waited_is_no_new_list_when_the_ranker_accepts_it(library):
    crawled(library, article())
    for site in "ab":
        crawled(library, article(confidence=SURE), f"https://{site}.example/kettles", FEBRUARY)
    found = changes(library, None, Aliases(), everything=True)
    assert [(row.site, row.change) for row in found] == [("b.example", "list_new")]


def test_a_doubtful_page_of_a_known_list_adds_a_version(client, library):
    crawled(library, article(confidence=SURE))
    page_id = crawled(library, article(KETTLES[::-1]), fetched_at=FEBRUARY)
    decide(client, page_id, KETTLES)
    assert [names_of(version.record) for version in library.history(page_id)] == [KETTLES, KETTLES[::-1]]


@pytest.mark.parametrize("confidences", [[0.4], [SURE], [SURE, 0.4], [SURE, SURE]])
def test_each_decision_is_undone_to_the_letter(client, library, confidences):
    for month, confidence in enumerate(confidences, 1):
        page_id = crawled(
            library, article(KETTLES[: 3 + month], confidence=confidence), fetched_at=f"2026-0{month}-01"
        )
    states = []
    for texts in (KETTLES[:4], [], EXTRAS):
        states.append(contents(library))
        decide(client, page_id, texts)
        assert [names_of(record) for record in search(library, query("kettles"))] == [texts] * bool(texts)
    for state in reversed(states):
        assert undo(client, page_id).status_code == 303
        assert contents(library) == state


def test_only_a_pages_last_decision_is_undone_and_only_once(client, library):
    page_id = crawled(library, article())
    decide(client, page_id, KETTLES)
    form = shown(client, f"/review/page/{page_id}").css(".saved form")
    decide(client, page_id, EXTRAS)
    assert submit(client, form).status_code == 409
    undo(client, page_id)
    assert [submit(client, form).status_code for _ in range(2)] == [303, 409]


def test_a_list_without_its_page_is_corrected_by_its_items(client, library):
    library.add([record := made("a.example", "Advert, Aster, Birch", ordering="unnumbered")])
    decide(client, record.id, ["Aster", "Birch"], ["Aster CRM"])
    assert [(item.rank, item.name) for item in library.get(record.id).items] == [
        (1, "Aster CRM"),
        (2, "Birch"),
    ]
    assert ticked(shown(client, f"/review/page/{record.id}")) == ["Aster", "Birch"]
    decide(client, record.id, ["Advert", "Aster"])
    assert names_of(library.get(record.id)) == ["Advert", "Aster CRM"]
    undo(client, record.id)
    undo(client, record.id)
    assert library.get(record.id) == record


def test_a_list_of_the_first_release_can_be_corrected(tmp_path):
    path = shutil.copy(Path(__file__).parent.parent / "stored" / "library-1.db", tmp_path)
    with Library.open(path) as library:
        client, record = client_of(library), next(library.records())
        decide(client, record.id, ticked(shown(client, f"/review/page/{record.id}"))[:2])
        assert library.get(record.id).items == record.items[:2]


@pytest.mark.parametrize(
    ("options", "status"),
    [
        ({"token": "guessed"}, 403),
        ({"headers": {"Origin": "https://other.example"}}, 403),
        ({"stamp": "of an earlier crawl"}, 409),
        ({"line": ["1"]}, 400),
        ({"line": ["1", "-2"]}, 400),
        ({"line": ["1", "99999"]}, 400),
        ({"names": ["Long" * 60]}, 400),
    ],
)
def test_a_bad_form_changes_nothing(client, library, options, status):
    page_id = crawled(library, article())
    before = contents(library)
    assert decide(client, page_id, KETTLES, **options).status_code == status
    assert contents(library) == before


def test_odd_addresses_and_an_empty_library(tmp_path):
    client = create_app(tmp_path / "none.db", None, reader(), Settings()).test_client()
    assert "Nothing to review" in client.get(f"/review?queue=x&after=y&done={10**30}").text
    assert client.get("/review/page/nothing").status_code == 404
    assert list(tmp_path.iterdir()) == []


def test_the_export_is_what_training_reads(client, library, tmp_path):
    html = article(title="The 5 Best Kettles", before="<p>Café</p>").replace(
        "<head>", "<head><meta charset=latin1>"
    )
    counted, uncounted, none, _ = (
        crawled(library, page, f"https://{site}.example/")
        for site, page in zip("abcd", [html.encode("latin1"), *[article()] * 3], strict=True)
    )
    library.add([loaded := made("e.example", "Aster, Birch")])
    decide(client, counted, KETTLES, ["Aster", "Not on the page"])
    decide(client, uncounted, KETTLES)
    decide(client, uncounted, EXTRAS)
    decide(client, none, [])
    decide(client, loaded.id, [])
    crawled(library, article(KETTLES[:2]), "https://a.example/", FEBRUARY)
    result = json.loads(run(tmp_path, "review", "--export", "my labels", "--json").output)
    pages = list(read_labelled_pages([tmp_path / result["labels"]], [tmp_path / result["pages"]]))
    assert [(page.site, page.kind, page.k, page.names) for page in pages] == [
        ("a.example", "counted", 5, ["Aster", *KETTLES[1:]]),
        ("b.example", "uncounted", None, EXTRAS),
        ("c.example", "none", None, []),
    ]
    html = gzip.decompress((tmp_path / result["pages"] / f"{counted}.html.gz").read_bytes())
    assert {"Café", *KETTLES} <= {block.text for block in Page(html).blocks}
    assert (result["labelled"], result["without_page"]) == (3, 1)


def test_an_export_into_a_file_is_refused(library, tmp_path):
    result = run(tmp_path, "review", "--export", "lists.db")
    assert (result.status, result.log.count("\n")) == (1, 1)
    assert "Name another folder" in result.log


HIKES = [
    "GR21: Along the Alabaster Coast",
    "Tour des Glaciers",
    "Tarn Gorge: The Quiet Canyon",
    "The Dentelles: Limestone Lace",
    "Vercors: The High Plateau (GTV)",
]


@pytest.mark.parametrize("unticked", HIKES)
def test_unticking_a_line_leaves_the_other_items_as_they_were_shown(client, library, unticked):
    html = article(HIKES, "The Best Hikes", SURE).replace(
        "litres</p>", 'litres</p><a href="https://x.example/">Map</a>'
    )
    before = library.get(page_id := crawled(library, html))
    assert names_of(before)[2] == "Tarn Gorge"
    decide(client, page_id, [line for line in HIKES if line != unticked])
    expected = [(item.name, item.url) for item in before.items if item.heading != unticked]
    assert [(item.name, item.url) for item in library.get(page_id).items] == expected
    decision = decision_on(library, page_id)
    assert not any(item.edited_name for item in decision.saved.items)
    again = decided_record(extractor(), ranking := ranked(html), recall(decision.saved, extractor(), ranking))
    assert [(item.name, item.url) for item in again.items] == expected


def test_a_form_that_is_sent_twice_is_one_decision(client, library):
    page_id = crawled(library, article())
    form = shown(client, f"/review/page/{page_id}").css("form.review")
    assert [submit(client, form, verdict="none").status_code for _ in range(2)] == [303, 303]
    assert library.value("SELECT count(*) FROM decisions") == 1


def test_a_reversal_reaches_earlier_versions_and_lists_from_feeds(client, library):
    library.add(
        [
            made("a.example", "Cedar, Birch, Aster"),
            made("a.example", "Dune, Birch, Aster", fetched_at=FEBRUARY),
        ]
    )
    [record] = library.records()
    decide(client, record.id, ["Dune", "Birch", "Aster"], reversed="on")
    assert [
        [(item.rank, item.name) for item in each.record.items] for each in library.history(record.id)
    ] == [[(1, "Aster"), (2, "Birch"), (3, last)] for last in ("Cedar", "Dune")]
