"""Decides which names, in a set of lists, are one thing."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from topkcrawler.items import TopKList
from topkcrawler.library.aliases import Aliases
from topkcrawler.library.names.item_links import Link, link_of
from topkcrawler.library.names.list_concepts import Concept, Topic, concept_of
from topkcrawler.library.names.shortenings import RULES, Rule, brands_of, is_model_word
from topkcrawler.library.names.spellings import Spelling, spelling, spelling_of
from topkcrawler.library.names.terms import is_coined


@dataclass(eq=False, slots=True)
class Thing:
    """What several names stand for."""

    names: dict[str, int] = field(default_factory=dict)
    """How often each is used."""
    keys: set[str] = field(default_factory=set)
    lists: set[int] = field(default_factory=set)
    endings: frozenset[str] = frozenset()
    """The domain endings of its names."""
    category: frozenset[str] = frozenset()
    """The kind of thing that its names say it is."""
    homes: frozenset[str] = frozenset()
    """The sites that bear its name and that its items link to."""
    former: frozenset[str] = frozenset()
    """The keys of the names that it no longer has."""
    given_name: str | None = None
    """The name that the user gave it."""

    @property
    def name(self) -> str:
        """The user's choice, else the shortest wording of today, spelled as most lists spell it."""
        if self.given_name or len(self.names) == 1:
            return self.given_name or next(iter(self.names))
        return min(self.names, key=lambda name: (spelling(name).key in self.former, self._preference(name)))

    def _preference(self, name: str) -> tuple[int, int, bool, int, int, str]:
        one_case = name.isupper() or name.islower()
        return (
            len(spelling(name).key),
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
    ) -> None:
        self.topic = Topic.of([*map(concept_of, records), *concepts])
        self._aliases = aliases
        self._by_key: dict[str, Thing] = {}
        self._uses: Counter[Spelling] = Counter()
        self._shortened: set[Spelling] = set()
        links = self._read(records)
        for read in map(spelling, names):
            self._uses[read] += 0
            self._thing(read)
        self._follow_aliases()
        self._follow_links(links)
        # Where two names contend for a shorter one, the commoner gets it.
        self._spellings = sorted(self._uses, key=lambda read: (-self._uses[read], len(read.key), read.key))
        for rule in RULES:
            self._follow_rule(rule)
        if self.topic.of_vendors:
            self._join_products_to_brands()

    def named(self, name: str) -> Thing:
        """The thing of a name that one of the lists holds."""
        return self._by_key[spelling(name).key]

    def get(self, name: str) -> Thing | None:
        return self._by_key.get(spelling(name).key)

    def may_join(self, one: Thing, other: Thing) -> bool:
        """Whether neither a list nor the user has told them apart."""
        return (
            one is not other
            and not (one.given_name and other.given_name)
            and one.lists.isdisjoint(other.lists)
            and self._aliases.alone.isdisjoint(one.keys)
            and self._aliases.alone.isdisjoint(other.keys)
        )

    def _read(self, records: Sequence[TopKList]) -> dict[Link, list[Spelling]]:
        """Count the names, and hand back those that lead to each link."""
        links: dict[Link, list[Spelling]] = defaultdict(list)
        shared: set[Link] = set()
        for place, record in enumerate(records):
            seen: dict[Link, str] = {}
            for item in record.items:
                read = spelling_of(item)
                self._uses[read] += 1
                thing = self._thing(read)
                thing.names[item.name] = thing.names.get(item.name, 0) + 1
                thing.lists.add(place)
                if former := read.former or (read.later and read.key):
                    thing.former |= {former}
                if link := link_of(item, record):
                    links[link].append(read)
                    # A page to which one list sends two things, such as a shop's, tells nothing.
                    if seen.setdefault(link, read.key) != read.key:
                        shared.add(link)
                    if read.words and link.bears(read.words[0]):
                        thing.homes |= {link.site.partition(".")[0]}
        return {link: names for link, names in links.items() if link not in shared}

    def _thing(self, read: Spelling) -> Thing:
        if (thing := self._by_key.get(read.key)) is None:
            thing = self._by_key[read.key] = Thing(keys={read.key})
        if read.ending:
            thing.endings = frozenset({read.ending})
        return thing

    def _follow_aliases(self) -> None:
        for name, keys in self._aliases.keys_by_name.items():
            first, *others = (self._by_key.setdefault(key, Thing(keys={key})) for key in sorted(keys))
            for other in others:
                first = self._join(first, other)
            first.given_name = name

    def _follow_links(self, links: dict[Link, list[Spelling]]) -> None:
        for link, names in links.items():
            first, *others = (read for read, _ in Counter(names).most_common())
            for read in others:
                one, other = self._by_key[first.key], self._by_key[read.key]
                if _share_a_page(first, read, link) and self.may_join(one, other):
                    self._join(one, other)

    def _follow_rule(self, rule: Rule) -> None:
        found = [(read, ways) for read in self._spellings if (ways := list(rule(read, self.topic)))]
        qualifiers: dict[str, set[str]] = defaultdict(set)
        for way in (way for _, ways in found for way in ways if way.qualifier):
            qualifiers[way.key].add(way.qualifier or "")
        for read, ways in found:
            for way in ways:
                longer, shorter = self._by_key[read.key], self._by_key.get(way.key)
                if (shorter is None and not way.is_implied) or (
                    way.qualifier and len(qualifiers[way.key]) > 1
                ):
                    continue
                longer.category |= way.category
                if shorter is None:
                    self._by_key[way.key] = longer
                    longer.keys.add(way.key)
                elif shorter is not longer:
                    self._shortened.add(read)
                    # A renamed thing may well have moved to another site.
                    if self.may_join(longer, shorter) and (
                        read.former or read.later or _agree(longer, shorter)
                    ):
                        self._join(longer, shorter)
                break

    def _join_products_to_brands(self) -> None:
        """Among CRMs, "Salesforce" is Salesforce Sales Cloud: a brand stands for its commonest product."""
        uses: Counter[str] = Counter()
        for read, count in self._uses.items():
            uses.update(dict.fromkeys({read.key, read.plain}, count))
        products: dict[str, dict[str, list[Spelling]]] = defaultdict(lambda: defaultdict(list))
        for read in self._spellings:
            for brand, line in () if read in self._shortened else brands_of(read):
                if brand in uses and brand in self._by_key:
                    if self._by_key[brand] is not self._by_key[read.key]:
                        products[brand][line].append(read)
                    break
        for brand, lines in products.items():
            counts = Counter({line: sum(self._uses[read] for read in names) for line, names in lines.items()})
            [(line, count), *others] = counts.most_common(2)
            if not (others and others[0][1] == count) and self._is_free(brand, line, uses[brand]):
                for read in lines[line]:
                    one, other = self._by_key[brand], self._by_key[read.key]
                    if self.may_join(one, other) and _agree(one, other):
                        self._join(one, other)

    def _is_free(self, brand: str, line: str, uses: int) -> bool:
        """Where most lists write "Zoho CRM", "Zoho" is that, and neither Zoho Desk nor Zoho Bigin."""
        thing = self._by_key[brand]
        with_kind = sum(
            count for name, count in thing.names.items() if len(spelling(name).plain) > len(brand)
        )
        return not with_kind or (with_kind <= uses and not is_coined(line))

    def _join(self, one: Thing, other: Thing) -> Thing:
        small, large = sorted((one, other), key=lambda thing: len(thing.keys) + len(thing.lists))
        large.names.update(small.names)
        large.keys |= small.keys
        large.lists |= small.lists
        large.endings |= small.endings
        large.category |= small.category
        large.homes |= small.homes
        large.former |= small.former
        large.given_name = large.given_name or small.given_name
        self._by_key.update(dict.fromkeys(small.keys, large))
        return large


def _agree(one: Thing, other: Thing) -> bool:
    pairs = ((one.endings, other.endings), (one.category, other.category), (one.homes, other.homes))
    return not any(ours and theirs and ours.isdisjoint(theirs) for ours, theirs in pairs)


def _share_a_page(one: Spelling, other: Spelling, link: Link) -> bool:
    """Whether two names that lead to one page are one thing, and not two models or products of its maker."""
    ours, theirs = set(one.words) - set(other.words), set(other.words) - set(one.words)
    if not (one.words and other.words) or any(map(is_model_word, ours | theirs)):
        return False
    if not link.is_home:
        return True
    is_one_brand = one.words[0] == other.words[0]
    return not (is_one_brand and ours and theirs) and (link.bears(one.words[0]) or link.bears(other.words[0]))
