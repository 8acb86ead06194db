import pytest
from hypothesis import given
from hypothesis import strategies as st

from topkcrawler.page.document import Page
from topkcrawler.page.pagination import is_pager_link, page_key, read_pagination

SITE = "https://example.com"


def links_of(markup, address="/walks"):
    page = Page(f"<html><body>{markup}</body></html>", address and SITE + address)
    return [(link.step, link.sure) for link in read_pagination(page).links]


@pytest.mark.parametrize(
    ("address", "markup", "step"),
    [
        ("/walks", '<a href="?page=2">Next</a>', 1),
        ("/walks/", '<a href="/walks/2/">2</a>', 1),
        ("/walks/", '<a href="/walks/page/3/">3</a>', 2),
        ("/walks/page/3/", '<a href="/walks/page/2/">‹</a>', -1),
        ("/walks.html", '<link rel="next" href="walks-2.html">', 1),
        ("/walks-2.html", '<a href="walks.html">« Previous</a>', -1),
        ("/walks.html", '<li class="next"><a href="walks_p2.html"><i></i></a></li>', 1),
        ("/walks-7016/", '<a href="/walks_p2-7016/"><img alt="Next"></a>', 1),
        ("/story.php?id=7", '<a href="story.php?pg=2&id=7&utm_source=x">More walks</a>', 1),
        ("/walks", '<a href="/walks?start=50">Next 50</a>', 1),
        ("/walks", '<a href="/walks?slide=2">Start slideshow</a>', 1),
        ("/walks", '<a href="/walks?page=9">»</a>', 8),
        ("/walks/one", '<a href="/walks/two" aria-label="Next slide"></a>', 1),
        (None, '<a href="walks-2.html">Next</a>', 1),
    ],
)
def test_a_page_of_the_same_article(address, markup, step):
    assert links_of(markup, address) == [(step, True)]


@pytest.mark.parametrize(
    ("address", "markup"),
    [
        ("/walks", '<link rel="next" href="/best-pubs">'),
        ("/?p=41", '<a href="/?p=42">Next</a>'),
        ("/story/41", '<a href="/story/42">Next</a>'),
        ("/walks-2025", '<a href="/walks-2026">Next</a>'),
    ],
)
def test_what_may_be_the_next_article(address, markup):
    assert links_of(markup, address) == [(1, False)]


@pytest.mark.parametrize(
    "markup",
    [
        '<a href="/best-pubs">Next post: best pubs</a>',
        '<a href="/walks/comment-page-2/">Next</a>',
        '<div id="comments"><a href="?page=2">Next</a></div>',
        '<a href="https://example.org/walks?page=2">Next</a>',
        '<a href="/news?page=2">2</a>',
        '<a href="#slide-2">Next</a>',
        '<a href="javascript:next()">Next</a>',
        '<a href="/walks?page=1">1</a>',
        '<a href="/nextcloud" class="preview">Nextcloud</a>',
        '<a href="http://[broken">Next</a>',
    ],
)
def test_what_is_no_pagination(markup):
    assert links_of(markup) == []


def test_the_first_page_has_one_key():
    same = ["/walks", "/walks/", "/walks?page=1", "/walks/page/1/", "/walks?utm_source=x#top"]
    other = ["/walks?page=2", "/walks/1", "/walks?id=1"]
    assert len({page_key(SITE + address) for address in same}) == 1
    assert len({page_key(SITE + address) for address in [same[0], *other]}) == 4


@given(st.text("/?=&:[]#%.-_p12²agehtf ", max_size=30), st.sampled_from(["Next", "2", "²", "10–1", "«"]))
def test_no_link_raises(href, label):
    assert len(links_of(f'<a href="{href}">{label}</a>')) <= 1


@pytest.mark.parametrize(
    ("path", "text", "is_pager"),
    [
        ("/blog/page/1200/", "", True),
        ("/blog?offset=25000", "", True),
        ("/blog?after=x7", "Older posts »", True),
        ("/blog?after=x7", "»", True),
        ("/blog?after=x7", "Page 3", True),
        ("/best-kettles", "Read on", False),
        ("/best-kettles", "» Kettles", False),
        ("/?p=123456", "Kettles", False),
        ("/photo-123456", "Kettles", False),
    ],
)
def test_a_link_to_another_page_of_a_hub(path, text, is_pager):
    assert is_pager_link(f"https://a.example{path}", text) == is_pager
