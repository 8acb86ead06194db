"""UTF-8 to an lxml tree."""

import re

from lxml import etree

from topkcrawler.errors import LimitError

Element = etree._Element

MAX_DEPTH = 2000

# Browsers read on after these, but libxml2 puts what follows outside the tree.
_DOCUMENT_END = re.compile(rb"</(?:body|html|BODY|HTML|Body|Html)\s*>")


def parse(utf8: bytes) -> Element:
    """The page's root. Raises LimitError for a page that nests too deeply."""
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    root: Element | None = etree.fromstring(_DOCUMENT_END.sub(b"", utf8), parser)
    if root is None:
        return etree.Element("html")
    if _too_deep(root):
        raise LimitError(
            "depth", f"The page nests elements more than {MAX_DEPTH:,} deep, which is the limit."
        )
    return root


_too_deep = etree.XPath("boolean(" + "/*" * (MAX_DEPTH + 1) + ")")
