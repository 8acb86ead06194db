"""A style sheet, cut into the rules that may change what a text says.

tinycss2 takes half a millisecond over each kilobyte, which would double the time of a page. So a sheet is
only cut at its braces here, and a rule is parsed when an element that it names is met.
"""

import operator
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import tinycss2

_SIZES = {"width": 1280.0, "height": 720.0}
_KEYWORDS = {
    "orientation": "landscape",
    "hover": "hover",
    "pointer": "fine",
    "prefers-color-scheme": "light",
    "prefers-reduced-motion": "no-preference",
    "scripting": "enabled",
}
_PIXELS = {"px": 1.0, "em": 16.0, "rem": 16.0, "pt": 4 / 3}
_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "=": operator.eq}
_LONGEST_QUERY = 500

_Token = Any


@lru_cache(maxsize=1024)
def holds_on_desktop(queries: str) -> bool:
    """For a list of queries as `@media` or a `media` attribute has it. What is not understood is false."""
    if len(queries) > _LONGEST_QUERY:
        return False
    alternatives: list[list[_Token]] = [[]]
    for token in _significant(tinycss2.parse_component_value_list(queries.lower())):
        if token == ",":
            alternatives.append([])
        else:
            alternatives[-1].append(token)
    return any(map(_condition, alternatives))


def _significant(tokens: Sequence[_Token]) -> list[_Token]:
    return [token for token in tokens if token.type not in ("whitespace", "comment")]


def _condition(tokens: Sequence[_Token]) -> bool:
    keywords = [token.value for token in tokens if token.type == "ident"]
    values = [
        token.value in ("screen", "all") if token.type == "ident" else _bracket(token)
        for token in tokens
        if token.type != "ident" or token.value not in ("not", "only", "and", "or")
    ]
    return (any(values) if "or" in keywords else all(values)) != ("not" in keywords)


def _bracket(token: _Token) -> bool:
    parts = _significant(token.content) if token.type == "() block" else []
    if any(part.type == "() block" for part in parts):
        return _condition(parts)
    if len(parts) == 3 and parts[0].type == "ident" and parts[1] == ":":
        return _feature(parts[0].value, parts[2])
    if len(parts) == 1 and parts[0].type == "ident":
        return parts[0].value in ("hover", "pointer", "color", *_SIZES)
    return _range(parts)


def _feature(name: str, value: _Token) -> bool:
    if value.type == "ident":
        return bool(_KEYWORDS.get(name.removeprefix("any-")) == value.value)
    own, wanted = _SIZES.get(name.rpartition("-")[2]), _length(value)
    if own is None or wanted is None:
        return False
    return bool(_COMPARISONS[{"min-": ">=", "max-": "<="}.get(name[:4], "=")](own, wanted))


def _range(parts: Sequence[_Token]) -> bool:
    """Such as `width >= 600px`, or `30em < width < 60em`."""
    lengths: list[float] = []
    signs: list[str] = []
    for part in parts:
        if part.type == "literal" and signs:
            signs[-1] += part.value
        elif (length := _length(part)) is None:
            return False
        else:
            lengths.append(length)
            signs.append("")
    comparisons = zip(lengths, signs, lengths[1:], strict=False)
    return len(lengths) > 1 and all(
        sign in _COMPARISONS and _COMPARISONS[sign](left, right) for left, sign, right in comparisons
    )


def _length(token: _Token) -> float | None:
    if token.type == "ident":
        return _SIZES.get(token.value)
    if token.type == "dimension" and token.lower_unit in _PIXELS:
        return float(token.representation) * _PIXELS[token.lower_unit]
    return 0.0 if token.type == "number" and token.value == 0 else None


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
