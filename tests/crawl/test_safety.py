import asyncio
import logging
import ssl
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from scrapy import Request, Spider
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.settings import Settings
from w3lib.http import basic_auth_header

from tests.server import NAMES, Reply, Server, crawl, hub, list_page, redirect
from topkcrawler import settings
from topkcrawler.crawl.page_results import Skip
from topkcrawler.extensions.logs import Redactor
from topkcrawler.middlewares.guard import AddressGuard

STUBBED = {"TWISTED_DNS_RESOLVER": "tests.crawl.resolver.LoopbackResolver"}


@pytest.fixture
def guard():
    """A guard on its own. No downloader stands behind it, and its names resolve from a table."""

    async def resolve(host):
        table = {"public.example": ["93.184.215.14"], "mixed.example": ["93.184.215.14", "10.0.0.1"]}
        return [ip_address(address) for address in table[host]]

    crawler = Crawler(Spider, {"TOPK_EVERY_SPIDER": True})
    crawler.spider = Spider("any")
    guard = AddressGuard(crawler)
    guard._resolve = resolve
    return guard


def passes(guard, url, **meta):
    try:
        asyncio.run(guard.process_request(Request(url, meta=meta)))
    except Skip:
        return False
    return True


@pytest.mark.parametrize(
    "host",
    [
        *("127.0.0.1", "localhost", "a.localhost.", "0.0.0.0", "10.1.2.3", "172.16.0.1", "192.168.1.1"),
        *("169.254.1.1", "100.64.0.1", "224.0.0.1", "[::1]", "[::]", "[fe80::1]", "[fd00::1]"),
        *("[::ffff:10.0.0.1]", "[64:ff9b::a00:1]", "[2002:a00:1::]", "[::10.0.0.1]", "mixed.example"),
    ],
)
def test_refuses_what_is_not_public(guard, host):
    assert not passes(guard, f"http://{host}/")


def test_lets_public_and_seeded_hosts_by(guard):
    assert passes(guard, "https://public.example/")
    assert passes(guard, "http://10.0.0.1/page", topk_seed_host="10.0.0.1")
    assert passes(guard, "http://10.0.0.1/style.css")
    assert not passes(guard, "http://10.0.0.2/", topk_seed_host="10.0.0.1")


def test_a_search_result_is_not_the_users_own_seed(guard):
    assert not passes(guard, "http://10.0.0.1/", is_start_request=True, topk_seed_host=None)
    assert passes(guard, "http://10.0.0.1/", is_start_request=True)


def test_pages_reach_no_files_and_saved_pages_no_network(guard):
    assert not passes(guard, "file:///tmp/a.html", topk_referrer="https://public.example/")
    assert not passes(guard, "ftp://public.example/")
    assert not passes(guard, "https://public.example/", topk_referrer="file:///tmp/a.html")


def test_an_answer_that_came_from_a_private_address_after_all_is_dropped(guard):
    response = Response("https://public.example/", ip_address=ip_address("10.0.0.1"))
    with pytest.raises(Skip):
        guard.process_response(Request(response.url), response)


def test_no_link_redirect_or_sitemap_leads_to_a_host_that_was_not_seeded(tmp_path):
    (tmp_path / "secret.html").write_text(list_page())
    with Server() as server:
        www, inner = (f"http://{name}.example.com:{server.port}" for name in ("www", "inner"))
        outward = [f"{inner}/a", server.url("/b"), f"http://localhost:{server.port}/c"]
        outward += [f"http://missing.example.com:{server.port}/", (tmp_path / "secret.html").as_uri()]
        server.routes = {
            "/robots.txt": f"Sitemap: {outward[1]}",
            "/": hub("/list", "/inward", *outward),
            "/inward": redirect(outward[0]),
            "/feed": f"<rss>{''.join(f'<item><link>{url}2</link></item>' for url in outward)}</rss>",
            "/list": list_page(),
            **{f"/seed{number}": redirect(f"{url}3") for number, url in enumerate(outward)},
        }
        seeds = [f"{www}{path}" for path in ("/", "/feed", *(f"/seed{n}" for n in range(len(outward))))]
        result = crawl(tmp_path, seeds=",".join(seeds), settings={**STUBBED, "AUTOTHROTTLE_ENABLED": False})
    assert result.urls == [f"{www}/list"]
    assert {hit.headers["Host"] for hit in server.hits} == {f"www.example.com:{server.port}"}
    assert result.stats["topk/skipped/address"] == 8
    assert result.stats["topk/failed/unknown host"] == 3


def test_a_seeds_login_goes_to_its_server_alone_and_is_written_nowhere(tmp_path):
    def locked(hit):
        return list_page() if hit.headers["Authorization"] == login else Reply(status=401)

    login = basic_auth_header("ann", "open-sesame").decode()
    with Server() as server, Server() as other:
        server.routes = {
            "/": hub("/list"),
            "/list": [Reply(status=500), locked],
            "/away": redirect(other.url()),
        }
        seeds = [server.url(path).replace("//", "//ann:open-sesame@") for path in ("/", "/away")]
        result = crawl(
            tmp_path, "-L", "DEBUG", seeds=",".join(seeds), settings={"FTP_PASSWORD": "other-secret"}
        )
    assert result.names == [NAMES]
    assert [hit.headers["Authorization"] for hit in other.hits] == [None, None]
    assert not any(secret in result.log + str(result.records) for secret in ("sesame", "other-secret", login))


def test_the_log_hides_secrets_in_messages_and_tracebacks():
    error = OSError("redis://:hunter2@host/0")
    url = "https://a.example/?q=1&api_key=abc"
    record = logging.LogRecord("", 0, "", 0, "%s with %s", (url, "brave-key"), (OSError, error, None))
    Redactor(Settings({"TOPK_BRAVE_KEY": "brave-key"})).filter(record)
    assert logging.Formatter().format(record).splitlines() == [
        "https://a.example/?q=1&api_key=*** with ***",
        "OSError: redis://***@host/0",
    ]


def test_a_certificate_is_trusted_only_if_the_system_or_certifi_has_its_root(tmp_path):
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name.from_rfc4514_string("CN=127.0.0.1")
    now, day = datetime.now(UTC), timedelta(days=1)
    certificate = x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
    address = x509.SubjectAlternativeName([x509.IPAddress(ip_address("127.0.0.1"))])
    certificate = certificate.add_extension(address, False).add_extension(
        x509.BasicConstraints(True, 0), True
    )
    pem = serialization.Encoding.PEM
    (tmp_path / "server.pem").write_bytes(
        key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
        + certificate.sign(key, hashes.SHA256()).public_bytes(pem)
    )
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "server.pem")
    with Server({"/": list_page()}, tls=tls) as server:
        result = crawl(tmp_path, seeds=server.url())
        assert (result.status, server.hits) == (1, [])
        assert "bad TLS certificate" in result.log
        # As on Windows, OpenSSL's own paths are empty. A stand-in for certifi holds the root.
        (tmp_path / "certifi.py").write_text("def where(): return 'server.pem'")
        nowhere = dict.fromkeys(("SSL_CERT_FILE", "SSL_CERT_DIR"), str(tmp_path / "none"))
        assert crawl(tmp_path, seeds=server.url(), env=nowhere).names == [NAMES]


def test_no_console_listens():
    assert not settings.TELNETCONSOLE_ENABLED
    assert not settings.REMOTE_CONTROL_ENABLED
