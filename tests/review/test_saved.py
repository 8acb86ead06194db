"""Whether a person's decision holds for a page that has been crawled again."""

import pytest

from tests.review.pages import EXTRAS, KETTLES, article, extractor, lines_of, names_of, ranked
from topkcrawler.decisions.decision import Decision, decided_record, found_names
from topkcrawler.decisions.saved import recall, save_decision, save_selection
from topkcrawler.items import ListItem
from topkcrawler.library.review.queue import is_further_page

ADVICE = "How we tested"
EDITED = ["Aster", *KETTLES[1:]]


def saved(html, texts, first_name="Aster"):
    ranking = ranked(html)
    lines = lines_of(ranking, texts, ["h2"])
    decision = Decision("person", lines, dict.fromkeys(lines[:1], first_name))
    return save_decision(ranking, decision, found_names(extractor(), ranking, lines))


def names_after(decision, html):
    """None where the decision does not hold."""
    ranking = ranked(html)
    if (again := recall(decision, extractor(), ranking)) is None:
        return None
    return names_of(decided_record(extractor(), ranking, again)) if again.lines else []


def numbered(names):
    return [f"{rank}. {name}" for rank, name in enumerate(names, 1)]


def contents(names):
    return "<ol>" + "".join(f"<li>{name}</li>" for name in names) + "</ol>"


@pytest.mark.parametrize(
    "html",
    [
        article([*KETTLES, ADVICE]),
        article([*KETTLES, ADVICE], before="<p>Updated today.</p><h3>Sale</h3>"),
        article([*KETTLES, ADVICE], before=contents(KETTLES)),
        article([*KETTLES, ADVICE]).replace("<article>", '<div class="new"><article>'),
        article([*KETTLES, ADVICE]).replace("for a month", "for a year"),
        article(KETTLES),
    ],
    ids=["the same", "more text", "contents", "a wrapper", "other descriptions", "no advice"],
)
def test_it_holds_while_its_items_are_there(html):
    assert names_after(saved(article([*KETTLES, ADVICE]), KETTLES), html) == EDITED


@pytest.mark.parametrize(
    "html",
    [
        article(KETTLES[1:]),
        article([*KETTLES[:2], "Fir Steel", *KETTLES[2:]]),
        article([*KETTLES, "Fir Steel"]),
        article([*KETTLES[:4], "Fir Steel"]),
        article(KETTLES[1:], before=contents(KETTLES)),
    ],
    ids=["one less", "one more", "one more at the end", "one replaced", "one in the contents only"],
)
def test_it_does_not_hold_for_other_items(html):
    assert names_after(saved(article(), KETTLES), html) is None


def test_items_that_change_places_get_their_new_ranks():
    decision = saved(article(numbered(KETTLES)), numbered(KETTLES))
    assert names_after(decision, article(numbered(KETTLES[::-1]))) == EDITED[::-1]


def test_a_new_price_in_a_heading_is_no_new_item():
    before, after = ([f"{name} – ${price}" for name in KETTLES] for price in (49, 39))
    assert names_after(saved(article(before), before), article(after)) == EDITED


def test_of_two_equal_lines_the_same_one_is_taken():
    ranking = ranked(html := article(KETTLES * 2))
    lines = lines_of(ranking, KETTLES)[5:]
    decision = save_decision(ranking, Decision("person", lines), found_names(extractor(), ranking, lines))
    again = recall(decision, extractor(), ranked(html))
    assert [line.index for line in again.lines] == [line.index for line in lines]


def test_no_list_holds_until_the_page_may_have_another():
    decision, others = saved(article(), []), [f"{name} Mark Two" for name in KETTLES]
    assert names_after(decision, article(confidence=0.99, before="<p>Updated today.</p>")) == []
    assert names_after(decision, article(others, confidence=0.01)) == []
    assert names_after(decision, article(others)) is None


@pytest.mark.parametrize(("canonical", "further"), [("/kettles", True), ("/kettles?page=2", False)])
def test_a_second_page_is_not_taken_for_the_first_that_it_names_as_canonical(canonical, further):
    links = f'<link rel="canonical" href="{canonical}"><a rel="prev" href="/kettles">Previous page</a>'
    assert is_further_page(ranked(article(after=links), "https://a.example/kettles?page=2")) is further
    assert not is_further_page(ranked(article(after=links), "file:///saved/kettles-2.html"))


def test_a_decision_on_a_record_alone_holds_once_its_page_is_crawled():
    headings = numbered([*KETTLES, "Advert"])
    items = [ListItem(rank=1, name=heading[3:], heading=heading) for heading in headings]
    decision = save_selection(items, {0: "Aster", 1: None, 2: None, 3: None, 4: None})
    assert names_after(decision, article(headings)) == EDITED
    assert names_after(decision, article(numbered([*KETTLES, EXTRAS[0] + " Pro"]))) is None
