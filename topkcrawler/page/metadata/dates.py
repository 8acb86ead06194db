"""When a page was published and last changed."""

import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from typing import NamedTuple

from lxml import etree

from topkcrawler.knowledge.wordlists import Language, local_meanings, local_pattern
from topkcrawler.page.blocks import Block
from topkcrawler.page.document import Page
from topkcrawler.page.metadata.byline import names_around
from topkcrawler.page.metadata.structured import Node, text_of
from topkcrawler.page.zones import Zone

_PUBLISHED_METAS = (
    "article:published_time og:article:published_time og:published_time article:published datepublished "  # noqa: SIM905
    "published_time publish_date publish-date publishdate pubdate publication_date parsely-pub-date "
    "publisheddate published_date published-date published_at sailthru.date "
    "dcterms.issued dc.date.issued dcterms.created dcterms.date dc.date date".split()
)
_MODIFIED_METAS = (
    "article:modified_time og:article:modified_time article:modified datemodified og:updated_time "  # noqa: SIM905
    "dcterms.modified dc.date.modified lastmod".split()
)
_MONTHS = local_meanings("date.month_words")
_DAY = r"(?P<day>\d\d?)(?:{number.ordinal_ending_words}|[.º°])?"
_MONTH = r"(?P<month>{date.month_words})\.?"
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_FORMS = (
    local_pattern(rf"(?<!\d){_YEAR}(?P<mark>[-/.])(?P<month>\d\d?)(?P=mark)(?P<day>\d\d?)(?!\d)"),
    local_pattern(rf"^{_YEAR}(?P<month>\d\d)(?P<day>\d\d)(?!\d)"),
    local_pattern(rf"{_MONTH} ?{_DAY}(?:, ?| ){_YEAR}"),
    local_pattern(
        rf"(?<!\d){_DAY}[ -](?:{{date.joining_words}} )?{_MONTH},?[ -](?:{{date.joining_words}} )?{_YEAR}"
    ),
)
_IN_DIGITS = re.compile(rf"(?<![\d./-])(\d\d?)([./-])(\d\d?)\2{_YEAR}(?!\d)")
_HAS_A_YEAR = re.compile(_YEAR)
_IN_AN_ADDRESS = re.compile(rf"/{_YEAR}[/-](?P<month>\d\d)[/-](?P<day>\d\d)[/-]")
# In JSON-LD that is broken, or in the data from which a script builds the page.
_IN_A_SCRIPT = re.compile(rb'datePublished\\?" ?: ?\\?"([\w ,/-]{8,20})')
_SAYS_MODIFIED = local_pattern(r"{date.modified_words}")
_SAYS_PUBLISHED = local_pattern(r"{date.published_words}")
_LONGEST_BARE_LINE = 110
_OTHERS_ZONES = Zone.COMMENTS | Zone.RELATED | Zone.ASIDE | Zone.NAVIGATION
_LABEL_REACH = 30
_FIRST_YEAR = 1990
_marked_up = etree.XPath(
    "(//*[@itemprop = 'datePublished' or contains(@property, 'dc:date')])[1]"
    "/@*[name() = 'datetime' or name() = 'content']"
)


class _Shown(NamedTuple):
    """A date in the byline."""

    iso: str
    is_change: bool
    is_labelled: bool
    """Whether a word such as "Published" stands before it."""


def read_dates(
    page: Page, articles: Sequence[Node], byline: Sequence[Block], day_first: bool
) -> tuple[str | None, str | None]:
    """The ISO dates of publication and of the last change. `day_first` says how 03/04/2025 reads."""
    language = page.reading_language
    data = page.structured_data
    published = _first(
        [*(text_of(node, "datePublished") for node in articles), *data.meta(*_PUBLISHED_METAS)], language
    )
    modified = _first(
        [*(text_of(node, "dateModified") for node in articles), *data.meta(*_MODIFIED_METAS)], language
    )
    if not published and (b"datePublished" in page.utf8 or b"dc:date" in page.utf8):
        published = _first(_marked_up(page.root), language)
    # Markup often gives the time in UTC, which may be the day before or after the one that readers are told.
    for place, (found, is_change, is_labelled) in enumerate(_shown_dates(byline, day_first)):
        if is_change:
            modified = found if not modified or _are_adjacent(found, modified) else modified
        elif found == modified:
            continue
        elif not published or _are_adjacent(found, published):
            published = found
        elif is_labelled and modified and found < modified <= published:
            published = found  # Some sites stamp both dates in their markup anew with every change.
        elif not place and found > published and not modified:
            modified = found
    published = published or _first(_dates_of_the_entry(page), language)
    if not published and (match := _IN_AN_ADDRESS.search(page.canonical_url or "")):
        published = _iso(match["year"], match["month"], match["day"], language)
    return published, None if published and modified and modified < published else modified


