import pytest

from topkcrawler.items import When, Where


@pytest.mark.parametrize(
    ("ending", "when"),
    [
        ("of 2024", When("2024", "during", "2024-01-01", "2024-12-31")),
        ("(February 2024)", When("February 2024", "during", "2024-02-01", "2024-02-29")),
        ("(March 15, 2025)", When("March 15, 2025", "during", "2025-03-15", "2025-03-15")),
        ("in Q3 2025", When("Q3 2025", "during", "2025-07-01", "2025-09-30")),
        ("for Summer 2025", When("Summer 2025", "during", "2025-06-01", "2025-08-31")),
        ("for Winter 2025", When("Winter 2025", "during", "2025-12-01", "2026-02-28")),
        ("in Australia for Winter 2025", When("Winter 2025", "during", "2025-06-01", "2025-08-31")),
        ("of the 1990s", When("the 1990s", "during", "1990-01-01", "1999-12-31")),
        ("of the '80s", When("the '80s", "during", "1980-01-01", "1989-12-31")),
        ("of the Sixties", When("the Sixties", "during", "1960-01-01", "1969-12-31")),
        ("of the 19th Century", When("the 19th Century", "during", "1800-01-01", "1899-12-31")),
        ("from 1990 to 1995", When("1990 to 1995", "during", "1990-01-01", "1995-12-31")),
        ("of 1999–00", When("1999–00", "during", "1999-01-01", "2000-12-31")),
        ("Before 1970", When("1970", "before", "1970-01-01", "1970-12-31")),
        ("Since 2010", When("2010", "after", "2010-01-01", "2010-12-31")),
        ("from 2010 Onwards", When("2010", "after", "2010-01-01", "2010-12-31")),
        ("of All Time", When("All Time")),
        ("to Watch This Summer", When("This Summer")),
        ("Under $2000", None),
        ("You May Have Missed", None),
    ],
)
def test_when(classifier, ending, when):
    assert classifier.classify(f"The 10 Best Films {ending}").when == when


@pytest.mark.parametrize(
    ("text", "where"),
    [
        ("10 Best Bars in Chicago", Where("Chicago", "US")),
        ("10 best cafés in São Paulo", Where("São Paulo", "BR")),
        ("10 Best Hotels in Paris", Where("Paris", "FR")),
        ("10 Best Hotels in Paris, Texas", Where("Paris, Texas", "US")),
        ("10 Best Hotels in Portland, OR", Where("Portland, OR", "US")),
        ("Top 10 universities in the U.K.", Where("the U.K.", "GB")),
        ("10 Best Hikes in Southern California", Where("Southern California", "US")),
        ("10 Best Villages in Tuscany", Where("Tuscany", "IT")),
        ("Europe's 10 Longest Rivers", Where("Europe")),
        ("The 10 tallest towers in the world", Where("the world")),
        ("10 Best Restaurants in Reading", Where("Reading", "GB")),
        ("10 Best Beaches in Turkey", Where("Turkey", "TR")),
        ("10 Best Lamps for Reading", None),
        ("10 Best Recipes for Turkey", None),
        ("Top 10 Mobile Games", None),
        ("10 Best Books of 2024 - The New York Times", None),
        ("Top 10 stories in the New York Times", None),
        ("10 Best Sandwiches | Eating in Boston", None),
        ("7 Facts About the University of Florida", None),
        ("10 Songs That Matter to Us", None),
    ],
)
def test_where(classifier, text, where):
    assert classifier.classify(text).where == where
