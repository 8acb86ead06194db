import pytest

from topkcrawler.page.addresses import absolute_url, record_id, saved_address, site_of
from topkcrawler.page.document import Page

URL = "https://www.example.com/peaks"
SHARED = "<meta property=og:url content=/shared>"


@pytest.mark.parametrize(
    ("head", "url", "wanted"),
    [
        ("", f"{URL}?utm_source=x&page=2&fbclid=y#top", f"{URL}?page=2"),
        ("", "https://user:secret@example.com/a", "https://example.com/a"),
        (f"{SHARED}<link rel='Canonical' href='/best?gclid=1'>", URL, "https://www.example.com/best"),
        ("<link rel=canonical href=https://m.example.com/a>", URL, "https://m.example.com/a"),
        (f"<link rel=canonical href=' '>{SHARED}", URL, "https://www.example.com/shared"),
        ("<link rel=canonical href=/>", URL, URL),
        ("<link rel=canonical href=/>", "https://example.com/index.html", "https://example.com/"),
        ("<link rel=canonical href=https://example.org/peaks>", URL, URL),
        ("<link rel=canonical href='http://[broken'>", URL, URL),
        ("<base href=/walks/><link rel=canonical href=a>", URL, "https://www.example.com/walks/a"),
        (f"<link rel=canonical href={URL}>", "file:///saved.html", URL),
        (SHARED, None, None),
    ],
)
def test_the_canonical_url_is_the_first_plausible_one(head, url, wanted):
    assert Page(f"{head}<p>Peaks", url).canonical_url == wanted


def test_a_record_id_never_changes():
    assert record_id("https://example.com/laptops") == "e0dd9c9c68ada7fe"


@pytest.mark.parametrize(
    ("url", "site"),
    [
        ("https://News.Example.co.uk./a", "example.co.uk"),
        ("https://walks.blogspot.com/a", "walks.blogspot.com"),
        ("http://localhost:8000/", "localhost"),
        ("http://192.0.2.1/", "192.0.2.1"),
        ("file:///saved.html", None),
        (None, None),
    ],
)
def test_the_site_is_the_registered_domain(url, site):
    assert site_of(url) == site


@pytest.mark.parametrize(
    ("reference", "base", "wanted"),
    [(" a ", URL, "https://www.example.com/a"), ("/a", None, "/a"), ("//example.com:x/", URL, None)],
)
def test_links_are_made_absolute(reference, base, wanted):
    assert absolute_url(reference, base) == wanted


@pytest.mark.parametrize(
    ("top", "address"),
    [
        (
            "<!DOCTYPE html>\n<!-- saved from url=(0026)https://a.example/best?x=1 -->",
            "https://a.example/best?x=1",
        ),
        ("<!-- saved from url=(0025)http://ann:pw@a.example/b-->", "http://a.example/b"),
        (
            "<html><!--\n Page saved with SingleFile \n url: https://a.example/b \n saved date: Mon\n-->",
            "https://a.example/b",
        ),
        ("<!-- saved from url=(0014)about:internet -->", None),
        ("<p>Browsers write saved from url=(0018)https://a.example/ into the file.", None),
    ],
)
def test_the_address_that_a_saved_page_notes(top, address):
    assert saved_address(top.encode()) == address


@pytest.mark.parametrize(
    "prefix",
    [
        "https://web.archive.org/web/20250314093000id_/",
        "https://webarchive.example/wayback/archive/20250314093000/",
        "https://archive.ph/2025.03.14-093000/",
    ],
)
def test_an_archive_s_copy_has_the_site_of_the_original(prefix):
    assert Page("<p>A", f"{prefix}https://www.example.org/stoves").site == "example.org"
