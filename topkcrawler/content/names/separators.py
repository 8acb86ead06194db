"""The inner structure of a list's headlines, inferred from the separators that recur across them."""

import re
from collections import Counter
from collections.abc import Sequence

from topkcrawler.content.attributes.concepts import concept_of
from topkcrawler.content.names.headlines import (
    BREAK,
    BYLINE,
    COLON,
    DASH,
    QUOTED,
    SCORE,
    SOURCE,
    Headline,
    breaks,
    is_titled,
    last_bracket,
    take_plain_parts,
)
from topkcrawler.content.text import is_usual
from topkcrawler.content.vocabulary import AWARD, PLAIN_AWARD
from topkcrawler.knowledge.taxonomy import Taxonomy
from topkcrawler.knowledge.wordlists import Language, local_pattern

# A separator is the list's own when more than this share of the headlines have it. Those that are common
# inside names need more, and one before a phrase that is plainly no part of a name needs less.
_SPIKE = 0.5
_SHARP_SPIKE = 0.75
_LOW_SPIKE = 0.3
_BY = local_pattern(
    r"(?:,? {name.by_words}|, {name.comma_by_words}) (?=[A-Z\d]|[^\x00-\x7f])", flags=re.NOFLAG
)
_FROM = local_pattern(" {name.from_words} (?=[A-Z])", flags=re.NOFLAG)
_COMMA = local_pattern(r", (?!{name.after_comma}\b)", flags=re.NOFLAG)
_CODE = re.compile(r"(?=.*[A-Z])[A-Z\d&./-]+[a-z]?")

_SEPARATORS = (("–", DASH, _SPIKE), (":", COLON, _SHARP_SPIKE), ("–", BREAK, _SHARP_SPIKE))
_REMARK = local_pattern(r"{name.remarks}\b")
_WHEN = local_pattern(r"(?:\w+ )?{date.month_words}\.?(?: \d[\w, ]{0,10})?|\d\d? {date.month_words}.{0,6}")

_Cuts = list[tuple[Headline, list[re.Match[str]]]]


def split_fields(
    headlines: Sequence[Headline],
    taxonomy: Taxonomy,
    language: Language,
    whole_at: str = "",
    *,
    with_maker: bool = False,
) -> None:
    """Takes the headlines apart. `whole_at` holds the signs that the list's names may well have inside.

    `with_maker` keeps "Artist – Title" whole: either side may be the title, and it takes both to name it.
    """
    for headline in headlines:
        take_plain_parts(headline)
    _take_brackets(headlines, "()", language)
    _take_awards(headlines)
    for key, separator, share in () if with_maker else _SEPARATORS:
        if (found := _spike(headlines, separator, share)) and not _are_whole_names(
            found, whole_at, taxonomy, language
        ):
            _cut_at_either_side(found, key, language)
    _take_taglines(headlines, with_maker)
    for headline in headlines:
        if headline.award or headline.fields:  # What they have lost may have stood after a price.
            take_plain_parts(headline)
    _take_brackets(headlines, "() 2", language)
    _cut(_spike(headlines, _BY[language], _SPIKE), BYLINE)
    _take_quoted_names(headlines)
    _cut_at_commas(_spike(headlines, _COMMA[language], _SHARP_SPIKE), taxonomy, language)
    _cut([cut for cut in _spike(headlines, _FROM[language], _SHARP_SPIKE) if is_titled(cut[0].name)], SOURCE)
    _take_brackets(headlines, "() 3", language)


