"""Text as a reader sees it."""

import re
import unicodedata

# Soft hyphens, zero-width and direction marks, icon-font glyphs and control characters. The joiners
# U+200C and U+200D stay: they shape Persian, Indic scripts and emoji.
_UNSEEN = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff\ue000-\uf8ff]"
    "|(?<![^\x00-\u05ff])[\u200c\u200d]+"
)
_SEGMENT_END = re.compile(" [-–—|] ")
_WORD = re.compile(r"\w+")
_ONLY_WORDS = re.sub(rb"\W", b" ", bytes(range(256)).lower())


def visible_text(text: str) -> str:
    """The text with white space collapsed, accents composed, and no characters that draw nothing."""
    text = text.strip() if text.isascii() else unicodedata.normalize("NFC", text.strip())
    # No white space but the plain space is printable, so most text needs no splitting.
    if text.isprintable() and "  " not in text:
        return text
    text = " ".join(text.split())
    return text if text.isprintable() else " ".join(_UNSEEN.sub("", text).split())


def words(text: str) -> list[str]:
    """The text's words, in lower case."""
    if text.isascii():  # This is twice as fast.
        return text.encode().translate(_ONLY_WORDS).decode().split()
    return _WORD.findall(text.casefold())


def longest_segment(title: str) -> str:
    """A title without the site's name or the like, which a dash or a bar sets off."""
    return max(_SEGMENT_END.split(title), key=len)


def clipped(text: str, length: int) -> str:
    """The text, or as much of it as fits that length with an ellipsis."""
    return text if len(text) <= length else text[: length - 1].rstrip() + "…"
