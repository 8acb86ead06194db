"""Decides whether an item's name is that of a brand, or of one of its products."""

import re
from functools import cached_property
from itertools import accumulate

from topkcrawler.items import TopKList
from topkcrawler.knowledge.wordlists import BASE_LANGUAGE
from topkcrawler.library.aliases import Aliases
from topkcrawler.library.names.list_concepts import concept_of
from topkcrawler.library.names.near_misses import extends_name
from topkcrawler.library.names.shortenings import LONGEST_MAKER, is_model_word
from topkcrawler.library.names.spellings import ParsedName, parse_name
from topkcrawler.library.names.terms import is_proper_noun, listed_terms, terms

_POSSESSIVE = re.compile(r"['’]s\b")


class Brand:
    """A name with all its products: Sony has the Sony WH-1000XM6, but iPhone 16 has no iPhone 16 Pro."""

    def __init__(self, name: str, aliases: Aliases) -> None:
        self.name = name
        self._parsed = parse_name(name)
        stated = (self._parsed.plain, self._parsed.former, self._parsed.later)
        self.keys = aliases.keys_with(self._parsed.key) | set(filter(None, stated))
        self.is_model = any(map(is_model_word, self._parsed.words[1:]))
        """Whether the name is that of a single model."""
        self.is_common_word = len(self._parsed.words) == 1 and not is_proper_noun(self._parsed.words[0])
        """Whether the name is also an ordinary word, as Wave and Kit are."""

    def matches(self, name: str, among_vendors: bool = False) -> bool:
        """Whether a name in a list of the brand's own topic is the brand's."""
        parsed = parse_name(name)
        if self._is_itself(parsed):
            return True
        if not any(key in parsed.key for key in self.keys):
            return False
        words = parse_name(_POSSESSIVE.sub("", name)).words
        if self.is_model:
            return "".join(words).endswith(self._parsed.plain) or (
                among_vendors and extends_name(parsed, self._parsed)
            )
        return self._differs_in_no_qualifier(parsed) and any(
            not self.keys.isdisjoint(accumulate(words[start:])) for start in self._starts(words)
        )

    def matches_in(self, name: str, record: TopKList) -> bool:
        """Whether a name in a list of any topic is the brand's. Apple Pie, among recipes, is not Apple's."""
        concept = concept_of(record)
        if not self.matches(name, concept.ranks_vendors):
            return False
        if not self.is_common_word:
            return True
        parsed = parse_name(name)
        is_product = any(is_model_word(word) or is_proper_noun(word) for word in parsed.words)
        return not concept.is_advice and (self._is_itself(parsed) or concept.ranks_vendors or is_product)

    def is_listed_in(self, record: TopKList) -> bool:
        names = (name for item in record.items for name in (item.name, item.attributes.get("formerly")))
        return any(self.matches_in(name, record) for name in names if name)

    def is_alternatives_list(self, record: TopKList) -> bool:
        """Whether the list ranks alternatives to the brand, and so leaves it out on purpose."""
        ranked = concept_of(record).terms
        return (
            bool(self.terms)
            and self.terms <= ranked
            and not ranked.isdisjoint(listed_terms("title.rival_words"))
        )

    @cached_property
    def terms(self) -> frozenset[str]:
        """Its words as the search index holds them, without any that says what kind of thing it is."""
        return frozenset(terms(" ".join(self._parsed.words))) - listed_terms("library.category_words")

    def _is_itself(self, parsed: ParsedName) -> bool:
        stated = (parsed.plain, parsed.former, parsed.later, "".join(parsed.aside))
        return parsed.key == self._parsed.key or (
            (parsed.key in self.keys or not self.keys.isdisjoint(stated))
            and self._differs_in_no_qualifier(parsed)
        )

    def _differs_in_no_qualifier(self, parsed: ParsedName) -> bool:
        """WordPress.org is not WordPress.com, and Dune (1984) is not Dune (2021)."""
        pairs = ((parsed.ending, self._parsed.ending), (parsed.aside, self._parsed.aside))
        return not any(theirs and ours and theirs != ours for theirs, ours in pairs)

    def _starts(self, words: tuple[str, ...]) -> list[int]:
        """Where a name may hold the brand: first, after "by", or after a maker as in "Intuit QuickBooks"."""
        by = listed_terms("name.by_words", BASE_LANGUAGE)
        starts = [0, *(place + 1 for place, word in enumerate(words) if word in by)]
        for place, word in enumerate(() if self.is_common_word else words[:LONGEST_MAKER]):
            if word in listed_terms("library.link_words", BASE_LANGUAGE):
                break
            starts.append(place + 1)
        return starts
