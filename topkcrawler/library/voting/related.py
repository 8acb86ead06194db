"""Lists that do not match a query, but rank the same things as those that do."""

from dataclasses import dataclass

from topkcrawler.items import TopKList
from topkcrawler.library.aliases import Aliases
from topkcrawler.library.names.list_concepts import concept_of
from topkcrawler.library.names.spellings import parse_name
from topkcrawler.library.names.things import Things
from topkcrawler.library.search.fulltext import match_names
from topkcrawler.library.store import Library
from topkcrawler.library.voting.fusion import Merged
from topkcrawler.library.voting.voters import is_worst_of_list

_LEADERS = 30
_LISTS_CONSIDERED = 100
_LISTS_OFFERED = 10
_FEWEST_SHARED = 2
_LEAST_SHARE = 0.25
_ENOUGH_SHARED = 3
"""However long the list is."""


@dataclass(frozen=True, slots=True)
class Related:
    record: TopKList
    shared: list[str]
    """The names of the merged ranking's things that it lists."""


def related_lists(library: Library, merged: Merged, aliases: Aliases) -> list[Related]:
    """Those with the largest share of the ranking's first things come first."""
    leaders = merged.rows[:_LEADERS]
    names = {name: row.name for row in leaders for name in (row.name, *row.aliases)}
    judged = {record.id for record in (*merged.sources, *(left.record for left in merged.left_out))}
    rows = match_names(
        library, {parse_name(name).plain for name in names}, limit=len(judged) + _LISTS_CONSIDERED
    )
    others = [row for row, list_id in library.ids(rows).items() if list_id not in judged]
    records = [
        record for record in library.records(others[:_LISTS_CONSIDERED]) if not is_worst_of_list(record)
    ]
    things = Things(records, aliases, map(concept_of, merged.sources), names)
    known = {things.named(name): leader for name, leader in names.items()}
    found = []
    for record in records:
        listed = (things.named(item.name) for item in record.items)
        shared = list(dict.fromkeys(known[thing] for thing in listed if thing in known))
        if len(shared) >= max(_FEWEST_SHARED, min(_LEAST_SHARE * len(record.items), _ENOUGH_SHARED)):
            found.append(Related(record, shared))
    found.sort(key=lambda each: (-len(each.shared) / len(each.record.items), each.record.title))
    return found[:_LISTS_OFFERED]
