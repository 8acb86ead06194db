"""A page's paths: the ways from the root of its DOM tree to each element, attribute and text node."""

import re
from collections.abc import Iterator
from enum import IntEnum
from functools import lru_cache
from hashlib import blake2b

import numpy as np
from numpy.typing import NDArray

from topkcrawler.page.tree import Element

PathIds = NDArray[np.uint64]
"""Hashes of paths, sorted. They are the same in every process, and saved templates hold them."""

Node = tuple[str, "Kind", str]
"""A path: the tags that lead to an element, and which of that element's nodes it ends at."""


class Kind(IntEnum):
    """What a path ends at. It stands in the lowest bits of the path's id."""

    ELEMENT = 0
    CLASS = 1
    ID = 2
    TEXT = 3
    RESOURCE = 4


_KIND_BITS = 7
_LAST_TAGS = 3
_LONGEST_VALUE = 100
# Every page has these, so they say nothing of its template.
_UNIVERSAL_TAGS = frozenset({"html", "head", "body", "title", "meta"})
_OPAQUE_TAGS = frozenset({"script", "style", "svg", "template"})
_RESOURCE_ATTRIBUTES = {"link": "href", "script": "src", "img": "src", "form": "action"}
_DIGITS = re.compile(r"\d+")


def nodes(root: Element) -> Iterator[Node]:
    """Every path of the tree, in document order and with repeats.

    A path keeps its last three tags only, or one wrapper more would change every path below it.
    Numbers become 0, so that `post-12` and "3 comments" are the same on every page.
    """
    stack: list[tuple[Element, tuple[str, ...]]] = [(root, ())]
    while stack:
        element, above = stack.pop()
        tag = str(element.tag)
        tags = (*above[1 - _LAST_TAGS :], tag)
        steps = "/".join(tags)
        if tag not in _UNIVERSAL_TAGS:
            yield steps, Kind.ELEMENT, ""
        for name in element.get("class", "").split():
            yield steps, Kind.CLASS, name
        if name := element.get("id", ""):
            yield steps, Kind.ID, name
        if tag in _RESOURCE_ATTRIBUTES and (address := element.get(_RESOURCE_ATTRIBUTES[tag])):
            yield steps, Kind.RESOURCE, address.partition("?")[0].rpartition("/")[2]
        if tag in _OPAQUE_TAGS:
            continue
        for text in (element.text, *(child.tail for child in element)):
            if text and not text.isspace():
                yield steps, Kind.TEXT, " ".join(text.split())
        stack.extend((child, tags) for child in reversed(element))


def path_id(node: Node) -> int:
    steps, kind, value = node
    return _hashed(steps, kind, value[:_LONGEST_VALUE])


@lru_cache(maxsize=1 << 15)
def _hashed(steps: str, kind: Kind, value: str) -> int:
    name = f"{steps} {kind:d} {_DIGITS.sub('0', value)}".encode("utf-8", "replace")
    return int.from_bytes(blake2b(name, digest_size=8).digest(), "big") & ~_KIND_BITS | kind


def page_paths(root: Element) -> PathIds:
    return np.unique(np.fromiter(map(path_id, set(nodes(root))), dtype=np.uint64))


def kinds(ids: PathIds) -> NDArray[np.uint8]:
    """The `Kind` of each path."""
    return (ids & np.uint64(_KIND_BITS)).astype(np.uint8)


def spelled(node: Node) -> str:
    """A path for people: `body/div/ul.menu`."""
    steps, kind, value = node
    ends = {Kind.ELEMENT: "", Kind.CLASS: ".{}", Kind.ID: "#{}", Kind.TEXT: '/"{}"', Kind.RESOURCE: "[{}]"}
    return steps + ends[kind].format(value[:_LONGEST_VALUE])
