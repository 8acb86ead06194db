"""A style sheet, cut into the rules that may change what a text says.

tinycss2 takes half a millisecond over each kilobyte, which would double the time of a page. So a sheet is
only cut at its braces here, and a rule is parsed when an element that it names is met.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from topkcrawler.page.css.media import holds_on_desktop

# Comments, and strings such as the "}" of a `content`.
_NOT_STRUCTURE = re.compile(r"""/\*.*?(?:\*/|\Z)|"[{}]"|'[{}]'""", re.DOTALL)
_RELEVANT = re.compile(
    r"display|visibility|clip|line-through|vertical-align|list-style|:\s*-[\d.]|url\(|flex-[df]"
)
_EFFECTIVE = re.compile(
    r"display\s*:\s*(?:none|block|(?:inline-)?(?:flex|grid))|visibility\s*:\s*hidden|clip(?:-path)?\s*:\s*[ri]"
    r"|line-through|:\s*-\d{3}|vertical-align\s*:\s*(?:super|top|text-top|[\d.])|top\s*:\s*-[\d.]+r?em"
    r"|list-style|url\("
)
_SELECTOR = re.compile(r"(?:[^,(\[]++|\([^)]*+\)?|\[[^\]]*+\]?)++")
_BRACKETS = re.compile(r"\([^)]*+\)?|\[[^\]]*+\]?")
_LAST_COMPOUND = re.compile(r"[^\s>+~]*$")
_NAME = re.compile(r"[.#][\w-]+|^[a-z][a-z\d-]*")
_LONGEST_SELECTORS = 2000


class Rule(NamedTuple):
    selector: str
    """One of the rule's selectors."""
    style: str
    place: int
    is_active: bool
    """Whether the queries round it hold on a desktop."""
    is_responsive: bool
    """Whether it stands in a media query."""


class Rules(NamedTuple):
    """Rules go by a name that an element must have to match: ".old", "#draft" or "span"."""

    by_name: dict[str, list[Rule]]
    effective: frozenset[str]
    """The names under which a rule changes the text. Others only matter where they undo one of those."""


@lru_cache(maxsize=16)
def read_rules(css: str) -> Rules:
    by_name: defaultdict[str, list[Rule]] = defaultdict(list)
    effective: set[str] = set()
    for place, (selectors, style, is_active, is_responsive) in enumerate(_cut(css)):
        is_effective = is_active and _EFFECTIVE.search(style)
        for selector in map(str.strip, _SELECTOR.findall(selectors)):
            if name := _name_of(selector):
                by_name[name].append(Rule(selector, style, place, is_active, is_responsive))
                if is_effective:
                    effective.add(name)
    return Rules(dict(by_name), frozenset(effective))


def _cut(css: str) -> Iterator[tuple[str, str, bool, bool]]:
    """Each relevant rule's selectors and declarations, and whether it is active and responsive."""
    # For each open block: whether its rules are active and responsive, or None if they are no style rules.
    states: list[tuple[bool, bool] | None] = [(True, False)]
    for piece in _NOT_STRUCTURE.sub("", css).split("}"):
        *openings, style = piece.split("{")
        if not openings:
            if len(states) > 1:
                states.pop()
            continue
        for prelude in openings[:-1]:
            states.append(_within(prelude.rpartition(";")[2].strip().lower(), states[-1]))
        if (state := states[-1]) and _RELEVANT.search(style):
            selectors = openings[-1].rpartition(";")[2]
            if len(selectors) < _LONGEST_SELECTORS and "@" not in selectors:
                yield selectors, style, *state


def _within(prelude: str, outer: tuple[bool, bool] | None) -> tuple[bool, bool] | None:
    if outer and prelude.startswith("@media"):
        return outer[0] and holds_on_desktop(prelude.removeprefix("@media")), True
    return outer if prelude.startswith(("@layer", "@supports")) and " not" not in prelude else None


def _name_of(selector: str) -> str | None:
    # A script takes "no-js" off the page as soon as it loads.
    if "::" in selector or selector.endswith((":before", ":after")) or "no-js" in selector:
        return None
    last = _LAST_COMPOUND.search(_BRACKETS.sub("", selector)[-100:])
    names: list[str] = _NAME.findall(last[0]) if last and "\\" not in last[0] else []
    return next((name for name in names if name[0] in ".#"), names[0] if names else None)
