"""The features of a whole page, which speak for or against its having a list at all."""

from collections.abc import Callable

import numpy as np

from topkcrawler.lists import markup, vocabulary
from topkcrawler.lists.field import Field
from topkcrawler.page.text import words


def no_k(field: Field) -> float:
    return field.k is None


def title_confidence(field: Field) -> float:
    return field.page.title.confidence


def title_opens_with_ranking(field: Field) -> float:
    return field.k is None and not vocabulary.AWARD_WORDS.isdisjoint(words(field.page.title.text)[:2])


def title_has_time(field: Field) -> float:
    return field.page.title.when is not None


def title_has_criterion(field: Field) -> float:
    return field.page.title.criterion is not None


def title_asks(field: Field) -> float:
    text = field.page.title.text
    return "?" in text or not vocabulary.QUESTION_OPENERS.isdisjoint(words(text)[:1])


def title_names_many(field: Field) -> float:
    return (field.page.title.concept or "").lower().endswith("s")


def page_is_article(field: Field) -> float:
    return not field.page.declared.types.isdisjoint(vocabulary.ARTICLE_TYPES)


def page_is_forum(field: Field) -> float:
    page = field.page
    return not page.declared.types.isdisjoint(vocabulary.FORUM_TYPES) or "forum" in page.title.text.lower()


def page_is_offer(field: Field) -> float:
    return not field.page.declared.types.isdisjoint(vocabulary.OFFER_TYPES)


def shop_phrases(field: Field) -> float:
    short = [block.text.lower() for block in field.page.blocks if len(block.text) < 40]
    return float(np.log1p(sum([text.startswith(vocabulary.SHOP_PHRASES) for text in short])))


def page_is_prose(field: Field) -> float:
    page = field.page
    return float(page[markup.content_length] @ page[markup.prose] / max(field.text_before[-1], 1))


PAGE_FEATURES: list[Callable[[Field], float]] = [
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
