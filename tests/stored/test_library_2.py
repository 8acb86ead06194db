"""A library of schema version 2, which every later version must open whole. Never write it again."""

import shutil
from pathlib import Path

import pytest

from tests.library.made import MARCH, query
from topkcrawler.items import Price, Rating
from topkcrawler.library.aliases import aliases_of
from topkcrawler.library.list_changes import changes
from topkcrawler.library.search.fulltext import search
from topkcrawler.library.store import Library
from topkcrawler.library.voting.fusion import merge


@pytest.fixture
def library(tmp_path):
    with Library.open(
        shutil.copy(Path(__file__).with_name("library-2.db"), tmp_path), create=False
    ) as opened:
        yield opened


def test_a_record_has_its_later_fields(library):
    [record] = search(library, query("aster"))
    assert (record.language, record.authors, record.decided_by) == ("en", ["Jo Marsh"], "ranker")
    assert (record.published, record.modified) == ("2025-11-03", "2026-02-05")
    item = record.items[0]
    assert (item.price, item.rating) == (Price(12, "USD", "month"), Rating(4.5, 5))
    assert (item.affiliate, item.destination) == (True, "https://aster.example/")
    assert [record.site for record in search(library, query("kopfhoerer"))] == ["d.example"]


def test_the_alias_and_the_gone_list_count_in_a_merge(library):
    merged = merge(library, query("crm"), aliases_of(library, None))
    assert (merged.rows[0].name, merged.rows[0].aliases, merged.rows[0].share) == ("Aster", ["Starwort"], 1)
    assert [(left.record.site, left.is_gone) for left in merged.left_out] == [("c.example", True)]


def test_every_kind_of_change_is_kept(library):
    found = changes(library, None, aliases_of(library, None), everything=True)
    assert [change.change for change in found] == ["list_gone", "moved", "moved", "price", "list_new"]
    assert (found[0].after_at, found[0].detail) == (MARCH, "The server answered HTTP 404.")
