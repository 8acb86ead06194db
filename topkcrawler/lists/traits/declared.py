"""What a page says of itself in JSON-LD and microdata. It is evidence, and often wrong or broken."""

import html
import json
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from topkcrawler.page.document import Page
from topkcrawler.page.text import visible_text
from topkcrawler.page.tree import Element

_TYPE = re.compile(r'"@type"\s*:\s*\[?\s*"(\w+)"')


class Declared(NamedTuple):
    types: frozenset[str]
    """Its schema.org types and its `og:type`, in lower case."""
    item_lists: list[list[str]]
    """The names in each of its `ItemList`s."""
    description: str


def read_declared(pages: Sequence[Page]) -> Declared:
    types: set[str] = set()
    item_lists: list[list[str]] = []
    description = ""
    for page in pages:
        for element in page.root.iter("script", "meta"):
            name = element.get("property")
            if name == "og:type":
                types.add(element.get("content", "").lower())
            elif name == "og:description" or element.get("name") == "description":
                description = description or element.get("content", "")
            elif name in ("article:published_time", "article:modified_time"):
                types.add("article")
            elif element.get("type") == "application/ld+json" and (text := element.text):
                types.update(name.lower() for name in _TYPE.findall(text))
                if '"ItemList"' in text:
                    item_lists.extend(_json_lists(text))
        if b"schema.org/ItemList" in page.utf8:
            item_lists.extend(_microdata_lists(page.root))
    return Declared(frozenset(types), [names for names in item_lists if len(names) > 1], description)


def _json_lists(text: str) -> Iterator[list[str]]:
    try:
        pending: list[Any] = [json.loads(text, strict=False)]
    except (ValueError, RecursionError):
        return
    while pending:
        node = pending.pop()
        if isinstance(node, list):
            pending += node
        elif isinstance(node, dict):
            if node.get("@type") == "ItemList" and isinstance(elements := node.get("itemListElement"), list):
                yield [name for element in elements if (name := _name_of(element))]
            else:
                pending += node.values()


def _name_of(element: Any) -> str:
    if isinstance(element, dict):
        item = element.get("item")
        element = element.get("name") or (item.get("name") if isinstance(item, dict) else None)
    return visible_text(html.unescape(element)) if isinstance(element, str) else ""


def _microdata_lists(root: Element) -> Iterator[list[str]]:
    for scope in root.xpath('//*[contains(@itemtype, "schema.org/ItemList")]')[:10]:
        names = (
            item.find('.//*[@itemprop="name"]')
            for item in scope.iterfind('.//*[@itemprop="itemListElement"]')
        )
        yield [
            visible_text(name.get("content") or "".join(name.itertext()))
            for name in names
            if name is not None
        ]
