"""A site's decisions settle its other pages, on the screen, in a crawl and from the terminal."""

import json
import threading
from functools import cache

import pytest
from scrapy.settings import Settings

from tests.library.made import reader
from tests.review.pages import (
    EXTRAS,
    FEBRUARY,
    JANUARY,
    KETTLES,
    article,
    crawl_page,
    extractor,
    names_of,
    reviewer_with,
)
from tests.review.service import picking, service, settings_for
from tests.review.test_app import contents, decide, shown, submit
from tests.server import Server, crawl, run
from topkcrawler.decisions.by_example import lines_with
from topkcrawler.extraction import Extractor
from topkcrawler.flow.steps import run_flow
from topkcrawler.items import Title
from topkcrawler.library.aliases import Aliases
from topkcrawler.library.list_changes import changes
from topkcrawler.library.review.cases import Ticks
from topkcrawler.library.review.learning import SiteLearner
from topkcrawler.library.review.queue import kept_page, queued
from topkcrawler.lists.ranking import Ranking
from topkcrawler.lists.site_weights import fit_site_weights
from topkcrawler.page.addresses import record_id
from topkcrawler.page.document import Page
from topkcrawler.web.app import create_app

URLS = [*(f"https://hard.example/{number}" for number in range(4)), "https://other.example/0"]
NAMES = KETTLES[:3]


def page_at(url):
    """A short list in plain paragraphs, beside a list of extras."""
    return article(NAMES, tag="p").replace("<head>", f'<head><link rel="canonical" href="{url}">')


@cache
def threshold():
    """Whatever the shipped ranker thinks of these pages, this is between its confidences before and after."""
    page, judge = Page(page_at(URLS[0])), extractor()
    found = judge.find_candidates([page], judge.read_title(page), with_rivals=True)
    lines = [line for line in found.outline.blocks if line.text in NAMES]
    weights = fit_site_weights([judge.ranker.decided_page(found, lines)])
    before, after = (judge.rank(found, None, each).confidence for each in (None, weights))
    assert 0.1 < before < after
    return (before + after) / 2


def settings():
    return {"TOPK_MIN_CONFIDENCE": threshold(), "TOPK_RENDER": "never"}


def flags(**more):
    return [f"--set={name}={value}" for name, value in (settings() | more).items()]


@pytest.fixture
def waiting(library):
    """Five doubtful pages, four of them on one site. The other site's is the first that was crawled."""
    judge = Extractor(min_confidence=threshold())
    for url in reversed(URLS):
        crawl_page(library, page_at(url), url, JANUARY, judge=judge)
    assert [page.site for page in queued(library, "doubtful")] == ["hard.example"] * 4 + ["other.example"]
    return library


def client_of(library, **more):
    return create_app(library.path, None, reader(), Settings(settings() | more)).test_client()


def saved_pages(folder):
    (pages := folder / "pages").mkdir()
    for number, url in enumerate(URLS):
        (pages / f"{number}.html").write_text(page_at(url))
    return pages


def test_a_decision_settles_its_sites_pages_and_undo_takes_all_back(waiting):
    client, before = client_of(waiting), contents(waiting)
    screen = shown(client, decide(client, record_id(URLS[0]), NAMES).location)
    assert screen.css(".settled summary::text").get() == "That also settled 3 pages of this site."
    assert {f"/lists/{record_id(url)}" for url in URLS[1:4]} == set(
        screen.css(".settled a::attr(href)").getall()
    )
    assert [(names_of(record), record.decided_by) for record in waiting.records()] == [
        (NAMES, judge) for judge in ("person", "ranker", "ranker", "ranker")
    ]
    assert [page.url for page in queued(waiting, "doubtful")] == URLS[4:]
    submit(client, screen.css(".saved form"))
    assert contents(waiting) == before


