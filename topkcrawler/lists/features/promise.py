"""Features that compare a candidate with what the title, and the lines that lead up to it, promise."""

import re
from collections.abc import Callable, Iterator

import numpy as np

from topkcrawler.knowledge.lexicon import singular
from topkcrawler.lists.arrays import Array
from topkcrawler.lists.candidates.candidate import Candidate
from topkcrawler.lists.features.candidate_batch import CandidateBatch, feature
from topkcrawler.lists.features.page import title_asks_for_one_answer
from topkcrawler.lists.traits import markup, names, wording
from topkcrawler.lists.traits.block_features import BlockFeatures
from topkcrawler.page.blocks import Block
from topkcrawler.page.text import words
from topkcrawler.page.zones import Zone

_LONGEST_INTRODUCTION = 8000
_SHORTEST_SENTENCE = 25
# A picture's credit or a badge may stand between a list and the sentence that leads up to it.
_LEAD_IN_REACH = 4
_SENTENCE_END = re.compile(r"[.!?] ")


@feature
def promises_names(batch: CandidateBatch) -> bool:
    noun = batch.page.noun
    return bool(noun) and batch.page.vocabulary.abstract.isdisjoint({*noun, *map(singular, noun)})


@feature
def names_as_promised(batch: CandidateBatch) -> Array:
    return batch.share(wording.starts_with_proper_noun) * promises_names(batch)


@feature
def advice_for_names(batch: CandidateBatch) -> Array:
    return batch.share(wording.imperative) * promises_names(batch)


@feature
def names_for_no_k(batch: CandidateBatch) -> Array:
    return batch.mean(batch.of(names.name_words) > 0) * promises_names(batch) * (batch.k is None)


@feature
def clauses_for_names(batch: CandidateBatch) -> Array:
    return batch.share(wording.clause) * promises_names(batch)


@feature
def aspects_for_names(batch: CandidateBatch) -> Array:
    return batch.share(wording.aspect) * promises_names(batch)


@feature
def advice_as_promised(batch: CandidateBatch) -> Array:
    advice = np.maximum(batch.of(wording.imperative), batch.of(wording.gerund))
    return batch.mean(advice) * (not promises_names(batch))


@feature
def calendar_for_one_answer(batch: CandidateBatch) -> Array:
    """It goes through the months, where the title asks for the best time."""
    return batch.share(wording.calendar) * title_asks_for_one_answer(batch)


@feature
def length_stated(batch: CandidateBatch) -> Array:
    """The title has no k, but the text before the list gives its length: "our top five", "12 laptops"."""
    stated = np.zeros(len(batch.sizes), dtype=bool)
    for index, length in _stated_lengths(batch.page) if batch.k is None else ():
        stated |= (batch.sizes == length) & (index < batch.index[batch.firsts])
    return stated


def _stated_lengths(page: BlockFeatures) -> Iterator[tuple[int, int]]:
    """Each length that the description, the introduction or a heading states, after its block's index."""
    is_read = (page.level > 0) | (page.length > _SHORTEST_SENTENCE) & ~page[markup.starts_with_link] & (
        page.sum_before(markup.content_length)[:-1] < _LONGEST_INTRODUCTION
    )
    indexes = np.flatnonzero(is_read * page[markup.content_length]).tolist()
    vocabulary, nouns = page.vocabulary, set(map(singular, page.noun))
    for index, text in [(-1, page.declared.description), *((at, page.blocks[at].text) for at in indexes)]:
        found = text.lower().split()
        for at, word in enumerate(found) if not vocabulary.lengths.keys().isdisjoint(found) else ():
            if word in vocabulary.lengths:
                after = words(" ".join(found[at + 1 : at + 5]))
                is_ranked = not vocabulary.selection.isdisjoint(found[max(at - 1, 0) : at] + after[:2])
                is_pointed_to = at > 0 and found[at - 1] in vocabulary.pointer
                if is_ranked or is_pointed_to or any(each != singular(each) in nouns for each in after):
                    yield index, vocabulary.lengths[word]


def _last_before(batch: CandidateBatch, is_eligible: Array) -> Array:
    """For each candidate, the index of the last such block before it, or -1."""
    last = np.maximum.accumulate(np.where(is_eligible, np.arange(len(is_eligible)), -1))
    return np.concatenate(([-1], last))[batch.index[batch.firsts]]


