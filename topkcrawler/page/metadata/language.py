"""The language of a text, told by its commonest small words."""

import re
from functools import cache

from topkcrawler.knowledge.wordlists import languages, word_set

_WORD = re.compile(r"[^\W\d_]+")
_CODE = re.compile(r"\s*([a-z]{2})(?![a-z])")
_LONGEST_SAMPLE = 1200
# Function words are over a third of prose. A related language's make up less than a tenth of it.
_SURE_SHARE = 0.18
_POSSIBLE_SHARE = 0.08
_FEWEST_WORDS_OF_PROSE = 40


def detect_language(text: str, declared: str | None = None) -> str | None:
    """The ISO 639-1 code of a page's text or of a title, or None if it cannot be told.

    Only languages with a file in knowledge/languages/ are known by their words. `declared` is a tag such as
    "pt-BR" from `<html lang>`, and is believed unless the words speak against it.
    """
    match = _CODE.match((declared or "").lower())
    stated = match[1] if match else None
    terms = _WORD.findall(text[:_LONGEST_SAMPLE].lower())
    found = {code: [term for term in terms if term in known] for code, known in _function_words().items()}
    weights = _weights()
    best = max(found, key=lambda code: (sum(map(weights.__getitem__, found[code])), code == stated))
    share = len(found[best]) / max(len(terms), 1)
    if share >= _SURE_SHARE and len(set(found[best])) > 1:
        return best
    if stated is not None and stated not in found:
        return stated
    if len(terms) >= _FEWEST_WORDS_OF_PROSE:
        return best if best == stated and share >= _POSSIBLE_SHARE else None
    return best if found[best] else stated


@cache
def _function_words() -> dict[str, frozenset[str]]:
    return {code: word_set("grammar.function_words", code) for code in languages()}


@cache
def _weights() -> dict[str, float]:
    """A word that several languages share says less of each."""
    sets = _function_words().values()
    return {word: 1 / sum(word in other for other in sets) for known in sets for word in known}
