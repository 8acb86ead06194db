"""The list's columns: one name for each attribute, also for those that the page leaves unlabelled."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

from topkcrawler.content.attributes.concepts import PRICE, concept_of
from topkcrawler.content.attributes.labels import is_gap, split_pair
from topkcrawler.content.drafts import ItemDraft
from topkcrawler.content.names.select_name import FORMERLY
from topkcrawler.content.tables.rows import TableRow
from topkcrawler.content.trims import key_of, true_for_most
from topkcrawler.items import Column, ColumnSource, ListItem
from topkcrawler.knowledge.taxonomy import Taxonomy
from topkcrawler.knowledge.wordlists import Language

_SELF_NAMED = ("by", "from", FORMERLY)


class Schema:
    """Gives the items their attributes. Labels that differ only in case or punctuation are one column."""

    def __init__(self, items: Sequence[ListItem], taxonomy: Taxonomy, language: Language) -> None:
        self.language = language
        self._items = items
        self._taxonomy = taxonomy
        self._by_key: dict[str, Column] = {}

    @property
    def columns(self) -> list[Column]:
        return list(self._by_key.values())

    def add_row(self, place: int, row: TableRow) -> None:
        for label, value in row.labelled.items():
            self._add(place, label, value, "header")

    def add_drafts(self, drafts: Mapping[int, ItemDraft]) -> None:
        """Adds what each draft says of the item at its place."""
        unlabelled: dict[str, dict[int, str]] = {}
        for place, draft in drafts.items():
            self.add_row(place, draft.row)
            for pair in draft.pairs:
                self._add(place, pair.label, pair.value, "pair")
            figures = {"score": draft.headline.score, PRICE: draft.headline.price}
            for key, value in {**draft.headline.fields, **draft.row.unlabelled, **figures}.items():
                if value:
                    unlabelled.setdefault(key, {})[place] = value
        for key, values in unlabelled.items():
            self._add_field(key, values)
        self._add_facts(drafts)

    def _add_facts(self, drafts: Mapping[int, ItemDraft]) -> None:
        """Adds the unlabelled lines that most items have in one place, if their values share a concept."""
        columns: dict[tuple[int, int], dict[int, str]] = {}
        for place, draft in drafts.items():
            for key, value in draft.facts.items():
                columns.setdefault(key, {})[place] = value
        for values in columns.values():
            is_column = len(values) > 0.7 * len(drafts) and len(set(values.values())) > 1
            if is_column and (concept := concept_of(values.values(), self._taxonomy, self.language)):
                self._add_concept(concept, values)

    def _add_field(self, key: str, values: dict[int, str]) -> None:
        """Adds the values that share a place in the items' lines, under the best name that there is."""
        pairs = {place: pair for place, value in values.items() if (pair := split_pair(value, self.language))}
        if key in _SELF_NAMED:
            pairs = {place: (key, value) for place, value in values.items()}
        labels = {label for label, _ in pairs.values()}
        if key in _SELF_NAMED or (len(labels) <= len(pairs) / 2 and len(pairs) > len(values) / 2):
            for place, (label, value) in pairs.items():
                self._add(place, label, value, "pair")
        elif concept := PRICE if key == PRICE else concept_of(values.values(), self._taxonomy, self.language):
            self._add_concept(concept, values)
        elif not true_for_most(value.count(" ") > 2 for value in values.values()):
            if len(set(values.values())) > 1:
                self._add_concept("detail", values)
        elif any(self._items[place].description for place in values):
            self._add_concept("tagline", values)
        else:
            for place, value in values.items():
                self._items[place].description = value

    def _add_concept(self, concept: str, values: Mapping[int, str]) -> None:
        """Adds a column under its concept, numbered if an earlier one has that name and other values."""
        label, count = concept, 1
        while (column := self._by_key.get(_key(label))) and true_for_most(
            self._items[place].attributes.get(column.name, value) != value for place, value in values.items()
        ):
            count += 1
            label = f"{concept} {count}"
        for place, value in values.items():
            self._add(place, label, value, "concept")

    def _add(self, place: int, label: str, value: str, source: ColumnSource) -> None:
        """The first value that an item gets for a column stays."""
        if not is_gap(value):
            column = self._by_key.setdefault(_key(label), Column(label, source))
            self._items[place].attributes.setdefault(column.name, value)


@lru_cache(maxsize=256)
def _key(label: str) -> str:
    return key_of(label) + "".join(sign for sign in "%$£€+#" if sign in label)
