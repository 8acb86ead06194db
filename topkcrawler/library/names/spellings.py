"""Parses a name into its key, its words, and what it says in brackets or after them."""

import re
from dataclasses import dataclass, replace
from functools import cache, lru_cache

from topkcrawler.items import ListItem
from topkcrawler.knowledge.wordlists import ALL_LANGUAGES, BASE_LANGUAGE, entries
from topkcrawler.library.names.terms import folded

_WORD = re.compile(r"\d+(?:\.\d+)+|[^\W_]+")
_SIGNS = str.maketrans({"&": " and ", "+": " plus ", "'": "", "’": ""})
_SHARP = re.compile(r"(?<=[a-z])#")
_DOMAIN_ENDING = re.compile(r"(?<=\w\w)\.(com|org|net|io|ai|co|app|so|me|tv|fm|us|dev|js)(?=\s|$)")
_BRACKETS = re.compile(r"\(([^()]{2,60})\)")
_MODEL_YEAR = re.compile(r"20\d\d")
_LONGEST_NAME = 200


@dataclass(frozen=True, slots=True)
class ParsedName:
    key: str
    """The same for names that differ only in case, spacing, punctuation, accents or a legal form."""
    words: tuple[str, ...]
    """Without an article, a model year, the domain ending and the aside."""
    ending: str | None = None
    """The "com" of "Monday.com"."""
    aside: tuple[str, ...] = ()
    """The words in brackets, or after a slash."""
    former: str | None = None
    """The key of a former name that it states, as in "Brevo (formerly Sendinblue)"."""
    later: str | None = None
    """The key of a later name that it states, as in "Sendinblue (now Brevo)"."""

    @property
    def plain(self) -> str:
        """The key of its words alone."""
        return "".join(self.words) or self.key


@lru_cache(maxsize=65536)
def parse_name(name: str) -> ParsedName:
    text = " ".join(folded(name[:_LONGEST_NAME]).split())
    former = later = None
    if renamed := _renaming().search(text):
        text, other = text[: renamed.start()], "".join(_words(renamed["name"]))
        former, later = (other, None) if renamed["former"] else (None, other)
    text = _legal_form().sub("", _generation().sub(r" \1", text))
    words = _words(text)
    # A name of signs alone still needs a key that the index takes as one word.
    key = "".join(words) or "x" + text.encode("utf-8", "replace").hex()
    text, aside = _without_aside(text)
    if ending := _DOMAIN_ENDING.search(text):
        text = text[: ending.start()] + text[ending.end() :]
    if aside or ending:
        words = _words(text)
    if (len(words) > 1 and words[0] in _articles()) or (len(words) > 2 and _MODEL_YEAR.fullmatch(words[0])):
        del words[0]
    return ParsedName(key, tuple(words), ending[1] if ending else None, tuple(_words(aside)), former, later)


def parse_item_name(item: ListItem) -> ParsedName:
    """Parse its name, and add the former name from its `formerly` attribute."""
    parsed, former = parse_name(item.name), item.attributes.get("formerly")
    return replace(parsed, former=parse_name(former).key) if former else parsed


def _words(text: str) -> list[str]:
    if text.isalnum():
        return [text]
    return _WORD.findall(_SHARP.sub(" sharp ", text).translate(_SIGNS))


def _without_aside(text: str) -> tuple[str, str]:
    if (found := _BRACKETS.search(text)) and found.start():
        return f"{text[: found.start()]} {text[found.end() :]}".strip(), found[1]
    name, _, second = text.partition(" / ")
    return name, second


def _any_of(name: str) -> str:
    words = sorted(map(folded, entries(name, ALL_LANGUAGES)), key=len, reverse=True)
    return "|".join(map(re.escape, words))


@cache
def _renaming() -> re.Pattern[str]:
    former, later = _any_of("library.former_name_words"), _any_of("library.later_name_words")
    return re.compile(
        rf"(?<=\S)(?: ?\(|, | [-–—] )(?:(?P<former>{former})|{later})[-:. ]+(?P<name>\w[^()]*)\)?$"
    )


@cache
def _legal_form() -> re.Pattern[str]:
    return re.compile(rf"[ ,](?:{_any_of('library.legal_form_words')})\.?$")


@cache
def _generation() -> re.Pattern[str]:
    """The "(2nd Gen)" of a name that is also written with a plain "2"."""
    endings, words = _any_of("number.ordinal_ending_words"), _any_of("library.generation_words")
    return re.compile(rf" \(?(\d\d?)(?:{endings})[ -](?:{words})\b\.?\)?")


@cache
def _articles() -> frozenset[str]:
    """Only English articles, since foreign ones may be English words: "Die Hard"."""
    return frozenset(entries("grammar.definite_article_words", BASE_LANGUAGE))
