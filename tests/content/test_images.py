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
