"""Reads browsers' archives, which can only be read whole: MHTML, HAR and Safari's .webarchive."""

import base64
import codecs
import email
import email.policy
import json
import plistlib
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from email.errors import CloseBoundaryNotFoundDefect
from email.message import Message
from email.utils import parsedate_to_datetime
from functools import lru_cache
from typing import Any

from topkcrawler.crawl.archives.captures import Capture, capture_time
from topkcrawler.crawl.archives.file_types import Format
from topkcrawler.crawl.archives.files import SavedFile
from topkcrawler.crawl.responses import timestamp
from topkcrawler.errors import UnreadablePageError
from topkcrawler.page.addresses import absolute_url, is_web_url, without_credentials

MAX_BUNDLE_BYTES = 256 * 1024 * 1024

_PART = "a part of a page"
_TRAILING_SPACE = re.compile(rb"(?<![ \t])[ \t]++(?=\r?\n)")
_STYLE_LINK = re.compile(rb"""<link\b[^<>]*\bhref=["'](cid:[^"']+)["'][^<>]*>""")


@lru_cache(maxsize=2)
def read_bundle(file: SavedFile, format: Format) -> list[Capture]:
    """All that it holds. Raises LimitError or UnreadablePageError."""
    name, reader = _READERS[format]
    data = file.read(MAX_BUNDLE_BYTES)
    try:
        return [_normalised(capture, file) for capture in reader(data)]
    except Exception as error:  # a value of any type may stand anywhere, and each parser has its own errors
        raise UnreadablePageError(f"It is no {name} file, or it is damaged.") from error


def _normalised(capture: Capture, file: SavedFile) -> Capture:
    content_type = capture.content_type and capture.content_type.encode(errors="replace").decode()
    return replace(capture, url=_web_address(capture.url) or file.url, content_type=content_type or None)


def _web_address(text: str) -> str | None:
    url = absolute_url("".join(text.split()), None)
    return without_credentials(url) if url and is_web_url(url) else None


def _mhtml(data: bytes) -> Iterator[Capture]:
    # MIME says to ignore it, but Python would then leave quoted-printable text undecoded.
    data = _TRAILING_SPACE.sub(b"", data.removeprefix(codecs.BOM_UTF8))
    message = email.message_from_bytes(data, policy=email.policy.default)
    parts: list[Message] = [part for part in message.walk() if not part.is_multipart()]
    pages = [part for part in parts if "html" in part.get_content_subtype()]
    start = message.get_param("start")
    main = next((part for part in pages if start and part["Content-ID"] == start), pages[0])
    fetched_at = None
    with suppress(ValueError, OverflowError):
        fetched_at = timestamp(parsedate_to_datetime(str(message["Date"])))
    bodies = {str(part["Content-Location"]): _payload(part) for part in parts}
    # Chromium moves each <style> into a part of its own.
    html = _STYLE_LINK.sub(
        lambda link: b"<style>%s</style>" % bodies.get(link[1].decode(), b""), _payload(main)
    )
    url = main["Content-Location"] or message["Snapshot-Content-Location"] or ""
    unclosed = any(isinstance(defect, CloseBoundaryNotFoundDefect) for defect in message.defects)
    yield Capture(str(url), str(main["Content-Type"]), fetched_at, html, short=unclosed and main is parts[-1])
    for part in parts:
        if part is not main and is_web_url(url := str(part["Content-Location"])):
            yield Capture(url, part.get_content_type(), fetched_at, _payload(part), role=_PART)


def _payload(part: Message) -> bytes:
    payload = part.get_payload(decode=True)
    return payload if isinstance(payload, bytes) else b""


def _har(data: bytes) -> Iterator[Capture]:
    for entry in json.loads(data)["log"]["entries"]:
        request, response = entry["request"], entry.get("response") or {}
        content, status = response.get("content") or {}, int(response.get("status") or 0)
        text = content.get("text") or ""
        is_base64 = content.get("encoding") == "base64"
        payload = base64.b64decode(text + "==") if is_base64 else text.encode(errors="replace")
        if is_web_url(request["url"]):
            yield Capture(
                url=request["url"],
                content_type=content.get("mimeType"),
                fetched_at=capture_time(entry.get("startedDateTime")),
                payload=payload,
                # For "not modified", a browser saves the page that it had.
                status=200 if status == 304 and payload else status,
                # Firefox saves only the first megabyte.
                short=len(payload) < (content.get("size") or 0),
                role=_har_role(entry) or ("saved in a file of its own" if "_file" in content else ""),
                lacks_body=not payload and content.get("size") != 0,
            )


def _har_role(entry: Any) -> str:
    headers = {header["name"].lower(): header["value"] for header in entry["request"].get("headers") or ()}
    kinds = {entry.get("_resourceType"), headers.get("sec-fetch-dest")}
    return "" if kinds <= {None, "document", "other"} else _PART


def _webarchive(data: bytes) -> Iterator[Capture]:
    archive = plistlib.loads(data)
    for place, resource in enumerate([archive["WebMainResource"], *archive.get("WebSubresources", ())]):
        content_type = resource.get("WebResourceMIMEType", "text/html")
        if charset := resource.get("WebResourceTextEncodingName"):
            content_type += f"; charset={charset}"
        url, payload = resource.get("WebResourceURL", ""), bytes(resource.get("WebResourceData", b""))
        if not place or is_web_url(url):
            yield Capture(url, content_type, None, payload, role=_PART if place else "")


_READERS: dict[Format, tuple[str, Callable[[bytes], Iterator[Capture]]]] = {
    Format.MHTML: ("MHTML", _mhtml),
    Format.HAR: ("HAR", _har),
    Format.WEBARCHIVE: (".webarchive", _webarchive),
}
