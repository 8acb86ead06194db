"""Text that CSS hides, raises or sets apart, as a reader at a desktop browser gets to see it."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from topkcrawler.page.css.rules import holds_on_desktop
from topkcrawler.page.css.selectors import Matcher
from topkcrawler.page.document import Page
from topkcrawler.page.lines import line_of

LINKED = "<link rel=stylesheet href=site.css>"
MUCH = "<h2>x</h2><p>" + "x " * 100


def shown(html):
    return "|".join(line_of(block).text for block in Page(html).blocks)


@pytest.mark.parametrize(
    ("query", "holds"),
    [
        ("(min-width:600px)", True),
        ("only screen and (min-width: 48em) and (max-width: 100rem)", True),
        ("screen and (max-width: 767.98px)", False),
        ("(min-width: 1800px)", False),
        ("print, (width >= 40em)", True),
        ("(300px < width <= 900px)", False),
        ("not all and (min-width: 640px)", False),
        ("not print", True),
        ("(hover: none) or (orientation: landscape)", True),
        ("(prefers-color-scheme: dark)", False),
        ("(min-width: calc(1px + 2px))", False),
    ],
)
def test_a_media_query_is_asked_of_a_desktop(query, holds):
    assert holds_on_desktop(query) is holds


@pytest.mark.parametrize(
    "style",
    [
        "position:absolute;width:1px;height:1px;overflow:hidden",
        "position:absolute;clip:rect(1px, 1px, 1px, 1px)",
        "clip-path:inset(50%)",
        "position:absolute;top:-10000px",
        "position:absolute;left:-999em",
        "display:inline-block;text-indent:-9999px",
        "font-size:0",
        "opacity:0",
        "display:/* gone */none !important;display:inline",
    ],
)
def test_clipped_and_off_screen_text_is_hidden(style):
    assert shown(f"<p>A<span style='{style}'>x</span>") == "A"


HIDING = {
    "on wide screens": "<style>@media (min-width:600px){.a{display:none}}</style><p class=a>x",
    "but on phones": f"{LINKED}<style>.a{{display:none}}@media (max-width:9em){{.a{{display:block}}}}</style>"
    f"<div class=a>{MUCH}</div>",
    "by a media attribute": "<style media='(min-width:600px)'>.a{display:none}</style><p class=a>x",
    "in a layer": "<style>@layer base{@supports (top:0){.a{display:none}}}</style><p class=a>x",
    "after other at-rules": "<style>@import 'a';@font-face{top:0}"
    "@keyframes k{to{top:0}}.a{display:none}</style>"
    "<p class=a>x",
    "by the more specific rule": "<style>div>p.a{display:none}.a{display:block}</style>"
    "<div><p class=a>x</div>",
    "by its tag": "<style>.a+p small:first-child{display:none}</style><hr class=a><p><small>x</small>",
    "until the mouse comes": "<style>.a{display:none}p:hover .a{display:block}</style><p><i class=a>x</i>",
    "clipped by a rule": "<style>.a{position:absolute;clip:rect(0 0 0 0)}</style><p><i class=a>x</i>",
    "by Tailwind": "<p class='block md:hidden'>x",
    "by Bootstrap": "<p class='d-sm-block d-lg-none'>x",
}


@pytest.mark.parametrize("html", HIDING.values(), ids=HIDING)
def test_a_sheet_hides(html):
    assert shown(html + "<p>A") == "A"


SHOWING = {
    "on wide screens": "<style>.a{display:none}@media (min-width:600px){.a{display:block}}</style>"
    "<p class=a>A",
    "by its own style": "<style>.a{display:none}</style><p class=a style='display:block'>A",
    "by a script's class": "<style>.a{display:none}.a.open{display:block}</style><p class=a>A",
    "beside a pseudo-element": "<style>.a::after,.a:before{display:none}</style><p class=a>A",
    "while the page loads": "<style>body{visibility:hidden}</style><p>A",
    "as it fades in": "<p><span style='opacity:0;transform:translateY(9px)'>A</span>",
    "by Tailwind": "<p class='sm:hidden lg:block'>A",
    "as a closed panel": "<h2><button aria-expanded=false>A</button></h2><div hidden><p>B</div>",
    "as a panel under a card's head": "<div onclick=f()><h3>A</h3></div><div style='display:none'>B</div>",
}


@pytest.mark.parametrize("html", SHOWING.values(), ids=SHOWING)
def test_text_is_shown(html):
    assert shown(html) == ("A|B" if ">B" in html else "A")


def test_a_menu_under_its_button_is_no_panel():
    assert shown("<button aria-expanded=false>A</button><div hidden><a href=/>x</a></div>") == "A"


@pytest.mark.parametrize(
    ("html", "wanted"),
    [
        ("<a style='display:flex;flex-direction:column'><i>Ash</i><i>drama</i></a>", "Ash|drama"),
        ("<a class='flex flex-col'><i>Ash</i><i>drama</i></a>", "Ash|drama"),
        ("<style>a{display:grid}</style><a><i>Ash</i><i>drama</i></a>", "Ash|drama"),
        ("<style>a i{display:block}</style><a><i>Ash</i><i>drama</i></a>", "Ash|drama"),
        ("<p class=flex><i>Ash Lane</i><i>a drama of village life</i>", "Ash Lane|a drama of village life"),
        ("<p class=flex><b>Born:</b><i>in a village near the coast</i>", "Born: in a village near the coast"),
        ("<p class=flex><b>From</b><i>$</i><i>45</i><i>.99</i>a month", "From $45.99 a month"),
        ("<p>See <a class=inline-flex><i>Ash</i><i>here</i></a>.", "See Ash here."),
        (f"{LINKED}<p><i class=a>Ash Lane</i><i class=b>Drama</i>", "Ash Lane Drama"),
        (
            f"{LINKED}<p><i class=a>T</i><i class=b>HE</i> <i class=a>Mac</i><i class=a>Book</i>",
            "THE MacBook",
        ),
    ],
)
def test_boxes_set_text_apart(html, wanted):
    assert shown(html) == wanted


@pytest.mark.parametrize(
    ("html", "wanted"),
    [
        ("£45<span style='vertical-align:super'>99</span>", "£45.99"),
        ("<sup>$</sup>1,045<sup>99</sup>", "$1,045.99"),
        ("<style>.c{position:relative;top:-.5em;font-size:60%}</style>£45<span class=c>99</span>", "£45.99"),
        ("<i>$</i><i>45</i><i class=price-fraction>99</i>", "$45.99"),
        ("<p class=flex><i>$45</i><small>99</small>", "$45.99"),
        ("1.045<sup>99</sup> €", "1.045,99 €"),
        ("45€<sup>99</sup>", "45.99€"),
        ("$45.<sup>99</sup>", "$45.99"),
        ("<i>$1</i><i>29</i>", "$129"),
        ("$45<sup><a href=#n>12</a></sup>", "$45"),
        ("In 1945<sup>12</sup>", "In 1945"),
    ],
)
def test_raised_cents_get_their_point(html, wanted):
    assert shown(html) == wanted


@pytest.mark.parametrize(
    "html",
    [
        "<div style=\"background:#fff url('A;b.jpg') no-repeat\"></div>",
        "<style>.a{background-image:url(A;b.jpg)}</style><figure class=a></figure>",
        "<a data-bg='A;b.jpg'></a>",
        "<div style='background-image:linear-gradient(red,blue),url(\"A;b.jpg\")'>",
    ],
)
def test_a_background_is_a_picture(html):
    assert [image.background for image in Page(html + "<p>A").blocks[0].images] == ["A;b.jpg"]


SELECTED = "<div class='a b'><p lang=en-GB>1</p><p>2<b></b></p><h3>3</h3><p id=z>4</p></div><p>5</p>"


@pytest.mark.parametrize(
    ("selector", "left"),
    [
        (".a p", "3|5"),
        ("body > p", "1|2|3|4"),
        ("h3 + p, h3 ~ h3", "1|2|3|5"),
        ("[lang|=en] ~ p", "1|3|5"),
        ("p:not(#z):not([lang])", "1|3|4"),
        (".a > p:nth-child(even)", "1|3|5"),
        (".a p:nth-last-of-type(-n+2)", "1|3|5"),
        (".a p:first-child, .a p:last-child", "2|3|5"),
        ("p:has(> b)", "1|3|4|5"),
        ("p:has(~ h3)", "3|4|5"),
        ("body:has(#z) :is(.b, .c) h3", "1|2|4|5"),
        ("body:has(#y) p, p:hover, p:unknown", "1|2|3|4|5"),
    ],
)
def test_a_selector_matches_as_in_a_browser(selector, left):
    assert shown(f"<style>{selector}{{display:none}}</style>{SELECTED}") == left


@pytest.mark.parametrize(
    "selector", ["body:has(.open) .r", ".open ~ .r", ".r:has(~ .open)", ".r:nth-last-child(n+999)"]
)
def test_a_selector_s_work_grows_in_step_with_the_page(selector, monkeypatch):
    calls, matches = [], Matcher._matches
    monkeypatch.setattr(Matcher, "_matches", lambda *args: calls.append(1) or matches(*args))
    assert len(Page(f"<style>{selector}{{display:none}}</style>" + "<p class=r>A" * 500).blocks) == 500
    assert 500 <= len(calls) < 20 * 500


@pytest.mark.parametrize(
    "css",
    [
        'a[href="/*"]{color:red}',
        'b::after{content:"} \\" {"}',
        "b{background:url(//a.example/*.png)}",
        "/* it's { */",
        "b{color:red;i{display:block}}",
        "/* } b{color:red} */ i{color:red}",
        "@media print{b{color:red}} @import url(a.css); i{color:red}",
        '@font-face{src:url("a.woff")} b{font-family:"{a}"}',
        'b::after{content:"@font-face{"}',
    ],
)
def test_strings_and_comments_end_where_a_browser_ends_them(css):
    assert shown(f"<style>{css} .a{{display:none}} /* */</style><p class=a>x<p>A") == "A"


@pytest.mark.parametrize(
    ("css", "html", "markers"),
    [
        (
            "h2:before{counter-increment:n;content:counter(n)}",
            "<h2>A</h2><h2 hidden>x</h2><h2>B</h2>",
            [1, 2],
        ),
        (
            "ol{list-style:none}li{counter-increment:n -1}li::before{content:'#' counter(n,upper-roman)}",
            "<ol style='counter-reset:n 11'><li>A<li>B</ol>",
            [10, 9],
        ),
        (
            "ul{counter-reset:n}li{counter-increment:n}li::marker{content:counters(n,'.')}",
            "<ul><li>A<ul><li>a<li>b</ul><li>B</ul><ul><li>C</ul>",
            [1, 1, 2, 2, 1],
        ),
        (
            ".c{counter-increment:n 1}.c i::before{content:counter(n)}",
            "<div class=c><i></i><h2>A</h2></div><div class=c><i></i><h2>B</h2></div>",
            [1, 2],
        ),
        ("h2::before{content:attr(data-n) '.'}", "<h2 data-n=7>A</h2><h2 data-n=new>B</h2>", [7, None]),
        (".two::before{content:'2.'}", "<h2 class=two>A</h2>", [2]),
        ("a::before{counter-increment:n;content:counter(n)}", "<p>A<a>note</a><p>B", [None, None]),
    ],
)
def test_css_draws_numbers(css, html, markers):
    assert [block.marker for block in Page(f"<style>{css}</style>{html}").blocks] == markers


@pytest.mark.parametrize(
    "html",
    [
        "<p>A <i class='material-symbols-outlined'>star</i>",
        "<p>A <mat-icon>launch</mat-icon>",
        "<style>.i{font-family:'Material Icons'}</style><p>A <span class=i>check</span>",
        f"{LINKED}<p>A <span class=link-icon>open_in_new</span>",
    ],
)
def test_an_icon_s_ligature_is_no_text(html):
    assert shown(html) == "A"


def boxed(pieces, tag="div", attributes="style='display:inline-block'"):
    return "".join(f"<{tag} {attributes}>{piece}</{tag}>" for piece in pieces)


@pytest.mark.parametrize(
    ("html", "wanted"),
    [
        (f"<h2>{boxed(map(boxed, ['Paper', 'Kite', 'Company']))}</h2>", "Paper Kite Company"),
        (f"<h2><div>{boxed('Paperweight')}</div><div>{boxed('Kite')}</div></h2>", "Paperweight Kite"),
        (f"<h2>{boxed(['Oak', 'Works'], 'span', 'class=inline-block')}", "Oak Works"),
        (
            f"<style>.word{{display:inline-block}}</style>{boxed(['Oak', 'Co'], 'div', 'class=word')}",
            "Oak Co",
        ),
        (boxed(["Oak Works", "Studio Vell"]), "Oak Works|Studio Vell"),
        (boxed(["Oak", "Vell"], attributes="class='card inline-block'"), "Oak|Vell"),
    ],
)
def test_text_that_is_split_into_inline_blocks_is_one_line(html, wanted):
    assert shown(html) == wanted


PIECES = [*"(){};:,>[|\\' <\x01p", "@media", ".a", "/*", "1e999px", "display:none", "width", "url(", ":not"]
PIECES += [":has(", ":nth-child(", "::before{content:counter(", "counter-reset:"]


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES)).map("".join))
def test_broken_css_costs_at_most_the_element_that_it_styles(css):
    html = f'<style>{css}</style><style>{css}{{display:none}}</style><p class=a style="{css}">x</p><h2>A</h2>'
    assert shown(html).endswith("A")
