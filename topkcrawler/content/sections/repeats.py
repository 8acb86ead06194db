"""The full sections of a page whose list was found as a table or a short summary."""

from collections.abc import Collection, Sequence

from topkcrawler.content.names.matching import NameIndex
from topkcrawler.page.blocks import Block, Entry
from topkcrawler.page.numbering import without_rank
from topkcrawler.page.zones import Zone

_ELSEWHERE = Zone.NAVIGATION | Zone.FOOTER | Zone.COMMENTS | Zone.CONTENTS | Zone.RELATED


def find_repeats(blocks: Sequence[Block], names: NameIndex, taken: Collection[Block]) -> dict[int, Entry]:
    """The headings that name the items again, by the item's place. They are all of one level."""
    by_level: dict[int, dict[int, Entry]] = {}
    for block in blocks:
        if block.level and not block.zones & _ELSEWHERE and block not in taken:
            label = without_rank(block.text, block.language)
            if (place := names.find(label)) is not None:
                by_level.setdefault(block.level, {}).setdefault(place, Entry(place + 1, block, label))
    found = max(by_level.values(), key=len, default={})
    return found if len(found) >= max(2, min(names.size / 2, 5)) else {}
