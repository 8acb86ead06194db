"""The named features of a candidate, which the ranker weighs and `extract --explain` shows.

Each gives a value for every candidate of a page. Beside these stand those of page_features.py, and each trait
of batch.py: its mean over the candidate's blocks.
"""

from collections.abc import Callable

import numpy as np

from topkcrawler.knowledge.lexicon import singular
from topkcrawler.lists import markup, vocabulary, wording
from topkcrawler.lists.batch import KEY_NAMES, VALUE_NAMES
from topkcrawler.lists.field import Field
from topkcrawler.lists.page_features import PAGE_FEATURES
from topkcrawler.lists.reading import Column
from topkcrawler.page.text import words

Feature = Callable[[Field], Column | float]
_FEATURES: list[Feature] = []
_MARKUP_KEYS = [KEY_NAMES.index(name) for name in ("path", "look", "inline_path", "next_block")]


def feature(function: Feature) -> Feature:
    _FEATURES.append(function)
    return function


# Length


@feature
def has_k_items(field: Field) -> Column:
    return field.has_k


@feature
def whole_group_of_k(field: Field) -> Column:
    return field.has_k & field.whole


@feature
def k_likely_items(field: Field) -> Column:
    """It has k items without having been cut to that length against the evidence."""
    return field.has_k * np.exp(-field.fit.doubts - field.fit.losses)


@feature
def numbered_to_k(field: Field) -> Column:
    return field.has_k & field.counts_from_one


@feature
def k_is_telling(field: Field) -> Column:
    """Three blocks are alike by chance far more often than twenty-six."""
    return field.has_k * (np.log(field.sizes) - 1) * (1 - cut_to_k(field))


@feature
def cut_to_k(field: Field) -> Column:
    return field.each(lambda candidate: all(rule.startswith("k_") for rule in candidate.rules))


@feature
def nearly_k_items(field: Field) -> Column | float:
    return np.abs(field.sizes - field.k) == 1 if field.k else 0


@feature
def short_of_k(field: Field) -> Column | float:
    return np.log(field.k / field.sizes).clip(0) if field.k else 0


@feature
def beyond_k(field: Field) -> Column | float:
    return np.log(field.sizes / field.k).clip(0, 2) if field.k and not field.page.title.open_ended else 0


@feature
def meets_open_k(field: Field) -> Column | float:
    return field.sizes >= field.k if field.k and field.page.title.open_ended else 0


@feature
def declared_length(field: Field) -> Column:
    lengths = {len(names) for names in field.page.declared.item_lists}
    return field.each(lambda candidate: len(candidate) in lengths)


@feature
def length(field: Field) -> Column:
    return np.log(np.minimum(field.sizes, 30)) - 2


@feature
def very_short(field: Field) -> Column:
    return (field.sizes < 4) & ~field.has_k


@feature
def same_length_elsewhere(field: Field) -> Column:
    """Other groups have as many blocks: its contents, its pictures, its prices."""
    firsts, _, lasts = field.groups.ends.T[:, :, None]
    others = (firsts != field.index[field.firsts]) & (lasts != field.index[field.lasts])
    return np.log1p((others & (field.groups.sizes[:, None] == field.sizes)).sum(axis=0))


def _parallel_line(field: Field, direction: int) -> Column:
    """Whether another group of its length runs just before (-1) or after (1) each of its blocks."""
    firsts, _, lasts = field.groups.ends.T[:, :, None]
    first, last = (
        (firsts - field.index[field.firsts]) * direction,
        (lasts - field.index[field.lasts]) * direction,
    )
    short = (field.page.length[firsts] < 60) & (field.page.length[lasts] < 60)
    beside = (first > 0) & (first < 3) & (last > 0) & (last < 3)
    return (beside & short & (field.groups.sizes[:, None] == field.sizes)).any(axis=0)


@feature
def line_above(field: Field) -> Column:
    return _parallel_line(field, -1)


@feature
def line_below(field: Field) -> Column:
    return _parallel_line(field, 1)


# Numbering


@feature
def steady_numbers(field: Field) -> Column:
    return field.steadiness


@feature
def numbered_past_k(field: Field) -> Column:
    """The author miscounted, or went on after the last."""
    return field.counts_from_one & (field.sizes > (field.k or np.inf))


@feature
def numbered_throughout(field: Field) -> Column:
    return field.counts_from_one & (field.steadiness == 1)


@feature
def numbered_headings(field: Field) -> Column:
    return field.counts_from_one * field.mean(field.of(markup.heading))


@feature
def starts_late(field: Field) -> Column:
    return field.first_rank != 1


@feature
def numbers_skip(field: Field) -> Column | float:
    if field.groups.partial:
        return 0
    return field.each(lambda candidate: max(candidate.numbering.ranks)) - field.first_rank >= field.sizes


@feature
def partly_numbered(field: Field) -> Column:
    share = field.mean(field.of(markup.numbered))
    return (share > 0) & (share < 1)


@feature
def jumbled_numbers(field: Field) -> Column:
    return field.mean(field.of(markup.numbered)) * (1 - field.steadiness)


@feature
def numbering_goes_on(field: Field) -> Column:
    """A longer candidate holds this one and is numbered throughout."""
    longer = (field.steadiness == 1)[:, None] & (field.sizes[:, None] > field.sizes)
    return (longer & (field.contains == 1)).any(axis=0)


# Extent and regularity


@feature
def text_covered(field: Field) -> Column:
    return field.coverage


