"""What a list ranks, or a query asks for, read from its concept."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from typing import Self

from topkcrawler.items import TopKList
from topkcrawler.knowledge.lexicon import look_up
from topkcrawler.knowledge.wordlists import BASE_LANGUAGE, value
from topkcrawler.library.names.terms import is_proper_noun, language_of, listed_terms, stop_terms, terms

_BRACKETS = re.compile(r"\([^()]*\)")
_SHARE_OF_VENDOR_LISTS = 0.25
_KINDS_OF_VENDOR = ("library.software_words", "library.vague_words", "library.vendor_words")


@dataclass(frozen=True, slots=True)
class Concept:
    terms: frozenset[str] = frozenset()
    heads: frozenset[str] = frozenset()
    """The nouns that say what the things are: "builder" of "Website Builders for Artists"."""
    generic: frozenset[str] = frozenset()
    """Generic nouns, which do not count as heads: "service" of "VPN Services"."""

    @property
    def is_software(self) -> bool:
        return not self.generic.isdisjoint(listed_terms("library.software_words"))

    @property
    def is_advice(self) -> bool:
        """Whether the list gives advice on a subject: "CRM tips" ranks no CRMs."""
        return not self.generic and not self.heads.isdisjoint(listed_terms("list.abstract_words"))

    @property
    def ranks_vendors(self) -> bool:
        """Whether the items are named after companies, as software is, and laptops and films are not."""
        lists = ("library.vendor_words", "library.category_words", "title.rival_words")
        return bool(self.generic) or any(not self.heads.isdisjoint(listed_terms(name)) for name in lists)


def concept_of(record: TopKList) -> Concept:
    return read_concept(record.concept or "", language_of(record))


@lru_cache(maxsize=4096)
def read_concept(text: str, language: str) -> Concept:
    words = terms(_BRACKETS.sub(" ", text).replace("&", " and "))
    stop_words = stop_terms(language)
    generic_words = listed_terms("library.software_words", language) | listed_terms(
        "library.vague_words", language
    )
    heads: set[str] = set()
    generic: set[str] = set()
    # "Software for Accounting" has its head in the tail.
    for phrase in _split(words, listed_terms("library.tail_words", language)):
        for part in _split(phrase, listed_terms("library.conjunction_words", language)):
            for word in part if value("title.noun_first", language) else reversed(part):
                if word in generic_words:
                    generic.add(word)
                elif word not in stop_words:
                    heads.add(word)
                    break
        if heads:
            break
    return Concept(frozenset(terms(text)) - stop_words, frozenset(heads), frozenset(generic))


def without_tail(concept: str, language: str = BASE_LANGUAGE) -> str:
    """The concept up to its head noun: "Website Builders" of "Website Builders for Artists"."""
    words, tails = concept.split(), listed_terms("library.tail_words", language)
    ends = (end for end in range(1, len(words) - 1) if " ".join(terms(words[end])) in tails)
    return " ".join(words[: next(ends, None)])


def _split(words: Sequence[str], marks: frozenset[str]) -> Iterator[list[str]]:
    return (list(run) for is_mark, run in groupby(words, marks.__contains__) if not is_mark)


@dataclass(frozen=True, slots=True)
class Topic:
    """What several lists rank. In an item's name, these words give only its category."""

    terms: frozenset[str]
    heads: frozenset[str]
    """The terms that can be dropped from the end of a name: the "CRM" of "HubSpot CRM"."""
    of_vendors: bool
    of_works: bool
    """Whether the items are films, books or other works, whose names include no maker."""
    of_goods: bool

    @classmethod
    def of(cls, concepts: Iterable[Concept]) -> Self:
        known = [concept for concept in concepts if concept.terms]
        vendors = sum(concept.ranks_vendors for concept in known)
        of_vendors = vendors > 0 and vendors >= _SHARE_OF_VENDOR_LISTS * len(known)
        lists = ["library.category_words", *(_KINDS_OF_VENDOR if of_vendors else ())]
        kinds = frozenset().union(*map(listed_terms, lists))
        words = kinds.union(*(concept.terms for concept in known))
        # Among London hotels, "The Ritz London" is "The Ritz".
        proper = filter(is_proper_noun, words)
        heads = words if of_vendors else kinds.union(proper, *(concept.heads for concept in known))
        nouns = frozenset().union(*(concept.heads for concept in known))
        of_works = not of_vendors and not nouns.isdisjoint(listed_terms("name.work_words"))
        of_goods = not of_works and any(look_up(noun).concept == "artifact" for noun in nouns)
        return cls(words, heads, of_vendors, of_works, of_goods)
