import pickle

import pytest

from tests.lists.pages import NAMES, PROSE, article, sections
from topkcrawler.extraction import Extractor
from topkcrawler.lists.site_weights import fit_site_weights
from topkcrawler.page.document import Page

EXTRACTOR = Extractor()
RIVALS = ["Tessel One", "Larkfield Duo", "Nordvik Go", "Quillo Max", "Zenmark Pro"]


def candidates(mark):
    """A page with two lists that are as good as each other."""
    picks = "".join(f"<h2>{name} {mark}</h2>{PROSE}" for name in NAMES)
    page = Page(article(picks + sections([f"{name} {mark}" for name in RIVALS], "h4"), "The Best Kettles"))
    return EXTRACTOR.find_candidates([page], EXTRACTOR.read_title(page), with_rivals=True)


def lines(found, tag):
    return [block for block in found.outline.blocks if block.tag == tag]


def weights_from(tag, marks="ABC"):
    pages = map(candidates, marks)
    return fit_site_weights([EXTRACTOR.ranker.decided_page(found, lines(found, tag)) for found in pages])


@pytest.mark.parametrize("tag", ["h2", "h4"])
def test_decisions_carry_over_to_the_sites_other_pages(tag):
    found = candidates("X")
    ranking = EXTRACTOR.rank(found, None, pickle.loads(pickle.dumps(weights_from(tag))))
    assert list(ranking.scored[0].candidate.blocks) == lines(found, tag)


def test_pages_without_a_list_lower_the_confidence():
    found = candidates("X")
    ranking = EXTRACTOR.rank(found, None, weights_from("no such tag"))
    assert ranking.best is None
    assert ranking.confidence < EXTRACTOR.rank(found).confidence


def test_a_changed_answer_is_marked():
    page = Page(article(sections(NAMES), "The Best Kettles"))
    found = EXTRACTOR.find_candidates([page], EXTRACTOR.read_title(page))
    agreeing, refusing = (
        fit_site_weights([EXTRACTOR.ranker.decided_page(found, lines(found, tag))] * 3)
        for tag in ("h2", None)
    )
    assert not EXTRACTOR.rank(found, None, agreeing).changed_by_site
    assert EXTRACTOR.rank(found, None, refusing).changed_by_site


def test_lines_that_are_like_no_candidate_teach_nothing():
    found = candidates("X")
    assert EXTRACTOR.ranker.decided_page(found, [*lines(found, "h1"), lines(found, "p")[2]]) is None
    assert fit_site_weights([]) is None
