import pytest
from parsel import Selector

from tests.templates.sites import collection_of, news, shop
from topkcrawler.templates import METHOD_NAMES
from topkcrawler.templates.cluster_report import render
from topkcrawler.templates.clustering import Clustering, cheapest, cluster, disagreements, verdict
from topkcrawler.templates.survey import survey

PAGES = [*map(news, range(12)), *map(shop, range(8)), "<dl><dt>A</dt><dd>B</dd></dl>"]
URLS = [f"https://example.com/{number:04}" for number in range(len(PAGES))]


def run_of(method, clusters, cost=1, seconds=1):
    return Clustering(method, clusters, [[]] * len(clusters), cost, seconds)


def report_of(pages, others=None):
    with collection_of(pages) as collection:
        matrix = collection.matrix()
        runs = (
            [cluster(matrix, method) for method in METHOD_NAMES]
            if others is None
            else [*others, cluster(matrix)]
        )
        return Selector(render("pages", collection, survey(collection, runs[-1], lambda _: None), runs))


def addresses(part):
    return part.css(".address::text").getall()


@pytest.fixture(scope="module")
def report():
    """Here `dom` splits the first of hypergraph's three clusters."""
    return report_of(PAGES, [run_of("dom", [list(range(10)), list(range(12, 20)), [10, 11], [20]])])


def test_every_page_stands_in_its_cluster_under_each_method(report):
    assert addresses(report.css("#templates")) == URLS
    assert sorted(addresses(report.css("#dom"))) == URLS
    assert addresses(report.css("#cluster-1")) == URLS[:12]
    assert addresses(report.css("#dom-cluster-3")) == URLS[10:12]
    table = {addresses(row)[0]: row.css("td + td ::text").getall() for row in report.css("#pages tbody tr")}
    assert list(table) == URLS
    assert (table[URLS[11]], table[URLS[20]]) == (["1", "3"], ["3", "4"])


def test_the_pages_on_which_methods_disagree_are_shown(report):
    rows = report.css("#disagreements tbody tr")
    assert [(addresses(row), row.css("mark::text").getall()) for row in rows] == [
        (URLS[:10], ["1"]),
        (URLS[10:12], ["3"]),
    ]


def test_the_matrices_have_labels(report):
    matrix = report.css("svg.matrix")[1]
    assert matrix.css(".row::text").getall() == ["1", "3", "2", "4"]
    assert matrix.css(".column::text").getall() == ["1", "2", "3"]
    assert matrix.css(".axis::text").getall() == ["Cluster by dom", "21 pages, by their hypergraph cluster"]


def test_every_link_within_the_report_has_its_target(report):
    links = {href[1:] for href in report.css("a[href^='#']::attr(href)").getall()}
    assert {"cluster-3", "dom-cluster-4"} <= links <= set(report.css("::attr(id)").getall())


def test_clusters_past_the_matrix_are_gathered_and_still_listed():
    pages = [news(seed) for seed in range(45)]
    report = report_of(pages, [run_of("dom", [[page] for page in range(45)])])
    assert report.css("svg.matrix")[1].css(".row::text").getall()[-2:] == ["40", "rest"]
    assert len(addresses(report.css("#dom"))) == 45


def test_methods_that_agree_tie():
    report = report_of(PAGES[:20])
    assert "hypergraph, dom, mdl and minhash (a tie)" in report.css("strong::text").get()
    assert "agree on every page" in report.css("#disagreements p::text").get()


def test_the_default_wins_a_tie():
    runs = [run_of("dom", [[0]], 5, 0.1), run_of("mdl", [[0]], 6), run_of("hypergraph", [[0]], 5)]
    assert cheapest(runs).method == "hypergraph"
    assert verdict(runs) == "Best by cost: dom and hypergraph (a tie). Fastest: dom."
    assert verdict(runs[:2]) == "Best by cost: dom. Fastest: dom."


def test_clusters_that_one_method_joins_are_a_disagreement():
    runs = [run_of("hypergraph", [[0, 1], [2, 3], [4]]), run_of("dom", [[0, 1, 4], [2, 3]])]
    assert disagreements(runs) == [[0, 1], [4]]
