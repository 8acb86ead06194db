import pytest

from topkcrawler.page.document import Page
from topkcrawler.page.grid import Tables

PLAIN = "<table><tr><th>#<th>Peak<tr><td>1<td>Ash<tr><td>2<td>Birk</table>"
SAME_TABLE = {
    "plain": PLAIN,
    "a hidden cell": PLAIN.replace("<td>1", "<td style='display:none'>x<td>1"),
    "a hidden row": PLAIN.replace("<tr><td>2", "<tr hidden><td>x<td>x<tr><td>2"),
    "a banner and a footer": "<table><tr><td colspan=99>Peaks<tr><th>#<th>Peak<tr><td>1<td>Ash"
    "<tr><td colspan=2>Advert<tr><td>2<td>Birk<tfoot><tr><td>3<td>Total</table>",
    "roles": "<div role=table>"
    "<div role=row><span role=columnheader>#</span><span role=columnheader>Peak</span></div>"
    "<div role=row><span role=cell>1</span><span role=cell>Ash</span></div>"
    "<div role=row><div role=cell>2</div><div role=cell><p>Birk</p></div></div></div>",
}


def positions(html):
    return {block.text: position for block, position in Tables(Page(html).blocks).positions.items()}


@pytest.mark.parametrize("html", SAME_TABLE.values(), ids=SAME_TABLE)
def test_a_cell_stands_where_a_browser_puts_it(html):
    found = {
        text: (p.row, p.column, p.in_header, p.header, p.first_in_row.text)
        for text, p in positions(html).items()
    }
    assert found == {
        "#": (0, 0, True, "#", "#"),
        "Peak": (0, 1, True, "Peak", "#"),
        "1": (1, 0, False, "#", "1"),
        "Ash": (1, 1, False, "Peak", "1"),
        "2": (2, 0, False, "#", "2"),
        "Birk": (2, 1, False, "Peak", "2"),
    }


def test_a_cell_that_spans_has_one_position_and_moves_the_others():
    found = positions("<table><tr><td rowspan=2>A<td colspan=2>B<td>C<tr><td>D<td>E<td>F</table>")
    assert {text: (p.row, p.column) for text, p in found.items()} == {
        "A": (0, 0), "B": (0, 1), "C": (0, 3), "D": (1, 1), "E": (1, 2), "F": (1, 3),
    }  # fmt: skip
    assert [text for text, position in found.items() if position.spans_rows] == ["A"]
    assert found["D"].first_in_row.text == "A"


def test_a_bold_first_row_labels_the_columns_but_may_be_an_item():
    found = positions("<table><tr><td><b>Ash</b><td><b>900</b><tr><td>Birk<td>800</table>")
    assert (found["Birk"].header, found["Ash"].in_header) == ("Ash", False)


def test_a_block_belongs_to_the_innermost_table():
    found = positions(f"<table><tr><td>Left<td>{PLAIN}</table>")
    assert found["Left"].table is not found["Ash"].table is found["Birk"].table
