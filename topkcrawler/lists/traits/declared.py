"""What a page says of itself in JSON-LD and microdata. It is evidence, and often wrong or broken."""

import html
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from topkcrawler.page.document import Page
from topkcrawler.page.metadata.structured import types_of
from topkcrawler.page.text import visible_text
from topkcrawler.page.tree import Element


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
        data = page.structured_data
        description = description or next(data.meta("description", "og:description"), "")
        types.update(name.lower() for name in (*data.meta("og:type"), *data.types))
        if any(data.meta("article:published_time", "article:modified_time")):
            types.add("article")
        for node in data.nodes if "ItemList" in data.types else ():
            if types_of(node) == "ItemList" and isinstance(elements := node.get("itemListElement"), list):
                item_lists.append([name for element in elements if (name := _name_of(element))])
        if b"schema.org/ItemList" in page.utf8:
            item_lists.extend(_microdata_lists(page.root))
    return Declared(frozenset(types), [names for names in item_lists if len(names) > 1], description)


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
