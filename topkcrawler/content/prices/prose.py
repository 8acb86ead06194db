"""The price that an item's running text states."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from topkcrawler.content.prices.amounts import Sum, may_hold_a_sum
from topkcrawler.content.prices.offers import cheapest, payable_sums, speaks_of_paying
from topkcrawler.content.text import in_link
from topkcrawler.knowledge.wordlists import Language, local_pattern
from topkcrawler.page.lines import Line
from topkcrawler.page.text import words

_STATES = local_pattern(r"\b{price.before_a_price} (?:{price.hedge_words} ){0,2}[~(]?$")
_HINTS = local_pattern(
    r"(?:\b{price.hint_words} (?:{price.hedge_words} ){0,2}|\b{price.hedge_words} |[:—–] ?)~?$"
)
_FOLLOWS = local_pattern(r" {price.after_a_price}\b")
_OTHER_MATTER = local_pattern(r"\b{price.other_matters}\b")
_IS_FREE = local_pattern(r"\b{price.said_to_be_free}")
_REACH = 60
_SENTENCE_END = re.compile(r"[.!?][”\"’]? (?=[A-ZÀ-Þ¿¡„«“\"$£€])")


class StatedPrice(NamedTuple):
    sum: Sum
    is_explicit: bool = False
    """Whether words such as "costs" call it a price, in a text that uses the item's name as a thing's."""


def stated_price(lines: Sequence[Line], name: str) -> StatedPrice | None:
    """The first sum that is called a price, else the first that reads like one."""
    best = None
    for line in (line for line in lines if may_hold_a_sum(line.text, line.language)):
        for sentence in _SENTENCE_END.split(line.text):
            sums = [
                each for each in payable_sums(sentence, line.language) if each.amount and not each.is_large
            ]
            if not sums or _OTHER_MATTER[line.language].search(sentence):
                continue
            first = sums[0]
            offer = (
                cheapest([each for each in sums if each.period == first.period]) if first.period else first
            )
            if _STATES[line.language].search(sentence, max(first.start - _REACH, 0), first.start):
                return StatedPrice(offer, any(_names(each.text, name) for each in lines))
            if _is_a_tag(sentence, first, line):
                return StatedPrice(offer)
            before = sentence[max(first.start - _REACH, 0) : first.start]
            follows_name = before.endswith("(") and _names(before, name)
            if best is None and (first.period or follows_name or _HINTS[line.language].search(before)):
                best = StatedPrice(offer)
    return best


def _is_a_tag(sentence: str, found: Sum, line: Line) -> bool:
    """Whether the sum is a sentence or a link of its own, or words such as "at Acme" follow it."""
    written = sentence[found.start : found.end]
    if len(sentence) < len(written) + 4 or _FOLLOWS[line.language].match(sentence, found.end):
        return True
    return any(link.startswith(written) for link in line.spans(in_link))


def is_said_to_be_free(lines: Sequence[Line], language: Language) -> bool:
    texts = [line.text for line in lines]
    return any(map(_IS_FREE[language].search, texts)) and not any(
        speaks_of_paying(t, language) or may_hold_a_sum(t, language) for t in texts
    )


def _names(text: str, name: str) -> bool:
    terms = words(name)
    return bool(terms) and f" {' '.join(terms[:3])} " in f" {' '.join(words(text))} "
