"""The inner structure of a list's headlines, inferred from the separators that recur across them."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from topkcrawler.content.lines import is_usual, undecorated
from topkcrawler.content.prices import CURRENCY_SYMBOL, is_price_line
from topkcrawler.content.vocabulary import AWARD, BADGE, PLAIN_AWARD

# A separator is the list's own when more than this share of the headlines have it. Colons and commas are
# common inside names, so they need more.
_SPIKE = 0.6
_SHARP_SPIKE = 0.75
_DASHES = re.compile(r" [–—|•·-]{1,2} |(?<=\D)[–—] |(?<=\D) ?— ?| –(?=\D)|(?<=[a-z)])- (?=[A-Z])")
_COLON = re.compile(r" ?: ")
BREAK = re.compile(f"{_DASHES.pattern}|{_COLON.pattern}")
BYLINE = "by"
_BY = re.compile(r",? by (?=[A-Z\d]|[^\x00-\x7f])")
_COMMA = re.compile(r", (?!(?:Inc|LLC|Ltd|Co|Jr|Sr|LLP|PLC|The)\b)")
_ANY_SEPARATOR = re.compile("[-–—|•·:,]| by ")
_BRACKET = re.compile(r" ?[(\[]((?:[^()\[\]]|\([^()]{0,60}\)){1,160})[)\]](?P<score> \d[\d.]*(?:%|/\d+))?$")
_PRICE_TAIL = re.compile(r"(?:,| for| at| from|) (?=\S{0,3}[$£€¥₹]\d[\d.,]*(?:/\w+)?$)")
_CODE = re.compile(r"(?=.*[A-Z])[A-Z\d&./-]+[a-z]?")
_QUOTED = re.compile(r"“[^“”]{1,160}”|\"[^\"]{1,160}\"|(?<!\S)['‘].{1,160}?['’](?![^\s,:])")
_ENCLOSED = re.compile(rf"{_QUOTED.pattern}|\([^()]{{1,160}}\)|\[[^\[\]]{{1,160}}\]")


@dataclass(slots=True, eq=False)
class Headline:
    """An item's line, taken apart step by step: what is left in `name` is the thing alone."""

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
    context: str = ""
    """The start of the item's text, in lower case, which tends to repeat the name."""


def split_fields(headlines: Sequence[Headline]) -> None:
    for headline in headlines:
        _take_plain_parts(headline)
    _take_brackets(headlines, "()")
    _take_awards(headlines)
    for separator, pattern, share in (
        ("–", _DASHES, _SPIKE),
        (":", _COLON, _SHARP_SPIKE),
        ("–", BREAK, 0.85),
    ):
        _take_parts(headlines, separator, pattern, share)
    _take_brackets(headlines, "() 2")
    _take_parts(headlines, BYLINE, _BY, _SPIKE)
    _take_parts(headlines, ",", _COMMA, _SHARP_SPIKE)
    _take_brackets(headlines, "() 3")


def breaks(text: str, pattern: re.Pattern[str]) -> list[re.Match[str]]:
    """The separators that stand outside brackets and quotation marks."""
    if not _ANY_SEPARATOR.search(text):
        return []
    found = [match for match in pattern.finditer(text) if match.start() and match.end() < len(text)]
    if not found:
        return found
    enclosed = [match.span() for match in _ENCLOSED.finditer(text)]
    return [match for match in found if not any(start < match.start() < end - 1 for start, end in enclosed)]


def _last_bracket(text: str) -> re.Match[str] | None:
    return _BRACKET.search(text) if "(" in text or "[" in text else None


def _take_plain_parts(headline: Headline) -> None:
    """Prices, badges and some awards are known for what they are, even in one headline alone."""
    for _ in range(3):
        name = headline.name
        if bracket := _last_bracket(name):
            start, part = bracket.start(), bracket[1]
        elif cuts := breaks(name, BREAK):
            start, part = cuts[-1].start(), name[cuts[-1].end() :]
        else:
            start, part = 0, ""
        if start and BADGE.fullmatch(part):
            pass
        elif start and PLAIN_AWARD.match(undecorated(part)) and not AWARD.match(name):
            headline.award = undecorated(part)
        elif start and is_price_line(part) and (bracket or not part[0].isalpha() or len(part) < 20):
            headline.price = part
        elif tail := _price_tail(name):
            start, headline.price = tail.start(), name[tail.end() :]
        else:
            return
        headline.name = name[:start]
        headline.had_brackets |= bracket is not None


def _price_tail(name: str) -> re.Match[str] | None:
    """The price that ends a line, unless it completes a phrase, as in "Gifts under $50"."""
    tail = _PRICE_TAIL.search(name) if CURRENCY_SYMBOL.search(name) else None
    if tail is None or tail[0] != " ":
        return tail
    last = name[: tail.start()].rpartition(" ")[2]
    return (
        None if last.islower() or last in ("Under", "Over", "Than", "Save", "To", "Of", "A", "For") else tail
    )


