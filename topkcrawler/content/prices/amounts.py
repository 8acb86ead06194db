"""The sums of money in a text."""

import math
import re
from functools import lru_cache
from typing import NamedTuple

from price_parser.parser import parse_number

from topkcrawler.content.prices.currencies import CODES, SIGNS
from topkcrawler.knowledge.wordlists import Language, local_meanings, local_pattern

_SIGN = "|".join(map(re.escape, sorted(SIGNS, key=len, reverse=True)))
_NUMBER = r"(?:(?<![$£])\d{1,3}(?:[ '’]\d{3}){1,4}(?!\d)(?:[.,]\d\d?)?|\d{1,12}(?:[.,]\d{1,3}){0,5}|\.\d\d)"
_SIGN_OR_NAME = f"(?i:{{price.currency_words}})|{_SIGN}"
_MULTIPLES = local_meanings("price.multiple_words")
_HUNDREDTHS = local_meanings("price.hundredth_words")
_MULTIPLE = r"(?:[kKMB]|bn|m| (?i:{price.multiple_words}))\b"
_SHORT_MULTIPLES = {"k": 1e3, "m": 1e6, "b": 1e9, "bn": 1e9}
_RANGE = "(?:[–—-]|{price.range_words})"
# Only CSS may part a sum from the word before it ("from$20", "10% OFF$9"), but "Mex$" is no dollar of the US.
_SIGN_MAY_START = r"(?:(?<![A-Za-z])|(?<=[a-z]{3}|[A-Z]{3})(?=[$£€]))"
_SIGN_FIRST = (
    rf"{_SIGN_MAY_START}(?P<before>{_SIGN}) ?(?P<number>{_NUMBER})(?:,[–-](?!\d))?(?P<multiple>{_MULTIPLE})?"
    rf"(?: ?{_RANGE} ?(?P=before)? ?{_NUMBER}(?![%\d]| ?[–—-] )(?(multiple)(?:{_MULTIPLE})?))?\+?"
    rf"(?: ?\(?(?P<code>{'|'.join(CODES)})\b\)?(?! ?\$?\d))?"
)
# In "2 $20" the sign belongs to the number after it, but not in "20 € 15 €".
_SIGN_LAST = (
    rf"(?<![\w.,])(?P<bare>{_NUMBER})(?: ?{_RANGE} ?(?P<upper>{_NUMBER}))?(?:[,.:][–-])?"
    rf" ?(?P<after>{_SIGN_OR_NAME}|¢)"
    r"(?![A-Za-z]| ?\d(?![\d.,]{0,15} ?(?P=after)))"
)
_SIGN_AS_POINT = r"(?<![\w.,€])(?P<whole>\d{1,5})(?P<point>€)(?P<cents>\d\d)(?![\d€]|[.,]\d)"
_AMOUNT = local_pattern(f"{_SIGN_AS_POINT}|{_SIGN_FIRST}|{_SIGN_LAST}", flags=re.NOFLAG)
# "60p" is a frame rate too, so it is a sum only where a price is expected.
_MINOR_AMOUNT = local_pattern(
    r"(?<![\w.,$£€])(?P<bare>\d\d?) ?(?P<after>{price.hundredth_words})(?!\w|\.\w)", flags=re.NOFLAG
)
CURRENCY_SYMBOL = re.compile("[$£€¥₹]")
_CURRENCY = local_pattern(rf"(?<![A-Za-z])(?:{_SIGN_OR_NAME})(?![A-Za-z])", flags=re.NOFLAG)
# Without look-arounds it is many times faster to search for.
_find_sign = local_pattern(f"{_SIGN_OR_NAME}|¢", flags=re.NOFLAG)
_FIGURE = re.compile(r"[0-9][0-9.,]*")
_LONGEST_SIGN = 22
_DIGIT = re.compile(r"\d")
_BARE_NUMBER = local_pattern(rf"(?:{{price.from_words}} )?({_NUMBER})(?: ?[–—-] ?{_NUMBER})?")
_PERIODS = local_meanings("price.period_words")
_PERIODIC = local_meanings("price.periodic_words")
_PER = r"(?: ?/ ?|,? {price.per_words}[ -]|-{price.per_words}-)"
_PERIOD_AFTER = local_pattern(
    r"\*?(?: ?\(?{price.tax_words}\)?)?"
    rf"(?:(?:{_PER}[\w-]{{1,14}}(?: \w{{1,14}})??){{0,2}}?{_PER}(?P<unit>{{price.period_words}})"
    r"|,? \(?(?:{price.billed_words} )?(?P<adverb>{price.periodic_words})"
    r"| ?(?P<short>{price.period_words}))(?!\w)"
)
_PERIOD_OF_LABEL = local_pattern(
    rf"(?:{_PER}(?P<unit>{{price.period_words}})|\b(?P<adverb>{{price.periodic_words}}))\b"
)
_LONGEST_TEXT = 1500
_LONGEST_PRICE_LINE = 90
_MOST_WORDS_BY_A_PRICE = 6
_LONGEST_SHORT_UNIT = 3
_WIDEST_RANGE = 10


