"""The readers that propose an item's price, and the evidence for each sum of money."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from topkcrawler.content.attributes.labels import LONGEST_LABEL, split_pair
from topkcrawler.content.chooser import Proposal, evidence
from topkcrawler.content.drafts import ItemDraft
from topkcrawler.content.prices.amounts import Sum, find_sums, is_price_line, labelled_sums, may_hold_a_sum
from topkcrawler.content.trims import in_link
from topkcrawler.content.vocabulary import PLAIN_PRICE_LABELS, PRICE_LABEL
from topkcrawler.knowledge.wordlists import Language, local_pattern, local_words
from topkcrawler.page.lines import Line
from topkcrawler.page.text import visible_text, words

NO_PRICE = frozenset({"other_sum", "other_matter", "instalment", "conversion", "extra", "rival"})
"""The evidence that rules a sum out."""
_DOUBTS = NO_PRICE | {"huge"}

_OTHER_BEFORE = local_pattern(r"(?:\b{price.before_other_sums}\W{0,3}|(?<![\w%)] )(?<!\w)[+±] ?|\w \+ ?)$")
_OTHER_AFTER = local_pattern(r" ?{price.after_other_sums}\b")
_PLAN_NAME = local_pattern(r"\b(?-i:(?=[A-Z])){price.plan_name_words}\W{1,3}$")
_NOW = local_pattern(r"\b{price.now}\W{0,3}$")
_FORMER_LABEL = local_pattern(r"\b{price.former_label_words}\b")
_OTHER_LABEL = local_pattern(r"\b{price.other_labels}\b")
_OTHER_MATTER = local_pattern(r"\b{price.other_matters}\b")
_EXTRA = local_pattern(
    r"\b(?P<thing>{price.extras})\b(?:[^,;.]{0,25}| (?:\w+ )?{price.charge_words} [^,;.]{0,60})$"
)
_ADD_ONS = local_pattern(r"\D{0,30}\b{price.add_on_words}\W*")
_CREDIT = local_pattern(r"\b{price.instalment_words}\b")
_PLANS = local_pattern(r"\b{price.plans}\b")
_PER_UNIT = local_pattern(r"(?: ?/ ?| {price.per_words} )(?!{price.buyer_words})\w")
_STATES = local_pattern(r"\b{price.before_a_price} (?:{price.hedge_words} ){0,2}[~(]?$")
_HINTS = local_pattern(
    r"(?:\b{price.hint_words} (?:{price.hedge_words} ){0,2}|\b{price.hedge_words} |[:—–] ?"
    r"|\b{price.charge_words} \()~?$"
)
_OPENS = local_pattern(r"{price.hint_words} (?:{price.hedge_words} ){0,2}~?")
_GOES_ON = re.compile(r"(?:/\S+| \([^()]*\))?,")
_FOLLOWS = local_pattern(r" {price.after_a_price}\b")
_ONLY_FREE = local_pattern(r"\W{0,3}{price.only_free}")
_IS_FREE = local_pattern(r"\b{price.said_to_be_free}")
_FREE = local_words("price.free_words")
_CLAUSE_END = local_pattern(r"[.!?;] |\b{price.contrast_words}\b,? ")
_OTHER_PRODUCTS = local_pattern(r"{price.rivals}\b")
_COMPARED = local_pattern(
    r"\b{price.comparisons} (?:the )?(?!{price.plans}\b|{price.paid}\b)((?-i:[A-Z]\w*(?: [A-Z\d]\w*){0,3}))"
)
_AFTER_A_NAME = local_pattern(r"(?:{price.after_a_name})?[(~ ]*$")
_PAID = local_pattern(r"\b{price.paid}\b")
_SENTENCE_END = re.compile(r"(?<=[.!?])[”\"’]? (?=[A-ZÀ-Þ¿¡„«“\"$£€])")
_LONGEST_HEADING = LONGEST_LABEL + 15
_MOST_LINES_OF_PLANS = 40
_REACH = 60
_HUGE = 1e8


class Passage(NamedTuple):
    """A text that may state the item's price."""

    source: str
    text: str
    label: str = ""
    links: Sequence[str] = ()
    headers: str = ""
    """Those of its column and its row in a table of plans, which may give its period and its unit."""


