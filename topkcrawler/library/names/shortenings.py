"""Rules that derive a name's shorter forms. things.py tries them in the order of RULES."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

from topkcrawler.knowledge.lexicon import look_up
from topkcrawler.knowledge.wordlists import ALL_LANGUAGES, BASE_LANGUAGE, entries
from topkcrawler.library.names.list_concepts import Topic
from topkcrawler.library.names.spellings import ParsedName
from topkcrawler.library.names.terms import is_proper_noun, is_unknown_word, listed_terms, terms

_PART_NUMBER = re.compile(r"[a-z]{2,}\d{3,}[a-z]*")
_MOST_WORDS_DROPPED = 6
LONGEST_MAKER = 2
"""In words."""


@dataclass(frozen=True, slots=True)
class Shortening:
    key: str
    qualifier: str | None = None
    """The part that was dropped. With both WordPress.com and WordPress.org, "WordPress" is ambiguous."""
    category: frozenset[str] = frozenset()
    """The category words that were dropped. "HubSpot CRM" and "HubSpot CMS" are two things."""
    is_implied: bool = False
    """Whether the thing gets this key even if no list uses the short form."""


Rule = Callable[[ParsedName, Topic], Iterator[Shortening]]
"""Gives a name's shortenings, the longest first."""


def renamed(name: ParsedName, topic: Topic) -> Iterator[Shortening]:
    """Brevo (formerly Sendinblue) is Sendinblue."""
    if other := name.former or name.later:
        yield Shortening(other, is_implied=True)


def plain(name: ParsedName, topic: Topic) -> Iterator[Shortening]:
    """Monday.com is Monday, and The Godfather is Godfather."""
    if not name.aside and name.plain != name.key:
        yield Shortening(name.plain, name.ending, is_implied=True)


def without_aside(name: ParsedName, topic: Topic) -> Iterator[Shortening]:
    """Dune (2021) is Dune, and Salt by Jo Marsh is Salt. But Ear (Open) is a model of its own."""
    if name.aside and _abbreviates(name):
        yield Shortening(name.plain, is_implied=True)
    elif name.aside and (topic.of_vendors or len(name.aside) > 1 or is_unknown_word(name.aside[0])):
        if not any(word in _model_words() for word in name.aside):
            yield Shortening(name.plain, "".join(name.aside), is_implied=True)
    elif (end := _place_of_by(name.words)) is not None:
        yield Shortening("".join(name.words[:end]), name.words[end + 1], is_implied=True)


def as_its_aside(name: ParsedName, topic: Topic) -> Iterator[Shortening]:
    """Amazon Web Services (AWS) is AWS."""
    if name.aside and (topic.of_vendors or _abbreviates(name)):
        yield Shortening("".join(name.aside), name.plain)


def without_edition(name: ParsedName, topic: Topic) -> Iterator[Shortening]:
    """Quicken 2025 and Quicken for Mac are Quicken. But Blade Runner 2049 is another film."""
    if name.aside or not (found := _edition().search(" ".join(name.words))):
        return
    # A device's "Signature Edition" is a model of its own.
    if topic.of_vendors or not (topic.of_works or (topic.of_goods and found["kind"])):
        yield Shortening(found["name"].replace(" ", ""), found["year"] or found["kind"] or found["platform"])


def without_kind(name: ParsedName, topic: Topic) -> Iterator[Shortening]:
    """Among website builders, Wix Website Builder is Wix."""
    words = name.words
    # Among trail running shoes, "Pegasus Trail" is not "Pegasus": the words must end as the concept does.
    if len(words) < 2 or not (_term(words[-1]) in topic.heads or _has_number(words[:-1])):
        return
    ends = []
    for end in range(len(words) - 1, 0, -1)[:_MOST_WORDS_DROPPED]:
        if not _is_category_word(words[end], name, topic):
            break
        ends.append(end)
    for end in ends:
        category = _category(words[end:], topic)
        yield Shortening("".join(words[:end]), category=category, is_implied=end == ends[-1])


def without_part_number(name: ParsedName, topic: Topic) -> Iterator[Shortening]:
    """Aster Barista Touch BES880 is Aster Barista Touch."""
    words = _distinctive_words(name, topic)
    if len(rest := [word for word in words if not _PART_NUMBER.fullmatch(word)]) == len(words) - 1 > 1:
        yield Shortening("".join(rest), next(filter(_PART_NUMBER.fullmatch, words)))


def in_any_order(name: ParsedName, topic: Topic) -> Iterator[Shortening]:
    """Bigin by Zoho is Zoho Bigin, and Aster Sewing Machine X27 is Aster X27."""
    if not name.aside and len(words := _distinctive_words(name, topic)) > 1:
        category = _category(set(name.words) - set(words), topic)
        yield Shortening(" ".join(sorted(map(_term, words))), category=category, is_implied=True)


