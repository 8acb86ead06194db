"""Formats a library's answers for people, in commands, templates and the report."""

from collections.abc import Callable, Iterable, Sequence
from itertools import groupby
from typing import TYPE_CHECKING, Any, NamedTuple

from topkcrawler.items import ListItem, Price, Rating, TopKList
from topkcrawler.page.addresses import is_web_url
from topkcrawler.page.text import words

if TYPE_CHECKING:
    from topkcrawler.library.brands.find_gaps import Gap
    from topkcrawler.library.item_table import ItemRow
    from topkcrawler.library.list_changes import Change
    from topkcrawler.library.search.results import Hit, Results
    from topkcrawler.library.voting.fusion import Appearance

_COLUMNS = 6
_COLUMNS_BESIDE_TEXT = 4
_LONGEST_CELL = 80
_HEAT_UP_TO_RANK = (1, 2, 3, 5, 10)


def web_url(url: str | None) -> str | None:
    """The address, if it is safe to link to: `javascript:` and `data:` are not."""
    return url if url and url.lower().startswith(("http://", "https://")) and is_web_url(url) else None


def address(article: "TopKList | Gap") -> str | None:
    """Its address on the web. A saved page may name none."""
    return web_url(article.url) or web_url(article.canonical_url)


def heat(place: "Appearance") -> str:
    """The style of a place in a list."""
    if place.self_listed:
        return "own"
    if not place.ranked:
        return "listed"
    return f"heat-{sum(place.rank <= rank for rank in _HEAT_UP_TO_RANK)}"


class Figure(NamedTuple):
    """An item's price or rating."""

    text: str
    written: str
    """The page's own words, where they say more."""


class ItemTable:
    """Lays out a list's items: price and rating first, then the attributes that fit into a column."""

    def __init__(self, record: TopKList) -> None:
        read = {
            "Price": any(item.price for item in record.items),
            "Rating": any(item.rating for item in record.items),
        }
        self.figures = [name for name, is_read in read.items() if is_read]
        longest: dict[str, int] = {}
        for item in record.items:
            for name, value in self._attributes(item).items():
                longest[name] = max(len(value), longest.get(name, 0))
        room = _COLUMNS_BESIDE_TEXT if any(item.description for item in record.items) else _COLUMNS
        self.columns = [name for name, length in longest.items() if length <= _LONGEST_CELL][
            : room - len(self.figures)
        ]

    def figure(self, item: ListItem, name: str) -> Figure:
        """It takes in the attribute of its name, which would be a second column with that heading."""
        text = price(item.price) if name == "Price" else rating(item.rating)
        written = "; ".join(value for key, value in item.attributes.items() if key.capitalize() == name)
        is_same = words(written) == words(text)[: len(words(written))]
        return Figure(text, "" if is_same else written)

    def others(self, item: ListItem) -> dict[str, str]:
        """The attributes that stand under the item's name."""
        return {name: value for name, value in self._attributes(item).items() if name not in self.columns}

    def _attributes(self, item: ListItem) -> dict[str, str]:
        return {
            name: value for name, value in item.attributes.items() if name.capitalize() not in self.figures
        }


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def quoted(texts: Sequence[str], conjunction: str = "and") -> str:
    return f" {conjunction} ".join(f"“{text}”" for text in texts)


def hit_note(hit: "Hit") -> str:
    """How a search's result falls short of the query."""
    lacks = f"Lacks {quoted(hit.lacks)}." if hit.lacks else ""
    return f"{lacks} Matches by an item: {', '.join(hit.names)}".strip() if hit.names else lacks


def search_note(found: "Results") -> str:
    """Why no result has all that was asked for."""
    if found.unknown:
        return f"No list has {quoted(found.unknown, 'or')}."
    return "" if found.exact or not found.total else "No title has all of these words."


def gap_notes(gap: "Gap") -> list[str]:
    """Why it may be no gap that can be closed."""
    notes = {
        "read only in part": not gap.complete,
        "ranks alternatives to it": gap.is_about_it,
        "on a rival’s own site": gap.on_rival_site,
    }
    return [note for note, applies in notes.items() if applies]


def outcome_label(outcome: str) -> str:
    return "not fetched" if outcome == "dropped_by_title" else outcome.replace("_", " ")


def change_label(change: "Change") -> str:
    labels = {"list_new": "list back" if change.is_back else "new list", "list_gone": "list gone"}
    return labels.get(change.change, change.direction)


def period(change: "Change") -> str:
    return " → ".join(time[:10] for time in (change.before_at, change.after_at) if time)


def by_list(changes: Iterable["Change"]) -> list[list["Change"]]:
    """Changes, grouped by their list and their time."""
    return [list(group) for _, group in groupby(changes, key=lambda change: (change.id, change.after_at))]


def price(value: Price | None) -> str:
    # Imported late, so that the commands start quickly.
    from topkcrawler.library.list_changes import price_text

    if value is None or not value.amount:
        return "Free" if value else ""
    text = "from " * value.is_from + price_text(value)
    return text + (f" per {value.per}" if value.per else "") + ", or free" * value.has_free_plan


def rating(value: Rating | None) -> str:
    numbers = (value.value, value.best) if value else ()
    return " / ".join(f"{number:g}" for number in numbers if number is not None)


def item_price(row: "ItemRow") -> str:
    if row.price is None:
        return ""
    terms = (row.price_per, bool(row.price_is_from), bool(row.price_has_free_plan))
    return price(Price(row.price, row.price_currency, row.price_period, *terms))


def item_rating(row: "ItemRow") -> str:
    return "" if row.rating is None else rating(Rating(row.rating, row.rating_best))


FILTERS: dict[str, Callable[..., Any]] = {
    "web_url": web_url,
    "address": address,
    "heat": heat,
    "item_table": ItemTable,
    "count_of": counted,
    "hit_note": hit_note,
    "search_note": search_note,
    "gap_notes": gap_notes,
    "outcome_label": outcome_label,
    "change_label": change_label,
    "by_list": by_list,
    "period": period,
    "price": price,
    "rating": rating,
    "item_price": item_price,
    "item_rating": item_rating,
    "percent": "{:.0%}".format,
}
