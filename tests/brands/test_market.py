import pytest

from tests.library.made import FEBRUARY, made, query
from topkcrawler.library.aliases import Aliases
from topkcrawler.library.brands.brand import Brand
from topkcrawler.library.brands.find_gaps import gaps
from topkcrawler.library.brands.market import Market
from topkcrawler.library.voting.voters import Selection


def about(concept, site, names, **fields):
    return made(site, names, f"The Best {concept}", concept, **fields)


def market(library, name, topic="", rivals=()):
    return Market(library, name, Selection(query(topic) if topic else None), Aliases(), rivals)


@pytest.mark.parametrize(
    ("brand", "name", "matches"),
    [
        ("Sony", "SONY WH-1000XM6", True),
        ("QuickBooks", "Intuit Quick Books Online", True),
        ("Zoho", "Bigin by Zoho", True),
        ("Mailchimp", "Mailchimp's Automation", True),
        ("1Password", "1Password Teams", True),
        ("Kit", "ConvertKit (Kit)", True),
        ("Sendinblue", "Brevo (formerly Sendinblue)", True),
        ("iPhone 16", "Apple iPhone 16", True),
        ("iPhone 16", "iPhone 16 Pro", False),
        ("Kit", "Starter Kit", False),
        ("Kit", "KitchenAid", False),
        ("Wave", "A wave of the hand", False),
        ("Sony", "Case for Sony A7", False),
        ("WordPress.com", "WordPress.org", False),
    ],
)
def test_which_names_are_a_brands(brand, name, matches):
    assert Brand(brand, Aliases()).matches(name) is matches


def test_an_alias_brings_its_products():
    assert Brand("Salesforce", Aliases().with_pairs([("Salesforce", "SFDC")])).matches("SFDC Service Cloud")


def test_a_common_word_is_a_brand_only_where_it_names_a_product():
    apple = Brand("Apple", Aliases())
    assert apple.is_listed_in(about("Laptops", "a", "Apple MacBook Air"))
    assert not apple.is_listed_in(about("Desserts", "a", "Apple Pie"))


@pytest.fixture
def headphones(library):
    library.add(
        about("Headphones", site, names)
        for site, names in {
            "a": "Sonara WH-6, Belto Calm 45, Sonara WF-5",
            "b": "Belto Calm Ultra, Sonara MDR-7, Bower & Wilk PX8",
            "c": "Belto Calm 20, Jibble Tune 5",
            "d": "Sonara WH-6, Jibble Tour 2",
        }.items()
    )
    return library


def test_a_brand_has_the_share_and_firsts_of_all_its_products_and_brands_for_rivals(headphones):
    found = market(headphones, "Sonara", "headphones")
    assert (found.own_row.share, found.own_row.sites, found.own_row.firsts) == (0.75, 3, 2)
    assert [rival.name for rival in found.rivals] == ["Belto", "Jibble", "Bower & Wilk"]
    assert [(gap.site, gap.rivals) for gap in gaps(found)] == [("c", ["Belto", "Jibble"])]


def test_a_model_has_models_for_rivals(headphones):
    found = market(headphones, "Sonara WH-6", "headphones")
    assert found.own_row.share == 0.5
    assert {rival.name for rival in found.rivals} == {"Belto Calm 45", "Sonara WF-5", "Jibble Tour 2"}


def test_films_have_no_makers(library):
    library.add([about("Films", "a", "Alien, Alien Resurrection, Star Wars, Star Trek")])
    assert [rival.name for rival in market(library, "Alien", "films").rivals] == ["Star Wars", "Star Trek"]


def test_without_a_topic_the_brands_own_are_taken(library):
    library.add(
        [
            about("Newsletter Platforms", "a", "Mailpost, Kit, Brevia"),
            about("Newsletter Tools", "b", "Kit, Ghostly"),
            about("Newsletter Software", "c", "Ghostly, Subly"),
            about("Email Senders", "d", "Brevia, Kit, Subly"),
            about("Electrician Tools", "e", "Kit, Pliers, Lockout Kit"),
            about("Gifts", "f", "Nail Kit, Mailpost Mug"),
        ]
    )
    found = market(library, "Mailpost")
    assert (found.topics, [record.site for record in found.lists]) == (["Newsletter Platforms"], list("abcd"))
    assert [gap.site for gap in gaps(found)] == ["d", "b"]


def test_a_brand_that_lost_every_place_keeps_its_topic(library):
    library.add([made("a", "Pipely, Birch"), made("a", "Birch, Cedar", fetched_at=FEBRUARY)])
    found = market(library, "Pipely")
    assert (found.unknown_names, [gap.site for gap in gaps(found)]) == ([], ["a"])


def test_a_misspelt_brand_or_rival_gets_a_suggestion(headphones):
    found = market(headphones, "Sonnara", "headphones", ["Jibble", "Belta", "Xyz"])
    assert found.unknown_names == [("Sonnara", "Sonara"), ("Belta", "Belto"), ("Xyz", None)]


def test_a_gap_on_a_rivals_site_is_marked_and_comes_last(library):
    library.add([made("a", "Pipely, Hubly, Zolo"), made("hubly.com", "Zolo, Elm, Hubly"), made("c", "Zolo")])
    found = gaps(market(library, "Pipely", "crm"))
    assert [(gap.site, gap.on_rival_site) for gap in found] == [("c", False), ("hubly.com", True)]


def test_a_rival_has_the_share_that_it_has_as_the_brand(headphones):
    headphones.add([about("Headphones", "e", "Ankor Jibble Q45, Case for Belto 2, Under Arbor Flow 3")])
    rows = {row.name: row.sites for row in market(headphones, "Sonara", "headphones").rows}
    assert rows["Under Arbor"] == 1
    for name in ("Jibble", "Belto"):
        assert rows[name] == market(headphones, name, "headphones").own_row.sites == 3
