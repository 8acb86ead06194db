"""The `serve` command, as Chromium shows it."""

import re
import subprocess
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.library.made import FEBRUARY, made, searxng
from tests.server import NAMES, Server, command_line, environment, list_page, run
from topkcrawler.library.store import Library

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-first-run"]
PATIENCE = 120_000
MARKUP = "<img src=x onerror=\"document.title='ran'\">"
LONG = "Unbroken" * 20
LISTS = [
    made("a.example", "Birch, HubSpot"),
    made("a.example", f"HubSpot CRM, Birch, {MARKUP}, {LONG}", text="{} is good.", fetched_at=FEBRUARY),
    made("klaviyo.com", "Klaviyo, HubSpot", f"Best CRMs {LONG}", path=LONG),
    *(made(f"site{number}.example", f"Cedar {number}") for number in range(8)),
]


@pytest.fixture(scope="module")
def served(tmp_path_factory, chromium):
    folder = tmp_path_factory.mktemp("served")
    with Library.open(folder / "lists.db") as library:
        library.add(LISTS)
    with Server({"/list": list_page()}) as web:
        results = [(web.url("/list"), "The 5 Best Laptops for Students"), (web.url("/about"), "About us")]
        web.routes["/search"] = searxng(results)
        command = command_line("serve", "--port", 0, "-s", "TOPK_RENDER=never")
        env = environment(TOPK_SEARXNG_URL=web.url())
        with subprocess.Popen(command, cwd=folder, env=env, stderr=subprocess.PIPE, text=True) as process:
            try:
                line = next(line for line in process.stderr if "Serving" in line)
                yield SimpleNamespace(url=re.search(r"http://127\.0\.0\.1:\d+", line)[0], web=web)
            finally:
                process.terminate()


@pytest.fixture(scope="module")
def browser(chromium):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def page(browser):
    page = browser.new_page()
    page.set_default_timeout(PATIENCE)
    yield page
    page.close()


def test_from_a_search_to_the_heat_map_a_thing_and_a_list(served, page):
    requested, errors = [], []
    page.on("request", lambda request: requested.append(request.url))
    page.on("console", lambda message: errors.append(message.text))
    page.goto(served.url)
    page.get_by_role("searchbox").fill("top 10 crms")
    page.keyboard.press("Enter")
    page.get_by_role("link", name="Merged ranking").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").click()
    assert "HubSpot" in download.value.path().read_text(encoding="utf-8")
    places = page.locator("tbody tr").first.locator(".place:not(:empty)")
    assert places.all_inner_texts() == ["1", "2"]
    assert len(set(places.evaluate_all("all => all.map(one => getComputedStyle(one).backgroundColor)"))) == 2
    page.get_by_role("link", name="HubSpot", exact=True).click()
    page.get_by_role("link", name="The Best CRMs").click()
    expect(page.get_by_role("link", name=MARKUP).first).to_be_visible(timeout=PATIENCE)
    assert page.title() == "The Best CRMs · topkcrawler"
    assert all(url.startswith(served.url) for url in requested)
    assert errors == []


def test_no_page_is_wider_than_a_phone(served, page):
    page.set_viewport_size({"width": 360, "height": 740})
    lists = [f"/lists/{record.id}" for record in LISTS[1:3]]
    for path in ("/", "/search?q=crm", "/merge?q=crm", "/mentions?q=hubspot", "/changes", *lists):
        page.goto(served.url + path)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, path


def test_the_web_is_searched_from_the_app_but_not_from_another_site(served, page):
    form = f'<form method="post" action="{served.url}/web"><button name="q" value="crms">Go</button></form>'
    with Server({"/": form}) as other:
        page.goto(other.url())
        page.get_by_role("button").click()
        expect(page.get_by_role("heading", name="Forbidden")).to_be_visible(timeout=PATIENCE)
    assert served.web.hits == []
    page.goto(f"{served.url}/search?q=laptops")
    page.get_by_role("button", name="Search the web too").click()
    page.get_by_role("link", name="The 5 Best Laptops for Students").wait_for()
    assert page.locator(".rows .tag").all_inner_texts() == ["passed", "failed"]
    page.get_by_role("link", name="The 5 Best Laptops for Students").click()
    expect(page.locator(".name")).to_have_text(NAMES, timeout=PATIENCE)


def test_a_port_in_use_is_explained(tmp_path):
    with Server() as other:
        result = run(tmp_path, "serve", "--port", other.port)
    assert result.status == 1
    assert "Try another --port" in result.log
