"""The questions that a library answers. The commands, the web app and `topkcrawler.Library` all ask here."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from topkcrawler.library.aliases import Aliases, aliases_of
from topkcrawler.library.brands.brand import Brand
from topkcrawler.library.brands.market import Market, UnknownName, unknown_name
from topkcrawler.library.find_mentions import Mention, mentions
from topkcrawler.library.item_table import ItemRow, all_items, item_rows
from topkcrawler.library.list_changes import Change, changes
from topkcrawler.library.search.fulltext import match_titles
from topkcrawler.library.search.query_reader import Query, QueryReader
from topkcrawler.library.search.results import Results
from topkcrawler.library.store import Library
from topkcrawler.library.voting.fusion import Merged, merge
from topkcrawler.library.voting.voters import Selection


@dataclass
class Answers:
    library: Library
    """It may be one as of a date."""
    reader: Callable[[], QueryReader]
    """It is called only for a query, since it loads the models."""
    aliases_file: Path | str | None

    @cached_property
    def aliases(self) -> Aliases:
        return aliases_of(self.library, self.aliases_file)

    def query(self, text: str) -> Query | None:
        return self.reader().read(text) if text.strip() else None

    def selection(self, text: str, added: Sequence[str] = (), removed: Sequence[str] = ()) -> Selection:
        return Selection(self.query(text), tuple(added), tuple(removed))

    def search(self, text: str) -> Results:
        return Results(self.library, self.reader().read(text))

    def merge(self, selection: Selection) -> Merged:
        return merge(self.library, selection, self.aliases)

    def items(self, selection: Selection) -> Iterator[ItemRow]:
        """Those of the lists that vote or, for an empty selection, of all lists."""
        if selection.is_empty:
            return all_items(self.library, self.aliases, selection.removed)
        merged = self.merge(selection)
        return item_rows(merged.sources, merged.things)

    def mentions(self, name: str) -> list[Mention]:
        return mentions(self.library, name, self.aliases, longer_names=True)

    def market(self, name: str, selection: Selection, rivals: Sequence[str] = ()) -> Market:
        """What `gaps`, `trend` and the report are made from."""
        return Market(self.library, name, selection, self.aliases, list(filter(None, map(str.strip, rivals))))

    def unknown(self, text: str) -> UnknownName | None:
        """Set where the words of `changes` are neither in a title nor a name that was ever listed."""
        query = self.query(text)
        if query is None or match_titles(self.library, query, limit=1, gone=True):
            return None
        return unknown_name(self.library, Brand(text, self.aliases))

    def changes(self, text: str, since: str | None, everything: bool, last: bool) -> list[Change]:
        return changes(self.library, self.query(text), self.aliases, since, everything, last)
