import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from tests.library.made import made, query, year
from topkcrawler.items import When, Where
from topkcrawler.library.aliases import Aliases
from topkcrawler.library.find_mentions import mentions
from topkcrawler.library.search.fulltext import search
from topkcrawler.library.search.results import Results
from topkcrawler.library.store import Library
from topkcrawler.library.voting.fusion import merge

LISTS = [
    made("new", "Aster, Birch", "10 Best CRMs of 2026", when=year(2026), k=10),
    made("short", "Aster, TurboTax", "5 Best CRMs of 2026", when=year(2026), k=5),
    made("old", "Aster, Birch", "Best CRM Software in 2024", "CRM Software", when=year(2024)),
    made("undated", "Birch, Cedar"),
    made("mail", "Zoho CRM, Dune", "Best Mail Tools [2025]", "Mail Tools"),
    made("usa", "Elm", "Best Hotels in the USA", "Hotels", where=Where("the USA", "US")),
    made("boston", "Fir", "Best Hotels in Boston", "Hotels", where=Where("Boston", "US")),
    made("paris", "Gum", "Best Hotels and Cafés in Paris", "Hotels and Cafés", where=Where("Paris", "FR")),
    made(
        "century",
        "Maple",
        "Best Films of the 20th Century",
        "Films",
        when=When("20th", "during", "1901-01-01", "2000-12-31"),
    ),
    made(
        "may",
        "Nutmeg",
        "Best Films of May 1999",
        "Films",
        when=When("May 1999", "during", "1999-05-01", "1999-05-31"),
    ),
    made("quiet", "Oak", "Best Noise-Canceling Headphones Under $1,000", "Noise-Canceling Headphones"),
    made("phones", "Pine", "Best Phones Under 2000", "Phones"),
    made("shoes", "Quince", "Best Running Shoes", "Running Shoes"),
    made("cpp", "Hazel", "Best C++ Books", "C++ Books"),
    made("c", "Ivy", "Best C Books", "C Books"),
    made("mice", "Juniper", "Best Mice for E-Sports", "Mice"),
    made("sixteen", "Kapok", "Best iPhone 16 Cases", "iPhone 16 Cases"),
    made("fifteen", "Larch", "Best iPhone 15 Cases", "iPhone 15 Cases"),
]


@pytest.fixture(scope="module")
def filled(tmp_path_factory):
    with Library.open(tmp_path_factory.mktemp("search") / "lists.db") as library:
        library.add(LISTS)
        yield library


def sites(library, text, *paging):
    return [record.site for record in search(library, query(text), *paging)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("top 10 crms 2026", "new short"),
        ("Top ten CRM in 2026", "new short"),
        ("crms before 2026", "old mail"),
        ("crms after 2024", "new short mail"),
        ("crms since 2024", "new short old mail"),
        ("2025", "mail"),
        ("best films of the 1990s", "century may"),
        ("best films of June 1999", "century"),
        ("hotel", "usa boston paris"),
        ("best hotels in the United States", "usa boston"),
        ("hotels in Boston", "boston"),
        ("best hotels in the world", "usa boston paris"),
        ("cafe", "paris"),
        ("c++ books", "cpp"),
        ("esports mouse", "mice"),
        ("iphone 16 cases", "sixteen"),
        ("turbo tax", "short"),
        ("best gum in Paris", "paris"),
        ("best gum in Boston", ""),
        ("crm cedar", "undated"),
        ("noise cancelling", "quiet"),
        ("headphones under $1000", "quiet"),
        ("phones under 2000", "phones"),
        ("phones $2,000", "phones"),
        ("phones in 2000", ""),
        ("best CRM tools", "new short old undated mail"),
        ("mail apps", "mail"),
        ("platform shoes", ""),
        ("kettles", ""),
        ("***", ""),
    ],
)
def test_a_query_is_read_as_a_title(filled, text, expected):
    assert sorted(sites(filled, text)) == sorted(expected.split())


def test_a_match_in_the_title_comes_before_one_in_the_items(filled):
    found = sites(filled, "crm")
    assert (len(found), found[-1]) == (5, "mail")
    assert sites(filled, "crm", 3) == found[:3]


def test_the_length_asked_for_comes_first(filled):
    assert sites(filled, "top 10 crms 2026")[0] == "new"
    assert sites(filled, "top 5 crms 2026")[0] == "short"


@pytest.mark.parametrize(
    "text", ['"hotels', "hotels*", "-hotels", "^hotels:", "(hotels", "{hotels}'; --", "hotels\0"]
)
def test_no_character_is_syntax(filled, text):
    assert sites(filled, text) == sites(filled, "hotels") != []


def test_a_hyphenated_word_counts_once_against_the_thing_asked_for(library):
    concepts = {"books": "Sci-Fi and Fantasy Books", "movies": "Movies"}
    library.add(
        made(site, "Aster, Birch", f"The Best {concept}", concept) for site, concept in concepts.items()
    )
    assert [hit.record.site for hit in Results(library, query("sci-fi movies")).page(None)] == [
        "movies",
        "books",
    ]


