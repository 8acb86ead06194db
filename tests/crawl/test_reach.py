"""Lists behind a sitemap that robots.txt does not name, a script's redirect or a rate limit."""

import pytest

import topkcrawler
from tests.server import NAMES, Reply, Server, crawl, hub, list_page, redirect
from topkcrawler.crawl.downloads.script_redirects import script_redirect

REPORT = {"TOPK_REPORT": "report.jsonl"}
RATE_LIMIT = (
    "<title>Access denied | a.example used Cloudflare to restrict access</title><div id=cf-error-details>"
    "<h1>Error 1015</h1><h2>You are being rate limited</h2><p>Security by Cloudflare</p></div>"
)


def sitemap(url):
    return f"<urlset><url><loc>{url}</loc></url></urlset>"


def test_sitemaps_that_robots_txt_does_not_name(tmp_path):
    with Server() as site:
        site.routes = {
            "/": hub().replace("<head>", "<head><link rel=sitemap href=maps/all.xml>"),
            "/sitemap.xml": sitemap(site.url("/a")),
            "/maps/all.xml": sitemap(site.url("/b")),
            **dict.fromkeys(["/a", "/b"], list_page()),
        }
        assert crawl(tmp_path, seeds=site.url()).urls == [site.url("/a"), site.url("/b")]
    assert site.paths.count("/sitemap.xml") == 1


def test_a_wrong_guess_at_a_sitemap_is_no_failure_and_hides_no_page(tmp_path):
    routes = {
        "/": hub("/more"),
        "/more": hub("/list"),
        "/list": list_page(),
        "/sitemap.xml": redirect("/list"),
    }
    with Server(routes) as redirecting, Server({"/": hub()}) as missing:
        result = crawl(tmp_path, seeds=f"{redirecting.url()},{missing.url()}", settings=REPORT)
    assert result.urls == [redirecting.url("/list")]
    assert {row["outcome"] for row in result.report.values()} == {"extracted", "dropped_by_title"}


@pytest.mark.parametrize(
    ("script", "found"),
    [
        ('location.href = "/a?b=1";', ("/a?b=1", 0)),
        ("<!--\nwindow.location='/a' // moved\n//-->", ("/a", 0)),
        (r'window.location.replace("https:\/\/a.example\/a" + location.hash)', ("https://a.example/a", 0)),
        ("var to = 'https://a.example/a'; top.location.assign(to)", ("https://a.example/a", 0)),
        ("setTimeout(function () { location.href = '/a'; }, 2500)", ("/a", 2.5)),
        ("window.onload = () => location.replace('/a')", ("/a", 0)),
        ("if (screen.width < 700) location.href = '/mobile'", None),
        ("function leave() { location.href = '/a' }", None),
        ("// location.href = '/a'", None),
        ("location.href = '/a/' + language", None),
        ("location.href = `/a/${language}`", None),
        ("job.location = 'Leeds'; location.href == '/a'", None),
    ],
)
def test_only_a_redirect_that_always_happens_counts(script, found):
    assert script_redirect(f"<p>Redirecting…</p><script>{script}</script>".encode(), None) == found
    assert script_redirect(list_page(extra=f"<script>{script}</script>").encode(), None) is None


def test_a_scripts_redirect_is_followed_through_the_guards(tmp_path):
    def moved(url):
        return f"<!doctype html><html><script>location.replace('{url}')</script></html>"

    with Server() as site, Server({"/": list_page()}, host="127.0.0.2") as unseeded:
        targets = {
            "/moved": "/list?a=1&b=2",
            "/inward": unseeded.url(),
            "/same": "/same#top",
            "/bad": "http://[",
            "/js": "javascript:go()",
        }
        site.routes = {path: moved(url) for path, url in targets.items()} | {"/list": list_page()}
        result = crawl(tmp_path, seeds=",".join(map(site.url, targets)), settings=REPORT, depth=0)
    assert (result.urls, unseeded.hits) == ([site.url("/list?a=1&b=2")], [])
    assert "private or local" in result.report[unseeded.url()]["reason"]
    assert {result.report[site.url(path)]["outcome"] for path in ("/same", "/bad", "/js")} == {
        "dropped_by_title"
    }


def test_a_rate_limit_is_retried_but_a_check_with_its_status_is_not(tmp_path):
    limit, check = (
        Reply(RATE_LIMIT + markup, status=429, headers={"Retry-After": "0"})
        for markup in ("", "<script>window._cf_chl_opt = {}</script>")
    )
    with Server({"/limited": [limit, list_page()], "/checked": [check, list_page()]}) as site:
        result = crawl(tmp_path, seeds=",".join(map(site.url, site.routes)), settings=REPORT, depth=0)
    assert (result.urls, result.report[site.url("/checked")]["outcome"]) == (
        [site.url("/limited")],
        "blocked",
    )


@pytest.mark.parametrize(
    ("k", "button", "complete"), [(6, "Load more", False), (6, "Subscribe", True), (5, "Load more", True)]
)
def test_a_short_list_beside_a_load_more_button_is_not_complete_without_a_browser(k, button, complete):
    record = topkcrawler.extract(list_page(f"The {k} Best Laptops", extra=f"<button>{button}</button>"))
    assert (len(record.items), record.complete) == (len(NAMES), complete)