def without_maker(name: ParsedName, topic: Topic) -> Iterator[Shortening]:
    """Apple iPhone 16 is iPhone 16. But West Virginia is not Virginia: the rest must be distinctive."""
    words = name.words
    if len(words) < 2 or is_model_word(words[0]) or (name.aside and not topic.of_vendors):
        return
    ends = [len(words)]
    while ends[-1] > 2 and _is_category_word(words[ends[-1] - 1], name, topic):
        ends.append(ends[-1] - 1)
    for start in range(1, min(len(words), LONGEST_MAKER + 1)):
        for end in ends:
            if _identifies_product(words[start:end], words[:start], topic):
                yield Shortening("".join(words[start:end]), words[0])


RULES: tuple[Rule, ...] = (
    renamed,
    plain,
    without_aside,
    as_its_aside,
    without_edition,
    without_kind,
    without_part_number,
    in_any_order,
    without_maker,
)


def brands_of(name: ParsedName) -> Iterator[tuple[str, str]]:
    """The key of each start of a name that may be its brand, the longest first, and the word after it."""
    words = name.words
    for end in range(len(words) - 1, 0, -1)[:_MOST_WORDS_DROPPED]:
        if is_model_word(words[end]):
            return
        brand = "".join(words[:end])
        if name.ending:
            yield brand + name.ending, words[end]
        yield brand, words[end]


@lru_cache(maxsize=65536)
def is_model_word(word: str) -> bool:
    """Whether the word distinguishes models, as "16" and "Pro" do."""
    return not word.isalpha() or word in _model_words()


def _identifies_product(rest: Sequence[str], maker: Sequence[str], topic: Topic) -> bool:
    own = [word for word in rest if _term(word) not in topic.heads or is_unknown_word(word)]
    if _has_number(maker) or all(word in _model_words() for word in own):
        return False
    if _has_number(own):
        return True
    if len(maker) > 1 or "a" in look_up(maker[0]).classes:
        return False
    return topic.of_vendors or any(map(is_unknown_word, own)) or (topic.of_goods and is_proper_noun(maker[0]))


def _is_category_word(word: str, name: ParsedName, topic: Topic) -> bool:
    if is_model_word(word) or len(word) < 2:
        return False
    # "Wireless" may distinguish a model, unless it describes the noun after it.
    is_trait = word in listed_terms("library.trait_words") and _term(name.words[-1]) in topic.heads
    return is_trait or _term(word) in topic.terms


def _category(dropped: Iterable[str], topic: Topic) -> frozenset[str]:
    """Words such as "software" and "app" do not distinguish a maker's products."""
    return topic.heads.intersection(map(_term, dropped)) - listed_terms("library.software_words")


def _distinctive_words(name: ParsedName, topic: Topic) -> list[str]:
    first, *others = name.words or ("",)
    others = [word for word in others if word not in _filler_words()]
    if any(_term(word) in topic.heads for word in others):
        others = [word for word in others if not _is_category_word(word, name, topic)]
    return [first, *others]


def _abbreviates(name: ParsedName) -> bool:
    """Whether the name or its aside abbreviates the other, by initials or as in "QuietComfort 45 (QC45)"."""
    if "".join(name.aside) == _initials(name.words) or name.plain == _initials(name.aside):
        return True
    letters = iter(name.plain)
    [short, *more] = name.aside
    return (
        not more
        and not short.isdecimal()
        and is_unknown_word(short)
        and all(sign in letters for sign in short)
    )


def _initials(words: Sequence[str]) -> str | None:
    stop_words = listed_terms("library.link_words", BASE_LANGUAGE)
    return "".join(word[0] for word in words if word not in stop_words) if len(words) > 1 else None


def _place_of_by(words: Sequence[str]) -> int | None:
    by = listed_terms("name.by_words", BASE_LANGUAGE)
    return next((place for place in range(1, len(words) - 1) if words[place] in by), None)


def _has_number(words: Sequence[str]) -> bool:
    return not all(map(str.isalpha, words))


@lru_cache(maxsize=65536)
def _term(word: str) -> str:
    return "".join(terms(word)) if word.isalpha() else word


@cache
def _edition() -> re.Pattern[str]:
    editions, platforms = (
        "|".join(entries(f"library.{name}_words", ALL_LANGUAGES)) for name in ("edition", "platform")
    )
    return re.compile(
        rf"^(?P<name>.+?) (?:(?P<year>20[1-3]\d)(?: (?:{editions}))?|(?P<kind>\S+) (?:{editions})"
        rf"|for (?P<platform>{platforms}))$"
    )


@cache
def _model_words() -> frozenset[str]:
    words = {*entries("library.model_words", ALL_LANGUAGES), *entries("name.variant_words", BASE_LANGUAGE)}
    return frozenset(words) - _filler_words()


@cache
def _filler_words() -> frozenset[str]:
    return frozenset(entries("library.filler_words", ALL_LANGUAGES))
