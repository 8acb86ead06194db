"""Bytes to text, as a browser would read them."""

import codecs
import re
from collections.abc import Iterator
from itertools import islice

from w3lib.encoding import resolve_encoding

from topkcrawler.errors import LimitError, UnreadablePageError
from topkcrawler.textfiles import GZIP_MAGIC, WINDOWS_FALLBACK, marked_encoding

MAX_PAGE_BYTES = 16 * 1024 * 1024

# The HTML standard's prescan: comments and the attributes of other tags are stepped over.
_ATTRIBUTE = rb"""([^\s/>][^\s/>=]*+)(?:\s*+=\s*+(?:"([^"]*+)(?:"|\Z)|'([^']*+)(?:'|\Z)|([^\s>]*+)))?+"""
_PRESCAN = re.compile(
    rb"<!(?=--).*?(?:-->|\Z)|<(?:(?P<meta>meta)(?=[\s/])|/?[a-z][^\s>]*+)(?P<attributes>(?:[\s/]*+%s)*+)[\s/]*+"
    rb"(?P<closed>>)?|<[!/?][^>]*+" % _ATTRIBUTE,
    re.IGNORECASE | re.DOTALL,
)
_CONTENT_CHARSET = re.compile(r"""charset\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s;"'][^\s;]*))""", re.IGNORECASE)
_XML_ENCODING = re.compile(rb"""\s*<\?xml\s[^>]{0,100}?encoding\s*=\s*["']([\w.:-]+)["']""")
_LABEL = re.compile(r"[\w.:-]+", re.ASCII)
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
_AS_A_BROWSER = "topkcrawler.browser"
_TWO_BYTE_ENCODINGS = ("euc_", "iso2022_jp", "cp932", "cp949", "big5", "gb")
_EUC_THREE_BYTES = 0x8F
_KANA = re.compile("[ぁ-ヶ]")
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
    return body.decode(encoding, _AS_A_BROWSER).encode("utf-8", "replace")


def _as_a_browser(error: UnicodeError) -> tuple[str, int]:
    """Reads the characters that vendors added to a two-byte encoding, such as EUC-JP's ①.

    Python's own handler drops only the first byte of a pair that it lacks, which garbles all that follows.
    """
    if not isinstance(error, UnicodeDecodeError):
        raise error
    at, encoding = error.start, error.encoding
    pair = error.object[at : at + 2]
    if encoding == "gb18030" and pair.startswith(b"\x80"):
        return "€", at + 1
    is_pair = len(pair) == 2 and (
        min(pair) > 0x80 or (encoding.startswith("iso2022") and error.end == at + 2)
    )
    if not (is_pair and encoding.startswith(_TWO_BYTE_ENCODINGS)):
        return "\ufffd", error.end
    if encoding == "euc_jp" and pair[0] == _EUC_THREE_BYTES:
        return "\ufffd", at + 3
    try:
        if encoding in ("euc_jp", "iso2022_jp"):
            return _as_shift_jis(pair).decode("cp932"), at + 2
        return pair.decode("cp950" if encoding.startswith("big5") else encoding), at + 2
    except ValueError:
        return "\ufffd", at + 2


def _as_shift_jis(pair: bytes) -> bytes:
    """The same row and cell of JIS X 0208, for which Python has the vendors' characters only in this form."""
    row, cell = ((byte & 0x7F) - 0x21 for byte in pair)
    if not (0 <= row < 94 and 0 <= cell < 94):
        raise ValueError(pair)
    lead, trail = divmod(row * 94 + cell, 188)
    return bytes([lead + (0x81 if lead < 0x1F else 0xC1), trail + (0x40 if trail < 0x3F else 0x41)])


codecs.register_error(_AS_A_BROWSER, _as_a_browser)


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
    labels += islice(_meta_charsets(body[:_DECLARATION_REACH]), 8)
    if declaration := _XML_ENCODING.match(body):
        labels.append(declaration[1].decode())
    return next(filter(None, map(_legacy_encoding, labels)), None)


def _meta_charsets(start: bytes) -> Iterator[str]:
    for tag in _PRESCAN.finditer(start):
        if tag["meta"] and tag["closed"]:
            # Of two attributes with one name, the first counts.
            found = reversed(re.findall(_ATTRIBUTE, tag["attributes"]))
            values = {name.lower(): b"".join(value).decode("latin-1") for name, *value in found}
            label = values.get(b"charset")
            if label is None and values.get(b"http-equiv", "").lower() == "content-type":
                named = _CONTENT_CHARSET.search(values.get(b"content", ""))
                label = named and "".join(named.groups(""))
            if label and _LABEL.fullmatch(label := label.strip()):
                yield label


def _legacy_encoding(label: str) -> str | None:
    label = label.lower().removeprefix("x-")
    encoding = resolve_encoding(_LABELS.get(label, label))
    if encoding is None or encoding.startswith("utf") or "escape" in encoding:
        return None
    if encoding == "gbk":
        return "gb18030"  # its superset, as which browsers read it
    try:
        return encoding if b"<p>\xff".decode(encoding, "replace").startswith("<p>") else None
    except (LookupError, UnicodeError):  # a Python codec that is no character set, such as "zlib"
        return None


def _guessed(sample: bytes) -> str | None:
    """The encoding of a page that names none. None where its bytes look like accents among Latin letters."""
    if 3 * len(_ACCENT.findall(sample)) > len(sample.translate(None, _ASCII)):
        return None
    from charset_normalizer import from_bytes

    words = b" ".join(_FOREIGN_WORD.findall(sample)[:2000])
    # The guesser would rule EUC-JP out for a single ①.
    japanese = words.decode("euc_jp", _AS_A_BROWSER)
    if "\ufffd" not in japanese and 4 * len(_KANA.findall(japanese)) > len(japanese):
        return "euc_jp"
    best = from_bytes(words, cp_isolation=_GUESSABLE).best()
    return best.encoding if best else None
