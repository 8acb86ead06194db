"""A block's text as data: without footnote marks, and without what the page has struck out."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import groupby

from topkcrawler.knowledge.wordlists import Language, local_pattern
from topkcrawler.page.blocks import SEAM, Block, Run
from topkcrawler.page.text import visible_text

_FOOTNOTE = local_pattern(r"\[ ?(?:(?:# ?)?\d{1,3}|[a-z]{1,2}|{article.footnotes}) ?\]|[†‡]", flags=re.NOFLAG)
_RAISED_MARK = re.compile(r"[\s\[\]()*†‡§,]*(?:\d{1,3}(?:, ?\d{1,3})*|[a-z])?[\s\[\]()*†‡§,]*")
_TAKES_A_POWER = re.compile(r"(?:(?<![^\W\d])(?:[kcm]?m|ft|mi|in|yd|s)|\b10)$")
_CENTS = re.compile(r"\d\d\s?")
_CENTS_CLASS = re.compile(r"(?<![a-z])(?:cents?|pence|fraction|decimals?|minor)(?![a-z])", re.IGNORECASE)
_WHOLE_SUM = re.compile(r"(?:(?<![\d.,])\d{1,6}|\d[.,]\d{3})[.,$£€]?$|^[.,]$")
_DOTTED_THOUSANDS = re.compile(r"\d\.\d{3}$")
_CURRENCY = re.compile(r"[$£€¥₹]|\b[A-Z]{3}\b|\b(?:kr|zł|Kč|Fr)\b")
_has_a_word = re.compile(r"[^\W_]").search
_PERMALINKS = frozenset("#¶§")
_POWERS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_SENTENCE_ENDS = tuple(stop + closer for closer in ("", *"\"”“’')»«", " »") for stop in ".!?…")


@dataclass(slots=True, eq=False)
class Line:
    block: Block
    text: str
    runs: list[Run]
    language: Language = field(init=False)
    is_sentence: bool = field(init=False)

    def __post_init__(self) -> None:
        self.language, self.is_sentence = self.block.language, self.text.endswith(_SENTENCE_ENDS)

    @property
    def is_link(self) -> bool:
        """Whether all its words are link text."""
        for run in self.runs:  # noqa: SIM110 (a generator takes three times as long)
            if run.link is None and _has_a_word(run.text):
                return False
        return True

    @property
    def is_bold(self) -> bool:
        for run in self.runs:  # noqa: SIM110
            if not run.bold and _has_a_word(run.text):
                return False
        return True

    def spans(self, wanted: Callable[[Run], object]) -> list[str]:
        """The text of each stretch of runs that are wanted, such as the bold ones."""
        if not any(map(wanted, self.runs)):
            return []
        found: list[list[str]] = []
        is_open = False
        for key, group in groupby(self.runs, wanted):
            text = "".join(run.text for run in group)
            if is_open and (key or text.isspace()):
                found[-1].append(text)
            elif is_open := bool(key):
                found.append([text])
        return [
            shown
            for texts in found
            if (shown := without_footnotes(visible_text("".join(texts)), self.language))
        ]


def line_of(block: Block) -> Line:
    runs, text = block.runs, block.text
    if text[-1] in _PERMALINKS and (own := [run for run in runs if not _is_permalink(run)]):
        runs, text = own, visible_text("".join(run.text for run in own))
    size = runs[0].size
    for run in runs:
        if run.struck or run.raised or run.size != size or (len(run.text) == 2 and run.text.isdecimal()):
            runs = _current_runs(runs)
            if runs != block.runs:
                text = visible_text("".join(run.text for run in runs))
            break
    return Line(block, without_footnotes(text, block.language), runs)


def _is_permalink(run: Run) -> bool:
    return run.link is not None and run.text.strip() in _PERMALINKS


def without_footnotes(text: str, language: Language) -> str:
    return (
        " ".join(_FOOTNOTE[language].sub("", text).split())
        if "[" in text or "†" in text or "‡" in text
        else text
    )


def _current_runs(runs: list[Run]) -> list[Run]:
    kept: list[Run] = []
    for run in runs:
        if run.struck:
            kept.append(run._replace(text=" "))
        elif kept and _are_cents(run, kept):
            if kept[-1].text == SEAM:
                kept.pop()
            kept[-1] = _with_cents(kept[-1], run.text.strip())
            kept.append(run._replace(text=" " if run.text[-1].isspace() else ""))
        elif kept and run.raised and not kept[0].raised:
            kept.append(run._replace(text=_raised_text(run, "".join(r.text[-12:] for r in kept[-3:]))))
        else:
            kept.append(run)
    return [run for run in kept if run.text] or runs


def _are_cents(run: Run, before: list[Run]) -> bool:
    """Whether a run is the two raised or small digits after a sum, which need no decimal point to be read."""
    if not _CENTS.fullmatch(run.text):
        return False
    last = before[-2] if before[-1].text == SEAM else before[-1]
    if run.element is last.element or not _WHOLE_SUM.search(last.text[-12:]):
        return False
    if _CENTS_CLASS.search(run.element.get("class", "")):
        return True
    around = "".join([each.text for each in before[-4:]])[-16:] + (run.element.tail or "")[:4]
    return (
        (run.raised or run.size < last.size)
        and run.link is last.link
        and _CURRENCY.search(around) is not None
    )


def _with_cents(run: Run, cents: str) -> Run:
    """ "45" and "45€" become "45.99" and "45.99€"."""
    amount = run.text.rstrip("$£€")
    sign = run.text[len(amount) :]
    point = "" if amount.endswith((".", ",")) else "," if _DOTTED_THOUSANDS.search(amount) else "."
    return run._replace(text=f"{amount}{point}{cents}{sign}")


def _raised_text(run: Run, before: str) -> str:
    """What a superscript adds: a power, the "st" of "1st", or nothing for a footnote's mark."""
    text = run.text.strip()
    if text.isdecimal() and run.link is None and _TAKES_A_POWER.search(before):
        return text.translate(_POWERS)
    return "" if len(text) < 20 and _RAISED_MARK.fullmatch(text) else run.text
