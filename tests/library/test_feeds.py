import gzip
import json
import socket

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.library.made import made
from tests.server import run
from topkcrawler.errors import InputError
from topkcrawler.library.records import BadLine, read_feed
from topkcrawler.library.store import Library

RECORDS = [made("a.example", "Café {, Birch\u2028Two"), made("b.example", "Cedar }, Dune")]
ROWS = [record.to_dict() for record in RECORDS]
FIRST, SECOND = (json.dumps(row, ensure_ascii=False) for row in ROWS)


def read(tmp_path, content):
    path = tmp_path / "feed.jsonl"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return list(read_feed(path))


@pytest.mark.parametrize(
    "content",
    [
        f"{FIRST}\n{SECOND}",
        f"\ufeff{FIRST}\r\n\r\n{SECOND}\r\n",
        f"{FIRST}\n{SECOND}\n".encode("utf-16"),
        gzip.compress(f"{FIRST}\n{SECOND}\n".encode(), mtime=0),
        f"[\n{FIRST},\n{SECOND}\n]",
        f"[{FIRST},\n{SECOND}]",
        json.dumps(ROWS),
        json.dumps(ROWS, indent=2),
        json.dumps(ROWS, indent=0),
        "\n".join(json.dumps(row, indent=2) for row in ROWS),
        "\n".join(json.dumps(row | {"columns": None, "added_later": 1}) for row in ROWS),
    ],
    ids=lambda content: repr(content[:8]),
)
def test_a_feed_reads_the_same_however_it_was_saved(tmp_path, content):
    assert read(tmp_path, content) == RECORDS


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        (FIRST[:50], "not JSON"),
        ("{", "not JSON"),
        ("[" * 100_000 + "1", "not JSON"),
        ("42", "not a record"),
        ('{"title": "x"}', "'id'"),
        (json.dumps(ROWS[0] | {"items": []}), "without items"),
        (json.dumps(ROWS[0] | {"items": [{"rank": "first", "name": "x"}]}), "items[0].rank"),
        (json.dumps(ROWS[0] | {"k": 10**30}), "too large"),
        (json.dumps(ROWS[0] | {"title": "\ud800"}), "not a record"),
        (json.dumps(ROWS[0] | {"fetched_at": "yesterday"}), "fetched_at"),
        (json.dumps(ROWS[0] | {"when": {"text": "2026", "start": "1/2/2026"}}), "when.start"),
        (json.dumps(ROWS[0] | {"schema": 2}), "newer topkcrawler"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_line_is_reported_by_number_and_the_rest_is_read(tmp_path, line, problem):
    first, bad, second = read(tmp_path, f"{FIRST}\n\n{line}\n{SECOND}\n")
    assert [first, second] == RECORDS
    assert bad.number == 3
    assert problem in bad.problem


def test_a_table_is_refused_with_advice(tmp_path):
    with pytest.raises(InputError, match="jsonl"):
        list(read_feed(tmp_path / "lists.csv"))


VALUES = st.recursive(
    st.none() | st.integers() | st.floats() | st.text(),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(st.sampled_from(["text", "name", "rank", "country"]), inner)
    ),
    max_leaves=4,
)


@given(st.sampled_from(sorted(ROWS[0])), VALUES)
def test_whatever_a_field_holds_is_stored_or_reported(tmp_path_factory, field, value):
    folder = tmp_path_factory.getbasetemp()
    [found] = read(folder, json.dumps(ROWS[0] | {field: value}))
    if not isinstance(found, BadLine):
        with Library.open_or_empty(folder / "none.db") as library:
            assert library.add([found]) == {"new": 1}
            assert library.get(found.id) == found


def test_load_reads_standard_input_itself(tmp_path):
    """A socket cannot be opened as /dev/stdin, which Windows lacks altogether."""
    ours, theirs = socket.socketpair()
    with theirs:
        with ours:
            ours.sendall(f"{FIRST}\n{SECOND}\n".encode())
        result = run(tmp_path, "load", "-", stdin=theirs)
    assert (result.status, result.output) == (
        0,
        "standard input: 2 new, 0 changed, 0 already in the library.\n",
    )
