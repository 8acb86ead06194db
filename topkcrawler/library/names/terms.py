"""The words of a title or a query, as the search index holds them."""

import re
import unicodedata
from functools import lru_cache

from topkcrawler.knowledge.lexicon import singular

# "C++" and "C#" are not "C", but "50+" is found by "50".
_WORD = re.compile(r"(?<![^\W_])[a-z](?:\+\+|#)|[^\W_]+")
# "Men's", "e-commerce" and "U.S." are also written "mens", "ecommerce" and "US".
_INSIDE_A_WORD = re.compile(r"(?<=\w)['’](?=\w)|(?<=\b[a-z])[-.](?=[a-z])")
_TAIL = re.compile(r" (?:for|to|in|of|on|with|that|you|under|from) ", re.IGNORECASE)
_ACCENTS = re.compile("[\u0300-\u036f]")
_TRADEMARKS = re.compile("[™®©℠]")


def folded(text: str) -> str:
    """The text in lower case, without accents and trademark signs."""
    if text.isascii():
        return text.lower()
    apart = unicodedata.normalize("NFKD", _TRADEMARKS.sub("", text)).casefold()
    return unicodedata.normalize("NFC", _ACCENTS.sub("", apart))


def terms(text: str | None) -> list[str]:
    """Each word, folded and singular. No term holds a character that FTS5 reads as syntax inside quotes."""
    return [_term(word) for word in _WORD.findall(_INSIDE_A_WORD.sub("", folded(text or "")))]


def without_tail(concept: str) -> str:
    """The concept up to its head noun: "Website Builders" of "Website Builders for Artists"."""
    return _TAIL.split(concept, maxsplit=1)[0]


@lru_cache(maxsize=65536)
def _term(word: str) -> str:
    return singular(word) or word