def test_a_request_settles_only_a_few_pages_and_the_rest_follow(waiting, monkeypatch):
    monkeypatch.setattr("topkcrawler.web.views.app_state.SETTLED_IN_A_REQUEST", 1)
    client, before, go_on = client_of(waiting), contents(waiting), threading.Event()
    background = client.application.extensions["topkcrawler"]._settling
    background.submit(go_on.wait, 60)
    screen = shown(client, decide(client, record_id(URLS[0]), NAMES).location)
    go_on.set()
    assert screen.css(".settled summary::text").get() == "That also settled 1 page of this site."
    assert screen.css(".backlog::text").get().startswith("Still ranking 2 pages again")
    background.submit(int).result()
    later = shown(client, screen.css(".backlog a::attr(href)").get())
    assert later.css(".settled summary::text").get() == "That also settled 3 pages of this site."
    assert not later.css(".backlog")
    submit(client, later.css(".saved form"))
    assert contents(waiting) == before


def test_the_backlog_follows_the_decisions_that_are_made_meanwhile(waiting):
    reviewer, before = reviewer_with(SiteLearner(), 0, min_confidence=threshold()), contents(waiting)
    numbers = []
    for url in URLS[:2]:
        case = reviewer.open(waiting, record_id(url))
        lines = [line.number for line in case.lines(whole=True) if line.text in NAMES]
        numbers.append(reviewer.decide(waiting, case, case.decide(Ticks(lines, {}))))
    assert set(reviewer.backlog) == set(map(record_id, URLS[1:4]))
    for number in numbers:
        reviewer.undo(waiting, number)
    while reviewer.backlog:
        reviewer.settle_next(waiting)
    assert contents(waiting) == before


def test_undo_also_takes_back_what_a_later_crawl_learnt(waiting):
    client, judge = client_of(waiting), Extractor(min_confidence=threshold())
    screen = shown(client, decide(client, record_id(URLS[0]), NAMES).location)
    learner = SiteLearner.for_crawl(waiting)
    pages = [crawl_page(waiting, page_at(url), url, FEBRUARY, judge=judge, learner=learner) for url in URLS]
    assert [bool(page.record) for page in pages] == [True] * 4 + [False]
    assert changes(waiting, None, Aliases(), everything=True) == []
    submit(client, screen.css(".saved form"))
    assert (waiting.totals().lists, len(queued(waiting, "doubtful"))) == (0, 5)


def test_undo_takes_back_the_list_of_a_decided_page_that_has_changed_since(waiting):
    reviewer, page_id = reviewer_with(SiteLearner(), min_confidence=threshold()), record_id(URLS[0])
    case = reviewer.open(waiting, page_id)
    lines = [line.number for line in case.lines(whole=True) if line.text in NAMES]
    number = reviewer.decide(waiting, case, case.decide(Ticks(lines, {lines[0]: "Zephyr"})))
    edited, learner = page_at(URLS[0]).replace(NAMES[1], "Birch Singer"), SiteLearner.for_crawl(waiting)
    page = crawl_page(waiting, edited, URLS[0], FEBRUARY, judge=reviewer.flow.extractor, learner=learner)
    assert (page.ranking.changed_by_site, kept_page(waiting, page_id).state) == (True, "changed")
    assert names_of(waiting.get(page_id)) == ["Zephyr", "Birch Singer", NAMES[2]]
    found = {(row.name, row.change) for row in changes(waiting, None, Aliases(), everything=True)}
    assert found == {("Birch Singer", "entered"), (NAMES[1], "left")}
    reviewer.undo(waiting, number)
    assert (waiting.totals().lists, len(queued(waiting, "doubtful"))) == (0, 5)


