"""The cascade of a page's own `<style>` elements, as far as it changes what the page's text says.

Linked sheets are not fetched and scripts are not run, and either may show what a rule hides. Losing an item
is worse than reading a hidden line, so a rule that hides much counts only if nothing is likely to undo it.
"""

import re
from collections.abc import Iterable

from lxml import etree

from topkcrawler.page.css.looks import declarations, look_of
from topkcrawler.page.css.rules import BEFORE, Rule, read_rules
from topkcrawler.page.css.selectors import Matcher
from topkcrawler.page.tree import Element
from topkcrawler.page.tree.composing import SHADOW_ROOT

# A sheet that goes beyond this is a framework, whose rules hang on classes that scripts set. It is skipped.
_MOST_CHARACTERS = 30_000
_MOST_RULES_OF_A_NAME = 30
_LONGEST_HIDDEN_LINE = 160
_SHOWN = ";display:revert!important;visibility:visible!important;"
_WITHOUT_A_CLICK = re.compile(r":(?:hover|focus|active)")
_is_one_short_line = etree.XPath(
    f"string-length(normalize-space()) < {_LONGEST_HIDDEN_LINE}"
    " and not(descendant-or-self::*[self::h1 or self::h2 or self::h3 or self::h4 or self::img])"
)


class Sheet:
    def __init__(self, root: Element) -> None:
        # For each sheet, the shadow roots in which it holds. None stands for the page outside them.
        scopes: dict[tuple[str, str], set[Element | None]] = {}
        room = _MOST_CHARACTERS
        self.is_whole = True
        """Whether the page has no styles but those that are read."""
        for element in root.iter("style", "link"):
            if element.tag == "link":
                self.is_whole = self.is_whole and "stylesheet" not in element.get("rel", "").lower()
            elif (text := element.text) and _is_used(element):
                if (key := (text, element.get("media", "").strip().lower())) not in scopes:
                    if len(text) > room:
                        self.is_whole = False
                        continue
                    room -= len(text)
                scopes.setdefault(key, set()).add(_scope_of(element))
        rules = [(rule, scope) for key, scope in scopes.items() for rule in read_rules(*key)]
        self._by_name: dict[str, list[tuple[int, Rule, set[Element | None]]]] = {}
        for place, (rule, scope) in enumerate(rules):
            self._by_name.setdefault(rule.name, []).append((place, rule, scope))
        self._has_shadows = any(scope != {None} for scope in scopes.values())
        self._matcher = Matcher(root)
        self.draws_numbers = any(rule.draws_a_number for rule, _ in rules)
        self._counting = {
            rule.name.removesuffix(BEFORE)
            for rule, _ in rules
            if "counter" in rule.style or rule.draws_a_number
        }
        names = {rule.name for rule, _ in rules if rule.is_effective}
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
        names = _names_of(element)
        named = self._rules_named(names if element.tag in self.tags else names[1:], element)
        matching = self._matching(named, element)
        style = _joined(matching)
        if look_of("div", "", style).hidden and not self._stays_hidden(element, named.values(), matching):
            return style + _SHOWN
        return style

    def counting_styles(self, element: Element) -> tuple[str, str]:
        """The declarations of an element and of its `::before`, as far as they may count or draw a number."""
        names, inline = _names_of(element), element.get("style", "")
        if self._counting.isdisjoint(names):
            return inline if "counter" in inline else "", ""
        own, before = (
            _joined(self._matching(self._rules_named([name + end for name in names], element), element))
            for end in ("", BEFORE)
        )
        return own + inline, before

    def _rules_named(self, names: Iterable[str], element: Element) -> dict[int, Rule]:
        scope = _scope_of(element) if self._has_shadows else None
        return {
            place: rule
            for name in names
            for place, rule, scopes in self._by_name.get(name, [])[-_MOST_RULES_OF_A_NAME:]
            if scope in scopes
        }

    def _matching(self, rules: dict[int, Rule], element: Element) -> list[Rule]:
        weighed = [
            (specificity, place)
            for place, rule in rules.items()
            if rule.is_active and (specificity := self._specificity(rule, element))
        ]
        return [rules[place] for _, place in sorted(weighed)]

    def _specificity(self, rule: Rule, element: Element) -> tuple[int, int, int] | None:
        """None if the rule does not match. Most selectors are one class, which needs no parsing."""
        is_one_class = rule.selector == rule.name and rule.name[0] == "."
        return (0, 1, 0) if is_one_class else self._matcher.specificity(rule.selector, element)

    def _stays_hidden(self, element: Element, named: Iterable[Rule], matching: list[Rule]) -> bool:
        """Whether an element that the cascade hides is one that no click, script or other sheet shows."""
        showing = [rule for rule in named if rule not in matching and _shows(rule)]
        if any(rule.is_active and not _WITHOUT_A_CLICK.search(rule.selector) for rule in showing):
            return False
        is_for_phones = any(rule.is_responsive for rule in (*showing, *filter(_hides, matching)))
        is_everything = element.tag in ("body", "main", "article")
        return not is_everything and (is_for_phones or self.is_whole or bool(_is_one_short_line(element)))


def _names_of(element: Element) -> list[str]:
    classes = element.get("class", "").split()
    return [str(element.tag), f"#{element.get('id', '')}", *(f".{name}" for name in classes)]


def _joined(rules: Iterable[Rule]) -> str:
    return "".join(f"{rule.style};" for rule in rules)


def _hides(rule: Rule) -> bool:
    return look_of("div", "", rule.style).hidden


def _shows(rule: Rule) -> bool:
    declared = declarations(rule.style)
    return declared.get("display", "none") != "none" or declared.get("visibility") == "visible"


def _is_used(style: Element) -> bool:
    parent = style.getparent()
    return parent is None or parent.tag not in ("noscript", "template")


def _scope_of(element: Element) -> Element | None:
    """What a slot holds is styled by the page, not by the shadow root round the slot."""
    holder = next(element.iterancestors(SHADOW_ROOT, "slot"), None)
    return holder if holder is not None and holder.tag == SHADOW_ROOT else None
