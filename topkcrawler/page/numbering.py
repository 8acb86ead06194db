"""The number that a line starts with: "3.", "#3", "No. 3", "Tip 3:", "=3", "Third:", "③", "III."."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from topkcrawler.knowledge.wordlists import Language, local_meanings, local_pattern, local_words

_CARDINALS = local_meanings("number.cardinal_words")
_ORDINALS = local_meanings("number.ordinal_words")
_ORDINAL = "(?i:{number.ordinal_ending_words})"
_SIGN = "(?i:{number.sign_words})"
_KEYCAP = "\ufe0f\u20e3"

_DIGITS = local_pattern(
    rf"""[^\w$£€"“'‘+-]{{0,4}}                                   # a bullet, a bracket or "#"
    (?: (?P<word> [^\W\d]{{2,14}} (?:(?:\ [^\W\d]{{2,14}}){{1,2}}(?=\ \#|\ \d+:))? )
        (?:\.?\ |-(?=\d{{1,2}}:))(?:\#\ ?|{_SIGN}\.\ ?)?
      | {_SIGN}\. | [Nn]\.?[º°]\ ? | T-? | \#\ )?
    (?P<value>\d{{1,4}})
    (?: \[\w{{1,2}}\] | [*†‡] (?=$) )?                           # a footnote's mark
    (?: (?P<mark> [{_KEYCAP}]+[.):]? | [．、）：】](?!\d)
                | (?:{_ORDINAL}|\.)\ (?i:{{number.place_words}}) (?:\ ?(?:[.:)–—]|-(?=\ ))|$)
                | {_ORDINAL}\ ?(?:[.:)–—]|-(?=\ )) | \.-(?!\d)
                | =?\ ?(?: [.:,/](?![\dºª]) | [)\]|•·–—] | -(?=\ |[A-Z]) )[.):]? )
      | {_ORDINAL}?=?(?=\ |$) )
    \ ?(?:\((?i:{{number.tie_words}})\)[.:]?\ ?)?(?:[:|–—-]\ )?""",
    flags=re.VERBOSE,
)
_WORDS = local_pattern(
    r"(?:(?P<word>[^\W\d]{2,14}) )?(?P<value>{number.cardinal_words}|{number.ordinal_words})"
    r"(?: {number.place_words})?"
    r"(?P<mark>[.:)]| [–—-]) "
)
_SIGNS = {
    **{
        chr(code): int(unicodedata.numeric(chr(code)))
        for first, last in ("①⒛", "⓫⓾", "❶➓", "㉑㉟", "㊱㊿", "ⅠⅫ")
        for code in range(ord(first), ord(last) + 1)
    },
    "🥇": 1,
    "🥈": 2,
    "🥉": 3,
    "🔟": 10,
}
_KEYCAPS = re.compile(f"(?:\\d[{_KEYCAP}]{{1,2}}){{2,3}}")
# Symbols, and the letters of other scripts that are used as such, but no punctuation, currency or fraction.
_ORNAMENT = "(?:[^\x00-\u052f\u1e00-\u218f]|[~*=_<>{}«»])"
_POINTER = "[\u1400-\u167f\u2190-\u21ff\u25b6-\u25bb\u276f\u2794-\u27bf»›]"
_ORNAMENTED = re.compile(
    rf"(?:(?P<opening>{_ORNAMENT}{{1,3}}) ?)?#?(?P<value>\d{{1,3}})"
    rf"(?(opening)(?:[.)]? ?{_ORNAMENT}{{1,3}}|[.):](?= ))|[.)]? ?{_POINTER}\ufe0f?) ?(?!\d)"
)
_LETTERS = re.compile(
    r"(?:(?P<word>[A-Z][a-z]{1,13}) )?\(?(?P<value>[IVXLC]{1,8}|[ivxlc]{1,8}|[A-Za-z])"
    r"(?:[.:)\]]| [–—-])(?: |$)"
)
_ROMAN_UNITS = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
_ROMAN_TENS = ("", "x", "xx", "xxx", "xl", "l", "lx", "lxx", "lxxx", "xc", "c")
_ROMAN = {_ROMAN_TENS[n // 10] + _ROMAN_UNITS[n % 10]: n for n in range(1, 101)}
_ALPHABET = {chr(ord("a") + n): n + 1 for n in range(26)}
_INITIAL = re.compile(r"[A-Z]\.")
_SHORTEST_SEQUENCE = 3
_LONGEST_BARE_RANK = 20
_LONG_COUNTER = re.compile(r"[^:#]{3,40}#\d{1,3}[:.] ")
_OUT_OF = local_pattern(r"(?<=\d) ?(?:{number.of_words}|/) ?\d{1,4}$")
# Few lines have either of these so early, and a search for them is far cheaper than the patterns above.
_find_digit = re.compile(r"\d").search
_find_mark = re.compile(r"[.:)–—-] ").search
_NUMBER_WORDS = local_words("number.rank_words")
_is_counter = local_pattern("{number.rank_words}|{number.counted_thing_words}|{list.abstract_words}")


class Number(NamedTuple):
    """A line's leading number. Only its neighbours can tell whether it is a rank or part of a name."""

    value: int
    rest: str
    """The line after the number; empty where the number stands alone."""
    word: str
    """The word before it in lower case, such as "step" or "tip"; mostly empty."""
    marked: bool
    """Whether punctuation sets it off, as in "7. Wonders" but not in "7 Wonders"."""


