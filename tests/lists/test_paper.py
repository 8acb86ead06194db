import pytest

from tests.lists.pages import NAMES, article, names_of, numbered, sections
from topkcrawler import extract
from topkcrawler.extraction import Extractor
from topkcrawler.page.document import Page


def each(template, texts=NAMES):
    return "".join(template.format(text) for text in texts)


def candidates(body):
    extractor, page = Extractor(method="paper"), Page(article(f"<div>{body}</div>"))
    return extractor.find_candidates([page], extractor.read_title(page)).candidates


@pytest.mark.parametrize(
    ("body", "rules"),
    [
        (each("<p>{}</p>", numbered(NAMES)), [["index_rule"]]),
        (each("<p><b>{}</b></p>"), [["highlight_rule"]]),
        (f"<table>{each('<tr><td>{}')}</table>", [["table_rule"]]),
        (each("<p>{}</p>"), []),
        (each("<p>{}</p>", numbered(NAMES, [2, 3, 4, 5, 6])), []),
        (each("<h2>{}</h2>", [*NAMES, "Conclusion"]), []),
        (each("<h2>{}</h2>", NAMES[:3]) + each("<h3>{}</h3>", NAMES[3:]), []),
    ],
)
def test_a_candidate_has_k_nodes_on_one_path_and_passes_a_rule(body, rules):
    assert [candidate.rules for candidate in candidates(body)] == rules


def test_it_takes_only_titles_with_a_k():
    assert extract(article(sections(numbered(NAMES)), "The Best Kettles of 2026"), method="paper") is None


def test_v_score_prefers_the_larger_text():
    small = each("<p><b>{}</b></p>", [f"{name} II" for name in NAMES])
    record = extract(article(small + each("<h2>{}</h2>")), method="paper")
    assert (names_of(record), record.scores.v) == (NAMES, 1)


def test_p_score_prefers_instances_of_the_concept():
    fruits = ["Apple", "Banana", "Cherry", "Mango", "Peach"]
    body = each("<h2>{}</h2>", ["Hammer", "Chisel", "Wrench", "Pliers", "Shovel"])
    record = extract(
        article(f"{body}<div>{each('<h2>{}</h2>', fruits)}</div>", "Top 5 Fruits"), method="paper"
    )
    assert (names_of(record), record.scores.p) == (fruits, 1)
