import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from topkcrawler.page.document import Page
from topkcrawler.page.metadata.language import detect_language
from topkcrawler.page.metadata.page_metadata import read_metadata

TITLE = "The 5 Best Kettles"
PROSE = "<p>" + "We boiled a lot of water in the course of a month, and these are the ones that we kept. " * 3
GERMAN = "Wir haben in diesem Monat sehr viel Wasser gekocht, und diese Geräte haben wir also behalten. " * 4
JO = {"@type": "Person", "@id": "#jo", "name": "Jo Marsh"}


def metadata(byline="", head="", after="", url="https://example.com/kettles"):
    return read_metadata(Page(f"{head}<h1>{TITLE}</h1>{byline}{PROSE * 3}{after}", url), TITLE)


def linked_data(*nodes):
    return f"<script type=application/ld+json>{json.dumps({'@graph': nodes})}</script>"


@pytest.mark.parametrize(
    "page",
    [
        {"head": linked_data({"@type": "Article", "author": {"@id": "#jo"}}, JO)},
        {"head": '<script type=application/ld+json>/**/{"@type":"Article","author":"Jo Marsh",};</script>'},
        {"head": "<meta name=author content='By Jo Marsh, Senior Editor'>"},
        {"head": linked_data({"@type": "Article", "author": "jmarsh"}), "byline": "<p>By Jo Marsh"},
        {"head": "<meta name=author content='Fern Light'><meta property=og:site_name content=FernLight>",
         "byline": "<p class=author>Jo Marsh"},
        {"byline": "<p>Written by Jo Marsh on March 3, 2025 | Reviewed by Al Reed"},
        {"byline": "<p>3 March 2025 · by <a href=/jo>Jo Marsh</a> Leave a Comment"},
        {"byline": "<p>Edited by<p class=author>Al Reed<p>By<p>Jo Marsh"},
        {"byline": "<p><a href=/author/jo>Jo Marsh</a>"},
        {"byline": "<p>by Jo Marsh ● 6 min read"},
        {"byline": "<p>Jo Marsh<p>Senior Editor"},
        {"head": "<meta name=author content='Jo Marsh, Master Roaster & Coffee Educator'>"},
        {"head": "<meta name=author content='Jo Marsh'>", "byline": "<p>Jo Marsh , The Vale Post"},
        {"after": "<p>Posted by Jo Marsh | Permalink"},
        {"after": "<h3>Written by Jo Marsh</h3><div class=comments><p>Author: Al Reed</div>"},
    ],
)  # fmt: skip
def test_the_author(page):
    assert metadata(**page).authors == ["Jo Marsh"]


def test_several_authors():
    assert metadata("<p>By Jo Marsh, Al van Reed and Li Wu").authors == ["Jo Marsh", "Al van Reed", "Li Wu"]


def test_the_byline_adds_the_authors_whom_the_markup_leaves_out():
    page = {
        "head": "<meta name=author content='Jo Marsh'>",
        "byline": "<p>Kitchen Jo Marsh and Li Wu • 3 min",
    }
    assert metadata(**page).authors == ["Jo Marsh", "Li Wu"]


@pytest.mark.parametrize(
    "page",
    [
        {},
        {"byline": "<p>By admin"},
        {"byline": "<p class=author>View Archive →"},
        {"byline": "<p>By far the quickest.<p>Photo by Al Reed"},
        {"head": "<meta property=article:author content=https://social.example/jo>"},
        {"head": linked_data({"@type": "Review", "author": JO})},
        {"after": "<h2>Salt</h2><p>Author: Al Reed<h2>Rye</h2><p>Author: Li Wu"},
    ],
)
def test_no_author(page):
    assert metadata(**page).authors == []


