"""Each item's picture."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, pairwise
from operator import add
from typing import NamedTuple

from topkcrawler.content.images.sources import source_of
from topkcrawler.content.links.hrefs import web_address
from topkcrawler.content.sections.cards import holds
from topkcrawler.content.sections.section import Section, closing_captions
from topkcrawler.content.trims import key_of, true_for_most
from topkcrawler.items import TopKList
from topkcrawler.page.addresses import beside_saved_page
from topkcrawler.page.blocks import Image
from topkcrawler.page.document import Page
from topkcrawler.page.text import words
from topkcrawler.page.tree import Element
from topkcrawler.page.zones import Zone, opens_zone

_MOST_CANDIDATES = 3
_DIGITS = re.compile(r"\d+")
# Share buttons wrap real pictures too, and their own icons recur, so that zone is not among these.
_FOREIGN_ZONES = Zone.ADVERT | Zone.RELATED | Zone.COMMENTS | Zone.NAVIGATION | Zone.ASIDE


class _Picture(NamedTuple):
    image: Element
    source: str

    @property
    def frame(self) -> tuple[str, ...]:
        """How it is marked up, which the pictures of one list share."""
        elements = (self.image, *islice(self.image.iterancestors(), 2))
        return tuple(f"{each.tag!s} {_DIGITS.sub('', each.get('class', ''))}" for each in elements)

    def likeness(self, name: str) -> float:
        """The share of the name's words that its file, its `alt` or its caption holds."""
        figure = next((each for each in islice(self.image.iterancestors(), 3) if each.tag == "figure"), None)
        caption = "" if figure is None else figure.findtext("figcaption") or ""
        file = self.source.partition("?")[0][-100:]
        said = key_of(f"{self.image.get('alt', '')[:200]} {caption[:200]} {file}")
        terms = [term for term in words(name)[:6] if len(term) > 2] or [key_of(name)]
        return sum(term in said for term in terms) / len(terms)


def find_images(sections: Sequence[Section], names: Sequence[str]) -> list[str | None]:
    """Each item's image. One that many items share is a badge or a shop's logo."""
    cards = [None, *(section.card for section in sections), None]
    before = [_pictures(_before(section, cards[n]), section) for n, section in enumerate(sections)]
    within = [_pictures(_within(section), section) for section in sections]
    last = _pictures(_after(sections[-1], None), sections[-1])
    if _pictures_lead(before, last, names):
        found = list(map(add, before, within))
    else:
        after = [_pictures(_after(section, cards[n + 2]), section) for n, section in enumerate(sections[:-1])]
        # Where no other item ends in a picture, the one after the last belongs to what follows the list.
        found = list(map(add, within, [*after, last if len(after) < 2 or any(after) else []]))
    counts = Counter(source for pictures in found for source in {picture.source for picture in pictures})
    most = max(2, len(sections) / 3) if len(sections) > 2 else 1
    return [
        _best([picture for picture in pictures if counts[picture.source] <= most], name, section)
        for section, name, pictures in zip(sections, names, found, strict=True)
    ]


def _best(pictures: list[_Picture], name: str, section: Section) -> str | None:
    if len(pictures) > 1:
        pictures.sort(key=lambda picture: ("logo" in picture.source.lower(), picture.likeness(name) < 0.6))
    return next(filter(None, (web_address(p.source, section.head.block.base_url) for p in pictures)), None)


def _pictures(images: Iterable[Image], section: Section) -> list[_Picture]:
    foreign = _FOREIGN_ZONES & ~section.head.block.zones
    found = (_Picture(x.element, file) for x in images if (file := source_of(x)) and _is_outside(x, foreign))
    return list(islice(found, _MOST_CANDIDATES))


def _is_outside(image: Image, zones: int) -> bool:
    return not any(opens_zone(x, zones) for x in islice(image.element.iterancestors(), 3))


def _is_in(image: Image, *cards: Element | None) -> bool:
    return any(card is not None and holds(card, image.element) for card in cards)


def _before(section: Section, previous_card: Element | None) -> Iterator[Image]:
    """The images between the section and the text before it, outside the cards of both."""
    for block in (*section.preceding, *section.blocks[:1]):
        if block.images:
            yield from (image for image in block.images if not _is_in(image, section.card, previous_card))


def _after(section: Section, next_card: Element | None) -> Iterator[Image]:
    if section.card is None:
        return
    images = [image for block in closing_captions(section.blocks[1:]) for image in block.images]
    if (following := section.following) is not None:
        images += [image for image in following.images if not holds(following.element, image.element)]
    else:  # No block carries the images that end a page.
        images += [
            Image(image) for other in section.blocks[-1].element.itersiblings() for image in other.iter("img")
        ]
    for image in images:
        if not _is_in(image, section.card, next_card) and _is_in(image, section.card.getparent()):
            yield image


def _within(section: Section) -> Iterator[Image]:
    for cell in section.cells:
        yield from map(Image, cell.iter("img"))
    closing = len(section.blocks) - len(closing_captions(section.blocks[1:]))
    for place, block in enumerate(section.blocks):
        if block.images:
            yield from (i for i in block.images if 0 < place < closing or _is_in(i, section.card))
    if section.following is not None:
        yield from (image for image in section.following.images if _is_in(image, section.card))
    elif section.card is not None:
        yield from map(Image, section.card.iter("img"))


def _pictures_lead(before: list[list[_Picture]], last: list[_Picture], names: Sequence[str]) -> bool:
    """Whether the pictures between items stand above their item, not below it."""
    votes = 0
    for between, (above, below) in zip(before[1:], pairwise(names), strict=True):
        if between:
            lead = between[-1].likeness(below) - between[-1].likeness(above)
            votes += (lead > 0.4) - (lead < -0.4)
    if abs(votes) > 1 or not true_for_most(before[1:]):
        return votes > 0
    # Else the list has a picture like these at one end. The article's own is marked up otherwise.
    frames = {picture.frame for pictures in before[1:] for picture in pictures}
    opens, closes = (any(picture.frame in frames for picture in end) for end in (before[0], last))
    if opens != closes:
        return opens
    return votes > 0 or (not votes and not last and (bool(before[0]) or all(before[1:])))


def point_to_saved_pictures(record: TopKList, pages: Sequence[Page]) -> None:
    """A saved page's links resolve against its address on the web, where these pictures never were."""
    for page in pages:
        if page.url and page.url.startswith("file:"):
            for entry in record.items:
                entry.image = entry.image and beside_saved_page(entry.image, page.base_url, page.url)
