"""The declarations of a rule or a `style` attribute that bear on what a text says."""

import re
from functools import lru_cache
from typing import Any

import tinycss2

_PROPERTIES = frozenset(
    "display visibility opacity position left right top margin-left text-indent width height overflow clip "  # noqa: SIM905
    "clip-path transform transition animation font-size font-weight text-decoration text-decoration-line "
    "vertical-align white-space list-style list-style-type flex-direction flex-flow background "
    "background-image".split()
)
_DECLARATION = re.compile(r"""(?:[^;("']++|\([^)]*+\)?|"[^"]*+"?|'[^']*+'?)++""")
_PLAIN_VALUE = re.compile(r"[\w .%-]*")
_LONGEST_DECLARATION = 2000
PICTURE = "background-image"


def declarations(style: str) -> dict[str, str]:
    """The value that wins for each property, in lower case. That of PICTURE is an address, as it is."""
    found: dict[str, str] = {}
    important: dict[str, str] = {}
    for text in _DECLARATION.findall(style):
        name, _, value = text.partition(":")
        if (name := name.strip().lower()) in _PROPERTIES and len(text) < _LONGEST_DECLARATION:
            name = PICTURE if name == "background" else name
            # tinycss2 takes thirty times as long, which a keyword or a length is not worth.
            if _PLAIN_VALUE.fullmatch(value):
                found[name] = "" if name == PICTURE else value.strip().lower()
            elif name != PICTURE or "url(" in value.lower():
                value, is_important = _parsed(name, value)
                (important if is_important else found)[name] = value
    return found | important


@lru_cache(maxsize=1024)
def _parsed(name: str, value: str) -> tuple[str, bool]:
    if value.count("(") + value.count("[") + value.count("{") > 20:  # They are written out by recursion.
        return "", False
    declaration = tinycss2.parse_one_declaration(f"{name}:{value}", skip_comments=True)
    if declaration.type != "declaration":
        return "", False
    if name == PICTURE:
        return _address(declaration.value), declaration.important
    return " ".join(tinycss2.serialize(declaration.value).lower().split()), declaration.important


def _address(tokens: list[Any]) -> str:
    for token in tokens:
        if token.type in ("url", "string"):
            return str(token.value)
        if token.type == "function" and token.lower_name.endswith(("url", "image-set")):
            return _address(token.arguments)
    return ""
