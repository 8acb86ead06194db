"""The sums of money in a text."""

import math
import re
from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

from price_parser.parser import parse_number

from topkcrawler.content.prices.currencies import CODES, SIGNS, narrowed
from topkcrawler.content.vocabulary import PLAIN_PRICE_LABELS
from topkcrawler.knowledge.wordlists import Language, PerLanguage, local_meanings, local_pattern, meanings
from topkcrawler.page.text import words

_SIGN = "|".join(map(re.escape, sorted(SIGNS, key=len, reverse=True)))
_NUMBER = r"(?:(?<![$£])\d{1,3}(?:[ '’]\d{3}){1,4}(?!\d)(?:[.,]\d\d?)?|\d{1,12}(?:[.,]\d{1,3}){0,5}|\.\d\d)"
_SIGN_OR_NAME = f"(?i:{{price.currency_words}})|{_SIGN}"
_MULTIPLES = local_meanings("price.multiple_words")
_HUNDREDTHS = local_meanings("price.hundredth_words")
_MULTIPLE = r"(?:[kKMB]|bn|m|(?<=\d) ?L(?= ?[(*–-]|$)| ?(?i:{price.multiple_words}))\b"
_SHORT_MULTIPLES = {"k": 1e3, "l": 1e5, "m": 1e6, "b": 1e9, "bn": 1e9}
_RANGE = " ?(?:[–—-]|{price.range_words}) ?"
# Only CSS may part a sum from the word before it ("from$20", "10% OFF$9"), but "Mex$" is no dollar of the US.
_SIGN_MAY_START = r"(?:(?<![A-Za-z])|(?<=[a-z]{3}|[A-Z]{3})(?=[$£€]))"
_SIGN_FIRST = (
    rf"{_SIGN_MAY_START}(?P<before>{_SIGN}) ?(?P<number>{_NUMBER})(?:,[–-](?!\d))?(?P<multiple>{_MULTIPLE})?"
    rf"(?:{_RANGE}(?P=before)? ?(?P<top>{_NUMBER})(?![%\d]| ?[–—-] )(?P<top_multiple>{_MULTIPLE})?)?"
    rf"(?P<plus>\+)?(?: ?\(?(?P<code>{'|'.join(CODES)})\b\)?(?! ?\$?\d))?"
)
# In "2 $20" the sign belongs to the number after it, but not in "20 € 15 €".
_SIGN_LAST = (
    rf"(?<![\w.,])(?P<bare>{_NUMBER})(?:(?: ?(?:{_SIGN_OR_NAME}))?{_RANGE}(?P<upper>{_NUMBER}))?"
    rf"(?:[,.:][–-])?(?P<last_multiple> (?i:{{price.multiple_words}}))? ?(?P<after>{_SIGN_OR_NAME}|¢)"
    r"(?![A-Za-z]| ?\d(?![\d.,]{0,15} ?(?P=after)))"
)
_SIGN_AS_POINT = r"(?<![\w.,€])(?P<whole>\d{1,5})(?P<point>€)(?P<cents>\d\d)(?![\d€]|[.,]\d)"
_AMOUNT = local_pattern(f"{_SIGN_AS_POINT}|{_SIGN_FIRST}|{_SIGN_LAST}", flags=re.NOFLAG)
# "60p" is a frame rate too, so it is a sum only where a price is expected.
_MINOR_AMOUNT = local_pattern(
    r"(?<![\w.,$£€])(?P<bare>\d\d?) ?(?P<after>{price.hundredth_words})(?!\w|\.\w)", flags=re.NOFLAG
)
_CURRENCY = local_pattern(rf"(?<![A-Za-z])(?:{_SIGN_OR_NAME})(?![A-Za-z])", flags=re.NOFLAG)
# Without look-arounds and with one case only, these are many times faster to search for.
_ANY_SIGN = re.compile(f"{_SIGN}|¢")
_ANY_NAME = local_pattern("{price.currency_words}", flags=re.NOFLAG)
_FIGURE = re.compile(r"[0-9][0-9.,]*")
_LONGEST_SIGN = 22
_DIGIT = re.compile(r"\d")
_BARE_NUMBER = local_pattern(rf"(?:{{price.from_words}} )?({_NUMBER})(?P<top> ?[–—-] ?{_NUMBER})?")
_FROM_LABEL = local_pattern(r"\b(?:{price.from_words}|{price.starts})\b")
_FROM = local_pattern(r"\b(?:{price.from_words}|{price.starts})(?: {price.hedge_words}){0,2}\W{0,3}$")
_BUYERS = PerLanguage(lambda x: meanings("price.buyer_words", x) | meanings("price.unit_words", x))
_PERIODS = PerLanguage(lambda x: meanings("price.periodic_words", x) | meanings("price.period_words", x))
_PER = r"(?: ?/ ?|(?:,? \(?| ?/ ?){price.per_words}[ -]|-{price.per_words}-)"
_PERIOD_AFTER = local_pattern(
    r"\*?(?: ?\(?{price.tax_words}\)?)?(?:[ /](?:{price.per_words} )?{price.buyer_words})?"
    rf"(?:(?:{_PER}[\w-]{{1,14}}(?: \w{{1,14}})??){{0,2}}?{_PER}(?P<unit>{{price.period_words}})"
    r"|,? \(?(?:{price.billed_words} )?(?P<adverb>{price.periodic_words})"
    r"| ?(?P<short>{price.period_words}))(?!\w)"
)
_PERIOD_OF_LABEL = local_pattern(
    rf"(?:{_PER}(?P<unit>{{price.period_words}})|\b(?!{{price.billing}})(?P<adverb>{{price.periodic_words}}))\b"
)
_PER_BUYER = local_pattern(
    rf"{_PER}(?:(?:\w+ )??({{price.buyer_words}})|({{price.unit_words}}))\b|^ ({{price.buyer_words}}){_PER}"
)
_PERIOD_BEFORE = local_pattern(
    r"\b({price.denials} )?({price.periodic_words}) (?:\w+ )?{price.charge_words}(?: [\w'’-]+){1,6} ~?$"
)
_CONVERSION = re.compile(r"(?: ?/ ?[A-Z]{0,2}[$£€][\d.,]{1,12}){1,2}")
_LONGEST_TEXT = 1500
_LONGEST_PRICE_LINE = 90
_MOST_WORDS_BY_A_PRICE = 6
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
    per: str | None = None
    is_from: bool = False