@pytest.mark.parametrize("state", ["doubtful", "refused"])
def test_undo_gives_back_a_list_that_the_sites_weights_made_a_crawl_refuse(library, monkeypatch, state):
    least = run_flow(extractor(), Page(page_at(URLS[0]))).ranking.confidence
    monkeypatch.setattr(Ranking, "doubtful", state == "doubtful")
    reviewer = reviewer_with(SiteLearner(), min_confidence=least)
    judge = reviewer.flow.extractor
    assert crawl_page(library, page_at(URLS[0]), URLS[0], JANUARY, judge=judge).record
    case = reviewer.open(library, record_id(URLS[0]))
    number = reviewer.decide(library, case, case.decide(Ticks([], {})))
    learner, page_id = SiteLearner.for_crawl(library), record_id(URLS[1])
    assert not crawl_page(library, page_at(URLS[1]), URLS[1], FEBRUARY, judge=judge, learner=learner).record
    assert (kept_page(library, page_id).state, library.get(page_id)) == (state, None)
    reviewer.undo(library, number)
    [version] = library.history(page_id)
    assert (version.record.items, version.first_seen) == (library.get(record_id(URLS[0])).items, FEBRUARY)
    assert queued(library, "doubtful") == []


def test_the_screen_says_when_a_later_decision_takes_settled_lists_back(waiting):
    client = client_of(waiting)
    assert not shown(client, decide(client, record_id(URLS[0]), NAMES).location).css(".reopened")
    screen = shown(client, decide(client, record_id(URLS[1]), []).location)
    assert screen.css(".reopened::text").get().startswith("It took back 2 lists")
    assert waiting.totals().lists == 1


def test_extract_says_when_a_later_decision_takes_settled_lists_back(waiting, tmp_path):
    decide(client_of(waiting), record_id(URLS[0]), NAMES)
    page = saved_pages(tmp_path) / "1.html"
    result = run(tmp_path, "extract", page, "--no-list", "--library", waiting.path, *flags())
    assert "It took back 2 lists that earlier decisions had settled." in result.log


def test_ask_goes_on_to_the_pages_that_its_answers_unsettle(waiting, tmp_path):
    decide(client_of(waiting), record_id(URLS[0]), NAMES)
    late = "https://hard.example/late"
    weaker = page_at(late).replace(NAMES[2], "the one we had before")
    crawl_page(waiting, weaker, late, FEBRUARY, judge=Extractor(min_confidence=1))
    with service(picking([])) as model:
        result = run(tmp_path, "review", "--ask", "--json", *flags(), env=settings_for(model))
    assert {json.loads(row)["url"] for row in result.output.splitlines()} == {late, *URLS[1:]}
    assert queued(waiting, "doubtful") == []


def test_without_learning_a_decision_mends_its_page_alone(waiting):
    decide(client_of(waiting, TOPK_LEARN="False"), record_id(URLS[0]), NAMES)
    assert len(queued(waiting, "doubtful")) == 4


@pytest.mark.parametrize(
    ("more", "lists"), [({"TOPK_PROCESSES": 1}, 4), ({"TOPK_PROCESSES": 2}, 4), ({"TOPK_LEARN": 0}, 1)]
)
def test_a_crawl_uses_the_sites_weights_and_reports_it(waiting, tmp_path, more, lists):
    decide(client_of(waiting, TOPK_LEARN="False"), record_id(URLS[0]), NAMES)
    given = settings() | more | {"TOPK_LIBRARY": waiting.path, "TOPK_REPORT": "report.jsonl"}
    result = crawl(tmp_path, seeds=saved_pages(tmp_path), settings=given)
    assert (result.names, result.stats.get("topk/workers", 1)) == (
        [NAMES] * lists,
        more.get("TOPK_PROCESSES", 1),
    )
    assert (
        sum("this site's other pages changed" in row["reason"] for row in result.report.values()) == lists - 1
    )
    assert "review --ask" in result.log
    assert ("changed the answer for 3 pages: extracted (3)" in result.log) == (lists > 1)


def test_extract_decides_by_example_and_explains_what_that_changed(waiting, tmp_path):
    pages = saved_pages(tmp_path)
    decided = run(
        tmp_path, "extract", pages / "0.html", "--item", "birch whistle", "--library", waiting.path, *flags()
    )
    assert "That also settled 3 pages of this site." in decided.log
    assert (names_of(record := waiting.get(record_id(URLS[0]))), record.decided_by) == (NAMES, "person")
    explained = run(tmp_path, "extract", pages / "1.html", "--explain", "--library", waiting.path, *flags())
    assert "The site's own weights" in explained.output
    assert (
        run(tmp_path, "extract", pages / "4.html", "--no-list", "--library", waiting.path, *flags()).status
        == 0
    )
    assert queued(waiting, "doubtful") == []


