"""The number that a line starts with: "3.", "#3", "No. 3", "Tip 3:", "=3", "Third:"."""

import re
from typing import NamedTuple

_CARDINALS = "one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split()  # noqa: SIM905
_SPELLED = {word: n for spelled in (_CARDINALS, _ORDINALS) for n, word in enumerate(spelled, 1)}
_KEYCAP = "\ufe0f\u20e3"

_DIGITS = re.compile(
    rf"""[^\w$£€"“'‘+-]{{0,4}}                                   # a bullet, a bracket or "#"
    (?: (?P<word> [^\W\d]{{2,14}} (?:(?:\ [^\W\d]{{2,14}}){{1,2}}(?=\ \#|\ \d+:))? ) \.?\ (?:\#\ ?|[Nn]o\.\ ?)?
      | [Nn][Oo]\. | T-? | \#\ )?
    (?P<value>\d{{1,4}})
    (?: (?P<mark> [{_KEYCAP}]+
                | (?:st|nd|rd|th)(?:\ [Pp]lace)?\ ?[.:)–—-]
                | =?\ ?(?: [.:,/](?!\d) | [)\]|•·–—] | -(?=\ |[A-Z]) )[.):]? )
      | (?:st|nd|rd|th)?=?(?=\ |$) )
    \ ?(?:\((?:[Tt]ied?|[Jj]oint)\)[.:]?\ ?)?(?:[:|–—-]\ )?""",
    re.VERBOSE,
)
_WORDS = re.compile(
    rf"(?:(?P<word>[a-z]{{2,14}}) )?(?P<value>{'|'.join(_SPELLED)})(?: place)?(?P<mark>[.:)]| [–—-]) ",
    re.IGNORECASE,
)
_NUMBER_WORDS = {"no", "nr", "number", "rank"}
_COUNTED_THINGS = _NUMBER_WORDS | set(
    "step tip day part rule reason way idea myth mistake lesson fact trend sign option method".split()  # noqa: SIM905
)


class Number(NamedTuple):
    """A line's leading number. Only its neighbours can tell whether it is a rank or part of a name."""

    value: int
    rest: str
    """The line after the number; empty where the number stands alone."""
    word: str
    """The word before it in lower case, such as "step" or "tip"; mostly empty."""
    marked: bool
    """Whether punctuation sets it off, as in "7. Wonders" but not in "7 Wonders"."""


def leading_number(text: str) -> Number | None:
    match = _DIGITS.match(text) or _WORDS.match(text)
    if match is None:
        return None
    written = match["value"]
    value = int(written) if written.isdecimal() else _SPELLED.get(written.casefold(), 0)
    word = (match["word"] or "").lower()
    marked = bool(match["mark"]) or "#" in match[0] or word in _NUMBER_WORDS
    rest = text[match.end() :]
    if word and word not in _COUNTED_THINGS and not (marked and (rest or "#" in match[0])):
        return None  # a name: "Xbox 360", "Pixel 9 Pro"
    return Number(value, rest, "" if word in _NUMBER_WORDS else word, marked)
