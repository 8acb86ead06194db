"""The word lists of languages/, one TOML file for each language. en.toml explains the format.

A list is asked for by its dotted name, such as "award.openings". Without a `language`, which is an ISO 639-1
code, the answer holds the words of all languages together. A language may leave a list out.
"""

import re
import tomllib
from functools import cache
from importlib import resources
from typing import Any

_REFERENCE = re.compile(r"\{([a-z_]+\.[a-z_.]+)\}")
_NOTHING = "(?!)"


@cache
def _files() -> dict[str, dict[str, Any]]:
    folder = resources.files("topkcrawler.knowledge").joinpath("languages")
    files = sorted((file for file in folder.iterdir() if file.name.endswith(".toml")), key=lambda f: f.name)
    return {file.name.removesuffix(".toml"): tomllib.loads(file.read_text("utf-8-sig")) for file in files}


def languages() -> list[str]:
    """The codes of the languages that have a file."""
    return list(_files())


def _lists(name: str, language: str | None) -> list[Any]:
    found = {}
    for code, table in _files().items():
        value: Any = table
        for key in name.split("."):
            value = value.get(key) if isinstance(value, dict) else None
        if value is not None:
            found[code] = value
    if not found:
        raise KeyError(f"No language file has a list named {name!r}.")
    return [value for code, value in found.items() if language in (None, code)]


def _entries(name: str, language: str | None) -> list[str]:
    """A list's entries. Those of a table are the entries of all its lists."""
    lists = _lists(name, language)
    parts = (part for each in lists for part in (each.values() if isinstance(each, dict) else [each]))
    return list(dict.fromkeys(entry for part in parts for entry in part))


@cache
def word_set(name: str, language: str | None = None) -> frozenset[str]:
    """The entries of a list of words."""
    return frozenset(_entries(name, language))


@cache
def meanings(name: str, language: str | None = None) -> dict[str, str]:
    """For a table of lists of words, each word with the key that it stands under: {"may": "5", …}."""
    return {word: key for table in _lists(name, language) for key, words in table.items() for word in words}


def any_word(name: str, language: str | None = None) -> str:
    """The source of a regular expression that matches any entry of a list of words, the longest first."""
    return _either([re.escape(word) for word in sorted(_entries(name, language), key=len, reverse=True)])


def any_phrase(name: str, language: str | None = None) -> str:
    """The source of a regular expression that matches any entry of a list of patterns."""
    return _either([_expanded(entry, language) for entry in _entries(name, language)])


@cache
def pattern(template: str, language: str | None = None, flags: int = re.IGNORECASE) -> re.Pattern[str]:
    r"""A regular expression in which `{name}` stands for a list: `pattern(r"\W?{award.openings}\b")`.

    A list whose name ends in `words` holds words, and any other holds patterns.
    """
    return re.compile(_expanded(template, language), flags)


def _expanded(template: str, language: str | None) -> str:
    def source(reference: re.Match[str]) -> str:
        name = reference[1]
        return any_word(name, language) if name.endswith("words") else any_phrase(name, language)

    return _REFERENCE.sub(source, template)


def _either(choices: list[str]) -> str:
    return f"(?:{'|'.join(choices)})" if choices else _NOTHING
