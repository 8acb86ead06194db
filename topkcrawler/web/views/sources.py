"""What the app's pages draw on, during a request."""

from dataclasses import dataclass, field
from pathlib import Path

from flask import current_app, request
from scrapy.settings import BaseSettings

from topkcrawler.library.aliases import Aliases, aliases_of
from topkcrawler.library.query import Query, QueryReader
from topkcrawler.library.store import Library
from topkcrawler.library.voting.voters import Selection
from topkcrawler.tracking.background import Jobs


@dataclass(frozen=True, slots=True)
class Sources:
    library: Path
    aliases: Path | None
    reader: QueryReader
    settings: BaseSettings
    jobs: Jobs = field(default_factory=Jobs)


def sources() -> Sources:
    found: Sources = current_app.extensions["topkcrawler"]
    return found


def open_library() -> Library:
    return Library.open_or_empty(sources().library)


def read_aliases(library: Library) -> Aliases:
    return aliases_of(library, sources().aliases)


def asked(argument: str) -> str:
    return request.args.get(argument, "").strip()


def asked_query(argument: str = "q") -> Query | None:
    return sources().reader.read(asked(argument)) if asked(argument) else None


def asked_selection(argument: str) -> Selection:
    added, removed = (tuple(filter(None, request.args.getlist(name))) for name in ("with", "without"))
    return Selection(asked_query(argument), added, removed)
