"""What Python callers are told where there is no list."""

import ast
import gc
import re
import warnings
from pathlib import Path

import pytest

import topkcrawler
from tests.pipelines.pages import article
from tests.server import NAMES, hub, list_page


@pytest.mark.parametrize("given", ["page.html", b"page.html", "https://a.example/best", "a.com", "README.md"])
def test_a_name_in_place_of_a_page_is_warned_of(given, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "README.md").touch()
    with pytest.warns(UserWarning, match="HTML itself") as caught:
        assert topkcrawler.extract(given) is None
    assert caught[0].filename == __file__


def test_markup_is_not_warned_of_and_a_path_object_is_refused(tmp_path):
    with warnings.catch_warnings(action="error"):
        assert topkcrawler.extract("<p>See page.html") is None
    with pytest.raises(TypeError, match="HTML as str or bytes"):
        topkcrawler.extract(tmp_path)


@pytest.mark.parametrize(
    ("html", "outcome", "words"),
    [
        (hub(), "dropped_by_title", "its title promises no list"),
        (article("<p>They are coming soon.</p>", "10 Best Tents"), "no_list", "No list: "),
        (b"", "skipped", "empty"),
    ],
    ids=["title", "prose", "empty"],
)
def test_explain_says_why_there_is_no_list(html, outcome, words):
    found = topkcrawler.explain(html)
    assert (found.outcome, words in found.reason, found.record) == (outcome, True, None)


def test_explain_gives_the_record_and_the_candidates():
    found = topkcrawler.explain(list_page())
    assert (found.outcome, found.record) == ("extracted", topkcrawler.extract(list_page()))
    assert (found.title.k, NAMES[0] in found.candidates[0][0]) == (5, True)


def test_extract_leaves_the_garbage_collector_on(monkeypatch):
    monkeypatch.setattr(gc, "disable", lambda: pytest.fail("It was switched off."))
    assert topkcrawler.extract(list_page())


def test_the_example_of_a_record_in_the_manual(capsys):
    manual = (Path(__file__).parent.parent / "docs" / "output.md").read_text(encoding="utf-8")
    code, printed = re.findall(r"```\w+\n(.*?)```", manual, re.DOTALL)[:2]
    exec(code, {})
    assert ast.literal_eval(capsys.readouterr().out) == ast.literal_eval(printed)
