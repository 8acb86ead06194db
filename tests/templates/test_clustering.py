import math
import re
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.templates.sites import collection_of, news, prose, shop, sidebar, surveyed
from topkcrawler.errors import InputError
from topkcrawler.page.document import Page
from topkcrawler.templates import METHOD_NAMES
from topkcrawler.templates.clustering import METHODS, cluster
from topkcrawler.templates.methods import mdl
from topkcrawler.templates.methods.hypergraph import best_cut
from topkcrawler.templates.methods.path_matrix import PathMatrix, rows
from topkcrawler.templates.pages.paths import format_path, nodes, page_paths, path_id

each_method = pytest.mark.parametrize("method", METHOD_NAMES)


def clusters(pages, method="hypergraph"):
    with collection_of(pages) as collection:
        return cluster(collection.matrix(), method).clusters


def matrix_of(pages):
    return PathMatrix([np.array(sorted(paths), dtype=np.uint64) * np.uint64(8) for paths in pages])


def test_the_command_line_offers_every_method():
    assert tuple(METHODS) == METHOD_NAMES


@each_method
def test_two_sites(method):
    assert clusters([*map(news, range(5)), *map(shop, range(4))], method) == [[0, 1, 2, 3, 4], [5, 6, 7, 8]]


@each_method
@pytest.mark.parametrize(
    "pages", [[news(1)], [news(1)] * 4, ["<p>Hi</p>"] * 3, [*map(news, range(60))]], ids=len
)
def test_one_template_is_one_cluster(method, pages):
    assert clusters(pages, method) == [list(range(len(pages)))]


@each_method
def test_different_pages_stay_apart(method):
    pages = [news(1), shop(1), "<div><p>One</p></div>", "<dl><dt>A</dt><dd>B</dd></dl>", "<html></html>"]
    assert clusters(pages, method) == [[0], [1], [2], [3], [4]]


def test_optional_pieces_do_not_split_a_template():
    table = '<table class="facts"><tr><th class="key">Where</th><td><em>Here</em></td></tr></table>'
    pages = [news(seed, f"<p>{prose(seed)}</p>{table * (seed % 2)}") for seed in range(12)]
    assert clusters(pages) == [list(range(12))]


def test_a_few_pages_of_another_template_are_found_among_many():
    assert [len(pages) for pages in clusters([*map(news, range(150)), shop(1), shop(2)])] == [150, 2]


@pytest.mark.parametrize("size", [5, 80])
def test_the_cut_runs_between_two_groups(size):
    matrix = matrix_of([{0, 1, 2, 3}] * size + [{0, 4, 5, 6}] * (2 * size))
    smaller, larger = best_cut(matrix.cells, 0)
    assert (sorted(smaller), len(larger)) == (list(range(size)), 2 * size)


def test_essential_paths_reach_the_most_common_support():
    matrix = matrix_of([{1, 2, 3, 9}, {1, 2, 3}, {1, 2}])
    assert (matrix.ids[rows(matrix.essential)[0]] // 8).tolist() == [1, 2]


def test_the_cost_is_the_description_length():
    matrix = matrix_of([{1, 2}, {1, 2}, {3, 4}, {3, 4}])
    templates, cost = mdl.describe(matrix, [np.array([0, 1]), np.array([2, 3])])
    assert [paths.tolist() for paths in templates] == [[0, 1], [2, 3]]
    assert cost == pytest.approx(4 * math.log2(16 / 4) + 12 * math.log2(16 / 12) + 4 * math.log2(4))
    assert mdl.describe(matrix, [np.arange(4)]).cost > cost


@given(st.lists(st.sets(st.integers(0, 12)), min_size=1, max_size=9))
def test_text_mdl_stops_where_no_merge_helps(pages):
    matrix = matrix_of(pages)
    essential = matrix.essential.toarray()

    def entries(pages):
        counts = essential[pages].sum(axis=0)
        return np.minimum(counts, len(pages) - counts + 1).sum()

    found = mdl.cluster(matrix)
    assert sum(map(entries, found)) <= essential.sum()
    assert all(entries([*a, *b]) >= entries(a) + entries(b) for a, b in combinations(found, 2))


@each_method
@given(st.lists(st.sets(st.integers(0, 20)), min_size=1, max_size=10))
def test_every_page_is_in_one_cluster(method, pages):
    run = cluster(matrix_of(pages), method)
    assert sorted(page for group in run.clusters for page in group) == list(range(len(pages)))
    assert 0 <= run.cost < math.inf


@pytest.mark.parametrize("method", ["dom", "mdl"])
def test_quadratic_methods_refuse_more_than_their_limit(method):
    with pytest.raises(InputError, match=r"limit is [25],000 pages"):
        cluster(matrix_of([{1}] * (METHODS[method].most_pages + 1)), method)


PIECES = [
    "<div>",
    "</div>",
    "<h1>",
    "<aside>",
    "</aside>",
    "<li>",
    "<a href=x>",
    "</a>",
    "<br>",
    "one",
    "2",
    "…",
]


@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=25).map("".join), min_size=1, max_size=4))
def test_any_markup_is_surveyed(bodies):
    _, contents = surveyed([f"<body>{body}" for body in bodies])
    assert all("one" in body for body, content in zip(bodies, contents, strict=True) if "one" in content)