def test_the_total_is_given_and_a_match_by_an_item_is_told(filled):
    found = Results(filled, query("crm"))
    assert (found.total, found.unknown, found.suggestion) == (5, [], None)
    assert [hit.names for hit in found.page(2, 3)] == [[], ["Zoho CRM"]]


@pytest.mark.parametrize(
    ("text", "total", "lacks", "suggestion"),
    [
        ("headphnes", 0, None, "headphones"),
        ("cheap headphnes", 0, None, "cheap headphones"),
        ("bset hotels", 3, ["bset"], "best hotels"),
        ("cmr", 0, None, "crm"),
        ("runningshoes", 0, None, "running shoes"),
        ("head phones", 2, [], "headphones"),
        ("hotels for dentists", 3, ["dentists"], None),
        ("running hotels", 3, ["running"], None),
        ("hotels for running", 3, ["running"], None),
        ("hotels quince", 3, ["quince"], None),
        ("hotels before 2030", 3, ["before 2030"], None),
        ("running shoes in Canada", 1, ["Canada"], None),
        ("crm tools for dentists in 2026", 4, ["dentists"], None),
        ("dentist software", 0, None, None),
        ("kayaks under $1000", 0, None, None),
        ("hotel pillows", 0, None, None),
    ],
)
def test_what_is_offered_where_no_title_has_it_all(filled, text, total, lacks, suggestion):
    found = Results(filled, query(text))
    first = next((hit.lacks for hit in found.page(1)), None)
    assert (found.total, first, found.suggestion) == (total, lacks, suggestion)


RANKED = {
    "stands": ("Best Laptop Stands", "Laptop Stands", "Aster"),
    "laptops": ("The 9 Best Laptops That We Tested This Season", "Laptops", "Birch"),
    "keyboards": ("Best Keyboards Under $100", "Keyboards", "Headphones Stand"),
    "headphones": ("Best Headphones", "Headphones", "Cedar"),
    "sonara": ("Top Headphones", "Headphones", "Sonara WH-6"),
    "mattresses": ("Best Mattresses: Reviews and Pricing", "Mattresses", "Dune"),
    "vpns": ("Best VPNs", "VPNs", "Elm"),
    "tips": ("Small Business Tips", "Tips", "Use a VPN, Die besten, Water the house plants"),
    "houseplants": ("Best Houseplants", "Houseplants", "Fir"),
    "shoes": ("Best Running Shoes", "Running Shoes", "Shoot, Shows"),
    "garden": ("Garden Jobs", "Jobs", "Water the Shows"),
    "shows": ("Best Shows", "Shows", "Shoot"),
    "scooters": ("Best Scooters for Commuting", "Scooters", "Gum"),
    "other scooters": ("Best Scooters", "Scooters", "Hazel"),
}


@pytest.fixture(scope="module")
def ranked(tmp_path_factory):
    with Library.open(tmp_path_factory.mktemp("ranked") / "lists.db") as library:
        library.add(made(site, names, title, concept) for site, (title, concept, names) in RANKED.items())
        yield library


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("laptops", "laptops"),
        ("laptop stand", "stands"),
        ("sonara headphones under $100", "sonara"),
        ("vpn reviews", "vpns"),
        ("vpn pricing", "vpns"),
        ("best vpn for small business", "vpns"),
        ("die besten VPN", "vpns"),
        ("house plants", "houseplants"),
        ("e-scooters for commuters", "scooters"),
        ("sonara wh-6", "sonara"),
        ("water the shows", "garden"),
    ],
)
def test_the_thing_must_match_and_other_words_raise_a_list(ranked, text, first):
    assert Results(ranked, query(text)).page(1)[0].record.site == first


def test_the_suggestion_fits_the_other_words_and_the_unknown_word_is_named(ranked):
    found = Results(ranked, query("running shoos"))
    assert (found.unknown, found.suggestion) == (["shoos"], "running shoes")


def test_no_word_is_an_operator(filled):
    assert sites(filled, "hotels NOT cafes") == sites(filled, "hotels OR mice") == []


PIECES = st.sampled_from(
    ["top 10", "crms", "in", "the", "Paris", "2026", "before", '"', "NEAR(", "*", ":", "#"]
)


@given(st.lists(PIECES | st.text(st.characters()), max_size=6).map(" ".join))
@example("\udcff crms")
@example("top 99999999999999999999 crms before 0001")
def test_no_query_raises(filled, text):
    assert all(record in LISTS for record in search(filled, query(text)))
    assert all(record in LISTS for record, *_ in Results(filled, query(text)).page(5))
    assert Results(filled, query(text)).suggestion != text
    assert all(row.appearances for row in merge(filled, query(text), Aliases()).rows)
    assert all(place.rank for place in mentions(filled, text, Aliases()))
