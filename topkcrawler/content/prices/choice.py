"""Each item's price, from the surest place that states one."""

from collections.abc import Iterator, Sequence

from topkcrawler.content.attributes.labels import LONGEST_LABEL, split_pair
from topkcrawler.content.drafts import ItemDraft
from topkcrawler.content.prices.amounts import Sum, is_price_line, may_hold_a_sum, period_of_label
from topkcrawler.content.prices.currencies import PageCurrencies
from topkcrawler.content.prices.offers import FREE, is_other_label, is_price_label, labelled_offer, read_offer
from topkcrawler.content.prices.prose import is_said_to_be_free, stated_price
from topkcrawler.content.text import is_usual
from topkcrawler.items import ListItem, Price, Title
from topkcrawler.knowledge.wordlists import Language, local_pattern
from topkcrawler.page.lines import Line
from topkcrawler.page.text import visible_text

_PAYS_OUT = local_pattern(r"\b{price.paying_concepts}\b")
_LONGEST_HEADING = LONGEST_LABEL + 15
_MOST_TAGS = 4
_MOST_LINES_OF_PLANS = 40
_SHARE_WITH_PRICES = 0.3


def find_prices(
    items: Sequence[ListItem],
    drafts: Sequence[Sequence[ItemDraft]],
    title: Title,
    currencies: PageCurrencies,
    language: Language,
) -> list[Price | None]:
    """`drafts` holds, for each item, those of all its appearances on the page."""
    # In a list of grants or of the richest people, only a label makes a sum a price.
    needs_label = _PAYS_OUT[language].search(f"{title.criterion or ''} {title.concept or ''}") is not None
    sums = [_set_out_price(item, own, needs_label, language) for item, own in zip(items, drafts, strict=True)]
    if not needs_label:
        sums = _with_prose(sums, items, drafts, language)
    return [each and Price(each.amount, currencies.code_of(each.sign), each.period) for each in sums]


def _set_out_price(
    item: ListItem, drafts: Sequence[ItemDraft], needs_label: bool, language: Language
) -> Sum | None:
    """The first paid price that stands apart from the prose, else a free one."""
    free = None
    for offer in _offers(item, drafts, needs_label, language):
        if offer and offer.amount:
            return offer
        free = free or offer
    return free


def _offers(
    item: ListItem, drafts: Sequence[ItemDraft], needs_label: bool, language: Language
) -> Iterator[Sum | None]:
    for draft in drafts:
        if draft.headline.price and not needs_label:
            yield read_offer([draft.headline.price], language)
        yield labelled_offer(draft.row.labelled.items(), language)
        yield labelled_offer(
            ((pair.label, pair.value) for pair in draft.pairs if len(pair.lines) < 2), language
        )
        yield from _labelled_lines(draft.lines)
        if not needs_label and (tags := _tags(draft)):
            yield read_offer(tags[:_MOST_TAGS], language)
    yield from (labelled_offer(row.labelled.items(), language) for row in drafts[0].summary_rows)
    yield labelled_offer(
        (pair for pair in item.attributes.items() if not (needs_label and pair[0].islower())), language
    )


def _labelled_lines(lines: Sequence[Line]) -> Iterator[Sum | None]:
    """What each line with a price's label states, in itself or in the lines that it heads."""
    for place, line in enumerate(lines):
        if ":" in line.text[:_LONGEST_HEADING] and (pair := split_pair(line.text, line.language)) and pair[1]:
            if is_price_label(pair[0], line.language):
                yield labelled_offer([pair], line.language)
        elif (
            len(line.text) <= _LONGEST_HEADING
            and is_price_label(label := line.text.rstrip(":"), line.language)
            and _is_heading(line)
        ):
            offer = read_offer(
                [line.text, *(each.text for each in _under(line, lines[place + 1 :]))], line.language
            )
            yield offer and offer._replace(
                period=offer.period or (period_of_label(label, line.language) if offer.amount else None)
            )


def _is_heading(line: Line) -> bool:
    if (line.is_sentence and not line.block.level) or line.is_link:
        return False
    return bool(line.block.level) or line.is_bold or line.text.endswith(":") or line.text.count(" ") < 3


def _under(heading: Line, lines: Sequence[Line]) -> Iterator[Line]:
    """A heading's lines reach to the next heading like it. A plain label has one value, or one list."""
    language = heading.language
    block = heading.block
    for place, line in enumerate(lines[:_MOST_LINES_OF_PLANS]):
        if 0 < line.block.level <= (block.level or 6) and (place or block.level):
            return
        is_bullet = line.block.list_item is not None and not is_price_line(lines[0].text, language)
        if place and not block.level and not is_price_line(line.text, language) and not is_bullet:
            is_next_label = line.block.path == block.path and (line.runs[0].bold or place > 2)
            has_one_value = not heading.is_bold or is_price_line(lines[0].text, language)
            if has_one_value or (is_next_label and not may_hold_a_sum(line.text, language)):
                return
        yield line


def _tags(draft: ItemDraft) -> list[str]:
    """The lines that are a price and little else, unless a label says that they are another sum."""
    language = draft.section.language
    labelled = {line for pair in draft.pairs for line in pair.lines}
    tags = [text for text in draft.row.unlabelled.values() if is_price_line(text, draft.section.language)]
    label = ""
    for line in (*draft.section.above, *draft.section.body):
        text = _first_button(line)
        if not is_price_line(text, language):
            label = text if len(text) <= LONGEST_LABEL else ""
        elif line not in labelled and not is_other_label(f"{label} {text}", language):
            tags.append(text)
    return tags


def _first_button(line: Line) -> str:
    """The line's text, or only its first link's where that is a price tag in a row of shops' buttons."""
    first, last = line.runs[0].link, line.runs[-1].link
    if first is None or first is last or is_price_line(line.text, line.language) or not line.is_link:
        return line.text
    return visible_text("".join(run.text for run in line.runs if run.link is first))


def _with_prose(
    sums: Sequence[Sum | None],
    items: Sequence[ListItem],
    drafts: Sequence[Sequence[ItemDraft]],
    language: Language,
) -> list[Sum | None]:
    """A sum in prose is a price if the text says so, or if the list is of things that have prices."""
    texts = [[line for draft in own for line in draft.prose] for own in drafts]
    stated = [
        None if known and known.amount else stated_price(lines, item.name)
        for known, lines, item in zip(sums, texts, items, strict=True)
    ]
    have_prices = is_usual((a or b for a, b in zip(sums, stated, strict=True)), _SHARE_WITH_PRICES)
    found: list[Sum | None] = []
    for known, said, lines in zip(sums, stated, texts, strict=True):
        if known:  # What is labelled free has a paid plan only if the text gives that a period.
            found.append(said.sum if said and said.sum.period else known)
        elif said:
            found.append(said.sum if have_prices or said.is_explicit else None)
        else:
            found.append(FREE if have_prices and is_said_to_be_free(lines, language) else None)
    return found
