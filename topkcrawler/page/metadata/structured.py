"""A page's `<meta>` tags and its JSON-LD."""

import html
import json
import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from topkcrawler.page.text import visible_text
from topkcrawler.page.tree import Element

Node = dict[str, Any]
"""A JSON-LD object. Its values are whatever the page wrote."""

_LONGEST_SCRIPT = 1_000_000
_MOST_NODES = 3000
_TYPE = re.compile(r'"@type"\s*:\s*\[?\s*"(\w+)"')
_TRAILING_COMMA = re.compile(r",(?=\s*[\]}])")


class StructuredData:
    def __init__(self, root: Element) -> None:
        self.metas: dict[str, list[str]] = {}
        """The contents of the `<meta>` tags, by their name, property or itemprop in lower case."""
        self._scripts: list[str] = []
        for element in root.iter("meta", "script"):
            get = element.get
            if element.tag == "script":
                if "ld+json" in get("type", "").lower() and len(element.text or "") < _LONGEST_SCRIPT:
                    self._scripts.append(element.text or "")
            elif content := get("content", "").strip():
                for name in {get("property"), get("name"), get("itemprop"), get("http-equiv")}:
                    if name:
                        self.metas.setdefault(name.strip().lower(), []).append(content)

    def meta(self, *names: str) -> Iterator[str]:
        """The contents of the tags with these names, in the names' order."""
        return (content for name in names for content in self.metas.get(name, ()))

    @cached_property
    def types(self) -> set[str]:
        """The first type of each JSON-LD object, also in scripts that are no valid JSON."""
        return {name for script in self._scripts for name in _TYPE.findall(script)}

    @cached_property
    def nodes(self) -> list[Node]:
        """Every JSON-LD object, the outermost first. A script that is no JSON is passed over."""
        values: list[Any] = list(map(_parsed, self._scripts))
        nodes: list[Node] = []
        for value in values:
            if isinstance(value, dict):
                nodes.append(value)
                if len(nodes) == _MOST_NODES:
                    break
                values += [each for each in value.values() if isinstance(each, dict | list)]
            elif isinstance(value, list):
                values += value
        return nodes

    def nodes_under(self, node: Node, key: str) -> list[Node]:
        """The objects that a property holds or refers to. A bare text stands for an object with that name."""
        value = node.get(key)
        found = [{"name": each} if isinstance(each, str) else each for each in _as_list(value)]
        return [self._by_id.get(text_of(each, "@id"), {}) | each for each in found if isinstance(each, dict)]

    @cached_property
    def _by_id(self) -> dict[str, Node]:
        return {name: node for node in self.nodes if len(node) > 2 and (name := text_of(node, "@id"))}


def text_of(node: Node, key: str) -> str:
    """A property's first value as text; empty if it is no text or number."""
    value = next(iter(_as_list(node.get(key))), None)
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        return ""
    text = str(value)[:1000].encode(errors="ignore").decode()  # JSON can spell half a surrogate pair.
    return visible_text(html.unescape(text))


def types_of(node: Node) -> str:
    """Its types, joined by spaces."""
    return " ".join(each for each in _as_list(node.get("@type")) if isinstance(each, str))


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _parsed(script: str) -> Any:
    for repair in (False, True):
        text = _TRAILING_COMMA.sub("", script[script.find("{") : script.rfind("}") + 1]) if repair else script
        try:
            return json.loads(f"[{text}]", strict=False)
        except (ValueError, RecursionError):
            continue
    return None
