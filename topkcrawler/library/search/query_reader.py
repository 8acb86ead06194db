"""A query, read as a title: the words that a list must have, and its time and place."""

import threading
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from pathlib import Path

from topkcrawler.items import Title, When, Where
from topkcrawler.knowledge.places import Places
from topkcrawler.knowledge.tables import name_key
from topkcrawler.knowledge.wordlists import ALL_LANGUAGES, BASE_LANGUAGE, languages, pattern
from topkcrawler.library.names.list_concepts import read_concept
from topkcrawler.library.names.terms import (
    folded,
    is_unknown_word,
    listed_terms,
    listed_words,
    stop_terms,
    terms,
    written_words,
)
from topkcrawler.library.storage.title_dates import is_inclusive, without_amounts
from topkcrawler.titles.anchors import numbers
from topkcrawler.titles.classifier import TitleClassifier
from topkcrawler.titles.tokens import LONGEST_TITLE, tokenise

_THIS_YEAR = pattern(r"\b{library.this_year_words}\b", ALL_LANGUAGES)
_LAST_YEAR = pattern(r"\b{library.last_year_words}\b", ALL_LANGUAGES)


@dataclass(frozen=True, slots=True)
class Query:
    text: str
    terms: tuple[str, ...] = ()
    k: int | None = None
    """Lists of this length come first, other things being equal."""
    when: When | None = None
    where: Where | None = None
    """Its `country` is set only where the place is a whole country."""
    concept: str = ""
    """Its words, without its k, time and place."""
    generic: frozenset[str] = frozenset()
    """The terms that a list need not have, as "Top CRMs" lacks the "tool" of "crm tools"."""
    stop_words: tuple[str, ...] = ()
    """Words that a list must have unless they are stop words in its language, as "van" is in Dutch."""

    @property
    def is_empty(self) -> bool:
        return not (self.terms or self.when or self.where)

    @property
    def subject(self) -> tuple[str, ...]:
        """The terms that a list must have."""
        return tuple(term for term in self.terms if term not in self.generic) or self.terms

    @property
    def time(self) -> str | None:
        """The time that it asks for, in words: "before 2030"."""
        if self.when is None or self.when.relation == "during":
            return self.when.text if self.when else None
        inclusive = {"before": "until", "after": "since"}[self.when.relation]
        return f"{inclusive if is_inclusive(self.text) else self.when.relation} {self.when.text}"


class QueryReader:
    """Reads queries and titles, on any thread."""

    def __init__(self, models: Path | str | None = None) -> None:
        self._models = Path(models).expanduser() if models else None
        self._classifier = TitleClassifier.load(self._models)
        # A CRF tagger holds the sequence that it is working on.
        self._lock = threading.Lock()

    @cached_property
    def _places(self) -> Places:
        return Places(self._models)

    def classify(self, title: str) -> Title | None:
        with self._lock:
            return self._classifier.classify(title)

    def read(self, text: str) -> Query:
        """Any text is a query: none of its characters is syntax."""
        text = " ".join(text.encode("utf-8", "replace").decode().split())[:LONGEST_TITLE]
        year = date.today().year
        text = _LAST_YEAR.sub(str(year - 1), _THIS_YEAR.sub(str(year), text))
        with self._lock:
            title = self._classifier.read_query(without_amounts(text))
        rest, k = _without_k(text, title)
        # A time without dates, such as "Christmas" or "all time", stays among the words.
        when = title.when if title.when and (title.when.start or title.when.end) else None
        filters = {term for part in (when, title.where) if part for term in terms(part.text)}
        words = [word for word in written_words(folded(rest)) if not filters.issuperset(terms(word))]
        if when and when.relation != "during":
            limits = listed_words("library.time_limit_words") | listed_words(
                "library.inclusive_time_limit_words"
            )
            words = [word for word in words if word not in limits]
        asked, stop_words = _split_stop_words(words)
        where = self._where(title.where)
        if not (asked or when or where):
            asked, stop_words = stop_words or terms(text), []
        concept = " ".join(words)
        return Query(
            text,
            tuple(dict.fromkeys(asked)),
            k,
            when,
            where,
            concept,
            _generic_terms(concept),
            tuple(stop_words),
        )

    def _where(self, where: Where | None) -> Where | None:
        everywhere = listed_terms("library.everywhere_words") | stop_terms(ALL_LANGUAGES)
        if where is None or everywhere.issuperset(terms(where.text)):
            return None
        place = self._places.find(name_key(where.text).removeprefix("the "))
        return where if place and place.kind == "country" else Where(where.text)


def topic_query(concept: str, language: str) -> Query:
    """The query that finds the lists of a concept."""
    read = read_concept(concept, language)
    return Query(concept, tuple(sorted(read.terms)), concept=concept, generic=read.generic)


def _split_stop_words(words: list[str]) -> tuple[list[str], list[str]]:
    """The terms that a list must have, and those that are stop words only in some languages."""
    asked, stop_words = [], []
    foreign = listed_words("library.praise_words") | listed_words("library.link_words")
    for word in words:
        if stop_terms(BASE_LANGUAGE).issuperset(terms(word)):
            continue
        if word not in foreign and f"{word}'" not in foreign:
            asked += terms(word)
        elif not is_unknown_word(word):
            stop_words += terms(word)
    return asked, stop_words


def _generic_terms(concept: str) -> frozenset[str]:
    """The concept is read in each language that it may be in, since that decides where its head is."""

    def meaningful(language: str) -> frozenset[str]:
        return stop_terms(language) | listed_terms("library.software_words", language)

    foreign = set(terms(concept)) - meaningful(BASE_LANGUAGE)
    spoken = [BASE_LANGUAGE, *(code for code in languages() if not foreign.isdisjoint(meaningful(code)))]
    return frozenset().union(*(read_concept(concept, code).generic for code in spoken))


def _without_k(text: str, title: Title) -> tuple[str, int | None]:
    """Cut out the 10 of "top 10 crms", but not the 16 of "iphone 16 cases"."""
    tokens = tokenise(text) if title.k else []
    for number in numbers(tokens):
        beside = [token.lower for token in tokens[max(number.start - 1, 0) : number.stop + 1]]
        is_ranked = not listed_words("library.praise_words").isdisjoint(map(folded, beside))
        if number.k == title.k and (number.start == 0 or is_ranked or "the" in beside):
            return f"{text[: tokens[number.start].start]} {text[tokens[number.stop - 1].end :]}", title.k
    return text, None