def _take_brackets(headlines: Sequence[Headline], key: str) -> None:
    found = [(h, match) for h in headlines if (match := _last_bracket(h.name)) and match.start()]
    # An abbreviation or a model number is part of the name.
    bracketed = {h for h, _ in found} | {h for h in headlines if h.had_brackets and key == "()"}
    if len(bracketed) <= _SPIKE * len(headlines) or is_usual(_CODE.fullmatch(match[1]) for _, match in found):
        return
    are_awards = is_usual(AWARD.match(match[1]) for _, match in found)
    for headline, match in found:
        headline.name = headline.name[: match.start()]
        if are_awards:
            headline.award = match[1]
        else:
            headline.fields[key] = match[1]
        if match["score"]:
            headline.fields["score"] = match["score"].strip()


def _take_awards(headlines: Sequence[Headline]) -> None:
    """Awards stand on one side of the name throughout a list, whichever separator each line uses."""
    cuts = [breaks(headline.name, BREAK) for headline in headlines]
    before = [bool(c and AWARD.match(h.name)) for h, c in zip(headlines, cuts, strict=True)]
    after = [
        next((cut for cut in c if AWARD.match(h.name, cut.end())), None)
        for h, c in zip(headlines, cuts, strict=True)
    ]
    afters = sum(bool(cut or h.award) for h, cut in zip(headlines, after, strict=True))
    enough = max(2, 0.3 * len(headlines))
    lead = sum(before) >= max(enough, afters + 1)
    all_cut = is_usual((c or h.award for h, c in zip(headlines, cuts, strict=True)), _SHARP_SPIKE)
    for headline, found, starts_so, cut in zip(headlines, cuts, before, after, strict=True):
        name = headline.name
        if not found or headline.award:
            continue
        if (lead and (starts_so or all_cut)) or (PLAIN_AWARD.match(name) and not cut):
            headline.award, headline.name = name[: found[0].start()], name[found[0].end() :]
        elif afters >= enough and (cut := cut or (found[-1] if all_cut else None)):
            headline.name, headline.award = name[: cut.start()], name[cut.end() :]


def _take_parts(headlines: Sequence[Headline], key: str, pattern: re.Pattern[str], share: float) -> None:
    found = [(headline, cuts) for headline in headlines if (cuts := _free_breaks(headline, pattern))]
    # A line whose award is gone had a separator there, unless every line has both.
    awarded = (
        {h for h in headlines if h.award}
        if key in "–:" and not is_usual(h.award for h in headlines)
        else set()
    )
    if len(awarded.union(h for h, _ in found)) <= share * len(headlines) or len(found) < 2:
        return
    usual = Counter(len(cuts) for _, cuts in found).most_common(1)[0][0]
    lefts = [(h, h.name[: cuts[0].start()]) for h, cuts in found]
    rights = [(h, h.name[cuts[0].end() :]) for h, cuts in found]
    if key == "," and not is_usual(not right[0].islower() for _, right in rights):
        return
    is_series = len({left for _, left in lefts}) <= len(lefts) / 2
    if is_series and (key in (BYLINE, ",") or is_usual(left.istitle() for _, left in lefts)):
        return  # "Star Wars: A New Hope" and its sequels.
    name_is_last = key not in (BYLINE, ",") and (is_series or _likeness(rights) > _likeness(lefts) + 0.5)
    for headline, cuts in found:
        name = headline.name
        # Separators beyond the usual number lie within the name, but commas within what follows it.
        cuts = cuts[:usual] if name_is_last or key in (BYLINE, ",") else cuts[-usual:]
        edges = zip(
            [0, *(cut.end() for cut in cuts)], [*(cut.start() for cut in cuts), len(name)], strict=True
        )
        parts = [name[start:end] for start, end in edges]
        headline.name = parts.pop(-1 if name_is_last else 0)
        for place, part in enumerate(parts):
            headline.fields[
                key if key not in headline.fields else f"{key} {place + len(headline.fields)}"
            ] = part


def _free_breaks(headline: Headline, pattern: re.Pattern[str]) -> list[re.Match[str]]:
    """The separators that do not cut through a part which the page marks as one name."""
    cuts = breaks(headline.name, pattern)
    for part in headline.marked if cuts else ():
        if (start := headline.name.find(part)) >= 0:
            cuts = [cut for cut in cuts if not start < cut.start() < cut.end() < start + len(part)]
    return cuts


def _likeness(parts: Sequence[tuple[Headline, str]]) -> float:
    """How much one side of a separator looks like the names."""
    total = 0.0
    for headline, part in parts:
        terms = part.split()
        total += part in headline.marked or bool(_QUOTED.fullmatch(part))
        total += part.casefold() in headline.context
        total += sum(not term[0].islower() for term in terms) / max(len(terms), 1)
        total += 2 * any(map(str.isalpha, part)) - max(len(terms) - 5, 0) / 5
    return total / len(parts)
