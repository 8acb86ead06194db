"""The words on which a title's promise can hang: a number that may be k, or a ranking word."""

import re
from typing import NamedTuple

from topkcrawler.titles.tokens import LONGEST_TITLE, Token

_UNITS = "one two three four five six seven eight nine".split()  # noqa: SIM905
_TEENS = "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen".split()  # noqa: SIM905
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()  # noqa: SIM905
NUMBER_WORDS = {
    **{word: value for value, word in enumerate(_UNITS + _TEENS, 1)},
    **{word: 10 * value for value, word in enumerate(_TENS, 2)},
    **{
        f"{tens}-{unit}": 10 * ten + one
        for ten, tens in enumerate(_TENS, 2)
        for one, unit in enumerate(_UNITS, 1)
    },
}
_MULTIPLES = {"dozen": 12, "hundred": 100}

_NO_COUNT_BEFORE = frozenset({"'s", "%", "€", "percent", "million", "billion", "trillion"})
_LARGEST_K = 10_000
_YEARS = range(1500, 2100)
_DIGITS = re.compile(r"([1-9][0-9]{0,4}|[1-9][0-9]?,[0-9]{3}|0[2-9])(\+|-plus)?")
_STEPS = re.compile(r"(\w+)-(?:step|point)")

_RANKING_WORD = (
    r"(?:best|top|worst|most|least|must)(?:-[\w-]+)?"
    r"|bestsell\w+|rank(?:ed|ings?)|favou?rites?|leading|essential"
)
_IS_RANKING_WORD = re.compile(_RANKING_WORD).fullmatch
_NO_RANKING = frozenset({"latest"})
# Digits that are no recent year, price, version or share; a superlative; a number word or a ranking word.
_HINT = re.compile(
    r"(?<![\d$#])(?<!\d\.)(?!20[1-3]\d)\d{1,5}(?![\w%]|\.\d)|est\b"
    rf"|\b(?:{'|'.join([*_UNITS[1:], *_TEENS, *_TENS, *_MULTIPLES, _RANKING_WORD])})"
)


class Anchor(NamedTuple):
    """Tokens `start` to `stop`. `k` is None for a ranking word."""

    start: int
    stop: int
    k: int | None = None
    open_ended: bool = False


def may_have_anchor(title: str) -> bool:
    """A test that is quick enough for every link of a page."""
    return _HINT.search(title[:LONGEST_TITLE].lower()) is not None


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
    return _spelled([word, *(token.lower for token in tokens[at + 1 : at + 7]), "", "", ""], at)


def _spelled(words: list[str], at: int) -> Anchor:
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
