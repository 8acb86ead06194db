"""A brand among its rivals, in the lists that vote. Gaps, trends and reports all start from it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from functools import cached_property
from typing import NamedTuple

from topkcrawler.items import TopKList
from topkcrawler.library.aliases import Aliases
from topkcrawler.library.brands.brand import Brand
from topkcrawler.library.brands.makers import by_maker
from topkcrawler.library.brands.topics import lists_naming, own_lists
from topkcrawler.library.names.list_concepts import concept_of
from topkcrawler.library.names.spellings import parse_name
from topkcrawler.library.names.things import Thing
from topkcrawler.library.search.suggestions import nearest_name
from topkcrawler.library.store import Library
from topkcrawler.library.voting.fusion import Row, fuse, merge, voter
from topkcrawler.library.voting.voters import Selection

_RIVALS = 5
_LEAST_LIKENESS = 0.75


class UnknownName(NamedTuple):
    """A brand or rival that no list of the library names."""

    name: str
    suggestion: str | None

    def __str__(self) -> str:
        meant = f" Did you mean “{self.suggestion}”?" if self.suggestion else ""
        return f"No list names “{self.name}”.{meant}"


def unknown_name(library: Library, brand: Brand) -> UnknownName | None:
    """None where a list names the brand, or once did."""
    if any(lists_naming(library, brand)):
        return None
    return UnknownName(brand.name, nearest_name(library, brand.name))


class Market:
    """The lists of a selection or, where that is empty, of the brand's own topics.

    Each name in them belongs to one competitor: the brand, a rival that was named, or else its maker. Where
    a single model is asked about, the other competitors are models too.
    """

    def __init__(
        self, library: Library, name: str, selection: Selection, aliases: Aliases, rivals: Sequence[str] = ()
    ) -> None:
        self.library, self.aliases = library, aliases
        self.brands = [Brand(each, aliases) for each in dict.fromkeys([name, *rivals])]
        """The brand, and then the rivals that were named."""
        self.brand = self.brands[0]
        self.has_own_topics = selection.is_empty
        if selection.is_empty:
            own = own_lists(library, self.brands)
            selection = Selection(removed=selection.removed, topics=own.topics, rows=own.rows)
        self.selection = selection
        self.voting = merge(library, selection, aliases, [name, *rivals])
        self.lists = self.voting.sources
        self._named = [Thing(given_name=brand.name) for brand in self.brands]
        self.own = self._named[0]
        """The brand, as a competitor."""
        self._competitors = self._group()

    def competitor(self, name: str) -> Thing:
        """The competitor that a name in the market's lists belongs to."""
        return self._competitors[self.voting.things.named(name)]

    def competitors_in(self, record: TopKList) -> list[Thing]:
        """In the list's order, each once."""
        return list(dict.fromkeys(self.competitor(item.name) for item in record.items))

    def known_competitor(self, name: str) -> Thing | None:
        thing = self.voting.things.get(name)
        return self._competitors.get(thing) if thing else None

    @cached_property
    def rows(self) -> list[Row]:
        """The merged ranking of the competitors."""
        return fuse(self.lists, self.competitor)

    @cached_property
    def own_row(self) -> Row | None:
        return next((row for row in self.rows if self.competitor(row.appearances[0].name) is self.own), None)

    @cached_property
    def rivals(self) -> list[Thing]:
        """Those named, else those that most sites list beside the brand, else those that most sites list."""
        if len(self._named) > 1:
            return self._named[1:]
        beside: dict[Thing, set[str]] = defaultdict(set)
        anywhere: dict[Thing, set[str]] = defaultdict(set)
        for record in self.lists:
            listed = self.competitors_in(record)
            for other in listed:
                anywhere[other].add(voter(record))
                if self.own in listed:
                    beside[other].add(voter(record))
        others = (other for other in beside or anywhere if other is not self.own)
        return sorted(others, key=lambda other: (-len(beside.get(other, ())), -len(anywhere[other])))[
            :_RIVALS
        ]

    @property
    def listed_in(self) -> int:
        return len(self.own_row.appearances) if self.own_row else 0

    @property
    def topics(self) -> list[str]:
        return [query.text for query in self.selection.queries]

    @cached_property
    def unknown_names(self) -> list[UnknownName]:
        return [
            UnknownName(brand.name, self._nearest_listed(brand.name) or unknown.suggestion)
            for brand, competitor in zip(self.brands, self._named, strict=True)
            if not competitor.names and (unknown := unknown_name(self.library, brand))
        ]

    @property
    def misspelt(self) -> set[str]:
        """The unknown names that are near a known one. Their share is not 0%, but unknown."""
        return {unknown.name for unknown in self.unknown_names if unknown.suggestion}

    @property
    def is_misspelt(self) -> bool:
        return self.brand.name in self.misspelt

    def _group(self) -> dict[Thing, Thing]:
        """Each thing's competitor."""
        things = self.voting.things
        listed = dict.fromkeys(things.named(item.name) for record in self.lists for item in record.items)
        competitors: dict[Thing, Thing] = {}
        # The longest name first, so that the rival Zoho CRM is not counted as the brand Zoho.
        pairs = sorted(zip(self.brands, self._named, strict=True), key=lambda pair: -len(pair[0].name))
        for brand, competitor in pairs:
            itself = things.named(brand.name)
            for thing in listed:
                if thing is itself or any(
                    brand.matches(name, things.topic.of_vendors) for name in thing.names
                ):
                    competitors.setdefault(thing, competitor)
            competitors.setdefault(itself, competitor)
        others = [thing for thing in listed if thing not in competitors]
        competitors |= {thing: thing for thing in others}
        if self._compares_brands(thing for thing in listed if competitors[thing] is self.own):
            for name, members in by_maker(others, list(map(concept_of, self.lists))).items():
                # Beside Zoho Books, the rest of Zoho's products are not all of Zoho.
                if not Brand(name, self.aliases).matches(self.brand.name):
                    competitors |= dict.fromkeys(members, Thing(given_name=name))
        for thing in listed:
            competitors[thing].names |= thing.names
        return competitors

    def _compares_brands(self, products: Iterable[Thing]) -> bool:
        topic, itself = self.voting.things.topic, self.voting.things.named(self.brand.name)
        is_one_product = list(products) == [itself]
        return not self.brand.is_model and (topic.of_vendors or not (topic.of_works or is_one_product))

    def _nearest_listed(self, name: str) -> str | None:
        listed = [thing for pair in self._competitors.items() for thing in pair if thing.names]
        names = {parse_name(thing.name).plain: thing.name for thing in listed}
        near = get_close_matches(parse_name(name).plain, names, 1, _LEAST_LIKENESS)
        return names[near[0]] if near else None