def leading_number(text: str, language: Language) -> Number | None:
    """The number in digits, words or a sign. Letters count only in a sequence: see `counted_in_letters`."""
    match = None
    if _find_digit(text, 0, 56):
        if keycaps := _KEYCAPS.match(text):
            text = "".join(filter(str.isdecimal, keycaps[0])) + _KEYCAP + text[keycaps.end() :]
        if ornamented := _ORNAMENTED.match(text):
            return Number(int(ornamented["value"]), text[ornamented.end() :], "", True)
        match = _DIGITS[language].match(text)
    if match is None and text[:1] in _SIGNS:
        return Number(_SIGNS[text[0]], text[1:].lstrip("\ufe0f.):–—- "), "", True)
    if match is None and not (match := _find_mark(text, 3, 32) and _WORDS[language].match(text)):
        return None
    written = match["value"].lower()
    value = int(
        written
        if written.isdecimal()
        else _CARDINALS[language].get(written) or _ORDINALS[language].get(written, "0")
    )
    word = (match["word"] or "").lower()
    marked = bool(match["mark"]) or "#" in match[0] or word in _NUMBER_WORDS[language]
    rest = text[match.end() :]
    if match[0].endswith("-") and rest[:1].isalpha() and match[0][-2].isdecimal():
        marked = False  # "7-Eleven" is a name, unless "6-" stands before it
    if word and not _is_counter[language].fullmatch(word) and not (marked and (rest or "#" in match[0])):
        return None  # a name: "Xbox 360", "Pixel 9 Pro"
    return Number(value, rest, "" if word in _NUMBER_WORDS[language] else word, marked)


def is_rank_sign(text: str) -> bool:
    """Whether it is one emoji or sign for a number, such as a keycap or a medal."""
    return (text[-1:] == _KEYCAP[-1] and text[0].isdecimal()) or text.rstrip(_KEYCAP) in _SIGNS


def bare_rank(text: str, language: Language) -> int | None:
    """The rank of a line that holds nothing else: "3.", "#3", "3rd", "Rank 3", "3 of 10"."""
    if len(text) > _LONGEST_BARE_RANK:
        return None
    number = leading_number(_OUT_OF[language].sub("", text), language)
    return number.value if number and not number.rest and not number.word else None


def without_rank(text: str, language: Language) -> str:
    """A line without the number that punctuation sets off at its start."""
    number = leading_number(text, language)
    return number.rest if number and number.marked and number.rest else text


def without_counters(lines: Sequence[str], language: Language) -> Sequence[str]:
    """The lines of one list without the counters that nearly all start with: "b.", "Reason to go #2:"."""
    counter = _LETTERS if counted_in_letters(lines, language) else _LONG_COUNTER
    matches = list(map(counter.match, lines))
    if sum(map(bool, matches)) <= 0.8 * len(lines):
        return lines
    return [line[match.end() :] if match else line for line, match in zip(lines, matches, strict=True)]


def starts_with_letters(text: str) -> bool:
    """Whether the line may be one of those that `counted_in_letters` numbers."""
    return _LETTERS.match(text) is not None


def counted_in_letters(lines: Sequence[str], language: Language) -> dict[int, Number]:
    """By place, the numbers of those lines that count I, II, III or A, B, C, upward or downward.

    Alone, "I. M. Pei" or "C. elegans" would pass for numbered.
    """
    matches = [
        (place, match)
        for place, line in enumerate(lines)
        if (match := _LETTERS.match(line))
        and (not match["word"] or _is_counter[language].fullmatch(match["word"]))
    ]
    numbers: dict[int, Number] = {}
    for values, step in ((_ALPHABET, 1), (_ALPHABET, -1), (_ROMAN, 1), (_ROMAN, -1)):
        sequences: list[dict[int, Number]] = [{}]
        for place, match in matches[::step]:
            value = values.get(match["value"].lower())
            if value == 1:
                sequences.append({})
            if value == len(sequences[-1]) + 1:
                word = (match["word"] or "").lower()
                rest = lines[place][match.end() :]
                sequences[-1][place] = Number(
                    value, rest, "" if word in _NUMBER_WORDS[language] else word, True
                )
        for sequence in sequences:
            if sum(not _INITIAL.match(number.rest) for number in sequence.values()) >= _SHORTEST_SEQUENCE:
                numbers |= sequence
    return numbers
