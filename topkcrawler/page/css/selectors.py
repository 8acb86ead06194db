"""Tests elements against CSS selectors. Answers are remembered, so a selector costs linear time per page."""

import operator
from collections import defaultdict
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import cssselect
from cssselect import parser

from topkcrawler.page.tree import Element

_LONGEST_SELECTOR = 300
# Past this, a page's remaining rules match nothing. It bounds the memory and time of all selectors together.
_MOST_ANSWERS = 300_000
_STEPS: dict[str, Callable[[Element], Element | None]] = {
    **dict.fromkeys(" >", Element.getparent),
    **dict.fromkeys("~+", Element.getprevious),
}
_OPERATORS: dict[str, Callable[[str, str], bool]] = {
    "=": operator.eq,
    "~=": lambda own, wanted: wanted in own.split(),
    "|=": lambda own, wanted: f"{own}-".startswith(f"{wanted}-"),
    "^=": str.startswith,
    "$=": str.endswith,
    "*=": operator.contains,
}
_STATES = {"checked": "checked", "disabled": "disabled", "open": "open", "link": "href", "any-link": "href"}
_POSITIONS = ("-child", "-of-type")

_Node = Any
"""A node of cssselect's parse tree."""


@lru_cache(maxsize=2048)
def _parsed(selector: str) -> cssselect.Selector | None:
    try:
        return cssselect.parse(selector)[0] if len(selector) <= _LONGEST_SELECTOR else None
    except (cssselect.SelectorError, ValueError):
        return None


class Matcher:
    def __init__(self, root: Element) -> None:
        self._root = root
        self._answers: dict[tuple[_Node, Element, str], bool] = {}
        self._searched: set[_Node] = set()
        self._positions: dict[tuple[Element, bool], tuple[int, int]] = {}

    def specificity(self, selector: str, element: Element) -> tuple[int, int, int] | None:
        """None if the selector is broken or does not match. A pseudo-element counts as its element."""
        if len(self._answers) > _MOST_ANSWERS or (parsed := _parsed(selector)) is None:
            return None
        return parsed.specificity() if self._matches(parsed.parsed_tree, element) else None

    def _matches(self, node: _Node, element: Element) -> bool:
        if isinstance(node, parser.Element):
            return node.element is None or node.element.lower() == element.tag
        if (key := (node, element, "")) not in self._answers:
            if isinstance(node, parser.CombinedSelector):
                found = self._matches(node.subselector, element) and self._follows(node, element)
            else:
                found = self._matches(node.selector, element) and self._meets(node, element)
            self._answers[key] = found
        return self._answers[key]

    def _follows(self, node: _Node, element: Element) -> bool:
        """Whether the left side of a combinator matches a relative of the element."""
        step, passed, found = _STEPS[node.combinator], [], False
        other = step(element)
        if node.combinator in ">+":
            return other is not None and self._matches(node.selector, other)
        while other is not None and not found:
            if (key := (node, other, "or beyond")) in self._answers:
                found = self._answers[key]
                break
            passed.append(key)
            found, other = self._matches(node.selector, other), step(other)
        self._answers.update(dict.fromkeys(passed, found))
        return found

    def _meets(self, node: _Node, element: Element) -> bool:
        match node:
            case parser.Class():
                return node.class_name in element.get("class", "").split()
            case parser.Hash():
                return node.id == element.get("id")
            case parser.Attrib():
                own, test = dict(element.items()).get(node.attrib.lower()), _OPERATORS.get(node.operator)
                return own is not None and (not node.value or bool(test and test(own, str(node.value.value))))
            case parser.Negation():
                return not self._matches(node.subselector, element)
            case parser.Matching() | parser.SpecificityAdjustment():
                return any(self._matches(each, element) for each in node.selector_list)
            case parser.Relation():
                return any(
                    self._has(str(sign.value), each.parsed_tree, element) for sign, each in node.arguments
                )
            case parser.Function() if node.name.startswith("nth-") and node.name.endswith(_POSITIONS):
                return self._is_nth(node, element)
            case parser.Pseudo() if node.ident.endswith(_POSITIONS):
                first, last = (place == 1 for place in self._position(element, node.ident))
                return {"first": first, "last": last}.get(node.ident.partition("-")[0], first and last)
            case parser.Pseudo() if node.ident in _STATES:
                return element.get(_STATES[node.ident]) is not None
            case parser.Pseudo() if node.ident == "empty":
                return not len(element) and not element.text
        return isinstance(node, parser.Pseudo) and node.ident == "root" and element is self._root

    def _has(self, combinator: str, node: _Node, element: Element) -> bool:
        """One pass over the page finds every element for which this `:has()` holds."""
        if node not in self._searched:
            self._searched.add(node)
            for each in self._root.iter():
                self._answers[node, each, "searched"] = found = self._matches(node, each)
                other = _STEPS[combinator](each) if found else None
                while other is not None and (node, other, "has") not in self._answers:
                    self._answers[node, other, "has"] = True
                    other = _STEPS[combinator](other) if combinator in " ~" else None
        return (node, element, "has") in self._answers

    def _is_nth(self, node: _Node, element: Element) -> bool:
        try:
            step, offset = parser.parse_series(node.arguments)
        except ValueError:
            return False
        distance = self._position(element, node.name)["last" in node.name] - offset
        return distance % step == 0 and distance // step >= 0 if step else distance == 0

    def _position(self, element: Element, pseudo_class: str) -> tuple[int, int]:
        """Its place among its siblings, counted from the first and from the last."""
        by_type, parent = pseudo_class.endswith("type"), element.getparent()
        if (element, by_type) not in self._positions:
            groups = defaultdict(list)
            for sibling in [element] if parent is None else parent:
                groups[by_type and sibling.tag].append(sibling)
            for group in groups.values():
                self._positions.update({(x, by_type): (n + 1, len(group) - n) for n, x in enumerate(group)})
        return self._positions[element, by_type]
