"""Attributes that an item's text labels, within a line or by a line above: specifications, pros and cons."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import takewhile

from topkcrawler.content.attributes.labels import (
    LONGEST_LABEL,
    Form,
    Pair,
    as_label,
    closing_pairs,
    inline_pairs,
    split_pair,
    tidy_label,
)
from topkcrawler.content.prices.amounts import is_price_line
from topkcrawler.content.sections.section import Section
from topkcrawler.content.trims import key_of, true_for_most, undecorated
from topkcrawler.content.vocabulary import (
    CALL_TO_ACTION,
    PLAIN_PRICE_LABELS,
    PRICE_LABEL,
    PROS_OR_CONS,
    RANK_WORDS,
)
from topkcrawler.knowledge.wordlists import Language, local_pattern
from topkcrawler.page.lines import Line

_MAY_BE_A_PRICE = local_pattern(r"[\d$£€¥₹]|{price.unpriced_words}")
_LONGEST_SHORT_VALUE = 80
_LONGEST_POINT = 160
_LONGEST_PARAGRAPH_VALUE = 300


def find_pairs(sections: Sequence[Section]) -> list[list[Pair]]:
    """Each item's pairs. A label counts where it recurs from item to item, as in the paper."""
    language = sections[0].language
    bodies = [[*section.above, *section.body] for section in sections]
    texts = Counter(text for body in bodies for text in {x.text for x in body} if len(text) <= LONGEST_LABEL)
    often = max(2, len(bodies) / 3)
    stock = {text for text, count in texts.items() if count >= often}
    found = [
        _of_the_whole([*closing_pairs(section.head), *_pairs_in(body, stock)], language)
        for section, body in zip(sections, bodies, strict=True)
    ]
    keys = {label: key_of(label) for label in {pair.label for pairs in found for pair in pairs}}
    counts = Counter(key for pairs in found for key in {keys[pair.label] for pair in pairs})
    values = Counter(label for label, _ in {(pair.label, pair.value) for pairs in found for pair in pairs})
    inline = Counter(pair.label for pairs in found for pair in pairs if _is_short(pair))

    def is_believed(pair: Pair) -> bool:
        count = counts[keys[pair.label]]
        if pair.form is Form.TABLE or _is_verdict(pair.label, language):
            return True
        # Any sentence may have a colon, and two lists of features may share a word by chance.
        if pair.form is Form.COLON:
            if is_price_line(pair.value, language):
                # Two products may both have a plan called "Plus".
                return count >= max(often, 0 if PRICE_LABEL[language].search(pair.label) else len(bodies) / 2)
            return count >= (max(2, min(len(bodies) / 4, 4)) if _is_short(pair) else often)
        # Where a value usually follows its label in the line, a sentence below a bare label is none.
        if inline[pair.label] > count / 2 and pair.lines[-1].is_sentence:
            return False
        # Two lines that are the same in every item are the page's own.
        return count >= often and (values[pair.label] > 1 or len(pair.value) <= len("Yes"))

    common = {label for label, key in keys.items() if counts[key] > max(1, len(bodies) / 2)}
    return [_without_groups(_with_neighbours(own, is_believed, common, language), language) for own in found]


def _without_groups(pairs: list[Pair], language: Language) -> list[Pair]:
    """Without a heading such as "Details" whose lines are all attributes already."""
    own = {line for pair in pairs if pair.form is Form.COLON for line in pair.lines}
    return [
        pair
        for pair in pairs
        if pair.form is not Form.HEADING
        or len(pair.lines) < 3
        or not own.issuperset(pair.lines[1:])
        or _is_verdict(pair.label, language)
        or PRICE_LABEL[language].search(pair.label)
    ]


def _with_neighbours(
    pairs: list[Pair], is_believed: Callable[[Pair], bool], common: set[str], language: Language
) -> list[Pair]:
    """A rare label with a short value counts too beside a common one, or in a run of specifications."""
    runs: list[list[Pair]] = []
    last = None
    for pair in pairs:
        if _is_short(pair) and pair.lines:
            block = pair.lines[0].block
            if last is None or block.path != last.path or block.index > last.index + 1:
                runs.append([])
            runs[-1].append(pair)
            last = block
    beside = {
        id(pair)
        for run in runs
        if any(pair.label in common for pair in run) or _are_specifications(run, language)
        for pair in run
    }
    return [pair for pair in pairs if id(pair) in beside or is_believed(pair)]


