"""The words on which a title's promise can hang: a number that may be k, or a ranking word."""

import re
from functools import cache
from itertools import groupby
from typing import NamedTuple

from topkcrawler.knowledge.lexicon import look_up
from topkcrawler.knowledge.tables import name_key
from topkcrawler.knowledge.wordlists import BASE_LANGUAGE, meanings, pattern, word_set
from topkcrawler.titles.glossary import glossaries
from topkcrawler.titles.tokens import LONGEST_TITLE, Token


def _values(name: str) -> dict[str, int]:
    return {word: int(number) for word, number in meanings(name, BASE_LANGUAGE).items()}


_SIMPLE_NUMBERS = _values("number.cardinal_words") | _values("title.number_words")
NUMBER_WORDS = _SIMPLE_NUMBERS | {
    f"{tens}-{unit}": ten + one
    for tens, ten in _SIMPLE_NUMBERS.items()
    for unit, one in _SIMPLE_NUMBERS.items()
    if ten >= 20 and one < 10
}
_MULTIPLES = _values("title.multiple_words")

_NO_COUNT_BEFORE = {*word_set("title.no_count_words", BASE_LANGUAGE), "'s", "%", "€"}
_LARGEST_K = 10_000
_YEARS = range(1500, 2100)
_DIGITS = re.compile(r"([1-9][0-9]{0,4}|[1-9][0-9]?,[0-9]{3}|0[2-9])(\+|-plus)?")
_STEPS = re.compile(r"(\w+)-(?:step|point)")

RIVAL_WORDS = word_set("title.rival_words", BASE_LANGUAGE)
_IS_RANKING_WORD = pattern("{title.rankings}", BASE_LANGUAGE).fullmatch
_SELECTION = pattern(r"\b{title.selections}\b", BASE_LANGUAGE)
_NO_RANKING = frozenset({"latest"})
_COUNTS = "|".join(word for word, number in (_SIMPLE_NUMBERS | _MULTIPLES).items() if number > 1)
# Digits that are no recent year, price, version or share; a superlative; a number word or a ranking word.
_HINT = pattern(
    r"(?<![\d$#])(?<!\d\.)(?!20[1-3]\d)\d{1,5}(?![\w%]|\.\d)|est\b"
    rf"|\b(?:{_COUNTS}|{{title.rankings}}|{{title.selections}})",
    BASE_LANGUAGE,
    flags=0,
)


class Anchor(NamedTuple):
    """Tokens `start` to `stop`. `k` is None for a ranking word."""

    start: int
    stop: int
    k: int | None = None
    open_ended: bool = False


def may_have_anchor(title: str) -> bool:
    """A test that is quick enough for every link of a page."""
    text = title[:LONGEST_TITLE].lower().replace("’", "'")
    return bool(_HINT.search(text) or _glossed_hint().search(text))


@cache
def _glossed_hint() -> re.Pattern[str]:
    """Finds a word of another language whose gloss may be an anchor."""
    found = {
        form
        for glossary in glossaries().values()
        for word, gloss in glossary.glosses.items()
        if gloss != "1" and (_HINT.search(gloss) or "s" in look_up(gloss).classes)
        for form in (word, name_key(word))
    }
    # Grouped by their first letter, so that few are tried at each place.
    groups = (
        re.escape(first) + "(?:" + "|".join(re.escape(word[1:]) for word in group) + ")"
        for first, group in groupby(sorted(found), key=lambda word: word[0])
    )
    endings = {ending for glossary in glossaries().values() for ending in glossary.superlative_endings}
    return re.compile("(?:" + "|".join([rf"\b(?:{'|'.join(groups) or '(?!)'})", *sorted(endings)]) + r")\b")


def numbers(tokens: list[Token]) -> list[Anchor]:
    """Whole numbers, in digits or words. Years, prices, versions and ordinals are none."""
    found: list[Anchor] = []
    for at in range(len(tokens)):
        if found and at < found[-1].stop:
            continue
        anchor = _number_at(tokens, at)
        if anchor and anchor.k and 2 <= anchor.k <= _LARGEST_K:
            found.append(anchor)
    return found


def _number_at(tokens: list[Token], at: int) -> Anchor | None:
    word = tokens[at].lower
    if "-" in word and (steps := _STEPS.fullmatch(word)):
        word = steps[1]
    if word[0].isdigit():
        if at + 1 < len(tokens) and tokens[at + 1].lower in _NO_COUNT_BEFORE:
            return None
        if not (digits := _DIGITS.fullmatch(word)):
            return None
        k = int(digits[1].replace(",", ""))
        if k in _YEARS and "," not in word and not (k % 500 == 0 and at and tokens[at - 1].lower == "top"):
            return None
        return Anchor(at, at + 1, k, bool(digits[2]))
    if word not in NUMBER_WORDS and word not in _MULTIPLES:
        return None
    return _number_in_words([word, *(token.lower for token in tokens[at + 1 : at + 7]), "", "", ""], at)


def _number_in_words(words: list[str], at: int) -> Anchor:
    """Reads "twenty five", "a hundred and one", "two dozen" and "ten (10)"."""
    k, length = NUMBER_WORDS.get(words[0], 1), int(words[0] in NUMBER_WORDS)
    if words[length] in _MULTIPLES:
        k, length = k * _MULTIPLES[words[length]], length + 1
        if words[length] == "and" and words[length + 1] in NUMBER_WORDS:
            k, length = k + NUMBER_WORDS[words[length + 1]], length + 2
    elif f"{words[0]}-{words[1]}" in NUMBER_WORDS:
        k, length = NUMBER_WORDS[f"{words[0]}-{words[1]}"], 2
    if words[length : length + 3] == ["(", str(k), ")"]:
        length += 3
    return Anchor(at, at + length, k)


def is_superlative(token: Token) -> bool:
    return "s" in token.word.classes or token.word.tag == "JJS" or "est-" in token.lower


def is_ranking_word(token: Token) -> bool:
    return token.lower not in _NO_RANKING and (is_superlative(token) or bool(_IS_RANKING_WORD(token.lower)))


def ranking_words(tokens: list[Token]) -> list[Anchor]:
    return [Anchor(at, at + 1) for at, token in enumerate(tokens) if is_ranking_word(token)]


def selection_words(title: str, tokens: list[Token]) -> list[Anchor]:
    """The ranking words, and those that promise a selection without ranking it: "alternatives", "ideas"."""
    return [
        Anchor(at, at + 1)
        for at, token in enumerate(tokens)
        if is_ranking_word(token)
        or (_SELECTION.search(token.lower) if token.is_glossed else _SELECTION.match(title, token.start))
    ]
