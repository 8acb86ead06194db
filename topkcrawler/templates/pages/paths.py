"""A page's paths: the routes from the root of its DOM tree to each element, attribute and text node."""

import re
from collections import defaultdict
from collections.abc import Iterator
from enum import IntEnum
from functools import lru_cache
from hashlib import blake2b
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from topkcrawler.page.tree import Element

PathIds = NDArray[np.uint64]
"""Hashes of paths, sorted. They are the same in every process."""

Extents = NDArray[np.float16]
"""For each path, the share of the page's elements that lie in its elements.

It is 0 inside prose, where an author chooses the markup, and for the <body>, whose classes name the topic.
"""

Node = tuple[str, "Kind", str]
"""A path: the tags that lead to an element, and which of that element's nodes it ends at."""


class Kind(IntEnum):
    """What a path ends at. It stands in the lowest bits of the path's id."""

    ELEMENT = 0
    CLASS = 1
    ID = 2
    TEXT = 3
    RESOURCE = 4
    NAME = 5
    """An end of the title, such as the site's name."""


_KIND_BITS = 7
_LAST_TAGS = 3
_LONGEST_VALUE = 100
# Every page has these, so they say nothing of its template.
_UNIVERSAL_TAGS = frozenset({"html", "head", "body", "title", "meta"})
_OPAQUE_TAGS = frozenset({"script", "style", "svg", "template"})
_PROSE_TAGS = frozenset({"p", "pre", "code", "dl", "blockquote", "figure"})
_TITLE_SEPARATORS = (re.compile(r" [-–—·•»:/]+ | ?\| ?"), re.compile(r" \((?=.*\)$)"))
_RESOURCE_ATTRIBUTES = {"link": "href", "script": "src", "img": "src", "form": "action"}
_DIGITS = re.compile(r"\d+")


class _Position(NamedTuple):
    element: Element
    tags: tuple[str, ...]
    parent: int
    """The index of the parent's place."""
    in_prose: bool


def _positions(root: Element) -> Iterator[_Position]:
    """A path keeps its last three tags only, or one wrapper more would change every path below it."""
    stack = [_Position(root, (str(root.tag),), -1, False)]
    for index in count():
        if not stack:
            return
        yield (place := stack.pop())
        if place.tags[-1] not in _OPAQUE_TAGS:
            above = place.tags[1 - _LAST_TAGS :]
            for child in reversed(place.element):
                tag = str(child.tag)
                stack.append(_Position(child, (*above, tag), index, place.in_prose or tag in _PROSE_TAGS))


def _nodes_at(place: _Position) -> Iterator[Node]:
    element, tag, steps = place.element, place.tags[-1], "/".join(place.tags)
    if tag not in _UNIVERSAL_TAGS:
        yield steps, Kind.ELEMENT, ""
    for name in element.get("class", "").split():
        yield steps, Kind.CLASS, name
    if name := element.get("id", ""):
        yield steps, Kind.ID, name
    if tag in _RESOURCE_ATTRIBUTES and (address := element.get(_RESOURCE_ATTRIBUTES[tag])):
        yield steps, Kind.RESOURCE, address.partition("?")[0].rpartition("/")[2]
    if tag in _OPAQUE_TAGS:
        return
    for text in (element.text, *(child.tail for child in element)):
        if text and not text.isspace():
            yield steps, Kind.TEXT, " ".join(text.split())
    if tag == "title":
        yield from ((tag, Kind.NAME, name) for name in _site_names(" ".join((element.text or "").split())))


def _site_names(title: str) -> tuple[str, ...]:
    """The two ends of a title in several pieces. One of them is likely to name the site."""
    for separator in _TITLE_SEPARATORS:
        if len(pieces := [piece for piece in separator.split(title) if piece]) > 1:
            return pieces[0], pieces[-1]
    return ()


def nodes(root: Element) -> Iterator[Node]:
    """Every path of the tree, in document order and with repeats."""
    return (node for place in _positions(root) for node in _nodes_at(place))


def path_id(node: Node) -> int:
    """Numbers become 0, so that `post-12` and "3 comments" are the same on every page."""
    steps, kind, value = node
    return _hashed(steps, kind, value[:_LONGEST_VALUE])


@lru_cache(maxsize=1 << 15)
def _hashed(steps: str, kind: Kind, value: str) -> int:
    name = f"{steps} {kind:d} {_DIGITS.sub('0', value)}".encode("utf-8", "replace")
    return int.from_bytes(blake2b(name, digest_size=8).digest(), "big") & ~_KIND_BITS | kind


def page_paths(root: Element) -> tuple[PathIds, Extents]:
    places = list(_positions(root))
    sizes = [1] * len(places)
    for index in range(len(places) - 1, 0, -1):
        sizes[places[index].parent] += sizes[index]
    covered: defaultdict[Node, int] = defaultdict(int)
    for place, size in zip(places, sizes, strict=True):
        counted = not place.in_prose and place.tags[-1] not in _UNIVERSAL_TAGS
        for node in _nodes_at(place):
            covered[node] += size * counted
    ids, paths = np.unique(np.fromiter(map(path_id, covered), dtype=np.uint64), return_inverse=True)
    extents = np.bincount(paths, np.fromiter(covered.values(), dtype=np.float64)) / len(places)
    return ids, np.minimum(extents, 1).astype(np.float16)


def kinds(ids: PathIds) -> NDArray[np.uint8]:
    """The `Kind` of each path."""
    return (ids & np.uint64(_KIND_BITS)).astype(np.uint8)


def format_path(node: Node) -> str:
    """A path for people: `body/div/ul.menu`."""
    steps, kind, value = node
    ends = {Kind.ELEMENT: "", Kind.CLASS: ".{}", Kind.ID: "#{}", Kind.RESOURCE: "[{}]"}
    return steps + ends.get(kind, '/"{}"').format(value[:_LONGEST_VALUE])
