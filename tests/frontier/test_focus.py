import re
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.server import Server, crawl, hub, list_page
from topkcrawler.crawl.frontier.link_selection import Frontier
from topkcrawler.crawl.frontier.page_links import Link, PageLinks, page_address
from topkcrawler.crawl.frontier.traps import PATIENCE, has_repeating_path, variant_family
from topkcrawler.page.document import Page

HOME = "https://www.a.example.com/"
SITE = "example.com"


def promise(text):
    return 0.95 if re.search(r"\d+ best", text, re.IGNORECASE) else 0.0


def steps(html, frontier=None, url=HOME, depth=0):
    frontier = frontier or Frontier(3, 1000, promise, lambda url: True)
    return frontier.links_from_page(PageLinks(Page(html, url)), SITE, depth, None)


def test_lists_come_first_then_hubs_then_the_rest():
    in_order = [
        ("/p/7", "The 10 Best Laptops"),
        ("/page/2/", "2"),
        ("/category/tech/", "Tech"),
        ("/news/ferry-times-change-again", "Ferry times change again this winter"),
        ("/privacy", "Privacy"),
    ]
    priority = {step.url: step.priority for step in steps(hub(*reversed(in_order)))}
    assert all(priority[HOME + a[1:]] > priority[HOME + b[1:]] for (a, _), (b, _) in pairwise(in_order))


@pytest.mark.parametrize(
    "html",
    [
        '<a href="/tech/10-best-laptops.html">Read more</a>',
        '<a href="/p"><img src="x.png"></a><a href="/p#top">10 best laptops</a><a href="/p">More</a>',
        '<a href="/p"><img alt="10 best laptops"></a>',
        f'<a href="/p"><p>{"Long teaser. " * 30}</p><h3><b>10</b> best laptops</h3></a>',
    ],
)
def test_a_list_is_recognised_by_slug_picture_or_headline(html):
    [step] = steps(html)
    assert step.priority == steps(hub(("/p", "10 best laptops")))[0].priority


def test_only_new_pages_of_the_site_are_followed():
    frontier = Frontier(3, 0, promise, lambda url: "forum" not in url)
    links = [
        "a?utm_source=x&id=1",
        "//shop.example.com",
        "/forum",
        "https://other.com/",
        "/b.PDF",
        "/c.jpg?w=1",
    ]
    links += ["mailto:x@example.com", "javascript:go()", "file:///etc/hostname", "http://[", "#top"]
    html = '<base href="/docs/">' + hub(*links)
    assert [step.url for step in steps(html, frontier)] == [f"{HOME}docs/a?id=1", "https://shop.example.com/"]
    assert steps(html, frontier) == []


@pytest.mark.parametrize(
    ("html", "paths"),
    [
        ("<A class=x HREF = /a>A</A><area href='/b'><link rel='prev next' href=/c>", ["a", "b", "c"]),
        ('<a title="a > b, href=/no" data-href="/no" href="/a">A</a><link rel=icon href=/no>', ["a"]),
        ('<a href="/a?id=1&amp;b=2&copy=3">A</a>', ["a?id=1&b=2&copy=3"]),
        ("<!-- <a href=/no> --><script>x = '<a href=/no>'</script><script src=x /><a href=/a>", ["a"]),
        ('<p data-tip="<a href=&quot;/no&quot;>" title="the <title> tag"><a href=/a>', ["a"]),
    ],
)
def test_links_are_read_from_the_markup_without_a_tree(html, paths):
    page = Page(html, HOME)
    chosen = Frontier(3, 0, promise, lambda url: True).links_from_page(PageLinks(page), SITE, 0, None)
    assert [link.url for link in chosen] == [HOME + path for path in paths]
    assert "root" not in vars(page)


def test_a_shorter_way_to_a_queued_page_counts():
    frontier = Frontier(3, 0, promise, lambda url: True)
    [step] = steps(hub("/a"), frontier, depth=2)
    steps(hub("/a"), frontier, depth=0)
    assert (step.depth, frontier.depth_of(step.url, step.depth)) == (3, 1)


def test_a_huge_sitemap_queues_little_but_keeps_its_lists():
    frontier = Frontier(2, 10, promise, lambda url: True)
    links = [Link(f"{HOME}p/{number}") for number in range(5000)] + [Link(f"{HOME}10-best-laptops")]
    queued = [step.url for step in frontier.links_from_listing(links, SITE)]
    assert len(queued) <= 1001
    assert links[-1].url in queued


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("events/2031/05/", "events/2031/06/"),
        ("events/2031-05-01", "events/2031-05-02"),
        ("calendar/13", "calendar/14"),
        ("events?month=5", "events?month=6"),
        ("shop?color=red", "shop?a=1&b=2&page=3"),
    ],
)
def test_dates_and_facets_are_one_family(one, other):
    assert variant_family(HOME + one) == variant_family(HOME + other) is not None


@pytest.mark.parametrize(
    "path", ["2025/05/ferry-news", "?p=12", "read.php?id=3&cat=2", "p/2019", "blog?page=2"]
)
def test_articles_and_pagination_are_no_variants(path):
    assert variant_family(HOME + path) is None


def test_a_path_that_repeats_itself_is_a_loop():
    assert has_repeating_path(f"{HOME}a/b/a/b/a/b/")
    assert not has_repeating_path(f"{HOME}news/2025/01/01/news/")


@given(
    st.lists(st.sampled_from(["http:", "//", "[", "]", "@", ":", "?", "%", "a.com"]) | st.text(max_size=3))
)
def test_any_href_gives_a_web_address_or_none(pieces):
    url = page_address("".join(pieces), HOME)
    assert url is None or url.startswith(("http://", "https://"))


def test_the_budget_goes_to_the_likeliest_pages(tmp_path):
    news = [
        (f"/news/{number}", f"The council meets again about ferry route {number}") for number in range(40)
    ]
    lists = [(f"/p/{number}", "The 5 Best Laptops for Students") for number in range(3)]
    routes = (
        {"/": hub(*news, *lists)}
        | {path: list_page() for path, _ in lists}
        | {path: hub() for path, _ in news}
    )
    with Server(routes) as server:
        result = crawl(tmp_path, seeds=server.url(), max_pages=5)
    assert (len(result.records), len(server.paths)) == (3, 6)
    assert result.log.count("The budget of 5 linked pages") == 1


def test_a_crawl_gets_out_of_traps_but_follows_useful_pagination(tmp_path):
    def site(hit):
        path, _, query = hit.path.partition("?")
        number = int((re.findall(r"\d+", hit.path) or [0])[0])
        if path == "/":
            return hub("/events/2030/01/", "/shop?color=0", "/loop/", "/empty?page=1", "/blog/page/1")
        if path.startswith("/events"):
            return hub((f"/events/{number + 1}/01/", "Next"))
        if path == "/shop":
            return hub(*(f"/shop?{query}&size={size}" for size in range(4)))
        if path.startswith("/blog") and number <= 2 * PATIENCE:
            return hub(f"/blog/page/{number + 1}", f"/story/{number}")
        if path == f"/story/{2 * PATIENCE}":
            return list_page()
        return (
            hub(f"/empty?page={number + 1}") if path == "/empty" else hub("more/") if "loop" in path else None
        )

    with Server(site) as server:
        result = crawl(tmp_path, seeds=server.url(), depth=1000, max_pages=0)
    assert result.urls == [server.url(f"/story/{2 * PATIENCE}")]
    for trap in ("/events", "/shop", "/loop", "/empty"):
        assert 0 < sum(path.startswith(trap) for path in server.paths) <= PATIENCE
