"""Decompression that stops at a limit, however far the data would go on."""

import zlib

import brotli

from topkcrawler.errors import LimitError, UnreadablePageError
from topkcrawler.textfiles import GZIP_MAGIC

_GZIP_OR_ZLIB = zlib.MAX_WBITS | 32


def decompress(data: bytes, encoding: str, limit: int) -> bytes:
    """Undo gzip, deflate or br. Raises LimitError past the limit, UnreadablePageError for damaged data."""
    try:
        if encoding == "br":
            plain = bytes(brotli.Decompressor().process(data, output_buffer_limit=limit + 1))
        else:
            wrapped = data.startswith((GZIP_MAGIC, b"\x78"))
            inflater = zlib.decompressobj(_GZIP_OR_ZLIB if wrapped else -zlib.MAX_WBITS)
            plain = inflater.decompress(data, limit + 1)
            if len(plain) <= limit and not inflater.eof:
                raise zlib.error("it ends too early")
    except (zlib.error, brotli.error) as error:
        raise UnreadablePageError(f"The compressed data is damaged: {error}.") from error
    if len(plain) > limit:
        raise LimitError("size", f"Decompressed, it is larger than the limit of {limit >> 20} MB.")
    return plain
