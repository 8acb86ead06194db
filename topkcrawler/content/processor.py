"""The content processor: from where each item starts to its name, attributes and context."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from topkcrawler.items import Column, ListItem, Title
from topkcrawler.page.blocks import Block, Entry

if TYPE_CHECKING:
    from topkcrawler.knowledge.taxonomy import Taxonomy


def process(
    blocks: Sequence[Block], entries: Sequence[Entry], title: Title, taxonomy: Taxonomy
) -> tuple[list[ListItem], list[Column]]:
    """One item for each entry, in the entries' order, and the columns of their attributes."""
    return [ListItem(rank=entry.rank, name=entry.label, heading=entry.block.text) for entry in entries], []
