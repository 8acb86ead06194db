"""Decides which names, in a set of lists, are one thing."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from topkcrawler.items import TopKList
from topkcrawler.library.aliases import Aliases
from topkcrawler.library.names.item_links import Link, link_of
from topkcrawler.library.names.list_concepts import Concept, Topic, concept_of
from topkcrawler.library.names.shortenings import RULES, Rule, brands_of, is_model_word
from topkcrawler.library.names.spellings import ParsedName, parse_item_name, parse_name
from topkcrawler.library.names.terms import is_unknown_word


@dataclass(eq=False, slots=True)
class Thing:
    """One product or other thing, with all its names."""

    names: dict[str, int] = field(default_factory=dict)
    """How often each is used."""
    keys: set[str] = field(default_factory=set)
    lists: set[int] = field(default_factory=set)
    endings: frozenset[str] = frozenset()
    """The domain endings of its names."""
    category: frozenset[str] = frozenset()
    """The category words of its names: the "CRM" of "HubSpot CRM"."""
    home_sites: frozenset[str] = frozenset()
    """The sites that are named after it and that its items link to."""
    former: frozenset[str] = frozenset()
    """The keys of the names that it no longer has."""
    given_name: str | None = None
    """The name that the user gave it."""

    @property
    def name(self) -> str:
        """The user's choice, else the shortest current name, spelled as most lists spell it."""
        if self.given_name or len(self.names) == 1:
            return self.given_name or next(iter(self.names))
        return min(self.names, key=lambda name: (parse_name(name).key in self.former, self._preference(name)))

    def _preference(self, name: str) -> tuple[int, int, bool, int, int, str]:
        one_case = name.isupper() or name.islower()
        return (
            len(parse_name(name).key),
            -self.names[name],
            one_case,
            len(name),
            -sum(map(str.isupper, name)),
            name,
        )

    @property
    def aliases(self) -> list[str]:
        return sorted(self.names.keys() - {self.name})


