"""The rules of a style sheet that may change what a text says, and whether their media queries hold."""

import operator
import re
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
    tokens = significant(tinycss2.parse_component_value_list(queries.lower()))
    return any(map(_condition, _split_at_commas(tokens)))


def significant(tokens: Sequence[_Token]) -> list[_Token]:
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
    parts = significant(token.content) if token.type == "() block" else []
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


_RELEVANT = re.compile(
    r"display|visibility|clip|line-through|vertical-align|list-style|:\s*-[\d.]|url\(|flex-[df]"
    r"|counter|content(?<!-content)|Material"
)
_EFFECTIVE = re.compile(
    r"display\s*:\s*(?:none|(?:inline-)?(?:block|flex|grid))|visibility\s*:\s*hidden|clip(?:-path)?\s*:\s*[ri]"
    r"|line-through|:\s*-\d{3}|vertical-align\s*:\s*(?:super|top|text-top|[\d.])|top\s*:\s*-[\d.]+r?em"
    r"|list-style|url\(|Material"
)
_DRAWS_A_NUMBER = re.compile(r"""content\s*:[^;]{0,40}?(?:counters?\(|attr\(|["']#?\d)""")
BEFORE = "::before"
"""What the name of a rule ends in if it styles what is drawn in front of an element."""


class Rule(NamedTuple):
    selector: str
    """One of the rule's selectors."""
    style: str
    name: str
    """What an element must have to match: ".old", "#draft" or "span"."""
    is_active: bool
    """Whether the queries round it hold on a desktop."""
    is_responsive: bool
    """Whether it stands in a media query."""

    @property
    def is_effective(self) -> bool:
        """Whether it changes the text. Other rules only matter where they undo one that does."""
        return self.is_active and not self.name.endswith(BEFORE) and bool(_EFFECTIVE.search(self.style))

    @property
    def draws_a_number(self) -> bool:
        return self.is_active and self.name.endswith(BEFORE) and bool(_DRAWS_A_NUMBER.search(self.style))


@lru_cache(maxsize=128)
def read_rules(css: str, media: str) -> list[Rule]:
    """The rules of a `<style>` with this `media`. Parsing is slow, and a site repeats its sheets."""
    if not _RELEVANT.search(css):
        return []
    is_responsive = media not in ("", "all", "screen")
    nodes = tinycss2.parse_stylesheet(css, skip_comments=True, skip_whitespace=True)
    try:
        return list(_rules(nodes, not is_responsive or holds_on_desktop(media), is_responsive))
    except RecursionError:  # Brackets are nested a thousand deep.
        return []


def _rules(nodes: Sequence[_Token], is_active: bool, is_responsive: bool) -> Iterator[Rule]:
    for node in nodes:
        if node.type == "qualified-rule" and _RELEVANT.search(style := tinycss2.serialize(node.content)):
            for tokens in _split_at_commas(node.prelude):
                selector = tinycss2.serialize(tokens).strip()
                # A script takes "no-js" off the page as soon as it loads.
                if (name := _name_of(tokens)) and "no-js" not in selector:
                    yield Rule(selector, style, name, is_active, is_responsive)
        elif node.type == "at-rule" and node.content:
            query = tinycss2.serialize(node.prelude)
            inner = tinycss2.parse_rule_list(node.content)
            if node.lower_at_keyword == "media":
                yield from _rules(inner, is_active and holds_on_desktop(query), is_responsive=True)
            elif node.lower_at_keyword in ("layer", "supports") and " not" not in query:
                yield from _rules(inner, is_active, is_responsive)


def _split_at_commas(tokens: Sequence[_Token]) -> list[list[_Token]]:
    parts: list[list[_Token]] = [[]]
    for token in tokens:
        if token == ",":
            parts.append([])
        else:
            parts[-1].append(token)
    return parts


def _name_of(selector: Sequence[_Token]) -> str:
    """The first class or id of a selector's last compound, else its tag."""
    name, suffix, signs = "", "", " "
    for token in selector:
        if token.type in ("whitespace", "literal"):
            signs += token.value
            continue
        if signs.strip(".:"):
            name = ""
        if token.type == "ident" and signs.endswith(":"):
            if token.lower_value in ("before", "marker"):
                suffix = BEFORE
            elif signs.endswith("::") or token.lower_value == "after":
                return ""
        elif token.type in ("ident", "hash") and not name.startswith((".", "#")):
            name = ("#" if token.type == "hash" else "." * signs.endswith(".")) + token.value
        signs = ""
    return name + suffix if name and not signs.strip() else ""
