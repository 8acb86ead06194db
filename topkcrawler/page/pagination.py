"""The links by which a page says that it is one of several. Whether its list goes on is not decided here."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple
from urllib.parse import urlsplit

from topkcrawler.knowledge.wordlists import ALL_LANGUAGES, Language, local_pattern, pattern
from topkcrawler.page.addresses import absolute_url, is_web_url, site_of, without_tracking
from topkcrawler.page.document import Page
from topkcrawler.page.text import visible_text, words
from topkcrawler.page.tree import Element
from topkcrawler.page.zones import Zone, opens_zone

# Not "item", "photo" or "p": addresses that differ in such a number are often different articles.
_COUNTING_PARAMETER = pattern(
    r"(?:.*[_-])?(?:{pagination.page_words}|paged|pg|pn)[_-]?(?:n|no|num|number|index)?", ALL_LANGUAGES
)
_OFFSET_PARAMETERS = frozenset({"start", "offset", "from", "skip"})
# At the path's end any number may count pages. Within it, only one that says so.
_NUMBER_IN_PATH = pattern(
    r"[/_,.-](?:(?P<word>{pagination.part_words}|pg|p)[/_-]?)?(?P<number>\d{1,9})(?(word)(?=$|[/_-])|$)",
    ALL_LANGUAGES,
)
_PATH_ENDING = re.compile(r"(?:/index)?\.(?:s?html?|php|aspx?|jsp)(?:\.gz)?$|/$")
_MAY_COUNT = local_pattern(r"(?:{pagination.page_words}|paged|pg)[/=_-]?\d", flags=re.NOFLAG)

_WORDED = local_pattern(
    r"\W{0,6}{pagination.lead_ins}(?:{pagination.page_words} (?!\d))?"
    r"(?:(?P<next>{pagination.next_words}|{pagination.onward})|{pagination.previous_words}|{pagination.back})\b"
)
# On a page of teasers, "continue" and "read on" lead to articles, and not to more teasers.
_MORE_TEASERS = pattern("{pagination.more_teasers}", ALL_LANGUAGES)
_ARROWS = dict.fromkeys("›→>❯▶►»", 1) | dict.fromkeys("‹←<❮◀◄«", -1)
_NAMED = re.compile(r"(?<![a-z])(?:(?P<next>next)|prev|previous)(?:page|slide|link|btn|button)?(?![a-z])")
_NEIGHBOUR = "(?:{pagination.next_words}|{pagination.previous_words})"
_NAMES_A_PAGE = local_pattern(
    rf"\b(?:{_NEIGHBOUR} {{pagination.page_words}}|{{pagination.page_words}} {_NEIGHBOUR})\b"
)
_NAMES_AN_ARTICLE = local_pattern(
    rf"\b(?:{_NEIGHBOUR}\W{{pagination.article_words}}|{{pagination.article_words}} {_NEIGHBOUR}\W*$)"
)
_PAGE_LABEL = pattern(r"(?:{pagination.lead_ins}{pagination.part_words} ?)?(\d{1,3})", ALL_LANGUAGES)
_RANGE_LABEL = local_pattern(r"\D{0,20}(\d{1,4}) ?(?:[–—-]|{price.range_words}) ?#?(\d{1,4})\W{0,3}")
_find_digit = re.compile(r"\d").search
_LONGEST_LABEL = 120
_ELEMENTS_OF_A_LABEL = 8
_ANCESTORS_READ = 3


class Link(NamedTuple):
    url: str
    step: int
    """How many pages ahead it leads; below zero, back."""
    sure: bool
    """Whether it leads to a page of this same article, and not perhaps to the next article."""
    numbered: bool = False
    """Whether its address is this page's with another number, which fixes their order."""


class RangeLink(NamedTuple):
    """A link named for the ranks that it leads to, such as "20–11"."""

    url: str
    first: int
    last: int


class Pagination(NamedTuple):
    links: list[Link]
    ranges: list[RangeLink]


class _Place(NamedTuple):
    """One way to read an address: as page `number` of the article at `stem`."""

    stem: str
    number: int
    says_page: bool = False
    bare: bool = False
    """Whether the address has no number, and is the first page for that reason."""


def read_pagination(page: Page) -> Pagination:
    """The page's links to its neighbours, within its site."""
    language = page.reading_language
    addresses = [url for url in (page.url, page.canonical_url) if url]
    own: dict[str, _Place] = {}
    for url in addresses:
        for place in _places(url):
            own.setdefault(place.stem, place)
    sites = {site_of(url) for url in addresses if is_web_url(url)}
    here = page_key(page.url) if page.url else None
    # The further pages of a saved page are files beside it, whatever address it once had.
    base_url = page.base_at(page.url)
    links: list[Link] = []
    ranges: list[RangeLink] = []
    for element in page.root.iter("a", "link"):
        href = element.get("href", "").strip()
        if not href or href.startswith("#"):
            continue
        label = _label(element)
        direction, has_number = _direction(element, label, language), _find_digit(label)
        ranks = has_number and _RANGE_LABEL[language].fullmatch(label)
        is_labelled = direction or ranks or (has_number and _PAGE_LABEL.fullmatch(label))
        if not (is_labelled or (_find_digit(href) and _MAY_COUNT[language].search(href))):
            continue
        url = (absolute_url(href, base_url) or "").partition("#")[0]
        if not url or page_key(url) == here or not _stays_within(url, sites):
            continue
        if _is_about_comments(element, url):
            continue
        if link := _link(url, label, direction, own, address_known=bool(sites), language=language):
            links.append(link)
        if ranks:
            ranges.append(RangeLink(url, int(ranks[1]), int(ranks[2])))
    return Pagination(links, ranges)


