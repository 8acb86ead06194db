"""The pipelines in a crawl, without a browser."""

import io

import pytest
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

import topkcrawler
from tests.pipelines.pages import RANKED, WALKS, article, paginated, part, slideshow
from tests.server import NAMES, Reply, Server, crawl, hub, list_page
from topkcrawler.crawl.seeds.defaults import bundled_folder


def thirds(path):
    return [path, f"{path}?page=2", f"{path}?page=3"]


def names(record):
    return [item["name"] for item in record["items"]]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """One crawl of a site that has a list of each kind: the server, the result, and the records by path."""
    slides = slideshow("/slides")
    routes = {
        "/robots.txt": Reply("User-agent: *\nDisallow: /guarded?page=3\n", content_type="text/plain"),
        "/laptops": list_page(),
        "/print/laptops": list_page().replace("<head>", '<head><link rel="canonical" href="/laptops">'),
        "/copied-laptops": list_page(),
        "/about": article("<p>We write about walks.</p>", "About us"),
        "/promise": article("<p>They are coming soon.</p>", "10 Best Tents"),
        "/deep": article("<div>" * 2100, "10 Best Stoves"),
        **paginated(thirds("/walks")),
        **paginated(thirds("/failing")),
        "/failing?page=3": Reply(status=500),
        **paginated(thirds("/guarded")),
        **slides,
    }
    entries = ["/laptops", "/print/laptops", "/copied-laptops", "/about", "/promise", "/deep", *slides]
    routes["/"] = hub(*entries, "/walks?page=2", "/failing", "/guarded")
    with Server(routes) as server:
        result = crawl(tmp_path_factory.mktemp("crawl"), seeds=server.url("/"), depth=1)
    return server, result, {record["url"].removeprefix(server.url("")): record for record in result.records}


def test_a_crawl_gives_what_the_library_call_gives(site):
    server, result, records = site
    crawled = records["/copied-laptops"]
    called = topkcrawler.extract(list_page(), server.url("/copied-laptops")).to_dict()
    assert result.status == 0
    assert names(crawled) == NAMES
    assert crawled["fetched_at"]
    assert crawled == {**called, "fetched_at": crawled["fetched_at"]}


def test_each_outcome_is_counted_and_no_drop_is_a_warning(site):
    _, result, records = site
    assert len({"/laptops", "/print/laptops"} & records.keys()) == 1
    counts = [result.stats[f"topk/{name}"] for name in ("extracted", "no_list", "duplicate", "limit/depth")]
    assert counts == [6, 1, 12, 1]
    assert len(result.records) == 6
    assert "Dropped" not in result.log
    assert "Traceback" not in result.log


def test_a_paginated_list_entered_in_the_middle(site):
    server, _, records = site
    record = records["/walks"]
    assert (names(record), record["complete"]) == (WALKS, True)
    assert record["pages"] == [server.url(path) for path in thirds("/walks")]


def test_a_slideshow_is_walked_once_though_every_slide_is_crawled(site):
    server, _, records = site
    record = records["/slides/wrenmouth-head"]
    assert (names(record), len(record["pages"]), record["complete"]) == (WALKS, 12, True)
    assert sum(path.startswith("/slides") for path in server.paths) <= 2 * 12 + 2


@pytest.mark.parametrize("path", ["/failing", "/guarded"])
def test_a_page_that_fails_or_is_forbidden_leaves_the_list_incomplete(site, path):
    server, _, records = site
    assert (names(records[path]), records[path]["complete"]) == (WALKS[:8], False)
    assert "/guarded?page=3" not in server.paths


def test_saved_pages_join_up_within_their_folder_and_ask_no_server(tmp_path):
    folder = tmp_path / "saved pages"
    folder.mkdir()
    with Server({"/walks?page=2": part(RANKED[6:])}) as server:
        pages = {
            **paginated(["walks.html", "walks-2.html"]),
            "linked.html": part(RANKED[:6], more=f'<a href="{server.url("/walks?page=2")}">Next page</a>'),
            "outside.html": part(RANKED[:6], more='<a href="../outside-2.html">Next page</a>'),
            "../outside-2.html": part(RANKED[6:]),
        }
        for name, html in pages.items():
            (folder / name).write_text(html)
        result = crawl(tmp_path, seeds=folder)
    found = {r["url"].rpartition("/")[2]: (len(r["items"]), r["complete"]) for r in result.records}
    assert found == {"walks.html": (12, True), "linked.html": (6, False), "outside.html": (6, False)}
    assert server.hits == []


def test_pages_in_a_warc_join_up_and_ask_no_server(tmp_path):
    pages = {**paginated(thirds("/walks")), **paginated(thirds("/cut"))}
    with Server(dict(pages)) as server:
        del pages["/cut?page=3"]
        with (tmp_path / "site.warc.gz").open("wb") as file:
            writer = WARCWriter(file)
            for path, html in pages.items():
                headers = StatusAndHeaders("200 OK", [("Content-Type", "text/html")], protocol="HTTP/1.1")
                body = io.BytesIO(html.encode())
                writer.write_record(
                    writer.create_warc_record(server.url(path), "response", body, http_headers=headers)
                )
        result = crawl(tmp_path, seeds="site.warc.gz")
    found = {r["url"].rpartition("/")[2]: (len(r["items"]), r["complete"]) for r in result.records}
    assert found == {"walks": (12, True), "cut": (8, False)}
    assert server.hits == []


def test_the_sample_site(tmp_path):
    result = crawl(tmp_path, seeds=bundled_folder("topkcrawler", "sample_site"))
    found = {r["url"].rpartition("/")[2]: (len(r["items"]), names(r)[0]) for r in result.records}
    assert found == {
        "best-laptops.html": (6, "Aster Air 13"),
        "student-laptops.html": (8, "Pellin Go 14"),
        "travel-laptops.html": (5, "Quillet Feather 12"),
        "prettiest-villages.html": (7, "Wrenmouth"),
        "coastal-walks.html": (9, "Wrenmouth Head Circuit"),
        "windowsill-herbs.html": (5, "Mint"),
    }
    assert all(record["complete"] for record in result.records)
