"""The core's side of lists over several pages. The pages are handed in, so there is no server."""

from typing import NamedTuple

import pytest

import topkcrawler
from tests.pipelines.pages import RANKED, TITLE, WALKS, article, entry, link, paginated, part, slideshow
from topkcrawler.extraction import Extractor
from topkcrawler.flow.needs import FetchPage
from topkcrawler.flow.steps import run_flow
from topkcrawler.items import TopKList
from topkcrawler.page.document import Page

SITE = "https://example.com"
THREE = ["/walks", "/walks?page=2", "/walks?page=3"]


class Gathered(NamedTuple):
    record: TopKList | None
    asked: list[str]

    @property
    def names(self):
        return [item.name for item in self.record.items]

    @property
    def pages(self):
        return [url.removeprefix(SITE) for url in self.record.pages]


def gather(site, entered, method="learned"):
    asked = []

    def answer(need):
        if isinstance(need, FetchPage):
            asked.append(path := need.url.removeprefix(SITE))
            return Page(site[path], need.url) if path in site else None
        return None

    return Gathered(
        run_flow(Extractor(method=method), Page(site[entered], SITE + entered), answer).record, asked
    )


@pytest.mark.parametrize("method", ["learned", "paper"])
def test_the_record_is_the_same_from_every_page(method):
    first, *others = (gather(paginated(THREE), entered, method) for entered in THREE)
    assert (first.names, first.pages, first.record.complete) == (WALKS, THREE, True)
    assert [other.record for other in others] == [first.record] * 2


@pytest.mark.parametrize("entered", THREE)
@pytest.mark.parametrize(
    ("entries", "title", "ordering"),
    [
        (RANKED[::-1], TITLE, "countdown"),
        ([(None, name) for name in WALKS], TITLE, "unnumbered"),
        (RANKED, "Best Coastal Walks of 2026", "ranked"),
        (RANKED[::-1], "Best Coastal Walks of 2026", "countdown"),
        ([(None, name) for name in WALKS], "Best Coastal Walks of 2026", "unnumbered"),
    ],
)
def test_kinds_of_list(entries, title, ordering, entered):
    found = gather(paginated(THREE, entries, title), entered)
    assert (found.names, found.record.ordering, found.record.complete) == (WALKS, ordering, True)


@pytest.mark.parametrize("place", [0, 5, 11])
@pytest.mark.parametrize("numbered", [True, False])
def test_a_slideshow_that_goes_round(numbered, place):
    site = slideshow("/walks", numbered)
    found = gather(site, list(site)[place])
    assert (found.names, found.pages, found.record.complete) == (WALKS, list(site), True)


def test_slides_with_titles_of_their_own():
    site = slideshow("/walks", own_titles=True)
    assert gather(site, next(iter(site))).names == WALKS


def test_an_opening_page_without_items_names_the_list():
    site = paginated(["/walks/2", "/walks/3"])
    site["/walks/2"] = part(RANKED[:6], "/walks", "/walks/3")
    site["/walks"] = article("<p>We walked them all.</p>", after=link("/walks/2", "Start the slideshow"))
    for entered in site:
        found = gather(site, entered)
        assert (found.names, found.pages[0]) == (WALKS, "/walks")


def test_links_named_for_their_ranks():
    pager = link("/a", "12–7") + link("/b", "6–1")
    site = {"/a": part(RANKED[:5:-1], more=pager), "/b": part(RANKED[5::-1], more=pager)}
    assert gather(site, "/a").names == gather(site, "/b").names == WALKS


def test_a_whole_list_asks_for_nothing():
    site = {"/walks": part(RANKED, following="/walks?page=2", head='<link rel="next" href="/pubs">')}
    found = gather(site, "/walks")
    assert (found.asked, found.record.complete) == ([], True)


