import pytest

from tests.server import NAMES, ROOT, Server, crawl, hub, list_page, run
from topkcrawler.crawl.site import SiteSpider
from topkcrawler.errors import InputError


def test_a_generated_spider_works_at_once_and_is_not_overwritten(tmp_path):
    with Server({"/": hub("/list"), "/list": list_page()}) as server:
        assert run(tmp_path, "genspider", "-t", "site", "my-shop", f"127.0.0.1:{server.port}").status == 0
        assert crawl(tmp_path, spider="my_shop.py").names == [NAMES]
    code = (tmp_path / "my_shop.py").read_text()
    assert len(code.splitlines()) <= 12
    again = run(tmp_path, "genspider", "my-shop", "example.com")
    assert (again.status, (tmp_path / "my_shop.py").read_text()) == (1, code)


def test_url_patterns_hold_for_saved_pages_and_for_links(tmp_path):
    folder = ROOT / "spiders/samples/pantry"
    wanted = ["/guides/beans.html", "/guides/vinegars.html"]
    saved = crawl(tmp_path, spider="example_pantry")
    assert sorted(row["canonical_url"] for row in saved.records) == [
        f"https://pantry.example{p}" for p in wanted
    ]
    with Server(
        {f"/{p.relative_to(folder).as_posix()}": p.read_bytes() for p in folder.rglob("*.html")}
    ) as server:
        served = crawl(tmp_path, spider="example_pantry", seeds=server.url("/index.html"))
    assert sorted(served.names) == sorted(saved.names)
    assert sorted(server.paths) == [*wanted, "/index.html"]


def test_a_css_hint_picks_the_items(tmp_path):
    assert sorted(crawl(tmp_path, spider="example_gamenight").names) == [
        ["Harbour Lights", "Orchard Wall", "The Last Courier", "Tortoise Derby"],
        ["Tall Tales", "Hot Kettle", "Musical Heirs"],
    ]


def test_a_subclass_can_take_every_page(tmp_path):
    (tmp_path / "titles.py").write_text(
        "from topkcrawler.crawl.site import SiteSpider\n"
        "class Titles(SiteSpider):\n"
        "    name, depth = 'titles', 1\n"
        "    def parse_page(self, page, response):\n"
        "        yield {'url': page.url}\n"
    )
    with Server({"/": hub("/about"), "/about": hub("/far")}) as server:
        result = crawl(tmp_path, spider="titles.py", seeds=server.url())
    assert result.urls == [server.url(), server.url("/about")]


@pytest.mark.parametrize("attribute", [{"allow": "("}, {"deny": ["a", "["]}, {"item_css": "h2 >"}])
def test_a_bad_attribute_is_named(attribute):
    with pytest.raises(InputError, match=next(iter(attribute))):
        type("Bad", (SiteSpider,), attribute)("bad")
