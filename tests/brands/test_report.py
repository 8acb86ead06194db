import io
from dataclasses import replace

import pytest
from openpyxl import load_workbook
from parsel import Selector

from tests.library.made import FEBRUARY, MARCH, made
from tests.review.pages import KETTLES, article, crawled
from tests.web.test_app import client_of, page

SAVED = replace(
    made("c", "Hubly, Zolo"), url="file:///home/jo/c.html", canonical_url="file:///home/jo/c.html"
)
LISTS = [made("a", "Pipely Sales, Hubly"), made("b", "Hubly, Pipely Lite"), SAVED]


@pytest.fixture
def client(library):
    library.add(LISTS)
    return client_of(library.path)


def text(selector):
    return " ".join(selector.xpath("string()").get().split())


def test_the_file_has_the_brands_totals_a_line_for_each_rival_and_no_path(client, library):
    library.add([replace(SAVED, fetched_at=FEBRUARY, items=SAVED.items[:1])])
    file = client.get("/report?q=Pipely&topic=crm&format=html").text
    shown = Selector(file)
    assert shown.css(".figures dt + dd::text").getall() == ["67%", "2", "1", "1"]
    assert list(map(text, shown.css(".trend .legend li"))) == ["Pipely 67%", "Hubly 100%"]
    assert "file:" not in file
    book = load_workbook(io.BytesIO(client.get("/report?q=Pipely&topic=crm&format=xlsx").data))
    assert not any("file:" in str(row) for sheet in book for row in sheet.values)
    assert not any("_" in (cell.value or "") for sheet in book for cell in sheet[1])
    assert [row[:2] for row in book["Trend"].values][1:] == [("2026-01-05", 0.6667), ("2026-02-05", 0.6667)]


def test_nothing_changed_is_told_from_not_checked(client, library):
    def checked(more=""):
        return text(page(client, f"/report?q=Pipely&topic=crm{more}").css(".checked"))

    assert checked() == "Not checked since 2026-01-05, so no change can be known."
    library.add(replace(record, fetched_at=FEBRUARY) for record in LISTS)
    library.add([made("d", "Salt", "Best Books", "Books", fetched_at=MARCH)])
    assert checked("&since=2026-01-05") == "Nothing changed since 2026-01-05. Last checked on 2026-02-05."
    assert checked("&since=2026-02-05").startswith("Not checked since 2026-02-05")
    assert checked("&as_of=2026-01-31").startswith("Not checked since 2026-01-05")
    library.add([replace(LISTS[0], fetched_at=MARCH)])
    assert "did not reach 2 of 3 lists" in checked()


def test_a_misspelt_brand_gets_no_figure_but_a_suggestion(client):
    shown = Selector(client.get("/report?q=Pipley&topic=crm&format=html").text)
    assert text(shown.css(".unknown")) == "No list names “Pipley”. Did you mean “Pipely”?"
    assert shown.css(".figures dt + dd::text").get() == "–"


def test_a_list_that_names_it_only_in_prose_is_told(client, library):
    library.add([made("d", "Zolo", text="{} is cheaper than Pipely.")])
    assert page(client, "/gaps?q=Pipely").css(".uncounted q::text").getall() == [
        "Zolo is cheaper than Pipely."
    ]


def test_doubtful_pages_of_the_topic_and_prose_round_a_list_are_told(client, library):
    waiting = crawled(library, article(), "https://e.example/doubtful")
    crawled(library, article(title="The Best Teapots"), "https://e.example/teapots")
    others = [name.replace("Aster", "Fir") for name in KETTLES]
    crawled(library, article(others), "https://e.example/without")
    crawled(
        library, article(others, confidence=0.9, before="<p>Aster sent us none.</p>"), "https://f.example/"
    )
    shown = page(client, "/report?q=Aster&topic=kettles")
    assert shown.css(".uncounted q::text").getall() == ["Aster Quick", "Aster sent us none."]
    assert shown.css(".uncounted .pill::attr(href)").getall() == [f"/review/page/{waiting}"]


def test_an_added_list_stays_with_its_topic(client):
    form = page(client, f"/report?q=Pipely&topic=crm&with={SAVED.id}").css("form.filters")
    fields = {each.attrib["name"]: each.attrib["value"] for each in form.css("input")}
    assert SAVED.id in client.get("/report", query_string=fields | {"q": "Hubly"}).location
    assert SAVED.id not in client.get("/report", query_string=fields | {"topic": "books"}).location


def test_any_two_rows_are_joined_and_any_name_is_split(client):
    def rows(**form):
        token = page(client, "/merge?q=crm").css("[name=token]::attr(value)").get()
        shown = client.post("/aliases?q=crm", data={"token": token, **form}, follow_redirects=True)
        return set(Selector(shown.text).css(".thing a::text").getall())

    every = {"Hubly", "Zolo", "Pipely Sales", "Pipely Lite"}
    assert rows(name="Hubly", alias="Zolo") == every - {"Zolo"}
    assert rows(alias="Zolo", split="1") == every
    assert rows(name="Zolo", alias="Pipely Lite") == every - {"Pipely Lite"}


def test_a_name_that_a_rule_joined_is_split_and_put_back(client, library):
    library.add([made("d", "Hubly CRM")])
    token = page(client, "/merge?q=crm").css("[name=token]::attr(value)").get()
    for form, is_apart in (({"split": "1"}, True), ({}, False)):
        client.post("/aliases?q=crm", data={"token": token, "alias": "Hubly CRM", **form})
        assert ("Hubly CRM" in page(client, "/merge?q=crm").css(".thing a::text").getall()) is is_apart


def test_a_brands_mentions_count_its_products_but_no_other_longer_name(client, library):
    library.add(
        [made("d", "Case for Pipely", "Best Gifts", "Gifts"), made("e", "Pipely X1", "Best Phones", "Phones")]
    )
    heading = page(client, "/mentions?q=Pipely").css(".heading h1 + p")
    assert text(heading) == "In 3 lists, and 1 more place under a longer name"


def test_a_misspelt_name_gets_no_share_in_the_workbook(client):
    def book(asked):
        return load_workbook(io.BytesIO(client.get(f"/report?topic=crm&format=xlsx&{asked}").data))

    brand = book("q=Pipley")
    assert brand["Summary"]["B2"].value == "unknown: check the spelling"
    assert brand["Trend"].max_row == 1
    header, first = book("q=Pipely&rival=Hubley&rival=Zolo")["Trend"].values
    assert (header[6:], first[6:]) == (("Zolo",), (0.3333,))


def test_changes_of_a_misspelt_name_are_not_called_none(client):
    assert text(page(client, "/changes?q=Hubley").css(".unknown")) == (
        "No list names “Hubley”. Did you mean “Hubly”?"
    )
    for known in ("Pipely", "crm", ""):
        assert text(page(client, f"/changes?q={known}").css("h1")) == "No ranking has changed"