def test_deciding_by_example_reads_the_title_as_a_crawl_does(waiting, tmp_path):
    """The title's confidence is a feature, so another one would teach the site other weights."""
    before = kept_page(waiting, record_id(URLS[0]))
    assert before.verdict.title.confidence < 1
    page = saved_pages(tmp_path) / "0.html"
    run(tmp_path, "extract", page, "--item", NAMES[1], "--library", waiting.path, *flags())
    after = kept_page(waiting, record_id(URLS[0]))
    assert (after.state, after.verdict.title) == ("decided", before.verdict.title)


def test_an_example_decides_a_page_that_the_gate_would_drop(tmp_path):
    with Server({"/": article(title="Notes from my kitchen")}) as site:
        dropped = run(tmp_path, "extract", site.url("/"), *flags())
        decided = run(tmp_path, "extract", site.url("/"), "--item", KETTLES[1], "--json", *flags())
    assert "its title promises no list" in dropped.output
    assert [item["name"] for item in json.loads(decided.output)["items"]] == KETTLES


@pytest.mark.parametrize(
    ("tags", "taken"), [("h2 h2 h3 h3 h3 h2", "h3 h3 h3"), ("h2 h3 h3", "h2 h3 h3"), ("h3 h4 h3", "h3 h4 h3")]
)
def test_examples_leave_out_the_headings_of_sections(tags, taken):
    names = zip(tags.split(), [*KETTLES, *EXTRAS], strict=False)
    page = Page("".join(f"<{tag}>{name}</{tag}><p>It boils a litre in no time.</p>" for tag, name in names))
    found = extractor().find_candidates([page], Title("Kettles"), "h2, h3, h4")
    lines = lines_with(extractor(), extractor().rank(found), [KETTLES[2]])
    assert [line.tag for line in lines] == taken.split()


def test_extract_prints_a_selector_or_says_what_is_wrong(tmp_path):
    (tmp_path / "page.html").write_text(article(before="<ul class=menu><li>Home</li><li>About</li></ul>"))
    result = run(tmp_path, "extract", "page.html", "--item", *EXTRAS[1:], "--json", *flags())
    assert [item["name"] for item in json.loads(result.output)["items"]] == EXTRAS
    result = run(tmp_path, "extract", "page.html", "--item", KETTLES[1], *flags())
    assert result.output.splitlines()[-1] == 'item_css = "h2"'
    wrong = run(tmp_path, "extract", "page.html", "--item", "Birch Wistle", *flags())
    assert (wrong.status, wrong.output) == (1, "")
    assert "is not on the page. Did you mean “Birch Whistle”?" in wrong.log
    assert [path.name for path in tmp_path.iterdir()] == ["page.html"]


def test_ask_skips_the_pages_that_earlier_answers_settle_and_they_last(waiting, tmp_path):
    with service(picking(NAMES)) as model:
        result = run(tmp_path, "review", "--ask", "--json", *flags(), env=settings_for(model))
    rows = list(map(json.loads, result.output.splitlines()))
    assert [(row["outcome"], row["decided_by"]) for row in rows] == [
        ("extracted", judge) for judge in ("model", "ranker", "ranker", "ranker", "model")
    ]
    assert (result.status, queued(waiting, "doubtful")) == (0, [])
    assert "2 decided by the language model, 3 settled" in result.log
    again = crawl(tmp_path, seeds=saved_pages(tmp_path), settings=settings() | {"TOPK_LIBRARY": waiting.path})
    assert sorted(record["decided_by"] for record in again.records) == ["model"] * 2 + ["ranker"] * 3


def test_ask_without_a_model_says_what_to_set(waiting, tmp_path):
    result = run(tmp_path, "review", "--ask", env={"TOPK_LLM_URL": None})
    assert (result.status, "Set TOPK_LLM_URL" in result.log) == (1, True)
