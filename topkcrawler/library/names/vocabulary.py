"""The word lists of knowledge/languages/, in the forms that the library compares."""

from functools import cache

from topkcrawler.items import TopKList
from topkcrawler.knowledge.wordlists import ALL_LANGUAGES, BASE_LANGUAGE, entries, languages, value
from topkcrawler.library.names.terms import folded, terms
from topkcrawler.page.metadata.language import detect_language


@cache
def listed_words(name: str, language: str = ALL_LANGUAGES) -> frozenset[str]:
    """A list's words, folded: the base language's, those that are glossed as one of them, and its own."""
    return glossed(tuple(entries(name, BASE_LANGUAGE)), language).union(map(folded, entries(name, language)))


@cache
def glossed(words: tuple[str, ...], language: str) -> frozenset[str]:
    """Words of the base language, and those of another that are glossed as one of them, folded."""
    found = set(words)
    for code in languages() if language == ALL_LANGUAGES else [language]:
        glosses = value("title.gloss_words", code) or {}
        found.update(word for meaning in words for word in glosses.get(meaning, ()))
    return frozenset(map(folded, found))


@cache
def listed_terms(name: str, language: str = ALL_LANGUAGES) -> frozenset[str]:
    """The terms of those that are one word."""
    return frozenset(found[0] for word in listed_words(name, language) if len(found := terms(word)) == 1)


@cache
def small_terms(language: str) -> frozenset[str]:
    """The terms that say nothing of what is ranked."""
    return listed_terms("library.praise_words", language) | listed_terms("library.link_words", language)


def language_of(record: TopKList) -> str:
    """A record of the first release states none."""
    return record.language or detect_language(record.title, BASE_LANGUAGE) or BASE_LANGUAGE
