import gc

import pytest

import topkcrawler.extraction  # noqa: F401
from topkcrawler.errors import InputError
from topkcrawler.knowledge import wordlists
from topkcrawler.knowledge.wordlists import ALL_LANGUAGES, Language

FILES = {
    "en": {
        "shop": {
            "buy_words": ["buy", "buy it."],
            "calls": ["{shop.buy_words} now"],
            "day_words": {"1": ["mon"]},
        }
    },
    "yy": {"shop": {"buy_words": ["kauf"], "day_words": {"1": ["mo"], "2": ["di", "mon"]}}},
}


@pytest.fixture
def two_languages(monkeypatch):
    monkeypatch.setattr(wordlists, "_files", lambda: FILES)


def test_a_list_is_one_language_s_or_all_together(two_languages):
    assert wordlists.languages() == ["en", "yy"]
    assert wordlists.word_set("shop.buy_words", ALL_LANGUAGES) == {"buy", "buy it.", "kauf"}
    assert wordlists.word_set("shop.buy_words", "yy") == {"kauf"}


def test_a_page_s_language_keeps_the_base_language_s_words(two_languages):
    words, days = wordlists.local_words("shop.buy_words"), wordlists.local_meanings("shop.day_words")
    calls, own = wordlists.local_pattern("{shop.calls}"), wordlists.reading_language("yy")
    assert words[own] == {"buy", "buy it.", "kauf"}
    assert days[own] == {"mo": "1", "di": "2", "mon": "2"}
    assert calls[own].fullmatch("KAUF now")
    assert calls[own].fullmatch("buy now")
    for other in map(wordlists.reading_language, (None, "zz")):
        assert ("kauf" in words[other], days[other], calls[other].match("kauf now")) == (
            False,
            {"mon": "1"},
            None,
        )


def test_a_language_without_a_file_is_not_taken_for_english(two_languages):
    with pytest.raises(KeyError, match="no language file for 'zz'"):
        wordlists.local_words("shop.buy_words")[Language("zz")]


def test_a_pattern_takes_words_literally_and_the_longest_first(two_languages):
    words = wordlists.pattern("{shop.buy_words}", "en")
    assert (words.match("Buy it.")[0], words.match("Buy its")[0]) == ("Buy it.", "Buy")


def test_a_list_that_a_language_leaves_out_matches_nothing(two_languages):
    assert wordlists.pattern("{shop.calls}", "yy").search("kauf now") is None


def test_a_name_that_no_language_has_is_an_error(two_languages):
    with pytest.raises(KeyError, match=r"shop\.sell_words"):
        wordlists.entries("shop.sell_words", "en")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_is_read_however_it_was_saved(tmp_path, encoding):
    (tmp_path / "sv.toml").write_text('[shop]\r\nbuy_words = ["köp"]\r\n', encoding)
    assert wordlists._read(tmp_path / "sv.toml") == {"shop": {"buy_words": ["köp"]}}


def test_a_fault_in_a_file_is_named(tmp_path, monkeypatch):
    (tmp_path / "sv.toml").write_text("[shop]\nbuy_words = [kop]")
    with pytest.raises(InputError, match=r"sv\.toml is not valid TOML.*line 2"):
        wordlists._read(tmp_path / "sv.toml")
    monkeypatch.setattr(wordlists, "_files", lambda: {"en": {"shop": {"buy_words": "buy"}}})
    with pytest.raises(InputError, match=r"shop\.buy_words must be a list"):
        wordlists.entries("shop.buy_words", "en")


@pytest.mark.parametrize("language", wordlists.languages())
def test_a_shipped_file_keeps_to_the_format(language):
    for section, lists in wordlists._files()[language].items():
        for key in lists if section != "title" else ():  # titles/ tests its own tables
            name = f"{section}.{key}"
            assert wordlists.value(name, "en") is not None, f"{name} is not explained in en.toml"
            if key.endswith("words"):
                assert all(word == word.lower().strip() for word in wordlists.word_set(name, language)), name
            else:
                assert wordlists.pattern(f"{{{name}}}|", Language(language)).match("").groups() == (), name


# The patterns of the modules imported above, before any test has made one of its own.
PATTERNS = [each for each in gc.get_objects() if type(each) is wordlists.PerLanguage]


@pytest.mark.parametrize("language", wordlists.languages())
def test_every_pattern_of_the_code_compiles_in_each_language(language):
    assert len(PATTERNS) > 50
    for each in PATTERNS:
        assert each[Language(language)] is not None
