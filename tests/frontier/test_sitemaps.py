import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.server import Reply, Server, crawl, hub, list_page
from topkcrawler.crawl.frontier.sitemaps import may_be_listing, read_listing

A, B = "https://a.example/1?x=1&y=2", "https://a.example/2"
ESCAPED = A.replace("&", "&amp;")


def urlset(*urls, tag="url", root="urlset"):
    entries = "".join(f"<{tag}><loc> {url} </loc></{tag}>" for url in urls)
    return (
        f'<?xml version="1.0"?><{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</{root}>'
    )


@pytest.mark.parametrize(
    "body",
    [
        urlset(ESCAPED, B).encode(),
        urlset(A, B).encode(),
        urlset(ESCAPED, B).encode("utf-16"),
        b"\xef\xbb\xbf\n\n" + urlset(ESCAPED, B).encode()[:-5],
        pytest.param(gzip.compress(urlset(ESCAPED, B).encode()), id="gzip"),
        f"{A}\r\n{B}\r\n".encode(),
        urlset(ESCAPED, "2").replace("<url>", "<url><image><loc>x.png</loc></image>").encode(),
        f"<!-- <html> --><rss><channel><link>/</link><image><url>/i</url></image><item><link><![CDATA[{A}]]>"
        f"</link></item><item><guid>{B}</guid></item></channel></rss>".encode(),
        f'<feed xmlns="http://www.w3.org/2005/Atom"><link href="/"/><entry><link rel="edit" href="/e"/>'
        f'<link href="{ESCAPED}"/></entry><entry><link rel="alternate" href="2"/></entry></feed>'.encode(),
    ],
)
def test_reads_sitemaps_and_feeds(body):
    assert may_be_listing(body)
    assert [link.url for link in read_listing(body, "https://a.example/feed").links] == [A, B]


def test_a_page_is_no_listing():
    assert not may_be_listing(f'<?xml version="1.0"?>{list_page(extra="<feed>")}'.encode())


def test_an_entity_reads_no_file(tmp_path):
    (tmp_path / "secret").write_text("hidden")
    entity = f'<!DOCTYPE rss [<!ENTITY e SYSTEM "{(tmp_path / "secret").as_uri()}">]>'
    body = f"{entity}<rss><item><title>A &e;</title><link>{B}&e;</link></item></rss>".encode()
    assert [link[:2] for link in read_listing(body, B).links] == [(f"{B}&e", "A &e;")]


@given(st.integers(0, 250), st.integers(0, 30), st.binary(max_size=12))
def test_a_broken_sitemap_raises_nothing(at, cut, junk):
    body = urlset(ESCAPED, B).encode()
    listing = read_listing(body[: at + 1] + junk + body[at + 1 + cut :], B)
    assert listing is None or all(link.url for link in listing.links)


def test_sitemap_and_feed_seeds_and_the_sitemaps_of_robots_txt(tmp_path):
    with Server() as mapped, Server() as fed, Server() as plain:
        xml = "application/xml"
        mapped.routes = {
            "/index": Reply(
                urlset(mapped.url("/1.xml.gz"), tag="sitemap", root="sitemapindex"), content_type=xml
            ),
            "/1.xml.gz": Reply(gzip.compress(urlset(mapped.url("/a"), "file:///etc/hostname").encode())),
            "/a": list_page(),
        }
        fed.routes = {"/feed": f"<rss><item><link>{fed.url('/b')}</link></item></rss>", "/b": list_page()}
        plain.routes = {
            "/robots.txt": f"Sitemap: {plain.url('/map.xml')}\nSitemap: /gone.xml\nSitemap: file:///etc/hostname",
            "/map.xml": urlset(plain.url("/unlinked"), fed.url("/elsewhere"), plain.url("/photo.jpg")),
            "/": hub(),
            "/unlinked": list_page(),
        }
        result = crawl(tmp_path, seeds=f"{mapped.url('/index')},{fed.url('/feed')},{plain.url()}")
    assert result.urls == sorted([mapped.url("/a"), fed.url("/b"), plain.url("/unlinked")])
    assert sorted(plain.paths) == ["/", "/gone.xml", "/map.xml", "/unlinked"]
    assert fed.paths == ["/feed", "/b"]


def urls_in(xml):
    return [link.url for link in read_listing(xml.encode(), "https://a.example/feeds/all.xml").links]


@pytest.mark.parametrize(
    "title", ["A&nbsp;list", "<![CDATA[Q&A]]> & more", "&made-up; &amp", "a <b>list", "\x0b"]
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_no_slip_in_one_entry_costs_later_addresses_their_ampersands(title, encoding):
    links = ["?p=3&amp;q=4", "?p=3&q=4&copy=5", "<![CDATA[?p=3&q=4&amp;]]>"]
    items = "".join(f"<item><link>https://a.example/{link}</link></item>" for link in links)
    feed = f"<rss><channel><item><title>{title}</title></item>{items}</channel></rss>".encode(encoding)
    found = [link.url.partition("?")[2] for link in read_listing(feed, "").links]
    assert found == ["p=3&q=4", "p=3&q=4&copy=5", "p=3&q=4&amp;"]


def test_atoms_links_resolve_against_xml_base():
    entries = '<entry xml:base="2026/"><link href="a"/></entry><entry><link xml:base="/x/" href="b"/></entry>'
    feed = f'<feed xml:base="https://b.example/blog/">{entries}<entry><link href="c"/></entry></feed>'
    assert urls_in(feed) == [f"https://b.example/{path}" for path in ("blog/2026/a", "x/b", "blog/c")]


def test_an_index_gives_its_newest_sitemaps_first():
    changed = {
        "a": "2019-05-01",
        "pages": "",
        "b": "2026-01-02T10:00:00Z",
        "2024-11": "",
        "2025/03": "",
        "tags": "",
    }
    entries = "".join(
        f"<sitemap><loc>/{n}.xml</loc><lastmod>{at}</lastmod></sitemap>" for n, at in changed.items()
    )
    order = ["b", "2025/03", "2024-11", "a", "pages", "tags"]
    assert urls_in(f"<sitemapindex>{entries}</sitemapindex>") == [f"https://a.example/{n}.xml" for n in order]
