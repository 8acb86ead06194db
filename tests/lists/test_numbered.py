"""Headings that count from 1 to k are taken without ranking, and nothing less plain is."""

import gc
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
