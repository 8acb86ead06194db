"""Filling a library from the web app."""

import json
import time
from io import BytesIO

import pytest

from tests.library.made import made
from tests.server import Reply, Server, hub, list_page
from tests.web.test_app import client_of, page

OTHER = list_page(
    "The 5 Best Kettles", ["Aster Boil", "Birch Pour", "Cedar Steam", "Dune Hot", "Elm Whistle"]
)


@pytest.fixture
def client(tmp_path):
    return client_of(tmp_path / "lists.db", TOPK_RENDER="never")


def add(client, files=(), **form):
    """The page that shows when the job has ended."""
    token = page(client, "/add").css("[name=token]::attr(value)").get()
    uploads = [(BytesIO(content.encode()), name) for name, content in dict(files).items()]
    url = client.post("/add", data={"token": token, "files": uploads, **form}).location
    while "Refresh" in client.get(url).headers:
        time.sleep(0.2)
    return page(client, url)


def outcomes(shown):
    return {
        row.css(".address").xpath("normalize-space()").get(): row.css(".tag::text").get()
        for row in shown.css(".outcomes li")
    }


def test_an_empty_feed_is_named_and_nan_counts_as_a_missing_value(client):
    record = made("a.example", "Aster, Birch").to_dict() | dict.fromkeys(
        ["confidence", "authors"], float("nan")
    )
    shown = add(client, {"empty.jsonl": "", "pandas.jsonl": json.dumps(record)})
    assert shown.css("[role=alert]::text").getall() == ["empty.jsonl holds no list."]
    assert outcomes(shown) == {"https://a.example/list": "list found"}


def test_a_site_is_searched_an_article_is_only_read_and_robots_are_obeyed(client):
    site = {"/": hub("/best-laptops"), "/best-laptops": list_page()}
    articles = {
        "/robots.txt": "User-agent: *\nDisallow: /private",
        "/kettles": OTHER.replace("</body>", '<a href="/best-pans">The 5 best pans</a></body>'),
        "/gone": Reply(status=404),
    }
    with Server(site) as one, Server(articles) as other:
        pasted = (
            f"{one.url()}\n{other.url('/kettles')}, {other.url('/gone')}\r\n{other.url('/private')} nonsense"
        )
        shown = add(client, addresses=pasted)
    assert outcomes(shown) == {
        one.url("/"): "no list",
        one.url("/best-laptops"): "list found",
        other.url("/kettles"): "list found",
        other.url("/gone"): "not read",
        other.url("/private"): "skipped",
    }
    assert shown.css("[role=alert]::text").getall() == ["“nonsense” is no web address, and was left out."]
    links = shown.css(".outcomes div > a::attr(href)").getall()
    assert [len(page(client, link).css(".name")) for link in links] == [5, 5]


def test_each_kind_of_file_is_read_and_a_bad_one_is_named(client, tmp_path):
    with Server({"/kettles": OTHER}) as site:
        files = {
            "../Läptops, saved.html": list_page(),
            "lists.jsonl": json.dumps(made("a.example", "Birch").to_dict()) + "\nnonsense\n",
            "sites.txt": f"{site.url('/kettles')}\nno address\n",
            "notes.txt": "Nothing here",
        }
        shown = add(client, files)
    assert outcomes(shown) == dict.fromkeys(
        ["_._Läptops_ saved.html", "https://a.example/list", site.url("/kettles")], "list found"
    )
    problems = " ".join(shown.css("[role=alert]::text").getall())
    for part in (
        "lists.jsonl, line 2: not JSON",
        "sites.txt, line 2",
        "The seed file notes.txt holds no seeds",
    ):
        assert part in problems
    add(client, dict(list(files.items())[:1]))
    assert len(page(client, "/lists").css(".card")) == 3
    assert not list(tmp_path.glob("*uploads*"))


def test_only_the_apps_own_form_with_something_in_it_starts_a_crawl(client, tmp_path):
    token = page(client, "/").css("[name=token]::attr(value)").get()
    assert client.post("/add", data={"sample": "1"}).status_code == 403
    elsewhere = {"Origin": "https://other.example"}
    assert client.post("/add", data={"sample": "1", "token": token}, headers=elsewhere).status_code == 403
    assert client.post("/add", data={"token": token, "addresses": " "}).status_code == 400
    assert list(tmp_path.iterdir()) == []
