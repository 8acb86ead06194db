"""Generated titles: the paper's patterns, today's variants of them, and titles that only look like them.

They teach the CRFs forms that a few thousand real titles hold too rarely, and let a few labelled titles
suffice for a model. The patterns and their fillers stand in the language files.
"""

import random
import re
from collections.abc import Iterator

from topkcrawler.knowledge.wordlists import BASE_LANGUAGE, languages, value
from topkcrawler.training.titles.labelled_titles import Kind, LabelledTitle

_TITLES_A_PATTERN = 10


_FIELD_OF = {
    **dict.fromkeys(("things", "thing", "advice", "kinded", "rivals", "outings", "presents"), "concept"),
    **dict.fromkeys(
        ("best", "superlative", "most", "opinion", "opinions", "top", "favourite", "musts"), "criterion"
    ),
    **dict.fromkeys(("time", "year", "always"), "when"),
    **dict.fromkeys(("place", "owner", "city"), "where"),
}
_SLOT = re.compile(r"\{(\w+)\}")
_USUAL_KS = (3, 4, 5, 5, 6, 7, 8, 9, 10, 10, 10, 11, 12, 15, 20, 21, 25, 30, 35, 50, 75, 100, 101, 250)


def generated_titles() -> Iterator[LabelledTitle]:
    """The same titles at every call. Each pattern has its own seed, so that a new one changes no other."""
    english = {"advice": _plural_abstract_words()} | value("title.fillers", BASE_LANGUAGE)
    for language in languages():
        fillers, spelled = english | (value("title.fillers", language) or {}), _spelled(language)
        for kind, patterns in (value("title.patterns", language) or {}).items():
            for pattern in patterns:
                rng = random.Random(pattern)
                for _ in range(_TITLES_A_PATTERN):
                    yield _filled(pattern, kind, rng, fillers, spelled)


def _plural_abstract_words() -> list[str]:
    return [
        re.sub("(?<=[^aeiou])y$", "ie", word) + "s" for word in value("list.abstract_words", BASE_LANGUAGE)
    ]


def _spelled(language: str) -> dict[int, str]:
    tables = (value(name, language) or {} for name in ("number.cardinal_words", "title.number_words"))
    return {int(number): words[0] for table in tables for number, words in table.items()}


def _filled(
    pattern: str, kind: Kind, rng: random.Random, fillers: dict[str, list[str]], spelled: dict[int, str]
) -> LabelledTitle:
    k = rng.choice(_USUAL_KS)
    fields = {}

    def fill(slot: re.Match[str]) -> str:
        if slot[1] == "K":
            return rng.choices([str(k), spelled.get(k, str(k)), f"{k}+"], [15, 4, 1])[0]
        if slot[1] == "N":
            return str(rng.choice([other for other in range(2, 41) if other != k]))
        filler = rng.choice(fillers[slot[1].lower()])
        if slot[1] in _FIELD_OF:
            fields[_FIELD_OF[slot[1]]] = filler
        return filler

    text = _SLOT.sub(fill, pattern)
    text = re.sub(r"(?<![\w'])[a-z]", lambda letter: letter[0].upper(), text, count=rng.choice([0, 1]))
    return LabelledTitle(text, kind, k if kind == "counted" else None, **fields, is_loose=False)
