"""Finds the target of a page that is nothing but a script's redirect."""

import re
from contextlib import suppress
from typing import NamedTuple

from topkcrawler.errors import TopKError
from topkcrawler.page.document import Page

_LARGEST_PAGE = 16 * 1024
_MOST_TEXT = 300

_LOCATION = r"(?<![\w.])(?:(?:window|document|top|self|parent)\.)*location"
_STRING = r"""(?P<quote>["'`])(?P<url>(?:(?!\$\{)[^"'`\n])+)(?P=quote)"""
# The target is a string or a variable, perhaps with the page's own query or fragment.
_REDIRECT = re.compile(
    rf"{_LOCATION}(?:(?:\.href)?\s*=|\.(?:replace|assign)\s*\()\s*(?:{_STRING}|(?P<name>[\w$]++))"
    rf"(?:\s*\+\s*{_LOCATION}\.(?:search|hash))*+(?!\s*[+.(\[?|&])"
)
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)|(?<![^\s;{}])//[^\n]*", re.DOTALL)
# Functions that run by themselves, at once or soon.
_SELF_STARTING = re.compile(
    r"""(?:setTimeout\s*\(|onload\s*=|["'](?:load|DOMContentLoaded)["']\s*,|(?<![\w$])\()"""
    r"\s*(?:function\s*\(\s*\)|\(\s*\)\s*=>)"
)
_CONDITIONAL = re.compile(r"\b(?:if|switch|catch|function)\b|=>|&&|\|\||\s\?\s")
_DELAY = re.compile(r"[\s;)}\"']*,\s*(\d+)\s*\)")


class ScriptRedirect(NamedTuple):
    url: str
    """As the script has it, so it may be relative."""
    seconds: float


def script_redirect(body: bytes, content_type: str | None) -> ScriptRedirect | None:
    """None for a page with text of its own, and for one that redirects only some visitors."""
    if len(body) > _LARGEST_PAGE or b"location" not in body:
        return None
    with suppress(TopKError):
        page = Page(body, None, content_type)
        scripts = page.root.xpath("//script/text() | //body/@onload")
        found = next(filter(None, map(_redirect_in, scripts)), None)
        if found and sum(len(block.text) for block in page.blocks) <= _MOST_TEXT:
            return found
    return None


def _redirect_in(script: str) -> ScriptRedirect | None:
    script = _COMMENT.sub("", script)
    if (found := _REDIRECT.search(script)) is None:
        return None
    before = script[: found.start()]
    if _CONDITIONAL.search(_SELF_STARTING.sub("", before)):
        return None
    target = (
        re.search(rf"\b{re.escape(found['name'])}\s*=\s*{_STRING}(?!\s*\+)", before)
        if found["name"]
        else found
    )
    if target is None:
        return None
    delay = _DELAY.match(script, found.end()) if "setTimeout" in before else None
    return ScriptRedirect(target["url"].replace("\\/", "/"), int(delay[1][:9]) / 1000 if delay else 0)
