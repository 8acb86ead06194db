"""Where a thing is listed."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from itertools import accumulate

from topkcrawler.items import TopKList
from topkcrawler.library.aliases import Aliases
from topkcrawler.library.brands.brand import Brand
from topkcrawler.library.names.item_links import link_of
from topkcrawler.library.names.spellings import ParsedName, parse_name
from topkcrawler.library.names.terms import is_unknown_word
from topkcrawler.library.names.things import Thing, Things
from topkcrawler.library.search.fulltext import match_names
from topkcrawler.library.storage.index import link_term, name_keys
from topkcrawler.library.store import Library
from topkcrawler.library.voting.fusion import Appearance, appearances_in

_MOST_NAMES_FOLLOWED = 100


@dataclass(frozen=True, slots=True)
class Mention(Appearance):
    longer_name: bool = False
    """True where the name only holds the one asked for, as "Zoho Books" holds "Zoho"."""
    of_brand: bool = True
    """False for a longer name that is none of its products either, as "Starter Kit" is none of Kit's."""


def mentions(library: Library, name: str, aliases: Aliases, longer_names: bool = False) -> list[Mention]:
    """Each place of the thing in the newest version of a list, best first. Then those of its longer names."""
    records, things = _lists_with_similar_names(library, [name], aliases)
    thing, asked, brand = things.named(name), parse_name(name), Brand(name, aliases)
    found = [
        Mention(
            **asdict(place),
            longer_name=things.named(place.name) is not thing,
            of_brand=things.named(place.name) is thing or brand.matches_in(place.name, record),
        )
        for record in records
        for place in appearances_in(record)
        if things.named(place.name) is thing
        or (longer_names and _contains_name(parse_name(place.name), asked))
    ]
    return sorted(
        found,
        key=lambda place: (
            place.longer_name,
            not place.of_brand,
            not place.ranked,
            place.rank,
            place.site or "",
            place.title,
        ),
    )


def _contains_name(name: ParsedName, part: ParsedName) -> bool:
    """Whether some words of a name in a row are the other name, however they are spaced."""
    words = (*name.words, *name.aside)
    return part.plain in name.key and any(
        part.plain in accumulate(words[start:]) for start in range(len(words))
    )


def _lists_with_similar_names(
    library: Library, names: Sequence[str], aliases: Aliases
) -> tuple[list[TopKList], Things]:
    """The lists that name these things, among others with a name like theirs, and the things of them all."""
    keys = {key for name in names for key in _keys(name)}
    keys |= {alias for key in keys for alias in aliases.keys_with(key)}
    rows = match_names(library, keys, names)
    records = list(library.records(rows))
    things = Things(records, aliases, names=names)
    # These lists may tell a former name, a shorter one or a link, which finds more.
    further = {key for name in names for key in _further_keys(things.named(name), records, things)} - keys
    if more := set(match_names(library, sorted(further)[:_MOST_NAMES_FOLLOWED])).difference(rows):
        records += library.records(sorted(more))
        things = Things(records, aliases, names=names)
    return records, things


def _keys(name: str) -> set[str]:
    parsed = parse_name(name)
    without_maker = ("".join(parsed.words[start:]) for start in (1, 2) if start < len(parsed.words))
    return {
        *name_keys(parsed),
        *without_maker,
        *(word for word in parsed.words if word.isalpha() and is_unknown_word(word)),
    }


def _further_keys(thing: Thing, records: Sequence[TopKList], things: Things) -> Iterator[str]:
    yield from (key for key in thing.keys if " " not in key)
    for record in (records[place] for place in thing.lists):
        for item in record.items:
            if things.named(item.name) is thing and (link := link_of(item, record)):
                yield link_term(link)
