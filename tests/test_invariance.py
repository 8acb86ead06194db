"""What must hold of `extract()` for any page, and what must not change its answer."""

import re
from functools import cache

from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from tests.cases.layouts import FRAME, LAYOUTS, PEAKS, TITLE
from topkcrawler import extract

URL = "https://example.com/peaks"
seeded = settings(max_examples=100, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))

TAGS = "h1 h2 h3 p div span b a ol ul li dl dt dd table tr th td br img pre nav svg sup del style script"
ATTRIBUTES = [
    *("", "", " hidden", " reversed", " start=-3", " value=99999999999", " colspan=0", " rowspan=9999", "/"),
    *(" href='http://['", " href=#a", " src=a.jpg", " role=heading", " role=listitem", " class=menu"),
    " style='font-size:0;display:block'",
]
TEXTS = ["1. ", "#2 ", "③", "IV. ", "Price: $9", "Harrow Pike", "\n", "&#0;", "<!--", ".menu{display:none}"]
fragments = st.one_of(
    st.builds("<{}{}>".format, st.sampled_from(TAGS.split()), st.sampled_from(ATTRIBUTES)),
    st.builds("</{}>".format, st.sampled_from(TAGS.split())),
    st.sampled_from(TEXTS),
    st.text(max_size=6),
)
layouts = st.sampled_from(sorted(LAYOUTS))


def framed(body, charset="utf-8"):
    return FRAME.format(title=TITLE, body=body, charset=charset)


def answer(html):
    record = extract(html, URL)
    return record and (record.k, record.ordering, record.columns, record.items)


@cache
def usual_answer(layout):
    found = answer(framed(LAYOUTS[layout].body))
    assert found, f"The layout {layout} gives no list, so nothing can be compared."
    return found


def assert_in_order(record):
    ranks = [item.rank for item in record.items] if record else []
    assert ranks == sorted(ranks)


@seeded
@given(st.lists(fragments, max_size=60))
def test_no_markup_raises(parts):
    assert_in_order(extract(framed("".join(parts)), URL))


@seeded
@given(st.binary(max_size=200), st.booleans())
def test_no_bytes_raise(junk, has_title):
    assert_in_order(extract(f"<title>{TITLE}</title>".encode() * has_title + junk, URL))


@seeded
@example(min(LAYOUTS), [])
@given(layouts, st.lists(st.tuples(st.integers(0, 9999), st.integers(0, 30), fragments), max_size=5))
def test_no_damaged_list_raises(layout, edits):
    body = LAYOUTS[layout].body
    for place, length, fragment in edits:
        place %= len(body) + 1
        body = body[:place] + fragment + body[place + length :]
    assert_in_order(record := extract(framed(body), URL))
    assert record or edits


@seeded
@example([5, 4, 3, 2, 1], "<h2>{}. {}</h2><p>{}")
@given(
    st.lists(st.integers(0, 7), min_size=5, max_size=5),
    st.sampled_from(
        ["<h2>{}. {}</h2><p>{}", "<ol><li value={}><b>{}</b><p>{}</ol>", "<p>{}<h3>{}</h3><p>{}"]
    ),
)
def test_ranks_never_go_backwards(numbers, item):
    body = "".join(item.format(n, name, text) for n, (name, _, text) in zip(numbers, PEAKS, strict=True))
    assert_in_order(record := extract(framed(body), URL))
    assert record or numbers != [5, 4, 3, 2, 1]


@seeded
@given(layouts, st.lists(st.sampled_from(["div", "section", "div class=inner", "page-part"]), max_size=4))
def test_neutral_wrappers_change_nothing(layout, wrappers):
    html = framed(LAYOUTS[layout].body)
    for wrapper in wrappers:
        html = html.replace("<body>", f"<body><!-- wrapper --><{wrapper}>")
        html = html.replace("</body>", f"</{wrapper.split()[0]}></body>")
    assert answer(html) == usual_answer(layout)


@seeded
@given(layouts.filter(lambda name: "<pre" not in LAYOUTS[name].body), st.sampled_from(["", "\r\n\t  "]))
def test_minifying_or_indenting_changes_nothing(layout, space):
    html = re.sub(
        r"\s*(</?(?:p|div|h\d|li|ol|ul|tr|td|th)>)\s*", rf"{space}\1{space}", framed(LAYOUTS[layout].body)
    )
    assert answer(html) == usual_answer(layout)


@seeded
@given(layouts, st.sampled_from(["utf-8-sig", "utf-16", "windows-1252", "koi8-r", "gb18030", "ascii"]))
def test_the_encoding_changes_nothing(layout, encoding):
    html = framed(LAYOUTS[layout].body, encoding).encode(encoding, "xmlcharrefreplace")
    assert answer(html) == usual_answer(layout)