def test_copies_of_an_article_are_no_template_of_their_own():
    def article(seed):
        return news(seed, "".join(f"<p>{prose(f'{seed} {line}', 8)}</p>" for line in range(30)))

    assert clusters([article(seed) for seed in range(4)] * 4) == [list(range(16))]


def test_revisions_of_an_article_are_no_template_of_their_own():
    def revision(article, number):
        lines = [prose(f"{article} {line} {number * (line % 3 == 0)}", 8) for line in range(30)]
        return news(article, "".join(f"<p>{line}</p>" for line in lines))

    pages = [revision(article, number) for article in range(4) for number in range(12)]
    assert clusters(pages) == [list(range(48))]


def test_the_menus_of_two_sections_do_not_split_a_template():
    menus = [
        sidebar([prose(f"{section} {entry}", 2) for entry in range(40)]) for section in ("sport", "arts")
    ]
    assert clusters([news(seed, side=menus[seed % 2]) for seed in range(12)]) == [list(range(12))]


def test_markup_inside_prose_does_not_split_a_template():
    code = "<pre>" + '<span class="name"><b>x</b></span><i class="sign"><u>=</u></i>' * 30 + "</pre>"
    terms = "<dl>" + '<dt class="term"><em>x</em></dt><dd class="sense"><q>y</q></dd>' * 30 + "</dl>"
    pages = [news(seed, f"<p>{prose(seed)}</p>{terms if seed % 2 else code}") for seed in range(12)]
    assert clusters(pages) == [list(range(12))]


@pytest.mark.parametrize("each", [3, 12])
def test_two_layouts_in_one_frame_are_two_templates(each):
    cards = '<ul class="cards">' + '<li class="card"><a href="/"><img src="a.png"></a></li>' * 20 + "</ul>"
    rows = '<table class="results">' + '<tr class="result"><td><b>1</b></td></tr>' * 20 + "</table>"
    pages = [news(seed, cards if seed < each else rows) for seed in range(2 * each)]
    assert clusters(pages) == [list(range(each)), list(range(each, 2 * each))]


@pytest.mark.parametrize("title", ["{} | {}", "{} — {}", "{1} - {0}", "{} ({} 2.1 API)"])
def test_two_sites_with_one_theme_are_told_apart_by_name_and_files(title):
    def page(seed, site):
        html = news(seed).replace("news.css", f"{site}.css").replace("Harbour Gazette", site)
        return re.sub("(?<=<title>)[^<]*", title.format(prose(seed, 3), site), html)

    pages = [page(seed, "Gazette" if seed < 4 else "Courier") for seed in range(8)]
    assert clusters(pages) == [[0, 1, 2, 3], [4, 5, 6, 7]]


def test_the_names_of_two_sections_do_not_split_a_template():
    pages = [news(seed, title=f"{prose(seed, 3)} | {'Sport' if seed % 2 else 'Arts'}") for seed in range(8)]
    assert clusters(pages) == [list(range(8))]


def test_a_path_extends_over_its_elements_outside_prose():
    root = Page('<body class="topic"><div class="main"><p class="lead"><b>One</b></p></div><hr>').root
    extents = dict(zip(*page_paths(root), strict=True))
    found = {format_path(node): extents[path_id(node)] * len(list(root.iter())) for node in nodes(root)}
    assert found["html/body/div.main"] == pytest.approx(3, abs=0.01)
    assert found["html/body.topic"] == found["body/div/p.lead"] == found["div/p/b"] == 0