class Sum(NamedTuple):
    """An amount of money as a text states it. Of a range, it is the lower end."""

    amount: float
    sign: str | None = None
    """The currency as it is written."""
    period: str | None = None
    start: int = 0
    end: int = 0
    """After its period, if that follows it."""
    is_large: bool = False
    """Whether it counts thousands or millions, as few prices do."""


@lru_cache(maxsize=1024)
def may_hold_a_sum(text: str, language: Language) -> bool:
    """Whether a currency stands beside a number: a quick test that spares most lines the search for sums."""
    return any(
        _find_sign[language].search(text, max(figure.start() - 6, 0), figure.end() + _LONGEST_SIGN)
        for figure in _FIGURE.finditer(text)
    )


def find_sums(text: str, language: Language, expected: bool = False) -> list[Sum]:
    """The sums in the text's order. Where a price is `expected`, "35p" and "99c" are sums too."""
    matches = (
        list(_AMOUNT[language].finditer(text, 0, _LONGEST_TEXT)) if may_hold_a_sum(text, language) else []
    )
    if expected:
        matches = sorted(
            [*matches, *_MINOR_AMOUNT[language].finditer(text, 0, _LONGEST_TEXT)], key=re.Match.start
        )
    return [found for match in matches if (found := _sum_of(match, language))]


def _sum_of(match: re.Match[str], language: Language) -> Sum | None:
    parts = match.groupdict()
    amount = _number(parts.get("number") or parts["bare"] or f"{parts['whole']}.{parts['cents']}")
    if amount is None:
        return None
    start = match.start()
    if (upper := _number(parts.get("upper") or "")) and not amount <= upper <= amount * _WIDEST_RANGE:
        amount, start = upper, match.start("upper")  # "Aster 15 – 899 €" is no range.
    sign = parts.get("code") or parts.get("before") or parts["after"] or parts["point"]
    if sign in _HUNDREDTHS[language]:
        amount, sign = amount / 100, _HUNDREDTHS[language][sign]
    word = (parts.get("multiple") or "").strip().lower()
    multiple = _SHORT_MULTIPLES.get(word) or float(_MULTIPLES[language].get(word, 1))
    period, end = None, match.end()
    if (after := _PERIOD_AFTER[language].match(match.string, end)) and len(
        after["short"] or ""
    ) <= _LONGEST_SHORT_UNIT:
        period, end = _period(after, language), after.end()
    return Sum(round(amount * multiple, 4), sign, period, start, end, multiple > 1)


def _number(text: str) -> float | None:
    amount = parse_number(re.sub("[ '’]", "", text))
    return float(amount) if amount is not None and math.isfinite(amount) else None


def _period(match: re.Match[str], language: Language) -> str | None:
    word = next(filter(None, match.groups())).lower()
    return _PERIODS[language].get(word) or _PERIODIC[language].get(word)


def period_of_label(label: str, language: Language) -> str | None:
    """That of "Monthly price" or "Price per night"."""
    match = _PERIOD_OF_LABEL[language].search(label)
    return _period(match, language) if match else None


def unsigned_sum(label: str, value: str, language: Language) -> Sum | None:
    """A bare number, with the currency that its label may name: "Price (EUR)"."""
    number, sign = _BARE_NUMBER[language].fullmatch(value), _CURRENCY[language].search(label)
    amount = _number(number[1]) if number else None
    return None if amount is None else Sum(amount, sign[0] if sign else None)


def is_price_line(text: str, language: Language) -> bool:
    """Whether a line is a price tag, as "$58 at Acme" is, and no sentence that mentions a sum."""
    if len(text) > _LONGEST_PRICE_LINE or not _DIGIT.search(text):
        return False
    if not may_hold_a_sum(text, language):
        return _MINOR_AMOUNT[language].fullmatch(text) is not None
    rest, amounts = _AMOUNT[language].subn(" ", text)
    if not amounts:
        return False
    most = 2 if text.endswith(".") else _MOST_WORDS_BY_A_PRICE
    return ":" not in rest.partition(" ")[2][12:] and len(re.findall(r"\w+", rest)) <= most * amounts
