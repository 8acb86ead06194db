"""Names that may be one thing, on too little evidence to join them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations

from topkcrawler.library.names.shortenings import is_model_word
from topkcrawler.library.names.spellings import Spelling, spelling
from topkcrawler.library.names.terms import is_coined
from topkcrawler.library.names.things import Thing, Things

_SHORTEST_MISSPELLED = 6
_MOST_ALIKE = 30
"""More things than this that share a word or a spelling are a maker's range."""


def near_misses(ranked: Sequence[Thing], things: Things) -> Iterator[tuple[Thing, Thing]]:
    """Pairs of the things, in their order. No list holds both of a pair."""
    alike: dict[str, dict[int, None]] = defaultdict(dict)
    for place, thing in enumerate(ranked):
        for read in map(spelling, thing.names):
            for clue in (*read.words, *_with_a_letter_less(read.plain)):
                alike[clue][place] = None
    # "Project Jupyter" and "Jupyter Notebook" share a name that nothing else has.
    rare = {word for word, group in alike.items() if len(group) == 2} if things.topic.of_vendors else set()
    rare -= things.topic.terms
    groups = (group for group in alike.values() if len(group) <= _MOST_ALIKE)
    for first, second in sorted({pair for group in groups for pair in combinations(group, 2)}):
        one, other = ranked[first], ranked[second]
        if things.may_join(one, other) and any(
            is_misspelled(ours, theirs)
            or is_longer(ours, theirs)
            or is_longer(theirs, ours)
            or _share_a_name(ours, theirs, rare)
            for ours in map(spelling, one.names)
            for theirs in map(spelling, other.names)
        ):
            yield one, other


def is_longer(name: Spelling, other: Spelling) -> bool:
    """Whether the name has all the other's words, and more that are no model's."""
    words, others = {*name.words, *name.aside}, {*other.words, *other.aside}
    return bool(others) and words > others and not any(map(is_model_word, words - others))


def is_misspelled(one: Spelling, other: Spelling) -> bool:
    """Whether they differ by one letter, or two that changed places. Iceland is no misspelled Ireland."""
    differing = set(one.words) ^ set(other.words)
    return (
        any(map(is_coined, differing))
        and all(len(word) > 3 and not is_model_word(word) for word in differing)
        and not set(_with_a_letter_less(one.plain)).isdisjoint(_with_a_letter_less(other.plain))
    )


def _share_a_name(one: Spelling, other: Spelling, rare: set[str]) -> bool:
    words, others = set(one.words), set(other.words)
    return any(map(is_coined, words & others & rare)) and not any(map(is_model_word, words ^ others))


def _with_a_letter_less(key: str) -> Iterable[str]:
    if len(key) < _SHORTEST_MISSPELLED:
        return ()
    return [key, *(key[:place] + key[place + 1 :] for place in range(1, len(key)))]
