import pytest

from tests.content.marked import bullets, field, read, read_with_columns, sections
from topkcrawler.items import Column


@pytest.mark.parametrize(
    "markup",
    [
        "<p>Weight: {}</p><p>Colour: {}</p>",
        "<p><b>Weight:</b> {}<br><b>Colour</b>: {}</p>",
        "<p><b>Weight:</b>{} <b>Colour:</b>{}</p>",
        "<p>Weight: {} | Colour: {}</p>",
        "<p>Weight: {}, Colour: {}</p>",
        "<h3>Specifications</h3><ul><li>Weight: {}<li>Colour: {}</ul>",
        "<ul><li>⚖️ Weight: {}<li>🎨 Colour: {}</ul>",
        "<ul><li>Weight – {}<li>Colour – {}</ul>",
        "<ul><li><span>Weight</span><span>{}</span><li><span>Colour</span><span>{}</span></ul>",
        "<dl><dt>Weight<dd>{}<dt>Colour:<dd>{}</dl>",
        "<dl><div><dt>Weight</dt><dd><p>{}</p></dd></div><div><dt>Colour</dt><dd>{}</dd></div></dl>",
        "<dl><dt>Weight<dd>{}<dt>Size<dd></dd><dt>Colour<dd>{}</dl>",
        "<div><div>Weight</div><div>{}</div><div>Colour</div><div>{}</div></div>",
        "<h4>Weight</h4><p>{}</p><h4>Colour</h4><p>{}</p>",
        "<p>Weight: {}</p><p>Size:</p><p>Colour: {}</p>",
        "<p>Weight: {}</p><p>Size: —</p><p>Colour: {}</p>",
        "<p>Weight: <del>9 kg</del> {}<sup>†</sup></p><p>Colour: <span hidden>x</span>{}</p>",
        "<table><tr><th>Weight<td>{}<tr><th>Colour<td>{}</table>",
        "<table><tr><th colspan=2>Specs<tr><td>Weight<td>{}<tr><td>Size<td><tr><td>Colour<td>{}</table>",
        "<table><tr><th>Feature<th>Value<tr><td>Weight<td>{}<tr><td>Colour<td>{}</table>",
        "<table><tr><th>Weight<th>Colour<tr><td>{}<td>{}</table>",
        "<table><tr><td>Weight:<td>{}<td>Colour:<td>{}</table>",
        "<table><tr><td><b>Weight:</b> {}<td><b>Colour:</b> {}</table>",
        "<aside><p>Weight: {}</p><p>Colour: {}</p></aside>",
        "<div><label>Weight</label><span>{}</span></div><div><label>Colour</label><span>{}</span></div>",
        "<table><tr><td><img src=i.svg><td>Weight<td>{}<tr><td><td>Colour<td>{}</table>",
        "<details><summary>Specs</summary><p>Weight: {}</p><p>Colour: {}</p></details>",
    ],
)
def test_pairs_in_any_markup(markup):
    values = [("1.2 kg", "Red"), ("3 kg", "Dark blue"), ("950 g", "Green")]
    page = sections(*(f"<p>Text on {colour}.</p>" + markup.format(w, colour) for w, colour in values))
    items, columns = read_with_columns(page)
    assert [item.attributes for item in items] == [{"Weight": w, "Colour": c} for w, c in values]
    assert columns == [Column("Weight", "pair"), Column("Colour", "pair")]
    assert items[0].description == "Text on Red."


@pytest.mark.parametrize(
    "markup",
    [
        "<h3>Pros</h3><ul><li>Light<li>{}</ul><h3>Cons</h3><ul><li>Loud</ul>",
        "<h2>Pros</h2><ul><li>Light<li>{}</ul><h2>Cons</h2><ul><li>Loud</ul>",
        "<p><b>Pros:</b></p><p>✅ Light</p><p>✅ {}</p><p><b>Cons:</b></p><p>❌ Loud</p>",
        "<div>Pros</div><div>Light</div><div>{}</div><div>Cons</div><div>Loud</div>",
        "<table><tr><th>Pros<th>Cons<tr><td>Light<td>Loud<tr><td>{}<td></table>",
        "<table><tr><td>Pros<td>Cons<tr><td><ul><li>Light<li>{}</ul><td><ul><li>Loud</ul></table>",
        "<dl><dt>Pros<dd>Light<dd>{}<dt>Cons<dd>Loud</dl>",
    ],
)
def test_pros_and_cons(markup):
    found = field(sections(markup.format("Cheap"), markup.format("Fast")), "attributes")
    assert [pairs["Pros"] for pairs in found] == ["Light; Cheap", "Light; Fast"]
    assert [pairs["Cons"].removeprefix("❌ ") for pairs in found] == ["Loud", "Loud"]


