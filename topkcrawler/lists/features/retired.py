"""Features that training no longer uses. They stay for the ranker files that weigh them."""

import numpy as np

from topkcrawler.lists.arrays import Array
from topkcrawler.lists.features.candidate_batch import CandidateBatch, feature
from topkcrawler.lists.features.candidates import likely_selection, parallel_line
from topkcrawler.lists.features.promise import promises_names
from topkcrawler.lists.features.shared_names import SharedNames
from topkcrawler.lists.traits import markup, names, surroundings, wording
from topkcrawler.page.text import words

_CLEARLY_LONGER = 1.3
_ARTICLE_TYPES = frozenset({"article", "blogposting", "newsarticle"})


@feature
def whole_group_of_k(batch: CandidateBatch) -> Array:
    return batch.has_k & batch.whole


@feature
def k_likely_items(batch: CandidateBatch) -> Array:
    """It has k items without having been cut to that length against the evidence."""
    return batch.has_k * np.exp(-batch.fit.doubts - batch.fit.losses)


@feature
def only_group_of_k(batch: CandidateBatch) -> Array:
    groups = whole_group_of_k(batch)
    return groups / max(groups.sum(), 1)


@feature
def long_group_of_k(batch: CandidateBatch) -> Array:
    return whole_group_of_k(batch) * np.log(batch.sizes)


@feature
def likely_selection_of_k(batch: CandidateBatch) -> Array:
    return batch.has_k * likely_selection(batch)


@feature
def same_length_elsewhere(batch: CandidateBatch) -> Array:
    """Other groups have as many blocks: its contents, its pictures, its prices."""
    firsts, _, lasts = batch.groups.ends.T[:, :, None]
    others = (firsts != batch.index[batch.firsts]) & (lasts != batch.index[batch.lasts])
    return np.log1p((others & (batch.groups.sizes[:, None] == batch.sizes)).sum(axis=0))


@feature
def line_above(batch: CandidateBatch) -> Array:
    return parallel_line(batch, -1)


@feature
def numbered_past_k(batch: CandidateBatch) -> Array:
    """The author miscounted, or went on after the last."""
    return batch.counts_from_one & (batch.sizes > (batch.k or np.inf))


@feature
def starts_late(batch: CandidateBatch) -> Array:
    return batch.first_rank != 1


@feature
def jumbled_numbers(batch: CandidateBatch) -> Array:
    return batch.share(markup.numbered) * (1 - batch.steadiness)


@feature
def gaps(batch: CandidateBatch) -> Array:
    """The share of the text from its first item to its last that belongs to none of them."""
    span = batch.text_before[batch.section_ends[batch.lasts]] - batch.text_before[batch.index[batch.firsts]]
    return 1 - (batch.total(batch.section_text) + 1) / (span + 1)


@feature
def adjacent(batch: CandidateBatch) -> Array:
    return batch.mean(batch.section_ends - batch.index == 1)


@feature
def uneven_lines(batch: CandidateBatch) -> Array:
    return batch.spread(batch.of(wording.word_count))


@feature
def sections_alike(batch: CandidateBatch) -> Array:
    return batch.mean(batch.typical)


@feature
def all_echoed(batch: CandidateBatch) -> Array:
    return batch.share(wording.echoed) == 1


@feature
def announced(batch: CandidateBatch) -> Array:
    """The last heading before its first item announces the list."""
    page = batch.page
    last_heading = np.maximum.accumulate(np.arange(len(page.blocks)) * page[wording.subheading])
    return page[wording.announces][last_heading[batch.index[batch.firsts] - 1]]


@feature
def phrases_for_names(batch: CandidateBatch) -> Array:
    return batch.mean(batch.of(wording.function_words) + batch.of(wording.pronoun)) * promises_names(batch)


@feature
def clear_strays(batch: CandidateBatch) -> Array:
    return 1 - np.exp(-2 * batch.fit.doubts)


@feature
def names_discussed(batch: CandidateBatch) -> Array:
    return batch.mean(batch.of(names.name_recurs_below) > 0) * promises_names(batch)


@feature
def named_twice(batch: CandidateBatch) -> Array:
    """Its things are named again in a table, a heading or a summary."""
    again = (batch.of(each) for each in (names.named_in_table, names.named_in_heading, names.named_in_line))
    return batch.mean(np.any(list(again), axis=0)) ** 2


@feature
def groups_of_items(batch: CandidateBatch) -> Array:
    return batch.mean(batch.of(surroundings.child_names) > 1)


@feature
def title_opens_with_ranking(batch: CandidateBatch) -> float:
    return batch.k is None and not batch.page.vocabulary.award.isdisjoint(words(batch.page.title.text)[:2])


@feature
def title_has_time(batch: CandidateBatch) -> float:
    return batch.page.title.when is not None


@feature
def title_has_criterion(batch: CandidateBatch) -> float:
    return batch.page.title.criterion is not None


@feature
def title_asks(batch: CandidateBatch) -> float:
    text = batch.page.title.text
    return "?" in text or not batch.page.vocabulary.question.isdisjoint(words(text)[:1])


@feature
def title_names_many(batch: CandidateBatch) -> float:
    return any(noun.endswith("s") for noun in batch.page.noun)


@feature
def page_is_article(batch: CandidateBatch) -> float:
    return not batch.page.declared.types.isdisjoint(_ARTICLE_TYPES)


@feature
def same_names_elsewhere(batch: CandidateBatch) -> Array:
    shared = batch.cached(SharedNames)
    return shared.twins.max(axis=1)


@feature
def same_names_in_a_whole_group(batch: CandidateBatch) -> Array:
    shared = batch.cached(SharedNames)
    return (shared.twins * shared.batch.whole).max(axis=1)


@feature
def named_in_a_longer_list(batch: CandidateBatch) -> Array:
    shared = batch.cached(SharedNames)
    return (shared.named * (shared.ratio > 1) * shared.likely).max(axis=1)


@feature
def names_a_shorter_list(batch: CandidateBatch) -> Array:
    shared = batch.cached(SharedNames)
    return (shared.named.T * (shared.ratio < 1) * shared.likely).max(axis=1)


@feature
def grouped_elsewhere(batch: CandidateBatch) -> Array:
    """A clearly shorter candidate names its things, several in one line."""
    shared = batch.cached(SharedNames)
    return (shared.named * (shared.ratio.T > _CLEARLY_LONGER)).max(axis=1) * shared.likely


@feature
def prose_elsewhere_names_it(batch: CandidateBatch) -> Array:
    shared = batch.cached(SharedNames)
    return shared.in_prose * (1 - shared.batch.coverage)
