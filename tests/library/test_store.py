import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from itertools import permutations

import pytest

from tests.library.made import FEBRUARY, JANUARY, MARCH, made, query
from tests.server import environment
from topkcrawler.errors import InputError, TopKError
from topkcrawler.library.search.fulltext import search
from topkcrawler.library.storage.database import SCHEMA_VERSION
from topkcrawler.library.store import Library

WRITER = """
import sys
from tests.library.made import made
from topkcrawler.library.store import Library

path, site, count = sys.argv[1:]
print("ready", flush=True)
sys.stdin.readline()
with Library.open(path) as library:
    for number in range(int(count)):
        library.add([made(site, "Aster, Birch", path=str(number)), made("both.example", "Aster, Birch")])
        print(number, flush=True)
"""


def writer(path, site, count):
    command = [sys.executable, "-c", WRITER, str(path), site, str(count)]
    process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment())
    assert process.stdout.readline() == b"ready\n"
    return process


def names(version):
    return [item.name for item in version.record.items]


def dump(path):
    with closing(sqlite3.connect(path)) as connection:
        return list(connection.iterdump())


@pytest.mark.parametrize("times", [(JANUARY, FEBRUARY), (None, None), (JANUARY, JANUARY)])
def test_adding_twice_adds_nothing(library, times):
    records = [
        made("a.example", "Aster, Birch", fetched_at=times[0]),
        made("a.example", "Birch", fetched_at=times[1]),
    ]
    assert library.add(records) == {"new": 1, "changed": 1}
    before = dump(library.path)
    assert library.add(records) == {"known": 2}
    assert dump(library.path) == before
    assert library.get(records[0].id) == records[1]


def test_a_later_crawl_of_the_same_list_is_no_new_version(library):
    first = made("a.example", "Aster, Birch")
    again = replace(first, fetched_at=MARCH, confidence=0.8, url=f"{first.url}?utm_source=x")
    assert library.add([first, again]) == {"new": 1, "known": 1}
    [version] = library.history(first.id)
    assert (version.first_seen, version.last_seen, version.record) == (JANUARY, MARCH, again)


@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_versions_follow_the_time_of_fetching_whatever_the_order_of_loading(library, order):
    crawls = [(JANUARY, "Aster, Birch"), (FEBRUARY, "Cedar, Birch"), (MARCH, "Aster, Birch")]
    records = [made("a.example", things, fetched_at=time) for time, things in crawls]
    library.add(records[place] for place in order)
    assert [names(version)[0] for version in library.history(records[0].id)] == ["Aster", "Cedar", "Aster"]
    assert search(library, query("aster")) == [records[2]]
    assert search(library, query("cedar")) == []


def test_a_crawl_of_a_saved_page_can_bring_an_old_version_back(library, monkeypatch):
    old, new = (made("a.example", things, fetched_at=None) for things in ("Aster", "Birch"))
    library.add([old, new])
    monkeypatch.setattr("topkcrawler.library.store.timestamp", lambda _: "9999-01-01T00:00:00Z")
    assert library.add([old], just_seen=True) == {"changed": 1}
    assert library.get(old.id) == old


def test_a_missing_library_is_made_only_on_request(tmp_path):
    path = tmp_path / "a folder?#%20" / "lists.db"
    with pytest.raises(InputError, match="topkcrawler load"):
        Library.open(path, create=False)
    with Library.open_or_empty(path) as empty:
        assert empty.totals().lists == 0
    assert not path.parent.exists()
    Library.open(path).close()
    assert [file.name for file in path.parent.iterdir()] == ["lists.db"]


def text_file(path):
    path.write_text("name,rank\nAster,1\n")


def other_database(path):
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("CREATE TABLE lists (id)")


def other_database_with_an_unfolded_log(path):
    source = path.with_name("source.db")
    other_database(source)
    with closing(sqlite3.connect(source)) as connection:
        connection.executescript("PRAGMA journal_mode = WAL; INSERT INTO lists VALUES (1)")
        shutil.copy(source, path)
        shutil.copy(f"{source}-wal", f"{path}-wal")


