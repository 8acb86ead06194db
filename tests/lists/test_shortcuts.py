"""The two shortcuts past the ranker: headings that count from 1 to k, and pages under a weak title."""

import gc
import weakref
from dataclasses import replace

import pytest

from tests.lists.pages import NAMES, PROSE, article, names_of, numbered, sections
from topkcrawler import LimitError, extract
from topkcrawler.extraction import Extractor
from topkcrawler.page.document import Page

ADVICE = ["Check the size", "Mind the noise", "Look at the lid", "Weigh it full", "Read the warranty"]
HEADINGS = sections(numbered(NAMES))


def candidates(html, **options):
    extractor, page = Extractor(), Page(html)
    return extractor.find_candidates([page], extractor.read_title(page), **options)


@pytest.mark.parametrize(
    "body",
    [
        HEADINGS + sections(["Conclusion"]),
        sections(numbered(NAMES[::-1], range(5, 0, -1))),
        "".join(f"<div>{rank}</div><h2>{name}</h2>{PROSE}" for rank, name in enumerate(NAMES, 1)),
        "".join(f"<p><b>{line}</b></p>{PROSE}" for line in numbered(NAMES)),
    ],
)
def test_numbered_headings_are_the_only_candidate(body):
    assert len(candidates(article(body)).candidates) == 1
    record = extract(article(body))
    assert names_of(record) == NAMES
    assert record.confidence == Extractor().ranker.numbered_confidence


@pytest.mark.parametrize(
    "html",
    [
        article(HEADINGS, "The 4 Best Kettles"),
        article(HEADINGS, "5+ Best Kettles"),
        article(HEADINGS, "The Best Kettles"),
        article(HEADINGS + sections(numbered(ADVICE), "h3")),
        article(sections(numbered(NAMES, [1, 2, 3, 5, 6]))),
        article("".join(f"<p>{line}</p>{PROSE}" for line in numbered(NAMES))),
        article(sections(NAMES) + f"<aside>{sections(numbered(ADVICE))}</aside>"),
    ],
)
def test_any_other_page_is_ranked(html):
    assert candidates(html).settled is None


def test_a_doubtful_title_is_left_to_the_ranker():
    extractor, page = Extractor(), Page(article(HEADINGS))
    title = replace(extractor.read_title(page), confidence=0.3)
    assert extractor.find_candidates([page], title).settled is None


def test_numbered_advice_after_the_list_is_not_taken_for_it():
    reviews = "".join(f"<h2>{name}</h2>{PROSE * 3}" for name in NAMES)
    advice = "<h2>How to choose a kettle</h2>" + sections(numbered(ADVICE), "h3")
    assert candidates(article(reviews + advice)).settled is None


@pytest.mark.parametrize("option", ["with_rivals", "partial"])
def test_rivals_can_be_asked_for(option):
    assert len(candidates(article(HEADINGS), **{option: True}).candidates) > 1


def under_a_title_of(confidence, body, gate=True, **options):
    extractor, page = Extractor(gate=gate), Page(article(body, "The Best Kettles"))
    title = replace(extractor.read_title(page), confidence=confidence)
    return extractor.rank(extractor.find_candidates([page], title, **options))


def test_prose_under_a_weak_title_is_refused_without_candidates():
    ranking = under_a_title_of(0.05, PROSE * 6)
    assert (ranking.best, ranking.doubtful, ranking.found.candidates) == (None, False, [])
    assert "title hardly promises" in ranking.reason


@pytest.mark.parametrize(
    ("confidence", "body", "options"),
    [
        (0.05, HEADINGS, {}),
        (0.5, PROSE * 6, {}),
        (0.05, PROSE * 6, {"gate": False}),
        (0.05, PROSE * 6, {"with_rivals": True}),
    ],
)
def test_no_other_page_is_refused_early(confidence, body, options):
    assert under_a_title_of(confidence, body, **options).scored


def test_a_weak_title_has_fewer_groups_read_and_keeps_its_list():
    notes = "".join(
        f"<h2>{rank}. {name}</h2>{PROSE}"
        + "".join(f"<div class=note{note}>{name} has point {note}</div>" for note in range(20))
        for rank, name in enumerate(NAMES, 1)
    )
    body = f"{notes}<h2>How to choose</h2>{sections(ADVICE, 'h3')}"
    quick, full = (under_a_title_of(0.2, body, with_rivals=with_rivals) for with_rivals in (False, True))
    assert len(quick.found.candidates) < len(full.found.candidates)
    assert list(quick.scored[0].candidate.labels) == NAMES


def test_a_ranked_page_is_freed_without_the_garbage_collector():
    extractor, page = Extractor(), Page(article(sections(NAMES)))
    title, alive = extractor.read_title(page), weakref.ref(page)
    gc.disable()
    try:
        assert extractor.rank(extractor.find_candidates([page], title)).found.features is not None
        del page
        assert alive() is None
    finally:
        gc.enable()


@pytest.mark.parametrize("enabled", [True, False])
def test_extract_leaves_the_garbage_collector_as_it_was(enabled):
    (gc.enable if enabled else gc.disable)()
    try:
        assert extract(article(HEADINGS))
        with pytest.raises(LimitError):
            extract(article("<div>" * 3000 + HEADINGS))
        assert gc.isenabled() == enabled
    finally:
        gc.enable()
