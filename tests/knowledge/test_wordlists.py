import re

import pytest

from topkcrawler.knowledge import wordlists

FILES = {
    "xx": {
        "shop": {
            "buy_words": ["buy", "buy it."],
            "calls": ["{shop.buy_words} now"],
            "day_words": {"1": ["mon"]},
        }
    },
    "yy": {"shop": {"buy_words": ["kauf"], "day_words": {"1": ["mo"], "2": ["di"]}}},
}


@pytest.fixture
def two_languages(monkeypatch):
    monkeypatch.setattr(wordlists, "_files", lambda: FILES)


def test_a_list_is_one_language_s_or_all_together(two_languages):
    assert wordlists.languages() == ["xx", "yy"]
    assert wordlists.word_set("shop.buy_words") == {"buy", "buy it.", "kauf"}
    assert wordlists.word_set("shop.buy_words", "yy") == {"kauf"}
    assert wordlists.meanings("shop.day_words") == {"mon": "1", "mo": "1", "di": "2"}


def test_a_pattern_takes_words_literally_and_the_longest_first(two_languages):
    words = wordlists.pattern("{shop.buy_words}")
    assert (words.match("Buy it.")[0], words.match("Buy its")[0]) == ("Buy it.", "Buy")
    assert wordlists.pattern(r"\W{0,3}{shop.calls}").fullmatch("» KAUF now")


def test_a_list_that_a_language_leaves_out_matches_nothing(two_languages):
    assert wordlists.pattern("{shop.calls}", "yy").search("kauf now") is None


def test_a_name_that_no_language_has_is_an_error(two_languages):
    with pytest.raises(KeyError, match=r"shop\.sell_words"):
        wordlists.word_set("shop.sell_words")


@pytest.mark.parametrize("language", wordlists.languages())
def test_a_shipped_file_keeps_to_the_format(language):
    for section, lists in wordlists._files()[language].items():
        for key in lists:
            name = f"{section}.{key}"
            assert wordlists.word_set(name, "en"), f"{name} is not explained in en.toml"
            if key.endswith("words"):
                assert all(word == word.lower().strip() for word in wordlists.word_set(name, language)), name
            else:
                assert re.compile(wordlists.any_phrase(name, language)).groups == 0, name
