"""Finds a page's list from a few of its names, and a CSS selector for it."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import get_close_matches
from itertools import islice, product

from topkcrawler.decisions.saved import LineIndex
from topkcrawler.errors import InputError
from topkcrawler.extraction import Extractor
from topkcrawler.lists.candidates.hint import hinted_candidate, matched_elements
from topkcrawler.lists.outline import Outline
from topkcrawler.lists.ranking import Ranking
from topkcrawler.page.blocks import Block
from topkcrawler.page.text import clipped, words
from topkcrawler.page.tree import Element

# A name with a number or a hash in it is seldom the same on a site's next page.
_STABLE_NAME = re.compile(r"[A-Za-z][A-Za-z_-]*")
_ANCESTORS_TRIED = 5
_CLASSES_TRIED = 3
_FEWEST_ITEMS = 2
_SHORTEST_LIST = 3


def lines_with(extractor: Extractor, ranking: Ranking, names: Sequence[str]) -> Sequence[Block]:
    """The lines of the likeliest list that has all these names. `ranking` is one with rivals.

    Raises InputError where there is none.
    """
    found = ranking.found
    naming = [_lines_naming(name, found.outline) for name in names]
    places = [
        place
        for place, candidate in enumerate(found.candidates)
        if all(not lines.isdisjoint(candidate.blocks) for lines in naming)
    ]
    if places:
        features = None if found.features is None else found.features[places]
        holding = replace(found, candidates=[found.candidates[place] for place in places], features=features)
        if scored := extractor.rank(holding).scored:
            return _without_sections(scored[0].candidate.blocks, set().union(*naming))
    # The picker may have proposed no such list. Then it is the lines that look like those with the names.
    index = LineIndex(ranking)
    looks = set.intersection(*({index.look(line) for line in lines} for lines in naming))
    groups = [[line for line in found.outline.blocks if index.look(line) == look] for look in sorted(looks)]
    if groups := [group for group in groups if len(group) >= _FEWEST_ITEMS]:
        return min(
            groups, key=lambda group: (not group[0].level, sum(len(line.text) for line in group) / len(group))
        )
    raise InputError("No list on the page has all of these names. Give only names of one list.")


def _without_sections(lines: Sequence[Block], named: set[Block]) -> Sequence[Block]:
    """Drop the headings of a higher level than the named lines: they head the page's sections.

    Lines that differ in other ways stay. Where a likely list has such lines, they are mostly items.
    """
    top = min(line.level or math.inf for line in lines if line in named)
    items = [line for line in lines if (line.level or math.inf) >= top]
    return items if len(items) >= _SHORTEST_LIST else lines


def _lines_naming(name: str, outline: Outline) -> set[Block]:
    wanted = f" {' '.join(words(name))} "
    if lines := {line for line in outline.blocks if wanted in f" {' '.join(words(line.text))} "}:
        return lines
    close = get_close_matches(name, [clipped(line.text, 2 * len(name) + 1) for line in outline.heads], n=1)
    raise InputError(f"“{name}” is not on the page." + (f" Did you mean “{close[0]}”?" if close else ""))


def selector_for(ranking: Ranking, lines: Sequence[Block]) -> str | None:
    """The simplest `item_css` that finds just these lines, if any does."""
    pages, texts = [page.whole for page in ranking.found.pages], [line.text for line in lines]
    outline = Outline(pages, set())
    for css in sorted(
        set(_selectors(lines[len(lines) // 2].element)), key=lambda css: (css.count(" "), len(css), css)
    ):
        if len(matched_elements(pages, css)) == len(lines):
            hinted = hinted_candidate(outline, css)
            if hinted and [line.text for line in hinted.blocks] == texts:
                return css
    return None


def _selectors(element: Element) -> Iterator[str]:
    own = list(_simple_selectors(element))
    for depth, ancestor in enumerate(islice(element.iterancestors(), _ANCESTORS_TRIED)):
        for outer, inner in product(_simple_selectors(ancestor), own):
            yield f"{outer} {inner}"
            if depth == 0:
                yield f"{outer} > {inner}"
    yield from own


def _simple_selectors(element: Element) -> Iterator[str]:
    if not (isinstance(tag := element.tag, str) and tag.replace("-", "").isalnum()):
        return
    yield tag
    classes = filter(_STABLE_NAME.fullmatch, element.get("class", "").split())
    yield from (f"{tag}.{name}" for name in islice(classes, _CLASSES_TRIED))
    if _STABLE_NAME.fullmatch(name := element.get("id", "")):
        yield f"#{name}"