def test_a_figure_over_its_label():
    tile = "<div><p>{}</p><p>Graduates</p></div><div><p>{}</p><p>Tuition</p></div>"
    page = sections(tile.format("64%", "$9,000"), tile.format("71%", "$12,000"))
    assert read(page)[1].attributes == {"Graduates": "71%", "Tuition": "$12,000"}


def test_the_papers_hosted_by():
    page = sections("<p>Hosted by Jo Marsh</p>", "<p>Hosted by <a href='/li'>Li Wen</a></p>")
    assert field(page, "attributes") == [{"Hosted by": "Jo Marsh"}, {"Hosted by": "Li Wen"}]


def test_unlabelled_lines_under_the_names_are_named_by_their_values():
    lines = ("France · 1999", "Japan · 2004", "Brazil · 1987", "Kenya · 2020")
    page = sections(*(f"<div>{line}</div><div>Quite odd, number {n}</div>" for n, line in enumerate(lines)))
    assert read(page)[1].attributes == {"country": "Japan", "year": "2004"}


def test_pairs_at_the_end_of_a_paragraph():
    page = bullets(*(f"<b>{n}</b> – A quiet spot. Open: {n} days | Entry: Free" for n in ("Two", "Six")))
    assert read(page)[1].attributes == {"Open": "Six days", "Entry": "Free"}


def test_a_run_of_specifications_needs_no_other_item():
    page = sections("<ul><li>Lens: 35 mm<li>Sensor: APS-C<li>Weight: 300 g</ul>", "<p>No data.</p>")
    assert field(page, "attributes") == [{"Lens": "35 mm", "Sensor": "APS-C", "Weight": "300 g"}, {}]


def test_a_card_that_is_one_link():
    card = "<a href='/{0}'><h3 item>{0}</h3><p>Weight: {1}</p></a>"
    item = read(card.format("Aster", "1 kg") + card.format("Birch", "2 kg"))[1]
    assert (item.url, item.attributes) == ("https://example.com/Birch", {"Weight": "2 kg"})


def test_a_missing_value_is_not_taken_from_a_neighbour():
    page = sections("<p>Weight: 1 kg</p>", "<p>Unknown weight.</p>", "<p>weight: 3 kg</p><p>Lid: Glass</p>")
    assert field(page, "attributes") == [{"Weight": "1 kg"}, {}, {"Weight": "3 kg", "Lid": "Glass"}]


def test_a_label_without_a_value_does_not_take_the_next_sentence():
    page = sections("<p>Rating: 4/5</p>", "<p>Rating:</p><p>It is fine.</p>", "<p>Rating: 3/5</p>")
    assert (read(page)[1].attributes, read(page)[1].description) == ({}, "It is fine.")


def test_values_keep_their_colons():
    body = "<p>Open: 10:30–17:00</p><p>Site: https://example.org/a</p><p>Ratio: 16:9</p>"
    assert read(sections(body, body))[0].attributes == {
        "Open": "10:30–17:00",
        "Site": "https://example.org/a",
        "Ratio": "16:9",
    }


@pytest.mark.parametrize(
    "bodies",
    [
        ("<p>One thing stood out: the lid.</p>", "<p>The catch: it leaks.</p>"),
        ("<p>Read more: <a href='/a'>Lids</a></p>", "<p>Read more: <a href='/b'>Jugs</a></p>"),
        ("<p>Photo: Jo Marsh</p>", "<p>Photo: Li Wen</p>"),
        ("<p>It opens at 10:30 daily.</p>", "<p>It opens at 10:45 daily.</p>"),
        ("<p>Here is why: it is light.</p>", "<p>Here is why: it is cheap.</p>"),
        ("<p>Benefit: Warm.</p><p>Benefit: Dry.</p><p>Benefit: Light.</p>",) * 2,
        ("<div>Best prices</div><div>Retailer</div>",) * 2,
        ("<table><tr><th>Plan<th>Price<tr><td>Solo<td>$5<tr><td>Team<td>$9</table>",) * 2,
    ],
)
def test_no_false_attributes(bodies):
    assert field(sections(*bodies), "attributes") == [{}, {}]


def test_an_items_own_column_of_a_comparison():
    table = "<table><tr><th><th>Rival<th>{}<tr><td>Seats<td>2<td>{}<tr><td>Doors<td>3<td>5</table>"
    page = sections(table.format("Aster", 4), table.format("Birch", 7))
    assert read(page)[1].attributes == {"Seats": "7", "Doors": "5"}


def test_a_label_that_holds_the_item_s_name_is_a_column_all_the_same():
    body = (
        "<p>It boils.</p><h3>Pros of {0}</h3><ul><li>Light<li>Quick</ul><p><b>{0}’s pricing:</b></p><p>$5</p>"
    )
    items = read(sections(body.format("Aster"), body.format("Birch")))
    assert [(item.attributes, item.description) for item in items] == [
        ({"Pros": "Light; Quick", "Pricing": "$5"}, "It boils.")
    ] * 2
