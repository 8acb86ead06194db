"""Bytes to text, as a browser would read them."""

import codecs
import re

from w3lib.encoding import http_content_type_encoding, resolve_encoding

from topkcrawler.errors import LimitError, UnreadablePageError
from topkcrawler.textfiles import WINDOWS_FALLBACK, marked_encoding

MAX_PAGE_BYTES = 16 * 1024 * 1024

_META_CHARSET = re.compile(
    rb"""<!--.*?(?:-->|\Z)|<(?:meta\s[^<>]{0,300}?charset|\?xml\s[^<>]{0,100}?encoding)\s*=\s*["']?\s*([\w.:-]+)""",
    re.IGNORECASE | re.DOTALL,
)
_DECLARATION_REACH = 32 * 1024
_PIECE = 16 * 1024
_BINARY_BYTE = re.compile(rb"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_BINARY_STARTS = (b"%PDF-", b"\x89PNG", b"GIF8", b"\xff\xd8\xff", b"PK\x03\x04", b"\x1f\x8b")


def as_utf8(html: str | bytes, content_type: str | None = None) -> bytes:
    """The page in UTF-8, which is what the sniffer and the parser read.

    Raises LimitError for a page over the size limit, and UnreadablePageError for an empty or binary one.
    """
    body = html.encode("utf-8", "replace") if isinstance(html, str) else html
    if len(body) > MAX_PAGE_BYTES:
        raise LimitError("size", f"The page is larger than the limit of {MAX_PAGE_BYTES >> 20} MB.")
    if isinstance(html, bytes):
        body = _transcoded(body, content_type)
    start = body[:1024]
    if not start.strip() and not body.strip():
        raise UnreadablePageError("The page is empty.")
    if start.startswith(_BINARY_STARTS) or len(_BINARY_BYTE.findall(start)) > len(start) / 16:
        raise UnreadablePageError("The file is binary, not a web page.")
    return body.removeprefix(b"\xef\xbb\xbf")


def _transcoded(body: bytes, content_type: str | None) -> bytes:
    if body.startswith(_BINARY_STARTS):
        return body
    marked = marked_encoding(body[:64])
    if marked and marked != "utf-8-sig":
        return body.decode(marked, "replace").encode("utf-8", "replace")
    declared = "utf-8" if marked else http_content_type_encoding(content_type) or _declared_in(body)
    if declared and declared.startswith(("iso2022", "hz")):
        return body.decode(declared, "replace").encode()
    # Text in another encoding is almost never valid UTF-8, while a page that was saved again as UTF-8
    # keeps its old declaration. So valid UTF-8 wins over what is declared.
    if body.isascii():
        return body
    try:
        _check_utf8(body)
    except UnicodeDecodeError:
        if declared is None or declared.startswith("utf"):
            return body.decode("utf-8", WINDOWS_FALLBACK).encode()
        return body.decode(declared, "replace").encode("utf-8", "replace")
    return body


def _check_utf8(body: bytes) -> None:
    """Piece by piece takes half the time, since most pieces are plain ASCII."""
    view, at = memoryview(body), 0
    while at < len(body):
        at += codecs.utf_8_decode(view[at : at + _PIECE], "strict", at + _PIECE >= len(body))[1]


def _declared_in(body: bytes) -> str | None:
    for match in _META_CHARSET.finditer(body, 0, _DECLARATION_REACH):
        if match[1] and (encoding := resolve_encoding(match[1].decode())):
            try:
                b"<".decode(encoding, "replace")
            except (LookupError, UnicodeError):  # a Python codec that is no character set, such as "zlib"
                continue
            return encoding
    return None
