"""Finds which item a text names, where a page repeats its list in other words."""

import re
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property

from topkcrawler.knowledge.wordlists import Language, local_pattern, local_words
from topkcrawler.page.blocks import Block, Entry
from topkcrawler.page.numbering import leading_number, without_rank
from topkcrawler.page.text import words
from topkcrawler.page.zones import Zone

_PART_BREAK = re.compile(r" [–—|-] |: |[(\[—]")
# A word after a name that makes it another thing's: "Aster 2", "Aster Pro".
_MODEL_SUFFIX = local_pattern(r"\w{0,2}\d{1,3}[a-z]{0,2}|[a-z]{1,2}|iii|{name.variant_words}")
_ARTICLES = local_words("grammar.definite_article_words")
_MOST_WORDS = 12
_SHARED = -1
_ELSEWHERE = Zone.NAVIGATION | Zone.FOOTER | Zone.COMMENTS | Zone.CONTENTS | Zone.RELATED


class NameIndex:
    """A text names an item if it, or a part of it, is the name, or a longer or shorter form of just one."""

    def __init__(self, names: Sequence[str], language: Language) -> None:
        self.language = language
        self.size = len(names)
        self._names = names
        self._found: dict[str, int | None] = {}

    @cached_property
    def _whole(self) -> dict[str, int]:
        return _places([_terms(name, self.language)] for name in self._names)

    @cached_property
    def _partial(self) -> dict[str, int]:
        """The starts of each name, and the name without its maker."""
        return _places(
            [terms[:cut] for cut in range(1, min(len(terms), _MOST_WORDS))] + [terms[1:]] * (len(terms) > 2)
            for terms in (_terms(name, self.language) for name in self._names)
        )

    def find(self, text: str) -> int | None:
        """The place of the name that the text gives."""
        if text not in self._found:
            self._found[text] = self._find(text)
        return self._found[text]

    def _find(self, text: str) -> int | None:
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


def _places(forms: Iterable[list[list[str]]]) -> dict[str, int]:
    index: dict[str, int] = {}
    for place, own in enumerate(forms):
        index |= {key: _SHARED if key in index else place for terms in own if (key := "".join(terms))}
    return index


def find_repeats(blocks: Sequence[Block], names: NameIndex, taken: Collection[Block]) -> dict[int, Entry]:
    """The headings that name the items again, by the item's place. They are all of one level."""
    by_level: dict[int, dict[int, Entry]] = {}
    for block in blocks:
        if block.level and not block.zones & _ELSEWHERE and block not in taken:
            label = without_rank(block.text, block.language)
            if (place := names.find(label)) is not None:
                by_level.setdefault(block.level, {}).setdefault(place, Entry(place + 1, block, label))
    found = max(by_level.values(), key=len, default={})
    return found if len(found) >= max(2, min(names.size / 2, 5)) else {}
