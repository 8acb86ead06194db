import pytest

from tests.content.marked import field, sections

BLANK = "data:image/gif;base64,R0lGOD"


def files(page):
    return [url and url.removeprefix("https://example.com/guides/") for url in field(page, "image")]


@pytest.mark.parametrize(
    "image",
    [
        "<img src='a.jpg'>",
        f"<img src='{BLANK}' data-src='a.jpg'>",
        "<img src='tiny.jpg' data-lazy-src='a.jpg'>",
        "<img src='/img/blank.gif' data-original='a.jpg'>",
        "<img src='/img/placeholder.png' srcset='small.jpg 480w, a.jpg 960w'>",
        "<img data-srcset='a.jpg 2x,small.jpg 1x'>",
        f"<img src='{BLANK}'><noscript><img src='a.jpg'></noscript>",
        f"<picture><source data-srcset='a.jpg'><img src='{BLANK}'></picture>",
        "<img src='count.gif' width=1 height=1><img src='star.png' width=16><img src='a.jpg'>",
        "<img src='hid.jpg' style='display:none'><img src='hid2.jpg' hidden><img src='a.jpg'>",
        "<img src='/favicon-32.png'><img src='/i/red-arrow-up.png'><img src='a.jpg'>",
        "<div style='background-image:url(a.jpg)'></div>",
        "<amp-img src='a.jpg'></amp-img>",
        "<div class='image__box__hQ1Ad'><img src='a.jpg'></div>",
        "<figure><img src='a.jpg'><figcaption>A view.</figcaption></figure>",
    ],
)
def test_the_file_that_a_browser_shows(image):
    assert files(sections(f"{image}<p>Light.</p>", "<p>Cheap.</p>")) == ["a.jpg", None]


@pytest.mark.parametrize(
    "item",
    [
        "<h2 item>Name</h2>{}<p>Text.</p>",
        "<h2 item>Name</h2><p>Text.</p>{}",
        "{}<h2 item>Name</h2><p>Text.</p>",
        "<figure>{}<figcaption>Credit</figcaption></figure><h2 item>Name</h2><p>Text.</p>",
        "<h2 item>Name</h2><p>Text.</p><figure>{}<figcaption>Credit</figcaption></figure>",
        "<div>{}<h2 item>Name</h2><p>Text.</p></div>",
        "<div><h2 item>Name</h2><p>Text.</p>{}</div>",
        "<table><tr><td>{}<td><h2 item>Name</h2><p>Text.</p></table>",
    ],
)
@pytest.mark.parametrize("end", ["", "<h2>The end</h2>"])
def test_pictures_above_or_below_go_to_their_own_item(item, end):
    images = ["<img src=a.jpg>", "<img src=b.jpg>", "", "<img src=d.jpg>"]
    page = "<main><h1>Best</h1>" + "".join(map(item.format, images)) + f"{end}</main>"
    assert files(page) == ["a.jpg", "b.jpg", None, "d.jpg"]


def test_the_articles_own_picture_is_not_the_first_items():
    page = "<h1>Best</h1><img src=hero.jpg>" + sections("<p>One.</p>", "<img src=b.jpg><p>Two.</p>")
    assert files(page) == [None, "b.jpg"]


def test_a_badge_on_every_item_is_passed_over():
    bodies = (f"<img src=badge.png><img src={n}.jpg><p>Text.</p>" for n in range(3))
    assert files(sections(*bodies)) == ["0.jpg", "1.jpg", "2.jpg"]


@pytest.mark.parametrize("item", ["{}<h2 item>Name</h2><p>Text.</p>", "<h2 item>Name</h2><p>Text.</p>{}"])
def test_pictures_at_both_ends_are_told_apart_by_their_markup(item):
    other = "<img class=wide src=other.jpg>"
    items = "".join(item.format(f"<img class=photo-{n} src={n}.jpg>") for n in range(3))
    page = f"<h1>Best</h1>{items}{other}" if item[0] == "{" else f"<h1>Best</h1>{other}{items}"
    assert files(page) == ["0.jpg", "1.jpg", "2.jpg"]


def test_a_picture_goes_to_the_item_that_it_names():
    page = sections(
        "<p>One.</p><img src=big-birch.jpg>", "<p>Two.</p><img src=c.jpg alt='A cedar'>", "<p>Three.</p>"
    )
    assert files(page) == [None, "big-birch.jpg", "c.jpg"]