class Things:
    """The things that some lists name. `concepts` and `names` are those of a question about them.

    Names with one key are one thing. The user's aliases, the items' links and the rules of shortenings.py
    then join things, but never two that one list holds: a ranking does not name a thing twice.
    """

    def __init__(
        self,
        records: Sequence[TopKList],
        aliases: Aliases,
        concepts: Iterable[Concept] = (),
        names: Iterable[str] = (),
        by_links: bool = True,
    ) -> None:
        self.topic = Topic.of([*map(concept_of, records), *concepts])
        self._aliases = aliases
        self._by_key: dict[str, Thing] = {}
        self._uses: Counter[ParsedName] = Counter()
        self._shortened: set[ParsedName] = set()
        links = self._read(records)
        for parsed in map(parse_name, names):
            self._uses[parsed] += 0
            self._thing(parsed)
        self._join_by_aliases()
        if by_links:
            self._join_by_links(links)
        # Where two names have the same short form, the commoner gets it.
        self._spellings = sorted(
            self._uses, key=lambda parsed: (-self._uses[parsed], len(parsed.key), parsed.key)
        )
        for rule in RULES:
            self._join_by_rule(rule)
        if self.topic.of_vendors:
            self._join_products_to_brands()

    def named(self, name: str) -> Thing:
        """The thing of a name that one of the lists holds."""
        return self._by_key[parse_name(name).key]

    def get(self, name: str) -> Thing | None:
        return self._by_key.get(parse_name(name).key)

    def may_join(self, one: Thing, other: Thing) -> bool:
        """False if one list has both, or the user has split them."""
        return (
            one is not other
            and not (one.given_name and other.given_name)
            and one.lists.isdisjoint(other.lists)
            and self._aliases.alone.isdisjoint(one.keys)
            and self._aliases.alone.isdisjoint(other.keys)
        )

    def _read(self, records: Sequence[TopKList]) -> dict[Link, list[ParsedName]]:
        """Count the names, and return the names that use each link."""
        links: dict[Link, list[ParsedName]] = defaultdict(list)
        shared: set[Link] = set()
        for place, record in enumerate(records):
            seen: dict[Link, str] = {}
            for item in record.items:
                parsed = parse_item_name(item)
                self._uses[parsed] += 1
                thing = self._thing(parsed)
                thing.names[item.name] = thing.names.get(item.name, 0) + 1
                thing.lists.add(place)
                if former := parsed.former or (parsed.later and parsed.key):
                    thing.former |= {former}
                if link := link_of(item, record):
                    links[link].append(parsed)
                    # A link that one list uses for two items, such as a shop's, identifies neither.
                    if seen.setdefault(link, parsed.key) != parsed.key:
                        shared.add(link)
                    if parsed.words and link.is_named_after(parsed.words[0]):
                        thing.home_sites |= {link.site.partition(".")[0]}
        return {link: names for link, names in links.items() if link not in shared}

    def _thing(self, parsed: ParsedName) -> Thing:
        if (thing := self._by_key.get(parsed.key)) is None:
            thing = self._by_key[parsed.key] = Thing(keys={parsed.key})
        if parsed.ending:
            thing.endings = frozenset({parsed.ending})
        return thing

    def _join_by_aliases(self) -> None:
        for name, keys in self._aliases.keys_by_name.items():
            first, *others = (self._by_key.setdefault(key, Thing(keys={key})) for key in sorted(keys))
            for other in others:
                first = self._join(first, other)
            first.given_name = name

    def _join_by_links(self, links: dict[Link, list[ParsedName]]) -> None:
        for link, names in links.items():
            first, *others = (parsed for parsed, _ in Counter(names).most_common())
            for parsed in others:
                one, other = self._by_key[first.key], self._by_key[parsed.key]
                if _link_shows_same_thing(first, parsed, link) and self.may_join(one, other):
                    self._join(one, other)

    def _join_by_rule(self, rule: Rule) -> None:
        found = [
            (parsed, shortenings)
            for parsed in self._spellings
            if (shortenings := list(rule(parsed, self.topic)))
        ]
        qualifiers: dict[str, set[str]] = defaultdict(set)
        for short in (short for _, shortenings in found for short in shortenings if short.qualifier):
            qualifiers[short.key].add(short.qualifier or "")
        for parsed, shortenings in found:
            for short in shortenings:
                longer, shorter = self._by_key[parsed.key], self._by_key.get(short.key)
                if (shorter is None and not short.is_implied) or (
                    short.qualifier and len(qualifiers[short.key]) > 1
                ):
                    continue
                longer.category |= short.category
                if shorter is None:
                    self._by_key[short.key] = longer
                    longer.keys.add(short.key)
                elif shorter is not longer:
                    self._shortened.add(parsed)
                    # A renamed thing may well have moved to another site.
                    if self.may_join(longer, shorter) and (
                        parsed.former or parsed.later or _are_compatible(longer, shorter)
                    ):
                        self._join(longer, shorter)
                break

    def _join_products_to_brands(self) -> None:
        """Among CRMs, "Salesforce" is Salesforce Sales Cloud: a brand stands for its commonest product."""
        uses: Counter[str] = Counter()
        for parsed, count in self._uses.items():
            uses.update(dict.fromkeys({parsed.key, parsed.plain}, count))
        products: dict[str, dict[str, list[ParsedName]]] = defaultdict(lambda: defaultdict(list))
        for parsed in self._spellings:
            for brand, line in () if parsed in self._shortened else brands_of(parsed):
                if brand in uses and brand in self._by_key:
                    if self._by_key[brand] is not self._by_key[parsed.key]:
                        products[brand][line].append(parsed)
                    break
        for brand, lines in products.items():
            counts = Counter(
                {line: sum(self._uses[parsed] for parsed in names) for line, names in lines.items()}
            )
            [(line, count), *others] = counts.most_common(2)
            if not (others and others[0][1] == count) and self._may_stand_for(brand, line, uses[brand]):
                for parsed in lines[line]:
                    one, other = self._by_key[brand], self._by_key[parsed.key]
                    if self.may_join(one, other) and _are_compatible(one, other):
                        self._join(one, other)

    def _may_stand_for(self, brand: str, line: str, uses: int) -> bool:
        """Where most lists write "Zoho CRM", "Zoho" is that, and neither Zoho Desk nor Zoho Bigin."""
        thing = self._by_key[brand]
        with_kind = sum(
            count for name, count in thing.names.items() if len(parse_name(name).plain) > len(brand)
        )
        return not with_kind or (with_kind <= uses and not is_unknown_word(line))

    def _join(self, one: Thing, other: Thing) -> Thing:
        small, large = sorted((one, other), key=lambda thing: len(thing.keys) + len(thing.lists))
        large.names.update(small.names)
        large.keys |= small.keys
        large.lists |= small.lists
        large.endings |= small.endings
        large.category |= small.category
        large.home_sites |= small.home_sites
        large.former |= small.former
        large.given_name = large.given_name or small.given_name
        self._by_key.update(dict.fromkeys(small.keys, large))
        return large


def _are_compatible(one: Thing, other: Thing) -> bool:
    pairs = ((one.endings, other.endings), (one.category, other.category), (one.home_sites, other.home_sites))
    return not any(ours and theirs and ours.isdisjoint(theirs) for ours, theirs in pairs)


def _link_shows_same_thing(one: ParsedName, other: ParsedName, link: Link) -> bool:
    """Whether two names that lead to one page are one thing, and not two models or products of its maker."""
    ours, theirs = set(one.words) - set(other.words), set(other.words) - set(one.words)
    if not (one.words and other.words) or any(map(is_model_word, ours | theirs)):
        return False
    if not link.is_home:
        return True
    is_one_brand = one.words[0] == other.words[0]
    return not (is_one_brand and ours and theirs) and (
        link.is_named_after(one.words[0]) or link.is_named_after(other.words[0])
    )