@feature
def text_covered_against_rivals(field: Field) -> Column:
    return np.log(field.coverage / (field.coverage.max() or 1) + 0.02) / 2


@feature
def v_score(field: Field) -> Column:
    areas = field.total(field.of(markup.area))
    return areas / (areas.max() or 1)


@feature
def starts_at(field: Field) -> Column:
    return field.text_before[field.index[field.firsts]] / max(field.text_before[-1], 1)


@feature
def written_about(field: Field) -> Column:
    """Without a k, it is the prose about each thing that tells a ranking from a shop's shelf."""
    page = field.page
    before = np.concatenate(([0], np.cumsum(page[markup.prose] * page.length)))
    prose = before[field.section_ends] - before[field.index]
    return (
        field.mean(np.sqrt(prose / 600).clip(0, 1)) * (field.k is None) * field.mean(field.of(markup.heading))
    )


@feature
def gaps(field: Field) -> Column:
    """The share of the text from its first item to its last that belongs to none of them."""
    span = field.text_before[field.section_ends[field.lasts]] - field.text_before[field.index[field.firsts]]
    return 1 - (field.total(field.section_text) + 1) / (span + 1)


@feature
def adjacent(field: Field) -> Column:
    return field.mean(field.section_ends - field.index == 1)


@feature
def uneven_sections(field: Field) -> Column:
    return field.spread(np.log1p(field.section_text))


@feature
def uneven_blocks(field: Field) -> Column:
    return field.spread(np.log(field.section_ends - field.index))


@feature
def uneven_lines(field: Field) -> Column:
    return field.spread(field.of(wording.word_count))


@feature
def duplicates(field: Field) -> Column:
    return field.mean(field.likeness[:, KEY_NAMES.index("opening")] > 0)


@feature
def any_stock_heading(field: Field) -> Column:
    return field.most(field.of(wording.stock_heading))


@feature
def odd_one_in(field: Field) -> Column:
    """One member's markup is unlike the others'."""
    alike = field.likeness[:, _MARKUP_KEYS].mean(axis=1)
    return field.most(field.mean(alike)[field.group] - alike)


@feature
def stray_end(field: Field) -> Column:
    """Its first or last block, without a number, stands on a tag path of its own, far from the others."""
    alone = (field.likeness[:, KEY_NAMES.index("path")] == 0) & (field.of(markup.numbered) == 0)
    return alone[field.firsts] | alone[field.lasts]


@feature
def sections_alike(field: Field) -> Column:
    return field.mean(field.typical)


@feature
def odd_section(field: Field) -> Column:
    return 2 * field.most(field.mean(field.typical)[field.group] - field.typical)


@feature
def thinnest_section(field: Field) -> Column:
    sizes = np.log1p(field.section_text)
    return field.most(field.mean(sizes)[field.group] - sizes) / 2


@feature
def all_echoed(field: Field) -> Column:
    return field.mean(field.of(wording.echoed)) == 1


@feature
def announced(field: Field) -> Column:
    """The last heading before its first item announces the list."""
    page = field.page
    last_heading = np.maximum.accumulate(np.arange(len(page.blocks)) * page[wording.subheading])
    return page[wording.announces][last_heading[field.index[field.firsts] - 1]]


# What the title promises


def _promises_names(field: Field) -> bool:
    noun = words(field.page.title.concept or "thing")[-1:]
    return vocabulary.ABSTRACT_CONCEPTS.isdisjoint(map(singular, noun))


@feature
def names_as_promised(field: Field) -> Column:
    return field.mean(field.of(wording.coined)) * _promises_names(field)


@feature
def advice_for_names(field: Field) -> Column:
    return field.mean(field.of(wording.imperative)) * _promises_names(field)


@feature
def phrases_for_names(field: Field) -> Column:
    return field.mean(field.of(wording.function_words) + field.of(wording.pronoun)) * _promises_names(field)


@feature
def promises_names(field: Field) -> float:
    return _promises_names(field)


# The members' own evidence


@feature
def whole_group(field: Field) -> Column:
    return field.whole


@feature
def rules_agree(field: Field) -> Column:
    return np.log1p(field.each(lambda candidate: len(field.groups.rules.get(tuple(candidate.blocks), ()))))


@feature
def selections_agree(field: Field) -> Column:
    return np.log1p(field.each(lambda candidate: len(candidate.rules))) - rules_agree(field)


@feature
def holes(field: Field) -> Column:
    return 1 - np.exp(-field.holes)


@feature
def holes_among_headings(field: Field) -> Column:
    return holes(field) * field.mean(field.of(markup.heading))


@feature
def strays(field: Field) -> Column:
    return np.log1p(field.fit.strays)


@feature
def clear_strays(field: Field) -> Column:
    return 1 - np.exp(-2 * field.fit.doubts)


@feature
def items_left_out(field: Field) -> Column:
    return np.log1p(field.fit.left_out)


@feature
def clear_items_left_out(field: Field) -> Column:
    return 1 - np.exp(-2 * field.fit.losses)


_FEATURES += PAGE_FEATURES
FEATURES = [*(each.__name__ for each in _FEATURES), *VALUE_NAMES, *(f"same_{name}" for name in KEY_NAMES)]


def candidate_features(field: Field) -> Column:
    """A row for each candidate, with a column for each of FEATURES."""
    own = np.empty((len(_FEATURES), len(field.sizes)), dtype=np.float32)
    for row, each in enumerate(_FEATURES):
        own[row] = each(field)
    return np.hstack([own.T, field.mean(field.values), field.mean(field.likeness)], dtype=np.float32)
