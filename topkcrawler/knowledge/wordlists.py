"""The word lists of languages/, one TOML file for each language. docs/languages.md explains the format.

A list is asked for by its dotted name, such as "award.openings". A page is read in a `Language`: with that
language's words and with those of the base language, which pages in every language borrow.

    FREE = local_pattern("{price.only_free}")
    FREE[Language("de")].match("kostenlos") and FREE[Language("de")].match("free")

Asked with an ISO 639-1 code or ALL_LANGUAGES instead, a list holds just those words.
"""

import re
import tomllib
from collections.abc import Callable
from functools import cache
from importlib import resources
from importlib.resources.abc import Traversable
from typing import Any, NamedTuple, TypeVar

from topkcrawler.errors import InputError
from topkcrawler.textfiles import read_lines

BASE_LANGUAGE = "en"
ALL_LANGUAGES = "*"

_T = TypeVar("_T")
_FOLDER = resources.files("topkcrawler.knowledge") / "languages"
_FILE_NAME = re.compile(r"[a-z]{2}\.toml")
_REFERENCE = re.compile(r"\{([a-z_]+\.[a-z_.]+)\}")
_NOTHING = "(?!)"


class Language(NamedTuple):
    """The language in which a page is read. It has a file."""

    code: str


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


def reading_language(code: str | None) -> Language:
    """The language for a text in this one. Without a file, only the words that it borrows are understood."""
    return Language(code if code is not None and code in _files() else BASE_LANGUAGE)


class PerLanguage(dict[Language, _T]):
    """A value for each language, built when it is first asked for."""

    def __init__(self, build: Callable[[Language], _T]) -> None:
        self._build = build

    def __missing__(self, language: Language) -> _T:
        if language.code not in _files():
            raise KeyError(f"There is no language file for {language.code!r}.")
        return self.setdefault(language, self._build(language))


def local_pattern(template: str, flags: int = re.IGNORECASE) -> PerLanguage[re.Pattern[str]]:
    return PerLanguage(lambda language: pattern(template, language, flags))


def local_words(name: str) -> PerLanguage[frozenset[str]]:
    return PerLanguage(lambda language: word_set(name, language))


def local_meanings(name: str) -> PerLanguage[dict[str, str]]:
    return PerLanguage(lambda language: meanings(name, language))


@cache
def pattern(template: str, language: Language | str, flags: int = re.IGNORECASE) -> re.Pattern[str]:
    r"""A regular expression in which `{name}` stands for a list: `pattern(r"\W?{award.openings}\b", "de")`.

    A list whose name ends in `words` holds words, and any other holds patterns.
    """
    return re.compile(_expanded(template, language), flags)


def word_set(name: str, language: Language | str) -> frozenset[str]:
    """The entries of a list of words."""
    return frozenset(entries(name, language))


def meanings(name: str, language: Language | str) -> dict[str, str]:
    """For a table of lists of words, each word with the key that it stands under: {"may": "5", …}.

    A word that the base language has too means what it does in the given one.
    """
    tables = reversed(_lists(name, language))
    return {word: key for table in tables for key, words in table.items() for word in words}


def entries(name: str, language: Language | str) -> list[str]:
    """A list's entries in order. Those of a table are those of all its lists."""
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


def _lists(name: str, language: Language | str) -> list[Any]:
    found = {code: own for code in _files() if (own := value(name, code)) is not None}
    if not found:
        raise KeyError(f"No language file has a list named {name!r}.")
    if language == ALL_LANGUAGES:
        return list(found.values())
    codes = [language] if isinstance(language, str) else dict.fromkeys((language.code, BASE_LANGUAGE))
    return [found[code] for code in codes if code in found]


def _expanded(template: str, language: Language | str) -> str:
    def source(reference: re.Match[str]) -> str:
        found = entries(reference[1], language)
        if reference[1].endswith("words"):
            choices = [re.escape(word) for word in sorted(found, key=len, reverse=True)]
        else:
            choices = [_expanded(entry, language) for entry in found]
        return f"(?:{'|'.join(choices)})" if choices else _NOTHING

    return _REFERENCE.sub(source, template)
