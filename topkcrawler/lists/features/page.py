"""The features of a whole page, which speak for or against its having a list at all."""

from collections.abc import Callable

import numpy as np

from topkcrawler.lists.features import markup
from topkcrawler.lists.features.candidate_batch import CandidateBatch
from topkcrawler.page.text import words

# Types, in schema.org or Open Graph. The last are of pages that offer things rather than rank them.
_ARTICLE_TYPES = frozenset({"article", "blogposting", "newsarticle"})
_FORUM_TYPES = frozenset({"discussionforumposting", "qapage"})
_OFFER_TYPES = frozenset({"product.group", "collectionpage", "recipe", "service"})


def no_k(batch: CandidateBatch) -> float:
    return batch.k is None


def title_confidence(batch: CandidateBatch) -> float:
    return batch.page.title.confidence


def title_log_odds(batch: CandidateBatch) -> float:
    confidence = batch.page.title.confidence
    return float(np.log((confidence + 0.01) / (1.01 - confidence))) / 3


def title_opens_with_ranking(batch: CandidateBatch) -> float:
    return batch.k is None and not batch.page.vocabulary.award.isdisjoint(words(batch.page.title.text)[:2])


def title_has_time(batch: CandidateBatch) -> float:
    return batch.page.title.when is not None


def title_has_criterion(batch: CandidateBatch) -> float:
    return batch.page.title.criterion is not None


def title_asks(batch: CandidateBatch) -> float:
    text = batch.page.title.text
    return "?" in text or not batch.page.vocabulary.question.isdisjoint(words(text)[:1])


def title_names_many(batch: CandidateBatch) -> float:
    return any(noun.endswith("s") for noun in batch.page.noun)


def page_is_article(batch: CandidateBatch) -> float:
    return not batch.page.declared.types.isdisjoint(_ARTICLE_TYPES)


def page_is_forum(batch: CandidateBatch) -> float:
    page = batch.page
    return not page.declared.types.isdisjoint(_FORUM_TYPES) or "forum" in page.title.text.lower()


def page_is_offer(batch: CandidateBatch) -> float:
    return not batch.page.declared.types.isdisjoint(_OFFER_TYPES)


def shop_phrases(batch: CandidateBatch) -> float:
    short = [block.text.lower() for block in batch.page.blocks if len(block.text) < 40]
    return float(np.log1p(sum([text.startswith(batch.page.vocabulary.shop) for text in short])))


def page_is_prose(batch: CandidateBatch) -> float:
    page = batch.page
    return float(page[markup.content_length] @ page[markup.prose] / max(batch.text_before[-1], 1))


PAGE_FEATURES: list[Callable[[CandidateBatch], float]] = [
    no_k,
    title_confidence,
    title_log_odds,
    title_opens_with_ranking,
    title_has_time,
    title_has_criterion,
    title_asks,
    title_names_many,
    page_is_article,
    page_is_forum,
    page_is_offer,
    shop_phrases,
    page_is_prose,
]
