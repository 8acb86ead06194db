"""Each item's own link."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from topkcrawler.content.sections.section import Section
from topkcrawler.content.text import key_of
from topkcrawler.content.vocabulary import CALL_TO_ACTION
from topkcrawler.knowledge.wordlists import pattern
from topkcrawler.page.addresses import absolute_url, is_web_url, without_credentials
from topkcrawler.page.lines import Line
from topkcrawler.page.text import words
from topkcrawler.page.tree import Element

_SCHEME = re.compile(r"([a-z][a-z\d+.-]*):", re.IGNORECASE)
_PICTURE = re.compile(r"\.(?:jpe?g|png|gif|webp|avif|svg)(?:\?|$)|/(?:File|Image):", re.IGNORECASE)
_SHARE_LINK = re.compile(
    r"/share(?:r\b|article|-offsite|\.php|\?|/url)|/intent/(?:tweet|post|compose)|/pin/create|/submit\?"
    r"|//(?:wa\.me/\?|api\.whatsapp\.com)|[?&]share=|addtoany\.com|/dialog/(?:share|feed|send)|/bookmarklet/",
    re.IGNORECASE,
)
_LINK_LABEL = pattern("{label.links}")
_HOST = re.compile(r"(?:https?:)?//(?:www\.)?([^/?#]+)", re.IGNORECASE)
# Most addresses are so, and joining them to the base would be most of the time spent here.
_PLAIN_URL = re.compile(r"https?://[\w.-]+/[!-~]*")
_BLANKS = "".join(map(chr, range(33)))
_MOST_LINKS = 40
_MOST_WORDS_ON_A_BUTTON = 7
_UNPRINTED = re.compile(r"[\t\r\n]")


def web_address(reference: str, base_url: str | None) -> str | None:
    """The absolute address of a link or an image, unless it is a script, a mail address or inline data."""
    if _PLAIN_URL.fullmatch(reference):
        return reference
    reference = _UNPRINTED.sub("", reference).strip(_BLANKS)
    scheme = _SCHEME.match(reference)
    if not reference or (scheme and scheme[1].lower() not in ("http", "https")):
        return None
    if reference.startswith("//") and not (base_url or "").startswith("http"):
        reference = f"https:{reference}"
    url = absolute_url(reference, base_url)
    # The page's <base> is its author's too, and may name any scheme.
    if url is None or ((scheme := _SCHEME.match(url)) and scheme[1].lower() not in ("http", "https", "file")):
        return None
    return without_credentials(url) if is_web_url(url) or not url.startswith(("http:", "https:")) else None


def find_links(sections: Sequence[Section], names: Sequence[str]) -> list[str | None]:
    """Each item's link: on its name, else one that names it or calls the reader to it."""
    anchors = [_anchors(section) for section in sections]
    counts = Counter(href for found in anchors for href in {_page_of(link.get("href", "")) for link in found})
    most = max(2, len(sections) / 2)
    links = []
    for section, name, found in zip(sections, names, anchors, strict=True):
        base_url = section.head.block.base_url
        hrefs = (link.get("href", "").strip() for link in _by_evidence(section, name, found))
        urls = (
            web_address(href, base_url)
            for href in hrefs
            if counts[_page_of(href)] <= most and _leads_away(href)
        )
        links.append(next((url for url in urls if url and not _is_same_page(url, base_url)), None))
    return links


def link_in(lines: Sequence[Line]) -> str | None:
    """The first link of these lines that leads to another page."""
    for line in lines:
        base_url = line.block.base_url
        for href in (run.link.get("href", "").strip() for run in line.runs if run.link is not None):
            if (
                _leads_away(href)
                and (url := web_address(href, base_url))
                and not _is_same_page(url, base_url)
            ):
                return url
    return None


def _anchors(section: Section) -> dict[Element, tuple[Line, str]]:
    """The section's links, each with its line and its text."""
    found: dict[Element, tuple[Line, str]] = {}
    heads = [section.name_line, section.head] if section.name_line else [section.head]
    for line in (*heads, *section.above, *section.body, *section.tabled):
        for run in line.runs:
            if len(found) == _MOST_LINKS:
                return found
            if run.link is not None:
                first, text = found.get(run.link, (line, ""))
                if first is line and len(text) < 200:
                    found[run.link] = line, text + run.text
    return found


def _by_evidence(section: Section, name: str, anchors: dict[Element, tuple[Line, str]]) -> Iterator[Element]:
    if not anchors and (section.card is None or next(section.card.iter("a"), None) is None):
        return
    key = key_of(name)
    head = section.name_line or section.head
    for link, (line, text) in anchors.items():
        if line is head and (shown := key_of(text)) and (key in shown or (shown in key and len(shown) > 2)):
            yield link
    yield from (link for link, (_, text) in anchors.items() if key_of(text) == key)
    for link, (line, text) in anchors.items():
        host = _HOST.match(link.get("href", ""))
        is_its_site = (
            host and len(key) > 3 and key in (key_of(host[1]), *map(key_of, host[1].split(".")[:-1]))
        )
        if (
            is_its_site
            or _LINK_LABEL.fullmatch(line.text.partition(":")[0])
            or (len(line.text) < 120 and not line.is_sentence and _calls_to(key, text.strip()))
        ):
            yield link
    terms = set(words(name))
    for link, (_, text) in anchors.items():
        said = set(words(text))
        if len(said & terms) >= 0.6 * len(terms) and len(said - terms) <= 3:
            yield link
    yield from (link for link, (line, _) in anchors.items() if line is section.head and line.is_link)
    for link, (line, text) in anchors.items():
        if line.is_link and ("$" in text or "£" in text or "€" in text or text.startswith(("http", "www."))):
            yield link
    if section.card is not None:
        # A card's link may hold only its picture, or be stretched over it by CSS.
        for link in section.card.iter("a"):
            if link not in anchors and (
                link.find(".//img") is not None or key in key_of(link.get("aria-label", ""))
            ):
                yield link


def _calls_to(key: str, text: str) -> bool:
    """Whether link text is a button's. A long one that does not name the item promotes another article."""
    is_short = len(text.split()) <= _MOST_WORDS_ON_A_BUTTON
    return CALL_TO_ACTION.match(text) is not None and (is_short or key[:6] in key_of(text))


def _leads_away(href: str) -> bool:
    return bool(href) and href[0] != "#" and not _SHARE_LINK.search(href) and not _PICTURE.search(href)


def _is_same_page(url: str, base_url: str | None) -> bool:
    return _page_of(url) == _page_of(base_url or "")


def _page_of(url: str) -> str:
    return url.strip().partition("#")[0]
