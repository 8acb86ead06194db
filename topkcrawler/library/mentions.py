"""Where a thing is listed."""

from topkcrawler.library.aliases import Aliases
from topkcrawler.library.merge import Appearance, appearances_in
from topkcrawler.library.search import naming
from topkcrawler.library.spellings import spelling
from topkcrawler.library.store import Library
from topkcrawler.library.things import Things


def mentions(library: Library, name: str, aliases: Aliases) -> list[Appearance]:
    """Each place of the thing, under any of its spellings, in the newest version of a list. Best first."""
    asked = spelling(name)
    keys = {*asked.keys, *aliases.keys_with(asked.key)}
    # Only a list's concept says that "Wix Website Builder" may be "Wix", so look twice.
    for record in library.records(naming(library, keys)):
        for item in record.items:
            if (read := spelling(item.name, record.concept)).key in keys:
                keys.update(read.shorter)
    keys.update(*(aliases.keys_with(key) for key in list(keys)))
    records = list(library.records(naming(library, keys)))
    things = Things(records, aliases)
    meant = set(things.meant_by(name))
    found = [
        appearance
        for record in records
        for appearance in appearances_in(record)
        if things.named(appearance.name) in meant
    ]
    return sorted(found, key=lambda place: (not place.ranked, place.rank, place.site or "", place.title))