def _take_brackets(headlines: Sequence[Headline], key: str, language: Language) -> None:
    found = [(h, match) for h in headlines if (match := last_bracket(h.name)) and match.start()]
    # An abbreviation or a model number is part of the name.
    bracketed = {h for h, _ in found} | {h for h in headlines if h.had_brackets and key == "()"}
    if is_usual(_CODE.fullmatch(match[1]) for _, match in found):
        return
    if len(bracketed) <= _SPIKE * len(headlines):
        found = [(headline, match) for headline, match in found if _is_a_remark(headline, match)]
    are_awards = is_usual(AWARD[language].match(match[1]) for _, match in found)
    for headline, match in found:
        headline.name = headline.name[: match.start()]
        if are_awards:
            headline.award = match[1]
        else:
            headline.fields[key] = match[1]
        if match["score"]:
            headline.fields[SCORE] = match["score"].strip()


def _is_a_remark(headline: Headline, bracket: re.Match[str]) -> bool:
    """Whether a bracket that few of the list's lines have is no part of the name, as "(2nd Gen)" is."""
    name, inside = headline.name[: bracket.start()], bracket[1]
    spells_it_out = name.isupper() and name == "".join(word[0] for word in inside.split()).upper()
    return (
        name in headline.marked
        or bracket[0].endswith("]")
        or spells_it_out
        or bool(_REMARK[headline.language].match(inside))
    )


