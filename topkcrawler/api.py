"""`topkcrawler.Library`: the library's commands for Python programs. docs/api.md describes it."""

import warnings
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from datetime import date
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any, Self

from topkcrawler.errors import InputError
from topkcrawler.items import TopKList
from topkcrawler.library import store
from topkcrawler.library.answers import Answers
from topkcrawler.library.brands.find_gaps import gaps
from topkcrawler.library.brands.market import Market
from topkcrawler.library.brands.trend_points import trend
from topkcrawler.library.records import as_record, end_of_day, timestamp
from topkcrawler.library.search.query_reader import QueryReader
from topkcrawler.library.search.results import DEFAULT_LIMIT

Rows = list[dict[str, Any]]
File = str | PathLike[str] | None
Day = str | date | None
Texts = str | Iterable[str]


class Library:
    """A library file. Each question takes its command's words and flags, and returns its `--json` rows.

    `add` makes the file if it is missing; a question then raises InputError. Use it from one thread.
    """

    def __init__(self, path: str | PathLike[str], *, models: File = None) -> None:
        self._path, self._models = Path(path).expanduser().absolute(), _path(models)
        self._opened = store.Library.open(self._path, create=False) if self._path.exists() else None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        if self._opened:
            self._opened.close()
        self._opened = None

    def add(
        self, records: Iterable[TopKList | Mapping[str, Any]] | TopKList | Mapping[str, Any]
    ) -> dict[str, int]:
        """Store records, or their dicts, and count those that were `new`, `changed` and `known`."""
        given = [records] if isinstance(records, TopKList | Mapping) else records
        counts = self._store(create=True).add(map(as_record, given))
        return {"new": counts["new"], "changed": counts["changed"], "known": counts["known"]}

    def search(self, query: str, *words: str, limit: int = DEFAULT_LIMIT, web: bool = False) -> Rows:
        """The records of the lists that match, the best first. A `limit` of 0 gives them all."""
        text = _required("a query", query, *words)
        fresh = self._search_the_web(text) if web else []
        return [hit.record.to_dict() for hit in self._answers().search(text).after(fresh, _limit(limit))]

    def merge(
        self,
        query: str = "",
        *words: str,
        with_: Texts = (),
        without: Texts = (),
        limit: int = 0,
        as_of: Day = None,
        aliases: File = None,
    ) -> Rows:
        """One ranking from all the lists that match."""
        answers = self._answers(as_of, aliases)
        selection = answers.selection(" ".join((query, *words)), _texts(with_), _texts(without))
        if selection.is_empty:
            raise InputError("Give a query, or lists by with_.")
        return _rows(answers.merge(selection).rows[: _limit(limit)])

    def items(
        self,
        query: str = "",
        *words: str,
        with_: Texts = (),
        without: Texts = (),
        as_of: Day = None,
        aliases: File = None,
    ) -> Rows:
        """One row for each item of the lists that vote or, without a query, of all lists."""
        answers = self._answers(as_of, aliases)
        return _rows(
            answers.items(answers.selection(" ".join((query, *words)), _texts(with_), _texts(without)))
        )

    def mentions(self, name: str, *words: str, as_of: Day = None, aliases: File = None) -> Rows:
        """Each place of a thing, the best first."""
        return _rows(self._answers(as_of, aliases).mentions(_required("a name", name, *words)))

    def gaps(
        self,
        name: str,
        query: str = "",
        *words: str,
        rival: Texts = (),
        with_: Texts = (),
        without: Texts = (),
        as_of: Day = None,
        aliases: File = None,
    ) -> Rows:
        """The lists that name a brand's rivals, but not the brand."""
        answers = self._answers(as_of, aliases)
        return _rows(gaps(_market(answers, name, " ".join((query, *words)), rival, with_, without)))

    def trend(
        self,
        name: str,
        query: str = "",
        *words: str,
        rival: Texts = (),
        with_: Texts = (),
        without: Texts = (),
        since: Day = None,
        as_of: Day = None,
        aliases: File = None,
    ) -> Rows:
        """A brand at each check, the oldest first."""
        answers = self._answers(as_of, aliases)
        market = _market(answers, name, " ".join((query, *words)), rival, with_, without)
        return _rows(trend(market, _time(since)))

    def changes(
        self,
        query: str = "",
        *words: str,
        since: Day = None,
        last: bool = False,
        all: bool = False,
        aliases: File = None,
    ) -> Rows:
        """Who entered, left or moved. `all` adds prices, and lists that are new or gone."""
        if last and since:
            raise InputError("Give last or since, not both.")
        return _rows(self._answers(None, aliases).changes(" ".join((query, *words)), _time(since), all, last))

    @cached_property
    def _reader(self) -> QueryReader:
        return QueryReader(self._models)

    def _store(self, create: bool = False) -> store.Library:
        self._opened = self._opened or store.Library.open(self._path, create)
        return self._opened

    def _answers(self, as_of: Day = None, aliases: File = None) -> Answers:
        return Answers(self._store().as_of(_time(as_of, is_end=True)), lambda: self._reader, _path(aliases))

    def _search_the_web(self, text: str) -> list[TopKList]:
        # Only this needs Scrapy.
        from scrapy.settings import Settings

        from topkcrawler.tracking.web_search import extract_results, judge_results

        settings = Settings()
        settings.setmodule("topkcrawler.settings")
        settings.set("TOPK_MODELS", self._models, "cmdline" if self._models else "default")
        verdicts = judge_results(text, self._reader, settings)
        return extract_results(verdicts, self._store(create=True).path, settings).records


def _market(answers: Answers, name: str, query: str, rivals: Texts, added: Texts, removed: Texts) -> Market:
    selection = answers.selection(query, _texts(added), _texts(removed))
    market = answers.market(_required("a name", name), selection, _texts(rivals))
    for unknown in market.unknown_names:
        warnings.warn(str(unknown), stacklevel=3)
    return market


def _rows(found: Iterable[Any]) -> Rows:
    return list(map(asdict, found))


def _required(what: str, *words: str) -> str:
    if not (text := " ".join(words).strip()):
        raise InputError(f"Give {what}.")
    return text


def _texts(given: Texts) -> list[str]:
    return [given] if isinstance(given, str) else list(given)


def _limit(limit: int) -> int | None:
    if limit < 0:
        raise InputError(f"limit must be 0, for no limit, or more; not {limit}.")
    return limit or None


def _path(file: File) -> Path | None:
    return Path(file).expanduser() if file else None


def _time(day: Day, is_end: bool = False) -> str | None:
    try:
        return (end_of_day if is_end else timestamp)(str(day)) if day else None
    except (ValueError, OverflowError):
        raise InputError(f"{day!r} is no date of the form 2026-01-31.") from None
