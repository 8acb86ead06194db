"""Where the library's crawls started, so that `refresh --discover` can crawl from there again."""

from collections.abc import Iterable
from dataclasses import dataclass

import msgspec

from topkcrawler.library.store import Library


@dataclass(frozen=True, slots=True)
class SeedOptions:
    """The arguments and attributes of the spider that last crawled from a seed."""

    depth: int
    max_pages: int
    allow: tuple[str, ...] = ()
    deny: tuple[str, ...] = ()
    item_css: str | None = None
    render: bool = False


def store_seeds(library: Library, urls: Iterable[str], options: SeedOptions) -> None:
    text = msgspec.json.encode(options).decode()
    with library.writing() as connection:
        connection.executemany("INSERT OR REPLACE INTO seeds VALUES (?, ?)", ((url, text) for url in urls))


def stored_seeds(library: Library) -> dict[str, SeedOptions]:
    """By address, the one that was crawled last at the end."""
    rows = library.select("SELECT url, options FROM seeds ORDER BY rowid")
    return {url: msgspec.json.decode(options, type=SeedOptions) for url, options in rows}
