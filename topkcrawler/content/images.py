"""Each item's picture, also where a script would load it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from topkcrawler.content.lines import is_usual, key_of
from topkcrawler.content.links import web_address
from topkcrawler.content.sections import Section, holds
from topkcrawler.content.vocabulary import DECORATIVE_IMAGE
from topkcrawler.page.blocks import Block
from topkcrawler.page.styles import look_of
from topkcrawler.page.tree import Element
from topkcrawler.page.zones import Zone, zones_of

_LAZY_SOURCES = ("data-src", "data-lazy-src", "data-original", "data-lazy", "data-original-src", "data-url")
_SOURCE_SETS = ("data-srcset", "data-lazy-srcset", "srcset")
_CANDIDATE = re.compile(r"[\s,]*(\S+?)(?:,(?=\s)|,?$|\s+(?:(\d{1,5}(?:\.\d+)?)[wx])?[^,]*)")
_PIXELS = re.compile(r"(\d{1,5})(?:px)?")
_SMALLEST_PICTURE = 33
_MOST_CANDIDATES = 6
_NOT_THE_ITEMS = Zone.ADVERT | Zone.RELATED | Zone.CONTROL | Zone.COMMENTS | Zone.NAVIGATION


def find_images(sections: Sequence[Section], names: Sequence[str]) -> list[str | None]:
    """Each item's image. One that many items share is a badge or a shop's logo."""
    before = [_pictures(_before(section), section) for section in sections]
    after = [_pictures(_after(section), section) for section in sections]
    lead = _pictures_lead(before, after, names)
    found = []
    for section, leading, trailing in zip(sections, before, after, strict=True):
        within = _pictures(_within(section, lead), section)
        found.append(leading + within if lead else within + trailing)
    counts = Counter(source for pictures in found for source in {source for _, source in pictures})
    most = max(2, len(sections) / 3) if len(sections) > 2 else 1
    images = []
    for section, name, pictures in zip(sections, names, found, strict=True):
        own = [picture for picture in pictures if counts[picture[1]] <= most]
        if len(own) > 1:
            own.sort(key=lambda picture: "logo" in picture[1].lower() or not _shows(picture, name))
        urls = (web_address(source, section.head.block.base_url) for _, source in own)
        images.append(next(filter(None, urls), None))
    return images


Picture = tuple[Element, str]


def _pictures(images: Iterator[Element], section: Section) -> list[Picture]:
    found = ((image, source_of(image)) for image in images)
    kept = ((image, source) for image, source in found if source and not _is_foreign(image, section))
    return list(islice(kept, _MOST_CANDIDATES))


def _in_card(section: Section, image: Element) -> bool:
    return section.card is not None and holds(section.card, image)


def _before(section: Section) -> Iterator[Element]:
    """The images between the section and the text before it, outside the cards of both."""
    for block in (*section.captions_before, *section.blocks[:1]):
        yield from (image for image in block.images if _is_loose(image, section, section.previous))


def _after(section: Section) -> Iterator[Element]:
    for block in (*section.closing_captions, *filter(None, [section.following])):
        for image in block.images:
            is_in_next = block is section.following and holds(block.element, image)
            if not is_in_next and _is_loose(image, section, section.next) and _is_near(image, section):
                yield image


def _is_near(image: Element, section: Section) -> bool:
    parent = section.card.getparent() if section.card is not None else None
    return parent is not None and holds(parent, image)


def _is_loose(image: Element, section: Section, neighbour: Section | None) -> bool:
    return not _in_card(section, image) and not (neighbour and _in_card(neighbour, image))


def _within(section: Section, lead: bool) -> Iterator[Element]:
    for cell in section.cells:
        yield from cell.iter("img")
    blocks: Sequence[Block] = section.blocks
    closing = len(blocks) - len(section.closing_captions)
    for place, block in enumerate(blocks):
        yield from (image for image in block.images if 0 < place < closing or _in_card(section, image))
    if section.following is not None:
        yield from (image for image in section.following.images if _in_card(section, image))
    elif section.card is not None:
        yield from section.card.iter("img")


def _pictures_lead(before: list[list[Picture]], after: list[list[Picture]], names: Sequence[str]) -> bool:
    """Whether the pictures between items stand above their item, not below it."""
    named_above = sum(any(_shows(p, name) for p in found) for found, name in zip(before, names, strict=True))
    named_below = sum(any(_shows(p, name) for p in found) for found, name in zip(after, names, strict=True))
    if abs(named_above - named_below) > 1:
        return named_above > named_below
    return bool(before[0]) and not after[-1] and is_usual(before)


def _shows(picture: Picture, name: str) -> bool:
    image, source = picture
    return key_of(name)[:12] in key_of(f"{image.get('alt', '')[:200]} {source[-100:]}").replace("_", "")


def _is_foreign(image: Element, section: Section) -> bool:
    """Whether it is hidden, an icon, or part of an advert or a share button."""
    for side in ("width", "height"):
        if (size := _PIXELS.fullmatch(image.get(side, ""))) and 1 < int(size[1]) < _SMALLEST_PICTURE:
            return True
    foreign = _NOT_THE_ITEMS & ~section.head.block.zones
    for element in islice(image.iterancestors(), 3):
        if zones_of(element.tag, f"{element.get('class', '')} {element.get('id', '')} ") & foreign:
            return True
    return look_of("img", "", image.get("style", "")).hidden and image.get("src") == source_of(image)


def source_of(image: Element) -> str:
    """The file that a browser ends up showing, or nothing for a placeholder or a decoration."""
    sources = [image.get(name) for name in _LAZY_SOURCES]
    if not any(sources):
        sources = [_largest(image.get(name)) for name in _SOURCE_SETS[:2]]
    if image.get("width") not in ("0", "1"):
        sources.append(image.get("src"))
    return (
        next(filter(_is_picture, sources), None) or next(filter(_is_picture, _from_sets(image)), None) or ""
    )


def _from_sets(image: Element) -> Iterator[str | None]:
    parent = image.getparent()
    offers = parent.iter("source") if parent is not None and parent.tag in ("picture", "source") else ()
    for element in (image, *offers):
        yield from (_largest(element.get(name)) for name in _SOURCE_SETS)


def _is_picture(source: str | None) -> bool:
    if not source or source.lstrip()[:5].lower() in ("data:", "about", "blob:", "", "#"):
        return False
    return not DECORATIVE_IMAGE.search(source[-120:])


def _largest(source_set: str | None) -> str | None:
    if not source_set or source_set.startswith("data:"):
        return None
    candidates = [(float(size or 1), url) for url, size in _CANDIDATE.findall(source_set[:8000].strip())]
    return max(candidates, key=lambda candidate: candidate[0], default=(0, None))[1]
