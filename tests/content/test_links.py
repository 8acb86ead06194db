import pytest

from tests.content.marked import field, sections

OWN = "https://example.com/aster"


@pytest.mark.parametrize(
    ("item", "url"),
    [
        ("<h2 item><a href='/aster'>Aster</a></h2>", OWN),
        ("<h2 item><a href=' ../aster\n'>Aster</a></h2>", OWN),
        ("<h2 item><a href='//example.com/aster'>Aster</a></h2>", OWN),
        (
            "<base href='https://shop.example/a/'><h2 item><a href='b'>Aster</a></h2>",
            "https://shop.example/a/b",
        ),
        ("<h2 item><a href='/aster'>Aster</a> Air</h2>", OWN),
        ("<a href='/aster'><h2 item>Aster</h2></a>", OWN),
        ("<h2 item><a href='#aster'>#</a> Aster</h2><p>The <a href='/aster'>Aster</a> is light.</p>", OWN),
        (
            "<h2 item>Aster</h2><p>Unlike <a href='/x'>most</a>.</p><p><a href='/aster'>Visit site</a></p>",
            OWN,
        ),
        (
            "<h2 item>Aster</h2><p>See <a href='https://aster.example/'>this</a>.</p>",
            "https://aster.example/",
        ),
        ("<div><a href='/aster'><img src=a.jpg></a><h2 item>Aster</h2></div>", OWN),
        ("<h2 item>Aster</h2><p>See it now: <a href='/aster'>Acme</a></p>", OWN),
        ("<h2 item>Aster</h2><p>It is light, and sells for <a href='/aster'>$20</a> at most.</p>", OWN),
        ("<h2 item>Aster</h2><p>It is light. <a href='/aster'>Visit its website.</a></p>", OWN),
        ("<h2 item>Aster Kettle Works</h2><p><a href='/aster'>Aster</a> is old.</p>", OWN),
        ("<h2 item>Aster</h2><p><a href='/aster'>The Aster is sold by a shop in Leeds</a></p>", OWN),
        ("<h2 item>Aster</h2><div class=promo><a href='/aster'>Aster</a></div>", OWN),
        ("<h2 item>Aster</h2><p>It is <a href='https://amzn.to/a'>HERE</a></p>", "https://amzn.to/a"),
        ("<h2 item>Aster</h2><p>Its <a href='/aster'>official site</a> says more.</p>", OWN),
        ("<h2 item>Warm the teapot first</h2><p>Use <a href='https://amzn.to/a'>a cosy</a></p>", None),
        ("<h2 item>Aster</h2><p>Download: <a href='/aster.mp3'>Aster</a></p>", None),
        ("<h2 item><a href='#aster'>Aster</a></h2>", None),
        ("<h2 item><a href='/guides/best#aster'>Aster</a></h2>", None),
        ("<h2 item><a href='java\nscript:go()'>Aster</a></h2>", None),
        ("<h2 item><a href='mailto:a@example.com'>Aster</a></h2>", None),
        ("<h2 item><a href='http://[broken'>Aster</a></h2>", None),
        ("<h2 item>Aster</h2><a href='https://social.example/intent/tweet?text=Aster'>Aster</a>", None),
        ("<h2 item>Aster</h2><p>See other <a href='/aster-alternatives'>Aster</a> rivals.</p>", None),
        (
            "<h2 item>Aster</h2><p><a href='https://www.reddit.com/r/tea/comments/1'>Aster</a> split.</p>",
            None,
        ),
        ("<h2 item>Aster</h2><p>It beats the <a href='/birch'>Birch</a> easily.</p>", None),
        ("<div><a href='/big.jpg'><img src=a.jpg></a><h2 item>Aster</h2></div>", None),
    ],
)
def test_an_items_own_link(item, url):
    assert field(f"{item}<h2 item>Birch</h2><p>Cheap.</p>", "url") == [url, None]


def test_a_link_under_every_item_is_no_items_own():
    assert field(sections(*["<p><a href='/shop'>Shop now</a></p>"] * 3), "url") == [None] * 3


def test_words_that_each_item_links_to_a_page_of_its_own():
    page = sections(*(f"<p>Text.</p><p><a href='/{n}'>Demo</a></p>" for n in range(3)))
    assert field(page, "url") == [f"https://example.com/{n}" for n in range(3)]


def test_a_line_that_links_to_the_shop_of_most_items():
    page = sections(
        *(f"<p>Text.</p><p><a href='https://shop.example/{n}'>Acme {n}</a></p>" for n in range(3))
    )
    assert field(page, "url") == [f"https://shop.example/{n}" for n in range(3)]


