"""Tables that only CSS draws: rows of plain elements, under a row of labels of the same length."""

from collections.abc import Sequence

from topkcrawler.content.attributes.labels import LONGEST_LABEL, is_gap, tidy_label
from topkcrawler.content.sections.cards import holds
from topkcrawler.content.sections.section import Section
from topkcrawler.content.tables.rows import TableRow
from topkcrawler.content.trims import true_for_most
from topkcrawler.content.vocabulary import RANK_LABEL
from topkcrawler.page.blocks import Block
from topkcrawler.page.lines import line_of
from topkcrawler.page.tree import Element

_WIDTHS = range(3, 21)


def rows_of_boxes(blocks: Sequence[Block], sections: Sequence[Section]) -> list[tuple[Section, TableRow]]:
    """Each section with its row, which is empty unless the list is such a table."""
    labels = _labels(blocks, sections)
    return [_with_row(section, labels) for section in sections]


def _labels(blocks: Sequence[Block], sections: Sequence[Section]) -> list[str]:
    first = sections[0]
    width = 0 if first.card is None else len(first.card)
    if width not in _WIDTHS or not true_for_most(
        (s.card is not None and len(s.card) == width for s in sections), 0.9
    ):
        return []
    start = blocks.index(first.blocks[0])
    above = blocks[max(start - width - 1, 0) : start]
    header = above[-1].element.getparent() if above else None
    if header is None or len(header) != width or holds(header, first.head.block.element):
        return []
    labels = [tidy_label(text) for text in _texts(header, above)]
    are_words = all(len(label) <= LONGEST_LABEL and not label[:1].isdigit() for label in labels)
    return labels if are_words and sum(map(bool, labels)) >= width - 1 and not above[-1].level else []


def _texts(row: Element, blocks: Sequence[Block]) -> list[str]:
    return [" ".join(line_of(block).text for block in blocks if holds(box, block.element)) for box in row]


def _with_row(section: Section, labels: Sequence[str]) -> tuple[Section, TableRow]:
    row, card, tabled = TableRow(), section.card, []
    if card is None or not labels or len(card) != len(labels):
        return section, row
    for box, label, value in zip(card, labels, _texts(card, section.blocks), strict=True):
        if label and not holds(box, section.head.block.element):
            tabled += [line for line in section.body if holds(box, line.block.element)]
            if not is_gap(value) and not RANK_LABEL[section.language].fullmatch(label):
                row.labelled[label] = value
    return section.without(section.above, tabled), row
