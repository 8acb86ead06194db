import pytest

from topkcrawler.errors import LimitError
from topkcrawler.page.document import Page
from topkcrawler.page.text import visible_text
from topkcrawler.page.walk import read_blocks
from topkcrawler.page.zones import Zone, zones_of

LINKED = "<link rel=stylesheet href=site.css>"
KEYED = "<p><span class=key>0</span>A"
TEXTS = {
    "inline tags": ("<p>We<b>ther</b>\n <a href=x>Law</a><div>B</div>", "Wether Law|B"),
    "breaks": ("<p>A<br>B</p><h2>C<br>D</h2><table><tr><td>E<br>F</table>", "A|B|C D|E F"),
    "a layout cell": ("<table><tr><td>" + "A<br>" * 6, "A|A|A|A|A|A"),
    "parts of a heading": ("<h2><div>1</div><div>A</div></h2>", "1 A"),
    "a number in a span": ("<h2><span>1</span>Ash</h2>", "1 Ash"),
    "display": ("<span style='display:block'>A</span>B<div style='display:inline'>C</div>", "A|BC"),
    "pre": ("<pre>\n1. <b>A</b>\n\n2. B\r\n</pre><p style='white-space:pre-line'>C\nD", "1. A|2. B|C|D"),
    "no text": ("<p>A<script>x</script><svg><title>x</title></svg><template>x</template>B", "AB"),
    "hidden": ("<p hidden>x<p style='DISPLAY: none !important'>x<p style='visibility:hidden'>x<p>A", "A"),
    "off screen": ("<p>A<i class=sr-only>x</i><i style='position:absolute;left:-9999px'>x</i>", "A"),
    "dialogs": ("<dialog>x</dialog><dialog open>A</dialog><div popover>x</div>", "A"),
    "shown by a click": (
        "<div class=slide style='display:none'>A</div><div role=tabpanel hidden>B</div>"
        "<div id=show-more hidden>C</div><details><summary>D</summary>E</details><p hidden=until-found>F",
        "A|B|C|D|E|F",
    ),
    "shown by a button": ("<ol><li>A<li hidden>B</ol><button>Show 9 more</button>", "A|B|Show 9 more"),
    "a rule": ("<style>/* } */ .x, p .key { color: red; display: none }</style>" + KEYED, "A"),
    "a rule for an id": ("<style>#old{display:none}</style><p id=old>x<p>A", "A"),
    "a rule for elsewhere": ("<style>td .key, b.key, .key:hover{display:none}</style>" + KEYED, "0 A"),
    "a rule for phones": ("<style>@media (max-width:9em){b{top:0}.key{display:none}}</style>" + KEYED, "0 A"),
    "a rule for print": ("<style media=print>.key{display:none}</style>" + KEYED, "0 A"),
    "an undone rule": ("<style>.key{display:none}p .key{display:inline}</style>" + KEYED, "0 A"),
    "further sheets": (f"{LINKED}<style>.key{{display:none}}</style>{KEYED}<div class=key><h2>B", "A|B"),
}
MARKERS = {
    "<ol><li>A<li>B": [1, 2],
    "<ol start=' 7th'><li>A<li value=3>B<li>C": [7, 3, 4],
    "<ol reversed><li>A<li hidden>x<div><li>B</div><li>C": [3, 2, 1],
    "<ol reversed start=10 type=I><li>A<li>B": [10, 9],
    "<ol><li>A<li style='display:none'>x<li>B": [1, 2],
    "<ol><li>A<ul><li>a</ul><li><p>B<p>b": [1, None, 2, None],
    "<ol><li>A<ol><li>a<li>b</ol><li>B": [1, 1, 2, 2],
    "<ol><li></li><li>B</ol>C": [2, None],
    "<h3><ol start=4><li>A</li></ol></h3>": [4],
    "<ul><li value=3>A": [None],
    "<ul style='list-style-type:decimal'><li>A": [1],
    "<ol style='list-style:none'><li>A": [None],
    "<style>.bare{list-style:none}</style><ol class=bare><li>A": [None],
    "<style>li:before{content:counter(n)}</style><ol style='list-style:none'><li>A": [1],
}
MENU = "<nav>" + "<li><a href=/>Home</a>" * 9 + "</nav>"
PROSE = "<p>A broad path climbs through larch woods to a flat top.</p>"


