"""Tests one element against a CSS selector, without searching the page."""

from functools import lru_cache
from typing import Any, NamedTuple

import cssselect
from lxml import etree

_LONGEST_SELECTOR = 300
# Each combinator that searches multiplies the work of those to its left.
_MOST_SEARCHES = 3
_NEAREST = "*[position() <= 15]/self"


class Selector(NamedTuple):
    matches: etree.XPath
    """Called with an element."""
    specificity: tuple[int, int, int]


class _Translator(cssselect.HTMLTranslator):
    """Writes a selector from right to left, as a condition on the element that it ends with."""

    def _seen_from(self, right: Any, axis: str, left: Any) -> Any:
        return right.add_condition(f"{axis}::{left}")

    def xpath_descendant_combinator(self, left: Any, right: Any) -> Any:
        return self._seen_from(right, f"ancestor::{_NEAREST}", left)

    def xpath_child_combinator(self, left: Any, right: Any) -> Any:
        return self._seen_from(right, "parent", left)

    def xpath_direct_adjacent_combinator(self, left: Any, right: Any) -> Any:
        return self._seen_from(right, "preceding-sibling::*[1]/self", left)

    def xpath_indirect_adjacent_combinator(self, left: Any, right: Any) -> Any:
        return self._seen_from(right, f"preceding-sibling::{_NEAREST}", left)


@lru_cache(maxsize=2048)
def compiled(selector: str) -> Selector | None:
    """None for a selector that is broken, too slow, of a pseudo-element, or unknown to cssselect."""
    if len(selector) > _LONGEST_SELECTOR:
        return None
    try:
        [parsed] = cssselect.parse(selector)
        if parsed.pseudo_element:
            return None
        path = _Translator().selector_to_xpath(parsed, prefix="self::")
        if path.count(_NEAREST) > _MOST_SEARCHES or path.count(f"sibling::{_NEAREST}") > 1:
            return None
        test = etree.XPath(f"boolean({path})")
        test(etree.Element("p"))  # A namespace prefix is found wanting only now.
    except (cssselect.SelectorError, etree.XPathError, ValueError):
        return None
    return Selector(test, parsed.specificity())
