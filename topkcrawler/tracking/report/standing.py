"""Where a brand stands: all that its report says."""

from dataclasses import dataclass

from topkcrawler.errors import InputError
from topkcrawler.items import TopKList
from topkcrawler.library.aliases import Aliases
from topkcrawler.library.changes import Change, Timeline
from topkcrawler.library.gaps import Gaps, gaps_in, is_brand, market_of
from topkcrawler.library.merge import Appearance, Merged, Row, appearances_in, merge
from topkcrawler.library.records import timestamp
from topkcrawler.library.store import Library
from topkcrawler.library.voting.voters import Selection

_LEADERS = 12


@dataclass(frozen=True, slots=True)
class Source:
    record: TopKList
    places: list[Appearance]
    """The brand's, and its products'."""


@dataclass(frozen=True, slots=True)
class Standing:
    name: str
    topic: str | None
    is_about_its_lists: bool
    """Whether the lists were chosen for naming the brand or a rival."""
    day: str
    since: str | None
    merged: Merged
    own: list[Row]
    """The brand's row, and then those of its products."""
    sources: list[Source]
    gaps: Gaps
    changes: list[Change]
    """The brand's own."""
    other_changes: list[Change]

    @property
    def title(self) -> str:
        return f"{self.name} in the rankings" + (f" of “{self.topic}”" if self.topic else "")

    @property
    def chart(self) -> list[Row]:
        """The things with the largest share of voice, and the brand wherever it stands."""
        rows = sorted(self.merged.rows, key=lambda row: -row.share)
        return rows[:_LEADERS] + [row for row in rows[_LEADERS:] if row in self.own]


def standing(
    library: Library,
    name: str,
    selection: Selection,
    aliases: Aliases,
    rivals: tuple[str, ...] = (),
    since: str | None = None,
) -> Standing:
    """Among the lists that vote or, for an empty selection, among those that name the brand or its rivals."""
    topic = selection.query.text if selection.query else None
    merged = merge(library, market_of(library, name, selection, aliases, rivals), aliases, [name, *rivals])
    if not merged.sources:
        asked = f"matches “{topic}”" if topic else f"names “{name}”"
        raise InputError(f"No list that could vote {asked}, so there is nothing to report.")
    sources = [
        Source(
            record, [place for place in appearances_in(record) if is_brand(place.name, name, merged.things)]
        )
        for record in merged.sources
    ]
    sources.sort(
        key=lambda source: min(((0, not place.ranked, place.rank) for place in source.places), default=(1,))
    )
    own = [row for row in merged.rows if is_brand(row.appearances[0].name, name, merged.things)]
    own.sort(key=lambda row: merged.things.named(row.appearances[0].name) is not merged.things.named(name))
    found = gaps_in(merged.sources, merged.things, name, rivals)
    timeline = Timeline(library, aliases, since, everything=True)
    ids = {record.id for record in merged.sources} | {
        left.record.id for left in merged.left_out if left.is_gone
    }
    # Without a selection, the brand has also lost its place in any list that it left.
    changes = timeline.changes(name, among=None if selection.is_empty else ids)
    told = {(change.id, change.change, about) for change in changes for about in (change.name, None)}
    others = [each for each in timeline.changes(among=ids) if (each.id, each.change, each.name) not in told]
    return Standing(
        name, topic, selection.is_empty, timestamp()[:10], since, merged, own, sources, found, changes, others
    )
