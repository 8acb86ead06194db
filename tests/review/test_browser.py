"""The review screen in Chromium."""

import threading

import pytest
from playwright.sync_api import expect, sync_playwright
from scrapy.settings import Settings
from werkzeug.serving import make_server

from tests.library.made import reader
from tests.review.pages import EXTRAS, KETTLES, article, crawled, names_of
from tests.server import Server
from topkcrawler.library.review.queue import queue_length
from topkcrawler.web.app import create_app

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-first-run"]
PATIENCE = 60_000
MARKUP = "<img src=x onerror=\"document.title='ran'\">"
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}


@pytest.fixture(scope="module")
def browser(chromium):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def server(library):
    server = make_server("127.0.0.1", 0, create_app(library.path, None, reader(), Settings()), threaded=True)
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    yield server
    server.shutdown()


@pytest.fixture
def app(server):
    return f"http://127.0.0.1:{server.port}"


def opened(browser, url, **options):
    page = browser.new_page(**options)
    page.set_default_timeout(PATIENCE)
    page.goto(url)
    return page


def go(page, key):
    with page.expect_navigation():
        page.keyboard.press(key)


def ticked(page):
    return page.locator(".outline :checked + span").all_inner_texts()


def names(page):
    return page.locator(".line:has(:checked) [type=text]")


def expect_names(page, expected):
    for place, name in enumerate(expected):
        expect(names(page).nth(place)).to_have_value(name, timeout=PATIENCE)
    expect(names(page)).to_have_count(len(expected))


def test_the_queue_is_worked_through_by_keyboard(browser, app, library):
    first, second, third = (
        crawled(library, article(title=f"The Best Kettles {n}", confidence=n / 10), f"https://{n}.example/")
        for n in (5, 4, 3)
    )
    page = opened(browser, f"{app}/review")
    errors = []
    page.on("pageerror", errors.append)
    page.on("console", lambda message: errors.append(message.text))
    go(page, "Enter")
    assert ticked(page) == KETTLES
    go(page, "2")
    assert ticked(page) not in ([], KETTLES)
    go(page, "1")
    go(page, "Enter")
    assert names_of(library.get(first)) == KETTLES

    go(page, "n")
    assert (page.title(), queue_length(library)) == ("Review: The Best Kettles 3 · topkcrawler", 1)
    go(page, "u")
    assert (page.title(), queue_length(library)) == ("Review: The Best Kettles 4 · topkcrawler", 2)
    go(page, "s")

    for key in ("j", "a"):
        page.keyboard.press(key)
    expect(page.get_by_role("button", name="Accept 0 items")).to_be_disabled()
    page.get_by_role("checkbox", name=EXTRAS[0]).focus()
    for key in ("Space", "j", "e"):
        page.keyboard.press(key)
    page.keyboard.type("Nets and sieves")
    page.keyboard.press("Enter")
    go(page, "Enter")
    assert names_of(library.get(third)) == [EXTRAS[0], "Nets and sieves"]

    assert second in page.url
    go(page, "n")
    expect(page.get_by_role("heading", name="Nothing to review")).to_be_visible()
    assert (library.get(second), errors) == (None, [])


def test_a_long_page_shows_its_items_at_once_and_unfolds_the_rest(browser, app, library):
    facts = "<h3>Facts</h3>" + "".join(
        f"<p>Fact {number} is that it boils water.</p>" for number in range(12)
    )
    page_id = crawled(library, article().replace("litres</p>", f"litres</p>{facts}", 4))
    page = opened(browser, f"{app}/review/page/{page_id}")
    for name in KETTLES:
        expect(page.get_by_role("checkbox", name=name, checked=True)).to_be_in_viewport()
    fact = page.get_by_role("checkbox", name="Fact 3")
    expect(fact).to_have_count(0)
    for key in ("j", "j", "j"):
        page.keyboard.press(key)
    expect(page.get_by_role("checkbox", name=KETTLES[1])).to_be_focused()
    for key in ("k", "Space", "j", "Space"):
        page.keyboard.press(key)
    expect(page.locator(".outline details :checked")).to_be_visible()
    page.keyboard.press("a")
    expect(fact).to_have_count(4)
    go(page, "w")
    expect(page.locator(".outline details")).to_have_count(0)


