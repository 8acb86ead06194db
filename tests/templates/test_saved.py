import json

import pytest

from tests.templates.sites import MOST_READ, news, prose, reviews, shop, sidebar, surveyed
from topkcrawler.errors import InputError
from topkcrawler.page.document import Page
from topkcrawler.templates.template_file import SavedTemplates

MENU = ["Home", "World", "Sport"]
SIDEBAR = ["Top 10 most read", *MOST_READ]
VERSION_1 = {
    "format": "topkcrawler-templates",
    "version": 1,
    "templates": [
        {
            "cluster": 1,
            "pages": 4,
            "samples": ["https://example.com/a"],
            "blocks": [{"path": "body/nav/ul/li", "text": text} for text in MENU],
            "landmarks": [],
        }
    ],
}


def learned(pages):
    return SavedTemplates(surveyed(pages)[0].templates)


def taken(templates, html):
    page = Page(html)
    return [page.whole.blocks[index].text for index in sorted(templates.template_blocks(page))]


def own_texts(templates, html):
    return set(taken(templates, html)) - {*MENU, *SIDEBAR}


@pytest.mark.parametrize("flat", [False, True])
@pytest.mark.parametrize("tag", ["aside", "div"])
def test_menu_and_sidebar_are_taken(flat, tag):
    pages = [news(seed, flat=flat, side=sidebar(tag=tag)) for seed in range(5)]
    assert taken(learned(pages[:4]), pages[4]) == MENU + SIDEBAR


@pytest.mark.parametrize("tag", ["aside", "div"])
def test_a_sidebar_is_taken_after_its_stories_have_changed(tag):
    templates = learned([news(seed, side=sidebar(tag=tag)) for seed in range(4)])
    stories = [prose(number, 4) for number in range(10)]
    assert taken(templates, news(9, side=sidebar(stories, tag))) == [*MENU, "Top 10 most read", *stories]


def test_a_sidebar_that_differs_on_every_page_is_taken():
    pages = [news(seed, side=sidebar([prose(f"{seed} {n}", 4) for n in range(10)])) for seed in range(5)]
    assert len(taken(learned(pages[:4]), pages[4])) == len(MENU + SIDEBAR)


def test_a_page_of_another_template_loses_nothing():
    assert taken(learned([*map(news, range(4))]), shop(1)) == []


@pytest.mark.parametrize("flat", [False, True])
def test_labels_numbers_and_shared_items_of_lists_stay(flat):
    pages = [news(seed, reviews(["Wix", "Weebly", f"A{seed}", f"B{seed}"]), flat=flat) for seed in range(5)]
    assert taken(learned(pages), pages[0]) == MENU + SIDEBAR


@pytest.mark.parametrize("item", ["<li>{}</li>", '<li><a href="/">{}</a></li>'])
def test_a_list_that_every_page_shares_stays(item):
    items = "".join(item.format(name) for name in ["Wix", "Weebly", "Ghost", "Jimdo"])
    pages = [news(seed, f"<p>{prose(seed)}</p><ol>{items}</ol>") for seed in range(4)]
    assert own_texts(learned(pages), pages[0]) == set()


def test_a_list_at_two_addresses_stays():
    page = news(1, f"<div><h2>Our picks</h2>{reviews(['Wix', 'Weebly', 'Ghost'])}</div>")
    assert own_texts(learned([page, page, news(2)]), page) == set()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_of_version_1_opens(tmp_path, encoding):
    path = tmp_path / "templates.json"
    path.write_text(json.dumps(VERSION_1, indent=1), encoding=encoding, newline="\r\n")
    templates = SavedTemplates.load(path)
    assert taken(templates, news(1)) == MENU
    assert json.loads(templates.to_json()) == VERSION_1


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (None, "Cannot read"),
        ("", "not JSON"),
        ("[" * 100_000, "not JSON"),
        ("[]", "no templates file"),
        (json.dumps(VERSION_1 | {"version": 2}), "newer"),
        (json.dumps(VERSION_1 | {"templates": [{"cluster": "one"}]}), "damaged"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_file_is_refused(tmp_path, text, message):
    path = tmp_path / "templates.json"
    if text is not None:
        path.write_text(text)
    with pytest.raises(InputError, match=message):
        SavedTemplates.load(path)
