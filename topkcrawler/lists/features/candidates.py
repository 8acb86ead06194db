"""The features of a candidate's length, numbering, extent and regularity, and of its members' log-odds."""

import numpy as np

from topkcrawler.lists.arrays import Array, probability
from topkcrawler.lists.features.candidate_batch import CandidateBatch, feature
from topkcrawler.lists.features.page import title_log_odds
from topkcrawler.lists.traits import markup, surroundings, wording

_MARKUP_KEYS = (markup.path, markup.look, markup.inline_path, markup.next_block)


# Length


@feature
def has_k_items(batch: CandidateBatch) -> Array:
    return batch.has_k


@feature
def numbered_to_k(batch: CandidateBatch) -> Array:
    return batch.has_k & batch.counts_from_one


@feature
def k_is_telling(batch: CandidateBatch) -> Array:
    """Three blocks are alike by chance far more often than twenty-six."""
    return batch.has_k * (np.log(batch.sizes) - 1) * (1 - cut_to_k(batch))


@feature
def cut_to_k(batch: CandidateBatch) -> Array:
    return batch.each(lambda candidate: all(rule.startswith("k_") for rule in candidate.rules))


@feature
def sure_title_of_k(batch: CandidateBatch) -> Array:
    return batch.has_k * title_log_odds(batch)


@feature
def likely_selection_near_k(batch: CandidateBatch) -> Array | float:
    return (
        (np.abs(batch.sizes - batch.k) <= max(1, 0.15 * batch.k)) * likely_selection(batch) if batch.k else 0
    )


@feature
def text_covered_by_k(batch: CandidateBatch) -> Array:
    return batch.has_k * np.sqrt(batch.coverage)


@feature
def goes_on_in_another_form(batch: CandidateBatch) -> Array:
    headings = batch.of(markup.heading)
    return (headings[batch.firsts] > headings[batch.lasts]) & (batch.share(markup.list_item) > 0.15)


@feature
def nearly_k_items(batch: CandidateBatch) -> Array | float:
    return np.abs(batch.sizes - batch.k) == 1 if batch.k else 0


@feature
def short_of_k(batch: CandidateBatch) -> Array | float:
    return np.log(batch.k / batch.sizes).clip(0) if batch.k else 0


@feature
def beyond_k(batch: CandidateBatch) -> Array | float:
    return np.log(batch.sizes / batch.k).clip(0, 2) if batch.k and not batch.page.title.open_ended else 0


@feature
def meets_open_k(batch: CandidateBatch) -> Array | float:
    return batch.sizes >= batch.k if batch.k and batch.page.title.open_ended else 0


@feature
def declared_length(batch: CandidateBatch) -> Array:
    lengths = {len(names) for names in batch.page.declared.item_lists}
    return batch.each(lambda candidate: len(candidate) in lengths)


@feature
def length(batch: CandidateBatch) -> Array:
    return np.log(np.minimum(batch.sizes, 30)) - 2


@feature
def very_short(batch: CandidateBatch) -> Array:
    return (batch.sizes < 4) & ~batch.has_k


def parallel_line(batch: CandidateBatch, direction: int) -> Array:
    """Whether another group of its length runs just before (-1) or after (1) each of its blocks."""
    firsts, _, lasts = batch.groups.ends.T[:, :, None]
    first, last = (
        (firsts - batch.index[batch.firsts]) * direction,
        (lasts - batch.index[batch.lasts]) * direction,
    )
    short = (batch.page.length[firsts] < 60) & (batch.page.length[lasts] < 60)
    beside = (first > 0) & (first < 3) & (last > 0) & (last < 3)
    return (beside & short & (batch.groups.sizes[:, None] == batch.sizes)).any(axis=0)


@feature
def line_below(batch: CandidateBatch) -> Array:
    return parallel_line(batch, 1)


# Numbering


@feature
def steady_numbers(batch: CandidateBatch) -> Array:
    return batch.steadiness


@feature
def numbered_throughout(batch: CandidateBatch) -> Array:
    return batch.counts_from_one & (batch.steadiness == 1)


@feature
def numbered_headings(batch: CandidateBatch) -> Array:
    return batch.counts_from_one * batch.share(markup.heading)


@feature
def numbers_skip(batch: CandidateBatch) -> Array | float:
    if batch.groups.partial:
        return 0
    return batch.each(lambda candidate: max(candidate.numbering.ranks)) - batch.first_rank >= batch.sizes


@feature
def partly_numbered(batch: CandidateBatch) -> Array:
    share = batch.share(markup.numbered)
    return (share > 0) & (share < 1)


@feature
def numbered_by_section(batch: CandidateBatch) -> Array:
    return batch.each(lambda candidate: candidate.numbering.restarts)


@feature
def one_of_numbered_sections(batch: CandidateBatch) -> Array:
    """A longer candidate holds this one, and counts from 1 in each of its sections."""
    longer = (numbered_by_section(batch) > 0)[:, None] & (batch.sizes[:, None] > batch.sizes)
    return (longer & (batch.contains == 1)).any(axis=0)


@feature
def numbering_goes_on(batch: CandidateBatch) -> Array:
    """A longer candidate holds this one and is numbered throughout."""
    longer = (batch.steadiness == 1)[:, None] & (batch.sizes[:, None] > batch.sizes)
    return (longer & (batch.contains == 1)).any(axis=0)


# Extent and regularity


