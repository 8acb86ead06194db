"""A block's text as data: without footnote marks, and without what the page has struck out."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import groupby, islice

from topkcrawler.content.vocabulary import CALL_TO_ACTION
from topkcrawler.page.blocks import Block, Run
from topkcrawler.page.numbering import leading_number
from topkcrawler.page.text import visible_text, words
from topkcrawler.page.tree import Element

_FOOTNOTE = re.compile(r"\[ ?(?:\d{1,3}|[a-z]{1,2}|(?:note|nb|n|#) ?\d{1,3}|citation needed) ?\]|[†‡]")
_RAISED_MARK = re.compile(r"[\s\[\]()*†‡§,]*(?:\d{1,3}(?:, ?\d{1,3})*|[a-z])?[\s\[\]()*†‡§,]*")
_TAKES_A_POWER = re.compile(r"(?:(?<![^\W\d])(?:[kcm]?m|ft|mi|in|yd|s)|\b10)$")
_TAKES_CENTS = re.compile(r"[$£€] ?[\d,]+\.?$")
_PERMALINKS = frozenset("#¶§")
_POWERS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_PICTOGRAPHS = "\u2190-\u21ff\u2300-\u23ff\u25a0-\u27bf\u2b00-\u2bff\U0001f000-\U0001faff\ufe0f\u200d\u20e3•·"
_LEADING_DECORATION = re.compile(f"[{_PICTOGRAPHS} ]+")
_SENTENCE_ENDS = tuple(stop + closer for closer in ("", *"\"”’')") for stop in ".!?…")


@dataclass(slots=True, eq=False)
class Line:
    block: Block
    text: str
    runs: list[Run]

    @property
    def is_link(self) -> bool:
        """Whether all its words are link text."""
        return not any(map(str.isalnum, "".join([run.text for run in self.runs if run.link is None])))

    @property
    def is_bold(self) -> bool:
        return not any(map(str.isalnum, "".join([run.text for run in self.runs if not run.bold])))

    @property
    def is_sentence(self) -> bool:
        return self.text.endswith(_SENTENCE_ENDS)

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
        return [shown for texts in found if (shown := without_footnotes(visible_text("".join(texts))))]


def line_of(block: Block) -> Line:
    runs, text = block.runs, block.text
    if text[-1] in _PERMALINKS and (own := [run for run in runs if not _is_permalink(run)]):
        runs, text = own, visible_text("".join(run.text for run in own))
    size = runs[0].size
    for run in runs:
        if run.struck or run.size != size:
            runs = _current_runs(runs)
            if runs != block.runs:
                text = visible_text("".join(run.text for run in runs))
            break
    return Line(block, without_footnotes(text), runs)


def closing_button(line: Line, text: str) -> str:
    """The link such as "View at Amazon" that ends the line's text, if other words come before it."""
    link = line.runs[-1].link
    if link is None or line.runs[0].link is link:
        return ""
    button = undecorated(visible_text("".join(run.text for run in line.runs if run.link is link)))
    ends_it = text.endswith(button) and any(map(str.isalnum, text.removesuffix(button)))
    return button if ends_it and button[:1].isalpha() and CALL_TO_ACTION.match(button) else ""


def _is_permalink(run: Run) -> bool:
    return run.link is not None and run.text.strip() in _PERMALINKS


def without_footnotes(text: str) -> str:
    return " ".join(_FOOTNOTE.sub("", text).split()) if "[" in text or "†" in text or "‡" in text else text


def _current_runs(runs: list[Run]) -> list[Run]:
    kept: list[Run] = []
    for run in runs:
        if run.struck:
            kept.append(run._replace(text=" "))
        elif kept and run.size < kept[0].size and _is_raised(run.element):
            kept.append(run._replace(text=_raised_text(run, "".join(r.text[-12:] for r in kept[-3:]))))
        else:
            kept.append(run)
    return kept


def _is_raised(element: Element) -> bool:
    return element.tag == "sup" or any(parent.tag == "sup" for parent in islice(element.iterancestors(), 3))


def _raised_text(run: Run, before: str) -> str:
    """What a superscript adds: cents, a power, the "st" of "1st", or nothing for a footnote's mark."""
    text = run.text.strip()
    if text.isdecimal():
        if len(text) == 2 and _TAKES_CENTS.search(before):
            return text if before.endswith(".") else f".{text}"
        if run.link is None and _TAKES_A_POWER.search(before):
            return text.translate(_POWERS)
    return "" if len(text) < 20 and _RAISED_MARK.fullmatch(text) else run.text


def undecorated(text: str) -> str:
    """The text without the emoji, arrows and bullets at its ends, unless it has nothing else."""
    if text.isascii():
        return text
    start, end = _LEADING_DECORATION.match(text), _LEADING_DECORATION.match(text[::-1])
    return text[start.end() if start else 0 : len(text) - (end.end() if end else 0)] or text


def without_rank(text: str) -> str:
    """A line without the number that punctuation sets off at its start."""
    number = leading_number(text)
    return number.rest if number and number.marked and number.rest else text


def key_of(text: str) -> str:
    """Equal for texts that differ only in case, spacing and punctuation."""
    return "".join(words(text)) or text


def is_usual(flags: Iterable[object], share: float = 0.5) -> bool:
    """Whether more than this share of the items have a trait, which makes it the list's own."""
    found = list(map(bool, flags))
    return sum(found) > share * len(found)


def in_bold(run: Run) -> bool:
    return run.bold


def in_link(run: Run) -> bool:
    return run.link is not None


def in_italics(run: Run) -> bool:
    return run.element.tag in ("i", "em", "cite")
