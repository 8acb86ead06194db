"""What is an instance of what: the knowledge behind P-score and the names of unlabelled columns."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Protocol, Self

from topkcrawler.knowledge.lexicon import singular
from topkcrawler.knowledge.probase import Probase, concept_key
from topkcrawler.knowledge.tables import name_key
from topkcrawler.knowledge.wordnet import WordNet

_LONGEST_NAME = 8
_WORDS_SEARCHED = 40
_VALUES_SAMPLED = 60
_FEWEST_VALUES = 2
_LEAST_COVERAGE = 0.7
_LEAST_POSTERIOR = 0.9
# P(value | concept) of a value that is no known instance, and P(value) in a column of no one concept.
_STRAY = 1e-6
_BY_CHANCE = 2e-5
_CONCEPT_PRIOR = 0.01

_KINDS = "(?:types?|kinds?|sorts?|varieties|breeds|species)"
# "Types of pipes" are pipes and "dog breeds" dogs, but "apps to learn a language" are apps.
_KINDS_OF = re.compile(rf"^.*?\b{_KINDS} of | {_KINDS}$")
_QUALIFIER = re.compile(r" (?:of|to|for|in|on|with|from|like|that|about) .*")
_SEVERAL = re.compile(r"[,;/|]")


class Source(Protocol):
    """Names are written as `name_key` gives them, and concepts as `concept_key` does."""

    def has_instances(self, concept: str) -> bool: ...

    def instances_among(self, concept: str, names: list[str]) -> set[str]: ...

    def concepts_of(self, name: str) -> dict[str, float]:
        """P(name | concept), for each concept that has the name."""

    def weight(self, concept: str) -> float:
        """How common the concept is, beside the source's other concepts."""


class Taxonomy:
    def __init__(self, sources: Sequence[Source]) -> None:
        self._sources = sources
        self._readings = lru_cache(maxsize=256)(self._read_concept)

    @classmethod
    def load(cls, extra: Path | None = None, models: Path | None = None) -> Self:
        """The shipped taxonomy, after a Probase-form file if one is given."""
        return cls([*([] if extra is None else [Probase(extra)]), WordNet(models)])

    def longest_instance(self, concept: str | None, words: Sequence[str]) -> int:
        """The word count of the longest instance of a title's concept among a text's words, or 0."""
        readings = self._readings(concept) if concept else ()
        if not readings:
            return 0
        plain = name_key(" ".join(words[:_WORDS_SEARCHED])).split()
        names = []
        for end, last in enumerate(plain):
            for name in {last, singular(last)}:
                names.append(name)
                for word in reversed(plain[max(0, end + 1 - _LONGEST_NAME) : end]):
                    name = f"{word} {name}"
                    names.append(name)
        found = (name for source, key in readings for name in source.instances_among(key, names))
        return min(max((name.count(" ") + 1 for name in found), default=0), len(words))

    def conceptualise(self, values: Iterable[str]) -> str | None:
        """The concept that a column's values are instances of, or None unless one is clearly likeliest."""
        distinct = dict.fromkeys(name_key(_SEVERAL.split(value, 1)[0]) for value in values)
        names = [name for name in distinct if name][:_VALUES_SAMPLED]
        if len(names) < _FEWEST_VALUES:
            return None
        return next(filter(None, (_likeliest_concept(source, names) for source in self._sources)), None)

    def _read_concept(self, concept: str) -> list[tuple[Source, str]]:
        """The known concepts that the phrase comes down to: "rooftop bar" and "bar"."""
        whole = name_key(concept)
        parts = concept_key(_QUALIFIER.sub("", _KINDS_OF.sub("", whole))).split()[-_LONGEST_NAME:]
        keys = dict.fromkeys([concept_key(whole), *(" ".join(parts[start:]) for start in range(len(parts)))])
        return [(source, key) for source in self._sources for key in keys if source.has_instances(key)]


def _likeliest_concept(source: Source, names: list[str]) -> str | None:
    """Naive Bayes, as in Song et al. (2011): P(concept | values) ∝ P(concept) × ∏ P(value | concept)."""
    likelihoods = defaultdict(list)
    for name in names:
        for concept, likelihood in (
            source.concepts_of(name) or source.concepts_of(concept_key(name))
        ).items():
            likelihoods[concept].append(max(likelihood, _STRAY))
    covering = {c: found for c, found in likelihoods.items() if len(found) >= _LEAST_COVERAGE * len(names)}
    if not covering:
        return None
    weights = {concept: source.weight(concept) for concept in covering}
    commonest = max(weights.values())
    scores = {
        concept: math.log(_CONCEPT_PRIOR * weights[concept] / commonest)
        + sum(map(math.log, found))
        + (len(names) - len(found)) * math.log(_STRAY)
        for concept, found in covering.items()
    }
    by_chance = len(names) * math.log(_BY_CHANCE)
    best = max(by_chance, *scores.values())
    # "European country" and "country" are no rivals: they agree on what the column holds.
    by_head: dict[str, float] = defaultdict(float)
    for concept, score in scores.items():
        by_head[concept.rpartition(" ")[2]] += math.exp(score - best)
    head = max(by_head, key=by_head.__getitem__)
    if by_head[head] < _LEAST_POSTERIOR * (sum(by_head.values()) + math.exp(by_chance - best)):
        return None
    agreeing = [concept for concept in scores if concept.rpartition(" ")[2] == head]
    return head if head in agreeing else max(agreeing, key=scores.__getitem__)
