"""Names that may be one thing, on too little evidence to join them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations

from topkcrawler.library.names.shortenings import is_model_word
from topkcrawler.library.names.spellings import ParsedName, parse_name
from topkcrawler.library.names.terms import is_unknown_word
from topkcrawler.library.names.things import Thing, Things

_SHORTEST_MISSPELLED = 6
_MOST_ALIKE = 30
"""A word that more things than this share is a brand, and says nothing about any pair."""


def near_misses(ranked: Sequence[Thing], things: Things) -> Iterator[tuple[Thing, Thing]]:
    """Pairs of things with similar names, in the order of `ranked`. No list has both of a pair."""
    alike: dict[str, dict[int, None]] = defaultdict(dict)
    for place, thing in enumerate(ranked):
        for parsed in map(parse_name, thing.names):
            for clue in (*parsed.words, *_deletions(parsed.plain)):
                alike[clue][place] = None
    # "Project Jupyter" and "Jupyter Notebook" share a name that nothing else has.
    rare = {word for word, group in alike.items() if len(group) == 2} if things.topic.of_vendors else set()
    rare -= things.topic.terms
    groups = (group for group in alike.values() if len(group) <= _MOST_ALIKE)
    for first, second in sorted({pair for group in groups for pair in combinations(group, 2)}):
        one, other = ranked[first], ranked[second]
        if things.may_join(one, other) and any(
            is_misspelled(ours, theirs)
            or extends_name(ours, theirs)
            or extends_name(theirs, ours)
            or _share_rare_word(ours, theirs, rare)
            for ours in map(parse_name, one.names)
            for theirs in map(parse_name, other.names)
        ):
            yield one, other


def extends_name(name: ParsedName, other: ParsedName) -> bool:
    """Whether the name has all the other's words, and further ones that name no model."""
    words, others = {*name.words, *name.aside}, {*other.words, *other.aside}
    return bool(others) and words > others and not any(map(is_model_word, words - others))


def is_misspelled(one: ParsedName, other: ParsedName) -> bool:
    """Whether they differ by one typo. Dictionary words, such as Iceland and Ireland, do not count."""
    differing = set(one.words) ^ set(other.words)
    return (
        any(map(is_unknown_word, differing))
        and all(len(word) > 3 and not is_model_word(word) for word in differing)
        and not set(_deletions(one.plain)).isdisjoint(_deletions(other.plain))
    )


def _share_rare_word(one: ParsedName, other: ParsedName, rare: set[str]) -> bool:
    words, others = set(one.words), set(other.words)
    return any(map(is_unknown_word, words & others & rare)) and not any(map(is_model_word, words ^ others))


def _deletions(key: str) -> Iterable[str]:
    """The key, and the key without each of its letters but the first."""
    if len(key) < _SHORTEST_MISSPELLED:
        return ()
    return [key, *(key[:place] + key[place + 1 :] for place in range(1, len(key)))]
