"""Decides which names, in a set of lists, are one thing."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from topkcrawler.items import TopKList
from topkcrawler.library.aliases import Aliases
from topkcrawler.library.names.spellings import Spelling, spelling


@dataclass(eq=False, slots=True)
class Thing:
    """What several names stand for."""

    names: Counter[str] = field(default_factory=Counter)
    keys: set[str] = field(default_factory=set)
    lists: set[int] = field(default_factory=set)
    shortened: list[Spelling] = field(default_factory=list)
    """The spellings that joined a shorter one."""
    given_name: str | None = None
    """The name that the aliases file gives it."""

    @property
    def name(self) -> str:
        """The user's choice, else the shortest wording, spelled as most lists spell it."""
        return self.given_name or min(self.names, key=self._preference)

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
    """The things that some lists name.

    Names with one key are one thing. A name then joins a shorter one that some list uses, unless a list
    holds both: a ranking does not name a thing twice.
    """

    def __init__(self, records: Iterable[TopKList], aliases: Aliases) -> None:
        self._aliases = aliases
        self._by_key: dict[str, Thing] = {}
        spellings: Counter[Spelling] = Counter()
        for place, record in enumerate(records):
            for item in record.items:
                read = spelling(item.name, record.concept)
                spellings[read] += 1
                thing = self._thing(read.key)
                thing.names[item.name] += 1
                thing.lists.add(place)
        self._follow_aliases()
        # Where two names contend for a shorter one, the commoner gets it.
        self._join_shorter(sorted(spellings, key=lambda read: (-spellings[read], len(read.key), read.keys)))

    def named(self, name: str) -> Thing:
        """The thing of a name that one of the lists holds."""
        return self._by_key[spelling(name).key]

    def _thing(self, key: str) -> Thing:
        if key not in self._by_key:
            self._by_key[key] = Thing(keys={key})
        return self._by_key[key]

    def _follow_aliases(self) -> None:
        for name, keys in self._aliases.keys_by_name.items():
            first, *others = map(self._thing, sorted(keys))
            for other in others:
                first = self._join(first, other)
            first.given_name = name

    def _join_shorter(self, spellings: list[Spelling]) -> None:
        qualifiers: dict[str, set[str]] = {}
        for read in spellings:
            for key in read.shorter:
                if read.qualifier and read.qualifier not in key:
                    qualifiers.setdefault(key, set()).add(read.qualifier)
        for read in spellings:
            for key in read.shorter:
                # Beside WordPress.com and WordPress.org, there is no telling which one "WordPress" is.
                if key not in self._by_key or (read.qualifier and len(qualifiers.get(key, ())) > 1):
                    continue
                longer, shorter = self._by_key[read.key], self._by_key[key]
                if self._may_join(longer, shorter) and not any(map(read.contradicts, shorter.shortened)):
                    self._join(longer, shorter).shortened.append(read)
                break

    def _may_join(self, one: Thing, other: Thing) -> bool:
        return (
            one is not other
            and not (one.given_name and other.given_name)
            and one.lists.isdisjoint(other.lists)
            and one.keys.isdisjoint(self._aliases.alone)
            and other.keys.isdisjoint(self._aliases.alone)
        )

    def _join(self, one: Thing, other: Thing) -> Thing:
        small, large = sorted((one, other), key=lambda thing: len(thing.keys) + len(thing.lists))
        large.names.update(small.names)
        large.keys |= small.keys
        large.lists |= small.lists
        large.shortened += small.shortened
        large.given_name = large.given_name or small.given_name
        self._by_key.update(dict.fromkeys(small.keys, large))
        return large
