"""Suggests what a misspelt query or name may have meant, from the words that the library has."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from difflib import get_close_matches
from itertools import pairwise
from string import ascii_lowercase

from topkcrawler.library.names.terms import folded, terms, written_words
from topkcrawler.library.search.fulltext import any_of, in_title, matching_rows
from topkcrawler.library.store import Library

_SHORTEST_WORD = 3
_LONGEST_WORD = 30
_LEAST_LIKENESS = 0.78
_MOST_LETTERS_OFF = 2


def is_known(library: Library, forms: Sequence[str]) -> bool:
    """Whether a title or a name has one of the terms."""
    return _exists(library, "titles", in_title(forms)) or _exists(library, "contents", any_of(forms))


def suggest(library: Library, text: str, unknown: Sequence[str]) -> str | None:
    """The text with a near word for each unknown one, and with words joined that titles write as one."""
    words = written_words(text.lower())
    context = [term for word in words if word not in unknown for term in terms(word)]
    meant = text.lower()
    for pair in pairwise(words):
        if _exists(library, "titles", in_title(["".join(terms("".join(pair)))])):
            meant = re.sub(r"[\s-]+".join(map(re.escape, pair)), "".join(pair), meant)
    for word in unknown:
        if near := _near_word(library, word, context):
            meant = re.sub(rf"(?<!\w){re.escape(word)}(?!\w)", near, meant)
    return meant if meant != text.lower() else None


def nearest_name(library: Library, name: str) -> str | None:
    """A name like this one, as a list writes it."""
    unknown = [word for word in written_words(name.lower()) if not is_known(library, terms(word))]
    if not (meant := suggest(library, name, unknown)):
        return None
    written = re.compile(rf"(?<!\w){re.escape(meant)}(?!\w)", re.IGNORECASE)
    rows = library.select(
        "SELECT rowid FROM contents WHERE contents MATCH ? LIMIT 20", (any_of([" ".join(terms(meant))]),)
    )
    names = (item.name for record in library.records([row for (row,) in rows]) for item in record.items)
    return next((found[0] for found in map(written.search, names) if found), meant)


def _near_word(library: Library, word: str, context: Sequence[str]) -> str | None:
    """Of the nearest words, the one that most titles have beside the other words, else the commonest."""
    word = folded(word)
    if not (_SHORTEST_WORD <= len(word) <= _LONGEST_WORD and word.isalpha()):
        return None
    counts = _counts(library, _one_edit_away(word))
    if not counts and (apart := _written_apart(library, word)):
        return apart
    counts = counts or _counts(library, _alike(library, word))

    def likelihood(near: str) -> tuple[int, int, bool, int]:
        both = f"{in_title(terms(near))} AND {in_title(context)}"
        beside = len(matching_rows(library, "titles", both)) if context else 0
        return beside, counts[near], near.endswith("s") == word.endswith("s"), len(near)

    return max(sorted(counts), key=likelihood, default=None)


def _one_edit_away(word: str) -> Iterator[str]:
    """With a letter left out, swapped with the next, changed or added."""
    for place in range(len(word) + 1):
        start, rest = word[:place], word[place:]
        yield start + rest[1:]
        yield start + rest[1:2] + rest[:1] + rest[2:]
        for letter in ascii_lowercase:
            yield start + letter + rest[1:]
            yield start + letter + rest


def _written_apart(library: Library, word: str) -> str | None:
    """Two words that some list has in a row."""
    ends = range(_SHORTEST_WORD - 1, len(word) - _SHORTEST_WORD + 1)
    ways = (f"{word[:end]} {word[end:]}" for end in ends)
    return next((way for way in ways if _exists(library, "contents", any_of([" ".join(terms(way))]))), None)


def _alike(library: Library, word: str) -> list[str]:
    """Words further off, but with the same first letter."""
    rows = library.select(
        "SELECT term FROM vocabulary WHERE term >= ? AND term < ? AND col = 'words' "
        "AND abs(length(term) - ?) <= ?",
        (word[0], chr(ord(word[0]) + 1), len(word), _MOST_LETTERS_OFF),
    )
    return get_close_matches(word, [known for (known,) in rows], 1, _LEAST_LIKENESS)


def _counts(library: Library, words: Iterable[str]) -> dict[str, int]:
    """How many lists have each of the words that any has."""
    singular = {word: found[0] for word in words if len(found := terms(word)) == 1 and len(word) > 1}
    rows = library.select(
        "SELECT term, doc FROM json_each(?) CROSS JOIN vocabulary ON term = value WHERE col = 'words'",
        (json.dumps(sorted(set(singular.values()))),),
    )
    counts = dict(rows)
    return {word: counts[term] for word, term in singular.items() if term in counts}


def _exists(library: Library, table: str, condition: str) -> bool:
    return bool(library.value(f"SELECT 1 FROM {table} WHERE {table} MATCH ? LIMIT 1", condition))
