"""Groups the things of one topic by their makers, going by how their names start."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations

from topkcrawler.knowledge.lexicon import look_up
from topkcrawler.library.names.concepts import Concept, Topic
from topkcrawler.library.names.shortenings import is_model_word
from topkcrawler.library.names.spellings import spelling
from topkcrawler.library.names.terms import is_proper_noun, terms
from topkcrawler.library.names.things import Thing
from topkcrawler.library.names.vocabulary import listed_terms

_LONGEST_PREFIX = 2
"""In letters: the "La" of "La Marzocco"."""


def by_maker(things: Iterable[Thing], concepts: Collection[Concept]) -> Iterator[tuple[str, list[Thing]]]:
    """Each maker's name with its things. A thing whose maker is unclear stands alone, under its own name."""
    # QuickBooks is a maker, though it is a word of the topic "QuickBooks Alternatives".
    kinds = Topic.of(each for each in concepts if each.terms.isdisjoint(listed_terms("title.rival_words")))
    topic = replace(Topic.of(concepts), terms=kinds.terms)
    groups: dict[str, list[Thing]] = defaultdict(list)
    for thing in things:
        groups[spelling(_maker(thing.name)).plain].append(thing)
    for key, members in groups.items():
        if _are_one_makers(key, members, topic):
            [(name, _)] = Counter(_maker(thing.name) for thing in members).most_common(1)
            yield name, members
        else:
            yield from ((thing.name, [thing]) for thing in members)


def _maker(name: str) -> str:
    """The first word of a name, with the next ones in "Bowers & Wilkins", "New Balance" and "La Marzocco"."""
    words = name.split()
    if len(words) < 2:
        return name
    first = words[0].lower()
    if words[1] in ("&", "+", "and"):
        return " ".join(words[:3])
    is_prefix = first in ("the", "new") or (len(first) <= _LONGEST_PREFIX and words[0].istitle())
    return " ".join(words[: 1 + is_prefix]).rstrip(",:")


def _are_one_makers(key: str, members: Sequence[Thing], topic: Topic) -> bool:
    if topic.terms.issuperset(terms(key)):
        return False
    if topic.of_vendors:
        # Simple Analytics and Simple Invoices share only an adjective, or lead to sites of their own.
        homes = {thing.homes for thing in members if thing.homes}
        has_one_home = not any(one.isdisjoint(other) for one, other in combinations(homes, 2))
        return len(members) > 1 and has_one_home and not look_up(key).classes.startswith("a")
    words = spelling(members[0].name).words
    return len(members) > 1 or is_proper_noun(key) or any(map(is_model_word, words))
