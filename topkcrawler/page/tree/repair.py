"""Broken markup, closed where a browser would close it.

libxml2 reads tags as browsers do, but nests them by older rules: after `<li><b>One<li>Two`, the second item
is inside the first. So a page whose tree shows such a fault is written again with every end tag in its place.
Unlike a browser, this does not carry an unclosed `<b>` or `<a>` over into the rest of the page.
"""

import re
from collections import defaultdict
from collections.abc import Iterator


def _tags(names: str) -> frozenset[bytes]:
    return frozenset(names.encode().split())


_HEADINGS = _tags("h1 h2 h3 h4 h5 h6")
_CELLS = _tags("td th caption")
_ROW_GROUPS = _tags("thead tbody tfoot")
_TABLE_PARTS = _CELLS | _ROW_GROUPS | _tags("table tr")
_BLOCKS = _HEADINGS | _tags(
    "address article aside blockquote center dd details dialog div dl dt fieldset figcaption figure "
    "footer form header hgroup hr li main menu nav ol p pre section summary table ul"
)
_VOID = _tags("area base br col embed hr img input keygen link meta param source track wbr")
_FOREIGN = _tags("svg math")
_ENDS_FOREIGN = _HEADINGS | _tags("b blockquote br dd div dl dt em i img li ol p pre span strong table ul")
_IMPLIED = _tags("html head body")
_SCOPES = _CELLS | _tags("table object template button foreignobject noscript")

# An open element is found by its name or by any of these groups that it is in.
_GROUPS = {
    b"#heading": _HEADINGS,
    b"#cell": _CELLS,
    b"#rows": _ROW_GROUPS,
    b"#term": _tags("dt dd"),
    b"#foreign": _FOREIGN,
    b"#scope": _SCOPES,
    b"#list": _SCOPES | _tags("ol ul menu"),
    b"#block": _SCOPES | _BLOCKS,
    b"#fence": _SCOPES | (_BLOCKS - _tags("address div p")),
}
_KEYS = {
    tag: (tag, *(group for group, members in _GROUPS.items() if tag in members))
    for tag in frozenset().union(*_GROUPS.values())
}
# What a start tag closes, and the element which shields that from it by standing in between.
_CLOSES = {
    b"li": (b"li", b"#fence"),
    b"a": (b"a", b"#block"),
    b"tr": (b"tr", b"table"),
    b"option": (b"option", b"select"),
    **dict.fromkeys((b"dt", b"dd"), (b"#term", b"#fence")),
    **dict.fromkeys(_CELLS, (b"#cell", b"table")),
    **dict.fromkeys(_ROW_GROUPS, (b"#rows", b"table")),
}

RENAMED = tuple(f"{tag}-" for tag in "a b i u font span ul dl h1 h2 h3 h4 h5 h6".split())  # noqa: SIM905
"""libxml2 closes these elements too early, as a heading at a `<p>`, unless they go by another name."""
_RENAMED = {name[:-1].encode(): name.encode() for name in RENAMED}

_ATTRIBUTES = rb"""(?:[^>=]++|=\s*+(?:"[^"]*+"?|'[^']*+'?)?)*+"""
_TOKEN = re.compile(
    rb"<!--(?:-?>|.*?(?:--!?>|\Z))"
    rb"|<(script|style|textarea|title|xmp|iframe|noembed|noframes)(?=[\s/>])%b(?:(?<=/)>|.*?(?:</\1[^>]*+>?|\Z))"
    rb"|<(/?)([a-z][^\s/>]*+)(%b)>?" % (_ATTRIBUTES, _ATTRIBUTES),
    re.IGNORECASE | re.DOTALL,
)
# The slash of <a href=/walks/> belongs to the address.
_SELF_CLOSED = re.compile(rb"""(?:^|["']|\s[^\s=]{0,40})/\Z""")
_HEADING_TAG = re.compile(rb"<(/?)[hH][1-6][\s/>]")


class _Writer:
    """The markup so far, and its open elements."""

    def __init__(self) -> None:
        self.written = bytearray()
        self.open: list[bytes] = []
        self._depths: defaultdict[bytes, list[int]] = defaultdict(lambda: [-1])
        self._heading_is_unclosed = False

    def start(self, tag: bytes, attributes: bytes, is_unclosed_heading: bool) -> None:
        if tag in _ENDS_FOREIGN:
            self._close(b"#foreign", b"#scope")
        if tag in _HEADINGS or (tag in _BLOCKS and self._heading_is_unclosed):
            self._close(b"#heading", b"#scope")
        if tag in _BLOCKS:
            self._close(b"p", b"#scope")
        if tag in _TABLE_PARTS and tag != b"table":
            self._close(b"#cell", b"table")
        if tag in _CLOSES:
            self._close(*_CLOSES[tag])
        if tag in (b"td", b"th") and self._depth(b"table") > self._depth(b"tr"):
            self.start(b"tr", b"", False)
        if tag in _HEADINGS:
            self._heading_is_unclosed = is_unclosed_heading
        self.written += b"<%b%b>" % (_RENAMED.get(tag, tag), attributes)
        if tag in _VOID:
            self.written += b"" if tag == b"br" else b"</%b>" % tag
        elif not (attributes.endswith(b"/") and _SELF_CLOSED.search(attributes)):
            for key in _KEYS.get(tag) or (tag,):
                self._depths[key].append(len(self.open))
            self.open.append(tag)

    def end(self, tag: bytes) -> None:
        if self.open and self.open[-1] == tag:
            self._close_from(len(self.open) - 1)
        elif tag in _TABLE_PARTS:
            self._close(tag, b"table")
        elif tag == b"li":
            self._close(tag, b"#list")
        elif tag in _BLOCKS or tag in _SCOPES:
            if not self._close(b"#heading" if tag in _HEADINGS else tag, b"#scope") and tag == b"p":
                self.written += b"<p></p>"
        elif tag == b"br":
            self.written += b"<br>"
        else:
            self._close(tag, b"#block")

    def _depth(self, key: bytes) -> int:
        return self._depths[key][-1]

    def _close(self, key: bytes, shield: bytes) -> bool:
        depth = self._depth(key)
        if closes := depth >= max(self._depth(shield), 0):
            self._close_from(depth)
        return closes

    def _close_from(self, depth: int) -> None:
        while len(self.open) > depth:
            tag = self.open.pop()
            for key in _KEYS.get(tag) or (tag,):
                self._depths[key].pop()
            self.written += b"</%b>" % _RENAMED.get(tag, tag)


def repaired(markup: bytes) -> bytes:
    """The markup with its end tags in place, and with the names in RENAMED."""
    writer, at = _Writer(), 0
    for token in tags_in(markup):
        writer.written += markup[at : token.start()]
        at, tag = token.end(), token[3].lower()
        if tag in _IMPLIED:
            writer.written += token[0]
        elif token[2]:
            writer.end(tag)
        else:
            writer.start(tag, token[4], tag in _HEADINGS and _is_unclosed(markup, at))
    return bytes(writer.written + markup[at:])


def tags_in(markup: bytes) -> Iterator[re.Match[bytes]]:
    """The tags outside comments and scripts. Groups 2 to 4 are a tag's slash, name and attributes."""
    return (token for token in _TOKEN.finditer(markup) if token[3])


def _is_unclosed(markup: bytes, heading_start: int) -> bool:
    following = _HEADING_TAG.search(markup, heading_start)
    return following is None or not following[1]