def test_on_a_phone_a_stored_list_is_corrected_and_its_markup_stays_text(browser, app, library):
    names = [*KETTLES, MARKUP.replace("<", "&lt;"), "Unbroken" * 20]
    html = article(names, "The Best Kettles " + "Unbroken" * 12, 0.95, before="<script>alert(1)</script>")
    page_id = crawled(library, html)
    crawled(library, html.replace("0.95", "0.4"), "https://b.example/" + "long" * 30)
    page = opened(browser, f"{app}/review", **PHONE)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.goto(f"{app}/lists/{page_id}")
    with page.expect_navigation():
        page.get_by_role("link", name="This is wrong").tap()
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert page.locator("main img, main script").count() == 0
    expect(page.get_by_role("button", name="No list")).to_be_in_viewport()
    for name in (MARKUP, "Unbroken" * 20):
        page.get_by_role("checkbox", name=name, exact=True).uncheck()
    for name in KETTLES:
        page.get_by_role("checkbox", name=name).check()
    page.get_by_role("textbox", name="Name").first.fill(MARKUP)
    page.get_by_role("button", name="Accept 5 items").tap()
    page.get_by_role("status").get_by_role("link").tap()
    expect(page.locator(".name")).to_have_text([MARKUP, *KETTLES[1:]], timeout=PATIENCE)


def test_it_works_without_scripts_but_not_from_another_origin(browser, app, library):
    page_id = crawled(library, article())
    page = opened(browser, f"{app}/review/page/{page_id}", java_script_enabled=False)
    form = page.locator("form.review").evaluate("form => form.outerHTML")
    with Server({"/": form.replace('action="', f'action="{app}')}) as other:
        elsewhere = opened(browser, other.url())
        elsewhere.get_by_role("button", name="Accept").click()
        expect(elsewhere.get_by_role("heading", name="Forbidden")).to_be_visible(timeout=PATIENCE)
    assert library.get(page_id) is None
    page.get_by_role("button", name="Accept").click()
    page.get_by_role("button", name="Undo").wait_for()
    assert names_of(library.get(page_id)) == KETTLES


def test_the_screen_shows_the_ranks_and_names_that_are_saved(browser, app, library):
    page_id = crawled(
        library, article(after="<h4>Fir Travel (2026 model): best for trips</h4><p>It folds.</p>")
    )
    page = opened(browser, f"{app}/review/page/{page_id}?whole=1")
    ranks = page.locator(".line:has(:checked) .its-rank")
    expect(ranks).to_have_text(list("12345"))
    page.get_by_role("checkbox", name=KETTLES[1]).uncheck()
    page.get_by_role("checkbox", name="Fir Travel").check()
    page.keyboard.press("r")
    expect(ranks).to_have_text(list("54321"), timeout=PATIENCE)
    shown = [field.input_value() for field in names(page).all()]
    assert shown[-1].startswith("Fir Travel")
    go(page, "Enter")
    record = library.get(page_id)
    assert (names_of(record), record.ordering) == (shown[::-1], "countdown")
    expect(ranks).to_have_text(list("54321"))


def edited(browser, app, page_id):
    """The screen with one line unticked and one name typed. Also the names that it then shows."""
    page = opened(browser, f"{app}/review/page/{page_id}")
    page.get_by_role("checkbox", name=KETTLES[4]).uncheck()
    names(page).first.fill("Aster")
    page.keyboard.press("Enter")
    return page, ["Aster", *KETTLES[1:4]]


def test_ticks_and_names_outlive_the_whole_page_a_stopped_save_and_a_restart(browser, app, server, library):
    page, expected = edited(browser, app, page_id := crawled(library, article()))
    go(page, "w")
    expect_names(page, expected)

    # An empty answer leaves the page as a stopped request does.
    page.route("**/review/page/**", lambda route: route.fulfill(status=204), times=1)
    with page.expect_event("requestfailed", lambda request: request.is_navigation_request()):
        page.keyboard.press("Enter")
    server.app = create_app(library.path, None, reader(), Settings())
    go(page, "Enter")
    expect(page.get_by_role("alert")).to_contain_text("restarted")
    expect_names(page, expected)
    assert library.get(page_id) is None
    go(page, "Enter")
    assert names_of(library.get(page_id)) == expected


def test_a_stale_tab_asks_before_it_replaces_a_decision(browser, app, library):
    stale, expected = edited(browser, app, page_id := crawled(library, article()))
    go(opened(browser, f"{app}/review/page/{page_id}"), "Enter")
    go(stale, "Enter")
    expect(stale.get_by_role("alert")).to_contain_text("decided elsewhere")
    expect_names(stale, expected)
    assert names_of(library.get(page_id)) == KETTLES
    go(stale, "Enter")
    assert names_of(library.get(page_id)) == expected
