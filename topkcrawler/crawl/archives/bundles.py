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
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from topkcrawler.crawl.archives.captures import Capture, capture_time
from topkcrawler.crawl.archives.file_types import Format
from topkcrawler.crawl.archives.files import SavedFile
from topkcrawler.crawl.responses import timestamp
from topkcrawler.errors import LimitError, TopKError, UnreadablePageError
from topkcrawler.page.addresses import absolute_url, is_web_url, without_credentials
from topkcrawler.page.decoding import MAX_PAGE_BYTES

MAX_BUNDLE_BYTES = 256 * 1024 * 1024

_PART = "a part of a page"
_ATTACHMENT = re.compile(rb'"_file"\s*:\s*"([\w.-]+)"')
_TEXT_TYPE = re.compile(r"html|css|script|json")
_TRAILING_SPACE = re.compile(rb"(?<![ \t])[ \t]++(?=\r?\n)")
_STYLE_LINK = re.compile(rb"""<link\b[^<>]*\bhref=["'](cid:[^"']+)["'][^<>]*>""")

_Entry = Callable[[], Capture | None]
"""Reads one entry, so that a damaged one does not cost the others. It gives None for one to leave out."""


@lru_cache(maxsize=2)
def read_bundle(file: SavedFile, format: Format) -> list[Capture | None]:
    """All that it holds, with None for a damaged entry. Raises LimitError or UnreadablePageError."""
    name, reader = _READERS[format]
    data = file.read(MAX_BUNDLE_BYTES)
    try:
        entries = list(reader(data, file))
    except Exception as error:  # a value of any type may stand anywhere, and each parser has its own errors
        raise UnreadablePageError(f"It is no {name} file, or it is damaged.") from error
    captures: list[Capture | None] = []
    for read in entries:
        try:
            if capture := read():
                captures.append(_normalised(capture, file))
        except Exception:  # likewise
            captures.append(None)
    return captures


@lru_cache(maxsize=4)
def har_attachments(folder: Path, zip_path: Path | None) -> set[str]:
    """The names of the files in a folder that hold the bodies of its HAR files, as Playwright saves them."""
    files = SavedFile(zip_path).members() if zip_path else map(SavedFile, folder.glob("*.har"))
    names: set[str] = set()
    for file in files:
        if file.path.parent == folder and file.path.suffix == ".har":
            with suppress(TopKError):
                names.update(map(bytes.decode, _ATTACHMENT.findall(file.read(MAX_BUNDLE_BYTES))))
    return names


def _normalised(capture: Capture, file: SavedFile) -> Capture:
    content_type = capture.content_type and capture.content_type.encode(errors="replace").decode()
    return replace(capture, url=_web_address(capture.url) or file.url, content_type=content_type or None)


def _web_address(text: str) -> str | None:
    url = absolute_url("".join(text.split()), None)
    return without_credentials(url) if url and is_web_url(url) else None


def _mhtml(data: bytes, file: SavedFile) -> Iterator[_Entry]:
    if re.match(rb"[^\r\n]*\r(?![\r\n]*\n)", data):
        data = data.replace(b"\r", b"\r\n")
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
        lambda link: b"<style>%s</style>" % bodies.get(link[1].decode(errors="replace"), b""), _payload(main)
    )
    url = main["Content-Location"] or message["Snapshot-Content-Location"] or ""
    unclosed = any(isinstance(defect, CloseBoundaryNotFoundDefect) for defect in message.defects)
    yield partial(
        Capture, str(url), str(main["Content-Type"]), fetched_at, html, short=unclosed and main is parts[-1]
    )
    for part in parts:
        if part is not main and is_web_url(url := str(part["Content-Location"])):
            yield partial(Capture, url, part.get_content_type(), fetched_at, _payload(part), role=_PART)


def _payload(part: Message) -> bytes:
    payload = part.get_payload(decode=True)
    return payload if isinstance(payload, bytes) else b""


def _har(data: bytes, file: SavedFile) -> Iterator[_Entry]:
    room = MAX_BUNDLE_BYTES

    def body_of(content: Any) -> bytes:
        nonlocal room
        if "_file" not in content:
            text = content.get("text") or ""
            is_base64 = content.get("encoding") == "base64"
            return base64.b64decode(text + "==") if is_base64 else text.encode(errors="replace")
        attached = file.beside(content["_file"])
        if not (_TEXT_TYPE.search(content.get("mimeType") or "html") and attached.exists()):
            return b""
        if (room := room - attached.size) < 0:
            raise LimitError("size", "The HAR file's attachments are too large.")
        return attached.start(MAX_PAGE_BYTES + 1)

    log = json.loads(data.decode(json.detect_encoding(data), "replace"), strict=False)["log"]
    return (partial(_har_entry, entry, body_of) for entry in log["entries"])


def _har_entry(entry: Any, body_of: Callable[[Any], bytes]) -> Capture | None:
    request, response = entry["request"], entry.get("response") or {}
    if not is_web_url(request["url"]):
        return None
    content, status = response.get("content") or {}, int(response.get("status") or 0)
    payload = body_of(content)
    return Capture(
        url=request["url"],
        content_type=content.get("mimeType"),
        fetched_at=capture_time(entry.get("startedDateTime")),
        payload=payload,
        # For "not modified", a browser saves the page that it had.
        status=200 if status == 304 and payload else status,
        # Firefox saves only the first megabyte.
        short=len(payload) < (content.get("size") or 0),
        role=_har_role(entry),
        lacks_body=not payload and content.get("size") != 0,
    )


def _har_role(entry: Any) -> str:
    headers = {header["name"].lower(): header["value"] for header in entry["request"].get("headers") or ()}
    kinds = {entry.get("_resourceType"), headers.get("sec-fetch-dest")}
    return "" if kinds <= {None, "document", "other"} else _PART


def _webarchive(data: bytes, file: SavedFile) -> Iterator[_Entry]:
    archive = plistlib.loads(data)
    yield partial(_web_resource, archive["WebMainResource"], "")
    yield from (partial(_web_resource, resource, _PART) for resource in archive.get("WebSubresources", ()))


def _web_resource(resource: Any, role: str) -> Capture | None:
    content_type = resource.get("WebResourceMIMEType", "text/html")
    if charset := resource.get("WebResourceTextEncodingName"):
        content_type += f"; charset={charset}"
    url, payload = resource.get("WebResourceURL", ""), bytes(resource.get("WebResourceData", b""))
    return Capture(url, content_type, None, payload, role=role) if not role or is_web_url(url) else None


_READERS: dict[Format, tuple[str, Callable[[bytes, SavedFile], Iterator[_Entry]]]] = {
    Format.MHTML: ("MHTML", _mhtml),
    Format.HAR: ("HAR", _har),
    Format.WEBARCHIVE: (".webarchive", _webarchive),
}
