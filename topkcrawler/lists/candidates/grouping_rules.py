"""The ways of grouping a page's blocks that may each head an item. To add one, add a function to RULES."""

from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import pairwise
from operator import attrgetter

from topkcrawler.lists.outline import Outline
from topkcrawler.page.blocks import Block
from topkcrawler.page.zones import Zone

Group = Sequence[Block]
Rule = Callable[[Outline], Iterable[Group]]

_SHORT_LINE = 70
_SPARE_HEADINGS = 2
_BULLETS = "•·*-–—►▶✔✓★"
_path = attrgetter("path")


def _grouped(blocks: Iterable[Block], key: Callable[[Block], Hashable]) -> Iterable[Group]:
    groups: defaultdict[Hashable, list[Block]] = defaultdict(list)
    for block in blocks:
        groups[key(block)].append(block)
    return groups.values()


def tag_path(outline: Outline) -> Iterator[Group]:
    yield from _grouped(outline.heads, _path)
    yield from _grouped((block for block in outline.heads if not block.line), _path)


def tag_path_and_class(outline: Outline) -> Iterable[Group]:
    return _grouped(outline.heads, lambda block: (block.path, block.line, outline.looks[block]))


def heading_level(outline: Outline) -> Iterable[Group]:
    return _grouped(outline.headings, lambda block: block.tag)


def heading_class(outline: Outline) -> Iterable[Group]:
    return _grouped(outline.headings, lambda block: (block.tag, outline.looks[block]))


def lowest_headings(outline: Outline) -> Iterator[Group]:
    """Headings with none below them: items under group headings, or whose tag changes partway."""
    headings = outline.headings
    if headings:
        yield [one for one, following in pairwise(headings) if following.level <= one.level] + headings[-1:]
    for level in (2, 3):
        yield [block for block in headings if block.level in (level, level + 1)]


def any_heading(outline: Outline) -> Iterator[Group]:
    """Items of which some are marked up unlike the rest: by another level, or as a line in bold."""
    leads = outline.bold_leads
    bold = [block for block, lead in leads.items() if block.tag == "p" and len(lead) > len(block.text) - 3]
    yield [block for block in outline.headings if block.level > 1]
    for level in (1, 4):
        yield [block for block in outline.headings if block.level in (level, level + 1)]
    for level in (2, 3, 4) if bold else ():
        if len(headings := [block for block in outline.headings if block.level == level]) > 1:
            yield sorted(headings + bold, key=lambda block: block.index)


def list_items(outline: Outline) -> Iterator[Group]:
    items = {block: block.list_item for block in outline.heads if block.list_item is not None}
    yield from _grouped(items, lambda block: items[block].getparent())
    yield from _grouped(items, _path)


def bold_leads(outline: Outline) -> Iterator[Group]:
    leads = outline.bold_leads
    yield from _grouped(leads, _path)
    yield from _grouped(leads, lambda block: (block.path, leads[block] == block.text))


def link_leads(outline: Outline) -> Iterable[Group]:
    linked = (block for block in outline.heads if block.tag == "p" and block.runs[0].link is not None)
    return _grouped(linked, _path)


def plain_leads(outline: Outline) -> Iterable[Group]:
    leading = (block for block in outline.heads if block.tag == "p" and block in outline.plain_leads)
    return _grouped(leading, _path)


def table_column(outline: Outline) -> Iterator[Group]:
    cells = outline.cells
    data = [block for block in outline.heads if block in cells and not cells[block].in_header]
    yield from _grouped(data, lambda block: (cells[block].table, cells[block].column))
    # One table may be cut into several with the same header.
    yield from _grouped(data, lambda block: (cells[block].header, cells[block].column))


def table_header(outline: Outline) -> Iterable[Group]:
    """The heads of a comparison table that has a column for each item."""
    cells = outline.cells
    top = (
        block for block in outline.heads if block in cells and cells[block].column and not cells[block].row
    )
    return _grouped(top, lambda block: cells[block].table)


def number_run(outline: Outline) -> Iterator[Group]:
    """Blocks whose numbers go up or down in steps of one, whatever their tags."""
    numbered = {
        block: block.number.value for block in outline.heads if block.number and block.number.rest
    } | {block: block.marker for block in outline.heads if block.marker is not None}
    blocks = sorted(numbered, key=lambda block: block.index)
    keys: list[Callable[[Block], Hashable]] = [
        lambda block: block.number.word if block.number else "",
        lambda block: block.level > 0,
        lambda block: block.path,
    ]
    for key in keys:
        for group in _grouped(blocks, key):
            yield from _runs(group, numbered)