def read_passages(drafts: Sequence[ItemDraft]) -> list[Passage]:
    """Those outside the prose of an item's appearances. A text that two readers find is the first's."""
    found: dict[tuple[str, str], Passage] = {}
    for reader in (_in_heading, _under_labels, _in_tags, _in_summary):
        for draft in drafts:
            for passage in reader(draft):
                found.setdefault((passage.label, passage.text), passage)
    return list(found.values())


def _in_heading(draft: ItemDraft) -> list[Passage]:
    return [Passage("heading", draft.headline.price)] if draft.headline.price else []


def _under_labels(draft: ItemDraft) -> Iterator[Passage]:
    """The values that a price's label has in a table, in its line, or in the lines that it heads."""
    language, lines = draft.section.language, draft.lines
    pairs = [*draft.row.labelled.items(), *((p.label, p.value) for p in draft.pairs if len(p.lines) < 2)]
    yield from (Passage("label", value, label) for label, value in pairs if _is_price_label(label, language))
    for place, line in enumerate(lines):
        if ":" in line.text[:_LONGEST_HEADING] and (pair := split_pair(line.text, language)) and pair[1]:
            if _is_price_label(pair[0], language):
                yield Passage("label", pair[1], pair[0])
        elif _is_heading(line) and _is_price_label(label := line.text.rstrip(":"), language):
            for each in (line, *_under(line, lines[place + 1 : place + 1 + _MOST_LINES_OF_PLANS])):
                cell = draft.tables.positions.get(each.block) if each in draft.section.tabled else None
                column = f"{cell.header} " if cell and cell.table.grid.head else ""
                row = f"{cell.first_in_row.text} " if cell and cell.column and cell.first_in_row else ""
                yield Passage("label", each.text, label, headers=column + row)


def _in_summary(draft: ItemDraft) -> Iterator[Passage]:
    pairs, language = (x for row in draft.summary_rows for x in row.labelled.items()), draft.section.language
    return (Passage("summary", value, label) for label, value in pairs if _is_price_label(label, language))


@lru_cache(maxsize=1024)
def _is_price_label(label: str, language: Language) -> bool:
    return bool(PRICE_LABEL[language].search(label)) and not _OTHER_LABEL[language].search(label)


def _is_heading(line: Line) -> bool:
    if len(line.text) > _LONGEST_HEADING or (line.is_sentence and not line.block.level):
        return False
    is_set_off = line.block.level or line.text.endswith(":") or line.text.count(" ") < 3 or line.is_bold
    return bool(is_set_off) and not line.is_link


def _under(heading: Line, lines: Sequence[Line]) -> Iterator[Line]:
    """A heading's lines reach to the next heading like it. A plain label has one value, or one list."""
    block, language = heading.block, heading.language
    opens_with_a_tag = bool(lines) and is_price_line(lines[0].text, language)
    for place, line in enumerate(lines):
        if 0 < line.block.level <= (block.level or 6) and (place or block.level):
            return
        if place and _ADD_ONS[language].fullmatch(line.text):
            return
        is_bullet = line.block.list_item is not None and not opens_with_a_tag
        if place and not block.level and not is_price_line(line.text, language) and not is_bullet:
            is_next_label = line.block.path == block.path and (line.runs[0].bold or place > 2)
            has_one_value = not heading.is_bold or opens_with_a_tag
            if has_one_value or (is_next_label and not may_hold_a_sum(line.text, language)):
                return
        yield line


def _in_tags(draft: ItemDraft) -> Iterator[Passage]:
    """The lines that are a price and little else, unless a label says that they are another sum."""
    language, label = draft.section.language, ""
    labelled = {line for pair in draft.pairs for line in pair.lines}
    parts = (*draft.row.unlabelled.values(), *draft.headline.fields.values())
    yield from (Passage("tag", text) for text in parts if is_price_line(text, language))
    for line in (*draft.section.above, *draft.section.body):
        text, first = line.text, line.runs[0].link
        are_buttons = first is not None and first is not line.runs[-1].link and line.is_link
        if are_buttons and not is_price_line(text, language):
            text = visible_text("".join(run.text for run in line.runs if run.link is first))
        if text.lower() in _FREE[language] and not any(_PAID[language].search(x.text) for x in draft.lines):
            yield Passage("tag", text)
        if not is_price_line(text, language):
            label = text if len(text) <= LONGEST_LABEL else ""
        elif line not in labelled and not _OTHER_LABEL[language].search(f"{label} {text}"):
            yield Passage("tag", text, label if _NOW[language].search(label) else "")
    facts = (text for (_, place), text in draft.facts.items() if place)
    yield from (Passage("tag", x) for x in facts if is_price_line(x, language) and not x[0].isalpha())


