import json

import pytest

from tests.server import run
from topkcrawler.errors import InputError
from topkcrawler.page.sniff import PageTitles
from topkcrawler.titles.classifier import TitleClassifier
from topkcrawler.training.titles.crfs import train_titles
from topkcrawler.training.titles.labelled_titles import LabelledTitle, page_examples, read_labelled, unseen

FRUITS = ["Apples", "Pears", "Plums", "Figs", "Limes", "Dates", "Melons", "Grapes", "Mangoes", "Peaches"]


def write_rows(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def test_a_user_s_labels_change_the_reading(tmp_path):
    shop = [{"title": f"{k} Fresh {fruit} | Crate", "kind": "none"} for k in (6, 8, 12) for fruit in FRUITS]
    write_rows(tmp_path / "titles.jsonl", shop)
    write_rows(tmp_path / "lists.jsonl", [{"id": "a", "kind": "counted", "k": 4, "concept": "Jams"}])
    (tmp_path / "a.html").write_text("<title>4 Jams</title>")
    flags = ["--labels", "titles.jsonl", "--lists", "lists.jsonl", "--pages", ".", "--output", "mine"]
    trained = run(tmp_path, "train", "titles", *flags)
    assert (trained.status, "31 labelled titles, 1 of them with a k" in trained.output) == (0, True)
    result = run(
        tmp_path, "title", "--json", "-s", "TOPK_MODELS=mine", "9 Fresh Lemons | Crate", "9 Best Pens"
    )
    assert [json.loads(line)["k"] for line in result.output.splitlines()] == [None, 9]
    assert TitleClassifier.load().classify("9 Fresh Lemons | Crate").k == 9


@pytest.mark.slow
def test_the_same_labels_give_the_same_file(tmp_path):
    for name in "ab":
        train_titles([LabelledTitle("4 Jams", "counted", 4, "Jams")], tmp_path / name)
    assert (tmp_path / "a/titles.zip").read_bytes() == (tmp_path / "b/titles.zip").read_bytes()


def test_a_damaged_model_is_refused(tmp_path):
    (tmp_path / "titles.zip").write_text("no zip")
    with pytest.raises(InputError, match="train titles"):
        TitleClassifier.load(tmp_path)


def test_both_forms_of_label_are_read(tmp_path):
    rows = [
        {"title": "5 Teas of 2020", "kind": "counted", "k": 5, "concept": "Teas", "when": {"text": "2020"}},
        {"title": "Five Teas", "topk": True, "k": 5.0},
        {"title": "Best Teas", "topk": False},
    ]
    assert read_labelled(write_rows(tmp_path / "titles.jsonl", rows)) == [
        LabelledTitle("5 Teas of 2020", "counted", 5, "Teas", when="2020"),
        LabelledTitle("Five Teas", "counted", 5),
        LabelledTitle("Best Teas", None),
    ]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("5 Teas", "one JSON object"),
        ({"kind": "none"}, '"title" is missing'),
        ({"title": "Teas"}, '"kind" must be'),
        ({"title": "5 Teas", "kind": "counted"}, "whole number"),
        ({"title": "5 Teas", "k": 6}, "6 is not"),
        ({"title": "5 Teas", "k": 5, "concept": "Coffees"}, "piece of the title"),
    ],
)
def test_a_bad_label_is_reported_with_its_line(tmp_path, row, cause):
    path = write_rows(tmp_path / "titles.jsonl", [{"title": "Home", "kind": "none"}, row])
    with pytest.raises(InputError, match=f"line 2: .*{cause}"):
        read_labelled(path)


def test_stray_white_space_does_not_hide_a_field(tmp_path):
    row = {"title": "5 Green\xa0Teas\n", "k": 5, "concept": " Green Teas "}
    read = read_labelled(write_rows(tmp_path / "titles.jsonl", [row]))
    assert read == [LabelledTitle("5 Green Teas", "counted", 5, "Green Teas")]


def test_each_title_of_a_page_is_labelled_by_what_it_states():
    row = {"kind": "counted", "k": 6, "concept": "Teas", "criterion": "Best"}
    assert page_examples(row, PageTitles("Best Teas | Shop", "5 Best Teas", "6 Best Teas")) == [
        LabelledTitle("Best Teas | Shop", "uncounted", None, "Teas", "Best", is_loose=True),
        LabelledTitle("6 Best Teas", "counted", 6, "Teas", "Best", is_loose=True),
    ]


@pytest.mark.slow
def test_a_pages_label_may_leave_out_when_and_where_and_run_past_the_concept(tmp_path):
    examples = []
    for fruit in FRUITS:
        for year in range(2015, 2025):
            row = {"kind": "counted", "k": 6, "concept": f"{fruit} for Jam", "criterion": "Best"}
            examples += page_examples(row, PageTitles(f"6 Best {fruit} for Jam in France {year}", "", ""))
    train_titles(examples, tmp_path)
    title = TitleClassifier.load(tmp_path).classify("6 Best Plums for Jam in France 2025")
    assert (title.concept, title.where.country, title.when.text) == ("Plums", "FR", "2025")


def test_held_out_titles_are_kept_from_training_whatever_their_site():
    examples = [LabelledTitle("The 6 best teas | Shop", "counted", 6), LabelledTitle("Home", "none")]
    assert unseen(examples, ["The 6 Best Teas"]) == examples[1:]
