"""What the app's pages draw on, during a request."""

from dataclasses import dataclass
from pathlib import Path

from flask import current_app, request

from topkcrawler.library.aliases import Aliases
from topkcrawler.library.query import Query, QueryReader
from topkcrawler.library.store import Library
from topkcrawler.web.live import WebSearches


@dataclass(frozen=True, slots=True)
class Sources:
    library: Path
    aliases: Path | None
    reader: QueryReader
    web: WebSearches


def sources() -> Sources:
    found: Sources = current_app.extensions["topkcrawler"]
    return found


def open_library() -> Library:
    return Library.open_or_empty(sources().library)


def read_aliases() -> Aliases:
    return Aliases.read(sources().aliases)


def asked_query() -> Query | None:
    text = request.args.get("q", "").strip()
    return sources().reader.read(text) if text else None