def _in_prose(drafts: Sequence[ItemDraft], known: Sequence[Passage]) -> list[Passage]:
    """The sentences that may state a price, and are not `known` already."""
    language, taken = drafts[0].section.language, {each.text for each in known if not each.label}
    found: dict[str, Passage] = {}
    for draft in drafts:
        prose = "\n".join(line.text for line in draft.prose).lower()
        is_free = any(word in prose for word in _FREE[language]) and _IS_FREE[language].search(prose)
        for line in dict.fromkeys((draft.section.head, *draft.prose)):
            if is_free or may_hold_a_sum(line.text, language):
                links = line.spans(in_link)
                for text in _SENTENCE_END.split(line.text):
                    found.setdefault(text, Passage("prose", text, "", links))
    return [passage for text, passage in found.items() if text not in taken]


def propose_prices(
    passages: Sequence[Passage],
    drafts: Sequence[ItemDraft],
    concept: str,
    names: Sequence[str],
    *,
    reads_prose: bool,
) -> Iterator[Proposal[Sum]]:
    """`concept` is what the list is of, and `names` are those of all the things that the page compares."""
    language, is_free = drafts[0].section.language, False
    for source in [*dict.fromkeys(passage.source for passage in passages), "prose"]:
        if source != "prose":
            own = [passage for passage in passages if passage.source == source]
        elif not reads_prose or not (own := _in_prose(drafts, passages)):
            return
        # A table of plans names them in some cells, and has bare sums in others.
        has_plans = source != "prose" and any(_PLANS[language].search(f"{x.label} {x.text}") for x in own)
        offers = [offer for passage in own for offer in _offers(passage, drafts, concept, names, has_plans)]
        # What is labelled free has a paid plan only if its prose gives that a period.
        needs_period = is_free and source == "prose"
        yield from _compared([x for x in offers if x.value.amount and (x.value.period or not needs_period)])
        says_free = _IS_FREE[language].search if source == "prose" else _ONLY_FREE[language].match
        is_zero = source != "prose" and offers and not offers[0].value.amount
        texts = [passage.text for passage in own]
        if (is_zero or any(map(says_free, texts))) and not any(map(_PAID[language].search, texts)):
            is_free = True
            kind = "said to be free" if source == "prose" else "free"
            yield Proposal(Sum(0.0), kind, variant=drafts[0].section)
        # No sum in prose outweighs one that is plainly the price, and reading prose is slow.
        if source != "summary" and any(x.value.amount and _DOUBTS.isdisjoint(x.evidence) for x in offers):
            reads_prose = False


def _offers(
    passage: Passage, drafts: Sequence[ItemDraft], concept: str, names: Sequence[str], has_plans: bool
) -> Iterator[Proposal[Sum]]:
    """Each sum of a passage, with what the words round it say."""
    source, text, label, links, headers = passage
    language, name, is_prose = drafts[0].section.language, drafts[0].item.name, source == "prose"
    sums = find_sums(text, language) if is_prose else labelled_sums(headers + label, text, language)
    has_plans = has_plans or bool(sums and _PLANS[language].search(text))
    for earlier, each, later in zip([None, *sums], sums, [*sums[1:], None], strict=False):
        before = text[max(earlier.end if earlier else 0, each.start - _REACH) : each.start]
        written, after = text[each.start : each.end], text[each.end :]
        is_plan = each.period in ("month", "year") or (not each.period and has_plans)
        names_a_plan = is_plan and _PLAN_NAME[language].search(before)
        extra = _EXTRA[language].search(text, max(each.start - 3 * _REACH, 0), each.start)
        # "The $36 Aster" and "At $36, it is" call a sum the item's price without a verb.
        is_its_own = is_prose and (
            after.startswith(f" {name}")
            or (_OPENS[language].fullmatch(text, 0, each.start) and _GOES_ON.match(after))
        )
        is_stated = is_prose and (is_its_own or _STATES[language].search(before))
        is_linked = any(link.startswith(written) for link in links)
        is_tag = is_prose and (is_linked or len(text) < len(written) + 4 or _FOLLOWS[language].match(after))
        is_aside = before.endswith(f"{name} (") or (before.endswith(", ") and after.startswith((")", ".)")))
        is_hinted = is_plan or each.period or is_aside or _HINTS[language].search(before)
        # Of two sums side by side, a style sheet strikes out the higher.
        is_undercut = later and later[1:3] == each[1:3] and later.amount < each.amount
        signs = evidence(
            other_sum=_OTHER_AFTER[language].match(after)
            or (_OTHER_BEFORE[language].search(before) and not names_a_plan),
            other_matter=is_prose
            and (
                each.is_large or _OTHER_MATTER[language].search(text[: each.end] + after.partition("; ")[0])
            ),
            instalment=each.period and _CREDIT[language].search(text),
            conversion=earlier and earlier.amount and before.strip(" ~≈") in ("(", "/"),
            rival=_is_a_rivals(text, each, name, names, language),
            extra=extra and extra["thing"].lower() not in concept,
            former=_FORMER_LABEL[language].search(label)
            or (later and is_undercut and not text[each.end : later.start].strip()),
            now=_NOW[language].search(before) or _NOW[language].search(label),
            plain_label=label.casefold() in PLAIN_PRICE_LABELS[language],
            unit_price=not each.period
            and (_PER_UNIT[language].match(after) or _PER_UNIT[language].search(label)),
            huge=each.amount >= _HUGE and not label,
            in_sentence=not is_prose and text.endswith(".") and sums[0].start,
            plan=is_plan,
            stated=is_stated or is_tag,
            stated_of_item=is_stated and _is_named(drafts),
            hinted=is_prose and is_hinted and not (is_stated or is_tag),
        )
        yield Proposal(each, source, signs, bool(each.period))


