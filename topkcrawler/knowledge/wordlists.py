"""The word lists of languages/, one TOML file for each language. docs/languages.md explains the format.

A list is asked for by its dotted name, such as "award.openings". The answer follows the current language,
which `using_language` sets for the time that a page is read, as gettext does for messages. It holds that
language's words and those of the base language, which pages in every language borrow:

    FREE = pattern("{price.only_free}")
    with using_language("de"):
        FREE.match("kostenlos") and FREE.match("free")

With a `language`, an ISO 639-1 code or ALL_LANGUAGES, the answer holds just those words, and never changes.
"""

import re
import sys
import tomllib
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, lru_cache, wraps
from importlib import resources
from importlib.resources.abc import Traversable
from typing import Any, TypeVar

from topkcrawler.errors import InputError
from topkcrawler.textfiles import read_lines

BASE_LANGUAGE = "en"
ALL_LANGUAGES = "*"

_T = TypeVar("_T")
_FOLDER = resources.files("topkcrawler.knowledge") / "languages"
_FILE_NAME = re.compile(r"[a-z]{2}\.toml")
_REFERENCE = re.compile(r"\{([a-z_]+\.[a-z_.]+)\}")
_NOTHING = "(?!)"
_language = ContextVar("language", default=BASE_LANGUAGE)
current_language: Callable[[], str] = _language.get
"""The code of the language in force."""


@cache
def _files() -> dict[str, dict[str, Any]]:
    names = sorted(file.name for file in _FOLDER.iterdir() if _FILE_NAME.fullmatch(file.name))
    return {name.removesuffix(".toml"): _read(_FOLDER / name) for name in names}


def _read(file: Traversable) -> dict[str, Any]:
    try:
        # On Scrapyd the package is a zipped egg.
        with resources.as_file(file) as path:
            return tomllib.loads("\n".join(read_lines(path)))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"The language file {file} is not valid TOML: {error}.") from None


def languages() -> list[str]:
    """The codes of the languages that have a file."""
    return list(_files())


@contextmanager
def using_language(language: str | None) -> Iterator[None]:
    """Sets the current language, for this thread or task alone. One without a file is the base language."""
    token = _language.set(language if language in _files() else BASE_LANGUAGE)
    try:
        yield
    finally:
        _language.reset(token)


def cache_per_language(maxsize: int) -> Callable[[Callable[..., _T]], Callable[..., _T]]:
    """`lru_cache` for a function whose result depends on the current language."""

    def decorate(function: Callable[..., _T]) -> Callable[..., _T]:
        cached = _PerLanguage(lambda: lru_cache(maxsize)(function))
        return wraps(function)(lambda *args: cached[current_language()](*args))

    return decorate


class _PerLanguage(dict[str, _T]):
    """A value for each language, built when it is first asked for while that language is the current one."""

    def __init__(self, build: Callable[[], _T]) -> None:
        self._build = build

    def __missing__(self, language: str) -> _T:
        return self.setdefault(language, self._build())


class LanguagePattern:
    """A regular expression that is compiled for each language. It has the methods of `re.Pattern`."""

    def __init__(self, template: str, language: str | None, flags: int) -> None:
        self._compiled = _PerLanguage(lambda: re.compile(_expanded(template, language), flags))

    def match(self, text: str, start: int = 0, end: int = sys.maxsize) -> re.Match[str] | None:
        return self._compiled[current_language()].match(text, start, end)

    def fullmatch(self, text: str, start: int = 0, end: int = sys.maxsize) -> re.Match[str] | None:
        return self._compiled[current_language()].fullmatch(text, start, end)

    def search(self, text: str, start: int = 0, end: int = sys.maxsize) -> re.Match[str] | None:
        return self._compiled[current_language()].search(text, start, end)

    def finditer(self, text: str, start: int = 0, end: int = sys.maxsize) -> Iterator[re.Match[str]]:
        return self._compiled[current_language()].finditer(text, start, end)

    def split(self, text: str, maxsplit: int = 0) -> list[str]:
        return self._compiled[current_language()].split(text, maxsplit)

    def sub(self, replacement: str, text: str, count: int = 0) -> str:
        return self._compiled[current_language()].sub(replacement, text, count)

    def subn(self, replacement: str, text: str, count: int = 0) -> tuple[str, int]:
        return self._compiled[current_language()].subn(replacement, text, count)


AnyPattern = re.Pattern[str] | LanguagePattern


class _LanguageMapping(Mapping[str, str]):
    def __init__(self, build: Callable[[], dict[str, str]]) -> None:
        self._tables = _PerLanguage(build)

    def __getitem__(self, word: str) -> str:
        return self._tables[current_language()][word]

    def __contains__(self, word: object) -> bool:
        return word in self._tables[current_language()]

    def __iter__(self) -> Iterator[str]:
        return iter(self._tables[current_language()])

    def __len__(self) -> int:
        return len(self._tables[current_language()])


def pattern(template: str, language: str | None = None, flags: int = re.IGNORECASE) -> LanguagePattern:
    r"""A regular expression in which `{name}` stands for a list: `pattern(r"\W?{award.openings}\b")`.

    A list whose name ends in `words` holds words, and any other holds patterns.
    """
    return LanguagePattern(template, language, flags)


def word_set(name: str, language: str | None = None) -> Collection[str]:
    """The entries of a list of words."""
    if language:
        return frozenset(entries(name, language))
    return _LanguageMapping(lambda: dict.fromkeys(entries(name), ""))


def meanings(name: str, language: str | None = None) -> Mapping[str, str]:
    """For a table of lists of words, each word with the key that it stands under: {"may": "5", …}.

    A word that the base language has too means what it does in the current one.
    """

    def build() -> dict[str, str]:
        tables = reversed(_lists(name, language))
        return {word: key for table in tables for key, words in table.items() for word in words}

    return build() if language else _LanguageMapping(build)


def entries(name: str, language: str | None = None) -> list[str]:
    """A list's entries in order, as they are at this call. Those of a table are those of all its lists."""
    lists = _lists(name, language)
    parts = [part for each in lists for part in (each.values() if isinstance(each, dict) else [each])]
    if odd := [part for part in parts if not isinstance(part, list)]:
        raise InputError(f"In a language file, {name} must be a list in square brackets, not {odd[0]!r}.")
    return list(dict.fromkeys(entry for part in parts for entry in part))


def value(name: str, language: str) -> Any:
    """What one language's file has under this name, as TOML gives it, or None."""
    found: Any = _files().get(language)
    for key in name.split("."):
        found = found.get(key) if isinstance(found, dict) else None
    return found


def _lists(name: str, language: str | None) -> list[Any]:
    found = {code: own for code in _files() if (own := value(name, code)) is not None}
    if not found:
        raise KeyError(f"No language file has a list named {name!r}.")
    if language == ALL_LANGUAGES:
        return list(found.values())
    codes = [language] if language else dict.fromkeys((current_language(), BASE_LANGUAGE))
    return [found[code] for code in codes if code in found]


def _expanded(template: str, language: str | None) -> str:
    def source(reference: re.Match[str]) -> str:
        found = entries(reference[1], language)
        if reference[1].endswith("words"):
            choices = [re.escape(word) for word in sorted(found, key=len, reverse=True)]
        else:
            choices = [_expanded(entry, language) for entry in found]
        return f"(?:{'|'.join(choices)})" if choices else _NOTHING

    return _REFERENCE.sub(source, template)
