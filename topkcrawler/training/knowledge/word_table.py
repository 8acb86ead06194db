"""Builds the word table from WordNet, the opinion lexicon and NLTK's part-of-speech tagger.

Words are tagged here, once, because tagging one title takes longer than the gate may spend on a page.
"""

import json
import pickle
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from nltk.tag.perceptron import PerceptronTagger

from topkcrawler.errors import InputError
from topkcrawler.knowledge.lexicon import SINGULAR_ENDINGS
from topkcrawler.knowledge.tables import write_table

_WORD = re.compile(r"[a-z]+")
_TOKEN = re.compile(r"\w+|'s|[^\w\s]")
_SHORT_ADJECTIVE = re.compile(r"[^aeiouy]*[aeiouy]+[^aeiouy]+(?:e|le|ow|er)?|\w+[^aeiou]y")
_CONSONANT_Y = re.compile(r"(?<=[^aeiou])y$")
_IRREGULAR_PLURALS = {"people": "person"}
_SUPERLATIVES = {"best": "good", "worst": "bad"}

Readings = dict[str, Counter[tuple[str, str]]]
"""For each word, how often it is met as each (class, lemma)."""


def write_words(wordnet: Any, opinions: Iterable[str], nltk_data: Path, output: Path) -> None:
    readings, concepts = _read_wordnet(wordnet)
    tagger = _load_tagger(nltk_data / "taggers")
    tags: dict[str, Counter[str]] = defaultdict(Counter)
    for synset in wordnet.all_synsets():
        for example in synset.examples():
            for word, tag in tagger.tag(_TOKEN.findall(example.lower())):
                tags[word][tag] += 1
    uses = dict.fromkeys(_relational_adjectives(wordnet), "relation") | dict.fromkeys(opinions, "opinion")
    rows = []
    for word in filter(_WORD.fullmatch, {*readings, *tagger.tagdict, *tags}):
        ranked = [reading for reading, _ in readings.get(word, Counter()).most_common()]
        classes = "".join(dict.fromkeys(kind for kind, _ in ranked))
        noun = next((lemma for kind, lemma in ranked if kind in "npN"), "")
        lemma = noun if "p" in classes else ranked[0][1] if ranked else word
        tag = tags[word].most_common(1)[0][0] if word in tags else tagger.tag([word])[0][1]
        rows.append(
            (word, tag, "" if lemma == word else lemma, classes, concepts.get(noun, ""), uses.get(word, ""))
        )
    write_table(output, rows)


def _relational_adjectives(wordnet: Any) -> Iterator[str]:
    for word in wordnet.all_lemma_names("a"):
        if wordnet.lemmas(word, "a")[0].synset().lexname() == "adj.pert":
            yield word


def _read_wordnet(wordnet: Any) -> tuple[Readings, dict[str, str]]:
    """Every form of every word, and each noun's category."""
    base: dict[str, Counter[str]] = defaultdict(Counter)
    concepts: dict[str, str] = {}
    for pos in "nvar":
        for word in filter(_WORD.fullmatch, wordnet.all_lemma_names(pos)):
            for lemma in wordnet.lemmas(word, pos):
                base[word]["N" if pos == "n" and not lemma.name().islower() else pos] += lemma.count() + 1
                if pos == "n":
                    concepts.setdefault(word, lemma.synset().lexname().removeprefix("noun."))
    readings: Readings = defaultdict(Counter)
    for word, classes in base.items():
        for kind, count in classes.items():
            readings[word][kind, word] = count
    for form, kind, word in _inflections(wordnet, base):
        count = base[word]["n"] + base[word]["N"] if kind == "p" else base[word]["v" if kind == "v" else "a"]
        if count and _is_inflection(form, kind, count, base.get(form, Counter())):
            readings[form][kind, word] = count
    return readings, concepts


def _is_inflection(form: str, kind: str, count: int, own: Counter[str]) -> bool:
    """Settle forms that are words in their own right: "ways" is a plural, "species" and "forest" are not."""
    if kind == "s":
        return form in _SUPERLATIVES or not (own["n"] or own["v"] or own["N"] or own["a"] > count)
    if kind == "p" and form not in _IRREGULAR_PLURALS:
        as_noun = own["n"] + own["N"]
        return not as_noun or (count >= as_noun and len(form) > 3 and not form.endswith(SINGULAR_ENDINGS))
    return True


def _inflections(wordnet: Any, base: dict[str, Counter[str]]) -> Iterator[tuple[str, str, str]]:
    """(form, class, lemma). A regular form that English lacks does no harm, since no title has it."""
    for word, classes in sorted(base.items()):
        stem = _CONSONANT_Y.sub("i", word).removesuffix("e")
        takes_es = word.endswith(("s", "x", "z", "ch", "sh")) or _CONSONANT_Y.search(word)
        with_s = stem + "es" if takes_es else word + "s"
        if len(word) > 2 and (classes["n"] or classes["N"]):
            yield word[:-3] + "men" if word.endswith("man") and word != "human" else with_s, "p", word
        if classes["v"]:
            yield from ((form, "v", word) for form in (with_s, stem + "ed", word.removesuffix("e") + "ing"))
        if classes["a"] and _SHORT_ADJECTIVE.fullmatch(word):
            yield stem + "est", "s", word
    for name, kind in (("noun", "p"), ("verb", "v"), ("adj", "s")):
        with wordnet.open(f"{name}.exc") as lines:
            for form, word, *_ in map(str.split, lines):
                if word in base and form != word and (kind != "s" or form.endswith("st")):
                    yield form, kind, word
    yield from ((form, "p", word) for form, word in _IRREGULAR_PLURALS.items())


class _PlainUnpickler(pickle.Unpickler):
    """Reads dicts and sets, and runs no code."""

    def find_class(self, module: str, name: str) -> Any:
        if name != "set":
            raise pickle.UnpicklingError(f"{module}.{name} has no place in a tagger.")
        return set


def _load_tagger(taggers: Path) -> Any:
    """NLTK's downloader gives the tagger as JSON, and conda-forge's nltk_data as a pickle."""
    name = "averaged_perceptron_tagger"
    if (folder := taggers / f"{name}_eng").is_dir():
        files = (folder / f"{name}_eng.{part}.json" for part in ("weights", "tagdict", "classes"))
        parts = [json.loads(file.read_bytes()) for file in files]
    elif (pickled := taggers / name / f"{name}.pickle").is_file():
        with pickled.open("rb") as file:
            parts = _PlainUnpickler(file).load()
    else:
        raise InputError(f"{taggers} holds no {name}_eng. docs/training.md says how to get it.")
    tagger = PerceptronTagger(load=False)
    tagger.decode_json_params(parts)
    return tagger