@pytest.mark.parametrize(
    ("page", "published", "modified"),
    [
        ({"head": linked_data({"@type": "BlogPosting", "datePublished": "2025-03-04T23:10:00-08:00",
                               "dateModified": "May 1, 2025"})}, "2025-03-04", "2025-05-01"),
        ({"head": "<meta property=article:published_time content=2025-03-05T01:00Z>",
          "byline": "<p>March 4th, 2025"}, "2025-03-04", None),
        ({"byline": "<p>Published 4 Mar. 2025, updated 1st of May 2025"}, "2025-03-04", "2025-05-01"),
        ({"head": "<meta name=date content=2025-05-01><meta name=lastmod content=2025-05-01>",
          "byline": "<p>Published March 4, 2025"}, "2025-03-04", "2025-05-01"),
        ({"byline": "<p>Last updated<p>May 1, 2025"}, None, "2025-05-01"),
        ({"byline": "<p><time datetime=2025-03-04>3 days ago</time>"}, "2025-03-04", None),
        ({"byline": "<p>03/04/2025"}, "2025-03-04", None),
        ({"byline": "<p>04/03/2025", "url": "https://example.co.uk/a"}, "2025-03-04", None),
        ({"byline": "<p>25/03/2025"}, "2025-03-25", None),
        ({"after": "<footer>Posted in Kitchen on March 4, 2025</footer>"}, "2025-03-04", None),
        ({"after": "<p>Posted March 4, 2025<p>Posted March 9, 2025"}, None, None),
        ({"after": "<p><abbr class=published title=2025-03-04>Tuesday</abbr>"}, "2025-03-04", None),
        ({"head": '<script>page = {"datePublished": "2025-03-04T09:00Z"}</script>'}, "2025-03-04", None),
        ({"url": "https://example.com/2025/03/04/kettles"}, "2025-03-04", None),
        ({"head": "<meta name=date content=0001-01-01>", "byline": "<p>February 30, 2025"}, None, None),
        ({"byline": "<p>The first kettle that we tried went on sale on March 4, 2025 in Leeds."}, None, None),
    ],
)  # fmt: skip
def test_the_dates(page, published, modified):
    assert metadata(**page)[2:] == (published, modified)


def test_the_language_is_that_of_the_text():
    assert metadata(head="<html lang=fi>").language == "en"


@pytest.mark.parametrize(
    ("text", "declared", "language"),
    [
        ("The Best Kettles of 2025", None, "en"),
        ("The Best Kettles of 2025", "fi", "en"),
        ("10 Kettles", "en-GB", "en"),
        ("10 Kettles", None, None),
        ("Vuoden 2025 parhaat vedenkeittimet", "FI_fi", "fi"),
        ("2025年最好的水壶", "zh-Hans", "zh"),
        ("Parhaat vedenkeittimet ovat nopeita ja hiljaisia. " * 9, "en", None),
        ("", "{{lang}}", None),
    ],
)
def test_a_text_s_language(text, declared, language):
    assert detect_language(text, declared) == language


def test_words_that_a_language_shares_with_english_do_not_make_it_english():
    assert detect_language(GERMAN, "de") == "de"


KEYS = st.sampled_from(["@type", "@id", "author", "name", "datePublished", "@graph"])
LEAVES = st.sampled_from(["Article", "#jo", "", "2025-13-45", "\ud800", None, True, 1e308, -1])
JSON = st.recursive(LEAVES, lambda inner: st.lists(inner) | st.dictionaries(KEYS, inner), max_leaves=12)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(JSON)
def test_odd_structured_data_gives_a_value_that_can_be_written(value):
    found = metadata(head=linked_data(value, {"@type": "Article", "author": value, "datePublished": value}))
    assert json.loads(json.dumps(found, ensure_ascii=False).encode())[2:] == [None, None]


@pytest.mark.parametrize("time", ["10:05 am", "10:05pm EST", "4 p.m.", "22:05 GMT", "3 days ago"])
def test_an_author_may_follow_the_time_of_a_dateline(time):
    page = Page(f"<h1>The 5 best graters</h1><div>Monday {time} by Orla Penhale</div>")
    assert read_metadata(page, "The 5 best graters").authors == ["Orla Penhale"]
