"""Which of the sums in a text is what the thing costs now."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from topkcrawler.content.prices.amounts import Sum, find_sums, period_of_label, unsigned_sum
from topkcrawler.content.vocabulary import PLAIN_PRICE_LABELS, PRICE_LABEL
from topkcrawler.knowledge.wordlists import Language, local_pattern

FREE = Sum(0.0)

_NOT_THE_PRICE_BEFORE = local_pattern(r"(?:\b{price.before_other_sums}\W{0,3}|(?<![\w%)] )[+±] ?|\w \+ ?)$")
_NOT_THE_PRICE_AFTER = local_pattern(r" ?{price.after_other_sums}\b")
_NOW = local_pattern(r"\b{price.now}\W{0,3}$")
_FORMER_LABEL = local_pattern(r"\b{price.former_label_words}\b")
_OTHER_LABEL = local_pattern(r"\b{price.other_labels}\b")
_PLAIN_LABEL = local_pattern(r"\b{price.plain_label_words}")
_ONLY_FREE = local_pattern(r"\W{0,3}{price.only_free}")
_PAID = local_pattern(r"\b{price.paid}\b")
_PLANS = local_pattern(r"\b{price.plans}\b")
_PER_UNIT = local_pattern(r"(?: ?/ ?| {price.per_words} )(?!{price.buyer_words})\w")
_PLAN_PERIODS = (None, "month", "year")
_LONGEST_SERIES = 160
_REACH = 40


def payable_sums(text: str, language: Language, expected: bool = False) -> list[Sum]:
    """The sums of a text but for former prices, savings, surcharges and conversions."""
    found: list[Sum] = []
    last_end = None
    for each in find_sums(text, language, expected):
        before = text[max(last_end or 0, each.start - _REACH) : each.start]
        restates = bool(found) and found[-1].end == last_end and before.strip(" ~≈") in ("(", "/")
        last_end = each.end
        if _NOW[language].search(before):
            return [each]
        if not (
            restates
            or _NOT_THE_PRICE_BEFORE[language].search(before)
            or _NOT_THE_PRICE_AFTER[language].match(text, each.end)
        ):
            found.append(each)
    # Of two sums side by side, a style sheet strikes out the higher.
    if len(found) > 1 and not text[found[0].end : found[1].start].strip() and found[0].sign == found[1].sign:
        found[:2] = [min(found[:2], key=lambda each: each.amount)]
    return found


def read_offer(texts: Sequence[str], language: Language) -> Sum | None:
    """The price that these lines state: of plans the cheapest paid one, else the first.

    It is zero only if they speak of nothing that is paid for.
    """
    stated = [(text, payable_sums(text, language, expected=True)) for text in texts]
    # Sentences beside a list of plans speak of its extras.
    listed = [(text, sums) for text, sums in stated if not text.endswith(".") and any(s.amount for s in sums)]
    sums = [each for _, found in stated for each in found]
    paid = [each for text, found in listed or stated for each in _of_plans(text, found, language)]
    are_plans = any(each.period for each in paid) or any(map(_PLANS[language].search, texts))
    if paid and are_plans:
        return cheapest(paid)
    if sums and (sums[0].amount or not any(speaks_of_paying(each, language) for each in texts)):
        return sums[0]
    is_free = any(map(_ONLY_FREE[language].match, texts)) and not any(
        speaks_of_paying(each, language) for each in texts
    )
    return FREE if is_free else None


def _of_plans(text: str, sums: Sequence[Sum], language: Language) -> list[Sum]:
    """A line's first paid sum, and those of its other plans. A price for each gigabyte or serving is none."""
    paid = [each for each in sums if each.amount]
    return paid[:1] + [
        each
        for each in paid[1:]
        if len(text) < _LONGEST_SERIES
        and not _PER_UNIT[language].match(text, each.end)
        and each.period in _PLAN_PERIODS
    ]


def cheapest(sums: Sequence[Sum]) -> Sum:
    """Plans mostly stand in rising order, so a later sum that is a fraction of the first is an extra."""
    first = sums[0]
    plans = (
        each
        for each in sums
        if each.sign == first.sign
        and (each.amount > first.amount / 3 or (each.period == "month" and first.period == "year"))
    )
    return min(plans, key=lambda each: each.amount, default=first)


def speaks_of_paying(text: str, language: Language) -> bool:
    return _PAID[language].search(text) is not None


def is_other_label(label: str, language: Language) -> bool:
    """Whether the sum under this label is no price, as a prize or a salary is not."""
    return _OTHER_LABEL[language].search(label) is not None


@lru_cache(maxsize=1024)
def is_price_label(label: str, language: Language) -> bool:
    return PRICE_LABEL[language].search(label) is not None and not is_other_label(label, language)


def labelled_offer(attributes: Iterable[tuple[str, str]], language: Language) -> Sum | None:
    """The price among an item's labels and values. A list price counts only where there is no other."""
    free = None
    for label, value in sorted(
        (pair for pair in attributes if is_price_label(pair[0], language)),
        key=lambda pair: _distance(pair, language),
    ):
        offer = read_offer([value], language)
        if offer is None and (bare := unsigned_sum(label, value, language)):
            offer = bare if bare.sign or label.casefold() in PLAIN_PRICE_LABELS[language] else None
        if offer and offer.amount:
            return offer._replace(period=offer.period or period_of_label(label, language))
        free = free or offer
    return free


def _distance(attribute: tuple[str, str], language: Language) -> tuple[bool, bool, bool]:
    label = attribute[0]
    return (
        bool(_FORMER_LABEL[language].search(label)),
        not _NOW[language].search(label),
        not _PLAIN_LABEL[language].search(label),
    )
