"""The cascade of a page's own `<style>` elements, as far as it changes what the page's text says.

Linked sheets are not fetched and scripts are not run, and either may show what a rule hides. Losing an item
is worse than reading a hidden line, so a rule that hides much counts only if nothing is likely to undo it.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import Any, NamedTuple

import cssselect
from lxml import etree

from topkcrawler.page.css.looks import declarations, look_of
from topkcrawler.page.css.rules import Rule, Rules, read_rules
from topkcrawler.page.tree import Element
from topkcrawler.page.tree.composing import SHADOW_ROOT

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


# A longer one is a framework, whose rules hang on classes that scripts set. It counts as a linked one.
_LONGEST_SHEET = 30_000
_MOST_RULES_OF_A_NAME = 30
_MOST_TESTS = 5000
_DEEPEST_ELEMENT = 60
_LONGEST_HIDDEN_LINE = 160
_SHOWN = ";display:revert!important;visibility:visible!important;"
_CLASS = re.compile(r"\.([\w-]+)")
_WITHOUT_A_CLICK = re.compile(r":(?:hover|focus|active)")
_is_a_line = etree.XPath(
    f"string-length(normalize-space()) < {_LONGEST_HIDDEN_LINE}"
    " and not(descendant-or-self::*[self::h1 or self::h2 or self::h3 or self::h4 or self::img])"
)

_Scope = frozenset[Element | None]
"""The shadow roots in which rules hold. None stands for the page outside them."""


class Sheet:
    def __init__(self, root: Element) -> None:
        texts: dict[Element | None, list[str]] = {}
        seen: set[str] = set()
        room = _LONGEST_SHEET
        self.is_whole = True
        """Whether the page has no styles but those that are read."""
        for element in root.iter("style", "link"):
            if element.tag == "link":
                self.is_whole = self.is_whole and "stylesheet" not in element.get("rel", "").lower()
            elif (text := element.text) and _is_used(element):
                if len(text) > room and text not in seen:
                    self.is_whole = False
                    continue
                room -= 0 if text in seen else len(text)
                seen.add(text)
                if (media := element.get("media", "").strip().lower()) not in ("", "all", "screen"):
                    text = f"@media {media}{{{text}}}"
                texts.setdefault(_scope_of(element), []).append(text)
        scopes: dict[str, set[Element | None]] = {}
        for scope, parts in texts.items():
            scopes.setdefault("\n".join(dict.fromkeys(parts)), set()).add(scope)
        self.draws_counters = not self.is_whole or any("counter(" in css for css in scopes)
        """Whether the page may draw numbers of its own in place of a list's."""
        self._sheets: list[tuple[Rules, _Scope]] = [
            (read_rules(css), frozenset(scope)) for css, scope in scopes.items()
        ]
        self._has_shadows = any(scope is not None for scope in texts)
        self._tests_left = _MOST_TESTS
        names = {name for rules, _ in self._sheets for name in rules.effective}
        self._names = names if self.is_whole else {name for name in names if name[0] in ".#"}
        self.classes = frozenset(name[1:] for name in self._names if name[0] == ".")
        self.tags = frozenset(name for name in self._names if name[0] not in ".#")

    def mentions(self, tag: str, classes: str, name: str) -> bool:
        """Whether any rule may change an element with this tag, class attribute and id."""
        return bool(self._names) and (
            tag in self.tags or f"#{name}" in self._names or not self.classes.isdisjoint(classes.split())
        )

    def style_of(self, element: Element) -> str:
        """The declarations that hold for the element, the weakest first, as in a style attribute."""
        if ":" in element.get("class", ""):  # Rules for names such as "md:inline" are not read.
            return ""
        named = list(self._rules_named_by(element))
        weighed = [
            (specificity, rule.place, rule)
            for rule in named
            if rule.is_active and (specificity := self._specificity(rule, element))
        ]
        matching = [rule for _, _, rule in sorted(weighed)]
        style = "".join(f"{rule.style};" for rule in matching)
        if look_of("div", "", style).hidden and not self._stays_hidden(element, named, matching):
            return style + _SHOWN
        return style

    def _rules_named_by(self, element: Element) -> Iterator[Rule]:
        classes = dict.fromkeys(element.get("class", "").split())
        names = [f"#{element.get('id', '')}", *(f".{name}" for name in classes)]
        if element.tag in self.tags:
            names.append(str(element.tag))
        scope = _scope_of(element) if self._has_shadows else None
        for rules, scopes in self._sheets:
            if scope in scopes:
                for name in names:
                    yield from rules.by_name.get(name, ())[-_MOST_RULES_OF_A_NAME:]

    def _specificity(self, rule: Rule, element: Element) -> tuple[int, int, int] | None:
        """None if the rule does not match. The element has the name that the rule goes by."""
        text = rule.selector
        if _CLASS.fullmatch(text):
            return 0, 1, 0
        self._tests_left -= 1
        if self._tests_left < 0 or not _may_match(element, text):
            return None
        selector = compiled(text)
        return selector.specificity if selector and selector.matches(element) else None

    def _stays_hidden(self, element: Element, named: list[Rule], matching: list[Rule]) -> bool:
        """Whether an element that the cascade hides is one that no click, script or other sheet shows."""
        showing = [rule for rule in named if rule not in matching and _shows(rule)]
        if any(rule.is_active and not _WITHOUT_A_CLICK.search(rule.selector) for rule in showing):
            return False
        is_for_phones = any(rule.is_responsive for rule in (*showing, *filter(_hides, matching)))
        is_everything = element.tag in ("body", "main", "article")
        return not is_everything and (is_for_phones or self.is_whole or bool(_is_a_line(element)))


def _hides(rule: Rule) -> bool:
    return look_of("div", "", rule.style).hidden


def _shows(rule: Rule) -> bool:
    declared = declarations(rule.style)
    return declared.get("display", "none") != "none" or declared.get("visibility") == "visible"


def _may_match(element: Element, selector: str) -> bool:
    """Whether the selector's classes all stand on or round the element. It spares most their parsing."""
    ancestors = list(islice(element.iterancestors(), _DEEPEST_ELEMENT))
    if len(ancestors) == _DEEPEST_ELEMENT:
        return False
    around = " ".join([each.get("class", "") for each in (element, *ancestors)])
    return any(sign in selector for sign in "(+~[") or all(
        name in around for name in _CLASS.findall(selector)
    )


def _is_used(style: Element) -> bool:
    parent = style.getparent()
    return parent is None or parent.tag not in ("noscript", "template")


def _scope_of(element: Element) -> Element | None:
    """What a slot holds is styled by the page, not by the shadow root round the slot."""
    holder = next(element.iterancestors(SHADOW_ROOT, "slot"), None)
    return holder if holder is not None and holder.tag == SHADOW_ROOT else None
