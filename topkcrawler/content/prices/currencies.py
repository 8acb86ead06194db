"""The signs of currencies, and what a sign that several share means on a page."""

from collections.abc import Sequence
from functools import cached_property

from topkcrawler.knowledge.wordlists import Language, local_meanings, local_pattern
from topkcrawler.page.blocks import Block
from topkcrawler.page.document import Page
from topkcrawler.page.metadata.region import currencies_of

CODES = (
    "USD EUR GBP JPY CNY INR CAD AUD NZD CHF SEK NOK DKK PLN CZK HUF RON BRL MXN ZAR SGD HKD KRW AED SAR "  # noqa: SIM905
    "ILS THB MYR IDR PHP VND NGN KES RUB UAH TWD PKR ISK TRY ARS CLP COP".split()
)
_SHARED: dict[str, tuple[str | None, ...]] = {
    "$": ("USD", "CAD", "AUD", "NZD", "SGD", "HKD", "TWD", "MXN", "ARS", "CLP", "COP", "UYU"),
    "¥": ("JPY", "CNY"),
    "Rs": ("INR", "PKR", "LKR", "NPR"),
    "peso": (None, "MXN", "ARS", "CLP", "COP", "UYU"),
    "kr": (None, "SEK", "NOK", "DKK", "ISK"),
}
"""The first is what the sign means on a page that says nothing else."""
_SHARED_CODES = {code for codes in _SHARED.values() for code in codes if code}
_NAMES = local_meanings("price.currency_words")
SIGNS = {
    **{sign: sign for sign in (*CODES, *_SHARED)},
    **{f"{code}$": code for code in ("USD", "CAD", "AUD", "NZD", "SGD")},
    **{f"{code} $": code for code in ("USD", "CAD", "AUD", "NZD", "SGD")},
    **{"US$": "USD", "US $": "USD", "C$": "CAD", "CA$": "CAD", "CDN$": "CAD", "A$": "AUD", "AU$": "AUD"},
    **{"NZ$": "NZD", "S$": "SGD", "HK$": "HKD", "NT$": "TWD", "MX$": "MXN", "R$": "BRL", "£": "GBP"},
    **{"€": "EUR", "￥": "¥", "円": "JPY", "CN¥": "CNY", "RMB": "CNY", "₹": "INR", "Rs.": "Rs", "kr.": "kr"},
    **{"₩": "KRW", "₽": "RUB", "₺": "TRY", "₪": "ILS", "฿": "THB", "₱": "PHP", "₫": "VND", "₦": "NGN"},
    **{"₴": "UAH", "zł": "PLN", "Kč": "CZK", "RM": "MYR", "Rp": "IDR"},
}
"""Each sign of a currency, with its code or the shared sign that it stands for."""

_NOTE = local_pattern(
    rf"{{price.currency_notes}} ?\(?\$?(?P<name>{{price.currency_words}}|{'|'.join(CODES)})"
)
_LONGEST_NOTE = 300


def narrowed(sign: str | None, named: str | None) -> str | None:
    """A shared sign such as "$" means the currency that its label names, if that uses it."""
    return named if named and SIGNS.get(named) in _SHARED.get(SIGNS.get(sign or "", ""), ()) else sign


class PageCurrencies:
    """Reads the page only when a shared sign is asked about."""

    def __init__(self, blocks: Sequence[Block], page: Page | None, language: Language) -> None:
        self.language = language
        self._blocks = blocks
        self._page = page

    def code_of(self, sign: str | None) -> str | None:
        meaning = sign and (SIGNS.get(sign) or _NAMES[self.language].get(sign.lower()))
        if meaning is None or meaning not in _SHARED:
            return meaning
        return next((code for code in self._stated if code in _SHARED[meaning]), _SHARED[meaning][0])

    @cached_property
    def _stated(self) -> list[str]:
        """A note such as "All prices are in AUD" goes before what the markup and the address say."""
        language = self.language
        texts = [block.text for block in self._blocks if len(block.text) < _LONGEST_NOTE]
        whole = "\n".join(texts)
        names = [name for name in (*_NAMES[language], *_SHARED_CODES) if name in whole]
        notes = (_NOTE[language].search(text) for text in texts if any(name in text for name in names))
        noted = [_NAMES[language].get(x["name"].casefold(), x["name"].upper()) for x in notes if x]
        return noted + (currencies_of(self._page) if self._page else [])
