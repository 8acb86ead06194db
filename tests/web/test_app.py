import csv
import io
import json
from dataclasses import replace
from pathlib import Path

import pytest
from openpyxl import load_workbook
from parsel import Selector
from scrapy.settings import Settings

from tests.library.made import FEBRUARY, made, reader, searxng
from tests.server import Server
from topkcrawler.items import Price, Rating
from topkcrawler.web.app import create_app

OLD = made("a.example", "Birch, HubSpot")
NEW = made("a.example", "HubSpot CRM, Birch", fetched_at=FEBRUARY)


def client_of(path, **settings):
    return create_app(path, None, reader(), Settings(settings)).test_client()


@pytest.fixture
def client(library):
    library.add([OLD, NEW, made("klaviyo.com", "Klaviyo, HubSpot")])
    return client_of(library.path)


def page(client, url):
    response = client.get(url)
    assert response.status_code == 200
    return Selector(response.text)


def test_the_empty_state_says_what_to_do_and_makes_no_file(tmp_path):
    client = client_of(tmp_path / "lists.db")
    assert page(client, "/").css("form.add::attr(action)").get() == "/add"
    assert "TOPK_SEARXNG_URL" in client.get("/search?q=crm").text
    for view, heading in (
        ("merge", "No list matches"),
        ("mentions", "No list names"),
        ("changes", "No ranking"),
    ):
        assert page(client, f"/{view}?q=crm").css("h1::text").get().startswith(heading)
    assert list(tmp_path.iterdir()) == []


def test_lists_that_arrive_while_it_runs_are_shown_and_paged(client, library):
    library.add(made(f"{number}.example", "Aster") for number in range(28))
    first = page(client, "/search?q=crm")
    second = page(client, first.css("[rel=next]::attr(href)").get())
    links = [link for shown in (first, second) for link in shown.css(".card h3 a::attr(href)").getall()]
    assert len(links) == len(set(links)) == 30
    assert not second.css("[rel=next]")


def test_the_empty_library_names_its_whole_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert str(tmp_path / "lists.db") in client_of(Path("lists.db")).get("/").text


def test_gaps_tell_a_misspelled_brand_and_its_own_alternatives(client, library):
    library.add([made("b.example", "Birch, Cedar", "HubSpot Alternatives", "HubSpot Alternatives")])
    assert "ranks alternatives to it" in client.get("/gaps?q=HubSpot").text
    assert page(client, "/gaps?q=Hubspt&topic=crm").css(".unknown a::text").get() == "HubSpot"


def test_a_page_past_the_last_says_so(client):
    note = page(client, "/search?q=crm&page=3").css(".note")
    assert note.css("a::attr(href)").get() == "/search?q=crm&page=1"


def test_a_search_says_what_it_did(client):
    def text(url):
        return " ".join(page(client, url).xpath("string(//main)").get().split())

    assert "Lacks “dentists”." in text("/search?q=crm+for+dentists")
    assert "No list has “hubspt”." in text("/search?q=hubspt")
    assert "Did you mean hubspot?" in text("/search?q=hubspt")
    assert "Matches by an item: Birch" in text("/search?q=birch")


def test_a_limit_of_time_is_shown_with_its_word(client, library):
    library.add([made("c.example", "Aster", "Best CRMs of 2026")])
    assert page(client, "/search?q=crm+before+2030").css(".heading .tag::text").get() == "When: before 2030"


def test_changes_come_newest_first_folded_and_paged(client, library):
    names = [f"Aster {number}" for number in range(20)]
    for day in range(1, 29):
        site = f"{day}.example"
        library.add(
            [made(site, ", ".join(names)), made(site, ", ".join(names[::-1]), fetched_at=f"2026-03-{day:02}")]
        )
    first = page(client, "/changes")
    assert first.css(".card > .quiet::text").get().startswith("28.example")
    assert first.css("summary::text").get() == "14 more changes"
    second = page(client, first.css("[rel=next]::attr(href)").get())
    assert len(first.css(".card")) + len(second.css(".card")) == 29


