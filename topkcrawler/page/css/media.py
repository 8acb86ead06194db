"""Whether a media query holds on a desktop screen."""

import operator
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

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
