"""Labelled titles: from a user's file, or from the label of a page."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from topkcrawler.errors import InputError
from topkcrawler.page.sniff import PageTitles
from topkcrawler.page.text import words
from topkcrawler.titles.anchors import numbers
from topkcrawler.titles.fields import FIELD_NAMES
from topkcrawler.titles.glossary import glossary_of
from topkcrawler.titles.tokens import tokenise
from topkcrawler.training.label_files import read_labels

Kind = Literal["counted", "uncounted", "none"]


@dataclass(frozen=True, slots=True)
class LabelledTitle:
    """The four fields are pieces of the text."""

    text: str
    kind: Kind | None
    """None where the label says only that the title states no k."""
    k: int | None = None
    concept: str | None = None
    criterion: str | None = None
    when: str | None = None
    where: str | None = None
    is_loose: bool = False
    """True for a page's label, which may leave out when and where, and run on past the concept's noun."""

    @property
    def fields(self) -> dict[str, str]:
        return {name: piece for name in FIELD_NAMES if (piece := getattr(self, name))}


def occurrences(piece: str, text: str) -> list[re.Match[str]]:
    return list(re.finditer(rf"(?<!\w){re.escape(piece)}(?!\w)", text, re.IGNORECASE))


def read_labelled(path: Path) -> list[LabelledTitle]:
    """A JSON Lines file, as docs/training.md describes it and as `title --json` prints it."""
    return read_labels(path, _from_row)


def _from_row(row: dict[str, Any]) -> LabelledTitle:
    if not isinstance(row.get("title"), str):
        raise InputError('the text "title" is missing')
    title = " ".join(row["title"].split())
    kind, k = row.get("kind"), row.get("k")
    if kind is None and (row.get("topk") or k is not None):
        kind = "counted"
    if kind not in ("counted", "uncounted", "none") and not (kind is None and "topk" in row):
        raise InputError('"kind" must be "counted", "uncounted" or "none"')
    if kind in (None, "none"):
        return LabelledTitle(title, kind)
    k = _whole_number(k) if kind == "counted" else None
    if kind == "counted" and k not in _stated_numbers(title):
        raise InputError(f'"k" must be a number from 2 up that the title states, which {k} is not')
    fields: dict[str, Any] = {}
    for name in FIELD_NAMES:
        piece = row[name].get("text") if isinstance(row.get(name), dict) else row.get(name)
        piece = " ".join(piece.split()) if isinstance(piece, str) else piece
        if piece and not (isinstance(piece, str) and piece.lower() in title.lower()):
            raise InputError(f'"{name}" must be a piece of the title, which {piece!r} is not')
        fields[name] = piece or None
    return LabelledTitle(title, kind, k, **fields)


def _whole_number(value: object) -> int:
    """pandas writes 5.0 in a column that has gaps."""
    if not (digits := re.fullmatch(r"([0-9]{1,9})(?:\.0)?", str(value).strip())):
        raise InputError('a counted title needs a whole number as "k"')
    return int(digits[1])


def _stated_numbers(text: str) -> list[int | None]:
    return [number.k for number in numbers(tokenise(text, glossary_of(text)))]


def page_examples(label_row: Mapping[str, Any], titles: PageTitles) -> list[LabelledTitle]:
    """What a page's label says of each of its titles. Fields are kept only where the title has them all."""
    kind, k = label_row["kind"], label_row.get("k")
    examples: list[LabelledTitle] = []
    for text in dict.fromkeys(filter(None, titles)):
        # og:title is mostly the title less the site's name, and would only count it twice.
        if any(text in example.text for example in examples):
            continue
        if kind == "none":
            examples.append(LabelledTitle(text, "none"))
            continue
        fields = {
            n: label_row[n]
            for n in FIELD_NAMES
            if isinstance(label_row.get(n), str) and occurrences(label_row[n], text)
        }
        if (label_row.get("criterion") and "criterion" not in fields) or "concept" not in fields:
            fields = {}
        stated = _stated_numbers(text)
        if k is not None and k in stated:
            examples.append(LabelledTitle(text, "counted", k, is_loose=True, **fields))
        # Another number than the page's k may be an older k, and a part of a list may be labelled with none.
        elif not stated or kind == "uncounted":
            examples.append(LabelledTitle(text, "uncounted", is_loose=True, **fields))
    return examples


def unseen(examples: Iterable[LabelledTitle], held_out: Iterable[str]) -> list[LabelledTitle]:
    """The examples that share no title with a test set, the site's name aside."""
    topics = set(map(_topic, held_out))
    return [example for example in examples if _topic(example.text) not in topics]


def _topic(text: str) -> str:
    return " ".join(words(max(re.split(" [-–—|] ", text), key=len)))
