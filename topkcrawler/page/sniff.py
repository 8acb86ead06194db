"""A page's titles and a sample of its words, read from its bytes without building a tree."""

import html
import re
from functools import cache
from itertools import islice
from typing import NamedTuple

from topkcrawler.page.css.looks import look_of
from topkcrawler.page.text import visible_text
from topkcrawler.page.walk.elements import INLINE_TAGS

_SHADOW_MODE = re.compile(rb"shadow(?:root|mode)")


class PageTitles(NamedTuple):
    """The three places where a page states its title. A missing one is empty."""

    title: str = ""
    og_title: str = ""
    h1: str = ""


_LONGEST_TITLE = 1000
_MOST_BYTES_READ = 64 * 1024
_MOST_HEADINGS = 20

# Repeats are possessive and every construct may end with the file, so that matching stays linear.
# Before Python 3.11.5, a possessive group that fails partway loses its place unless it is atomic too.
_NAME_END = rb"(?![^\s/>])"
_ATTRIBUTES = rb"""[^>=]*+(?:=\s*+(?:"[^"]*+"?|'[^']*+'?|[^\s>]*+)[^>=]*+)*+>?"""
_COMMENT = rb"!--(?:-?>|[^-]*+(?>-(?!-!?>)[^-]*+)*+(?:--!?>)?)"


# What a browser draws none of, whatever tags it seems to hold.
_UNDRAWN_TAGS = (b"script", b"style", b"noscript", b"textarea", b"iframe", b"noframes", b"noembed")
_END_TAGS = {tag: re.compile(b"</" + tag + _NAME_END, re.IGNORECASE) for tag in (*_UNDRAWN_TAGS, b"title")}
_OG_TITLE = rb"meta(?=\s[^<o]*+(?>(?:o(?!g:title)|<(?![a-z/!]))[^<o]*+)*+o)"


@cache
def _finder(title: bool, og_title: bool, nested: bool) -> re.Pattern[bytes]:
    """Finds comments and the tags that still matter. Reading every tag would take five times as long."""
    tags = [b"h1", b"template", *_UNDRAWN_TAGS]
    tags += [b"title", b"svg"] * title + [_OG_TITLE] * og_title + [b"/svg", b"/template"] * nested
    # Most tags fail at their first letters, which are tested in a way that is quicker than the names.
    first, second = (bytes({tag[at] for tag in [*tags, b"!-"]}) for at in (0, 1))
    start = rb"(?-i:(?=[%s][%s]))" % (re.escape(first + first.upper()), re.escape(second + second.upper()))
    pattern = rb"<%s(?:%s|(%s)%s(%s))" % (start, _COMMENT, b"|".join(tags), _NAME_END, _ATTRIBUTES)
    return re.compile(pattern, re.IGNORECASE)


_MARKUP = re.compile(
    rb"<(?:%s|(/?)([a-z][^\s/>]*+)(%s)|[!?/][^>]*+>?)" % (_COMMENT, _ATTRIBUTES), re.IGNORECASE
)
_ATTRIBUTE = re.compile(r"""([^\s/>=]++)(?:\s*+=\s*+(?:"([^"]*+)"?|'([^']*+)'?|([^\s>]*+)))?""")
# Not the quote that ends a value such as content="a b=".
_VALUE_START = re.compile(rb"""\s[\w:@.-]++=["'](?!\s*/?>)""")
_EQUALS = ord("=")
_VALUE_REACH = 400
_LONGEST_NAME = 40
_HEADING_TAG = re.compile(r"h[1-6]")
_TEXTLESS_TAGS = frozenset({"svg", "template", "select", "title"})
_VOID_TAGS = frozenset({"img", "br", "hr", "input", "meta", "link", "source", "wbr"})
_SITE_NAME_CLASS = re.compile(r"\b(?:logo|site-title|site-name)(?![\w-])")
_HTML_TAG = re.compile(rb"<html\s(%s)" % _ATTRIBUTES, re.IGNORECASE)
_PARAGRAPH = re.compile(rb"<p(?:\s[^<>]{0,300}+)?>([^<]{80,200})")
_PARAGRAPHS_SAMPLED = 8


