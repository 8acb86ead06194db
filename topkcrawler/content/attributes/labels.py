"""The "Label: value" pairs that one line holds."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache

from topkcrawler.content.ratings.scores import is_score
from topkcrawler.content.trims import in_bold, undecorated
from topkcrawler.content.vocabulary import BOILERPLATE, CALL_TO_ACTION, PROS_OR_CONS
from topkcrawler.knowledge.wordlists import Language, local_pattern
from topkcrawler.page.lines import Line
from topkcrawler.page.text import visible_text

LONGEST_LABEL = 45
_MOST_WORDS_IN_A_LABEL = 6
_LONGEST_SERIES = 160
# The colons of "https://" and "10:30" end no label.
_LABELLED = re.compile(r"(?P<label>[^:：|]{1,52})(?::(?!//)(?:(?<!\d:)|(?!\d))|：) ?(?P<value>.*)")
_NEXT_PAIR = re.compile(r"[|•·;] ?(?=[^:|•·;]{1,45}: )")
_NEXT_IN_A_SERIES = re.compile(r"(?<!\b[A-Z][a-z])[,.] (?=[A-Z][^:,.]{1,25}: )")
_AFTER_PROSE = re.compile(r"[.!?] (?=[A-Z][a-z]{1,15}(?: \w{1,15}){0,2}: )")
_DASHED = re.compile(r"(?P<label>[^\W\d][^:–—]{1,30}?) [–—-] (?P<value>.+)")
_CREDIT = local_pattern("(?P<label>{label.without_colon}) (?P<value>.+)", flags=re.NOFLAG)
_SENTENCE = local_pattern(
    r"\w \w+[.!?] [A-Z]|[!?] |^[\"“‘'(]|^(?:{grammar.pronoun_words}|{grammar.sentence_opener_words})[ '’]"
)
_REMARK = local_pattern("{label.remarks}")
# The second is what is left of a widget for voting.
_GAP = re.compile(r"[\s\-–—?.]*|1;? 2;? 3;? 4;? 5(?:;? 6;? 7;? 8;? 9;? 10)?")


class Form(Enum):
    """How a page shows that a text is a label, which decides how often it must recur to be believed."""

    TABLE = auto()
    """A header cell or a definition list's term."""
    COLON = auto()
    HEADING = auto()
    """A heading or a bold line over its value, or a dash before it."""
    PLACE = auto()
    """Nothing but its place beside the value."""


@dataclass(slots=True)
class Pair:
    label: str
    value: str
    form: Form
    lines: Sequence[Line] = ()


def tidy_label(text: str) -> str:
    return undecorated(text).strip(" :：*-–—")


@lru_cache(maxsize=4096)
def as_label(text: str, language: Language) -> str:
    """A short text as an attribute's name, or nothing if it reads like a sentence or a value."""
    label = tidy_label(text)
    if PROS_OR_CONS[language].fullmatch(label):
        return label
    if not 1 < len(label) <= LONGEST_LABEL or label.partition(" (")[0].count(" ") >= _MOST_WORDS_IN_A_LABEL:
        return ""
    is_aside = _REMARK[language].fullmatch(label) or BOILERPLATE[language].match(f"{label}:")
    if is_aside or _SENTENCE[language].search(label):
        return ""
    return label if sum(map(str.isalpha, label)) > sum(map(str.isdigit, label)) / 2 else ""


def is_gap(value: str) -> bool:
    """Whether a value only marks that there is none."""
    return _GAP.fullmatch(value) is not None


@lru_cache(maxsize=1024)
def split_pair(text: str, language: Language) -> tuple[str, str] | None:
    match = _LABELLED.match(text) if ":" in text or "：" in text else None
    if match is None:
        return None
    label = as_label(match["label"], language)
    word = "" if label else tidy_label(match["label"])
    if word and _REMARK[language].fullmatch(word) and is_score(match["value"], language):
        label = word  # "Note" opens an aside in one language, and a score in another.
    return (label, match["value"]) if label else None


def inline_pairs(line: Line) -> list[Pair]:
    language = line.language
    text = line.text
    if line.block.tag == "dt":
        return []
    if first := split_pair(text, language):
        if not first[1] or (line.is_link and not line.block.level):
            return []
        parts = _parts(line, text) if ":" in first[1] else [first]
        return [Pair(label, value.strip(" |•·;,"), Form.COLON, [line]) for label, value in parts]
    if ": " in text and (closing := closing_pairs(line)):
        return closing
    if len(text) > 2 * _LONGEST_SERIES or line.block.level:
        return []
    has_dash = " - " in text or "–" in text or "—" in text
    if match := _CREDIT[language].match(text) or (has_dash and _DASHED.match(text)):
        label = as_label(match["label"], language)
        return [Pair(label, match["value"], Form.HEADING, [line])] if label else []
    return _set_off_pair(line) if len(line.runs) > 1 else []


def closing_pairs(line: Line) -> list[Pair]:
    """The pairs after a paragraph's prose: "… by the lake. Open: daily". They leave it a paragraph."""
    tail = line.text[-2 * _LONGEST_SERIES :]
    match = _AFTER_PROSE.search(tail) if ": " in tail else None
    if match is None:
        return []
    return [Pair(label, v.strip(" |•·;,"), Form.COLON) for label, v in _parts(line, tail[match.end() :])]


def _parts(line: Line, text: str) -> list[tuple[str, str]]:
    """The pairs of a line's text, which may hold several, each after a bold label or a bar."""
    cuts = [0]
    for span in line.spans(in_bold):
        label = span.strip(" |•·:")[: LONGEST_LABEL + 1]
        start = text.find(f"{label}:", cuts[-1] + 1, cuts[-1] + 2000)
        if start > 0 and as_label(label, line.language):
            cuts.append(start)
    pieces = [text[start:end] for start, end in zip(cuts, [*cuts[1:], len(text)], strict=True)]
    pieces = [part.strip() for piece in pieces for part in _NEXT_PAIR.split(piece)]
    if len(pieces) == 1 and len(text) < _LONGEST_SERIES and not line.runs[0].bold:
        pieces = _NEXT_IN_A_SERIES.split(text)
    return list(filter(None, (split_pair(each, line.language) for each in pieces)))


def _set_off_pair(line: Line) -> list[Pair]:
    """A label in an element of its own, which only CSS sets off from its value."""
    first, *rest = line.runs
    is_plain = first.element is line.block.element and first.text[-1] == " " and not rest[-1].bold
    if is_plain or first.link is not None or len(first.text.strip()) > LONGEST_LABEL:
        return []
    label = as_label(visible_text(first.text), line.language)
    value = visible_text("".join(run.text for run in rest)).lstrip("–—- ") if label else ""
    if not value or not label[0].isupper() or CALL_TO_ACTION[line.language].match(label):
        return []
    goes_on = value[0] in ",.;’'" or (line.is_sentence and value[0].islower())
    return [] if goes_on else [Pair(label, value, Form.PLACE, [line])]
