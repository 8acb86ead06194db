"""A run of blocks that may be the list."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from topkcrawler.lists.candidates.copies import Head
from topkcrawler.lists.candidates.read_ranks import Numbering, read_numbering
from topkcrawler.lists.outline import Outline
from topkcrawler.lists.traits.block_features import OPENING_LENGTH
from topkcrawler.page.blocks import Block, Entry, Run

MAX_ITEMS = 5000


@dataclass(eq=False)
class Candidate:
    """Blocks, in page order, each of which may head one item of the list."""

    outline: Outline
    blocks: Sequence[Block]
    rules: list[str]
    """The names of the rules that proposed it."""
    nodes: Sequence[Run] = ()
    """For the paper's picker, the text node of each block that it clustered."""

    def __len__(self) -> int:
        return len(self.blocks)

    @cached_property
    def numbering(self) -> Numbering:
        return read_numbering(self.blocks, self.outline)

    @cached_property
    def labels(self) -> list[str]:
        """Each block's text without the item's number, in page order."""
        if not self.numbering.in_text:
            return [block.text for block in self.blocks]
        return [(block.number and block.number.rest) or block.text for block in self.blocks]

    @property
    def entries(self) -> list[Entry]:
        """The items' starts in rank order, best first."""
        entries = list(map(Entry, self.numbering.ranks, self.blocks, self.labels))
        return entries[::-1] if self.numbering.ordering == "countdown" else entries

    @cached_property
    def heads(self) -> list[Head]:
        return [Head(entry.block.index, entry.label[:OPENING_LENGTH]) for entry in self.entries]
