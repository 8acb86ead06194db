from hypothesis import given, settings
from hypothesis import strategies as st

from tests.content.marked import read, read_with_columns

TAGS = "h2 h3 p div li ol dl dt dd table tr td th thead tfoot b s sup small a figcaption br".split()  # noqa: SIM905
PIECES = [
    *(f"<{tag}{mark}>" for tag in TAGS for mark in ("", " item")),
    *(f"</{tag}>" for tag in TAGS),
    *("<td colspan=3>", "<td rowspan=0>", "<a href=/x>", "<img src=x.jpg>", "<img srcset=', 1x'>", "<hr>"),
    *("Aster", "Birch", "1. ", "2", ": ", " – ", " by ", "(", ")", "$5", "Best for", "Pros", "Price", "[1]"),
    *("“", "”", "🏆", " ", ".", ", ", "|", "²", "*"),
    *(
        "4/5",
        "★★☆",
        "Rating",
        "/month",
        "Free",
        "35p",
        "99¢",
        "costs ",
        "out of ",
        "<a href='//amzn.to/?u=%'>",
    ),
]


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES), min_size=10, max_size=120).map("".join))
def test_any_markup_gives_named_items_whose_attributes_are_columns(page):
    items, columns = read_with_columns(page)
    assert [item.rank for item in items] == list(range(1, len(items) + 1))
    assert all(item.name and all(item.attributes.values()) for item in items)
    assert {label for item in items for label in item.attributes} == {column.name for column in columns}


def test_huge_spans_ask_for_no_huge_grid():
    rows = "".join(f"<tr><td item>Peak {n}<td colspan=1000 rowspan=65534>x" for n in range(500))
    assert len(read(f"<table>{rows}</table>")) == 500
