"""The pages to be clustered. Only their hashes stay in memory; the rest waits in a temporary file."""

import re
import tempfile
import zlib
from collections import defaultdict
from functools import cached_property
from typing import NamedTuple, Self

import msgspec
import numpy as np
from numpy.typing import NDArray

from topkcrawler.errors import UnreadablePageError
from topkcrawler.page import minhash
from topkcrawler.page.document import Page
from topkcrawler.templates.methods.path_matrix import PathMatrix
from topkcrawler.templates.pages.layout import Layout, layout_of
from topkcrawler.templates.pages.paths import Extents, PathIds, page_paths

_TAG = re.compile(rb"<[A-Za-z][^<>]*>")
_COPY_SIMILARITY = 0.9

_Span = tuple[int, int]
"""An offset and a size in the temporary file."""


class CollectedPage(NamedTuple):
    url: str
    title: str
    headline: int
    """A hash of its <title> and first <h1>."""
    paths: PathIds
    extents: Extents
    line_keys: NDArray[np.int64]
    layout: _Span
    html: _Span


class Collection:
    """A context manager. Add all pages first: they are then numbered in the order of their addresses."""

    def __init__(self) -> None:
        self._by_url: dict[str, CollectedPage] = {}
        self._spool = tempfile.TemporaryFile()  # noqa: SIM115 (closed by __exit__)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._spool.close()

    def __len__(self) -> int:
        return len(self._by_url)

    def add(self, url: str, page: Page) -> None:
        """Of pages with one address, the last is kept. Raises UnreadablePageError or LimitError."""
        if not _TAG.search(page.utf8):
            raise UnreadablePageError("It holds no HTML tag.")
        layout = layout_of(page.whole.blocks)
        title = " ".join((page.root.findtext(".//title") or "").split())[:200]
        heading = next((line.text for line in layout.lines if line.level == 1), "")
        self._by_url[url] = CollectedPage(
            url,
            title or heading[:200],
            hash((title, heading)),
            *page_paths(page.root),
            np.unique(np.fromiter((line.key for line in layout.lines), dtype=np.int64)),
            self._write(msgspec.msgpack.encode(layout)),
            self._write(page.utf8),
        )

    @cached_property
    def members(self) -> list[CollectedPage]:
        return [self._by_url[url] for url in sorted(self._by_url)]

    @cached_property
    def originals(self) -> list[int]:
        """For each page, the first that has its headline and nearly all its lines. That is often itself."""
        originals = list(range(len(self)))
        by_headline: defaultdict[int, list[int]] = defaultdict(list)
        for page, member in enumerate(self.members):
            by_headline[member.headline].append(page)
        for pages in (pages for pages in by_headline.values() if len(pages) > 1):
            texts = (self.members[page].line_keys for page in pages)
            for same in minhash.similar_groups(
                [minhash.signature_of_numbers(keys) for keys in texts], _COPY_SIMILARITY
            ):
                for index in same:
                    originals[pages[index]] = pages[same[0]]
        return originals

    def matrix(self) -> PathMatrix:
        paths = [member.paths for member in self.members]
        return PathMatrix(paths, self.originals, [member.extents for member in self.members])

    def layout(self, page: int) -> Layout:
        return msgspec.msgpack.decode(self._read(*self.members[page].layout), type=Layout)

    def page(self, page: int) -> Page:
        return Page(self._read(*self.members[page].html).decode("utf-8", "replace"))

    def _write(self, data: bytes) -> _Span:
        return self._spool.seek(0, 2), self._spool.write(zlib.compress(data, 1))

    def _read(self, offset: int, size: int) -> bytes:
        self._spool.seek(offset)
        return zlib.decompress(self._spool.read(size))
