import pytest
from hypothesis import given
from hypothesis import strategies as st

from topkcrawler.page.sniff import PageTitles


@pytest.mark.parametrize(
    ("text", "k", "concept", "criterion"),
    [
        ("Top 10 singers", 10, "singers", "Top"),
        ("Top-10 cars", 10, "cars", "Top"),
        ("TOP10 Hotels", 10, "Hotels", "TOP"),
        ("The 2 Best Laptops in Canada for 2026 | Example", 2, "Laptops", "Best"),
        ("Top 7 Tallest Lighthouses", 7, "Lighthouses", "Tallest"),
        ("The 15 most expensive violins ever sold", 15, "violins", "most expensive"),
        ("Twenty-five great films", 25, "films", "great"),
        ("The Ten (10) Best Songs", 10, "Songs", "Best"),
        ("One Hundred and One Best Films", 101, "Films", "Best"),
        ("A Dozen Ways to Cook Eggs", 12, "Ways", None),
        ("Top 1,000 companies", 1000, "companies", "Top"),
        ("How to Fold a Paper Boat: 9 Steps", 9, "Steps", None),
        ("Windows 11: 8 tips for a faster start", 8, "tips", None),
        ("Studio 54 | 6 Best Disco Albums", 6, "Disco Albums", "Best"),
        ("10 best laptops: Top 3 picks inside", 10, "laptops", "best"),
        ("6 Types of Roof Tiles", 6, "Types of Roof Tiles", None),
        ("🔥 7 Best Air Fryers 🔥", 7, "Air Fryers", "Best"),
        ("Best laptops under $500", None, "laptops", "Best"),
        ("Best 4K TVs 2025", None, "4K TVs", "Best"),
        ("The World's Longest Rivers", None, "Rivers", "Longest"),
    ],
)
def test_a_list_s_title_is_read(classifier, text, k, concept, criterion):
    title = classifier.classify(text)
    assert (title.text, title.k, title.concept, title.criterion) == (text, k, concept, criterion)
    assert not title.open_ended


def test_a_plus_makes_k_a_lower_bound(classifier):
    title = classifier.classify("50+ Best Gifts for Gardeners")
    assert (title.k, title.open_ended) == (50, True)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "About us",
        "iPhone 15 review",
        "Python 3.12 new features",
        "2025 budget speeches",
        "$20 headphones that fold",
        "Four people injured in warehouse fire",
        "Our town named one of the 10 best places to live",
        "Learn Spanish in 30 days",
        "3 million cars recalled",
        "Latest news",
    ],
)
def test_other_titles_promise_nothing(classifier, text):
    assert classifier.classify(text) is None


def test_k_may_stand_in_any_of_a_page_s_titles(classifier):
    for titles in (
        PageTitles("Kettles | Tea Times", h1="The 6 Best Kettles"),
        PageTitles("Kettles | Tea Times", og_title="The 6 Best Kettles", h1="Reviews"),
    ):
        title = classifier.classify_page(titles)
        assert (title.text, title.k, title.concept) == ("Kettles | Tea Times", 6, "Kettles")
    assert classifier.classify_page(PageTitles(h1="The 6 Best Kettles")).text == "The 6 Best Kettles"


def test_the_heading_s_k_wins(classifier):
    assert classifier.classify_page(PageTitles("9 Best Kettles", "9 Best Kettles", "11 Best Kettles")).k == 11


def test_a_page_s_titles_complete_each_other(classifier):
    title = classifier.classify_page(PageTitles("Best Kettles in Canada", h1="The Best Kettles of 2026"))
    assert (title.k, title.where.country, title.when.text) == (None, "CA", "2026")


def test_the_gate_passes_doubtful_pages_with_a_low_confidence(classifier):
    text = "The best tax software for you: a guide to choosing"
    sure = classifier.classify_page(PageTitles("The Best Kettles of 2026"))
    assert 0 < classifier.classify_page(PageTitles(text)).confidence < sure.confidence <= 1
    assert classifier.classify_page(PageTitles("Pixel 9 review", h1="Contact")) is None
    assert classifier.classify_page(PageTitles()) is None


def test_links_to_lists_promise_more_than_others(classifier):
    assert min(map(classifier.promise, ["10 best laptops", "best-laptops-2025", "/7_ways_to_sleep"])) > 0.7
    assert max(map(classifier.promise, ["about-us", "Page 2", "", "Pixel 9 review"])) < 0.05


@pytest.mark.parametrize(
    ("text", "reading"),
    [
        ("laptops 2025", (None, "laptops", None, "2025", None)),
        ("top 10 crms 2026", (10, "crms", "top", "2026", None)),
        ("rooftop bars in london", (None, "rooftop bars", None, None, "london")),
        ("london hotels", (None, "hotels", None, None, "london")),
        ("what are the most expensive cars in the uk", (None, "cars", "most expensive", None, "the uk")),
        ("iphone 16 cases", (None, "iphone 16 cases", None, None, None)),
        ("turkey recipes", (None, "turkey recipes", None, None, None)),
        ("history books", (None, "history books", None, None, None)),
        ("", (None, None, None, None, None)),
    ],
)
def test_a_query_always_has_a_reading(classifier, text, reading):
    query = classifier.read_query(text)
    when, where = query.when and query.when.text, query.where and query.where.text
    assert (query.k, query.concept, query.criterion, when, where) == reading


WORDS = (
    "top 10 Ten best most of the in to US New York , : ( ) - | 's 2025 May hundred and types 90s ² İ \ud83d"
)
TEXTS = st.text() | st.lists(st.sampled_from(WORDS.split()), max_size=12).map(" ".join)


@given(TEXTS)
def test_any_text_is_read_and_its_fields_are_pieces_of_it(classifier, text):
    assert 0 <= classifier.promise(text) <= 1
    for title in (
        classifier.classify(text),
        classifier.classify_page(PageTitles(text)),
        classifier.read_query(text),
    ):
        if title:
            pieces = (
                title.concept,
                title.criterion,
                title.when and title.when.text,
                title.where and title.where.text,
            )
            assert all(piece in text for piece in pieces if piece)


@pytest.mark.parametrize(
    ("text", "concept"),
    [
        ("Fernhill Alternatives for Small Teams", "Fernhill Alternatives"),
        ("7 Best Fernhill CRM Alternatives in 2026", "Fernhill CRM Alternatives"),
        ("The best alternatives to Fernhill", "alternatives to Fernhill"),
        ("Fernhill Competitors, Compared", "Fernhill Competitors"),
        ("Our favourite cookbooks", "cookbooks"),
        ("Albums of the Year", "Albums"),
        ("The tents we recommend", "tents"),
        ("Things to do in Porto", "Things to do"),
        ("Gift ideas for runners", "Gift ideas"),
    ],
)
def test_a_selection_passes_the_gate(classifier, text, concept):
    assert classifier.classify_page(PageTitles(text, "", "")).concept == concept
