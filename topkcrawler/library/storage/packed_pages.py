"""Pages as the library stores them."""

import sys
from collections.abc import Sequence

import msgspec

from topkcrawler.page.addresses import without_credentials
from topkcrawler.page.document import Page

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_Copies = list[tuple[str | None, bytes]]


def pack(pages: Sequence[Page]) -> bytes:
    """The pages' addresses and markup, as compressed MessagePack."""
    copies = [(page.url and without_credentials(page.url), page.utf8) for page in pages]
    return zstd.compress(msgspec.msgpack.encode(copies))


def unpack(packed: bytes) -> list[Page]:
    copies = msgspec.msgpack.decode(zstd.decompress(packed), type=_Copies)
    return [Page(html.decode(errors="replace"), url) for url, html in copies]
