import pytest

from tests.templates.sites import news, prose, shop, sidebar, surveyed
from topkcrawler.templates.content_names import content_names


@pytest.mark.parametrize("flat", [False, True])
@pytest.mark.parametrize("tag", ["aside", "div"])
def test_the_content_is_kept_whole_and_the_template_goes(flat, tag):
    _, contents = surveyed([news(seed, flat=flat, side=sidebar(tag=tag)) for seed in range(4)])
    assert contents[2].splitlines() == [prose("title 2", 4), prose(2), "Background", prose("more 2")]


@pytest.mark.parametrize("copies", [1, 3])
def test_a_page_without_peers_keeps_its_content(copies):
    _, contents = surveyed([news(1)] * copies)
    assert prose(1) in contents[0]
    assert "most read" not in contents[0]


def test_copies_do_not_make_an_article_part_of_the_template():
    _, contents = surveyed([news(1), news(1), news(1), news(2)])
    assert prose(1) in contents[0]


def test_a_page_without_text_has_no_content_and_no_duplicate():
    found, contents = surveyed(["<img src=a.png>", "<img src=a.png>"])
    assert (contents, found.duplicates) == (["", ""], [])


def test_near_duplicates_are_found_by_content_not_by_template():
    text = prose("wire", 300)
    pages = [*map(news, range(4)), news(4, f"<p>{text}</p>"), news(5, f"<p>{text} Updated.</p>")]
    found, _ = surveyed([*pages, shop(1), f"<div><pre>{text}</pre></div>"])
    assert found.duplicates == [[4, 5, 7]]


def test_content_files_have_safe_distinct_names():
    names = content_names(
        [
            "file:///saved/first.html.gz",
            "https://example.com/",
            "https://example.com/..%2F..%2Fup",
            "https://example.com/a/Page/",
            "https://example.com/b/page?x=1",
            "https://example.com/" + "é" * 300,
        ]
    )
    assert names[:3] == ["first.txt", "index.txt", "up.txt"]
    assert len({name.casefold() for name in names}) == 6
    assert len(names[5].encode()) < 255


def test_a_sidebar_that_closes_the_contents_element_goes():
    _, contents = surveyed([news(seed, f"<p>{prose(seed)}</p>{sidebar(tag='div')}", "") for seed in range(4)])
    assert contents[1].splitlines()[-1] == prose(1)
