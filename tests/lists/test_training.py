import json

import pytest

from tests.lists.pages import NAMES, PROSE, article, names_of, numbered, sections
from topkcrawler import InputError, extract
from topkcrawler.lists.ranker import RANKER_FILE
from topkcrawler.modelfiles import read_model
from topkcrawler.training.ranker import train_ranker

NOTES = [f"Note on {word}" for word in ("limescale", "cords", "lids", "noise", "spouts")]


def page_with_two_lists(mark):
    return article(sections(numbered(f"{name} {mark}" for name in NAMES)) + sections(NOTES, "h4"))


def write_labels(folder, rows):
    labels = folder / "labels.jsonl"
    labels.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return labels


def labelled(folder, count, names):
    for n in range(count):
        (folder / f"p{n}.html").write_text(page_with_two_lists(f"M{n}"))
        yield {"id": f"p{n}", "site": f"s{n}.test", "kind": "counted", "k": 5, "items": names}


@pytest.mark.slow
@pytest.mark.parametrize("from_scratch", [False, True])
def test_a_trained_ranker_follows_the_users_labels(tmp_path, from_scratch):
    (tmp_path / "plain.html").write_text(article(PROSE * 4))
    rows = [*labelled(tmp_path, 20, [{"name": note} for note in NOTES]), {"id": "plain", "kind": "none"}]
    summary = train_ranker(
        [write_labels(tmp_path, rows)], [tmp_path], tmp_path / "models", from_scratch=from_scratch
    )
    assert "20 pages with a list and 1 without" in summary
    page = page_with_two_lists("X")
    assert names_of(extract(page)) == [f"{name} X" for name in NAMES]
    assert [item.heading for item in extract(page, models=tmp_path / "models").items] == NOTES


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ({"id": "gone", "kind": "none"}, "line 1: .* has no gone.html"),
        ({"id": "p0", "kind": "list"}, "line 1: kind is 'list'"),
        ({"id": "p0", "kind": "counted"}, "line 1: the field 'items' is missing"),
        ({"id": "p0", "kind": "counted", "k": "n/a", "items": []}, "line 1: k is 'n/a'"),
        ({"id": "p0", "kind": "counted", "items": [{"name": None}]}, "line 1: an item's name"),
        ([], "line 1"),
    ],
)
def test_a_bad_label_is_reported_by_its_line(tmp_path, row, message):
    with pytest.raises(InputError, match=message):
        train_ranker([write_labels(tmp_path, [row])], [tmp_path], tmp_path)


@pytest.mark.parametrize(
    ("count", "from_scratch", "message"),
    [
        (3, True, "needs 10"),
        (10, True, "No labelled list was found"),
        (3, False, "No labelled list was found"),
    ],
)
def test_too_little_to_learn_from_is_said(tmp_path, count, from_scratch, message):
    rows = labelled(tmp_path, count, [{"name": "Zebra"}, {"name": "Yak"}])
    with pytest.raises(InputError, match=message):
        train_ranker([write_labels(tmp_path, rows)], [tmp_path], tmp_path, from_scratch=from_scratch)


def test_an_empty_file_of_labels_is_refused(tmp_path):
    with pytest.raises(InputError, match="holds no labels"):
        train_ranker([write_labels(tmp_path, [])], [tmp_path], tmp_path)


def test_one_sites_labels_leave_the_shipped_weights_as_they_are(tmp_path):
    rows = [row | {"site": "one.test"} for row in labelled(tmp_path, 4, [{"name": note} for note in NOTES])]
    summary = train_ranker([write_labels(tmp_path, rows)], [tmp_path], tmp_path / "models")
    trained, shipped = (json.loads(read_model(RANKER_FILE, each)) for each in (tmp_path / "models", None))
    assert trained["candidates"] == shipped["candidates"]
    assert "unchanged" in summary
