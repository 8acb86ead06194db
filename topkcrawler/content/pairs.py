"""Attributes that an item's text labels: "Label: value" in any markup, and lists under a label."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from topkcrawler.content.lines import Line, key_of, undecorated
from topkcrawler.content.vocabulary import CALL_TO_ACTION, FURNITURE, PROS_OR_CONS
from topkcrawler.page.text import visible_text

_LONGEST_LABEL = 45
_MOST_WORDS_IN_A_LABEL = 6
_LONGEST_SHORT_VALUE = 80
_LONGEST_PARAGRAPH_VALUE = 300
_LABELLED = re.compile(r"(?P<label>[^:：|]{1,50}?) ?(?::(?!//)(?:(?<!\d:)|(?!\d))|：) ?(?P<value>.*)")
_NEXT_PAIR = re.compile(r" ?[|•·;] (?=[^:|•·;]{1,45}: )|(?<=\S)\|(?=[^:|]{1,45}: )")
_NEXT_IN_A_SERIES = re.compile(r"[,.] (?=[A-Z][^:,.]{1,25}: )")
_DASHED = re.compile(r"(?P<label>[^\W\d][^:–—]{1,30}?) [–—-] (?P<value>.+)")
_CREDIT = re.compile(
    r"(?P<label>(?:[A-Z][a-z]+(?:ed|en)|Made|Built) [Bb]y|(?:Best|Ideal|Great|Perfect) [Ff]or) (?P<value>.+)"
)
_NOT_A_LABEL = re.compile(
    r"[.!?] |, |^\W|^(?:here|this|these|there|it|if|you|we|i|for example|example)\b", re.I
)
_EMPTY = re.compile(r"[\s\-–—?.]*")


class Form(Enum):
    """How a page shows that a text is a label, which decides how often it must recur to be believed."""

    TABLE = auto()
    COLON = auto()
    HEADING = auto()
    PLACE = auto()


@dataclass(slots=True)
class Pair:
    label: str
    value: str
    form: Form
    lines: Sequence[Line] = ()


def as_label(text: str) -> str:
    """The text as an attribute's name, or nothing if it reads like a sentence or a value."""
    label = undecorated(text).strip(" :：*-–—▲▼")
    if not 1 < len(label) <= _LONGEST_LABEL or label.count(" ") >= _MOST_WORDS_IN_A_LABEL + ("(" in label):
        return ""
    is_wordy = _NOT_A_LABEL.search(
        label.partition("(")[0]
        .replace(". ", " ", len(label) < 25)
        .replace(", ", " ", len(label) < 36 and label.istitle())
    )
    if is_wordy and not PROS_OR_CONS.fullmatch(label):
        return ""
    return label if sum(map(str.isalpha, label)) > sum(map(str.isdigit, label)) else ""


def is_empty(value: str) -> bool:
    """Whether a value only marks a gap in the data."""
    return _EMPTY.fullmatch(value) is not None


def split_pair(text: str) -> tuple[str, str] | None:
    match = _LABELLED.match(text) if ":" in text[:53] or "：" in text[:53] else None
    label = as_label(match["label"]) if match else ""
    return (label, match["value"]) if match and label else None


def find_pairs(bodies: Sequence[Sequence[Line]]) -> list[list[Pair]]:
    """Each item's pairs. A label counts where it recurs from item to item, as in the paper."""
    texts = Counter(
        text for body in bodies for text in {x.text for x in body if len(x.text) <= _LONGEST_LABEL}
    )
    often = max(2, len(bodies) / 3)
    stock = {text for text, count in texts.items() if count >= often}
    found = [list(_pairs_in(body, stock)) for body in bodies]
    counts = Counter(key for pairs in found for key in {key_of(pair.label) for pair in pairs})
    values: dict[str, set[str]] = {}
    for pair in (pair for pairs in found for pair in pairs if pair.form is Form.PLACE):
        values.setdefault(pair.label, set()).add(pair.value)

    def recurs(pair: Pair) -> bool:
        count = counts[key_of(pair.label)]
        if pair.form is Form.PLACE:
            return count >= often and len(values[pair.label]) > 1
        if pair.form is Form.TABLE or PROS_OR_CONS.fullmatch(pair.label):
            return True
        return count >= (often if pair.form is Form.HEADING else max(2, min(len(bodies) / 5, 4)))

    return [_with_neighbours(pairs, [recurs(pair) for pair in pairs]) for pairs in found]


