"""Scores lists for a query: the thing asked for must match, and every other word raises a list."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise, takewhile

from topkcrawler.knowledge.lexicon import SINGULAR_ENDINGS, look_up
from topkcrawler.knowledge.wordlists import BASE_LANGUAGE, entries
from topkcrawler.library.names.terms import folded, is_proper_noun, listed_terms, terms, written_words
from topkcrawler.library.search.fulltext import any_of, in_title, matching_rows
from topkcrawler.library.search.query_reader import Query
from topkcrawler.library.storage.index import SOFTWARE_TERM, head_term
from topkcrawler.library.store import Library

# What a list gains, where an ordinary word in its title gives 1.
_MINOR_WORD = 0.25
_IN_AN_ITEM = 0.4
"""Times the word's own weight."""
_RARITY = 0.3
"""At most, for a word that few of the lists have."""
_RANKS_THE_THING = 1.5
_RANKS_ANOTHER_WORD = 1.0
_TANGIBLE = ("artifact", "food", "plant", "animal", "substance")
_FUNCTION_TAGS = ("IN", "MD", "PRP", "DT", "TO", "CC", "W", "RB")
_SHORTEST_STEM = 4


@dataclass(frozen=True, slots=True)
class Word:
    """A word of a query."""

    typed: str
    term: str
    forms: tuple[str, ...]
    """The terms that stand for it, its own first."""
    is_minor: bool
    """Whether it says nothing of what is ranked, as "reviews", "tools" and "under" do."""
    share: float
    """A hyphenated word counts once, so "sci" has a half in "sci-fi"."""

    @property
    def is_plural(self) -> bool:
        """A misspelt word counts by its ending."""
        return look_up(self.typed).is_plural or (
            self.typed.endswith("s") and not self.typed.endswith(SINGULAR_ENDINGS)
        )

    @property
    def may_be_a_noun(self) -> bool:
        classes = look_up(self.typed).classes
        return self.is_plural or not (classes == "v" or classes.startswith(("a", "r")))

    @property
    def is_tangible(self) -> bool:
        return look_up(self.term).concept in _TANGIBLE and look_up(self.typed).classes[:1] != "a"


def words_of(query: Query) -> list[Word]:
    written = written_words(query.text.lower())
    typed = {term: word for word in reversed(written) for term in terms(word)}
    hyphenated = (written_words(part) for part in query.text.lower().split() if "-" in part)
    shares = {word: 1 / len(parts) for parts in hyphenated for word in parts}
    minor = query.generic.union(
        query.stop_words, *map(listed_terms, ("library.research_words", "title.rival_words"))
    )

    def is_minor(term: str) -> bool:
        entry = look_up(term)
        return term in minor or entry.tag.startswith(_FUNCTION_TAGS) or entry.use == "opinion"

    asked = [*query.terms, *query.stop_words]
    # "Things to do in Tokyo" asks for whatever is there.
    if query.where and all(map(is_minor, asked)):
        asked += terms(query.where.text)
    words = []
    for term in dict.fromkeys(asked):
        word = typed.get(term, term)
        forms = (term, *_compounds(word, written, query.text), *_synonyms(term))
        words.append(Word(word, term, tuple(dict.fromkeys(forms)), is_minor(term), shares.get(word, 1)))
    return words


def _compounds(word: str, written: list[str], text: str) -> Iterator[str]:
    """The word joined to its neighbour, as in "houseplants", or without the prefix of "e-bikes"."""
    others = ["".join(pair) for pair in pairwise(written) if word in pair]
    others += [word[1:]] if f"{word[0]}-{word[1:]}" in text.lower() else []
    return (found[0] for found in map(terms, others) if len(found) == 1)


def _synonyms(term: str) -> Iterator[str]:
    if term in listed_terms("library.software_words"):
        yield SOFTWARE_TERM
    if term in listed_terms("title.rival_words"):
        yield from sorted(listed_terms("title.rival_words"))