def _dates_of_the_entry(page: Page) -> Iterator[str]:
    """What the page says of its own publication outside its byline, as in a post's footer."""
    marked = [
        element.get("datetime") or element.get("title", "")
        for element in page.root.iter("time", "abbr")
        if "published" in element.get("class", "").split() or element.get("pubdate") is not None
    ]
    labelled = [
        block.text
        for block in page.blocks
        if len(block.text) < _LONGEST_BARE_LINE
        and not block.zones & _OTHERS_ZONES
        and _HAS_A_YEAR.search(block.text)
        and _SAYS_PUBLISHED[page.reading_language].search(block.text)
    ]
    for texts in (marked, labelled, (match[1].decode() for match in _IN_A_SCRIPT.finditer(page.utf8))):
        found = set(filter(None, (_first([text], page.reading_language) for text in texts)))
        if len(found) == 1:  # Multiple dates belong to teasers of related articles.
            yield found.pop()


def _are_adjacent(one: str, other: str) -> bool:
    return abs((date.fromisoformat(one) - date.fromisoformat(other)).days) == 1


def _first(texts: Iterable[str], language: Language) -> str | None:
    return next((found for text in texts for _, found in dates_in(text[:100], False, language)), None)


def dates_in(text: str, day_first: bool, language: Language) -> list[tuple[int, str]]:
    """Each full date in a text, as its place and its ISO form."""
    if not _HAS_A_YEAR.search(text):
        return []
    found = [
        (m.start(), _iso(m["year"], m["month"], m["day"], language))
        for form in _FORMS
        for m in form[language].finditer(text)
    ]
    for match in _IN_DIGITS.finditer(text):
        orders = [(match[3], match[1]), (match[1], match[3])][:: 1 if day_first or match[2] == "." else -1]
        dates = (_iso(match["year"], month, day, language) for month, day in orders)
        found.append((match.start(), next(filter(None, dates), None)))
    return sorted((place, iso) for place, iso in found if iso)


def _iso(year: str, month: str, day: str, language: Language) -> str | None:
    try:
        found = date(int(year), int(_MONTHS[language].get(month.casefold(), month)), int(day))
    except ValueError:
        return None
    return found.isoformat() if found.year >= _FIRST_YEAR else None


def _shown_dates(byline: Sequence[Block], day_first: bool) -> Iterator[_Shown]:
    for place, block in enumerate(byline):
        text = block.text
        before = byline[place - 1].text if place and byline[place - 1].index == block.index - 1 else ""
        label = before if len(before) < _LABEL_REACH and not _HAS_A_YEAR.search(before) else ""
        found = dates_in(text, day_first, block.language) or _dates_of_time_elements(block)
        for n, (start, iso) in enumerate(found):
            lead = (text[found[n - 1][0] : start] if n else f"{label} {text[:start]}")[-_LABEL_REACH:]
            names = names_around(block.element, 1)
            if _SAYS_MODIFIED[block.language].search(lead):
                yield _Shown(iso, is_change=True, is_labelled=True)
                continue
            is_labelled = _SAYS_PUBLISHED[block.language].search(lead) is not None
            if is_labelled or (len(text) < _LONGEST_BARE_LINE and not _is_prose(block)):
                is_change = (n > 0 and iso > found[0][1]) or (len(found) == 1 and "modified" in names)
                yield _Shown(iso, is_change, is_labelled)


def _is_prose(block: Block) -> bool:
    return bool(block.level and block.text.count(" ") > 8) or (
        block.text[-1] == "." and block.text.count(" ") > 8
    )


def _dates_of_time_elements(block: Block) -> list[tuple[int, str]]:
    """For a line such as "3 days ago"."""
    elements = dict.fromkeys(run.element for run in block.runs if run.element.tag == "time")
    stamps = (_first([element.get("datetime", "")], block.language) for element in elements)
    return [(len(block.text), stamp) for stamp in stamps if stamp][:1]
