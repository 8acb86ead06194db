import pytest

from topkcrawler.page.document import Page


def root(inner, light=""):
    return f"<x-card><template shadowrootmode=open>{inner}</template>{light}</x-card>"


PAGES = {
    "a shadow root": root("<p>A</p><p>B</p>", "<p>x</p>") + "<template><p>x</p></template><p>C",
    "slots": root(
        "<h2><slot name=n>x</slot></h2><p><slot></slot></p><p><slot name=m>C</slot></p>", "B<i slot=n>A</i>"
    ),
    "roots within roots": root("<p>A</p>" + root("<p><slot></slot></p><p>C</p>", "<slot></slot>"), "B"),
    "a root's own styles": root(
        "<style>.a{display:none}</style><p class=a>x<p>A</p><slot></slot>", "<p class=a>B</p>"
    )
    + "<p class=a>C",
    "React's parts": "<p>A</p><!--$?--><template id=B:0></template>"
    "Wait<p>x</p><!--$--><p>x</p><!--/$--><!--/$-->"
    "<p>C</p><div hidden id=S:0><p>B</p></div>",
    "parts of parts": "<!--$?--><template id=B:0></template>x<!--/$--><p>C</p>"
    "<div hidden id=S:0><p>A</p><template id=P:1></template></div><div hidden id=S:1><p>B</p></div>",
    "a table's rows": "<table><tr><td>A</td></tr><template id=P:1></template><tr><td>C</td></tr></table>"
    "<table hidden><tbody id=S:1><tr><td>B</td></tr></tbody></table>",
    "a script's part": "<p>A</p><div id=slot>Wait</div><p>C</p><template id=late><p>B</p></template>"
    "<script>$('#slot').replaceWith($('#late').contents())</script>",
    "a dialog that a script opens": "<p>A</p><p id=p>B</p><p>C</p><div hidden id=d><p>x</p></div>"
    "<script>on('p', () => show('d'))</script>",
}


@pytest.mark.parametrize("html", PAGES.values(), ids=PAGES)
def test_text_stands_where_a_browser_shows_it(html):
    assert [block.text for block in Page(html).blocks] == ["A", "B", "C"]


@pytest.mark.parametrize(("masked", "text"), [("10715072", "a@b"), ("zz", "[hidden]"), ("1010", "[hidden]")])
def test_masked_text_is_restored(masked, text):
    [block] = Page(f"<p>At <a href=/cdn-cgi/l/email-protection data-cfemail={masked}>[hidden]</a>.").blocks
    assert block.text == f"At {text}."
    assert any(run.link is not None for run in block.runs) == (text == "[hidden]")


def test_a_shadow_root_as_chromium_saves_it_is_drawn():
    page = Page("<x-card><template shadowmode=open><h1>Ash</h1></template></x-card>")
    assert [block.text for block in page.blocks] == ["Ash"]
    assert "Ash" in page.titles