def _are_specifications(run: Sequence[Pair], language: Language) -> bool:
    """Whether the values are figures and names, and not a list of features or of plans with their prices."""
    are_terse = true_for_most(pair.value.count(" ") < 4 for pair in run)
    return len(run) > 2 and are_terse and not true_for_most(is_price_line(x.value, language) for x in run)


def _is_short(pair: Pair) -> bool:
    is_sentence = pair.value.endswith(".") and pair.value.count(" ") > 3
    return pair.form is Form.COLON and len(pair.value) <= _LONGEST_SHORT_VALUE and not is_sentence


def _of_the_whole(pairs: list[Pair], language: Language) -> list[Pair]:
    """Without the labels that have three values or more: those speak of the item's parts, each in turn."""
    counts = Counter(label for label, _ in {(pair.label, pair.value) for pair in pairs})
    return [x for x in pairs if counts[x.label] < 3 and x.label.casefold() not in RANK_WORDS[language]]


@lru_cache(maxsize=1024)
def _is_verdict(text: str, language: Language) -> bool:
    return len(text) <= LONGEST_LABEL and bool(PROS_OR_CONS[language].fullmatch(tidy_label(text)))


def _pairs_in(body: Sequence[Line], stock: set[str]) -> Iterator[Pair]:
    place = 0
    while place < len(body):
        line = body[place]
        if inline := inline_pairs(line):
            last = inline[-1]
            if last.value.endswith(":") and (bullets := _bullets(body, place + 1)):
                last.value, last.lines = f"{last.value} {_joined(bullets)}", [line, *bullets]
            yield from inline
        elif len(line.text) <= LONGEST_LABEL + 5 and (pair := _labelled_lines(body, place, stock)):
            yield pair
            # Under any other heading, the lines may be pairs themselves.
            holds_its_lines = pair.form is not Form.HEADING or _is_verdict(pair.label, line.language)
            if pair.lines[0] is line and holds_its_lines:
                place += len(pair.lines) - 1
        place += 1


def _labelled_lines(body: Sequence[Line], place: int, stock: set[str]) -> Pair | None:
    """The pair whose label is a line of its own."""
    line = body[place]
    form = _form_of(line, stock)
    if form is None or not (label := as_label(line.text, line.language)) or line.is_link:
        return None
    if form is Form.PLACE and place and _are_a_tile(body, place - 1):
        return Pair(label, body[place - 1].text, form, body[place - 1 : place + 1])
    if form is Form.TABLE:
        values = _run_of(body, place + 1, _is_definition)
    else:
        values = _values(body, place, form, stock) if place + 1 < len(body) else []
    return Pair(label, _joined(values), form, [line, *values]) if values else None


def _form_of(line: Line, stock: set[str]) -> Form | None:
    if line.block.tag == "dt":
        return Form.TABLE
    if line.text[-1] == ":" or line.block.level or _is_verdict(line.text, line.language):
        return Form.HEADING
    if line.text not in stock or line.is_sentence:
        return None
    return Form.HEADING if line.is_bold else Form.PLACE


def _is_definition(line: Line) -> bool:
    block = line.block
    holder = block.element if block.tag == "dd" else next(block.element.iterancestors("dd", "dt"), None)
    return holder is not None and holder.tag == "dd" and block.tag != "dt"


def _are_a_tile(body: Sequence[Line], place: int) -> bool:
    """Whether a figure and the line after it fill one element, as where "64%" stands over its label."""
    value, label = body[place].block, body[place + 1].block
    parent = label.element.getparent()
    is_figure = len(value.text) <= 20 and any(map(str.isdigit, value.text))
    if not is_figure or value.element.getparent() is not parent:
        return False
    around = [*body[max(place - 1, 0) : place], *body[place + 2 : place + 3]]
    return all(line.block.element.getparent() is not parent for line in around)


