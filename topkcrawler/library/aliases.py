"""The user's corrections to which names are one thing."""

import csv
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from topkcrawler.errors import InputError
from topkcrawler.library.names.spellings import parse_name
from topkcrawler.library.store import Library
from topkcrawler.page.text import visible_text
from topkcrawler.textfiles import read_lines

_NO_ROW = ("#", "sep=")
_HEADER_WITHIN = 10


@dataclass(frozen=True, slots=True)
class Aliases:
    keys_by_name: dict[str, set[str]] = field(default_factory=dict)
    """For each thing's name, the keys of all its spellings. Two of these things are never joined."""
    alone: frozenset[str] = frozenset()
    """The keys of names that are joined to nothing."""

    @classmethod
    def read(cls, path: Path | None) -> Self:
        """Read a CSV file with one thing a row: its name, then its other spellings."""
        keys_by_name: dict[str, set[str]] = {}
        owners: dict[str, tuple[str, int]] = {}
        spelled: dict[str, str] = {}
        for number, cells in _rows(path) if path else ():
            # A file of pairs names one thing on several rows.
            name = spelled.setdefault(parse_name(cells[0]).key, cells[0])
            for cell in cells:
                key = parse_name(cell).key
                owner, line = owners.setdefault(key, (name, number))
                if owner != name:
                    raise InputError(
                        f"{path}, line {number}: {cell!r} already stands for {owner!r} on line {line}. "
                        "Keep it on one of the two."
                    )
                keys_by_name.setdefault(name, set()).add(key)
        return cls(keys_by_name, frozenset(min(keys) for keys in keys_by_name.values() if len(keys) == 1))

    def with_pairs(self, pairs: Iterable[tuple[str, str]]) -> "Aliases":
        """These aliases and further pairs of a name and its alias, but for those that contradict them.

        A name paired with itself is split from all others. A later pair overrides that.
        """
        joined = {name: set(keys) for name, keys in self.keys_by_name.items()}
        split: set[str] = set()
        for name, alias in pairs:
            keys = {parse_name(name).key, parse_name(alias).key}
            owners = [owner for owner, known in joined.items() if not keys.isdisjoint(known)]
            fixed = [owner for owner in owners if owner in self.keys_by_name]
            if name == alias and not fixed:
                split |= keys
            elif name != alias and len(fixed) < 2 and keys.isdisjoint(self.alone):
                joined[fixed[0] if fixed else name] = keys.union(*map(joined.pop, owners))
                split -= keys
        return Aliases(joined, self.alone | split)

    def keys_with(self, key: str) -> set[str]:
        """This key, and those that the file puts on one row with it."""
        return next((keys for keys in self.keys_by_name.values() if key in keys), {key})


def aliases_of(library: Library, path: Path | str | None) -> Aliases:
    """Those of the file, and those that the library holds."""
    return Aliases.read(Path(path).expanduser() if path else None).with_pairs(stored_aliases(library))


def stored_aliases(library: Library) -> list[tuple[str, str]]:
    """Each name and alias that a user joined in the web app, the earliest first. A split is a name twice."""
    return list(library.select("SELECT name, alias FROM aliases ORDER BY rowid"))


def store_alias(library: Library, name: str, alias: str) -> None:
    with library.writing() as connection:
        connection.execute("INSERT OR REPLACE INTO aliases (name, alias) VALUES (?, ?)", (name, alias))


def split_name(library: Library, name: str) -> None:
    """Keep a name apart from all others, whether a rule or the user had joined it."""
    with library.writing():
        for pair in stored_aliases(library):
            if parse_name(name).key in (parse_name(each).key for each in pair):
                remove_alias(library, pair[1])
        store_alias(library, name, name)


def remove_alias(library: Library, alias: str) -> None:
    with library.writing() as connection:
        connection.execute("DELETE FROM aliases WHERE alias = ?", (alias,))


def _rows(path: Path) -> Iterator[tuple[int, list[str]]]:
    """Each thing's line number and spellings. Under a header, only `name` and `alias` columns are read."""
    rows = _table(path)
    for place, (_, row) in enumerate(rows[:_HEADER_WITHIN]):
        header = [cell.lower() for cell in row]
        others = [column for column, cell in enumerate(header) if cell.startswith("alias")]
        if "name" in header and others:
            rows = [
                (number, _under(cells, header.index("name"), others)) for number, cells in rows[place + 1 :]
            ]
            break
    return ((number, cells) for number, row in rows if (cells := list(filter(None, row))))


def _under(row: list[str], name: int, others: list[int]) -> list[str]:
    cells = dict(enumerate(row))
    # This is how `merge` writes several aliases into one cell.
    return [cells.get(name, ""), *(part for column in others for part in cells.get(column, "").split("; "))]


def _table(path: Path) -> list[tuple[int, list[str]]]:
    lines = [
        "\n" if line.lstrip('" ').lower().startswith(_NO_ROW) else f"{line}\n" for line in read_lines(path)
    ]
    if any("\0" in line for line in lines):
        raise InputError(f"{path} is no text file. Save the aliases as CSV.")
    # A comma comes last, because it is the one that names themselves hold.
    delimiter = max("\t;|,", key=lambda sign: sum(sign in line for line in lines))
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    try:
        return [(reader.line_num, list(map(visible_text, row))) for row in reader]
    except csv.Error as error:
        raise InputError(f"{path}, line {reader.line_num}: {error}. Check its quotation marks.") from error
