"""Groups the things of one topic by their makers, going by how their names start."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from itertools import combinations

from topkcrawler.knowledge.lexicon import look_up
from topkcrawler.library.aliases import Aliases
from topkcrawler.library.brands.brand import Brand
from topkcrawler.library.names.list_concepts import Concept, Topic
from topkcrawler.library.names.shortenings import is_model_word
from topkcrawler.library.names.spellings import parse_name
from topkcrawler.library.names.terms import is_proper_noun, listed_terms, terms
from topkcrawler.library.names.things import Thing

_LONGEST_PREFIX = 2
"""In letters: the "La" of "La Marzocco"."""


def by_maker(things: Iterable[Thing], concepts: Collection[Concept]) -> dict[str, list[Thing]]:
    """Each maker's name with its things. A thing whose maker is unclear stands alone, under its own name."""
    # QuickBooks is a maker, though it is a word of the topic "QuickBooks Alternatives".
    kinds = Topic.of(each for each in concepts if each.terms.isdisjoint(listed_terms("title.rival_words")))
    topic = replace(Topic.of(concepts), terms=kinds.terms)
    groups: dict[str, list[Thing]] = defaultdict(list)
    for thing in things:
        groups[parse_name(_maker(thing.name)).plain].append(thing)
    makers: dict[str, list[Thing]] = defaultdict(list)
    for key, members in groups.items():
        if _have_same_maker(key, members, topic):
            [(name, _)] = Counter(_maker(thing.name) for thing in members).most_common(1)
            makers[name] += members
        else:
            for thing in members:
                makers[thing.name].append(thing)
    _join_to_larger_brands(makers, topic)
    return makers


def _join_to_larger_brands(makers: dict[str, list[Thing]], topic: Topic) -> None:
    """The Anker Soundcore Q45 counts for Soundcore as a rival, as it does for Soundcore as the brand."""
    by_word = {parse_name(name).plain: name for name in makers}
    for name, members in list(makers.items()):
        for word in parse_name(members[0].name).words[1:]:
            other = by_word.get(word, name)
            if len(makers.get(other, ())) > len(members) and all(
                Brand(other, Aliases()).matches(thing.name, topic.of_vendors) for thing in members
            ):
                makers[other] += makers.pop(name)
                break


def _maker(name: str) -> str:
    """The first word of a name, with the next in "Bowers & Wilkins", "Under Armour" and "La Marzocco"."""
    words = name.split()
    if len(words) < 2:
        return name
    first = words[0].lower()
    if words[1] in ("&", "+", "and"):
        return " ".join(words[:3])
    is_short = len(first) <= _LONGEST_PREFIX and words[0].istitle()
    is_prefix = is_short or first in ("the", "new") or look_up(first).tag == "IN"
    return " ".join(words[: 1 + is_prefix]).rstrip(",:")


def _have_same_maker(key: str, members: Sequence[Thing], topic: Topic) -> bool:
    if topic.terms.issuperset(terms(key)):
        return False
    if topic.of_vendors:
        # Simple Analytics and Simple Invoices share only an adjective, or lead to sites of their own.
        home_sites = {thing.home_sites for thing in members if thing.home_sites}
        has_one_home = not any(one.isdisjoint(other) for one, other in combinations(home_sites, 2))
        return len(members) > 1 and has_one_home and not look_up(key).classes.startswith("a")
    words = parse_name(members[0].name).words
    return len(members) > 1 or is_proper_noun(key) or any(map(is_model_word, words))
