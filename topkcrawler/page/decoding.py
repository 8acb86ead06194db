"""Bytes to text, as a browser would read them."""

import codecs
import re

from w3lib.encoding import resolve_encoding

from topkcrawler.errors import LimitError, UnreadablePageError
from topkcrawler.textfiles import GZIP_MAGIC, WINDOWS_FALLBACK, marked_encoding

MAX_PAGE_BYTES = 16 * 1024 * 1024

_META_CHARSET = re.compile(
    rb"""<!--.*?(?:-->|\Z)|<(?:meta\s[^<>]{0,300}?charset|\?xml\s[^<>]{0,100}?encoding)\s*=\s*["']?\s*([\w.:-]+)""",
    re.IGNORECASE | re.DOTALL,
)
_HEADER_CHARSET = re.compile(r"""charset\s*=\s*["']?\s*([\w.:-]+)""", re.IGNORECASE)
# Labels that browsers know and Python does not.
_LABELS = {
    "windows-31j": "cp932",
    "windows-874": "cp874",
    "windows-949": "cp949",
    "tis-620": "cp874",
    "iso-8859-8-i": "iso-8859-8",
    "koi8-ru": "koi8-u",
    "koi8": "koi8-r",
}
# The legacy encodings of scripts other than Latin, which their bytes can tell apart.
_GUESSABLE = "cp932 euc_jp gb18030 big5 cp949 cp1251 koi8_r cp1253 cp1255 cp1256 cp874".split()  # noqa: SIM905
_FOREIGN_WORD = re.compile(rb"[\x80-\xff][\x40-\x7e\x80-\xff]*")
_ACCENT = re.compile(rb"[A-Za-z0-9][\x80-\xff]|[\x80-\xff][A-Za-z0-9]{2}|[\x00-\x3f][\x80-\xff][\x00-\x3f]")
_ASCII = bytes(range(128))
_SAMPLE = 512 * 1024
_DECLARATION_REACH = 32 * 1024
_PIECE = 16 * 1024
_BINARY_BYTE = re.compile(rb"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_BINARY_STARTS = (b"%PDF-", b"\x89PNG", b"GIF8", b"\xff\xd8\xff", b"PK\x03\x04", GZIP_MAGIC)


def as_utf8(html: str | bytes, content_type: str | None = None) -> bytes:
    """The page in UTF-8, which is what the sniffer and the parser read.

    Raises LimitError for a page over the size limit, and UnreadablePageError for an empty or binary one.
    """
    body = html.encode("utf-8", "replace") if isinstance(html, str) else html
    if len(body) > MAX_PAGE_BYTES:
        raise LimitError("size", f"The page is larger than the limit of {MAX_PAGE_BYTES >> 20} MB.")
    if isinstance(html, bytes):
        body = _transcoded(body, content_type)
    body = body.removeprefix(codecs.BOM_UTF8)
    start = body[:1024].rstrip(b"\0")
    is_markup = start.lstrip(b"\0 \t\r\n").startswith(b"<")
    if start.startswith(_BINARY_STARTS) or (
        not is_markup and len(_BINARY_BYTE.findall(start)) > len(start) / 16
    ):
        raise UnreadablePageError("The file is binary, not a web page.")
    if b"\0" in body:
        body = body.replace(b"\0", b"")
    if not body or body.isspace():
        raise UnreadablePageError("The page is empty.")
    return body


def _transcoded(body: bytes, content_type: str | None) -> bytes:
    if body.startswith(_BINARY_STARTS):
        return body
    marked = marked_encoding(body[:64])
    if marked and marked != "utf-8-sig":
        return _recoded(body, marked)
    # Text in another encoding is almost never valid UTF-8, while a page that was saved again as UTF-8
    # keeps its old declaration. So valid UTF-8 wins over what is declared.
    if body.isascii():
        # ISO-2022-JP is made of ASCII and escapes.
        encoding = _declared(body, content_type) if b"\x1b" in body else None
        return _recoded(body, encoding) if encoding else body
    if _is_utf8(body):
        return body
    is_legacy = not marked and not _is_mostly_utf8(body[:_SAMPLE])
    if is_legacy and (encoding := _declared(body, content_type) or _guessed(body[:_SAMPLE])):
        return _recoded(body, encoding)
    return body.decode("utf-8", WINDOWS_FALLBACK).encode()


def _recoded(body: bytes, encoding: str) -> bytes:
    return body.decode(encoding, "replace").encode("utf-8", "replace")


def _is_utf8(body: bytes) -> bool:
    """Piece by piece takes half the time, since most pieces are plain ASCII."""
    view, at = memoryview(body), 0
    try:
        while at < len(body):
            at += codecs.utf_8_decode(view[at : at + _PIECE], "strict", at + _PIECE >= len(body))[1]
    except UnicodeDecodeError:
        return False
    return True


def _is_mostly_utf8(sample: bytes) -> bool:
    """As a page is that was cut off in a character, or has a line pasted in from another encoding."""
    valid = sample.decode("utf-8", "ignore").encode()
    return len(valid.translate(None, _ASCII)) > 5 * (len(sample) - len(valid))


def _declared(body: bytes, content_type: str | None) -> str | None:
    """The first legacy encoding that the header or the markup names. The bytes have ruled out Unicode."""
    labels = _HEADER_CHARSET.findall(content_type or "")
    labels += [label.decode() for label in _META_CHARSET.findall(body, 0, _DECLARATION_REACH) if label][:8]
    return next(filter(None, map(_legacy_encoding, labels)), None)


def _legacy_encoding(label: str) -> str | None:
    label = label.lower().removeprefix("x-")
    encoding = resolve_encoding(_LABELS.get(label, label))
    if encoding is None or encoding.startswith("utf") or "escape" in encoding:
        return None
    try:
        return encoding if b"<p>\xff".decode(encoding, "replace").startswith("<p>") else None
    except (LookupError, UnicodeError):  # a Python codec that is no character set, such as "zlib"
        return None


def _guessed(sample: bytes) -> str | None:
    """The encoding of a page that names none. None where its bytes look like accents among Latin letters."""
    if 3 * len(_ACCENT.findall(sample)) > len(sample.translate(None, _ASCII)):
        return None
    from charset_normalizer import from_bytes

    best = from_bytes(b" ".join(_FOREIGN_WORD.findall(sample)[:2000]), cp_isolation=_GUESSABLE).best()
    return best.encoding if best else None
