"""The price that an item has now."""

import math
import re
from collections.abc import Iterable
from functools import lru_cache

from price_parser.parser import parse_number

from topkcrawler.content.vocabulary import PLAIN_PRICE_LABELS, PRICE_LABEL
from topkcrawler.items import Price
from topkcrawler.knowledge.wordlists import pattern

_CODES = (
    "USD EUR GBP JPY CNY INR CAD AUD NZD CHF SEK NOK DKK PLN CZK HUF RON BRL MXN ZAR SGD HKD KRW AED SAR "  # noqa: SIM905
    "ILS THB MYR IDR PHP VND NGN KES RUB UAH TWD PKR ISK TRY".split()
)
_CURRENCIES: dict[str, str | None] = {
    **{code: code for code in _CODES},
    **{"$": "USD", "US$": "USD", "C$": "CAD", "CA$": "CAD", "CAD$": "CAD", "A$": "AUD", "AU$": "AUD"},
    **{"AUD$": "AUD", "NZ$": "NZD", "S$": "SGD", "HK$": "HKD", "NT$": "TWD", "MX$": "MXN", "R$": "BRL"},
    **{"£": "GBP", "€": "EUR", "¥": "JPY", "￥": "JPY", "円": "JPY", "CN¥": "CNY", "RMB": "CNY", "₹": "INR"},
    **{"Rs": "INR", "Rs.": "INR", "₩": "KRW", "₽": "RUB", "₺": "TRY", "₪": "ILS", "฿": "THB", "₱": "PHP"},
    **{"₫": "VND", "₦": "NGN", "₴": "UAH", "zł": "PLN", "Kč": "CZK", "RM": "MYR", "Rp": "IDR"},
    **{"euro": "EUR", "euros": "EUR", "dollars": "USD", "yen": "JPY", "rupees": "INR"},
    "kr": None,  # Four countries' crowns.
}
_SIGN = "|".join(map(re.escape, sorted(_CURRENCIES, key=len, reverse=True)))
_NUMBER = r"(?:(?<![$£])\d{1,3}(?:[ '’]\d{3}){1,4}(?!\d)(?:[.,]\d\d?)?|\d{1,12}(?:[.,]\d{1,3}){0,5}|\.\d\d)"
_MULTIPLES = {
    "k": 1e3,
    "m": 1e6,
    "million": 1e6,
    "b": 1e9,
    "bn": 1e9,
    "billion": 1e9,
    "lakh": 1e5,
    "crore": 1e7,
}
_MULTIPLE = r"(?:[kKMB]|bn|m| (?i:million|billion|lakh|crore))\b"
# Only CSS may part a sum from the word before it ("from$20", "10% OFF$9"), but "Mex$" is no dollar of the US.
_SIGN_MAY_START = r"(?:(?<![A-Za-z])|(?<=[a-z]{3}|OFF)(?=[$£€]))"
_SIGN_FIRST = (
    rf"{_SIGN_MAY_START}(?P<before>{_SIGN}) ?(?P<number>{_NUMBER})(?P<multiple>{_MULTIPLE})?"
    rf"(?: ?(?P<code>{'|'.join(_CODES)})\b(?! ?\d))?"
)
# In "2 $20" the sign belongs to the number after it, but not in "20 € 15 €".
_SIGN_LAST = (
    rf"(?<![\w.,])(?P<bare>{_NUMBER})(?: ?(?:[–—-]|to) ?{_NUMBER})?(?:,-)? ?(?P<after>{_SIGN})"
    r"(?![A-Za-z]| ?\d(?![\d.,]{0,15} ?(?P=after)))"
)
_AMOUNT = re.compile(f"{_SIGN_FIRST}|{_SIGN_LAST}")
_SYMBOLS = "$£€¥₹"
CURRENCY_SYMBOL = re.compile(f"[{_SYMBOLS}]")
_CURRENCY = re.compile(rf"(?<![A-Za-z])(?:{_SIGN})(?![A-Za-z])")
# Without look-arounds it is many times faster to search for.
_MAY_NAME_A_CURRENCY = re.compile(_SIGN)
_DIGIT = re.compile(r"\d")
_BARE_NUMBER = re.compile(rf"(?:from )?({_NUMBER})(?: ?[–—-] ?{_NUMBER})?", re.IGNORECASE)
_FREE = re.compile(r"free(?: (?:entry|admission|of charge))?\.?(?: \(.{0,60})?", re.IGNORECASE)
_NOT_THE_PRICE_BEFORE = re.compile(
    r"\b(?:was|were|rrp|msrp|list|regular(?:ly)?|reg|original(?:ly)?|previously|normally|usually|old|save"
    r"|savings?|(?:down|reduced|cut) from|instead of|under|over|worth|shipping|delivery)"
    r"(?: price)?(?: was| of)?\W{0,3}$",
    re.IGNORECASE,
)
_NOT_THE_PRICE_AFTER = re.compile(
    r" (?:off|discount|cheaper|less|(?:or )?more|shipping|delivery|credit|voucher|purchase|minimum)\b", re.I
)
_NOW = re.compile(r"\b(?:now|sale|current|today)(?: price)?(?: is| only| just)?\W{0,3}$", re.IGNORECASE)
_STATES_A_PRICE = re.compile(
    r"\b(?:costs?|priced at|(?:retails|sells) (?:for|at)|price (?:is|of)|(?:starts|starting) at|now)"
    r" (?:(?:just|only|about|around|from) )?(?=\S{0,4} ?\d)",
    re.IGNORECASE,
)
_FORMER_LABEL = pattern(r"\b{price.former_label_words}\b")
_LONGEST_PRICE_LINE = 90
_MOST_WORDS_BY_A_PRICE = 6