def after_lone_number(outline: Outline) -> Iterator[Group]:
    """The blocks that follow numbers which stand in a node of their own."""
    heads = {block.index: block for block in outline.heads}
    for group in _grouped(outline.lone_numbers, _path):
        for run in _runs(group, outline.lone_numbers):
            yield [heads[block.index + 1] for block in run if block.index + 1 in heads]


def _runs(blocks: Group, numbers: dict[Block, int]) -> Iterator[Group]:
    for step in (1, -1):
        runs: list[list[Block]] = []
        ending_at: dict[int, list[Block]] = {}
        for block in blocks:
            number = numbers[block]
            # The run that ends in the number before, or in the one before that after a slip.
            run = ending_at.pop(number - step, None) or ending_at.pop(number - 2 * step, None)
            if run is None:
                runs.append(run := [])
            run.append(block)
            # A list inside an item counts from 1 too; the longer run keeps its claim on the next number.
            if len(run) >= len(ending_at.get(number, ())):
                ending_at[number] = run
        yield from (run for run in runs if len(run) > 1)


def after_image(outline: Outline) -> Iterable[Group]:
    return _grouped(
        (block for block in outline.heads if block.images and not block.zones & Zone.CAPTION),
        lambda block: block.path,
    )


def short_lines(outline: Outline) -> Iterator[Group]:
    """Paragraphs that serve as headings, told from their neighbours by their length and their end."""
    short = [block for block in outline.heads if block.tag == "p" and len(block.text) < _SHORT_LINE]
    yield from _grouped((block for block in short if block.text[-1] not in ".!?"), _path)
    yield from _grouped((block for block in short if block.text[-1] == ":"), _path)


def bulleted_lines(outline: Outline) -> Iterable[Group]:
    bulleted = (block for block in outline.heads if block.text[0] in _BULLETS)
    return _grouped(bulleted, lambda block: (block.path, block.text[0]))


RULES: list[Rule] = [
    tag_path,
    tag_path_and_class,
    heading_level,
    heading_class,
    lowest_headings,
    any_heading,
    list_items,
    bold_leads,
    link_leads,
    plain_leads,
    table_column,
    table_header,
    number_run,
    after_lone_number,
    after_image,
    short_lines,
    bulleted_lines,
]


def continued(outline: Outline, k: int) -> Iterator[Group]:
    """Headings, and a list of the rest under the last of them or the next, if together they are about k."""
    items = (block for block in outline.heads if block.tag == "li" and not block.line)
    lists = [each for each in _grouped(items, lambda block: block.element.getparent()) if 1 < len(each) < k]
    for headings in heading_level(outline):
        for rest in lists:
            first = headings[: bisect(headings, rest[0].index, key=lambda block: block.index)]
            is_announced = outline.sections[0][rest[0].index] >= rest[0].index - 2
            if is_announced and len(first) > 2 and 0 <= len(first) + len(rest) - k <= _SPARE_HEADINGS:
                yield [*first, *rest]


def without_labels(group: Group, outline: Outline) -> Iterator[Group]:
    """The group without the lines that recur in it, such as "Pros" or "Price: …"."""
    keys = list(map(outline.labels.__getitem__, group))
    if len(set(keys)) < len(keys):
        counts = Counter(keys)
        yield [block for block, key in zip(group, keys, strict=True) if counts[key] == 1]
        yield [block for block, key in zip(group, keys, strict=True) if counts[key] <= 2]


def without_adverts(group: Group, outline: Outline) -> Iterator[Group]:
    if not outline.adverts.isdisjoint(group):
        yield [block for block in group if block not in outline.adverts]


def one_section(group: Group, outline: Outline) -> Iterator[Group]:
    """The parts of the group that stand under one heading, directly or through headings of their own."""
    under, _ = outline.sections
    if under[group[0].index] != under[group[-1].index]:
        yield from _grouped(group, lambda block: under[block.index])
        yield from _grouped(group, lambda block: under[max(under[block.index], 0)])


NARROWINGS: list[Callable[[Group, Outline], Iterable[Group]]] = [without_adverts, without_labels, one_section]
"""The ways of making smaller groups from each group."""