def _take_awards(headlines: Sequence[Headline]) -> None:
    """Awards stand on one side of the name throughout a list, whichever separator each line uses."""
    cuts = [breaks(headline.name, BREAK) for headline in headlines]
    before = [bool(c and AWARD[h.language].match(h.name)) for h, c in zip(headlines, cuts, strict=True)]
    after = [
        next((cut for cut in c if AWARD[h.language].match(h.name, cut.end())), None)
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
        if (lead and (starts_so or all_cut)) or (PLAIN_AWARD[headline.language].match(name) and not cut):
            headline.award, headline.name = name[: found[0].start()], name[found[0].end() :]
        elif afters >= enough and (cut := cut or (found[-1] if all_cut else None)):
            headline.name, headline.award = name[: cut.start()], name[cut.end() :]


def _spike(headlines: Sequence[Headline], separator: re.Pattern[str], share: float) -> _Cuts:
    """The headlines with this separator, and where they have it, if it is the list's own."""
    found = [(headline, cuts) for headline in headlines if (cuts := _free_breaks(headline, separator))]
    having = {headline for headline, _ in found}
    # A line whose award is gone had a dash or a colon there, unless every line has both.
    if separator in (DASH, COLON, BREAK) and not is_usual(headline.award for headline in headlines):
        having.update(headline for headline in headlines if headline.award)
    return found if len(found) > 1 and len(having) > share * len(headlines) else []


def _sides(found: _Cuts) -> tuple[list[tuple[Headline, str]], list[tuple[Headline, str]]]:
    lefts = [(headline, headline.name[: cuts[0].start()]) for headline, cuts in found]
    return lefts, [(headline, headline.name[cuts[0].end() :]) for headline, cuts in found]


def _are_whole_names(found: _Cuts, whole_at: str, taxonomy: Taxonomy, language: Language) -> bool:
    """Whether the separator lies within the names, as in "Dune: Part Two"."""
    if is_usual(headline.is_repeated(headline.name) for headline, _ in found):
        return True
    if not is_usual(cuts[0][0].strip() in whole_at for _, cuts in found):
        return False
    lefts, rights = ([part for _, part in side] for side in _sides(found))
    return (
        is_usual(map(is_titled, lefts))
        and is_usual(map(is_titled, rights))
        and not concept_of(rights, taxonomy, language)
    )


def _cut_at_either_side(found: _Cuts, key: str, language: Language) -> None:
    lefts, rights = _sides(found)
    is_repeated = len({left for _, left in lefts}) <= len(lefts) / 2
    if is_repeated and is_usual(is_titled(left) for _, left in lefts):
        return  # "Star Wars: A New Hope" and its sequels.
    are_dates = is_usual(_WHEN[language].fullmatch(left) for _, left in lefts)
    _cut(found, key, name_is_last=is_repeated or are_dates or _likeness(rights) > _likeness(lefts) + 0.5)


def _cut_at_commas(found: _Cuts, taxonomy: Taxonomy, language: Language) -> None:
    """Commas join phrases too, so what follows them must be several fields, or values of one kind."""
    rests = [rest for _, rest in _sides(found)[1]]
    if not is_usual(not rest[0].islower() for rest in rests):
        return
    if is_usual(len(cuts) > 1 for _, cuts in found) or concept_of(rests, taxonomy, language):
        _cut(found, ",")


def _cut(found: _Cuts, key: str, *, name_is_last: bool = False) -> None:
    """Cuts each headline into as many parts as most have."""
    counts = Counter(len(cuts) for _, cuts in found)
    usual = 1 if key in (BYLINE, SOURCE) else max(counts, key=counts.__getitem__, default=1)
    for headline, cuts in found:
        line = headline.name
        # A colon beyond the usual number is the name's own, if a subtitle follows it.
        if key == ":" and not name_is_last and len(cuts) > usual and is_titled(line[: cuts[1].start()]):
            cuts = cuts[1:]
        starts = [0, *(cut.end() for cut in cuts[:usual])]
        ends = [*(cut.start() for cut in cuts[:usual]), len(line)]
        parts = [line[start:end] for start, end in zip(starts, ends, strict=True)]
        headline.name = parts.pop(-1 if name_is_last else 0)
        for place, part in enumerate(parts):
            headline.fields[f"{key} {place}" if key in headline.fields else key] = part


def _take_taglines(headlines: Sequence[Headline], with_maker: bool) -> None:
    """A phrase after a name is cut off even where only some of the list's lines have one."""
    found = [
        (headline, cuts[:1])
        for headline in headlines
        if (cuts := _free_breaks(headline, BREAK)[with_maker:]) and _is_tagline(headline, cuts[0])
    ]
    if len(found) > _LOW_SPIKE * len(headlines):
        _cut(found, "–")


def _is_tagline(headline: Headline, cut: re.Match[str]) -> bool:
    """In headings that are all in title case, a tagline shows by the item's text using only the name."""
    name, rest = headline.name[: cut.start()], headline.name[cut.end() :]
    if not is_titled(name) or rest.count(" ") < 2:
        return False
    return not is_titled(rest) or (headline.is_repeated(f"{name} ") and not headline.is_repeated(rest))


def _take_quoted_names(headlines: Sequence[Headline]) -> None:
    """Where most lines quote a title at their start or end, the rest is its maker."""
    found = [
        (headline, quotes[0])
        for headline in headlines
        if len(quotes := QUOTED.findall(headline.name)) == 1
        and quotes[0] != headline.name
        and (headline.name.startswith(quotes[0]) or headline.name.endswith(quotes[0]))
        and is_titled(quotes[0][1:])
    ]
    for headline, quote in found if len(found) > _SHARP_SPIKE * len(headlines) else ():
        headline.fields["“”"] = headline.name.replace(quote, "").strip(" ,:")
        headline.name = quote


def _free_breaks(headline: Headline, separator: re.Pattern[str]) -> list[re.Match[str]]:
    """The separators that do not cut through a part which the page marks as one name."""
    cuts = breaks(headline.name, separator)
    for part in headline.marked if cuts else ():
        if (start := headline.name.find(part)) >= 0:
            cuts = [cut for cut in cuts if not start < cut.start() < cut.end() < start + len(part)]
    return cuts


def _likeness(parts: Sequence[tuple[Headline, str]]) -> float:
    """How much one side of a separator looks like the names."""
    total = 0.0
    for headline, part in parts:
        terms = part.split()
        total += part in headline.marked or bool(QUOTED.fullmatch(part))
        total += headline.is_repeated(part)
        total += sum(not term[0].islower() for term in terms) / max(len(terms), 1)
        total += 2 * any(map(str.isalpha, part)) - max(len(terms) - 5, 0) / 5
    return total / len(parts)
