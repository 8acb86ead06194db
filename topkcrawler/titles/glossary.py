"""Glosses the words of a title into English, so that one model reads the titles of every language.

A language's file gives the English word for its small words, numbers, months and ranking words. The others
are told apart by their endings.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache

from topkcrawler.knowledge.lexicon import Word, look_up
from topkcrawler.knowledge.tables import name_key
from topkcrawler.knowledge.wordlists import BASE_LANGUAGE, languages, meanings, value, word_set
from topkcrawler.page.text import longest_segment

_LETTERS = re.compile(r"(?<![\w.])[^\W\d_]+")
_ELISION = re.compile(r"[^\W\d_]{1,4}['’](?=\w)")
_LONGEST_PHRASE = 5
_SHORTEST_STEM = 3
_SHORT = 3
_SAMPLE = 300
# Names of things are often English in any language, so an English word that is no small word says little.
_LOANWORD_WEIGHT = 0.3

Span = tuple[int, int]


class Glossary:
    def __init__(self, language: str) -> None:
        self.language = language
        self.noun_first = bool(value("title.noun_first", language))
        self.superlative_endings = tuple(value("title.superlative_ending_words", language) or ())
        self._plural_endings = tuple(value("title.plural_ending_words", language) or ())
        self._capital_nouns = bool(value("title.capital_nouns", language))
        months = value("date.month_words", BASE_LANGUAGE)
        own_months = value("date.month_words", language) or {}
        self.glosses: dict[str, str] = {
            **{names[0]: months[number][0] for number, names in own_months.items()},
            **meanings("number.cardinal_words", language),
            **meanings("title.number_words", language),
            **meanings("title.gloss_words", language),
        }
        # Titles are often typed without their accents.
        self._unaccented = {name_key(word): gloss for word, gloss in self.glosses.items() if word.isalpha()}

    def gloss(self, text: str) -> str | None:
        """The English for a word or a phrase. A compound such as "CRM-Alternativen" has its last part's."""
        text = text.lower().replace("’", "'")
        found = self.glosses.get(text) or self._unaccented.get(text)
        last = text.rpartition("-")[2]
        if found is None and last != text and look_up(self.glosses.get(last, "")).is_plural:
            return self.glosses[last]
        return found

    def regrouped(self, title: str, spans: Iterable[Span]) -> Iterator[Span]:
        """The words' places, with an elided word ("l'année") set apart and a glossed phrase joined."""
        parts: list[Span] = []
        for start, end in spans:
            if (elided := _ELISION.match(title, start, end)) and self.gloss(elided[0]):
                parts.append(elided.span())
                start = elided.end()
            parts.append((start, end))
        at = 0
        while at < len(parts):
            start, ends = parts[at][0], [end for _, end in parts[at : at + _LONGEST_PHRASE]]
            more = max(n for n, end in enumerate(ends) if not n or title[start:end].lower() in self.glosses)
            yield start, ends[more]
            at += more + 1

    def guess(self, text: str) -> Word:
        """What a word without a gloss is, by its ending."""
        lower = text.lower()
        english = look_up(lower.rpartition("-")[2] or lower)
        if not lower[0].isalpha() or english.is_plural or "s" in english.classes:
            return english
        may_be_noun = not (self._capital_nouns and text.islower())
        may_be_adjective = not (self._capital_nouns and may_be_noun)
        if may_be_adjective and lower[_SHORTEST_STEM:].endswith(self.superlative_endings):
            return Word("JJS", lower, "s")
        if not may_be_noun:
            return Word("JJ", lower, "a")
        return Word("NNS" if lower[_SHORTEST_STEM:].endswith(self._plural_endings) else "NN", lower)


@cache
def glossaries() -> dict[str, Glossary]:
    return {code: Glossary(code) for code in languages() if value("title.gloss_words", code)}


def glossary_of(*titles: str) -> Glossary | None:
    """That of the language in which a page's titles are written. None for English, or an unknown one."""
    shares = _language_votes()
    # The shorter parts of a title name the site, which may be from anywhere.
    topics = (longest_segment(title[:_SAMPLE]) for title in titles)
    found = _LETTERS.findall(" ".join(topics))
    # A short word with a capital is mostly part of a name: "Los Angeles", "Van Gogh".
    terms = [word.lower() for at, word in enumerate(found) if not at or len(word) > _SHORT or word.islower()]
    votes: defaultdict[str, float] = defaultdict(float)
    for term in terms:
        for code, share in shares.get(term, {}).items():
            votes[code] += share
    english = votes.pop(BASE_LANGUAGE, 0)
    if not votes:
        return None
    english += _LOANWORD_WEIGHT * sum(term not in shares and _is_english(term) for term in terms)
    language = max(votes, key=votes.__getitem__)
    return glossaries()[language] if votes[language] > english else None


def _is_distinctive(word: str) -> bool:
    return len(word) > 1 or not word.isascii()


def _is_english(term: str) -> bool:
    return look_up(term).classes[:1] not in ("", "N")


@cache
def _language_votes() -> dict[str, dict[str, float]]:
    """For each known word, its vote for the languages that have it. A shared word's vote is split.

    Short words are alike by chance more often than long ones, and a single plain letter says nothing.
    """
    owners: defaultdict[str, list[str]] = defaultdict(list)
    for code, glossary in glossaries().items():
        known = {word for word, gloss in glossary.glosses.items() if word != gloss}
        known.update(value("grammar.function_words", code) or ())
        # An elided word counts by its letters.
        for word in {word.removesuffix("'") for word in known if _is_distinctive(word)}:
            owners[word].append(code)
    small = word_set("grammar.function_words", BASE_LANGUAGE)
    shares = {word: {BASE_LANGUAGE: 1.0} for word in filter(_is_distinctive, small)}
    for word, codes in owners.items():
        if word in small or _is_english(word):
            codes.append(BASE_LANGUAGE)
        shares[word] = dict.fromkeys(codes, max(1, len(word) / _SHORT) / len(codes) ** 0.5)
    return shares
