"""The numbers that CSS draws in front of elements, with counters or with `content`."""

import re
from collections import defaultdict

import tinycss2

from topkcrawler.page.css.cascade import Sheet
from topkcrawler.page.css.looks import declarations
from topkcrawler.page.css.rules import significant
from topkcrawler.page.tree import Element

_NUMBER = re.compile(r"[#( ]{0,2}(\d{1,3})[.): ]{0,2}")


class Counters:
    """The state of a page's counters. It is shown each visible element, in the document's order."""

    def __init__(self, sheet: Sheet) -> None:
        self._sheet = sheet
        # For each name, the value in each open scope. A counter's scope is the parent of what resets it.
        self._scopes: defaultdict[str, dict[Element | None, int]] = defaultdict(dict)

    def number_before(self, element: Element) -> int | None:
        own, before = self._sheet.counting_styles(element)
        if own:
            self._count(declarations(own), element.getparent())
        declared = declarations(before) if before else {}
        if "content" not in declared or declared.get("display") == "none":
            return None
        self._count(declared, element)
        number = None
        for token in tinycss2.parse_component_value_list(declared["content"]):
            text = token.value if token.type == "string" else ""
            if token.type == "function" and token.arguments and (first := token.arguments[0]).type == "ident":
                if token.name == "attr":
                    text = dict(element.items()).get(first.value, "")
                elif token.name in ("counter", "counters"):
                    number = next(reversed(self._open_scopes(first.value, element).values()), None)
            if number is None and (match := _NUMBER.fullmatch(text)):
                number = int(match[1])
        return number or None

    def _count(self, declared: dict[str, str], parent: Element | None) -> None:
        for name, value in _changes(declared.get("counter-reset", ""), 0).items():
            self._open_scopes(name, parent)[parent] = value
        for action, default in (("counter-increment", 1), ("counter-set", 0)):
            for name, value in _changes(declared.get(action, ""), default).items():
                # The reset may be in a linked sheet, so a counter that has none holds for the whole page.
                scopes = self._open_scopes(name, parent)
                scope = next(reversed(scopes), None)
                scopes[scope] = value + (scopes.get(scope, 0) if default else 0)

    def _open_scopes(self, name: str, element: Element | None) -> dict[Element | None, int]:
        scopes = self._scopes[name]
        while element is not None and (scope := next(reversed(scopes), None)) not in (None, element):
            if scope in element.iterancestors():
                break
            scopes.popitem()
        return scopes


def _changes(value: str, default: int) -> dict[str, int]:
    """The counters in a value such as "rank 11 part", each with its number. `<ol>` counts `list-item`."""
    changes: dict[str, int] = {}
    for token in significant(tinycss2.parse_component_value_list(value)):
        if token.type == "ident":
            changes[token.value] = default
        elif token.type == "number" and token.is_integer and changes:
            changes[next(reversed(changes))] = token.int_value
    return {name: number for name, number in changes.items() if name != "list-item"}
