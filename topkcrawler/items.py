"""A title's reading and the records, as dataclasses that itemadapter reads. docs/output.md describes them."""

from dataclasses import asdict, dataclass, field
from typing import Any, Literal

SCHEMA = 1

Ordering = Literal["ranked", "countdown", "unnumbered"]
Relation = Literal["before", "during", "after"]
DecidedBy = Literal["ranker", "model", "person", "selector"]
ColumnSource = Literal["header", "pair", "concept"]


@dataclass(frozen=True, slots=True)
class When:
    """The time that a title names. `start` and `end` are ISO dates, or None where it leaves them open."""

    text: str
    relation: Relation = "during"
    start: str | None = None
    end: str | None = None


@dataclass(frozen=True, slots=True)
class Where:
    """The place that a title names. `country` is an ISO 3166 code."""

    text: str
    country: str | None = None


@dataclass(frozen=True, slots=True)
class Title:
    """A title that promises a list. `k` is None for a ranking that states no length."""

    text: str
    k: int | None = None
    concept: str | None = None
    criterion: str | None = None
    when: When | None = None
    where: Where | None = None
    open_ended: bool = False
    """Whether k is a lower bound, as in "50+"."""
    confidence: float = 1.0
    promises_list: bool = True
    """False for a title that the gate would drop, on a page that is read all the same."""

    @property
    def kind(self) -> Literal["counted", "uncounted"]:
        return "uncounted" if self.k is None else "counted"


@dataclass(frozen=True, slots=True)
class Price:
    amount: float
    currency: str | None = None
    period: str | None = None
    """What one payment covers, such as "month", "year" or "night"."""
    per: str | None = None
    """What one pays for, such as "user" or "seat"."""
    is_from: bool = False
    """Whether it is the lower end of a range, or a "from" price."""
    has_free_plan: bool = False
    """Whether the page names a free plan too."""


@dataclass(frozen=True, slots=True)
class Rating:
    """An item's one overall score: 4.5 of 5 is `value` 4.5 and `best` 5."""

    value: float
    best: float | None = None


@dataclass(frozen=True, slots=True)
class Column:
    """An attribute of a list's items, and how its name was found."""

    name: str
    source: ColumnSource


@dataclass(frozen=True, slots=True)
class Scores:
    """The paper's P-score and V-score, and whether a browser measured the font sizes."""

    p: float = 0.0
    v: float = 0.0
    rendered: bool = False


@dataclass(slots=True, kw_only=True)
class ListItem:
    """One thing in a list. `name` is the thing alone; `heading` is its line as the page shows it."""

    rank: int
    name: str
    heading: str | None = None
    award: str | None = None
    url: str | None = None
    image: str | None = None
    description: str | None = None
    attributes: dict[str, str] = field(default_factory=dict)
    price: Price | None = None
    rating: Rating | None = None
    affiliate: bool | None = None
    """Whether `url` is an affiliate or sponsored link. None where there is no link, or it is not known."""
    destination: str | None = None
    """Where `url` leads, as far as the address itself tells, without tracking."""


@dataclass(slots=True, kw_only=True)
class TopKList:
    """One list, with its items in rank order, best first."""

    schema: int = SCHEMA
    id: str
    url: str | None = None
    canonical_url: str | None = None
    site: str | None = None
    pages: list[str] = field(default_factory=list)
    fetched_at: str | None = None
    title: str
    k: int | None = None
    concept: str | None = None
    criterion: str | None = None
    when: When | None = None
    where: Where | None = None
    ordering: Ordering = "ranked"
    complete: bool = True
    confidence: float = 1.0
    scores: Scores = field(default_factory=Scores)
    columns: list[Column] = field(default_factory=list)
    items: list[ListItem] = field(default_factory=list)
    language: str | None = None
    authors: list[str] = field(default_factory=list)
    published: str | None = None
    modified: str | None = None
    decided_by: DecidedBy | None = None

    def to_dict(self) -> dict[str, Any]:
        """The record as a feed holds it."""
        return asdict(self)