@feature
def all_subheadings(batch: CandidateBatch) -> Array:
    """Its blocks are all the headings right under one subheading."""
    page, under = batch.page, batch.page.under[batch.index]
    parent = under[batch.firsts]
    are_children = batch.mean((under == parent[batch.group]) * batch.of(markup.heading)) == 1
    children = np.expm1(page[surroundings.child_headings][parent]).round()
    return are_children & (children == batch.sizes) & (page.level[parent] > 1)


@feature
def all_set_apart(batch: CandidateBatch) -> Array:
    return batch.share(markup.set_apart) == 1


@feature
def all_with_prose(batch: CandidateBatch) -> Array:
    return batch.mean(batch.below(markup.prose)) == 1


@feature
def linked_teasers(batch: CandidateBatch) -> Array:
    return batch.share(markup.starts_with_link) * batch.share(surroundings.teaser)


@feature
def text_covered(batch: CandidateBatch) -> Array:
    return batch.coverage


@feature
def text_covered_against_rivals(batch: CandidateBatch) -> Array:
    return np.log(batch.coverage / (batch.coverage.max() or 1) + 0.02) / 2


@feature
def v_score(batch: CandidateBatch) -> Array:
    areas = batch.total(batch.of(markup.area))
    return areas / (areas.max() or 1)


@feature
def starts_at(batch: CandidateBatch) -> Array:
    return batch.text_before[batch.index[batch.firsts]] / max(batch.text_before[-1], 1)


@feature
def written_about(batch: CandidateBatch) -> Array:
    """Without a k, it is the prose about each thing that tells a ranking from a shop's shelf."""
    page = batch.page
    before = np.concatenate(([0], np.cumsum(page[markup.prose] * page.length)))
    prose = before[batch.section_ends] - before[batch.index]
    return batch.mean(np.sqrt(prose / 600).clip(0, 1)) * (batch.k is None) * batch.share(markup.heading)


@feature
def uneven_sections(batch: CandidateBatch) -> Array:
    return batch.spread(np.log1p(batch.section_text))


@feature
def uneven_blocks(batch: CandidateBatch) -> Array:
    return batch.spread(np.log(batch.section_ends - batch.index))


@feature
def duplicates(batch: CandidateBatch) -> Array:
    return batch.mean(batch.likeness(wording.opening) > 0)


@feature
def any_stock_heading(batch: CandidateBatch) -> Array:
    return batch.most(batch.of(wording.stock_heading))


@feature
def odd_one_in(batch: CandidateBatch) -> Array:
    """One member's markup is unlike the others'."""
    alike = np.mean([batch.likeness(key) for key in _MARKUP_KEYS], axis=0)
    return batch.most(batch.mean(alike)[batch.group] - alike)


@feature
def stray_end(batch: CandidateBatch) -> Array:
    """Its first or last block, without a number, stands on a tag path of its own, far from the others."""
    alone = (batch.likeness(markup.path) == 0) & (batch.of(markup.numbered) == 0)
    return alone[batch.firsts] | alone[batch.lasts]


@feature
def odd_section(batch: CandidateBatch) -> Array:
    return 2 * batch.most(batch.mean(batch.typical)[batch.group] - batch.typical)


@feature
def thinnest_section(batch: CandidateBatch) -> Array:
    sizes = np.log1p(batch.section_text)
    return batch.most(batch.mean(sizes)[batch.group] - sizes) / 2


# The members' own evidence


@feature
def whole_group(batch: CandidateBatch) -> Array:
    return batch.whole


@feature
def rules_agree(batch: CandidateBatch) -> Array:
    return np.log1p(batch.each(lambda candidate: len(batch.groups.rules.get(tuple(candidate.blocks), ()))))


@feature
def selections_agree(batch: CandidateBatch) -> Array:
    return np.log1p(batch.each(lambda candidate: len(candidate.rules))) - rules_agree(batch)


@feature
def holes(batch: CandidateBatch) -> Array:
    return 1 - np.exp(-batch.holes)


@feature
def holes_among_headings(batch: CandidateBatch) -> Array:
    return holes(batch) * batch.share(markup.heading)


@feature
def strays(batch: CandidateBatch) -> Array:
    return np.log1p(batch.fit.strays)


@feature
def items_left_out(batch: CandidateBatch) -> Array:
    return np.log1p(batch.fit.left_out)


@feature
def clear_items_left_out(batch: CandidateBatch) -> Array:
    return 1 - np.exp(-2 * batch.fit.losses)


@feature
def likely_selection(batch: CandidateBatch) -> Array:
    return np.exp(batch.chance_in_group)


@feature
def unlikely_selection(batch: CandidateBatch) -> Array:
    return np.log1p(-batch.chance_in_group.clip(None, 0))


@feature
def members_are_items(batch: CandidateBatch) -> Array:
    return batch.mean(batch.item_log_odds.clip(-6, 6)) / 3


@feature
def weakest_member(batch: CandidateBatch) -> Array:
    return -batch.most(-batch.item_log_odds.clip(-6, 6)) / 3


@feature
def part_of_a_likely_list(batch: CandidateBatch) -> Array:
    """The weakest member of the best longer candidate that holds it."""
    longer = (batch.contains == 1) & (batch.sizes[:, None] > batch.sizes)
    return (longer * probability(3 * weakest_member(batch))[:, None]).max(axis=0)


@feature
def any_sponsored(batch: CandidateBatch) -> Array:
    return batch.most(batch.of(surroundings.sponsored))
