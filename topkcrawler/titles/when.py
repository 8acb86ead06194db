"""The times that a title names, as a relation and dates."""

import calendar
import re
from datetime import date

from topkcrawler.items import Relation, When
from topkcrawler.titles.tokens import LONGEST_TITLE

_MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
_MONTH_NUMBERS = {name[:3]: number for number, name in enumerate(_MONTHS, 1)}
_DECADES = "twenties thirties forties fifties sixties seventies eighties nineties".split()  # noqa: SIM905
# The first month and the length of each part of a year. Seasons are the meteorological ones of the north.
_PARTS = {
    "spring": (3, 3),
    "summer": (6, 3),
    "fall": (9, 3),
    "autumn": (9, 3),
    "winter": (12, 3),
    **{f"q{quarter}": (3 * quarter - 2, 3) for quarter in range(1, 5)},
    "h1": (1, 6),
    "h2": (7, 6),
}
_SOUTHERN_COUNTRIES = frozenset({"AR", "AU", "BR", "CL", "NZ", "PY", "UY", "ZA"})
# Two digits mean this century up to here: "the 20s" are the 2020s and "the 30s" the 1930s.
_LAST_RECENT_DECADE = 20

_YEAR = r"(?:1[5-9]|20)[0-9]{2}"
_MONTH = rf"(?:{'|'.join([*_MONTHS, *_MONTH_NUMBERS])}|sept)"
_PART = rf"(?:{_MONTH}|{'|'.join(_PARTS)})"
_DAY = r"[0-3]?[0-9]"
_PERIOD = r"(?:year|month|week|weekend|season|offseason|decade|century|spring|summer|fall|autumn|winter)"
_TIME = re.compile(
    rf"""(?<![\w$£€#])(?<!\d[.,])(?:
      (?P<first>{_YEAR})
      (?:\s?(?:[-–—/&]|to|and|through|until|)\s?(?P<last>{_YEAR})|[-–/](?P<last_digits>[0-9]{{2}})(?![-/]))
    | (?:(?P<day_before>{_DAY})(?:st|nd|rd|th)?\s(?={_MONTH}))?
      (?P<part>{_PART})\.?(?:\s(?P<day>{_DAY})(?:st|nd|rd|th)?)?,?\s(?:of\s)?(?P<part_year>{_YEAR})
      (?:[-–/](?:20)?[0-9]{{2}})?
    | (?P<year_first>{_YEAR})\s(?P<part_after>{_MONTH}|q[1-4])(?!\s\w)
    | (?:the\s)?(?:(?P<decade>(?:1[5-9]|20)[0-9]0)|['’]?(?P<short_decade>[0-9]0))['’]?s
    | the\s(?P<decade_word>{"|".join(_DECADES)})
    | (?:the\s)?(?P<century>[12]?[0-9])(?:st|nd|rd|th)[\s-]century
    | (?P<year>{_YEAR}) | 2k(?P<short_year>[0-9]{{2}})
    | (?:this|last|next|(?<=of\s)the|the\s(?:last|past|next))\s(?:\w+\s(?=\w+s\b))??{_PERIOD}s?
    | (?<=\b(?:in|of)\s){_MONTH} | (?<=\bfor\s){_PART} | week\s[0-9]{{1,2}}
    | all[\s-]time | history | ever | right\snow | today | tonight
    )(?![\w%]|[.,]\d)""",
    re.IGNORECASE | re.VERBOSE | re.ASCII,
)
_BEFORE = re.compile(r"\b(?:before|until|till|prior to|up to|pre)[\s-](?:the )?$", re.IGNORECASE)
_AFTER = re.compile(r"\b(?:after|since|post)[\s-](?:the )?$", re.IGNORECASE)
_ONWARDS = re.compile(r" (?:onwards?|to (?:today|now|date|(?:the )?present))\b", re.IGNORECASE)


def find_times(title: str) -> list[re.Match[str]]:
    return list(_TIME.finditer(title[:LONGEST_TITLE]))


def read_time(time: re.Match[str], country: str | None = None) -> When:
    """The dates are those of the time named, or None where it depends on the day ("this fall")."""
    dates = _dates(time, country in _SOUTHERN_COUNTRIES) or ()
    return When(time[0], _relation(time), *(day.isoformat() for day in dates))


def _relation(time: re.Match[str]) -> Relation:
    before, after = time.string[: time.start()], time.string[time.end() :]
    if _BEFORE.search(before):
        return "before"
    return "after" if _AFTER.search(before) or _ONWARDS.match(after) else "during"


def _dates(time: re.Match[str], southern: bool) -> tuple[date, date] | None:
    if part := time["part"] or time["part_after"]:
        return _part_of_year(time, part.lower(), southern)
    if years := _years(time):
        return date(years[0], 1, 1), date(years[1], 12, 31)
    return None


def _years(time: re.Match[str]) -> tuple[int, int] | None:
    if time["first"]:
        first = int(time["first"])
        if time["last"]:
            return min(first, int(time["last"])), max(first, int(time["last"]))
        ahead = (int(time["last_digits"]) - first) % 100
        # "2025-09" is a month, not a range that ends in 2109.
        return first, first + (ahead if ahead <= 50 else 0)
    if time["year"] or time["short_year"]:
        year = int(time["year"] or "20" + time["short_year"])
        return year, year
    if century := int(time["century"] or 0):
        return max(100 * century - 100, 1), 100 * century - 1
    if time["decade"]:
        first = int(time["decade"])
        return first, first + (99 if first % 100 == 0 and first < 2000 else 9)
    if time["short_decade"]:
        first = int(time["short_decade"])
        first += 2000 if first <= _LAST_RECENT_DECADE else 1900
        return first, first + 9
    if time["decade_word"]:
        first = 1920 + 10 * _DECADES.index(time["decade_word"].lower())
        return first, first + 9
    return None


def _part_of_year(time: re.Match[str], part: str, southern: bool) -> tuple[date, date]:
    year = int(time["part_year"] or time["year_first"])
    month, length = _PARTS.get(part) or (_MONTH_NUMBERS[part[:3]], 1)
    if southern and part in _PARTS and part.isalpha():
        month = (month + 5) % 12 + 1
    day = int(time["day"] or time["day_before"] or 0)
    if length == 1 and 1 <= day <= calendar.monthrange(year, month)[1]:
        return date(year, month, day), date(year, month, day)
    last_year, last_month = divmod(12 * year + month + length - 2, 12)
    return date(year, month, 1), date(
        last_year, last_month + 1, calendar.monthrange(last_year, last_month + 1)[1]
    )
