"""Finds which item a text names, where a page repeats its list in other words."""

import re
from collections.abc import Sequence

from topkcrawler.knowledge.wordlists import Language, local_pattern, local_words
from topkcrawler.page.numbering import leading_number
from topkcrawler.page.text import words

_PART_BREAK = re.compile(r" [–—|-] |: |[(\[—]")
# A word after a name that makes it another thing's: "Aster 2", "Aster Pro".
_MODEL_SUFFIX = local_pattern(r"\w{0,2}\d{1,3}[a-z]{0,2}|[a-z]{1,2}|iii|{name.variant_words}")
_ARTICLES = local_words("grammar.definite_article_words")
_MOST_WORDS = 12
_SHARED = -1


class NameIndex:
    """A text names an item if it, or a part of it, is the name, or a longer or shorter form of just one."""

    def __init__(self, names: Sequence[str], language: Language) -> None:
        self.language = language
        self.size = len(names)
        self._unread = names
        self._found: dict[str, int | None] = {}
        self._whole: dict[str, int] = {}
        self._partial: dict[str, int] = {}

    def _index(self) -> None:
        """Waits for the first search, which a page without tables may never make."""
        names, self._unread = self._unread, ()
        for place, name in enumerate(names):
            terms = _terms(name, self.language)
            _claim(self._whole, "".join(terms), place)
            for cut in range(1, min(len(terms), _MOST_WORDS)):
                _claim(self._partial, "".join(terms[:cut]), place)
            if len(terms) > 2:  # The name without its maker.
                _claim(self._partial, "".join(terms[1:]), place)

    def find(self, text: str) -> int | None:
        """The place of the name that the text gives."""
        if text not in self._found:
            self._found[text] = self._find(text)
        return self._found[text]

    def _find(self, text: str) -> int | None:
        if self._unread:
            self._index()
        number = leading_number(text, self.language) if text[:1] in "#0123456789" else None
        texts = [text, number.rest] if number and number.rest else [text]
        parts = _PART_BREAK.split(texts[-1])
        forms = [_terms(part, self.language) for part in ([*texts, *parts[:3]] if len(parts) > 1 else texts)]
        for terms in forms:
            if (place := self._whole.get("".join(terms))) is not None:
                return None if place == _SHARED else place
        return self._nearly(forms[len(texts) if len(parts) > 1 else -1])

    def _nearly(self, terms: list[str]) -> int | None:
        place = self._partial.get(key := "".join(terms)) if terms else None
        if place is not None and len(key) > 2 and not key.isdecimal():
            return None if place == _SHARED else place
        for cut in range(min(len(terms) - 1, _MOST_WORDS), max(len(terms) - 4, 0), -1):
            place = self._whole.get("".join(terms[:cut]), _SHARED)
            if place != _SHARED and not any(map(_MODEL_SUFFIX[self.language].fullmatch, terms[cut:])):
                return place
        # The name with its maker.
        place = self._whole.get("".join(terms[1:]), _SHARED) if len(terms) > 2 else _SHARED
        return None if place == _SHARED else place


def _terms(text: str, language: Language) -> list[str]:
    terms = words(text[:200])
    return terms[1:] if len(terms) > 1 and terms[0] in _ARTICLES[language] else terms


def _claim(index: dict[str, int], key: str, place: int) -> None:
    if key:
        index[key] = place if index.get(key, place) == place else _SHARED
