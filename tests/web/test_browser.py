"""The `serve` command, as Chromium shows it."""

import re
import subprocess
from contextlib import contextmanager
from dataclasses import replace
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.library.made import FEBRUARY, made, searxng
from tests.server import NAMES, Server, command_line, environment, list_page, run
from topkcrawler.items import Price
from topkcrawler.library.store import Library

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-first-run"]
PATIENCE = 120_000
MARKUP = "<img src=x onerror=\"document.title='ran'\">"
LONG = "Unbroken" * 20
WIDE = made("wide.example", ", ".join(f"Watch {number}" for number in range(50)), "Best Watches", "Watches")
WIDE.items[:] = [
    replace(item, price=Price(99, "USD"), attributes={f"Measure {number}": LONG[:70] for number in range(9)})
    for item in WIDE.items
]
LISTS = [
    made("a.example", "Birch, HubSpot"),
    made("a.example", f"HubSpot CRM, Birch, {MARKUP}, {LONG}", text="{} is good.", fetched_at=FEBRUARY),
    made("klaviyo.com", "Klaviyo, HubSpot", f"Best CRMs {LONG}", path=LONG),
    made(
        "long.example",
        ", ".join(f"Troubleshooting {number}" for number in range(60)),
        "Best Guides",
        "Guides",
    ),
    made("one.example", "Pipedrive, Elm, Fir", "Top Sales Tools", "Sales Tools"),
    made("two.example", "Pipedirve, Elm", "Best Sales Apps", "Sales Apps", authors=["Jo Marsh"]),
    made("three.example", "Elm, Fir", "Pipedrive Alternatives", "Pipedrive Alternatives"),
    *(made(f"site{number}.example", f"Cedar {number}") for number in range(8)),
    WIDE,
]


@pytest.fixture(scope="module")
def served(tmp_path_factory, chromium):
    folder = tmp_path_factory.mktemp("served")
    with Library.open(folder / "lists.db") as library:
        library.add(LISTS)
    with Server({"/list": list_page()}) as web:
        results = [(web.url("/list"), "The 5 Best Laptops for Students"), (web.url("/about"), "About us")]
        web.routes["/search"] = searxng(results)
        with serving(folder, TOPK_SEARXNG_URL=web.url()) as url:
            yield SimpleNamespace(url=url, web=web)


@contextmanager
def serving(folder, **variables):
    command, env = command_line("serve", "--port", 0, "-s", "TOPK_RENDER=never"), environment(**variables)
    with subprocess.Popen(command, cwd=folder, env=env, stderr=subprocess.PIPE, text=True) as process:
        try:
            line = next(line for line in process.stderr if "Serving" in line)
            yield re.search(r"http://127\.0\.0\.1:\d+", line)[0]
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
    for path in (
        "/",
        "/search?q=crm",
        "/merge?q=crm",
        "/mentions?q=hubspot",
        "/changes",
        "/lists",
        "/gaps?q=birch",
        "/report?q=birch",
        "/trend?q=birch",
        "/items?q=crm",
        "/add",
        *lists,
    ):
        page.goto(served.url + path)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, path


def test_a_name_is_not_broken_on_a_phone(served, page):
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto(f"{served.url}/merge?q=guides")
    lines_of_first_word = """link => {
        const range = new Range();
        range.setStart(link.firstChild, 0);
        range.setEnd(link.firstChild, link.textContent.indexOf(" "));
        return range.getClientRects().length;
    }"""
    assert page.locator("tbody .thing a").first.evaluate(lines_of_first_word) == 1


def test_table_heads_stay_in_view(served, page):
    for path in ("/merge?q=guides", f"/lists/{LISTS[3].id}"):
        page.goto(served.url + path)
        page.locator("tbody tr").nth(45).scroll_into_view_if_needed()
        expect(page.locator("tbody tr").first).not_to_be_in_viewport()
        expect(page.locator("thead th").last).to_be_in_viewport()


def test_all_lists_are_filtered_by_site_and_topic(served, page):
    page.goto(served.url)
    page.get_by_role("link", name="All lists").click()
    page.get_by_label("Topic", exact=True).fill("sales software")
    page.keyboard.press("Enter")
    expect(page.locator(".card h3")).to_have_text(["Best Sales Apps", "Top Sales Tools"], timeout=PATIENCE)
    page.get_by_label("Site").fill("one.example")
    page.keyboard.press("Enter")
    expect(page.locator(".card h3")).to_have_text(["Top Sales Tools"], timeout=PATIENCE)