@lru_cache(maxsize=1024)
def may_hold_a_sum(text: str, language: Language) -> bool:
    """Whether a currency stands beside a number: a quick test that spares most lines the search for sums."""
    near = "\n".join([text[max(x.start() - 6, 0) : x.end() + _LONGEST_SIGN] for x in _FIGURE.finditer(text)])
    return bool(near and (_ANY_SIGN.search(near) or _ANY_NAME[language].search(near.lower())))


def find_sums(text: str, language: Language, expected: bool = False) -> list[Sum]:
    """The sums in the text's order. Where a price is `expected`, "35p" and "99c" are sums too."""
    forms = [_AMOUNT] * may_hold_a_sum(text, language) + [_MINOR_AMOUNT] * expected
    start = max(figure.start() - _LONGEST_SIGN, 0) if forms and (figure := _FIGURE.search(text)) else 0
    matches = (match for form in forms for match in form[language].finditer(text, start, _LONGEST_TEXT))
    return [found for match in sorted(matches, key=re.Match.start) if (found := _sum_of(match, language))]


def labelled_sums(label: str, value: str, language: Language) -> list[Sum]:
    """A value's sums, with the currency and the terms that its label may give: "Monthly price (CAD)"."""
    if not _DIGIT.search(value):
        return []
    sums = find_sums(value, language, expected=True)
    sign = named[0] if (named := _CURRENCY[language].search(label)) else None
    is_plain = sign or label.casefold() in PLAIN_PRICE_LABELS[language]
    bare = _BARE_NUMBER[language].fullmatch(value) if is_plain else None
    if bare and (amount := _number(bare[1])) is not None:
        multiple = next(filter(None, map(_MULTIPLES[language].get, words(label))), 1)
        sums = [Sum(amount * float(multiple), sign, is_from=bool(bare.start(1) or bare["top"]))]
    period = _meaning(_PERIOD_OF_LABEL[language].search(label), _PERIODS[language])
    # In "Price per serving: $60 for 30, or $2 a serving", the label speaks of the sum that says so too.
    per = (
        None if any(x.per for x in sums) else _meaning(_PER_BUYER[language].search(label), _BUYERS[language])
    )
    return [
        each._replace(
            sign=narrowed(each.sign, sign),
            period=each.period or (period if each.amount else None),
            per=each.per or per,
            is_from=each.is_from or bool(_FROM_LABEL[language].search(label)),
        )
        for each in sums
    ]


