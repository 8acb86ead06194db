"""UTF-8 to an lxml tree, nested and composed as a browser would have it."""

import re

from lxml import etree

from topkcrawler.errors import LimitError
from topkcrawler.page.tree.composing import compose, with_boundaries
from topkcrawler.page.tree.repair import RENAMED, repaired, tags_in

Element = etree._Element

MAX_DEPTH = 2000
MAX_TAGS = 800_000
MAX_ATTRIBUTES = 1_000_000
# libxml2 takes quadratic time over the attributes of one element.
_MOST_ATTRIBUTES_OF_ONE = 1000

# Browsers read on after the first two, and take the third for a line break. libxml2 does neither.
_MISREAD_END_TAG = re.compile(rb"</(?:body|html|BODY|HTML|Body|Html|(br|BR))\s*>")
# The complaints of libxml2 that mean that it ignored an end tag which a browser obeys.
_IGNORED_END_TAG = re.compile(r"end tag : (?:h[1-6]|tr)\b|mismatch: (?:h[1-6]|li|d[dt]|[ou]l) and div\b")
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_HOLDERS = ("ol", "ul", "menu", "dl", "table")
_PARTS = ("li", "dt", "dd", "tr", "td")
_USUAL_PARENTS = frozenset({*_HOLDERS, "tbody", "thead", "tfoot", "tr"})
_ATTRIBUTE = re.compile(rb"""[^\s=/]++(?:\s*+=\s*+(?:"[^"]*+"|'[^']*+'|\S*+))?""")
_CROWDED_TAG = re.compile(
    rb"""<[a-zA-Z][^\s<>]*+(?:\s*+[^\s<>=]++(?:="[^"]*+"|='[^']*+'|=[^\s<>]*+)?+){%d}+"""
    % _MOST_ATTRIBUTES_OF_ONE
)
_MEGABYTE = 1024 * 1024


def parse(utf8: bytes) -> Element:
    """The page's root. Raises LimitError for a page with too many tags, or that nests them too deeply."""
    # Counting is slow, and a shorter page cannot do much harm.
    if len(utf8) > _MEGABYTE and _may_pass_a_limit(utf8):
        _check_counts(utf8)
    markup = _MISREAD_END_TAG.sub(lambda tag: b"<br>" if tag[1] else b"", with_boundaries(utf8))
    root, complaints = _parsed(markup)
    if _IGNORED_END_TAG.search(complaints) or _is_misnested(root):
        del root  # or the memory holds two trees at once
        root, _ = _parsed(repaired(markup))
        for element in list(root.iter(*RENAMED)):
            element.tag = str(element.tag)[:-1]
    compose(root, markup)
    if _is_deep(root) and _is_too_deep(root):
        raise LimitError(
            "depth", f"The page nests elements more than {MAX_DEPTH:,} deep, which is the limit."
        )
    return root


def _may_pass_a_limit(utf8: bytes) -> bool:
    """White space, a quote or a slash comes before each attribute."""
    separators = len(utf8) - len(utf8.translate(None, b" \t\n\f\r\"'/"))
    return separators > MAX_ATTRIBUTES or utf8.count(b"<") > MAX_TAGS or bool(_CROWDED_TAG.search(utf8))


def _check_counts(utf8: bytes) -> None:
    """Refuse a page whose tree would fill the memory, before it does."""
    attributes = 0
    for count, tag in enumerate(tags_in(utf8), 1):
        own = len(_ATTRIBUTE.findall(tag[4])) if tag[4] else 0
        attributes += own
        if count > MAX_TAGS:
            raise LimitError("size", f"The page has more than {MAX_TAGS:,} tags, which is the limit.")
        if attributes > MAX_ATTRIBUTES or own > _MOST_ATTRIBUTES_OF_ONE:
            raise LimitError(
                "size",
                f"The page has more than {MAX_ATTRIBUTES:,} attributes, or {_MOST_ATTRIBUTES_OF_ONE:,} "
                "in one tag, which is the limit.",
            )


def _parsed(markup: bytes) -> tuple[Element, str]:
    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True, collect_ids=False
    )
    root: Element | None = etree.fromstring(markup, parser)
    complaints = "\n".join([error.message for error in parser.error_log])
    return etree.Element("html") if root is None else root, complaints


def _is_misnested(root: Element) -> bool:
    """Whether an unclosed element has swallowed the items, cells, paragraphs or headings that follow it."""
    for parent in {part.getparent() for part in root.iter(*_PARTS)}:
        if parent is not None and parent.tag not in _USUAL_PARENTS:
            holder = parent if parent.tag in _PARTS else next(parent.iterancestors(*_HOLDERS, *_PARTS), None)
            if holder is not None and holder.tag in _PARTS:
                return True
    return any(len(element) and _holds_lines(element) for element in root.iter("svg", "p", *_HEADINGS))


def _holds_lines(element: Element) -> bool:
    has_own_text = element.tag in _HEADINGS and (element.text or "").strip()
    lines = ("div", "p", *_HEADINGS) if has_own_text else ("p", *_HEADINGS)
    return next(element.iterdescendants(*lines), None) is not None


# The exact test takes as long as a fifth of the parsing, whatever the page.
_is_deep = etree.XPath("boolean(" + "/*" * 64 + ")")
_is_too_deep = etree.XPath("boolean(" + "/*" * (MAX_DEPTH + 1) + ")")
