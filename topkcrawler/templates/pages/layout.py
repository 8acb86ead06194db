"""What is kept of a page once its tree is gone: its lines of text, and the boxes that hold them."""

import re
from hashlib import blake2b
from itertools import islice
from typing import NamedTuple

from topkcrawler.page.blocks import Block
from topkcrawler.page.text import words
from topkcrawler.page.tree import Element

_PLACE_TAGS = 4
_DIGITS = re.compile(r"\d+")


class Line(NamedTuple):
    """A block of the page."""

    place: str
    """The last tags of its path: `aside/div/ol/li`."""
    text: str
    words: int
    link_words: int
    level: int
    zones: int

    @property
    def key(self) -> int:
        """Equal for the same text in the same place, and the same in every run."""
        return int.from_bytes(blake2b(f"{self.place} {self.text}".encode(), digest_size=7).digest())


class Box(NamedTuple):
    """An element that holds the lines from `start` up to `stop`."""

    parent: int
    start: int
    stop: int
    key: int
    """Equal for the same element of another page, within one process."""

    def holds(self, other: "Box") -> bool:
        return self.start <= other.start and other.stop <= self.stop

    def overlaps(self, other: "Box") -> bool:
        return self.start < other.stop and other.start < self.stop


class Layout(NamedTuple):
    lines: list[Line]
    boxes: list[Box]
    """In document order. The first is the root, whose parent is -1. A page without text has none."""


def layout_of(blocks: list[Block]) -> Layout:
    return Layout([_line(block) for block in blocks], _boxes(blocks))


def place_of(block: Block) -> str:
    above = list(islice(block.element.iterancestors(), _PLACE_TAGS - 1))
    return "/".join(str(element.tag) for element in (*reversed(above), block.element))


def _line(block: Block) -> Line:
    count = len(words(block.text))
    linked = len(words(" ".join(run.text for run in block.runs if run.link is not None)))
    return Line(place_of(block), block.text, count, min(linked, count), block.level, block.zones)


def _boxes(blocks: list[Block]) -> list[Box]:
    indexes: dict[Element | None, int] = {None: -1}
    parents: list[int] = []
    starts: list[int] = []
    stops: list[int] = []
    paths: list[int] = []
    keys: list[int] = []
    for block in blocks:
        unseen = []
        element: Element | None = block.element
        while element is not None and element not in indexes:
            unseen.append(element)
            element = element.getparent()
        for element in reversed(unseen):
            parent = indexes[element.getparent()]
            indexes[element] = len(parents)
            parents.append(parent)
            starts.append(block.index)
            stops.append(0)
            paths.append(hash((paths[parent] if parent >= 0 else 0, element.tag)))
            names = f"{element.get('id', '')} {element.get('class', '').split(maxsplit=1)[:1]}"
            keys.append(hash((paths[-1], _DIGITS.sub("0", names))))
        stops[indexes[block.element]] = block.index + 1
    for index in range(len(parents) - 1, 0, -1):
        stops[parents[index]] = max(stops[parents[index]], stops[index])
    return list(map(Box, parents, starts, stops, keys))
