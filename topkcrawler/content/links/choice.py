"""Each item's own link."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from topkcrawler.content.links.addresses import is_a_post, leads_away, page_of, web_address
from topkcrawler.content.links.destinations import follow
from topkcrawler.content.names.headlines import is_titled
from topkcrawler.content.prices.amounts import is_price_line
from topkcrawler.content.sections.section import Section
from topkcrawler.content.text import is_usual, key_of
from topkcrawler.content.vocabulary import CALL_TO_ACTION
from topkcrawler.knowledge.wordlists import local_pattern
from topkcrawler.page.lines import Line, line_of
from topkcrawler.page.text import words
from topkcrawler.page.tree import Element
from topkcrawler.page.zones import Zone

_LINK_LABEL = local_pattern("{label.links}")
_RIVALS = local_pattern(r"[/-](?:{title.rival_words}|vs)\b")
_HOST = re.compile(r"(?:https?:)?//(?:www\.)?([^/?#]+)", re.IGNORECASE)
_CAPITALISED = re.compile(r"\b[A-Z]\w{2,}")
_MOST_LINKS = 40
_SHARE_WITH_LINKS = 0.3
_MOST_WORDS_ON_A_BUTTON = 7
_MOST_WORDS_BESIDE_A_NAME = 8
_LONGEST_BUTTON_LINE = 120


class Link(NamedTuple):
    url: str
    is_sponsored: bool
    """Whether its `rel` says so."""


class _Anchor(NamedTuple):
    element: Element
    href: str
    text: str
    line: Line


class _Name(NamedTuple):
    key: str
    terms: list[str]
    is_proper: bool
    """Whether it is written as a thing's name, and not as a tip or a sentence."""
    own_words: set[str]
    """Its capitalised words that no other item's name has."""


def find_links(sections: Sequence[Section], names: Sequence[str]) -> list[Link | None]:
    """Each item's link: on its name, else one that names it or calls the reader to it."""
    anchors = [
        [anchor for anchor in _anchors(_own_lines(section)) if not _is_a_reference(anchor, section)]
        for section in sections
    ]
    hosts = Counter(host for found in anchors for host in set(map(_host_of_a_lone_link, found)) if host)
    counts = Counter(href for found in anchors for href in {page_of(anchor.href) for anchor in found})
    texts = Counter(text for found in anchors for text in {anchor.text for anchor in found if anchor.text})
    terms = Counter(term for name in names for term in set(words(name)))
    most = max(2, len(sections) / 2)

    def first_own(section: Section, elements: Iterable[Element]) -> Link | None:
        own = (element for element in elements if counts[page_of(element.get("href", ""))] <= most)
        return _first_link(own, section.head.block.base_url)

    items = list(zip(sections, (_name_of(name, terms) for name in names), anchors, strict=True))
    links = [
        first_own(section, _by_evidence(section, name, found))
        # Words that most items link, each to an address of its own, lead to the item: "Demo", "Recipe".
        or first_own(section, (anchor.element for anchor in found if texts[anchor.text] > most))
        # So do lines that are a link to the shop that most items link to.
        or first_own(section, (each.element for each in found if hosts[_host_of_a_lone_link(each)] > most))
        for section, name, found in items
    ]
    if not is_usual(links, _SHARE_WITH_LINKS):
        # Where items have no links as a rule, most of those that seem so lead to a topic or an offer.
        return [
            link
            if link is None or _earns(link, section.head)
            else first_own(section, _plainly_own(section, name, found))
            for link, (section, name, found) in zip(links, items, strict=True)
        ]
    return [
        link or first_own(section, _passing(found, name, _has_a_word_of_the_name))
        for link, (section, name, found) in zip(links, items, strict=True)
    ]


def link_in(lines: Sequence[Line]) -> Link | None:
    """The first link of these lines that leads to another page."""
    return (
        _first_link((anchor.element for anchor in _anchors(lines)), lines[0].block.base_url)
        if lines
        else None
    )


def _first_link(elements: Iterable[Element], base_url: str | None) -> Link | None:
    for element in elements:
        href = element.get("href", "").strip()
        if (
            leads_away(href)
            and (url := web_address(href, base_url))
            and page_of(url) != page_of(base_url or "")
        ):
            return Link(url, "sponsored" in element.get("rel", "").lower())
    return None


