import json

import pytest

from tests.lists.pages import NAMES, PROSE, article, names_of, numbered, sections
from topkcrawler import InputError, LimitError, extract
from topkcrawler.extraction import Extractor
from topkcrawler.lists.features.candidate_batch import FEATURES
from topkcrawler.lists.features.members import MemberLayout
from topkcrawler.lists.features.registry import CANDIDATE_FEATURES
from topkcrawler.lists.ranker import RANKER_FILE
from topkcrawler.modelfiles import read_model
from topkcrawler.page.document import Page
from topkcrawler.training.ranker.families import feature_set

OTHER_SECTIONS = ["How we tested", "Frequently asked questions", "Conclusion"]
LINKS = "".join(f"<li><a href='/{n}'>Story number {n} of the week</a></li>" for n in range(5))


@pytest.mark.parametrize("title", ["The 5 Best Kettles", "The Best Kettles of 2026"])
def test_other_headings_with_the_same_tag_are_left_out(title):
    record = extract(article(sections(["Why trust us?", *NAMES, *OTHER_SECTIONS]), title))
    assert (names_of(record), record.ordering) == (NAMES, "unnumbered")


def test_a_ranking_with_no_k_can_be_switched_off():
    page = article(sections(numbered(NAMES)), "The Best Kettles of 2026")
    assert extract(page).k is None
    assert extract(page, uncounted=False) is None


def test_the_full_text_wins_over_contents_and_a_sidebar_of_the_same_length():
    contents = "".join(f"<li><a href='#{n}'>{name}</a></li>" for n, name in enumerate(NAMES))
    sidebar = f"<aside><h2>Most read</h2><ol>{LINKS}</ol></aside>"
    record = extract(article(f"<ol>{contents}</ol>{sections(numbered(NAMES))}") + sidebar)
    assert [item.heading for item in record.items] == numbered(NAMES)


def test_the_tag_may_change_partway():
    headings = numbered(NAMES)
    assert names_of(extract(article(sections(headings[:3]) + sections(headings[3:], "h3")))) == NAMES


def test_a_miscount_keeps_the_titles_k_and_the_pages_items():
    record = extract(article(sections(numbered(NAMES)), "The 6 Best Kettles"))
    assert (record.k, names_of(record), record.complete) == (6, NAMES, True)


def test_k_may_stand_in_the_heading_alone():
    page = f"<title>Kitchen Weekly</title><h1>Five Kettles We Love</h1>{sections(numbered(NAMES))}"
    assert extract(page).k == 5


def test_a_declared_list_is_not_trusted_blindly():
    declared = {"@type": "ItemList", "itemListElement": [{"name": f"Toaster {n}"} for n in range(5)]}
    head = f"<script type='application/ld+json'>{json.dumps(declared)}</script>"
    assert names_of(extract(article(sections(numbered(NAMES)), head=head))) == NAMES


def test_a_title_without_its_list_gives_nothing():
    assert extract(article(f"{PROSE * 2}<aside><h2>Most read</h2><ul>{LINKS}</ul></aside>")) is None


@pytest.mark.parametrize(
    ("numbers", "ordering", "ranks"),
    [
        ([5, 4, 3, 2, 1], "countdown", [1, 2, 3, 4, 5]),
        ([1, 2, 2, 4, 5], "ranked", [1, 2, 2, 4, 5]),
        ([1, 2, 3, 2, 5], "ranked", [1, 2, 3, 4, 5]),
    ],
)
def test_ranks_follow_the_pages_numbers_but_never_go_backwards(numbers, ordering, ranks):
    record = extract(article(sections(numbered(NAMES, numbers))))
    assert (record.ordering, [item.rank for item in record.items]) == (ordering, ranks)
    assert names_of(record) == (NAMES[::-1] if ordering == "countdown" else NAMES)


def test_numbers_that_belong_to_names_stay():
    names = ["Xbox 360", "1Password", "7 Wonders", "Sage 50", "Portal 2"]
    record = extract(article(sections(names), "The 5 Best Gifts"))
    assert (names_of(record), record.ordering) == (names, "unnumbered")


def test_min_confidence_refuses_a_list_and_says_why():
    extractor, page = Extractor(min_confidence=1), Page(article(sections(NAMES)))
    ranking = extractor.rank(extractor.find_candidates([page], extractor.read_title(page)))
    assert ranking.best is None
    assert "is below 1" in ranking.reason
    assert ranking.scored[0].features["has_k_items"] == 1


def test_a_list_past_the_limit_is_refused():
    items = "".join(f"<li><b>Kettle K{n}x</b> boils water.</li>" for n in range(5001))
    with pytest.raises(LimitError, match="5,000 items"):
        extract(article(f"<ol>{items}</ol>", "The Best Kettles"), min_confidence=0)


@pytest.mark.parametrize("settings", [{"method": "magic"}, {"min_confidence": 2}, {"models": "no-such"}])
def test_a_bad_setting_is_named(settings):
    with pytest.raises(InputError, match="TOPK_"):
        extract("<p>", **settings)


@pytest.mark.parametrize(
    ("text", "message"), [("{", "is no ranker"), ("[]", "is no ranker"), ('{"format": 99}', "newer")]
)
def test_a_bad_ranker_file_is_named(tmp_path, text, message):
    (tmp_path / RANKER_FILE).write_text(text)
    with pytest.raises(InputError, match=message):
        Extractor(models=tmp_path)


def test_a_feature_that_the_file_does_not_weigh_is_not_computed(tmp_path, monkeypatch):
    data = json.loads(read_model(RANKER_FILE))
    for model in data["candidates"].values():
        del model["weights"]["twin_lists"]
    (tmp_path / RANKER_FILE).write_text(json.dumps(data))
    calls = []
    monkeypatch.setitem(FEATURES, "twin_lists", lambda batch: calls.append(batch) or 0)
    assert names_of(extract(article(sections(NAMES)), models=tmp_path)) == NAMES
    assert not calls
    extract(article(sections(NAMES)))
    assert calls


def test_training_names_only_features_that_exist():
    features = feature_set()
    assert set(features.candidates) <= set(CANDIDATE_FEATURES)
    assert len(set(features.candidates)) == len(features.candidates)
    assert set(MemberLayout.for_features(features.members.features).features) == set(
        features.members.features
    )
