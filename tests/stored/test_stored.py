"""Files that version 0.1 wrote, which every later version must open whole. Never write them again."""

import json
import shutil
from pathlib import Path

import pytest

from tests.library.made import query
from topkcrawler.library.aliases import Aliases
from topkcrawler.library.find_mentions import mentions
from topkcrawler.library.list_changes import changes
from topkcrawler.library.records import read_feed
from topkcrawler.library.search.fulltext import search
from topkcrawler.library.store import Library
from topkcrawler.library.voting.fusion import merge
from topkcrawler.page.addresses import record_id

FEED = Path(__file__).with_name("feed-1.jsonl")
LIBRARY = Path(__file__).with_name("library-1.db")
ROWS = [json.loads(line) for line in FEED.read_bytes().splitlines()]


def as_in(value, old):
    """The value without the fields that were added after `old` was written, or its schema number."""
    if isinstance(old, dict):
        return {key: old[key] if key == "schema" else as_in(value[key], old[key]) for key in old}
    return [as_in(*pair) for pair in zip(value, old, strict=True)] if isinstance(old, list) else value


@pytest.fixture
def library(tmp_path):
    with Library.open(shutil.copy(LIBRARY, tmp_path), create=False) as opened:
        yield opened


def test_the_feed_is_read_whole():
    assert as_in([record.to_dict() for record in read_feed(FEED)], ROWS) == ROWS
    assert [record_id(row["canonical_url"]) for row in ROWS] == [row["id"] for row in ROWS]


def test_the_library_holds_every_version_and_template_run(library):
    versions = [version for record in library.records() for version in library.history(record.id)]
    assert as_in([version.record.to_dict() for version in versions], ROWS) == ROWS
    runs = library.select("SELECT source, method, clusters, cost, seconds FROM template_runs")
    assert list(runs) == [("saved", "hypergraph", 2, 14.5, 0.25)]
    assert list(library.select("SELECT cluster FROM template_pages ORDER BY url")) == [(1,), (0,)]


def test_the_library_answers_every_question(library):
    assert [record.site for record in search(library, query("top laptop in Canada 2026"))] == [
        "benchlight.example"
    ]
    assert [record.concept for record in search(library, query("chives"))] == ["Herbs"]
    assert merge(library, query("laptops"), Aliases()).rows[0].aliases == ["Aster Air 13 Laptop"]
    assert [place.self_listed for place in mentions(library, "Pellin Go 14", Aliases())] == [True, False]
    assert [change.after for change in changes(library, None, Aliases())] == [1, 2, 3, None]


def test_the_library_knows_the_feed_and_takes_more(library):
    records = list(read_feed(FEED))
    assert library.add(records) == {"known": 4}
    records[-1].items.pop()
    assert library.add(records[-1:]) == {"changed": 1}
    assert search(library, query("chives")) == []
