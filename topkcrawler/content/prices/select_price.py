"""Each item's price. A wrong price is worse than none."""

import re
from collections.abc import Sequence

from topkcrawler.content.chooser import Chooser
from topkcrawler.content.drafts import ItemDraft
from topkcrawler.content.prices.amounts import Sum, find_sums
from topkcrawler.content.prices.currencies import PageCurrencies
from topkcrawler.content.prices.offers import NO_PRICE, Passage, propose_prices, read_passages
from topkcrawler.items import Price, Title
from topkcrawler.knowledge.wordlists import local_pattern

# offers.py defines the sources and the evidence.
_CHOOSER = Chooser(
    {
        "heading": 9, "label": 8, "tag": 6, "summary": 5, "prose": -1, "free": 0.25, "said to be free": 0.1,
        **dict.fromkeys(NO_PRICE, -20),
        "huge": -7, "dearer_plan": -4, "beside_whole_price": -3, "unit_price": -0.2,
        "former": -1.5, "in_sentence": -0.5,
        "now": 3, "cheapest_plan": 1.5, "first": 0.5, "plain_label": 2.5, "plan": 0.25,
        "stated": 1.75, "hinted": 0.75, "stated_of_item": 0,
    },
    agreement=0.5,
    convincing={"heading", "label", "tag", "summary", "free", "stated_of_item"},
)  # fmt: skip

_UNSOLD = local_pattern(r"\b{price.unsold_concepts}\b")
_SOFTWARE = local_pattern(r"\b{library.software_words}s?$")
_REPLACED = local_pattern(r"\b(?!{price.plans} |{price.paid} )((?-i:[A-Z])[\w.]+) {title.rival_words}\b")
_BOUGHT_ONCE = local_pattern(r"\b{price.device_words}$")
# For a text in lower case, which is quicker to search.
_FREE_PLAN = local_pattern(r"{price.free_plans}(?!\w|\W{1,3}{price.denials}\b)", re.NOFLAG)
_DENIED = local_pattern(r"\b{price.denials} {price.free_plans}")
_ANSWERED_NO = local_pattern(
    r"(?m)^{price.free_plans}\??(?::?\s(?:[✕-✘❌×]|{price.no_words}(?! ?\w))"
    r"|: (?:\S+ ){0,2}\(?{price.trial_words})"
)
_LISTS_FREE = local_pattern(r"\W*(?:{price.free_words}(?! {price.trial_words})\b|[$£€] ?0(?![.,]?\d*[1-9]))")


def select_prices(
    drafts: Sequence[Sequence[ItemDraft]], title: Title, currencies: PageCurrencies
) -> list[Price | None]:
    """`drafts` holds, for each item, those of all its appearances on the page."""
    language, concept = currencies.language, (title.concept or "").lower()
    passages = list(map(read_passages, drafts))
    is_unsold = _UNSOLD[language].search(f"{title.criterion or ''} {concept}")
    are_sold = not is_unsold or bool(_SOFTWARE[language].search(concept))
    if not are_sold:
        passages = [[each for each in own if each.label and each.source != "tag"] for own in passages]
    names = [own[0].item.name for own in drafts] + _REPLACED[language].findall(title.concept or "")
    proposals = [
        list(propose_prices(*each, concept, names, reads_prose=are_sold))
        for each in zip(passages, drafts, strict=True)
    ]
    if are_devices := _BOUGHT_ONCE[language].search(concept):  # A monthly sum pays for a service or credit.
        proposals = [[each for each in own if each.value.period != "month"] for own in proposals]
    prices: list[Price | None] = [None] * len(drafts)
    for place, offer in enumerate(_CHOOSER.choose(proposals)):
        if offer and offer.amount:
            if passages[place] and not (offer.period or are_devices):
                offer = _with_terms(offer, drafts[place])
            terms = offer.period, offer.per, offer.is_from, _has_free_plan(passages[place], drafts[place])
            prices[place] = Price(offer.amount, currencies.code_of(offer.sign), *terms)
        elif offer:
            prices[place] = Price(0.0)
    return prices


def _with_terms(offer: Sum, drafts: Sequence[ItemDraft]) -> Sum:
    """A tag or a table's cell often leaves out the period or the unit that the prose gives the same sum."""
    figure = str(int(offer.amount))
    lines = (line for draft in drafts for line in draft.prose if figure in line.text)
    for other in (found for line in lines for found in find_sums(line.text, line.language)):
        if other[:2] == offer[:2] and other.period and offer.per in (None, other.per):
            return offer._replace(period=other.period, per=other.per)
    return offer


def _has_free_plan(passages: Sequence[Passage], drafts: Sequence[ItemDraft]) -> bool:
    language, stated = drafts[0].section.language, [each.text for each in passages]
    pairs, is_label = drafts[0].item.attributes.items(), _FREE_PLAN[language].fullmatch
    answers = [f"{label}: {value}" for label, value in pairs if is_label(label.lower().rstrip("?"))]
    text = "\n".join([*answers, *stated, *(line.text for draft in drafts for line in draft.lines)]).lower()
    is_named = _FREE_PLAN[language].search(text) and not _DENIED[language].search(text)
    is_listed = is_named or any(map(_LISTS_FREE[language].match, stated))
    return bool(is_listed) and not _ANSWERED_NO[language].search(text)
