"""The values that every stage shares: a page's text, cut into blocks."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from topkcrawler.knowledge.wordlists import Language
from topkcrawler.page.numbering import Number
from topkcrawler.page.text import visible_text
from topkcrawler.page.tree import Element

FontSizes = Mapping[Element, float]
"""Font sizes in pixels, as a browser computed them."""

SEAM = "\u2029"
"""The text of a run that stands for a gap which only CSS makes. It reads as a space."""

_UNDETECTED = Language("")


class Image(NamedTuple):
    element: Element
    background: str = ""
    """The address of its CSS background, if it is no `<img>`."""


class Run(NamedTuple):
    """One text node, and how it looks."""

    text: str
    """As it stands in the markup, with its white space."""
    element: Element
    path: int
    """Equal for text nodes with the same tag path. Like any hash, it holds within one process only."""
    size: float
    """The font size in pixels, estimated from the markup."""
    bold: bool
    struck: bool
    raised: bool
    link: Element | None


@dataclass(slots=True, eq=False)
class Block:
    """A visible line or paragraph: the text between two block-level tags or line breaks."""

    index: int
    """Its place in `Page.blocks`."""
    element: Element
    """The nearest block-level element round it. Several blocks may share one."""
    tag: str
    level: int
    """1 to 6 for a heading, else 0."""
    path: int
    """Equal for blocks whose elements have the same tag path."""
    text: str
    runs: list[Run]
    zones: int
    """The `Zone` bits of all elements round it."""
    line: int
    """How many blocks of the same element come before it."""
    list_item: Element | None
    """The list item (`<li>`, `<dt>`, `role=listitem`) whose first block this is."""
    marker: int | None
    """The number that the browser draws before it, as the first block of an item of an `<ol>`."""
    images: Sequence[Image]
    """The pictures in it, and between it and the block before. Those in `<noscript>` count."""
    base_url: str | None
    """What its links are relative to."""
    language: Language = _UNDETECTED
    """Its page's. This and `number` are set after the walk, since the blocks tell the language."""
    number: Number | None = None
    """The number that its text starts with."""

    @property
    def bold_lead(self) -> str:
        """The bold text that it starts with, after any number: "Name" of `<p>1. <b>Name</b> is…`."""
        lead: list[str] = []
        for run in self.runs:
            if run.bold or (lead and run.text.isspace()):
                lead.append(run.text)
            elif lead or any(map(str.isalpha, run.text)):
                break
        return visible_text("".join(lead))


HEADING_LEVELS = {f"h{level}": level for level in range(1, 7)}


class Entry(NamedTuple):
    """Where an item of a list starts."""

    rank: int
    block: Block
    """The block that heads it. In a table, the first block of the cell that names it."""
    label: str
    """The block's text without the item's number."""