def page_key(url: str) -> str:
    """Equal for addresses of one page, such as `/list` and `/list/?page=1`."""
    places = list(_places(url))
    first = next((place for place in places if place.says_page and place.number == 1), places[-1])
    return f"{urlsplit(url).netloc.rpartition('@')[2].lower()}{first.stem}"


def without_page_number(url: str) -> str:
    """An address that all the pages of one article or hub share. One without a page number stays as it is."""
    place = next((place for place in _places(url) if place.says_page), None)
    if place is None:
        return url
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc}{place.stem}"


def is_pager_link(url: str, text: str) -> bool:
    """Whether a link leads to another page of a hub, going by its address and its text alone."""
    label = " ".join(words(text))
    by_label = _MORE_TEASERS.fullmatch(label) or _PAGE_LABEL.fullmatch(label)
    by_arrow = not label and _ARROWS.get(text[:1]) == 1
    return bool(by_label) or by_arrow or without_page_number(url) != url


def _label(element: Element) -> str:
    """A link's words in lower case, from its first few elements: in a broken page, links nest without end."""
    parts = [element.text or ""]
    if len(element):
        for inner in islice(element.iterdescendants(), _ELEMENTS_OF_A_LABEL):
            parts += (inner.text or inner.get("alt") or "", inner.tail or "")
    text = visible_text(" ".join(parts)[: 8 * _LONGEST_LABEL])
    return (text or element.get("aria-label") or element.get("title") or "")[:_LONGEST_LABEL].lower()


def _direction(element: Element, label: str, language: Language) -> int:
    if (rel := element.get("rel")) and (named := _NAMED.search(rel.lower())):
        return 1 if named["next"] else -1
    if element.tag == "link":
        return 0
    for text in (label, element.get("aria-label")):
        if text and (worded := _WORDED[language].match(text.lower())):
            return 1 if worded["next"] else -1
    parent = element.getparent()
    around = parent.get("class", "") if parent is not None and element.getnext() is None else ""
    names = f"{element.get('class', '')} {element.get('id', '')} {around}".lower()
    if ("next" in names or "prev" in names) and (named := _NAMED.search(names)):
        return 1 if named["next"] else -1
    return _ARROWS.get(label, 0)


def _stays_within(url: str, sites: set[str | None]) -> bool:
    if is_web_url(url):
        return not sites or site_of(url) in sites
    return urlsplit(url).scheme in ("", "file")


def _is_about_comments(element: Element, url: str) -> bool:
    if re.search(r"comments?[-_=/]?page|[?&]cpage=|/comments/", url, re.IGNORECASE):
        return True
    around = [element, *islice(element.iterancestors(), _ANCESTORS_READ)]
    return any(opens_zone(part, Zone.COMMENTS) for part in around)


def _link(
    url: str, label: str, direction: int, own: dict[str, _Place], address_known: bool, language: Language
) -> Link | None:
    labelled = _PAGE_LABEL.fullmatch(label)
    number = int(labelled[1]) if labelled else None
    names_a_page = bool(_NAMES_A_PAGE[language].search(label))
    places = list(_places(url))
    for place in places:
        mine = own.get(place.stem)
        if mine is None or mine.number == place.number:
            continue
        step, says_page = place.number - mine.number, place.says_page or mine.says_page
        if direction * step < 0:
            return None  # a slideshow that starts over
        if direction or number is not None or (says_page and step == 1):
            sure = says_page or names_a_page or number == place.number or place.bare or mine.bare
            sure = sure and not _NAMES_AN_ARTICLE[language].search(label)
            # "»" may lead to the next page or to the last, so there the address says how far.
            return Link(url, direction if direction and label not in _ARROWS else step, sure, numbered=True)
    if _NAMES_AN_ARTICLE[language].search(label):
        return None
    # Without the page's own address to compare, a link to a second page is taken at its word.
    counted = [place for place in places if not (place.bare or address_known)]
    if direction:
        return Link(url, direction, names_a_page or any(p.says_page or p.number == 2 for p in counted))
    if number == 2 and any(place.says_page and place.number == 2 for place in counted):
        return Link(url, 1, sure=True)
    return None


def _places(url: str) -> Iterator[_Place]:
    """The readings of an address. The last takes it as it stands.

    A long number is an id, unless the address says that it counts pages.
    """
    parts = urlsplit(without_tracking(url))
    path = _PATH_ENDING.sub("", parts.path)
    pairs = sorted(parts.query.split("&")[:20]) if parts.query else []
    for pair in pairs:
        name, _, value = pair.lower().partition("=")
        if value.isascii() and value.isdecimal() and len(value) <= 9 and len(name) <= 40:
            stem = f"{path}?{'&'.join(other for other in pairs if other != pair)}"
            if name in _OFFSET_PARAMETERS:
                yield _Place(stem, int(value) + 1, says_page=True)
            elif (says_page := bool(_COUNTING_PARAMETER.fullmatch(name))) or len(value) <= 4:
                yield _Place(stem, int(value), says_page)
    query = "&".join(pairs)
    for match in islice(_NUMBER_IN_PATH.finditer(path), 3):
        says_page = bool(_COUNTING_PARAMETER.fullmatch((match["word"] or "").lower()))
        if says_page or len(match["number"]) <= 3:
            yield _Place(
                f"{path[: match.start()]}{path[match.end() :]}?{query}", int(match["number"]), says_page
            )
    yield _Place(f"{path}?{query}", 1, bare=True)
