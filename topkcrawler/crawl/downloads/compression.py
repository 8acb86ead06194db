"""Decompression that stops at a limit, and tells data that is whole from data that breaks off."""

import sys
import zlib
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import brotli

from topkcrawler.errors import LimitError, UnreadablePageError
from topkcrawler.textfiles import GZIP_MAGIC

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

ENCODINGS = frozenset({"gzip", "x-gzip", "deflate", "br", "zstd"})

_ZLIB_START = b"\x78"
_ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"
_PIECE = 16 * 1024


class Decoded(NamedTuple):
    data: bytes
    whole: bool


def decode(data: bytes, encodings: str, limit: int, *, only_start: bool = False) -> Decoded:
    """Undo what a Content-Encoding header names, as far as the data goes.

    Raises UnreadablePageError for data that is not compressed in that way, and LimitError past the limit,
    unless `only_start` asks for no more than that.
    """
    whole = True
    for encoding in reversed(encodings.lower().replace(",", " ").split()):
        if encoding in ENCODINGS and data:
            data, is_whole = _decompress(data, encoding, limit)
            whole &= is_whole
            if len(data) > limit and not only_start:
                del data  # or the error's traceback keeps it in memory
                raise LimitError("size", f"Decompressed, it is larger than the limit of {limit >> 20} MB.")
    return Decoded(data, whole)


def _decompress(data: bytes, encoding: str, limit: int) -> Decoded:
    """Decompress until the output exceeds the limit."""
    plain = bytearray()
    try:
        for piece in _pieces(data, encoding, lambda: limit + 1 - len(plain)):
            plain.extend(piece)
            if len(plain) > limit:
                break
    except (EOFError, zlib.error, brotli.error, zstd.ZstdError) as error:
        if not (plain or isinstance(error, EOFError)):
            raise UnreadablePageError(f"The {encoding} data is damaged.") from error
        return Decoded(bytes(plain), False)
    return Decoded(bytes(plain), True)


def gunzip(data: bytes, limit: int) -> bytes:
    """Raises LimitError past the limit, and UnreadablePageError unless the data is whole."""
    plain, whole = decode(data, "gzip", limit)
    if not whole:
        raise UnreadablePageError("The gzip data is damaged or cut short.")
    return plain


def _pieces(data: bytes, encoding: str, room: Callable[[], int]) -> Iterator[bytes]:
    """Raises EOFError where the data ends too soon. What follows its proper end is ignored."""
    if encoding == "br":
        yield from _brotli_pieces(data, room)
        return
    magic = _ZSTD_MAGIC if encoding == "zstd" else GZIP_MAGIC
    at = 0
    while at == 0 or data.startswith(magic, at):
        stream = _stream(data, encoding)
        while not stream.eof:
            if at >= len(data):
                raise EOFError
            piece = data[at : at + _PIECE]
            at += len(piece)
            yield stream.decompress(piece, room())
        at -= len(stream.unused_data)


def _stream(data: bytes, encoding: str) -> Any:
    if encoding == "zstd":
        return zstd.ZstdDecompressor()
    if encoding != "deflate" or data.startswith(GZIP_MAGIC):
        return zlib.decompressobj(zlib.MAX_WBITS | 16)
    return zlib.decompressobj(zlib.MAX_WBITS if data.startswith(_ZLIB_START) else -zlib.MAX_WBITS)


def _brotli_pieces(data: bytes, room: Callable[[], int]) -> Iterator[bytes]:
    stream = brotli.Decompressor()
    yield stream.process(data, output_buffer_limit=room())
    while not stream.is_finished():
        if not (piece := stream.process(b"", output_buffer_limit=room())):
            raise EOFError
        yield piece