def _own_lines(section: Section) -> list[Line]:
    heads = [section.name_line, section.head] if section.name_line else [section.head]
    return [*heads, *section.above, *section.body, *section.tabled]


def _anchors(lines: Iterable[Line]) -> list[_Anchor]:
    found: dict[Element, tuple[Line, str]] = {}
    for line in lines:
        for run in line.runs:
            if run.link is not None and len(found) < _MOST_LINKS:
                first, text = found.get(run.link, (line, ""))
                if first is line and len(text) < 200:
                    found[run.link] = line, text + run.text
    return [_Anchor(link, link.get("href", ""), text.strip(), line) for link, (line, text) in found.items()]


def _name_of(text: str, counts: Counter[str]) -> _Name:
    terms = words(text)
    own = {word for word in _CAPITALISED.findall(text) if counts[word.casefold()] == 1}
    return _Name(
        "".join(terms) or text, terms, is_titled(text) and len(terms) <= _MOST_WORDS_BESIDE_A_NAME, own
    )


def _by_evidence(section: Section, name: _Name, anchors: Sequence[_Anchor]) -> Iterator[Element]:
    head = section.name_line or section.head
    yield from (each.element for each in anchors if each.line is head and _overlaps_name(each, name))
    yield from _passing(anchors, name, _is_the_name, _is_a_button, _has_most_of_the_name)
    yield from (each.element for each in anchors if each.line is section.head and each.line.is_link)
    yield from _passing(anchors, name, _is_a_price_or_an_address)
    if section.card is not None:
        # A card's link may hold only its picture, or be stretched over it by CSS.
        known = {each.element for each in anchors}
        for link in section.card.iter("a"):
            is_picture = link.find(".//img") is not None
            if link not in known and (is_picture or name.key in key_of(link.get("aria-label", ""))):
                yield link
    yield from _passing(anchors, name, _mentions_the_name, _calls_from_prose, _has_its_address, _is_an_offer)
    # A product's box is often classed as an advert or a recommendation.
    read = {line.block for line in _own_lines(section)}
    others = (b for b in section.blocks if b not in read and not b.zones & (Zone.FURNITURE | Zone.CAPTION))
    boxed = _anchors(line_of(block) for block in others if any(run.link is not None for run in block.runs))
    yield from _passing(boxed, name, _is_the_name, _has_most_of_the_name)


def _plainly_own(section: Section, name: _Name, anchors: Sequence[_Anchor]) -> Iterator[Element]:
    head = section.name_line or section.head
    yield from (each.element for each in anchors if each.line is head and _overlaps_name(each, name))
    if name.is_proper:
        named = [anchor for anchor in anchors if not anchor.text.islower()]
        yield from _passing(named, name, _is_the_name)
        yield from _passing(anchors, name, _is_its_site)
        yield from _passing(named, name, _has_most_of_the_name)


def _is_a_reference(anchor: _Anchor, section: Section) -> bool:
    """Whether it leads from the item's text to a post that it quotes, or to an article on its rivals."""
    is_in_text = anchor.line is not section.head and anchor.line is not section.name_line
    return is_in_text and (
        is_a_post(anchor.href) or _RIVALS[anchor.line.language].search(anchor.href, 0, 200) is not None
    )


def _host_of_a_lone_link(anchor: _Anchor) -> str:
    """The other site that a link leads to which is a line of its own."""
    host = _HOST.match(anchor.href)
    is_foreign = host is not None and host[1] not in (anchor.line.block.base_url or "")
    return host[1] if host and is_foreign and anchor.line.is_link else ""


def _passing(
    anchors: Sequence[_Anchor], name: _Name, *tests: Callable[[_Anchor, _Name], object]
) -> Iterator[Element]:
    return (anchor.element for test in tests for anchor in anchors if test(anchor, name))


def _overlaps_name(anchor: _Anchor, name: _Name) -> bool:
    shown = key_of(anchor.text)
    return bool(shown) and (name.key in shown or (shown in name.key and len(shown) > 2))


def _is_the_name(anchor: _Anchor, name: _Name) -> bool:
    return key_of(anchor.text) == name.key


