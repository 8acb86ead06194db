"""A response as an archive holds it."""

import io
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from warcio.bufferedreaders import ChunkedDataReader

from topkcrawler.crawl.downloads.compression import Decoded, decode
from topkcrawler.crawl.downloads.failures import TOO_LARGE
from topkcrawler.crawl.responses import ends_as_html, is_html_type, timestamp
from topkcrawler.errors import LimitError, UnreadablePageError
from topkcrawler.page.decoding import MAX_PAGE_BYTES


class Place(NamedTuple):
    """Where a capture is. In a WARC file that is a byte offset, and in any other archive its number.

    `position` counts within a gzip member, which should hold one record but may hold all.
    """

    offset: int
    position: int = 0


@dataclass(frozen=True, slots=True)
class Capture:
    url: str
    content_type: str | None
    fetched_at: str | None
    payload: bytes
    status: int = 200
    chunked: bool = False
    encoding: str = ""
    truncated: bool = False
    """Whether the archive says that it holds only the start."""
    short: bool = False
    """Whether the body is shorter than its Content-Length, which may itself be wrong."""
    role: str = ""
    """What it is if it is no page of its own, such as "a part of a page"."""
    lacks_body: bool = False
    """Whether the server sent a body, which the archive does not hold."""

    @property
    def why_no_page(self) -> str | None:
        if self.role:
            return f"It is {self.role}."
        if self.status != 200:
            return f"It was captured with HTTP {self.status}."
        return None if is_html_type(self.content_type) else f"It is {self.content_type!r}, not HTML."

    def body(self) -> Decoded:
        """Raises LimitError for one that is too large."""
        if len(self.payload) > MAX_PAGE_BYTES:
            raise LimitError("size", TOO_LARGE)
        body: bytes = ChunkedDataReader(io.BytesIO(self.payload)).read() if self.chunked else self.payload
        # Some archivers store the decoded body, and keep the headers.
        whole = not self.short and (body == self.payload or self.payload.rstrip().endswith(b"\n0"))
        with suppress(UnreadablePageError):
            decoded = decode(body, self.encoding, MAX_PAGE_BYTES)
            if decoded.whole or not body.lstrip().startswith(b"<"):
                body, whole = decoded.data, whole and decoded.whole
        return Decoded(body, not self.truncated and (whole or ends_as_html(body)))


def capture_time(text: object) -> str | None:
    """An archive's ISO time as a record holds it."""
    try:
        return timestamp(datetime.fromisoformat(str(text)))
    except (ValueError, OverflowError):
        return None