def _sum_of(match: re.Match[str], language: Language) -> Sum | None:
    parts, text = defaultdict(str, match.groupdict("")), match.string
    amount = _number(parts["number"] or parts["bare"] or f"{parts['whole']}.{parts['cents']}")
    if amount is None:
        return None
    start, end, top = match.start(), match.end(), _number(parts["top"] or parts["upper"])
    if top and parts["upper"] and not amount <= top <= amount * _WIDEST_RANGE:
        if _CURRENCY[language].search(text, start, match.start("upper")):
            top = top if top > amount else None
        else:
            amount, start, top = top, match.start("upper"), None  # "Aster 15 – 899 €" is no range.
    sign = parts["code"] or parts["before"] or parts["after"] or parts["point"]
    if sign in _HUNDREDTHS[language]:
        amount, sign = amount / 100, _HUNDREDTHS[language][sign]
    shared = parts["top_multiple"] if top and amount <= top else ""
    word = (parts["multiple"] or parts["last_multiple"] or shared).strip().lower()
    multiple = _SHORT_MULTIPLES.get(word) or float(_MULTIPLES[language].get(word, 1))
    converted = _CONVERSION.match(text, end)  # In "$3/£2 a month", the period is that of both.
    after = _PERIOD_AFTER[language].match(text, converted.end() if converted else end)
    if after and len(after["short"] or "") > len("mth") and not _PER_BUYER[language].match(after[0]):
        after = None  # "$20 day pass"
    per = _PER_BUYER[language].match(text[end : end + 40]) or (
        after and (_PER_BUYER[language].search(after[0]) or _PER_BUYER[language].match(text, after.end()))
    )
    is_from = bool(top or parts["plus"] or _FROM[language].search(text, max(start - 40, 0), start))
    periodic = after or _PERIOD_BEFORE[language].search(text, max(start - 80, 0), start)
    period, buyer = _meaning(periodic, _PERIODS[language]), _meaning(per, _BUYERS[language])
    end = after.end() if after and not converted else end
    return Sum(round(amount * multiple, 4), sign, period, start, end, multiple > 1, buyer, is_from)


def _number(text: str) -> float | None:
    amount = parse_number(re.sub("[ '’]", "", text)) if text else None
    return float(amount) if amount is not None and math.isfinite(amount) else None


def _meaning(match: re.Match[str] | None, table: dict[str, str]) -> str | None:
    return table.get(next(filter(None, match.groups())).lower()) if match else None


@lru_cache(maxsize=1024)
def is_price_line(text: str, language: Language) -> bool:
    """Whether a line is a price tag, as "$58 at Acme" is, and no sentence that mentions a sum."""
    if len(text) > _LONGEST_PRICE_LINE or not _DIGIT.search(text):
        return False
    if not may_hold_a_sum(text, language):
        return _MINOR_AMOUNT[language].fullmatch(text) is not None
    rest, amounts = _AMOUNT[language].subn(" ", text)
    most = 2 if text.endswith(".") else _MOST_WORDS_BY_A_PRICE
    return amounts > 0 and ":" not in rest.partition(" ")[2][12:] and len(words(rest)) <= most * amounts
