"""Words that tell an item's heading from the other headings of a page. knowledge/languages/ holds them."""

from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from topkcrawler.knowledge.wordlists import Language, entries, local_pattern, meanings, value
from topkcrawler.page.text import words

STOCK_HEADING = local_pattern("(?:{list.stock_lead_in_words} )?{list.stock_headings}", flags=0)
"""The headings that any article may have, matched against a line's words joined by spaces."""

_LONGEST_STATED = 201


class Vocabulary(NamedTuple):
    """The lists of en.toml's table `list` by the same names, in one language and in English."""

    abstract: frozenset[str]
    question: frozenset[str]
    closing: frozenset[str]
    advice: frozenset[str]
    award: frozenset[str]
    selection: frozenset[str]
    pointer: frozenset[str]
    writer: frozenset[str]
    one_answer: frozenset[str]
    qualifier: frozenset[str]
    guide: frozenset[str]
    personal: frozenset[str]
    small: frozenset[str]
    name_header: frozenset[str]
    calendar: frozenset[str]
    verdict: tuple[str, ...]
    shop: tuple[str, ...]
    lengths: Mapping[str, int]
    """The numbers that may be a list's length, by their digits and their words."""
    noun_first: bool

    def noun_of(self, concept: str | None) -> frozenset[str]:
        """The concept's head noun, if it has one."""
        found = words(concept or "")
        end = next((at for at, word in enumerate(found) if at and word in self.qualifier), None)
        return frozenset(found[:1] if self.noun_first else found[:end][-1:])


@cache
def vocabulary_of(language: Language) -> Vocabulary:
    def listed(name: str) -> frozenset[str]:
        return frozenset(word.casefold() for word in entries(f"list.{name}_words", language))

    # Short forms such as "sun" and "mar" are other words too.
    dates = (
        word
        for name in ("month", "weekday")
        for word in entries(f"date.{name}_words", language)
        if len(word) > 3
    )
    numbers = {str(number): str(number) for number in range(_LONGEST_STATED)} | meanings(
        "number.cardinal_words", language
    )
    return Vocabulary(
        abstract=listed("abstract"),
        question=listed("question"),
        closing=listed("closing"),
        advice=listed("advice"),
        award=listed("award"),
        selection=listed("award") | listed("selection"),
        pointer=listed("pointer"),
        writer=listed("writer"),
        one_answer=listed("one_answer"),
        qualifier=listed("qualifier"),
        guide=listed("guide"),
        personal=listed("personal"),
        small=listed("small"),
        name_header=listed("name_header"),
        calendar=listed("recent").union(dates),
        verdict=tuple(listed("verdict")),
        shop=tuple(listed("shop")),
        lengths={word: int(number) for word, number in numbers.items() if int(number) > 2},
        noun_first=bool(value("title.noun_first", language.code)),
    )
