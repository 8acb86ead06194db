"""The list's columns: one name for each attribute, and names for the values that the page leaves unlabelled."""

import re
from collections.abc import Mapping, Sequence

from topkcrawler.content.lines import is_usual, key_of
from topkcrawler.content.prices import is_price_line
from topkcrawler.items import Column, ColumnSource
from topkcrawler.knowledge.taxonomy import Taxonomy

_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)(?:[a-z]{0,6}|\.)"
# The taxonomy holds no numbers, so these concepts are known by their form.
_FORMS = {
    "year": re.compile(r"(?:1\d|20)\d\d(?: ?[–—/-] ?(?:\d\d|\d{4}|present)?)?", re.IGNORECASE),
    "date": re.compile(
        rf"(?:\d\d?\w{{0,2}}(?:[–-]\d\d?)? {_MONTH}|{_MONTH} \d)[\w ,–—-]{{0,24}}|\d{{4}}-\d\d-\d\d"
    ),
    "rating": re.compile(r"\d\d?(?:\.\d\d?)? ?(?:/|out of) ?(?:5|10|100)(?: stars)?|[★☆½ ]{3,20}"),
    "percentage": re.compile(r"[+−-]?\d{1,4}(?:\.\d{1,3})? ?%"),
}
_MOST_VALUES_SAMPLED = 50
_MOST_WORDS_IN_AN_INSTANCE = 5


def concept_of(values: Sequence[str], taxonomy: Taxonomy) -> str | None:
    """What a column's values are instances of."""
    values = values[:_MOST_VALUES_SAMPLED]
    for concept, form in _FORMS.items():
        if is_usual(map(form.fullmatch, values), 0.7):
            return concept
    if is_usual((len(value) < 25 and is_price_line(value) for value in values), 0.7):
        return "price"
    if is_usual(value.count(" ") >= _MOST_WORDS_IN_AN_INSTANCE or value[:1].isdigit() for value in values):
        return None
    return taxonomy.conceptualise(values)


class Schema:
    """Collects the items' attributes. Labels that differ only in case or punctuation are one column."""

    def __init__(self, size: int) -> None:
        self.attributes: list[dict[str, str]] = [{} for _ in range(size)]
        self._columns: dict[str, Column] = {}

    @property
    def columns(self) -> list[Column]:
        return list(self._columns.values())

    def add(self, place: int, label: str, value: str, source: ColumnSource) -> None:
        """The first value that an item gets for a column stays."""
        key = key_of(label) + "".join(sign for sign in "%$£€+#" if sign in label)
        column = self._columns.get(key) or self._columns.setdefault(key, Column(label, source))
        self.attributes[place].setdefault(column.name, value)

    def add_unlabelled(self, concept: str, values: Mapping[int, str]) -> None:
        """Adds a column under its concept, numbered if an earlier one has that name and other values."""
        label, count = concept, 1
        while (column := self._columns.get(key_of(label))) and is_usual(
            self.attributes[place].get(column.name, value) != value for place, value in values.items()
        ):
            count += 1
            label = f"{concept} {count}"
        for place, value in values.items():
            self.add(place, label, value, "concept")
