"""A library of version 0.1 is migrated whole, or not at all."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.library.made import made, query
from topkcrawler.library.search.fulltext import search
from topkcrawler.library.storage import database
from topkcrawler.library.store import Library

FIRST = Path(__file__).with_name("library-1.db")


@pytest.fixture
def old(tmp_path):
    return Path(shutil.copy(FIRST, tmp_path))


def rows(path, statement):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute(statement).fetchall()


def test_every_stored_row_is_kept(old):
    tables = ("versions", "sightings", "template_runs", "template_pages")
    statements = [f"SELECT * FROM {table}" for table in tables] + ["SELECT list, id, version FROM lists"]
    before = [rows(old, statement) for statement in statements]
    Library.open(old).close()
    assert all(before)
    assert [rows(old, statement) for statement in statements] == before
    assert rows(old, "PRAGMA user_version") == [(database.SCHEMA_VERSION,)]


def test_the_schema_is_that_of_a_new_library(old, tmp_path):
    for path in (old, tmp_path / "new.db"):
        Library.open(path).close()
    statement = "SELECT name, sql FROM sqlite_master ORDER BY name"
    assert rows(old, statement) == rows(tmp_path / "new.db", statement)


def test_a_migration_that_fails_changes_nothing(old, monkeypatch):
    def fail(connection):
        connection.execute("SELECT * FROM nowhere")

    before = rows(old, "SELECT * FROM sqlite_master, pragma_user_version")
    monkeypatch.setattr(database, "rebuild_all", fail)
    with pytest.raises(database.LibraryError, match="nowhere"):
        Library.open(old)
    assert rows(old, "SELECT * FROM sqlite_master, pragma_user_version") == before


def test_a_library_that_cannot_be_written_is_read_and_left_as_it_is(old, monkeypatch):
    monkeypatch.setattr(database, "_is_in_read_only_folder", lambda path: True)
    with Library.open(old) as library:
        assert [record.concept for record in search(library, query("chives"))] == ["Herbs"]
        with pytest.raises(database.LibraryError, match="readonly"):
            library.add([made("a.example", "Aster")])
    assert old.read_bytes() == FIRST.read_bytes()
