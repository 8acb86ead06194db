"""An item's line, and the parts of it that are known at sight: prices, ratings, badges, plain awards."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from topkcrawler.content.prices.amounts import CURRENCY_SYMBOL, is_price_line
from topkcrawler.content.ratings.scores import is_score
from topkcrawler.content.text import undecorated
from topkcrawler.content.vocabulary import AWARD, BADGE, PLAIN_AWARD
from topkcrawler.knowledge.wordlists import Language, local_pattern, local_words
from topkcrawler.page.lines import Line

BYLINE = "by"
SOURCE = "from"
SCORE = "score"
DASH = re.compile(r" [–—|•·-]{1,2} |(?<=\D)[–—] |(?<=\D) ?— ?| –(?=\D)|(?<=[a-z)])- (?=[A-Z])")
COLON = re.compile(r" ?: ")
BREAK = re.compile(f"{DASH.pattern}|{COLON.pattern}")
QUOTED = re.compile(
    r"[“„][^“”„]{1,160}[”“]|[«»][^«»]{1,160}[»«]|\"[^\"]{1,160}\"|(?<!\S)['‘].{1,160}?['’](?![^\s,:])"
)
_ENCLOSED = re.compile(rf"{QUOTED.pattern}|\([^()]{{1,160}}\)|\[[^\[\]]{{1,160}}\]")
_BEFORE_A_PART = local_pattern(BREAK.pattern + "|, (?=(?i:{award.after_comma_words}) )", flags=re.NOFLAG)
_BRACKET = re.compile(r" ?[(\[]((?:[^()\[\]]|\([^()]{0,60}\)){1,160})[)\]](?P<score> \d[\d.]*(?:%|/\d+))?$")
_PRICE_TAIL = local_pattern(
    r"(?:,| {price.after_name_words}|) (?=(?:\S{0,3}[$£€¥₹] ?\d[\d.,]*|\d[\d.,]* ?€)(?:/\w+)?$)",
    flags=re.NOFLAG,
)
_RATING_TAIL = re.compile(r" (?=\d\d?[.,]\d\d? ?/ ?(?:5|10)$)")
_BEFORE_A_SUM = local_words("price.phrase_words")


@dataclass(slots=True, eq=False)
class Headline:
    """An item's line, taken apart step by step: what is left in `name` is the thing alone."""

    language: Language
    name: str
    award: str | None = None
    price: str | None = None
    fields: dict[str, str] = field(default_factory=dict)
    """The other parts, under the separator that set them off and their place after it."""
    had_brackets: bool = False
    prose: str = ""
    """The description that shares its block."""
    marked: Sequence[str] = ()
    """The parts of the line that are links or in italics."""
    opening: Sequence[Line] = ()
    """The first lines under it."""

    def is_repeated(self, part: str) -> bool:
        """Whether the start of the item's text says this part again, as it tends to the name."""
        texts = [self.prose, *(line.text for line in self.opening)]
        return part.casefold() in " ".join(text[:400] for text in texts).casefold()


def breaks(text: str, separator: re.Pattern[str]) -> list[re.Match[str]]:
    """The separators that stand outside brackets and quotation marks."""
    found = [match for match in separator.finditer(text) if match.start() and match.end() < len(text)]
    if not found:
        return found
    enclosed = [match.span() for match in _ENCLOSED.finditer(text)]
    return [match for match in found if not any(start < match.start() < end - 1 for start, end in enclosed)]


def last_bracket(text: str) -> re.Match[str] | None:
    return _BRACKET.search(text) if "(" in text or "[" in text else None


def take_plain_parts(headline: Headline) -> None:
    language = headline.language
    for _ in range(3):
        name = headline.name
        if bracket := last_bracket(name):
            start, part = bracket.start(), bracket[1]
        elif cuts := breaks(name, _BEFORE_A_PART[language]):
            start, part = cuts[-1].start(), name[cuts[-1].end() :]
        else:
            start, part = 0, ""
        if start and BADGE[language].fullmatch(part):
            pass
        elif start and PLAIN_AWARD[language].match(undecorated(part)) and not AWARD[language].match(name):
            headline.award = undecorated(part)
        elif start and is_price_line(part, language) and (bracket or not part[0].isalpha() or len(part) < 20):
            headline.price = part
        elif start and is_score(part, language):
            headline.fields[SCORE] = part
        elif "/" in name and (tail := _RATING_TAIL.search(name)):
            start, headline.fields[SCORE] = tail.start(), name[tail.end() :]
        elif tail := _price_tail(name, language):
            start, headline.price = tail.start(), name[tail.end() :]
        else:
            return
        headline.name = name[:start]
        headline.had_brackets |= bracket is not None


def _price_tail(name: str, language: Language) -> re.Match[str] | None:
    """The price that ends a line, unless it completes a phrase, as in "Gifts under $50"."""
    tail = _PRICE_TAIL[language].search(name) if CURRENCY_SYMBOL.search(name) else None
    if tail is None or tail[0] != " ":
        return tail
    last = name[: tail.start()].rpartition(" ")[2]
    return None if last.islower() or last.casefold() in _BEFORE_A_SUM[language] else tail


def is_titled(text: str) -> bool:
    """Whether it is written as names are, with only small words in lower case."""
    return not any(word[0].islower() and len(word) > 4 for word in text.split()) and not text[:1].islower()