@pytest.mark.parametrize("title", [TITLE, "Best Coastal Walks of 2026"])
def test_the_next_article_is_not_joined_to_a_short_list(title):
    pubs = [(rank, f"The {name} Arms") for rank, name in RANKED]
    site = {"/walks": part(RANKED[:11], None, "/pubs", title), "/pubs": part(pubs, title="12 Best Pubs")}
    found = gather(site, "/walks")
    assert (found.names, found.pages, found.record.complete) == (WALKS[:11], ["/walks"], True)


def test_the_next_article_is_not_joined_to_the_last_page():
    site = paginated(THREE)
    site[THREE[2]] = part(RANKED[8:], THREE[1], "/more-walks")
    site["/more-walks"] = part([(1, "Ashlow Bridge"), (2, "Nether Weir")], title=f"{TITLE} for Dogs")
    found = gather(site, "/walks")
    assert (found.names, found.pages, found.record.complete) == (WALKS, THREE, True)


@pytest.mark.parametrize(
    ("missing", "entered", "kept"), [(2, 0, slice(0, 8)), (1, 0, slice(0, 4)), (0, 2, slice(4, 12))]
)
def test_a_page_that_fails_leaves_the_rest(missing, entered, kept):
    site = paginated(THREE)
    del site[THREE[missing]]
    record = gather(site, THREE[entered]).record
    assert [(item.rank, item.name) for item in record.items] == RANKED[kept]
    assert not record.complete


def test_a_pager_leads_past_a_page_that_fails():
    pager = "".join(link(address, number) for number, address in enumerate(THREE, 1))
    site = {THREE[0]: part(RANKED[:4], more=pager), THREE[2]: part(RANKED[8:], more=pager)}
    for entered in site:
        record = gather(site, entered).record
        assert [(item.rank, item.name) for item in record.items] == RANKED[:4] + RANKED[8:]
        assert not record.complete


@pytest.mark.parametrize("answer", [article("<p>Sorry, that page has gone.</p>", "Not found"), None])
def test_a_page_that_answers_with_something_else_counts_as_failed(answer):
    site = paginated(THREE)
    site[THREE[2]] = answer or site[THREE[1]]
    found = gather(site, "/walks")
    assert (found.names, found.pages, found.record.complete) == (WALKS[:8], THREE[:2], False)


def test_a_loop_ends():
    site = {"/a": part(RANKED[:4], following="/b"), "/b": part(RANKED[4:8], following="/a")}
    found = gather(site, "/a")
    assert (found.asked, found.names, found.record.complete) == (["/b"], WALKS[:8], False)


def test_a_list_stops_at_100_pages():
    entries = [(rank, f"{WALKS[rank % 12]} {WALKS[rank // 12 % 12]}") for rank in range(1, 131)]
    site = paginated([f"/walks?page={rank}" for rank, _ in entries], entries, "130 Best Coastal Walks")
    found = gather(site, "/walks?page=1")
    assert (len(found.asked), len(found.pages), len(found.names)) == (99, 100, 100)
    assert not found.record.complete


def test_a_long_thread_is_soon_given_up():
    site = {
        f"/thread?page={n}": article(
            f"<p>I agree with post {n}, and would add that it depends on the weather.</p>",
            "Best coastal walks?",
            after=link(f"/thread?page={n + 1}", "Next"),
        )
        for n in range(1, 60)
    }
    found = gather(site, "/thread?page=1")
    assert found.record is None
    assert len(found.asked) <= 8


@pytest.mark.parametrize("url", [SITE + THREE[1], None])
def test_extract_gives_its_one_page_as_a_part(url):
    record = topkcrawler.extract(paginated(THREE)[THREE[1]], url)
    assert [(item.rank, item.name) for item in record.items] == RANKED[4:8]
    assert not record.complete


def test_extract_takes_no_next_article_for_a_missing_part():
    body = "".join(entry(*pair) for pair in RANKED[:11])
    assert topkcrawler.extract(article(body, head='<link rel="next" href="/pubs">'), f"{SITE}/walks").complete
