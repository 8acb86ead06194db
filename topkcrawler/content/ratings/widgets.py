"""Ratings that a page draws or declares without writing them out: icons, attributes and JSON-LD."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from lxml import etree

from topkcrawler.content.names.matching import NameIndex
from topkcrawler.content.ratings.scores import STARS_IN_A_ROW, find_score, number_of
from topkcrawler.content.sections.cards import holds
from topkcrawler.content.sections.section import Section
from topkcrawler.items import Rating
from topkcrawler.knowledge.wordlists import Language
from topkcrawler.page.metadata.structured import Node, StructuredData, text_of
from topkcrawler.page.tree import Element

_NUMBER = re.compile(r"\d{1,3}(?:[.,]\d{1,9})?")
_STAR = re.compile(r"(?<![a-z])star(?!t)")
_EMPTY_STAR = re.compile(
    r"empty|outline|border|star-o\b|\bfar\b|fa-regular|(?<![a-z])(?:off|inactive|gr[ae]y)"
)
_FULL_STAR = re.compile(r"checked|(?<![a-z])(?:active|on|full|fill(?:ed)?)(?![a-z])")
_MOST_ELEMENTS = 12
_LONGEST_LABEL = 50
_widgets = etree.XPath(
    "descendant-or-self::*[@itemprop = 'ratingValue' or @data-rating or @role = 'img' or"
    " contains(@class, 'rating') or contains(@class, 'Rating') or contains(@class, 'star') or"
    " contains(@aria-label, '5') or contains(@alt, ' 5')]",
    regexp=False,
)


def drawn_rating(section: Section) -> Rating | None:
    """That of the first widget in the item's markup which tells its value."""
    for holder in _elements_of(section):
        for element in _widgets(holder)[:20]:
            is_control = element.tag in ("input", "label", "button", "option")
            if not is_control and (rating := _told_by(element, section.language)):
                return rating
    return None


def _elements_of(section: Section) -> Iterator[Element]:
    yield from section.cells
    if section.card is not None:
        yield section.card
        last = section.blocks[-1].element
        if not holds(section.card, last):
            for sibling in islice(section.card.itersiblings(), _MOST_ELEMENTS):
                yield sibling
                if holds(sibling, last):
                    return


def _told_by(element: Element, language: Language) -> Rating | None:
    for name in ("aria-label", "title", "alt"):
        if len(label := element.get(name, "")) < _LONGEST_LABEL and (found := find_score(label, language)):
            # Each star of a form for voting has a label of its own.
            is_one_of_several = any(find_score(each.get(name, ""), language) for each in _neighbours(element))
            return None if is_one_of_several else found[0]
    if element.get("itemprop") == "ratingValue":
        scope = next((each for each in element.iterancestors() if each.get("itemscope") is not None), element)
        best = scope.find(".//*[@itemprop='bestRating']")
        return _rating(_content(element), "" if best is None else _content(best), language)
    if element.get("data-rating") and not any(each.get("data-rating") for each in _neighbours(element)):
        return _rating(element.get("data-rating", ""), "", language)
    return _counted_icons(element)


def _neighbours(element: Element) -> list[Element]:
    return [each for each in (element.getprevious(), element.getnext()) if each is not None]


def _content(element: Element) -> str:
    return element.get("content") or (element.text or "").strip()


def _counted_icons(element: Element) -> Rating | None:
    classes = [child.get("class", "").lower() for child in element] if len(element) == STARS_IN_A_ROW else []
    if not classes or not all(map(_STAR.search, classes)):
        return None
    marks_full = any(map(_FULL_STAR.search, classes))
    full = [bool(_FULL_STAR.search(name)) if marks_full else not _EMPTY_STAR.search(name) for name in classes]
    value = sum(0.5 if "half" in name else is_full for name, is_full in zip(classes, full, strict=True))
    return Rating(float(value), float(STARS_IN_A_ROW)) if value else None


def declared_ratings(data: StructuredData, names: Sequence[str], language: Language) -> dict[int, Rating]:
    """By the item's place, the rating in the page's JSON-LD: the reviewer's, else the customers' average."""
    rated = [node for node in data.nodes if node.keys() & {"reviewRating", "review", "aggregateRating"}]
    index, found = NameIndex(names, language), {}
    for node in sorted(rated, key=lambda node: "reviewRating" not in node):
        subject = next(iter(data.nodes_under(node, "itemReviewed")), {} if "reviewRating" in node else node)
        place = index.find(name) if (name := text_of(subject, "name")) else None
        if place is not None and place not in found and (rating := _of_node(data, node, language)):
            found[place] = rating
    return found


def _of_node(data: StructuredData, node: Node, language: Language) -> Rating | None:
    reviews = data.nodes_under(node, "review")
    holders = [node, *reviews] if len(reviews) == 1 else [node]
    scores = [each for holder in holders for each in data.nodes_under(holder, "reviewRating")]
    scores += data.nodes_under(node, "aggregateRating")
    ratings = (_rating(text_of(s, "ratingValue"), text_of(s, "bestRating"), language) for s in scores)
    return next(filter(None, ratings), None)


def _rating(value: str, best: str, language: Language) -> Rating | None:
    if not _NUMBER.fullmatch(value):
        return None
    scale = number_of(best, language) if _NUMBER.fullmatch(best) else None
    rating = Rating(round(number_of(value, language), 2), scale)
    return rating if 0 < rating.value <= (rating.best or 100) else None