def test_among_items_without_links_only_one_that_is_plainly_the_item_s_counts():
    bodies = [
        "<p>Try <a href=/aster>Aster</a>.</p>",
        "<p><a href=/demo>Get a demo</a></p>",
        *["<p>Text.</p>"] * 3,
    ]
    page = sections(*bodies) + "<h2 item>Fern</h2><p>Text.</p><h2 item>Gorse</h2><p>Text.</p>"
    assert field(page, "url") == [OWN, *[None] * 6]


def test_a_credit_and_a_pointer_to_more_are_no_description():
    asides = "<p>Image provided by Acme.</p><p>If you want to learn more, see <a href=/r>our reviews</a>.</p>"
    page = sections(f"<p>It is light.</p>{asides}", "<p>It is cheap.</p>")
    assert field(page, "description") == ["It is light.", "It is cheap."]


def test_a_word_of_the_name_is_enough_only_among_items_that_have_links():
    item = "<h2 item>Acme Aster</h2><p>We liked <a href='/aster'>testing the Aster</a> a lot.</p>"
    assert field(f"{item}<h2 item><a href=/b>Birch</a></h2>", "url")[0] == OWN
    assert field(f"{item}<h2 item>Birch</h2>", "url")[0] is None


@pytest.mark.parametrize(
    ("body", "url"),
    [
        ("<p><a href='https://www.eatwell.example/'>eatwell.example</a></p>", "https://www.eatwell.example/"),
        ("<p>It has <a href='https://aster.example/blog/speed'>a fast editor</a>.</p>", None),
        ("<p>Some say <a href='https://rate.example/aster/reviews/7'>it crashes</a>.</p>", None),
        (
            "<p>Our <a href='/reviews/aster'>Aster review</a> says more.</p>",
            "https://example.com/reviews/aster",
        ),
        (
            "<p>It has <a href='https://aster.example/forms'>forms</a> and"
            " <a href='https://aster.example/'>more</a>.</p>",
            "https://aster.example/",
        ),
    ],
)
def test_an_address_counts_and_a_citation_does_not(body, url):
    assert field(sections(body, "<p><a href=/birch>Birch</a></p>"), "url")[0] == url


@pytest.mark.parametrize(
    "link",
    [
        "<a href='/services'>Aster website development</a>",
        "<a href='https://aster.example/privacy'>privacy</a>",
    ],
)
def test_among_items_without_links_a_link_in_passing_does_not_count(link):
    page = sections(f"<p>We care about {link} a lot.</p>", *["<p>Text.</p>"] * 4)
    assert field(page, "url") == [None] * 5


def test_links_that_differ_only_in_the_item_s_name():
    towns = ("Port Aster Bay", "Birch on Sea", "Old Cedar Town")
    page = "".join(
        f"<h2 item>{town}</h2><p>Text.</p><p><a href=/{n}>Holidays near {town.split()[0]}</a></p>"
        for n, town in enumerate(towns)
    )
    assert field(page, "url") == [f"https://example.com/{n}" for n in range(3)]


def test_a_long_name_may_have_more_words_in_its_link():
    link = "<a href=/aster>Acme water systems whole house carbon filter CB20</a>"
    item = f"<h2 item>Acme Water Systems CB20</h2><p>The {link} is cheap.</p>"
    assert field(f"{item}<h2 item><a href=/b>Birch</a></h2>", "url")[0] == OWN


def test_a_lone_link_counts_if_a_word_of_the_name_is_its_text_and_its_host():
    link = "<p><a href='https://kettle.acme.example/'>Learn more about the Kettle</a></p>"
    page = f"<h2 item>Aster Home Kettle</h2>{link}" + sections(*["<p>It is light.</p>"] * 4)
    assert field(page, "url") == ["https://kettle.acme.example/", None, None, None, None]


def test_linked_headings_that_end_an_item_do_not_open_the_next():
    urls = [f"https://amzn.to/{n}" for n in range(3)]
    page = sections(*(f"<p>We like this one.</p><h4><a href='{url}'>Acme {url[-1]}</a></h4>" for url in urls))
    assert field(page, "url") == urls


def test_a_title_pasted_as_an_address_is_no_link():
    page = (
        f'<h2 item><a href="{OWN}">Aster</a></h2><h2 item><a href="http://Birch Glass">Birch Glass</a></h2>'
    )
    assert field(page, "url") == [OWN, None]