def test_a_list_shows_the_records_later_fields_with_price_and_rating_first(client, library):
    record = made(
        "c.example",
        "Aster",
        authors=["Jo Marsh"],
        published="2025-03-01",
        modified="2026-01-02",
        language="en",
        decided_by="person",
    )
    record.items[0] = replace(
        record.items[0],
        attributes={"Seats": "5"},
        price=Price(12.5, "USD", "month"),
        rating=Rating(4.5, 5),
        url="https://c.example/go/aster",
        affiliate=True,
        destination="https://aster.example/",
    )
    library.add([record])
    shown = page(client, f"/lists/{record.id}")
    assert shown.css("td[data-label]::text").getall() == ["12.50 USD per month", "4.5 / 5", "5"]
    assert {"Jo Marsh", "2025-03-01", "2026-01-02", "en", "a person"} <= set(
        shown.css(".facts dd::text").getall()
    )
    assert shown.css(".items .outside::attr(href)").get() == "https://aster.example/"
    assert shown.css(".items .tag::text").get() == "affiliate link"
    assert json.loads(client.get(f"/lists/{record.id}?format=jsonl").data) == record.to_dict()


def test_a_list_shows_its_source_changes_and_earlier_versions(client):
    newest = page(client, f"/lists/{NEW.id}")
    assert newest.css(".name::text").getall() == ["HubSpot CRM", "Birch"]
    assert newest.css(".address a::attr(href)").get() == NEW.url
    assert newest.css(".changes .tag::text").getall() == ["up", "down"]
    earlier = page(client, newest.css(".topics a::attr(href)").get())
    assert earlier.css(".name::text").getall() == ["Birch", "HubSpot"]
    assert json.loads(client.get(earlier.css("[download]::attr(href)").getall()[-1]).data) == OLD.to_dict()


@pytest.mark.parametrize(
    ("url", "rows"),
    [
        ("/search?q=crm", 4),
        (f"/lists/{NEW.id}", 2),
        ("/merge?q=crm", 3),
        ("/mentions?q=hubspot", 2),
        ("/changes", 2),
        ("/lists", 4),
        ("/lists?site=a.example&topic=crm", 2),
        ("/gaps?q=Birch", 1),
    ],
)
def test_every_view_can_be_downloaded(client, url, rows):
    table, workbook, lines = map(client.get, page(client, url).css("[download]::attr(href)").getall())
    assert table.headers["Content-Disposition"].endswith(".csv")
    assert len(list(csv.DictReader(io.StringIO(table.data.decode("utf-8-sig"))))) == rows
    assert load_workbook(io.BytesIO(workbook.data)).active.max_row == rows + 1
    assert "hubspot" in json.dumps([json.loads(line) for line in lines.data.splitlines()]).lower()


@pytest.mark.parametrize(
    ("url", "status"),
    [
        ("/lists/unknown", 404),
        (f"/lists/{NEW.id}?version=9", 404),
        ("/merge?q=crm&format=pdf", 400),
        ("/search?q=crm&page=99999999999999999999999", 200),
        ("/search?q=%22%00%ff", 200),
        ("/mentions?q=a%0d%0aSet-Cookie:+b&format=csv", 200),
        ("/changes?since=soon", 400),
        ("/gaps", 200),
        ("/report?q=nobody", 200),
        ("/report?q=birch&format=csv", 400),
        ("/merge?with=unknown", 503),
        ("/refresh/unknown", 404),
        ("/search?q=", 302),
        ("/web?q=crm", 405),
        ("/web/unknown", 404),
    ],
)
def test_odd_requests_get_a_proper_answer(client, url, status):
    response = client.get(url)
    assert response.status_code == status
    assert "Set-Cookie" not in response.headers


