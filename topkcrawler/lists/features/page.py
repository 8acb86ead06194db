"""The features of a whole page, which speak for or against its having a list at all."""

from itertools import pairwise

import numpy as np

from topkcrawler.knowledge.lexicon import look_up
from topkcrawler.lists.features.candidate_batch import CandidateBatch, feature
from topkcrawler.lists.traits import markup, wording
from topkcrawler.page.text import longest_segment, words

# Types, in schema.org or Open Graph. The last are of pages that offer things rather than rank them.
_FORUM_TYPES = frozenset({"discussionforumposting", "qapage"})
_OFFER_TYPES = frozenset({"product.group", "collectionpage", "recipe", "service"})


@feature
def no_k(batch: CandidateBatch) -> float:
    return batch.k is None


@feature
def title_confidence(batch: CandidateBatch) -> float:
    return batch.page.title.confidence


@feature
def title_log_odds(batch: CandidateBatch) -> float:
    confidence = batch.page.title.confidence
    return float(np.log((confidence + 0.01) / (1.01 - confidence))) / 3


@feature
def title_leads_with_ranking(batch: CandidateBatch) -> float:
    """Small words aside, it starts with a word that ranks: "What are my best…", "The tallest…"."""
    vocabulary = batch.page.vocabulary
    skipped = vocabulary.small | vocabulary.writer | vocabulary.question
    first = next((word for word in batch.page.title_words if word not in skipped and not word.isdigit()), "")
    return batch.k is None and (first in vocabulary.selection or "s" in look_up(first).classes)


@feature
def title_is_personal(batch: CandidateBatch) -> float:
    return not batch.page.vocabulary.writer.isdisjoint(batch.page.title_words)


@feature
def title_is_of_a_guide(batch: CandidateBatch) -> float:
    return not batch.page.vocabulary.guide.isdisjoint(batch.page.title_words)


@feature
def title_length(batch: CandidateBatch) -> float:
    """Of its longest segment. Headlines of news are longer than those of lists."""
    return float(np.log1p(len(words(longest_segment(batch.page.title.text))))) - 2


@feature
def title_asks_for_one_answer(batch: CandidateBatch) -> float:
    page, vocabulary = batch.page, batch.page.vocabulary
    # A title that the gate would drop has no concept.
    nouns = page.noun or {noun for word, noun in pairwise(page.title_words) if word in vocabulary.selection}
    return batch.k is None and not vocabulary.one_answer.isdisjoint(nouns)


@feature
def title_names_one_abstraction(batch: CandidateBatch) -> float:
    """Its concept is no thing, and in the singular: "Top priority", "Best price"."""
    return any(wording.is_abstract(noun) and not look_up(noun).is_plural for noun in batch.page.noun)


@feature
def page_is_forum(batch: CandidateBatch) -> float:
    page = batch.page
    return not page.declared.types.isdisjoint(_FORUM_TYPES) or "forum" in page.title.text.lower()


@feature
def page_is_offer(batch: CandidateBatch) -> float:
    return not batch.page.declared.types.isdisjoint(_OFFER_TYPES)


@feature
def shop_phrases(batch: CandidateBatch) -> float:
    short = [block.text.lower() for block in batch.page.blocks if len(block.text) < 40]
    return float(np.log1p(sum([text.startswith(batch.page.vocabulary.shop) for text in short])))


@feature
def page_is_prose(batch: CandidateBatch) -> float:
    page = batch.page
    return float(page[markup.content_length] @ page[markup.prose] / max(batch.text_before[-1], 1))
