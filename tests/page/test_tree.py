import pytest
from lxml import etree

from topkcrawler.errors import LimitError
from topkcrawler.page.tree import MAX_DEPTH, MAX_TAGS, parse

MENDED = {
    "<h2>A</h3>b<p>c": "<h2>A</h2>b<p>c</p>",
    "<h2>A<div>b</div><h2>C</h2>": "<h2>A</h2><div>b</div><h2>C</h2>",
    "<h2><a href=/a/>A<p>b<h2>C</h2>": '<h2><a href="/a/">A</a></h2><p>b</p><h2>C</h2>',
    "<h2><p>A</p></h2><p>b": "<h2><p>A</p></h2><p>b</p>",
    "<h2><div>A</h2><p>b": "<h2><div>A</div></h2><p>b</p>",
    "<ol><li><b>A<li><i>B</ol>c": "<ol><li><b>A</b></li><li><i>B</i></li></ol>c",
    "<ol><li><div>A</li><li>B</li></ol>c": "<ol><li><div>A</div></li><li>B</li></ol>c",
    "<ol><li><b>A<li>B<ul><li>c</ul></ol>": "<ol><li><b>A</b></li><li>B<ul><li>c</li></ul></li></ol>",
    "<dl><dt><b>A<dd>b<dt>C</dl>": "<dl><dt><b>A</b></dt><dd>b</dd><dt>C</dt></dl>",
    "<table><tr><td><em>A<tr><td>B</table>": "<table><tr><td><em>A</em></td></tr><tr><td>B</td></tr></table>",
    "<table><td>A</tr><td>B</table>": "<table><tr><td>A</td></tr><tr><td>B</td></tr></table>",
    "<div><svg><path/><g><h2>A</h2></div>": "<div><svg><path/><g/></svg><h2>A</h2></div>",
    "<p><em>A<p>B": "<p><em>A</em></p><p>B</p>",
    "<h2>A<div>b</div><p>c": "<h2>A</h2><div>b</div><p>c</p>",
    "<p>A</br>B": "<p>A<br/>B</p>",
    "<p>A</p></body></html><p>B": "<p>A</p><p>B</p>",
    "<h2>A</h3><script>'<li>'</script><!--<p>--><p title='>'>b": (
        "<h2>A</h2><script>'&lt;li&gt;'</script><p title=\"&gt;\">b</p>"
    ),
}


@pytest.mark.parametrize(("markup", "wanted"), MENDED.items(), ids=range(len(MENDED)))
def test_broken_markup_is_closed_where_its_author_meant(markup, wanted):
    assert etree.tostring(parse(markup.encode()).find("body")).decode() == f"<body>{wanted}</body>"


def test_the_depth_limit_is_exact():
    within = b"<div>" * (MAX_DEPTH - 2) + b"deep"
    assert "".join(parse(within).itertext()) == "deep"
    for markup in (b"<div>" + within, within * 9, b"<h2>A</h3>" + within * 9):
        with pytest.raises(LimitError, match="2,000 deep"):
            parse(markup)


def test_unclosed_items_do_not_count_as_depth():
    assert len(parse(b"<ol>" + b"<li><b>A" * MAX_DEPTH).findall("body/ol/li")) == MAX_DEPTH


def test_too_many_tags_are_refused():
    with pytest.raises(LimitError, match="800,000 tags"):
        parse(b"<br>" * (MAX_TAGS + 1))


def test_a_tag_with_endless_attributes_is_refused():
    assert len(parse(b"<p title='" + b"a " * 600_000 + b"'>").find("body")) == 1
    with pytest.raises(LimitError, match="1,000 in one tag"):
        parse(b"<p " + b"a " * 600_000 + b">")


def test_a_long_page_of_tags_with_many_attributes_is_read():
    """A search for endless attributes that could backtrack would never end here."""
    assert len(parse((b"<p" + b' a="1"' * 60 + b">") * 3000).find("body")) == 3000
