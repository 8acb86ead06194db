"""The pages of saved sources: files, folders, zip files and archives."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import chain, count
from pathlib import Path
from typing import NamedTuple

from w3lib.url import safe_url_string

from topkcrawler.crawl.archives import warc
from topkcrawler.crawl.archives.bundles import har_attachments, read_bundle
from topkcrawler.crawl.archives.captures import Capture, Place
from topkcrawler.crawl.archives.file_types import Format, format_of
from topkcrawler.crawl.archives.files import SavedFile, files_in
from topkcrawler.crawl.downloads.compression import Decoded
from topkcrawler.crawl.page_results import Failed, PageEnded, Skip
from topkcrawler.crawl.seeds.arguments import WHOLE, Shard
from topkcrawler.errors import LimitError, TopKError
from topkcrawler.page.addresses import page_of_folder

BUNDLES = (Format.MHTML, Format.HAR, Format.WEBARCHIVE)

# A larger file is a web-wide crawl's, which seldom holds two pages of one list.
_LARGEST_INDEXED = 256 * 1024 * 1024

_NAMED_BY_HASH = re.compile(r"[0-9a-f]{40,64}")
_NO_BODY = "The archive holds its address without its body. Save it again, with the content."


def captures_in(file: SavedFile, shard: Shard = WHOLE) -> Iterator[tuple[Place, Capture | None]]:
    """With None for each damaged stretch. Only a WARC file is cut into shards. Raises TopKError."""
    if (format := format_of(file)) in BUNDLES:
        yield from ((Place(number), capture) for number, capture in enumerate(read_bundle(file, format)))
    else:
        yield from warc.read_captures(file, shard)


def capture_at(file: SavedFile, place: Place) -> Capture | None:
    """None if the file has changed since it gave that place. Raises TopKError."""
    if (format := format_of(file)) in BUNDLES:
        return next(iter(read_bundle(file, format)[place.offset :]), None)
    return warc.read_capture(file, place)


def capture_of(file: SavedFile, url: str) -> Capture | None:
    """The file's successful response for an address. Raises TopKError."""
    if not file.exists() or file.size > _LARGEST_INDEXED:
        return None
    place = _places_in(file, file.version).get(url)
    return capture_at(file, place) if place else None


@lru_cache(maxsize=4)
def _places_in(file: SavedFile, version: object) -> dict[str, Place]:
    """It takes a pass over the file, so it is made only when a page asks."""
    places = {}
    for place, capture in captures_in(file):
        with suppress(ValueError):
            if capture and capture.status == 200 and capture.payload:
                places[safe_url_string(capture.url)] = place
    return places


class SavedEntry(NamedTuple):
    """A page that is not read yet: a file, or a capture in one. Or something that is no page to read."""

    file: SavedFile
    place: Place | None = None
    capture: Capture | None = None
    problem: PageEnded | None = None
    """Why the file, or a stretch of it, cannot be read."""
    why_no_page: str | None = None
    """Why it is passed over."""

    @property
    def url(self) -> str:
        return self.capture.url if self.capture else self.file.url

    def body(self) -> Decoded:
        """Raises LimitError or UnreadablePageError."""
        return self.capture.body() if self.capture else Decoded(self.file.read(), True)


def saved_entries(sources: Iterable[Path], shard: Shard = WHOLE) -> Iterator[SavedEntry]:
    """The shard's part of the sources: a stretch of each WARC file, and every n-th of the other files."""
    pages, others = count(), count()
    for entry, format in chain.from_iterable(map(saved_files, sources)):
        if format is Format.WARC or shard.takes(next(pages if format else others)):
            yield from [entry] if format in (None, Format.PAGE) else archive_entries(entry.file, shard)


def saved_files(source: Path) -> Iterator[tuple[SavedEntry, Format | None]]:
    """Each file of a source, and its format if it is to be read. A file named by itself always is."""
    is_folder = source.is_dir()
    for file in files_in(source) if is_folder else [SavedFile(source)]:
        format = format_of(file) if is_folder else format_of(file) or Format.PAGE
        if format is not Format.ZIP:
            yield _classify_file(file, format, source)
            continue
        try:
            members = file.members()
        except TopKError as error:
            yield SavedEntry(file, problem=Skip("damaged", str(error))), None
            continue
        for member in members:
            inner = format_of(member)
            # The rest of a WACZ file is its index.
            if inner is Format.WARC or file.path.suffix.lower() != ".wacz":
                yield _classify_file(member, inner, source)


def _classify_file(file: SavedFile, format: Format | None, source: Path) -> tuple[SavedEntry, Format | None]:
    if format is None:
        return SavedEntry(file, why_no_page="It is no saved page or archive."), None
    if format is Format.ZIP:
        return SavedEntry(file, why_no_page="It is a zip file within a zip file."), None
    if format is Format.PAGE and (page := _page_that_holds(file, source)):
        return SavedEntry(file, why_no_page=f"It is a frame of {page.name}."), None
    is_named_by_hash = file.path != source and _NAMED_BY_HASH.fullmatch(file.path.stem)
    if is_named_by_hash and file.path.name in har_attachments(file.path.parent, file.zip_path):
        return SavedEntry(file, why_no_page="It is a body of the HAR file beside it."), None
    return SavedEntry(file), format


def _page_that_holds(file: SavedFile, source: Path) -> Path | None:
    """The page in whose folder of parts a file lies, if the source has that page."""
    for folder in file.path.parents[: max(len(file.path.parts) - len(source.parts) - 1, 0)]:
        if name := page_of_folder(folder.name):
            for suffix in (".html", ".htm", ".xhtml"):
                if SavedFile(page := folder.with_name(name + suffix), file.zip_path).exists():
                    return page
    return None


def archive_entries(file: SavedFile, shard: Shard) -> Iterator[SavedEntry]:
    """The entries of a file that holds several pages."""
    has_pages = False
    try:
        for place, capture in captures_in(file, shard):
            yield (entry := _entry_at(file, place, capture))
            has_pages = has_pages or not entry.why_no_page
    except TopKError as error:
        cause = "size" if isinstance(error, LimitError) else "damaged"
        yield SavedEntry(file, problem=Skip(cause, str(error)))
        return
    if not has_pages and shard == WHOLE:
        yield SavedEntry(file, problem=Skip("no_pages", "The archive holds no HTML page with status 200."))


def _entry_at(file: SavedFile, place: Place, capture: Capture | None) -> SavedEntry:
    if capture is None:
        is_bundle = format_of(file) in BUNDLES
        part = f"Entry {place.offset + 1:,}" if is_bundle else f"The WARC record at byte {place.offset:,}"
        return SavedEntry(file, problem=Skip("damaged", f"{part} is damaged."))
    if capture.lacks_body and not capture.why_no_page:
        return SavedEntry(file, place, capture, problem=Failed("not saved", _NO_BODY, status=capture.status))
    return SavedEntry(file, place, capture, why_no_page=capture.why_no_page)
