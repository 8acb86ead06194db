import json

import pytest

from tests.server import run


def test_title_prints_a_row_for_each_line_of_a_file(tmp_path):
    lines = "7 Best Cafés in Lyon\r\n\r\nBest teas of 2025\r\nHome\r\n"
    (tmp_path / "titles.txt").write_bytes(lines.encode("utf-16"))
    result = run(tmp_path, "title", "--file", "titles.txt", "--json")
    counted, uncounted, none = map(json.loads, result.output.splitlines())
    assert (counted["kind"], counted["k"], counted["concept"]) == ("counted", 7, "Cafés")
    assert counted["where"] == {"text": "Lyon", "country": "FR"}
    assert (uncounted["kind"], uncounted["when"]["start"]) == ("uncounted", "2025-01-01")
    assert (none["title"], none["kind"], none["k"], none.keys()) == ("Home", "none", None, counted.keys())


def test_title_prints_for_a_person_and_obeys_no_escape_code(tmp_path):
    result = run(tmp_path, "title", "5 Best Teas since 2020", "\x1b[31mHome")
    assert "a list of 5" in result.output
    assert "after 2020" in result.output
    assert "no list" in result.output
    assert "\x1b" not in result.output


@pytest.mark.parametrize(
    ("args", "status", "cause"),
    [
        (["title"], 2, "Give either"),
        (["title", "--file", "missing.txt"], 1, "missing.txt"),
        (["train", "tagger", "--output", "x"], 2, "titles, ranker or taxonomy"),
        (["train", "titles", "--output", "x"], 2, "needs --labels"),
        (["train", "taxonomy", "--output", "x", "--labels", "y"], 2, "takes no --labels"),
        (["train", "taxonomy", "--output", "x", "--library", "missing.db"], 1, "missing.db"),
    ],
)
def test_a_mistake_ends_with_one_line(tmp_path, args, status, cause):
    result = run(tmp_path, *args)
    assert (result.status, result.output) == (status, "")
    assert cause in result.log
    assert len(result.log.splitlines()) == 1