def sniff_titles(utf8: bytes) -> PageTitles:
    """`h1` is the first one that has visible text and is not the site's logo."""
    title: str | None = None
    og_title = h1 = ""
    headings = svgs = templates = at = 0
    while match := _finder(title is None, not og_title, svgs + templates > 0).search(utf8, at):
        tag, at = (match[1] or b"").lower(), match.end()
        if not tag or _is_in_a_value(utf8, match.start()):
            continue
        if tag in _UNDRAWN_TAGS:
            at = _end_of(tag, utf8, at)
        elif tag.endswith(b"svg"):
            svgs = max(svgs + (-1 if tag == b"/svg" else not match[2].endswith(b"/>")), 0)
        elif tag.endswith(b"template"):
            # A declarative shadow root is a template that is drawn.
            templates = max(templates + (-1 if tag == b"/template" else not _SHADOW_MODE.search(match[2])), 0)
        elif templates:
            continue
        elif tag == b"meta":
            og_title = _og_title(_attributes(match[2]))
        elif tag == b"title" and not svgs:
            at = _end_of(tag, utf8, at)
            title = _text(utf8[match.end() : at])
        elif tag == b"h1":
            svgs = 0  # a heading closes an <svg> that was left open
            headings += 1
            if not h1 and headings <= _MOST_HEADINGS:
                h1 = _heading(utf8, at, _attributes(match[2]))
            if title is not None and (h1 or headings >= _MOST_HEADINGS):
                break
    return PageTitles(title or "", og_title, h1)


def sniff_language_tag(utf8: bytes) -> str | None:
    """The `lang` of its <html>."""
    tag = _HTML_TAG.search(utf8, 0, _MOST_BYTES_READ)
    return _attributes(tag[1]).get("lang") if tag else None


def sniff_prose(utf8: bytes) -> str:
    """The starts of its first paragraphs."""
    return _text(b" ".join(found[1] for found in islice(_PARAGRAPH.finditer(utf8), _PARAGRAPHS_SAMPLED)))


def _end_of(tag: bytes, utf8: bytes, at: int) -> int:
    end = _END_TAGS[tag].search(utf8, at)
    return end.start() if end else len(utf8)


def _is_in_a_value(utf8: bytes, at: int) -> bool:
    """Whether a tag is only text in an attribute, as in data-template="<h1>…</h1>"."""
    start = at - _VALUE_REACH if at > _VALUE_REACH else 0
    for quote in b"\"'":
        last = utf8.rfind(quote, start, at)
        if last > 0 and utf8[last - 1] == _EQUALS:
            openings = _VALUE_START.finditer(utf8, max(last - _LONGEST_NAME, 0), at)
            if any(opening.end() == last + 1 for opening in openings):
                return True
    return False


def _attributes(markup: bytes) -> dict[str, str]:
    found = _ATTRIBUTE.findall(markup[:_MOST_BYTES_READ].decode(errors="replace"))
    return {name.lower(): "".join(values) for name, *values in reversed(found)}


def _og_title(attributes: dict[str, str]) -> str:
    if "og:title" not in (attributes.get(name, "").strip().lower() for name in ("property", "name")):
        return ""
    return _text(attributes.get("content", "").encode())


def _is_hidden(tag: str, attributes: dict[str, str]) -> bool:
    return (
        "hidden" in attributes
        or look_of(tag, attributes.get("class", ""), attributes.get("style", "")).hidden
    )


def _heading(utf8: bytes, at: int, attributes: dict[str, str]) -> str:
    """The visible text of the <h1> whose content starts here."""
    if _is_hidden("h1", attributes) or _SITE_NAME_CLASS.search(attributes.get("class", "")):
        return ""
    pieces = []
    unseen, depth = "", 0
    end = at + _MOST_BYTES_READ
    while match := _MARKUP.search(utf8, at, end):
        if not depth:
            pieces.append(utf8[at : match.start()])
        at = match.end()
        closes, tag = match[1], (match[2] or b"").decode(errors="replace").lower()
        if _HEADING_TAG.fullmatch(tag):
            break
        if tag.encode() in _UNDRAWN_TAGS:
            at = at if closes else _end_of(tag.encode(), utf8, at)
        elif depth:
            depth += (tag == unseen) * (-1 if closes else 1)
        elif not closes and tag not in _VOID_TAGS and _hides_text(tag, match[3] or b""):
            unseen, depth = tag, 1
        elif tag and tag not in INLINE_TAGS:
            pieces.append(b" ")
    else:
        pieces.append(b"" if depth else utf8[at:end])
    return _text(b"".join(pieces))


def _hides_text(tag: str, markup: bytes) -> bool:
    if tag in _TEXTLESS_TAGS:
        return not markup.endswith(b"/>")
    attributes = _attributes(markup)
    # The link to the home page holds the site's name, not the page's title.
    return _is_hidden(tag, attributes) or (
        tag == "a" and (attributes.get("href") == "/" or attributes.get("rel") == "home")
    )


def _text(markup: bytes) -> str:
    text = markup[:_MOST_BYTES_READ].decode(errors="replace")
    # Python refuses to read a number of thousands of digits, as a character reference may hold.
    return visible_text(html.unescape(" ".join(text.split())[: 4 * _LONGEST_TITLE]))[:_LONGEST_TITLE]
