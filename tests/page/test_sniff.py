import pytest
from hypothesis import given
from hypothesis import strategies as st

from topkcrawler.page.sniff import PageTitles, sniff_titles
from topkcrawler.page.text import visible_text
from topkcrawler.page.tree import parse


def sniff(html):
    return sniff_titles(html.encode())


@pytest.mark.parametrize(
    "html",
    [
        "<title>5 Best Teas</title>",
        "<TITLE lang=en data-x='a>b'>\n 5  Best\tTeas </TITLE >",
        "<title>5&nbsp;Best&#32;Te&shy;as</title>",
        "<svg><title>Logo</title></svg><h1>Tea</h1><p>Text</p><title>5 Best Teas</title>",
        "<svg><svg></svg><title>Logo</title></svg><title>5 Best Teas</title>",
        "<svg/><title>5 Best Teas</title>",
        "<!-- <title>Old</title> --><title>5 Best Teas</title>",
        "<!--><title>5 Best Teas</title><!-- -->",
        "<script>write('<title>No</title></scripts>')</script><title>5 Best Teas</title>",
        "<style>/* <title>No</title> */</style><title>5 Best Teas</title>",
        "<template><title>No</title></template><title>5 Best Teas</title>",
        '<meta content="On the <iframe> tag"><title>5 Best Teas</title>',
        '<meta content="a key="><title>5 Best Teas</title>',
        "<title-bar>No</title-bar><title>5 Best Teas</title><title>Second</title>",
        "<title>5 Best Teas",
        pytest.param("<p>text</p>" * 20_000 + "<title>5 Best Teas</title>", id="late"),
    ],
)
def test_title(html):
    assert sniff(html).title == "5 Best Teas"


def test_tags_in_a_title_are_text():
    assert sniff("<title>30 Years of <br> Tags <!-- x</title><h1>Tags</h1>") == (
        "30 Years of <br> Tags <!-- x",
        "",
        "Tags",
    )


@pytest.mark.parametrize(
    "html",
    [
        '<meta property="og:title" content="Tom\'s 5 > 4">',
        '<meta content="Tom\'s 5 > 4" property="og:title"/>',
        "<META NAME=og:title\nCONTENT = 'Tom&#39;s 5 &gt; 4'>",
        '<meta property="og:title:alt" content="No"><meta property="og:title" content="Tom\'s 5 > 4">',
        '<meta name="x" content="og:title"><meta property="og:title" content="Tom\'s 5 > 4">',
        '<meta property="og:title" content=""><meta property="og:title" content="Tom\'s 5 > 4">',
    ],
)
def test_og_title(html):
    assert sniff(html).og_title == "Tom's 5 > 4"


@pytest.mark.parametrize(
    "html",
    [
        "<h1>5 Best Teas</h1><h1>Second</h1>",
        '<H1 title="a > b"><span>5</span> B<b>est</b><br>Teas</H1>',
        "<h1><div>5 Best</div><div>Teas</div></h1>",
        "<h1>5 <!-- -->Best Teas<svg><title>Link</title></svg><style>a{}</style></h1>",
        '<h1><span class="sr-only">Article: <span>new</span> </span>5 Best Teas</h1>',
        '<h1><img alt="Logo"></h1><h1>5 Best Teas</h1>',
        '<h1><a href="/">Tea Times</a></h1><h1>5 Best Teas</h1>',
        '<h1 class="site-title">Tea Times</h1><h1 class="entry-title">5 Best Teas</h1>',
        '<h1 hidden>No</h1><h1 style="display: none">No</h1><h1>5 Best Teas</h1>',
        "<noscript><h1>Turn scripts on</h1></noscript><h1>5 Best Teas</h1>",
        "<textarea><h1>No</h1></textarea><h1>5 Best Teas</h1>",
        '<div data-template="<p><h1>No</h1>"></div><h1>5 Best Teas</h1>',
        '<template shadowrootmode="open"><h1>5 Best Teas</h1></template>',
        "<h1>5 Best Teas</h2><p>Text</p>",
        "<h1>5 Best Teas",
    ],
)
def test_h1(html):
    assert sniff(html).h1 == "5 Best Teas"


@pytest.mark.parametrize(
    "piece",
    ["<", "<h1 ", "<h1>", "<meta ", '<h1 a="', "<!--", "<title>", "<script ", "<h1><b>", "&#1", "<svg>"],
)
def test_endless_broken_markup_gives_titles_of_bounded_length(piece):
    assert max(map(len, sniff(piece * 50_000))) <= 1000


def test_a_huge_character_reference_is_no_error():
    assert sniff(f"<title>5 Teas &#{'9' * 9000};</title>").title.startswith("5 Teas")


@given(st.binary())
def test_any_bytes_give_titles(body):
    assert isinstance(sniff_titles(b"<h1>" + body), PageTitles)


PIECES = [
    "<title>Top &amp; <b></title>",
    "<TITLE a='>'>Ten</TITLE>",
    "<h1>One <i>two</i></h1>",
    '<h1 id="a>b">Three&hellip;</h1>',
    "<h1> </h1>",
    "<svg><title>Icon</title></svg>",
    "<script>'<h1>Code</h1><title>Code</title><!--'</script>",
    "<style><h1>Style</h1></style>",
    "<!-- <h1>Old</h1><script> -- -->",
    "<textarea><title>Typed</title></textarea>",
    '<p title="<h1>Hint</h1>">a < b</p>',
    '<div>It\'s "text"</div>',
]


@given(st.lists(st.sampled_from(PIECES), max_size=8))
def test_it_agrees_with_the_parsed_tree(pieces):
    utf8 = "".join(["<body>", *pieces]).encode()
    root = parse(utf8)

    def first(path):
        return next(filter(None, (visible_text("".join(found.itertext())) for found in root.xpath(path))), "")

    assert sniff_titles(utf8) == (first("//title[not(ancestor::svg)]"), "", first("//h1"))