def _is_a_rivals(text: str, found: Sum, name: str, names: Sequence[str], language: Language) -> bool:
    """Whether another product stands before the sum, or is the subject of its clause."""
    compared = (x for x in _COMPARED[language].findall(text) if x.partition(" ")[0] not in name)
    rivals = tuple(other for other in (*names, *compared) if other in text and other not in name)
    clause = _CLAUSE_END[language].split(text[: found.start])[-1]
    if rivals and _AFTER_A_NAME[language].sub("", clause).endswith(rivals):
        return True
    # The item may be named after its rivals: "Birch is dear, and Aster costs $5".
    parts = re.split("[,:] ", clause.removeprefix("The "))
    subjects = (part for part in parts if part.startswith(rivals) or _OTHER_PRODUCTS[language].match(part))
    subject = next((part for part in subjects if part not in rivals), None)
    return subject is not None and name.partition(" ")[0] not in clause.partition(subject)[2] + subject


def _is_named(drafts: Sequence[ItemDraft]) -> bool:
    name = " ".join(words(drafts[0].item.name)[:3])
    return any(f" {name} " in f" {' '.join(words(line.text))} " for draft in drafts for line in draft.prose)


def _compared(offers: Sequence[Proposal[Sum]]) -> Iterator[Proposal[Sum]]:
    """Adds what the sums of one source say of each other."""
    payable = [offer for offer in offers if NO_PRICE.isdisjoint(offer.evidence)]
    whole = [offer for offer in payable if "unit_price" not in offer.evidence]
    listed = [offer for offer in whole if "in_sentence" not in offer.evidence] or whole or payable
    likely = [x for x in listed if x.source != "prose" or {"stated", "hinted"}.intersection(x.evidence)]
    plans = [offer for offer in likely if _are_plans(likely[0], offer)]
    cheapest = min(plans, key=lambda offer: offer.value.amount) if len(plans) > 1 else None
    for place, offer in enumerate(offers):
        own, others = offer.value, (other.value for other in offers[:place] if "other_sum" in other.evidence)
        is_dearer = own.period and any(x.period == own.period and x.amount < own.amount for x in others)
        signs = evidence(
            first=likely and offer is likely[0],
            beside_whole_price=whole and "unit_price" in offer.evidence,
            cheapest_plan=offer is cheapest,
            dearer_plan=is_dearer and offer.source == "prose",
        )
        yield offer._replace(evidence=[*offer.evidence, *signs])


def _are_plans(first: Proposal[Sum], other: Proposal[Sum]) -> bool:
    """Plans mostly stand in rising order, so a later sum that is a fraction of the first is an extra."""
    one, two = first.value, other.value
    kinds = [{"plan", "unit_price"}.intersection(each.evidence) for each in (first, other)]
    is_near = one.period in (None, two.period) and two.amount > one.amount / 3
    is_alike = "plan" in kinds[0] and kinds[0] == kinds[1] and one.sign == two.sign
    return is_alike and (is_near or (one.period, two.period) == ("year", "month"))