def _with_derived_forms(word: Word) -> Word:
    """So "commuters" finds "commuting"."""
    endings = ["", *entries("library.derived_ending_words", BASE_LANGUAGE)]
    stem = min((word.term.removesuffix(ending) for ending in endings), key=len)
    if len(stem) < _SHORTEST_STEM or not stem.isalpha():
        return word
    return replace(word, forms=(*word.forms, *(stem + ending for ending in endings)))


class Relevance:
    """The lists that may answer a query, whatever its time and place, and how well each does."""

    def __init__(self, library: Library, query: Query) -> None:
        self._library = library
        words = words_of(query)
        thing = _thing(query, words)
        # A printer is a thing, and "printing" is not it.
        self.words = [
            word if word is thing and word.is_tangible else _with_derived_forms(word) for word in words
        ]
        self.thing = self.words[words.index(thing)] if thing else None
        # "Bluetooth speakers" must be speakers, but "crm startups" may ask for CRMs.
        is_certain = self.thing is None or self.thing.is_tangible
        self._others = [
            word for word in self.words if not (is_certain or word.is_minor or word is self.thing)
        ]

    @cached_property
    def rows(self) -> set[int]:
        """The lists whose titles have the thing, or that rank what another word names."""
        return matching_rows(self._library, "titles", self._condition) if self.thing else set()

    @cached_property
    def ranking_the_thing(self) -> set[int]:
        """For "laptops", the list "Best Laptops" but not "Best Laptop Stands"."""
        return matching_rows(self._library, "titles", _ranks([self.thing])) if self.thing else set()

    def within(self, limits: Query) -> set[int]:
        """Those of `rows` that are of a query's time and place."""
        return matching_rows(self._library, "titles", self._condition, limits)

    def scores(self) -> dict[int, float]:
        scores: dict[int, float] = defaultdict(float)

        def add(rows: Iterable[int], gain: float) -> None:
            for row in rows:
                scores[row] += gain

        for word in self.words if self.rows else ():
            titled = matching_rows(self._library, "titles", f"({self._condition}) AND {in_title(word.forms)}")
            weight = _MINOR_WORD if word.is_minor else 1 + _RARITY * (1 - len(titled) / len(self.rows))
            weight *= word.share
            add(titled, weight)
            if not word.is_minor and len(titled) < len(self.rows):
                anywhere = matching_rows(self._library, "contents", f'words : "{word.term}"')
                add((anywhere & self.rows) - titled, weight * _IN_AN_ITEM)
        add(self.ranking_the_thing, _RANKS_THE_THING)
        if self._others:
            ranking = matching_rows(self._library, "titles", _ranks(self._others))
            add(ranking - self.ranking_the_thing, _RANKS_ANOTHER_WORD)
        return scores

    @property
    def may_be_a_name(self) -> bool:
        """Whether an item of exactly this name answers better than a list of such things."""
        is_kind = self.thing is not None and self.thing.is_tangible and bool(self.ranking_the_thing)
        return not is_kind or any(is_proper_noun(word.term) for word in self.words if not word.is_minor)

    @property
    def _condition(self) -> str:
        ways = [in_title(self.thing.forms)] if self.thing else []
        return " OR ".join(ways + ([_ranks(self._others)] if self._others else []))


def _ranks(words: Iterable[Word]) -> str:
    """The condition that one of the words is the head of a list's concept."""
    return f"forms : ({any_of(head_term(form) for word in words for form in word.forms)})"


def _thing(query: Query, words: list[Word]) -> Word | None:
    """The last plural before any "for" or "under", else the last noun, else any word that says something."""
    meaningful = {word.term: word for word in words if not (word.is_minor or word.term.isdecimal())}
    said = [term for word in written_words(folded(query.concept)) for term in terms(word)]
    start = next((place for place, term in enumerate(said) if term in meaningful), 0)
    ends = listed_terms("library.tail_words")
    phrase = takewhile(lambda term: term not in ends and look_up(term).tag != "MD", said[start:])
    nouns = [meaningful[term] for term in phrase if term in meaningful and meaningful[term].may_be_a_noun]
    candidates = nouns or list(meaningful.values())
    return max(reversed(candidates), key=lambda word: (word.is_plural, word.may_be_a_noun), default=None)
