"""The country that a page is written for, and so what a sign such as "$" or "kr" means on it."""

import re
from collections import Counter

from topkcrawler.page.document import Page
from topkcrawler.page.metadata.language import language_tags
from topkcrawler.page.metadata.structured import text_of

# Only countries whose currency shares its sign with others. A code starts with its country's.
_CURRENCIES = {
    code[:2]: code
    for code in "USD CAD AUD NZD SGD HKD TWD MXN ARS CLP COP UYU SEK NOK DKK ISK JPY CNY INR PKR LKR "  # noqa: SIM905
    "NPR ZAR".split()
}
_COUNTRY_OF_LANGUAGE = {"sv": "SE", "no": "NO", "nb": "NO", "nn": "NO", "da": "DK", "is": "IS", "zh": "CN"}
# Country domains that are sold to the whole world.
_VANITY_DOMAINS = ("ai", "cc", "co", "fm", "gg", "io", "is", "ly", "me", "sh", "so", "to", "tv")
_REGION = re.compile(r"[a-z]{2,3}(?:[_-][a-z]{4})?[_-]([a-z]{2})\b", re.IGNORECASE)
_CURRENCY_METAS = ("og:price:currency", "product:price:currency", "pricecurrency")


def country_of(page: Page) -> str | None:
    """Its ISO 3166 code. A country's domain counts first, since many sites leave "en-US" as they got it."""
    site = page.site or ""
    domain = site.rpartition(".")[2]
    if len(domain) == 2 and domain.isalpha() and (domain not in _VANITY_DOMAINS or f".com.{domain}" in site):
        return "GB" if domain == "uk" else domain.upper()
    tags = language_tags(page.root, page.structured_data)
    regions = [match[1].upper() for match in map(_REGION.match, tags) if match]
    implied = (_COUNTRY_OF_LANGUAGE.get(tag[:2].lower()) for tag in tags)
    return next(filter(None, (*(each for each in regions if each != "US"), *implied, *regions)), None)


def currencies_of(page: Page) -> list[str]:
    """The currencies that a shared sign may stand for: those that the page states, then its country's."""
    data = page.structured_data
    stated = [
        *data.meta(*_CURRENCY_METAS),
        *(text_of(n, "priceCurrency") for n in data.nodes if "priceCurrency" in n),
    ]
    codes = [code for code, _ in Counter(map(str.upper, stated)).most_common()]
    own = _CURRENCIES.get(country_of(page) or "")
    return [*codes, own] if own else codes
