import pytest

from tests.content.marked import field, read, read_with_columns, sections
from topkcrawler.items import Column, Price

HEAD = "<tr><th>#<th>Peak<th>Height<th>Range"
ASTER = "<tr><td>1<td item>Aster<td>900 m<td>North"
BIRCH = "<tr><td>2<td item>Birch<td>850 m<td>South"
BOTH = [{"Height": "900 m", "Range": "North"}, {"Height": "850 m", "Range": "South"}]


@pytest.mark.parametrize(
    "rows",
    [
        HEAD + ASTER + BIRCH,
        "<caption>Peaks</caption><colgroup><col><col></colgroup>" + HEAD + ASTER + BIRCH,
        "<tr><th colspan=99>The highest" + HEAD + ASTER + BIRCH,
        HEAD.replace("th", "td") + ASTER + BIRCH,
        HEAD + ASTER + HEAD + BIRCH + HEAD,
        HEAD + ASTER + "<tr><td colspan=4>Advertisement: boots" + BIRCH,
        HEAD + ASTER + "<tr hidden><td>9<td>Hid<td>1 m<td>West" + BIRCH,
        f"<thead>{HEAD}</thead><tfoot><tr><td><td>Total<td>1,750 m<td></tfoot><tbody>{ASTER}{BIRCH}</tbody>",
        f"<tbody>{ASTER}{BIRCH}</tbody><thead>{HEAD}</thead>",
        f"<thead>{HEAD.removeprefix('<tr>')}</thead><tbody>{ASTER}{BIRCH}</tbody>",
        HEAD + (ASTER + BIRCH).replace("<td item>", "<th scope=row item>"),
        HEAD.replace("Height", "Height<sup>[1]</sup> ▲") + ASTER.replace(" m", " m<sup>2,3</sup>") + BIRCH,
        HEAD + "<th>Ref." + ASTER + "<td>[4]" + BIRCH + "<td>[5]",
        HEAD
        + "<th>Shop"
        + ASTER
        + "<td><a href=/a>Check price</a>"
        + BIRCH
        + "<td><a href=/b>Check price</a>",
        (HEAD + ASTER + BIRCH).replace("<td>9", "<td hidden>x<td>9").replace("<th>H", "<th hidden>Key<th>H"),
        "<tr><td><th item>Aster<th item>Birch<tr><th>Height<td>900 m<td>850 m<tr><th>Range<td>North<td>South",
    ],
)
def test_a_table_is_read_as_a_browser_lays_it_out(rows):
    items, columns = read_with_columns(f"<table>{rows}</table>")
    assert [item.name for item in items] == ["Aster", "Birch"]
    assert [item.attributes for item in items] == BOTH
    assert columns == [Column("Height", "header"), Column("Range", "header")]
    assert [item.description for item in items] == [None, None]


def test_a_table_of_aria_roles():
    def row(role, name, *cells):
        others = "".join(f"<div role={role}>{cell}</div>" for cell in cells)
        return f"<div role=row><div role={role} {'item' * (role == 'cell')}>{name}</div>{others}</div>"

    rows = row("columnheader", "Peak", "Height", "Range")
    rows += row("cell", "Aster", "900 m", "North") + row("cell", "Birch", "850 m", "South")
    assert field(f"<div role=table>{rows}</div>", "attributes") == BOTH


def test_a_table_that_only_css_draws():
    page = """<div><div>#</div><div>Peak</div><div>Height</div><div>Range</div></div>
        <div><div>1</div><div item>Aster</div><div>900 m</div><div>North</div></div>
        <div><div>2</div><div item>Birch</div><div>850 m</div><div>South</div></div>"""
    assert field(page, "attributes") == BOTH


def test_a_list_cut_into_tables():
    more = ASTER.replace("Aster", "Cedar") + BIRCH.replace("Birch", "Elder")
    page = f"<table>{HEAD}{ASTER}{BIRCH}</table><p>More.</p><table>{HEAD}{more}</table>"
    assert field(page, "attributes") == [
        own | {"section rank": n} for own, n in zip(BOTH * 2, "1212", strict=True)
    ]


@pytest.mark.parametrize("span", ["2", "0", " 2 ", "65534"])
def test_a_rowspan_fills_the_rows_below(span):
    rows = f"<tr><td rowspan='{span}'>1<td item>Aster<td rowspan=2>900 m<td>North<tr><td item>Birch<td>South"
    assert read(f"<table>{HEAD}{rows}</table>")[1].attributes == {"Height": "900 m", "Range": "South"}


def test_a_name_that_spans_rows_has_all_their_values():
    rows = "<tr><td rowspan=2>1<td item rowspan=2>Aster<td rowspan=2>900 m<td>North<tr><td>East" + BIRCH
    assert read(f"<table>{HEAD}{rows}</table>")[0].attributes == {"Height": "900 m", "Range": "North; East"}


