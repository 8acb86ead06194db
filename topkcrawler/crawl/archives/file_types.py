"""Tells what a saved file is: by its name where that says so, and otherwise by its first bytes."""

import re
from enum import Enum, auto

from topkcrawler.crawl.archives.files import SavedFile
from topkcrawler.crawl.downloads.compression import decode
from topkcrawler.errors import UnreadablePageError
from topkcrawler.textfiles import GZIP_MAGIC, marked_encoding


class Format(Enum):
    PAGE = auto()
    WARC = auto()
    MHTML = auto()
    HAR = auto()
    WEBARCHIVE = auto()
    ZIP = auto()


SUFFIXES = {
    **dict.fromkeys((".html", ".htm", ".xhtml"), Format.PAGE),
    ".warc": Format.WARC,
    **dict.fromkeys((".mhtml", ".mht"), Format.MHTML),
    ".har": Format.HAR,
    ".webarchive": Format.WEBARCHIVE,
    **dict.fromkeys((".zip", ".wacz"), Format.ZIP),
}

_SNIFFED_BYTES = 8192
_PROLOGUE = r"(?:\s|<\?xml[^>]*>|<!--.*?-->)*+"
_STARTS = {
    Format.WARC: r"WARC/[01]\.",
    Format.MHTML: r"(?:[\w-]+:[^\n]*\n(?:[ \t][^\n]*\n)*)*?Content-Type:\s*multipart/related",
    Format.HAR: r'\s*\{\s*"log"\s*:\s*\{',
    Format.WEBARCHIVE: r"(?:bplist00|<\?xml[^>]*>\s*<!DOCTYPE plist).*?WebMainResource",
    Format.PAGE: _PROLOGUE + r"<(?:!doctype\s+html|html|head|body)[\s>]",
}
# A page need not start with one of those, but lists of links and notes start with these too.
_OTHER_TAG = _PROLOGUE + r"<(?:!--|(?:title|meta|link|script|style|h1|div|p|br|table|article|main)[\s/>])"
_NOT_FOR_PAGES = (".txt", ".csv", ".tsv", ".md", ".xml", ".svg", ".css", ".js", ".vue", ".svelte")


def format_of(file: SavedFile) -> Format | None:
    """None for any other file, and for one that cannot be read."""
    name = file.path.name.lower().removesuffix(".gz")
    if "." in name and (named := SUFFIXES.get(name[name.rindex(".") :])):
        return named
    try:
        start = file.start(_SNIFFED_BYTES)
        if start.startswith(GZIP_MAGIC):
            start = decode(start, "gzip", _SNIFFED_BYTES, only_start=True).data
    except UnreadablePageError:
        return None
    text = (
        start.decode(marked_encoding(start) or "latin-1", "replace").replace("\r\n", "\n").replace("\r", "\n")
    )
    for format, pattern in _STARTS.items():
        if re.match(pattern, text, re.IGNORECASE | re.DOTALL):
            return format
    is_page = not name.endswith(_NOT_FOR_PAGES) and re.match(_OTHER_TAG, text, re.IGNORECASE | re.DOTALL)
    return Format.PAGE if is_page else None