def _with_neighbours(pairs: list[Pair], believed: list[bool]) -> list[Pair]:
    """A rare label counts too if it stands, with a short value, in a row of labels that recur."""
    places = {
        (x.block.path, x.block.index)
        for p, ok in zip(pairs, believed, strict=True)
        if ok and p.form is Form.COLON and len(p.value) <= _LONGEST_SHORT_VALUE
        for x in p.lines
    }

    def is_beside(pair: Pair) -> bool:
        block = pair.lines[0].block
        return any((block.path, block.index + step) in places for step in (-1, 0, 1))

    return [
        pair
        for pair, ok in zip(pairs, believed, strict=True)
        if ok or (pair.form is Form.COLON and len(pair.value) <= _LONGEST_SHORT_VALUE and is_beside(pair))
    ]


def _pairs_in(body: Sequence[Line], stock: set[str]) -> Iterator[Pair]:
    place = 0
    while place < len(body):
        line = body[place]
        if inline := _inline_pairs(line):
            yield from _continued(inline, body, place)
        elif pair := _labelled_lines(body, place, stock):
            yield pair
            # The lines of a list may be pairs themselves, as under "Specifications".
            if (
                pair.lines[0].block.tag == "dt"
                or pair.form is Form.PLACE
                or PROS_OR_CONS.fullmatch(pair.label)
            ):
                place += sum(other.block.index > line.block.index for other in pair.lines)
        place += 1


def _continued(pairs: list[Pair], body: Sequence[Line], place: int) -> list[Pair]:
    """A value that ends with a colon goes on in the list below it."""
    last = pairs[-1]
    if last.value.endswith(":") and (bullets := _bullets(body, place + 1)):
        last.value, last.lines = f"{last.value} {_joined(bullets)}", [*last.lines, *bullets]
    return pairs


def _inline_pairs(line: Line) -> list[Pair]:
    text = line.text
    if line.block.tag == "dt":
        return []
    if (first := split_pair(text)) and first[1]:
        if line.is_link and not line.block.level:
            return []
        parts = filter(None, map(split_pair, _pieces(line))) if ":" in first[1] else [first]
        return [
            Pair(label, value.strip(" |•·;,"), Form.COLON, [line])
            for label, value in parts
            if not FURNITURE.match(f"{label}:")
        ]
    if first or len(text) > _LONGEST_PARAGRAPH_VALUE:
        return []
    if match := _CREDIT.match(text) or (
        _DASHED.match(text) if " - " in text or "–" in text or "—" in text else None
    ):
        label = as_label(match["label"])
        return [Pair(label, match["value"], Form.HEADING, [line])] if label and not line.block.level else []
    return _set_off_pair(line) if len(line.runs) > 1 and not line.block.level else []


def _pieces(line: Line) -> list[str]:
    """A line cut before each of its labels."""
    text, cuts = line.text, [0]
    for span in line.spans(lambda run: run.bold):
        label = span.strip(" |•·:")
        start = text.find(f"{label}:", cuts[-1] + 1)
        if start > 0 and as_label(label):
            cuts.append(start)
    pieces = [text[start:end] for start, end in zip(cuts, [*cuts[1:], len(text)], strict=True)]
    pieces = [part for piece in pieces for part in _NEXT_PAIR.split(piece) if part]
    return (
        _NEXT_IN_A_SERIES.split(text)
        if len(pieces) == 1 and len(text) < 160 and not line.runs[0].bold
        else pieces
    )


def _set_off_pair(line: Line) -> list[Pair]:
    """A label in an element of its own, which CSS sets off from its value."""
    first, *rest = line.runs
    if first.element is line.block.element and first.text[-1] == " " and not rest[-1].bold:
        return []
    label = as_label(visible_text(first.text)) if first.link is None else ""
    value = visible_text("".join(run.text for run in rest)).lstrip("–—- ") if label else ""
    if (
        not value
        or not label[0].isupper()
        or value[0] in ",.;’'"
        or (line.is_sentence and value[0].islower())
    ):
        return []
    return [] if CALL_TO_ACTION.match(label) else [Pair(label, value, Form.PLACE, [line])]