def read_price(text: str) -> Price | None:
    """The current price in a text: no former price or saving, and of a range the lower end."""
    found = []
    for match in _AMOUNT.finditer(text[:400]):
        before = text[max(0, match.start() - 30) : match.start()]
        if _NOW.search(before):
            return _price(match)
        if not _NOT_THE_PRICE_BEFORE.search(before) and not _NOT_THE_PRICE_AFTER.match(text, match.end()):
            found.append(match)
    # Of two sums side by side, a style sheet strikes out the higher.
    side_by_side = len(found) > 1 and not text[found[0].end() : found[1].start()].strip()
    prices = list(filter(None, map(_price, found[: 1 + side_by_side])))
    is_converted = len({price.currency for price in prices}) > 1
    return prices[0] if is_converted else min(prices, key=lambda price: price.amount, default=None)


def _price(match: re.Match[str]) -> Price | None:
    multiple = _MULTIPLES.get((match["multiple"] or "").strip().lower(), 1)
    currency = _CURRENCIES[match["code"] or match["before"] or match["after"]]
    return _priced(match["number"] or match["bare"], currency, multiple)


def _priced(number: str, currency: str | None, multiple: float = 1) -> Price | None:
    amount = parse_number(re.sub("[ '’]", "", number))
    if amount is None or not math.isfinite(amount):
        return None
    return Price(round(float(amount) * multiple, 4), currency)


def is_price_line(text: str) -> bool:
    """Whether a line is a price tag, as "$58 at Acme" is, and no sentence that mentions a sum."""
    if len(text) > _LONGEST_PRICE_LINE or not _DIGIT.search(text) or not _MAY_NAME_A_CURRENCY.search(text):
        return False
    rest, amounts = _AMOUNT.subn(" ", text)
    if not amounts:
        return False
    most = 2 if text.endswith(".") else _MOST_WORDS_BY_A_PRICE
    return ":" not in rest.partition(" ")[2][12:] and len(re.findall(r"\w+", rest)) <= most * amounts


def labelled_price(attributes: Iterable[tuple[str, str]]) -> Price | None:
    """The price among an item's labels and values. A list price counts only where there is no other."""
    prices = [(label, value) for label, value in attributes if _is_price_label(label)]
    for label, value in sorted(prices, key=lambda pair: _distance_from_price(pair[0])):
        if _FREE.fullmatch(value):
            return Price(0.0)
        if price := read_price(value):
            return price
        sign, number = _CURRENCY.search(label), _BARE_NUMBER.fullmatch(value)
        if number and (sign or label.casefold() in PLAIN_PRICE_LABELS):
            return _priced(number[1], _CURRENCIES[sign[0]] if sign else None)
    return None


@lru_cache(maxsize=256)
def _is_price_label(label: str) -> bool:
    return PRICE_LABEL.search(label) is not None


def _distance_from_price(label: str) -> tuple[bool, bool, bool]:
    return bool(_FORMER_LABEL.search(label)), not _NOW.search(label), "pric" not in label.casefold()


def stated_price(prose: str) -> Price | None:
    """The price that prose states ("It costs £20"), if it states just one."""
    if not any(symbol in prose for symbol in _SYMBOLS):
        return None
    found = {
        _price(amount)
        for symbol in CURRENCY_SYMBOL.finditer(prose)
        if (phrase := _STATES_A_PRICE.search(prose, max(0, symbol.start() - 40), symbol.end() + 2))
        and (amount := _AMOUNT.match(prose, phrase.end()))
        and not amount["multiple"]
        and not _NOT_THE_PRICE_AFTER.match(prose, amount.end())
    }
    return found.pop() if len(found) == 1 else None