def _is_its_site(anchor: _Anchor, name: _Name) -> bool:
    """Whether it leads to the site of that name, or stands under a label such as "Website"."""
    host = _HOST.match(anchor.href)
    if host and len(name.key) > 3 and name.key in (key_of(host[1]), *map(key_of, host[1].split(".")[:-1])):
        return True
    return _LINK_LABEL[anchor.line.language].fullmatch(anchor.line.text[:50].partition(":")[0]) is not None


def _is_a_button(anchor: _Anchor, name: _Name) -> bool:
    """Whether it leads to the item's site, or calls the reader."""
    if _is_its_site(anchor, name):
        return True
    line = anchor.line
    return len(line.text) < _LONGEST_BUTTON_LINE and not line.is_sentence and _calls(anchor, name)


def _calls(anchor: _Anchor, name: _Name) -> bool:
    """A long call that does not name the item promotes another article."""
    is_short = len(anchor.text.split()) <= _MOST_WORDS_ON_A_BUTTON
    return CALL_TO_ACTION[anchor.line.language].match(anchor.text) is not None and (
        is_short or name.key[:6] in key_of(anchor.text)
    )


def _has_most_of_the_name(anchor: _Anchor, name: _Name) -> bool:
    said, terms = set(words(anchor.text)), set(name.terms)
    return len(said & terms) >= 0.6 * len(terms) and len(said - terms) <= 3


def _is_a_price_or_an_address(anchor: _Anchor, name: _Name) -> bool:
    return is_price_line(anchor.text, anchor.line.language) or (
        anchor.line.is_link and anchor.text.startswith(("http", "www."))
    )


def _mentions_the_name(anchor: _Anchor, name: _Name) -> bool:
    """Whether its text holds the whole name, or is the name's start: "Aster" for "Aster Insurance Group"."""
    said = words(anchor.text)
    if not name.is_proper or not said or anchor.text.islower():
        return False
    holds_it = name.key in "".join(said) and len(said) - len(name.terms) <= _MOST_WORDS_BESIDE_A_NAME
    return (holds_it and len(name.key) > 3) or (said == name.terms[: len(said)] and len(anchor.text) > 3)


def _has_a_word_of_the_name(anchor: _Anchor, name: _Name) -> bool:
    """A capital within a sentence shows that the word is used as a name."""
    said = _CAPITALISED.findall(anchor.text)
    is_a_headline = len(said) > 3
    return (
        name.is_proper
        and not is_a_headline
        and not anchor.line.is_link
        and not name.own_words.isdisjoint(said)
    )


def _calls_from_prose(anchor: _Anchor, name: _Name) -> bool:
    """Whether it follows a call such as "See it now:", or is one within a paragraph."""
    text = anchor.line.text
    label, colon, _ = text[:50].partition(":")
    if _LINK_LABEL[anchor.line.language].fullmatch(anchor.text) and " " in anchor.text:
        return True
    if colon and label.count(" ") < 3 and CALL_TO_ACTION[anchor.line.language].match(label):
        return True
    return (
        text.rstrip(".!").endswith(anchor.text.rstrip(".!"))
        and anchor.text[:1].isupper()
        and _calls(anchor, name)
    )


def _has_its_address(anchor: _Anchor, name: _Name) -> bool:
    """Whether its address spells the name, or it leads to the site of the name's maker."""
    host = _HOST.match(anchor.href)
    if not name.is_proper or not name.terms or not host or host[1] in (anchor.line.block.base_url or ""):
        return False
    is_the_makers = len(name.terms[0]) > 3 and name.terms[0] == host[1].lower().partition(".")[0]
    steps = map(key_of, anchor.href[:300].partition("?")[0].replace("_", "-").split("/")[3:])
    return is_the_makers or any(name.key in step and len(step) < 2 * len(name.key) for step in steps)


def _is_an_offer(anchor: _Anchor, name: _Name) -> bool:
    """Whether it is an affiliate link that ends its line, as in "Find it here"."""
    is_in_prose = (
        anchor.line.runs[-1].link is not anchor.element and len(anchor.line.text) > _LONGEST_BUTTON_LINE
    )
    if is_in_prose or not name.is_proper:
        return False
    link = _first_link([anchor.element], anchor.line.block.base_url)
    return link is not None and _earns(link, anchor.line)


def _earns(link: Link, line: Line) -> bool:
    return link.is_sponsored or follow(link.url, line.block.base_url)[0]