def _labelled_lines(body: Sequence[Line], place: int, stock: set[str]) -> Pair | None:
    """The pair whose label is a line of its own."""
    line = body[place]
    block = line.block
    if len(line.text) > _LONGEST_LABEL + 5:
        return None
    form = _form_of(line, stock)
    if form is None or not (label := as_label(line.text)) or line.is_link or FURNITURE.match(f"{label}:"):
        return None
    if block.tag == "dt":
        values = _run_of(body, place + 1, lambda other: _is_definition(other))
    elif form is Form.PLACE and place and _are_alone_together(body, place - 1):
        return Pair(label, body[place - 1].text, form, body[place - 1 : place + 1])
    else:
        values = _values(body, place + 1, label, form, stock)
    return Pair(label, _joined(values), form, [line, *values]) if values else None


def _form_of(line: Line, stock: set[str]) -> Form | None:
    if line.block.tag == "dt":
        return Form.TABLE
    if line.text[-1] == ":":
        return Form.HEADING
    if line.block.level or PROS_OR_CONS.fullmatch(undecorated(line.text)):
        return Form.HEADING
    if line.text not in stock or line.is_sentence:
        return None
    return Form.HEADING if line.is_bold else Form.PLACE


def _is_definition(line: Line) -> bool:
    block = line.block
    return block.tag == "dd" or (
        block.tag != "dt" and next(block.element.iterancestors("dd"), None) is not None
    )


def _are_alone_together(body: Sequence[Line], place: int) -> bool:
    """Whether a figure and the line after it fill one element, as in a tile that shows "64%" over its label."""
    value, label = body[place].block, body[place + 1].block
    parent = label.element.getparent()
    if (
        len(value.text) > 20
        or not any(map(str.isdigit, value.text))
        or value.element.getparent() is not parent
    ):
        return False
    around = [*body[max(place - 1, 0) : place], *body[place + 2 : place + 3]]
    return all(line.block.element.getparent() is not parent for line in around)


def _run_of(body: Sequence[Line], start: int, belongs) -> list[Line]:
    end = start
    while end < len(body) and belongs(body[end]):
        end += 1
    return list(body[start:end])


def _bullets(body: Sequence[Line], start: int) -> list[Line]:
    if start >= len(body) or body[start].block.list_item is None or body[start].block.tag == "dt":
        return []
    parent = body[start].block.list_item.getparent()
    return _run_of(
        body, start, lambda x: x.block.list_item is not None and x.block.list_item.getparent() is parent
    )


def _values(body: Sequence[Line], start: int, label: str, form: Form, stock: set[str]) -> list[Line]:
    if start >= len(body):
        return []
    first, head = body[start], body[start - 1]
    is_verdict = bool(PROS_OR_CONS.fullmatch(label))
    if head.block.list_item is not None and first.block.list_item is not None:
        if first.block.list_item.getparent() is head.block.list_item.getparent():
            return []
    if bullets := _bullets(body, start):
        are_specifications = all(
            (pair := split_pair(x.text)) and len(pair[1]) <= _LONGEST_SHORT_VALUE for x in bullets
        )
        return bullets if is_verdict or not are_specifications else []
    if (
        first.block.index > head.block.index + 2
        or first.text.endswith(":")
        and len(first.text) <= _LONGEST_LABEL
    ):
        return []
    if (first.block.level and not first.text[0].isdigit()) or PROS_OR_CONS.fullmatch(first.text):
        return []
    if is_verdict:
        path = first.block.path
        short = _run_of(
            body,
            start,
            lambda x: (
                x.block.path == path
                and len(x.text) < 160
                and x.text[-1] != ":"
                and not x.is_bold
                and not PROS_OR_CONS.fullmatch(undecorated(x.text))
                and not split_pair(x.text)
                and x.is_sentence <= first.is_sentence
            ),
        )
        return short or [first]
    if split_pair(first.text) and len(first.text) < _LONGEST_SHORT_VALUE:
        return []
    if form is Form.PLACE:
        is_label = first.text in stock and not any(map(str.isdigit, first.text)) and len(first.text) > 3
        return [] if is_label or first.is_link or len(first.text) > _LONGEST_SHORT_VALUE else [first]
    if len(first.text) > _LONGEST_PARAGRAPH_VALUE or CALL_TO_ACTION.match(first.text) and first.is_link:
        return []
    return [first, *_bullets(body, start + 1)] if first.text.endswith(":") else [first]


def _joined(lines: Sequence[Line]) -> str:
    texts = [
        undecorated(line.text).removeprefix("+ ").removeprefix("- ") if len(lines) > 1 else line.text
        for line in lines
    ]
    return "".join(f"{text} " if text.endswith(":") else f"{text}; " for text in texts[:-1]) + texts[-1]