@pytest.mark.parametrize(("html", "wanted"), TEXTS.values(), ids=TEXTS)
def test_blocks_are_the_lines_that_a_reader_sees(html, wanted):
    assert "|".join(block.text for block in Page(html).blocks) == wanted


@pytest.mark.parametrize(("html", "wanted"), MARKERS.items())
def test_items_have_the_numbers_that_a_browser_draws(html, wanted):
    assert [block.marker for block in Page(html).blocks] == wanted


@pytest.mark.parametrize(
    ("html", "size", "bold", "struck"),
    [
        ("<h2>A", 24, True, False),
        ("<div role=heading aria-level=1>A", 32, True, False),
        ("<p style='font-size:15pt'><i style='font-size:150%;font-weight:700'>A", 30, True, False),
        ("<b><i style='font-weight:normal'>A", 16, False, False),
        ("<del><i>A", 16, False, True),
        ("<style>.old{text-decoration:red line-through}</style><i class=old>A", 16, False, True),
    ],
)
def test_a_run_has_its_look(html, size, bold, struck):
    [run] = Page(html).blocks[0].runs
    assert (run.size, run.bold, run.struck) == (size, bold, struck)


def test_a_block_knows_its_place():
    first, second, third = Page("<img src=a><h3><a href=b>I. A</a></h3><p><b>B</b> b<br>C").blocks
    assert (first.level, first.images[0].element.get("src"), first.runs[0].link.get("href")) == (3, "a", "b")
    assert (first.number, second.bold_lead, third.index, third.line) == (None, "B", 2, 1)
    assert first.path != second.path == third.path


@pytest.mark.parametrize(
    ("tag", "names", "zones"),
    [
        ("nav", "", Zone.NAVIGATION),
        ("div", "site-footer__links", Zone.FOOTER),
        ("div", "relatedPosts AD", Zone.RELATED | Zone.ADVERT),
        ("div", "has-sidebar category-social shadow", 0),
        ("body", "sidebar", 0),
    ],
)
def test_names_open_zones(tag, names, zones):
    assert zones_of(tag, names) == zones


def test_furniture_is_skimmed_unless_the_whole_page_is_asked_for():
    page = Page(MENU + PROSE)
    assert [block.zones & Zone.BOILERPLATE for block in page.blocks] == [Zone.NAVIGATION] * 3 + [0]
    assert len(page.whole.blocks) == 10
    assert page.whole.root is page.root
    assert page.whole.whole is page.whole


@pytest.mark.parametrize(
    ("html", "count"),
    [
        (f"{PROSE}<div class=menu>{PROSE * 9}</div>", 10),
        (f"<div id=nav><h1>Peaks</h1>{PROSE * 5}</div>{PROSE * 20}", 26),
    ],
    ids=["most of the text", "the headline"],
)
def test_content_that_is_named_like_furniture_is_read(html, count):
    assert len(Page(html).blocks) == count


def test_too_many_lines_are_refused(monkeypatch):
    monkeypatch.setattr(read_blocks, "MAX_BLOCKS", 5)
    assert len(Page("<pre>" + "A\n" * 5).blocks) == 5
    with pytest.raises(LimitError, match="5 lines"):
        Page("<pre>" + "A\n" * 6).blocks  # noqa: B018


@pytest.mark.parametrize(
    ("text", "seen"),
    [
        (" A  b\xa0\n c ", "A b c"),
        ("We\xadth\u200ber \ue001", "Wether"),
        ("می\u200cروم", "می\u200cروم"),
        ("Cafe\u0301", "Caf\xe9"),
    ],
)
def test_text_is_what_is_drawn(text, seen):
    assert visible_text(text) == seen
