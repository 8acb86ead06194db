"""What is known of single English words: part of speech, lemma and kind of thing."""

from functools import cache, lru_cache
from typing import NamedTuple

from topkcrawler.knowledge.tables import Table

WORDS_FILE = "words.tsv.gz"

SINGULAR_ENDINGS = ("ss", "us", "sis", "ics")
_TAGS_BY_ENDING = (("iest", "JJS"), ("ing", "VBG"), ("ed", "VBN"), ("ly", "RB"))


class Word(NamedTuple):
    tag: str
    """The Penn tag that NLTK's tagger gives it most often."""
    lemma: str
    classes: str = ""
    """Its WordNet classes, commonest first: n(oun), p(lural), v(erb), a(djective), r (adverb), s(uperlative),
    and N for a proper name. Empty for a word that WordNet lacks."""
    concept: str = ""
    """The WordNet category of its commonest sense as a noun, such as "artifact" or "time"."""
    use: str = ""
    """Is "opinion" for a word that praises or blames, "relation" for an adjective such as "solar"."""

    @property
    def is_plural(self) -> bool:
        return "p" in self.classes if self.classes else self.tag == "NNS"


@cache
def load_words() -> Table:
    return Table(WORDS_FILE)


@lru_cache(maxsize=20_000)
def look_up(word: str) -> Word:
    """The entry of a lower-case word, or a guess from its ending."""
    if row := load_words().get(word):
        tag, lemma, *rest = row
        return Word(tag, lemma or word, *rest)
    if word[:1].isdigit():
        return Word("CD", word)
    if not word[:1].isalpha():
        return Word("SYM", word)
    if len(word) > 2 and word.endswith("s") and not word.endswith(SINGULAR_ENDINGS):
        return Word("NNS", _without_plural_ending(word))
    return Word(next((tag for ending, tag in _TAGS_BY_ENDING if word.endswith(ending)), "NN"), word)


def _without_plural_ending(word: str) -> str:
    # Nouns in -y are old enough for WordNet to know them; new ones are selfies and onesies.
    return word[:-2] if word.endswith(("sses", "ches", "shes", "xes")) else word[:-1]


def singular(word: str) -> str:
    """A noun's singular, in lower case. Any other word is only put in lower case."""
    word = word.lower()
    entry = look_up(word)
    return entry.lemma if entry.is_plural else word