def test_a_library_that_cannot_be_read_is_explained(tmp_path):
    (tmp_path / "lists.db").write_text("These are my notes.")
    response = client_of(tmp_path / "lists.db").get("/")
    assert response.status_code == 503
    assert "not a topkcrawler library" in response.text


def test_crawled_text_and_addresses_stay_text(library):
    markup, script = '"><img src=x onerror=alert(1)><script>alert(2)</script>', "javascript:alert(3)"
    record = made(
        markup, f"{markup}, Birch", f"Best CRMs {markup}", f"CRMs {markup}", text=markup, id="a/b?c"
    )
    record = replace(record, url=script, canonical_url=f" {script}", criterion=markup)
    record.items[0] = replace(
        record.items[0], url=script, image=script, award=markup, attributes={markup: markup}
    )
    library.add(
        [record, replace(record, fetched_at=FEBRUARY, items=record.items[:1]), made("b.example", markup)]
    )
    client = client_of(library.path)
    link = page(client, "/search?q=alert").xpath("//h3/a[contains(., 'img')]/@href").get()
    for url in (
        "/",
        link,
        "/merge?q=crm",
        "/changes",
        f"/mentions?q={markup}",
        f"/search?q={markup}",
        "/lists",
        f"/report?q={markup}",
        f"/report?q=birch&rival={markup}&format=html",
        f"/gaps?q=birch&rival={markup}",
    ):
        shown = page(client, url)
        assert markup in shown.xpath("string(//main)").get()
        assert not shown.css("main img, script, [onerror]")
        assert all(href.startswith(("/", "#", "https://")) for href in shown.css("::attr(href)").getall())


def test_another_hosts_name_gets_nothing(client):
    response = client.get("/", headers={"Host": "rebound.example"})
    assert response.status_code == 400
    assert "CRM" not in response.text


def test_another_site_may_link_but_not_load(client):
    def status(destination):
        headers = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": destination}
        return client.get("/merge?q=crm", headers=headers).status_code

    assert [status(destination) for destination in ("document", "iframe", "script")] == [200, 403, 403]


def test_only_the_apps_own_form_starts_a_web_search(library):
    with Server({"/search": searxng([("https://a.example/", "About us")])}) as service:
        client = client_of(library.path, TOPK_SEARXNG_URL=service.url())
        token = page(client, "/search?q=crm").css("[name=token]::attr(value)").get()
        for sent, headers in (
            ("", {}),
            ("guéssed", {}),
            (token, {"Origin": "https://other.example"}),
            (token, {"Sec-Fetch-Site": "same-site"}),
        ):
            assert client.post("/web", data={"q": "crm", "token": sent}, headers=headers).status_code == 403
        assert service.hits == []
        response = client.post("/web", data={"q": "crm", "token": token}, follow_redirects=True)
    assert "0 of 1 title from the web passed" in response.text


def test_a_free_item_says_so_and_price_heads_one_column(client, library):
    record = made("c.example", "Aster, Birch")
    record.items[0] = replace(record.items[0], price=Price(0), attributes={"Price": "Free"})
    record.items[1] = replace(
        record.items[1], price=Price(9, "USD", None, "seat", True, True), attributes={"price": "$9 a seat"}
    )
    library.add([record])
    shown = page(client, f"/lists/{record.id}")
    assert shown.css("thead th::text").getall() == ["#", "Name", "Price"]
    assert shown.css(".figure ::text").getall() == ["Free", "from 9 USD per seat, or free", "$9 a seat"]


@pytest.mark.parametrize("site", ["Klaviyo.com", "www.klaviyo.com", "https://www.klaviyo.com/blog"])
def test_the_site_filter_takes_a_site_as_people_write_it(client, site):
    assert len(page(client, f"/lists?site={site}").css(".card")) == 1


def test_paging_links_to_the_first_the_last_and_nearby_pages(client, library):
    library.add(made(f"{number}.example", "Aster") for number in range(230))
    assert page(client, "/lists?page=5").css(".numbers > ::text").re(r"\S+") == [*"1…34567…", "10"]
