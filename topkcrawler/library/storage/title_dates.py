"""The time that a title or a query covers."""

import re
from datetime import date, timedelta

from topkcrawler.items import TopKList, When
from topkcrawler.knowledge.wordlists import ALL_LANGUAGES, pattern
from topkcrawler.library.names.terms import folded, listed_words, written_words

LONG_PERIOD = "#long"
_MOST_YEARS = 10
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_AFTER_AN_AMOUNT_WORD = pattern(r"(\b{library.amount_words}\.? |[$€£¥₹] ?)\d{4}\b", ALL_LANGUAGES)
_BEFORE_A_CURRENCY = pattern(r"\b\d{4}(?= ?(?:[$€£¥₹](?! ?\d)|{price.currency_words}$))", ALL_LANGUAGES)


def year_terms(start: str | None, end: str | None) -> list[str]:
    """A term for each year of a period, so that the index can sift lists before their dates are compared."""
    if not (start and end):
        return [LONG_PERIOD] if start or end else []
    years = range(int(start[:4]), int(end[:4]) + 1)
    return [f"#{year}" for year in years] if 0 < len(years) <= _MOST_YEARS else [LONG_PERIOD]


def period_of(when: When, title: str) -> tuple[str | None, str | None]:
    """The first and last day that a title's time covers. "Since 2020" covers 2020; "after 2020" does not."""
    inclusive = is_inclusive(title)
    if when.relation == "before":
        return None, when.end if inclusive else _moved(when.start, -1) or when.end
    if when.relation == "after":
        return when.start if inclusive else _moved(when.end, 1) or when.start, None
    return when.start, when.end


def _moved(day: str | None, days: int) -> str | None:
    try:
        return (date.fromisoformat(day or "") + timedelta(days)).isoformat()
    except (ValueError, OverflowError):
        return None


def is_inclusive(title: str) -> bool:
    return not listed_words("library.inclusive_time_limit_words").isdisjoint(written_words(folded(title)))


def period_of_list(record: TopKList) -> tuple[str | None, str | None]:
    title = without_amounts(record.title)
    if record.when and (record.when.text in title or record.when.text not in record.title):
        return period_of(record.when, record.title)
    years = _YEAR.findall(title)
    return (f"{min(years)}-01-01", f"{max(years)}-12-31") if years else (None, None)


def without_amounts(text: str) -> str:
    """The text with a number that is no year in place of the 2000 of "under 2000" and "2000 €"."""
    return _BEFORE_A_CURRENCY.sub("999", _AFTER_AN_AMOUNT_WORD.sub(r"\g<1>999", text))