def newer_library(path):
    Library.open(path).close()
    with closing(sqlite3.connect(path)) as connection:
        connection.execute(f"PRAGMA user_version = {SCHEMA_VERSION + 1}")


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (text_file, "not a topkcrawler library"),
        (other_database, "not a topkcrawler library"),
        (other_database_with_an_unfolded_log, "not a topkcrawler library"),
        (newer_library, "newer topkcrawler"),
    ],
)
def test_a_foreign_or_newer_file_is_refused_untouched(tmp_path, make, message):
    make(tmp_path / "lists.db")
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    with pytest.raises(InputError, match=message):
        Library.open(tmp_path / "lists.db")
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before


def test_a_damaged_library_says_what_to_do(tmp_path):
    path = tmp_path / "lists.db"
    Library.open(path).close()
    path.write_bytes(path.read_bytes()[:9000])
    with pytest.raises(TopKError, match="Restore it"):
        Library.open(path)


def test_a_batch_that_fails_leaves_nothing(library):
    with pytest.raises(ValueError, match="isoformat"):
        library.add([made("a.example", "Aster"), made("b.example", "Aster", fetched_at="soon")])
    assert library.totals().lists == 0


def test_it_is_read_while_another_holds_the_write_lock(library):
    library.add([made("a.example", "Aster")])
    with closing(sqlite3.connect(library.path, isolation_level=None)) as other:
        other.execute("BEGIN EXCLUSIVE")
        other.execute("DELETE FROM titles")
        with Library.open(library.path, create=False) as reading:
            assert len(search(reading, query("crm"))) == 1


def test_two_processes_make_and_fill_one_library(tmp_path):
    path = tmp_path / "lists.db"
    writers = [writer(path, site, 40) for site in ("a.example", "b.example")]
    for process in writers:
        process.stdin.write(b"go\n")
        process.stdin.flush()
    for process in writers:
        process.communicate()
    assert [process.returncode for process in writers] == [0, 0]
    with Library.open(path) as library:
        assert len(search(library, query("crm"))) == 81


def test_what_was_added_survives_a_kill(tmp_path):
    path = tmp_path / "lists.db"
    with writer(path, "a.example", 10**6) as process:
        process.stdin.close()
        while process.stdout.readline() != b"30\n":
            assert process.poll() is None
        process.kill()
    with Library.open(path) as library:
        assert list(library.select("PRAGMA integrity_check")) == [("ok",)]
        assert len(search(library, query("crm"))) == library.totals().lists >= 32
        assert library.add([made("b.example", "Aster")]) == {"new": 1}


def test_template_runs_are_kept(library):
    library.store_template_run("pages", "mdl", 17.5, 0.25, {"file:///a": 0, "file:///b": 0, "file:///c": 1})
    runs = library.select("SELECT source, method, clusters, cost, seconds FROM template_runs")
    assert list(runs) == [("pages", "mdl", 2, 17.5, 0.25)]
    assert list(library.select("SELECT url FROM template_pages WHERE cluster = 1")) == [("file:///c",)]


def test_a_gone_list_keeps_its_history_and_is_back_once_it_is_seen_again(library):
    record = made("a.example", "Aster")
    library.add([record])
    library.mark_gone(record.id, "It answers 404.", FEBRUARY)
    library.add([record])
    assert (search(library, query("crm")), search(library, query("aster"))) == ([], [])
    assert len(library.history(record.id)) == 1
    library.add([replace(record, fetched_at=MARCH)])
    assert len(search(library, query("crm"))) == 1


def test_a_transaction_takes_in_those_inside_it(library):
    with pytest.raises(LookupError), library.writing():
        library.add([made("a.example", "Aster")])
        raise LookupError
    assert library.totals().lists == 0
