"""Where a thing is listed."""

from collections.abc import Iterator

from topkcrawler.library.aliases import Aliases
from topkcrawler.library.merge import Appearance, appearances_in
from topkcrawler.library.names.spellings import Spelling, spelling
from topkcrawler.library.search import naming
from topkcrawler.library.store import Library


def mentions(library: Library, name: str, aliases: Aliases) -> list[Appearance]:
    """Each place of the thing, under any of its spellings, in the newest version of a list. Best first."""
    asked = _as_lists_read_it(library, name)
    same, apart = aliases.keys_with(asked.key), aliases.keys_apart_from(asked.key)
    near = set() if asked.key in aliases.alone else {*same, *asked.shorter} - apart
    same = same.union(*map(aliases.keys_with, near - same)) - (near - same)
    found = []
    for record in library.records(naming(library, same | near)):
        places = [(spelling(place.name, record.concept), place) for place in appearances_in(record)]
        # A list that has the very name means something else by a similar one.
        found += [place for read, place in places if read.key in same] or [
            place
            for read, place in places
            if not near.isdisjoint(read.keys) and read.key not in apart and not read.contradicts(asked)
        ]
    return sorted(found, key=lambda place: (not place.ranked, place.rank, place.site or "", place.title))


def _as_lists_read_it(library: Library, name: str) -> Spelling:
    """Only a list's concept says that "Wix Website Builder" may be "Wix"."""
    plain = spelling(name)
    return max([plain, *_readings(library, plain.key)], key=lambda read: len(read.shorter))


def _readings(library: Library, key: str) -> Iterator[Spelling]:
    for record in library.records(naming(library, [key])):
        readings = (spelling(item.name, record.concept) for item in record.items)
        yield from (read for read in readings if read.key == key)