def test_stacked_headers_are_joined():
    head = "<tr><th rowspan=2>Peak<th colspan=2>Height<tr><th>m<th>ft"
    page = f"<table>{head}<tr><td item>Aster<td>900<td>2,953<tr><td item>Birch<td colspan=2>Unknown</table>"
    assert field(page, "attributes") == [
        {"Height m": "900", "Height ft": "2,953"},
        {"Height m": "Unknown", "Height ft": "Unknown"},
    ]


def test_empty_and_missing_cells_shift_nothing():
    rows = "<tr><td>1<td item>Aster<td>&nbsp;<td>North<tr><td>2<td item>Birch<td>850 m"
    rows += "<tr><td>3<td item>Elm<td>–<td>0"
    assert field(f"<table>{HEAD}{rows}</table>", "attributes") == [
        {"Range": "North"},
        {"Height": "850 m"},
        {"Range": "0"},
    ]


def test_two_columns_with_one_header_both_stay():
    page = "<table><tr><th>Club<th>Goals<th>Goals<tr><td item>Aster<td>3<td>4<tr><td item>Elm<td>5</table>"
    assert read(page)[0].attributes == {"Goals": "3", "Goals 2": "4"}


def test_units_keep_their_powers():
    page = "<table><tr><th>Lake<th>Area (km<sup>2</sup>)"
    page += "<tr><td item>Aster<td>31<sup>4</sup><tr><td item>Elm<td>9</table>"
    assert read(page)[0].attributes == {"Area (km²)": "31"}


def test_columns_without_headers_are_named_by_their_values():
    rows = [
        ("Aster", "France", 1999),
        ("Birch", "Japan", 2004),
        ("Cedar", "Brazil", 1987),
        ("Elm", "Kenya", 2020),
    ]
    page = "".join(f"<tr><td>{n}<td item>{a}<td>{b}<td>{c}" for n, (a, b, c) in enumerate(rows, 1))
    assert read(f"<table>{page}</table>")[0].attributes == {"country": "France", "year": "1999"}


def test_a_wide_row_under_each_item_is_its_description():
    rows = f"{ASTER}<tr><td colspan=4>A steep climb.{BIRCH}<tr><td colspan=4>An easy walk."
    assert field(f"<table>{HEAD}{rows}</table>", "description") == ["A steep climb.", "An easy walk."]


def test_a_layout_table_is_no_grid():
    page = f"<table><tr><td>Menu<td>{sections('<p>Tall.</p>', '<p>Short.</p>')}</table>"
    assert [(item.description, item.attributes) for item in read(page)] == [("Tall.", {}), ("Short.", {})]


@pytest.mark.parametrize(
    "table",
    [
        "<tr><th>Model<th>Price<tr><td>Birch<td>$20<tr><td>Rival<td>$1<tr><td><a href=/a>1. Aster</a><td>$30",
        "<tr><th><th><a href=/a>Aster</a><th>Birch (2024)<tr><td>Price<td>$30<td>$20",
    ],
)
def test_a_summary_table_is_joined_by_name(table):
    items = read(f"<table>{table}</table>" + sections("<p>One.</p>", "<p>Two.</p>", "<p>Three.</p>"))
    assert [item.attributes for item in items] == [{"Price": "$30"}, {"Price": "$20"}, {}]
    assert (items[0].price, items[0].url) == (Price(30, "USD"), "https://example.com/a")


def test_a_summary_in_the_lists_order_may_spell_names_otherwise():
    table = "<table><tr><th>Tool<th>Seats<tr><td>Aster CRM<td>1<tr><td>B.C.H.<td>2<tr><td>Cedar<td>3</table>"
    assert field(table + sections("", "", ""), "attributes") == [{"Seats": seats} for seats in "123"]


def test_another_model_of_the_same_make_is_not_joined():
    table = "<table><tr><th>Model<th>Price<tr><td>Aster Pro<td>$30<tr><td>Birch 2<td>$20</table>"
    assert field(table + sections("<p>One.</p>", "<p>Two.</p>"), "attributes") == [{}, {}]


def test_a_tables_items_take_the_sections_that_repeat_them():
    fuller = """<h2>Birch – best for walkers</h2><img src=b.jpg><p>An easy walk.</p><p>Hut: No</p>
        <h2>Aster</h2><p>A steep climb.</p><p>Hut: Yes</p><h2>Safety</h2><p>Take a map.</p>"""
    aster, birch = read(f"<table>{HEAD}{ASTER}{BIRCH}</table>{fuller}")
    assert (aster.description, aster.attributes) == ("A steep climb.", BOTH[0] | {"Hut": "Yes"})
    assert (birch.award, birch.image) == ("best for walkers", "https://example.com/guides/b.jpg")
