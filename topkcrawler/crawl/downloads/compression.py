"""Decompression that stops at a limit, however far the data would go on."""

import gzip
import io
import zlib

import brotli

from topkcrawler.errors import LimitError, UnreadablePageError
from topkcrawler.textfiles import GZIP_MAGIC

_ZLIB_START = b"\x78"


def decompress(data: bytes, encoding: str, limit: int) -> bytes:
    """Undo gzip, deflate or br. Raises LimitError past the limit, UnreadablePageError for damaged data."""
    try:
        if encoding == "br":
            plain = bytes(brotli.Decompressor().process(data, output_buffer_limit=limit + 1))
        elif encoding == "deflate" and not data.startswith(GZIP_MAGIC):
            window = zlib.MAX_WBITS if data.startswith(_ZLIB_START) else -zlib.MAX_WBITS
            plain = zlib.decompressobj(window).decompress(data, limit + 1)
        else:
            plain = gzip.GzipFile(fileobj=io.BytesIO(data)).read(limit + 1)
    except (gzip.BadGzipFile, EOFError, zlib.error, brotli.error) as error:
        raise UnreadablePageError(f"The compressed data is damaged: {error}.") from error
    if len(plain) > limit:
        raise LimitError("size", f"Decompressed, it is larger than the limit of {limit >> 20} MB.")
    return plain
