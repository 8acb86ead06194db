"""The words of a title or a query, as the search index holds them, and the word lists in the same form."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache

from topkcrawler.items import TopKList
from topkcrawler.knowledge.lexicon import look_up, singular
from topkcrawler.knowledge.wordlists import ALL_LANGUAGES, BASE_LANGUAGE, entries, languages, value
from topkcrawler.page.metadata.language import detect_language

# "C++" and "C#" are not "C", but "50+" is found by "50".
_WORD = re.compile(r"(?<![^\W_])[a-z](?:\+\+|#)|[^\W_]+")
# "Men's", "e-commerce", "U.S." and "1,000" are also written "mens", "ecommerce", "US" and "1000".
_INSIDE_A_WORD = re.compile(r"(?<=\w)['’](?=\w)|(?<=\b[a-z])[-.](?=[a-z])|(?<=\d)[,.](?=\d{3}(?!\d))")
_ACCENTS = re.compile("[\u0300-\u036f]")
_TRADEMARKS = re.compile("[™®©℠]")
_SHORTEST_STEM = 3


def folded(text: str) -> str:
    """The text in lower case, without accents and trademark signs."""
    if text.isascii():
        return text.lower()
    apart = unicodedata.normalize("NFKD", _TRADEMARKS.sub("", text)).casefold()
    return unicodedata.normalize("NFC", _ACCENTS.sub("", apart))


def terms(text: str | None) -> list[str]:
    """Each word, folded and singular. No term holds a character that FTS5 reads as syntax inside quotes."""
    return [term for word in written_words(folded(text or "")) for term in _terms_of(word)]


def written_words(text: str) -> list[str]:
    """The words of a text in lower case, each of which gives one term, or two if it is a compound."""
    if "'" in text or "’" in text:
        text = _elision().sub(r"\1 ", text)
    return _WORD.findall(_INSIDE_A_WORD.sub("", text))


def other_forms(text: str | None, language: str | None) -> set[str]:
    """The further terms that find a text: other spellings of its words, and their singulars or plurals."""
    words = written_words(unicodedata.normalize("NFC", text or "").lower())
    return {form for word in words for form in _forms_of(word, language)}


def is_unknown_word(word: str) -> bool:
    """Whether the dictionary lacks the word, as it does most brands, acronyms and foreign words."""
    return not look_up(word).classes


def is_proper_noun(word: str) -> bool:
    """Whether the dictionary lacks the word, or knows it mainly as a name."""
    return look_up(word).classes[:1] in ("", "N")


@lru_cache(maxsize=65536)
def _terms_of(word: str) -> tuple[str, ...]:
    for end in _compound_ends():
        if word.endswith(end) and len(word) - len(end) >= _SHORTEST_STEM:
            return (*_terms_of(word.removesuffix(end)), *_terms_of(end))
    return (singular(word) or word,)


@lru_cache(maxsize=65536)
def _forms_of(word: str, language: str | None) -> frozenset[str]:
    if not word.isalpha():
        return frozenset()
    language = language or (ALL_LANGUAGES if is_unknown_word(word) else BASE_LANGUAGE)
    letters = _pairs("library.letter_words", language)
    spelled = {folded(word)}
    for way in (letters[::2], letters[1::2]):
        spelled.add(folded(_respelled(word, way)))
    forms = spelled.union(*(_with_other_endings(each, language) for each in spelled))
    return frozenset(term for form in forms for term in _terms_of(form)).difference(terms(word))


def _respelled(word: str, letters: list[tuple[str, str]]) -> str:
    for letter, other in letters:
        word = word.replace(letter, other)
    return word


def _with_other_endings(word: str, language: str) -> Iterator[str]:
    for ending, other in _pairs("library.ending_words", language):
        stem = word.removesuffix(folded(ending))
        if word.endswith(folded(ending)) and len(stem) >= _SHORTEST_STEM:
            yield stem + folded(other)


@cache
def _pairs(name: str, language: str) -> list[tuple[str, str]]:
    """Each "a/b" of a language's list and the base language's, as (a, b) and then as (b, a)."""
    pairs = (pair.split("/") for pair in {*entries(name, language), *entries(name, BASE_LANGUAGE)})
    return [way for one, other in sorted(pairs) for way in ((one, other), (other, one))]


@cache
def _compound_ends() -> list[str]:
    return [end.replace("'", "") for end in entries("library.compound_end_words", ALL_LANGUAGES)]


@cache
def _elision() -> re.Pattern[str]:
    """An elided article or preposition, as in "l'ordinateur"."""
    elided = {word[:-1] for word in entries("title.gloss_words", ALL_LANGUAGES) if word.endswith("'")}
    return re.compile(rf"\b({'|'.join(map(re.escape, sorted(elided)))})['’]")


@cache
def listed_words(name: str, language: str = ALL_LANGUAGES) -> frozenset[str]:
    """A word list, folded: its English words, their translations, and the language's own entries."""
    return with_translations(tuple(entries(name, BASE_LANGUAGE)), language).union(
        map(folded, entries(name, language))
    )


@cache
def with_translations(words: tuple[str, ...], language: str) -> frozenset[str]:
    """English words and their translations into a language, folded."""
    found = set(words)
    for code in languages() if language == ALL_LANGUAGES else [language]:
        glosses = value("title.gloss_words", code) or {}
        found.update(word for meaning in words for word in glosses.get(meaning, ()))
    return frozenset(map(folded, found))


@cache
def listed_terms(name: str, language: str = ALL_LANGUAGES) -> frozenset[str]:
    """The terms of a word list's single-word entries."""
    return frozenset(found[0] for word in listed_words(name, language) if len(found := terms(word)) == 1)


@cache
def stop_terms(language: str) -> frozenset[str]:
    """The terms that a search ignores, such as "best" and "of"."""
    return listed_terms("library.praise_words", language) | listed_terms("library.link_words", language)


def language_of(record: TopKList) -> str:
    """It is detected from the title where the record has none, as in the first release."""
    return record.language or detect_language(record.title, BASE_LANGUAGE) or BASE_LANGUAGE
