"""One way to read the captures of any file that holds several."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

from w3lib.url import safe_url_string

from topkcrawler.crawl.archives import warc
from topkcrawler.crawl.archives.bundles import read_bundle
from topkcrawler.crawl.archives.captures import Capture, Place
from topkcrawler.crawl.archives.file_types import Format, format_of
from topkcrawler.crawl.archives.files import SavedFile
from topkcrawler.crawl.seeds.arguments import WHOLE, Shard

BUNDLES = (Format.MHTML, Format.HAR, Format.WEBARCHIVE)

# A larger file is a web-wide crawl's, which seldom holds two pages of one list.
_LARGEST_INDEXED = 256 * 1024 * 1024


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
