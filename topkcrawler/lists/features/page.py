"""The features of a whole page, which speak for or against its having a list at all."""

from collections.abc import Callable

import numpy as np

from topkcrawler.lists import vocabulary
from topkcrawler.lists.features import markup
from topkcrawler.lists.features.candidate_batch import CandidateBatch
from topkcrawler.page.text import words


def no_k(batch: CandidateBatch) -> float:
    return batch.k is None


def title_confidence(batch: CandidateBatch) -> float:
    return batch.page.title.confidence


def title_opens_with_ranking(batch: CandidateBatch) -> float:
    return batch.k is None and not vocabulary.AWARD_WORDS.isdisjoint(words(batch.page.title.text)[:2])


def title_has_time(batch: CandidateBatch) -> float:
    return batch.page.title.when is not None


def title_has_criterion(batch: CandidateBatch) -> float:
    return batch.page.title.criterion is not None


def title_asks(batch: CandidateBatch) -> float:
    text = batch.page.title.text
    return "?" in text or not vocabulary.QUESTION_OPENERS.isdisjoint(words(text)[:1])


def title_names_many(batch: CandidateBatch) -> float:
    return (batch.page.title.concept or "").lower().endswith("s")


def page_is_article(batch: CandidateBatch) -> float:
    return not batch.page.declared.types.isdisjoint(vocabulary.ARTICLE_TYPES)


def page_is_forum(batch: CandidateBatch) -> float:
    page = batch.page
    return not page.declared.types.isdisjoint(vocabulary.FORUM_TYPES) or "forum" in page.title.text.lower()


def page_is_offer(batch: CandidateBatch) -> float:
    return not batch.page.declared.types.isdisjoint(vocabulary.OFFER_TYPES)


def shop_phrases(batch: CandidateBatch) -> float:
    short = [block.text.lower() for block in batch.page.blocks if len(block.text) < 40]
    return float(np.log1p(sum([text.startswith(vocabulary.SHOP_PHRASES) for text in short])))


def page_is_prose(batch: CandidateBatch) -> float:
    page = batch.page
    return float(page[markup.content_length] @ page[markup.prose] / max(batch.text_before[-1], 1))


PAGE_FEATURES: list[Callable[[CandidateBatch], float]] = [
    no_k,
    title_confidence,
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