def _of_blocks(batch: CandidateBatch, indexes: Array, value: Callable[[Block], float]) -> Array:
    """A value of the block at each of the indexes, and zero at -1."""
    values = {at: value(batch.page.blocks[at]) if at >= 0 else 0 for at in set(indexes.tolist())}
    return np.array([values[at] for at in indexes.tolist()], dtype=float)


def _lead_ins(batch: CandidateBatch) -> Array:
    """For each candidate, the index of the paragraph that leads up to it, or -1."""
    page = batch.page
    is_sentence = (page.level == 0) & (page.length > _SHORTEST_SENTENCE)
    last = _last_before(batch, is_sentence & ~page.in_zone(Zone.CAPTION | Zone.TABLE))
    return np.where(batch.index[batch.firsts] - last <= _LEAD_IN_REACH, last, -1)


def _last_sentence(block: Block) -> set[str]:
    return set(words(_SENTENCE_END.split(block.text[-300:])[-1]))


@feature
def lead_in_points_to_it(batch: CandidateBatch) -> Array:
    def points(block: Block) -> bool:
        return block.text[-1] == ":" or not batch.page.vocabulary.pointer.isdisjoint(_last_sentence(block))

    return _of_blocks(batch, batch.cached(_lead_ins), points)


@feature
def lead_in_announces_it(batch: CandidateBatch) -> Array:
    """The sentence before it has the concept's noun and a word that ranks."""
    selection, nouns = batch.page.vocabulary.selection, set(map(singular, batch.page.noun))

    def announces(block: Block) -> bool:
        found = _last_sentence(block)
        return not (selection.isdisjoint(found) or nouns.isdisjoint(map(singular, found)))

    return _of_blocks(batch, batch.cached(_lead_ins), announces)


def _title_covered(batch: CandidateBatch) -> Array:
    """How many of the title's words stand in its last heading or caption, or in its table's header."""
    page, cells = batch.page, batch.page.outline.cells
    wanted = set(map(singular, page.title_words)) - page.vocabulary.small
    is_caption = np.array([block.tag == "caption" for block in page.blocks])
    headings = _last_before(batch, (page[wording.subheading] | is_caption) & page[wording.after_title])

    def covered(heading: int, first: Block) -> float:
        texts = [page.blocks[heading].text] if heading >= 0 else []
        texts += cells[first].table.grid.labels if first in cells else []
        return len(wanted.intersection(map(singular, words(" ".join(texts)))))

    starts = list(zip(headings.tolist(), (each.blocks[0] for each in batch.candidates), strict=True))
    shares = {start: covered(*start) for start in set(starts)}
    return np.array([shares[start] for start in starts])


@feature
def title_echoed_above(batch: CandidateBatch) -> Array:
    return batch.cached(_title_covered) / (len(batch.page.title_words) + 1)


@feature
def ranking_table(batch: CandidateBatch) -> Array:
    """It is the column of names in a table whose rows count from 1."""
    return (batch.share(wording.naming_cell) == 1) & batch.counts_from_one


def _title_words_behind_best(batch: CandidateBatch, among: Array) -> Array:
    """For each of these candidates, how many more of the title's words stand above another of them."""
    if not among.any():
        return among
    covered = batch.cached(_title_covered) * among
    return np.sqrt(covered.max() - covered) * among


@feature
def title_names_another_table(batch: CandidateBatch) -> Array:
    return _title_words_behind_best(batch, batch.share(markup.cell) == 1)


@feature
def ranking_named_by_title(batch: CandidateBatch) -> Array:
    """Where several tables rank, 1 for the one that the title names best, and -1 for the others."""
    rankings = ranking_table(batch) & (batch.steadiness == 1)
    outnamed = _title_words_behind_best(batch, rankings) > 0
    return np.where(outnamed, -1, rankings * outnamed.any())


@feature
def joins_unlike_tables(batch: CandidateBatch) -> Array:
    """It starts and ends in tables with different columns."""
    cells = batch.page.outline.cells

    def joins(candidate: Candidate) -> bool:
        first, last = cells.get(candidate.blocks[0]), cells.get(candidate.blocks[-1])
        return bool(first and last and first.table.grid.labels != last.table.grid.labels)

    return batch.each(joins)


@feature
def joins_unlike_rankings(batch: CandidateBatch) -> Array:
    """Those tables each count from 1, so they rank by different measures."""
    return joins_unlike_tables(batch) * batch.each(lambda candidate: candidate.numbering.restarts)
