"""Tests one element against a CSS selector, without searching the page."""

from functools import lru_cache
from typing import Any, NamedTuple

import cssselect
from lxml import etree

_LONGEST_SELECTOR = 300


class Selector(NamedTuple):
    matches: etree.XPath
    """Called with an element."""
    specificity: tuple[int, int, int]


class _Translator(cssselect.HTMLTranslator):
    """Writes a selector from right to left, as a condition on the element that it ends with."""

    def _seen_from(self, right: Any, axis: str, left: Any) -> Any:
        return right.add_condition(f"{axis}::{left}")

    def xpath_descendant_combinator(self, left: Any, right: Any) -> Any:
        return self._seen_from(right, "ancestor", left)

    def xpath_child_combinator(self, left: Any, right: Any) -> Any:
        return self._seen_from(right, "parent", left)

    def xpath_direct_adjacent_combinator(self, left: Any, right: Any) -> Any:
        return self._seen_from(right, "preceding-sibling::*[1]/self", left)

    def xpath_indirect_adjacent_combinator(self, left: Any, right: Any) -> Any:
        return self._seen_from(right, "preceding-sibling", left)


@lru_cache(maxsize=2048)
def compiled(selector: str) -> Selector | None:
    """None for a selector that is broken, that selects a pseudo-element, or that cssselect does not know."""
    if len(selector) > _LONGEST_SELECTOR:
        return None
    try:
        [parsed] = cssselect.parse(selector)
        if parsed.pseudo_element:
            return None
        path = _Translator().selector_to_xpath(parsed, prefix="self::")
        test = etree.XPath(f"boolean({path})")
        test(etree.Element("p"))  # A namespace prefix is found wanting only now.
    except (cssselect.SelectorError, etree.XPathError, ValueError):
        return None
    return Selector(test, parsed.specificity())
