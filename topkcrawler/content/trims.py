"""Small tests and trims of an item's text, which the readers of all fields share."""

import re
from collections.abc import Iterable
from functools import lru_cache

from topkcrawler.content.vocabulary import CALL_TO_ACTION
from topkcrawler.page.blocks import Run
from topkcrawler.page.lines import Line
from topkcrawler.page.text import visible_text, words

_PICTOGRAPHS = "\u2190-\u21ff\u2300-\u23ff\u25a0-\u27bf\u2b00-\u2bff\U0001f000-\U0001faff\ufe0f\u200d\u20e3•·"
_LEADING_DECORATION = re.compile(f"[{_PICTOGRAPHS} ]+")


def closing_button(line: Line, text: str) -> str:
    """The link such as "View at Amazon" that ends the line's text, if other words come before it."""
    link = line.runs[-1].link
    if link is None or line.runs[0].link is link:
        return ""
    button = undecorated(visible_text("".join(run.text for run in line.runs if run.link is link)))
    ends_it = text.endswith(button) and any(map(str.isalnum, text.removesuffix(button)))
    return button if ends_it and button[:1].isalpha() and CALL_TO_ACTION[line.language].match(button) else ""


def undecorated(text: str) -> str:
    """The text without the emoji, arrows and bullets at its ends, unless it has nothing else."""
    if text.isascii():
        return text
    start, end = _LEADING_DECORATION.match(text), _LEADING_DECORATION.match(text[::-1])
    return text[start.end() if start else 0 : len(text) - (end.end() if end else 0)] or text


@lru_cache(maxsize=2048)
def key_of(text: str) -> str:
    """Equal for texts that differ only in case, spacing and punctuation."""
    return "".join(words(text)) or text


def true_for_most(flags: Iterable[object], share: float = 0.5) -> bool:
    """Whether more than this share of the items have a trait, which makes it the list's own."""
    found = list(map(bool, flags))
    return sum(found) > share * len(found)


def in_bold(run: Run) -> bool:
    return run.bold


def in_link(run: Run) -> bool:
    return run.link is not None


def in_italics(run: Run) -> bool:
    return run.element.tag in ("i", "em", "cite")
