"""The few rules of a page's own `<style>` that change what its text says: hidden, struck out, not numbered.

This is no cascade. A rule counts only if it is simple, unconditional, and undone by no other rule. Where
the page links to further sheets, which may undo any rule, only those for words within a line count.
"""

import re
from collections import defaultdict
from itertools import islice
from typing import NamedTuple

from topkcrawler.page.tree import Element

# Each is searched for on its own, because a pattern that starts with a literal is found far faster.
_EFFECTS = (
    ("display", "display:none", re.compile(r"display\s?:\s*none")),
    ("text-decoration", "text-decoration:line-through", re.compile(r"line-through")),
    ("visibility", "visibility:hidden", re.compile(r"visibility\s?:\s*hidden")),
    ("list-style", "list-style:none", re.compile(r"list-style(?:-type)?\s?:\s*none")),
)
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.DOTALL)
_SIMPLE_SELECTOR = re.compile(r"((?:[\w.#-]+[\s>]+){0,3})([a-z][a-z0-9]*)?([.#][\w-]+)")
_NAME = re.compile(r"[.#]?[\w-]+")
# A longer one is a framework, whose rules hang on classes that scripts set.
_LONGEST_SHEET = 30_000
_LONGEST_RULE = 1000
_MOST_RULES = 200
_MOST_RULES_OF_A_NAME = 8
_MOST_ANCESTORS = 12


class _Rule(NamedTuple):
    name: str
    """The class or id that its selector ends with, as ".old" or "#draft"."""
    tag: str | None
    within: frozenset[str]
    """The tags, classes and ids that must stand round the element."""
    css_property: str
    declaration: str
    place: int


class Sheet:
    def __init__(self, root: Element) -> None:
        texts = [style.text or "" for style in root.iter("style") if _always_applies(style)]
        is_short = sum(map(len, texts)) <= _LONGEST_SHEET
        css = "\n".join(texts) if is_short else ""
        self.is_whole = is_short and not any(
            "stylesheet" in link.get("rel", "").lower() for link in root.iter("link")
        )
        """Whether the page has no styles but these."""
        self.draws_counters = not self.is_whole or "counter(" in css
        """Whether the page may draw numbers of its own in place of a list's."""
        self._css = _COMMENT.sub("", css) if "/*" in css else css
        self._rules: defaultdict[str, list[_Rule]] = defaultdict(list)
        self._holds: dict[_Rule, bool] = {}
        for css_property, declaration, pattern in _EFFECTS if self.is_whole else _EFFECTS[:2]:
            for match in islice(pattern.finditer(self._css), _MOST_RULES):
                self._add_rule(match.start(), css_property, declaration)
        self.classes = frozenset(name[1:] for name in self._rules if name[0] == ".")
        """Those that its rules select."""

    def mentions(self, classes: str, name: str) -> bool:
        """Whether any rule may hold for an element with this class attribute and id."""
        return bool(self._rules) and (
            f"#{name}" in self._rules or not self.classes.isdisjoint(classes.split())
        )

    def style_of(self, element: Element) -> str:
        """The declarations that hold for the element, as in a style attribute."""
        if ":" in element.get("class", ""):  # "hidden md:inline" is shown on a wide screen
            return ""
        rules = [rule for name in _names(element) for rule in self._rules.get(name, ())]
        return "".join(f"{rule.declaration};" for rule in rules if self._applies(rule, element))

    def _add_rule(self, place: int, css_property: str, declaration: str) -> None:
        before, _, _ = self._css[max(place - _LONGEST_RULE, 0) : place].rpartition("{")
        selectors = before[max(before.rfind("}"), before.rfind(";")) + 1 :]
        if "{" in selectors or "(" in selectors:
            return
        for selector in selectors.split(","):
            # A script takes "no-js" off the page as soon as it loads.
            if (match := _SIMPLE_SELECTOR.fullmatch(selector.strip())) and "no-js" not in match[1]:
                within = frozenset(_NAME.findall(match[1]))
                if len(rules := self._rules[match[3]]) < _MOST_RULES_OF_A_NAME:
                    rules.append(_Rule(match[3], match[2], within, css_property, declaration, place))

    def _applies(self, rule: _Rule, element: Element) -> bool:
        if rule.tag not in (None, element.tag):
            return False
        if rule not in self._holds:
            self._holds[rule] = len(self._holds) < _MOST_RULES and self._is_final(rule)
        if not (self._holds[rule] and rule.within):
            return self._holds[rule]
        ancestors = islice(element.iterancestors(), _MOST_ANCESTORS)
        return rule.within <= {name for each in ancestors for name in (each.tag, *_names(each))}

    def _is_final(self, rule: _Rule) -> bool:
        """Whether it stands outside any `@media`, and no other rule for its name sets the same property."""
        css = self._css
        if css.count("{", 0, rule.place) - css.count("}", 0, rule.place) != 1:
            return False
        value = rule.declaration.partition(":")[2]
        for mention in islice(re.finditer(re.escape(rule.name) + r"(?![\w-])", css), _MOST_RULES):
            selector, _, rest = css[mention.end() : mention.end() + _LONGEST_RULE].partition("{")
            _, found, setting = rest.partition("}")[0].rpartition(rule.css_property)
            is_of_a_descendant = " " in selector.partition(",")[0].rstrip()
            if found and not is_of_a_descendant and value not in setting.partition(";")[0]:
                return False
        return True


def _always_applies(style: Element) -> bool:
    parent = style.getparent()
    is_unused = parent is not None and parent.tag in ("noscript", "template")
    return not is_unused and style.get("media", "").strip().lower() in ("", "all", "screen")


def _names(element: Element) -> list[str]:
    return [f"#{element.get('id', '')}", *(f".{name}" for name in element.get("class", "").split())]
