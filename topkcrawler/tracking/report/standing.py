"""Where a brand stands: all that its report says."""

from typing import NamedTuple

from topkcrawler.errors import InputError
from topkcrawler.items import TopKList
from topkcrawler.library.brands.find_gaps import gaps
from topkcrawler.library.brands.market import Market
from topkcrawler.library.brands.trend_points import trend
from topkcrawler.library.brands.uncounted import uncounted
from topkcrawler.library.display import counted
from topkcrawler.library.list_changes import ChangeFinder
from topkcrawler.library.records import timestamp
from topkcrawler.library.voting.fusion import Appearance, Row, appearances_in

_LEADERS = 12


class Source(NamedTuple):
    record: TopKList
    places: list[Appearance]
    """Those of the brand's products."""


class Standing:
    def __init__(self, market: Market, since: str | None = None) -> None:
        """Raises InputError where no list votes."""
        library, name = market.library, market.brand.name
        if not market.lists:
            asked = f"matches “{query.text}”" if (query := market.selection.query) else f"names “{name}”"
            raise InputError(f"No list that could vote {asked}, so there is nothing to report.")
        self.market = market
        self.day = min(timestamp(), library.time or timestamp())[:10]
        self.sources, self.trend = _sources(market), trend(market)
        self.gaps, self.uncounted = gaps(market), uncounted(market)
        timeline = ChangeFinder(library, market.aliases, since, everything=True)
        gone = (left.record for left in market.voting.left_out if left.is_gone)
        ids = {record.id for record in (*market.lists, *gone)}
        self.changes = timeline.changes(name, among=ids)
        """The brand's own."""
        told = {(change.id, change.change, about) for change in self.changes for about in (change.name, None)}
        self.other_changes = [
            each for each in timeline.changes(among=ids) if (each.id, each.change, each.name) not in told
        ]
        self.checked = _checked(market, timeline.since, since, bool(self.changes))
        """A sentence or two on whether anything changed, and on when the lists were last checked."""

    @property
    def title(self) -> str:
        query = self.market.selection.query
        return f"{self.market.brand.name} in the rankings" + (f" of “{query.text}”" if query else "")

    @property
    def chart(self) -> list[Row]:
        """Those with the largest share of voice, and the brand and its rivals wherever they stand."""
        rows = sorted(self.market.rows, key=lambda row: -row.share)
        tracked = {each.name for each in (self.market.own, *self.market.rivals)}
        return rows[:_LEADERS] + [row for row in rows[_LEADERS:] if row.name in tracked]


def _sources(market: Market) -> list[Source]:
    """The brand's best places first."""
    sources = [
        Source(
            record, [place for place in appearances_in(record) if market.competitor(place.name) is market.own]
        )
        for record in market.lists
    ]
    return sorted(
        sources,
        key=lambda source: min(((0, not place.ranked, place.rank) for place in source.places), default=(1,)),
    )


def _checked(market: Market, start: str | None, since: str | None, has_changed: bool) -> str:
    """Tells "nothing changed" from "not checked since". `start` is the time from which changes count."""
    library, ids = market.library, {record.id for record in market.lists}
    rows = library.select(
        "SELECT id, min(since), max(iif(last_seen <= ?1, last_seen, "
        "coalesce((SELECT max(seen_at) FROM sightings WHERE list = spans.list AND seen_at <= ?1), since))) "
        "FROM lists JOIN spans USING (list) WHERE since <= ?1 GROUP BY list",
        (library.time or "9",),
    )
    seen = [(first, last) for list_id, first, last in rows if list_id in ids]
    latest = max(last for _, last in seen)
    if not (has_changed or any(last > max(first, start or "") for first, last in seen)):
        return f"Not checked since {latest[:10]}, so no change can be known."
    period = f" since {since[:10]}" if since else ""
    shown = f"Every change{period}" if since else "The latest change in each list"
    text = f"{shown if has_changed else f'Nothing changed{period}'}. Last checked on {latest[:10]}."
    began = max((check.started_at for check in library.checks() if check.started_at <= latest), default="")
    if missed := [last for _, last in seen if last < began]:
        text += f" That check did not reach {len(missed):,} of {counted(len(seen), 'list')}"
        text += f", last read on {max(missed)[:10]} or earlier."
    return text
