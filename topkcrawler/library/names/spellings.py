"""The spellings of a name, and the shorter names that it may stand for."""

import re
from dataclasses import dataclass
from functools import lru_cache

from topkcrawler.library.names.terms import folded, terms, without_tail

_WORD = re.compile(r"\d+(?:\.\d+)+|[^\W_]+")
_SIGNS = str.maketrans({"&": " and ", "+": " plus ", "'": "", "’": ""})
_SHARP = re.compile(r"(?<=[a-z])#")
_LEGAL_FORM = re.compile(r"[ ,](?:inc|llc|ltd|corp|corporation|gmbh|plc)\.?$")
_DOMAIN_ENDING = re.compile(r"(?<=\w\w)\.(com|org|net|io|ai|co|app|so|me|tv|fm|us|dev|js)(?=\s|$)")
_ASIDE = re.compile(r"\(([^()]{2,60})\)$")
_FORMER_NAME = ("formerly", "previously", "aka ", "ex-")
_LONGEST_NAME = 200
_MOST_WORDS_DROPPED = 4

_FILLERS = frozenset({"app", "platform", "software"})
_CATEGORY_WORDS = _FILLERS | {"cms", "crm", "erp"}
"""Words that say what kind of thing a name is, whatever the list is about."""
_VAGUE_HEADS = _FILLERS | {"company", "provider", "service", "site", "solution", "system", "tool"}
_MODEL_WORDS = frozenset(
    {"air", "classic", "go", "lite", "max", "mini", "one", "plus", "premium", "pro", "se", "ultra", "xl"}
)
"""Words that tell one model from another, even where a list's concept has them too."""
_MAKERS = frozenset(
    {"adobe", "amazon", "apple", "atlassian", "cisco", "google", "intuit", "microsoft", "oracle", "samsung"}
)
"""Makers that writers leave out, since their products have names of their own."""


@dataclass(frozen=True, slots=True)
class Spelling:
    key: str
    """The same for names that differ only in case, spacing, punctuation, accents or a legal form."""
    shorter: tuple[str, ...] = ()
    """The keys of what may be the same thing: "HubSpot" for "HubSpot CRM". The nearest comes first."""
    qualifier: str | None = None
    """A domain ending or a maker. Two names that differ in it are two things."""
    category: frozenset[str] = frozenset()
    """The words that the shorter names lack. "HubSpot CRM" and "HubSpot CMS" are two things."""

    @property
    def keys(self) -> tuple[str, ...]:
        return (self.key, *self.shorter)

    def contradicts(self, other: "Spelling") -> bool:
        if self.qualifier and other.qualifier and self.qualifier != other.qualifier:
            return True
        return bool(self.category and other.category and self.category.isdisjoint(other.category))


@lru_cache(maxsize=65536)
def spelling(name: str, concept: str | None = None) -> Spelling:
    """Read a name, which stands in a list of `concept`."""
    text, initials = _without_aside(" ".join(folded(name[:_LONGEST_NAME]).split()))
    text = _LEGAL_FORM.sub("", text)
    words = _words(text)
    # A name of signs alone still needs a key that the index takes as one word.
    key = "".join(words) or "x" + text.encode("utf-8", "replace").hex()
    qualifier = None
    if " / " in text:
        # "Zoho CRM / Bigin" offers a second name for the first.
        text = text.partition(" / ")[0]
        words = _words(text)
    if ending := _DOMAIN_ENDING.search(text):
        qualifier, words = ending[1], _words(text[: ending.start()] + text[ending.end() :])
    forms = [words, *_without_category(words, concept)]
    category = frozenset(terms(" ".join(words[len(forms[-1]) :]))) - _FILLERS
    if len(words) > 1 and words[0] in _MAKERS:
        qualifier = qualifier or words[0]
        forms += [form[1:] for form in forms if not all(_is_category(word, concept) for word in form[1:])]
    elif len(words) > 1 and words[0] == "the":
        forms += [form[1:] for form in forms]
    shorter = dict.fromkeys([*map("".join, forms), initials])
    return Spelling(key, tuple(form for form in shorter if form and form != key), qualifier, category)


def _words(text: str) -> list[str]:
    return _WORD.findall(_SHARP.sub(" sharp ", text).translate(_SIGNS))


def _without_aside(text: str) -> tuple[str, str]:
    """Drop "(AWS)" or "(formerly X)", and hand back the initials. "(2023)" and "(Open)" name a model."""
    if not (aside := _ASIDE.search(text)) or not (name := text[: aside.start()].rstrip()):
        return text, ""
    initials = "".join(word[0] for word in _words(name) if word not in ("and", "of", "the"))
    if aside[1] == initials:
        return name, initials
    return (name if aside[1].startswith(_FORMER_NAME) else text), ""


def _without_category(words: list[str], concept: str | None) -> list[list[str]]:
    forms: list[list[str]] = []
    # Among trail running shoes, "Pegasus Trail" is not "Pegasus": the words must end as the concept does.
    if words and words[-1] not in _CATEGORY_WORDS and _heads(concept).isdisjoint(terms(words[-1])):
        return forms
    for end in range(len(words) - 1, 0, -1)[:_MOST_WORDS_DROPPED]:
        if not _is_category(words[end], concept):
            break
        forms.append(words[:end])
    return forms


def _is_category(word: str, concept: str | None) -> bool:
    if not word.isalpha() or len(word) < 3 or word in _MODEL_WORDS:
        return False
    return word in _CATEGORY_WORDS or not _concept_terms(concept).isdisjoint(terms(word))


@lru_cache(maxsize=1024)
def _concept_terms(concept: str | None) -> frozenset[str]:
    return frozenset(terms(concept))


@lru_cache(maxsize=1024)
def _heads(concept: str | None) -> frozenset[str]:
    """The last word of "Website Builders for Artists" before "for", and both of "Accounting Software"."""
    phrase = terms(without_tail(concept or ""))
    return frozenset(phrase[-2:] if phrase and phrase[-1] in _VAGUE_HEADS else phrase[-1:])