def test_a_ranking_is_corrected_and_leads_to_gaps_and_a_report(served, page, tmp_path):
    def shows(selector, texts):
        expect(page.locator(selector)).to_have_text(texts, timeout=PATIENCE)

    page.goto(f"{served.url}/merge?q=sales+software")
    page.get_by_role("button", name="Join").click()
    expect(page.locator("tbody .thing a")).to_have_count(3, timeout=PATIENCE)
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("tbody .thing a")).to_have_count(4, timeout=PATIENCE)
    page.get_by_role("link", name="Add “Pipedrive Alternatives”").click()
    page.get_by_role("link", name="Remove “Top Sales Tools”").click()
    shows(".voting div a", ["Pipedrive Alternatives", "Best Sales Apps"])
    page.get_by_role("link", name="Fir", exact=True).click()
    page.get_by_role("link", name="Gaps").click()
    shows(".rows div > a", ["Best Sales Apps"])
    assert "Jo Marsh" in page.locator(".rows small").inner_text()
    page.get_by_role("link", name="Report").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Page").click()
    download.value.save_as(tmp_path / "report.html")
    page.goto((tmp_path / "report.html").as_uri())
    leader, ours = (page.locator(f".chart {row} rect").first.bounding_box() for row in ("tbody", ".ours"))
    assert ours["width"] == pytest.approx(leader["width"] / 2, abs=1)


def test_the_web_is_searched_and_checked_again_from_the_app_but_not_from_another_site(served, page):
    form = f'<form method="post" action="{served.url}/web"><button name="q" value="crms">Go</button></form>'
    with Server({"/": form}) as other:
        page.goto(other.url())
        page.get_by_role("button").click()
        expect(page.get_by_role("heading", name="Forbidden")).to_be_visible(timeout=PATIENCE)
    assert served.web.hits == []
    page.goto(f"{served.url}/search?q=laptops")
    page.get_by_role("button", name="Search the web too").click()
    page.get_by_role("link", name="The 5 Best Laptops for Students").wait_for()
    assert page.locator(".rows .tag").all_inner_texts() == ["extracted", "not fetched"]
    page.get_by_role("link", name="The 5 Best Laptops for Students").click()
    expect(page.locator(".name")).to_have_text(NAMES, timeout=PATIENCE)
    # Only this list is on loopback, so only it is checked again.
    del served.web.routes["/list"]
    page.goto(f"{served.url}/changes?q=laptops")
    page.get_by_role("button", name="Check these lists again").click()
    expect(page.locator(".rows .tag")).to_have_text(["gone"], timeout=PATIENCE)
    page.get_by_role("link", name="See what changed").click()
    expect(page.locator(".changes .tag")).to_have_text(["list gone"], timeout=PATIENCE)


def test_a_port_in_use_is_explained(tmp_path):
    with Server() as other:
        result = run(tmp_path, "serve", "--port", other.port)
    assert result.status == 1
    assert "Try another --port" in result.log


def test_from_an_empty_library_to_a_brands_report_with_no_command(page, tmp_path):
    (tmp_path / "saved.html").write_text(
        list_page(names=["Zolo Go", "Zolo Max", "Fir One", "Gum 2", "Ivy 3"])
    )
    with serving(tmp_path) as url, Server({"/list": list_page()}) as web:
        page.goto(url)
        page.get_by_label("Paste articles or sites").fill(web.url("/list"))
        page.get_by_label("Or upload files").set_input_files(tmp_path / "saved.html")
        page.get_by_role("button", name="Find the lists").click()
        expect(page.get_by_role("heading", level=1)).to_have_text("2 lists found", timeout=PATIENCE)
        page.get_by_role("link", name="Add lists").click()
        page.get_by_role("button", name="Load the sample").click()
        page.get_by_role("link", name="Report on a brand").click()
        page.get_by_label("Brand").fill("Aster")
        page.get_by_label("Topic", exact=True).fill("laptops")
        page.keyboard.press("Enter")
        expect(page.locator(".figures .card").first).to_contain_text(
            "4 of 5 sites list Aster", timeout=PATIENCE
        )


def test_a_list_has_no_inner_box_and_a_price_follows_its_name_on_a_phone(served, page):
    page.goto(f"{served.url}/lists/{WIDE.id}")
    for width, media in ((1100, "screen"), (800, "screen"), (700, "print"), (360, "screen")):
        page.set_viewport_size({"width": width, "height": 740})
        page.emulate_media(media=media)
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert page.locator(".panel").evaluate("box => box.scrollHeight - box.clientHeight") == 0
    name, price, text = (
        page.locator(part).first.bounding_box()["y"] for part in (".name", ".figure", ".about")
    )
    assert name < price < text