def _run_of(body: Sequence[Line], start: int, belongs: Callable[[Line], bool]) -> list[Line]:
    """A slice would copy the rest of the body for each label, which takes quadratic time."""
    return list(takewhile(belongs, (body[place] for place in range(start, len(body)))))


def _list_of(line: Line) -> object:
    item = line.block.list_item
    return None if item is None or item.tag == "dt" else item.getparent()


def _bullets(body: Sequence[Line], start: int) -> list[Line]:
    """The items of the list that starts here."""
    owner = _list_of(body[start]) if start < len(body) else None
    if owner is None or owner is _list_of(body[start - 1]):
        return []
    return _run_of(body, start, lambda line: _list_of(line) is owner)


def _values(body: Sequence[Line], place: int, form: Form, stock: set[str]) -> list[Line]:
    """The lines that the label at this place heads."""
    head, first, language = body[place], body[place + 1], body[place].language
    if first.block.list_item is not None:
        bullets = _bullets(body, place + 1)
        return [] if all(map(_is_short_pair, bullets)) and not _is_verdict(head.text, language) else bullets
    if first.block.index > head.block.index + 2 or _is_label(first) or _is_short_pair(first):
        return []
    if _is_verdict(head.text, language):
        return _run_of(body, place + 1, lambda line: _is_point(line, first)) or [first]
    if form is Form.PLACE:
        has_figure = any(map(str.isdigit, first.text))
        is_stock = first.text in stock and len(first.text) > len("Yes") and not has_figure
        # "Shop", "Price", "Acme", "$5" is a table that only CSS draws, and "Acme" is no price.
        is_price = head.text.casefold() in PLAIN_PRICE_LABELS[language]
        if is_price and not _MAY_BE_A_PRICE[language].search(first.text):
            return []
        return [] if is_stock or first.is_link or len(first.text) > _LONGEST_SHORT_VALUE else [first]
    longest = _LONGEST_PARAGRAPH_VALUE * (2 if PRICE_LABEL[language].search(head.text) else 1)
    if len(first.text) > longest or (first.is_link and CALL_TO_ACTION[language].match(first.text)):
        return []
    if first.text.endswith(":"):
        return [first, *_bullets(body, place + 2)]
    opens_prose = (
        len(first.text) > _LONGEST_SHORT_VALUE
        and any(_is_paragraph_after(first, line) for line in body[place + 2 : place + 3])
        and not PRICE_LABEL[language].search(head.text)
    )
    return [] if opens_prose else [first]


def _is_paragraph_after(first: Line, line: Line) -> bool:
    is_alike = line.block.path == first.block.path and line.is_sentence
    return is_alike and not split_pair(line.text, line.language)


def _is_short_pair(line: Line) -> bool:
    pair = split_pair(line.text, line.language)
    return pair is not None and _is_short(Pair(*pair, Form.COLON))


def _is_label(line: Line) -> bool:
    text = line.text
    is_heading = line.block.level and not any(map(str.isdigit, text[:2]))
    has_colon = text[-1] == ":" and len(text) <= LONGEST_LABEL
    return bool(is_heading or has_colon or _is_verdict(text, line.language))


def _is_point(line: Line, first: Line) -> bool:
    """Whether a line goes on with pros or cons that the page has not marked up as a list."""
    looks_alike = line.block.path == first.block.path and line.is_sentence <= first.is_sentence
    if line is not first and first.is_sentence and line.block.element is not first.block.element:
        looks_alike &= line.block.tag != "p" or not line.text[0].isalnum()
    is_short = len(line.text) < _LONGEST_POINT
    return looks_alike and is_short and not (line.is_bold or _is_label(line) or _is_short_pair(line))


def _joined(lines: Sequence[Line]) -> str:
    if len(lines) == 1:
        return lines[0].text
    *texts, last = (undecorated(line.text).removeprefix("+ ").removeprefix("- ") for line in lines)
    return "".join(f"{text} " if text.endswith(":") else f"{text}; " for text in texts) + last
