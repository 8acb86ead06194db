"""Each item's name and award, and the other parts of its headline."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from topkcrawler.content.chooser import Chooser, Proposal, evidence
from topkcrawler.content.names.cuts import BRACKET, Context, Cut, CutReader
from topkcrawler.content.names.headlines import Headline
from topkcrawler.content.names.leads import ABBREVIATION, LONGEST_NAME, Opening, read_openings
from topkcrawler.content.prices.amounts import is_price_line
from topkcrawler.content.ratings.scores import is_score
from topkcrawler.content.sections.section import Section
from topkcrawler.content.trims import closing_button, in_bold, in_link, true_for_most, undecorated
from topkcrawler.content.vocabulary import AWARD, BADGE, CALL_TO_ACTION, PLAIN_AWARD, PROS_OR_CONS
from topkcrawler.items import Title
from topkcrawler.knowledge.taxonomy import Taxonomy
from topkcrawler.knowledge.wordlists import Language, local_pattern, local_words
from topkcrawler.page.blocks import Block
from topkcrawler.page.lines import Line, without_footnotes
from topkcrawler.page.numbering import without_counters, without_rank
from topkcrawler.page.text import visible_text

FORMERLY = "formerly"

# A source is a kind of separator, with the name before it or "after" it. cuts.py defines the evidence.
_CUTS = Chooser(
    {
        "figure": 9, "break": -2.5, "bracket": -1, "seam": -2, "by": -2.5, "from": -3, "comma": -7,
        "purpose": -4.5, "title": -3.5, "suffix": -1.25, "review": -2.75,
        "after break": -4, "after seam": -4.5, "after comma": -6, "after title": -3.5, "after award": -2,
        "after_lead": 4, "in_marked_name": -5, "whole_recurs": -2,
        "kept_recurs": 1, "dropped_recurs": -1, "kept_marked": 1.5, "dropped_marked": -0.5,
        "keeps_award": -2, "drops_award": 2, "drops_plain_award": 5, "keeps_figure": -2,
        "keeps_phrase": -0.5, "drops_phrase": 1, "keeps_common_part": -3,
        "drops_date": 2, "keeps_date": -2, "drops_remark": 4, "spells_out": 3, "drops_model": -2.5,
        "drops_column": 2, "drops_maker": 3.5, "keeps_maker": -2,
        "drops_epithet": 1.25, "colon": -0.25, "subtitle": -2.5, "in_cell": -2,
        "artist_and_title": -5,
    },
    agreement=4,
    pooling=1,
)  # fmt: skip
_NAME_LINES = Chooser({"heading": 3, "line": -1, "span": -1.5, "heads_are_awards": 2}, agreement=1)
_AWARD_LINES = Chooser({"award": 2, "heading": 1, "plain_award": 0}, agreement=0, convincing={"plain_award"})

_NEARBY_LINES = 4
_EDGE = " :|–—,;"
_LEAD_IN = local_pattern("{name.lead_ins}")
_FORMER_NAME = local_pattern(r"{library.former_name_words}[-:. ]+(?P<name>\w.*)")
_AWARD_LABELS = local_words("award.label_words")
# A bullet, or a number such as "3.1."
_MARKER = re.compile(r"[*+-] |\d{1,2}(?:\.\d{1,2})+[.):]? ")
_WRAPPED = re.compile(
    r"[“„«»]([^“”„«»]+)[”“»«]|\"([^\"]+)\"|['‘]((?:[^'‘’]|(?<=\w)['’](?=\w)|(?<=[sn])['’](?= ))+)['’]"
)


def read_headlines(
    blocks: Sequence[Block], sections: Sequence[Section], title: Title, taxonomy: Taxonomy
) -> list[Headline]:
    language = sections[0].language

    def cut(openings: Sequence[Opening]) -> list[Headline]:
        context = Context(blocks, [opening.text for opening in openings], title, taxonomy)
        readers = (CutReader(*each, context) for each in zip(sections, openings, strict=True))
        return _headlines(openings, _CUTS.accept(reader.proposals() for reader in readers), language)

    openings = read_openings([section.head for section in sections], _labels(sections))
    headlines = cut(openings)
    if any(named := _name_lines(sections, headlines)):
        again = cut([line or opening for line, opening in zip(named, openings, strict=True)])
        headlines = [
            _with_name_line(head, line, other) if line else head
            for head, line, other in zip(headlines, named, again, strict=True)
        ]
    awards = _award_lines(sections, headlines)
    return [
        headline._replace(
            name=_tidy(headline.name, language) or section.entry.label or section.head.block.text,
            award=_tidy(headline.award or (award.text if award else ""), language) or None,
            award_line=award.line if award and not headline.award else None,
        )
        for section, headline, award in zip(sections, headlines, awards, strict=True)
    ]


def _labels(sections: Sequence[Section]) -> Sequence[str]:
    """The heads' texts without the counters, bullets and buttons that the list puts round them."""
    labels = [_label(section) for section in sections]
    buttons = [closing_button(section.head, label) for section, label in zip(sections, labels, strict=True)]
    counts = Counter(tuple(button.split()[:2]) for button in buttons)
    for place, button in enumerate(buttons):
        if button and counts[tuple(button.split()[:2])] > 1:
            labels[place] = labels[place].removesuffix(button).rstrip(" :|–—-,")
    if true_for_most(map(_MARKER.match, labels), 0.8):
        labels = [label[match.end() :] if (match := _MARKER.match(label)) else label for label in labels]
    return without_counters(labels, sections[0].language)


def _label(section: Section) -> str:
    label, head = section.entry.label, section.head
    if head.text and head.text != head.block.text and head.block.text.endswith(label):
        number = head.block.text.removesuffix(label)
        label = head.text.removeprefix(number.strip()).strip()
    return undecorated(without_footnotes(label, section.language))


def _headlines(
    openings: Sequence[Opening], cuts: Sequence[Sequence[Proposal[Cut]]], language: Language
) -> list[Headline]:
    """Sorts the parts beside the names. Where several in one place read like awards, all there are."""
    kinds = Counter(kind for own in cuts for kind in {each.value.kind for each in own})
    usual = {"figure", *(kind for kind in ("break", "bracket", "by", "comma") if kinds[kind] > len(cuts) / 2)}
    # Where an item's cuts conflict, the one that is best for most items holds.
    best = Counter(own[0].source for own in cuts if own)
    cuts = [sorted(own, key=lambda each: best[each.source] <= len(cuts) / 2) for own in cuts]
    split = [_split(opening.text, own, usual) for opening, own in zip(openings, cuts, strict=True)]
    awards = Counter(key for _, parts in split for key, part in parts.items() if AWARD[language].match(part))
    headlines, often = [], max(2, 0.3 * len(split))
    for opening, (name, parts) in zip(openings, split, strict=True):
        known: dict[str, str] = {}
        fields: dict[str, str] = {}
        for key, part in sorted(parts.items(), key=lambda each: not AWARD[language].match(each[1])):
            if ": " in part:
                fields[key] = part
            elif is_score(part, language):
                known["score"] = part
            elif key.startswith("figure") and is_price_line(part, language):
                known.setdefault("price", part)
            elif former := _FORMER_NAME[language].fullmatch(part):
                fields[FORMERLY] = former["name"]
            elif BADGE[language].fullmatch(part):
                continue
            elif "award" not in known and (awards[key] >= often or PLAIN_AWARD[language].match(part)):
                known["award"] = part
            else:
                fields[key] = part
        headlines.append(
            Headline(name, known.get("award"), known.get("price"), known.get("score"), fields, opening.prose)
        )
    return headlines


def _split(text: str, cuts: Sequence[Proposal[Cut]], usual: set[str]) -> tuple[str, dict[str, str]]:
    """The name, and the other parts by their separators. Of two cuts that conflict, the first holds."""
    if not cuts:
        return text, {}
    start, end = 0, len(text)
    for cut, *_ in cuts:
        if start < cut.start and cut.end < end:
            start, end = (cut.end, end) if cut.name_follows else (start, cut.start)
    made: list[Cut] = []
    for cut, _, signs, _ in cuts:
        gap = start - cut.end if cut.name_follows else cut.start - end
        is_sure = cut.kind in usual or {"drops_plain_award", "drops_remark"}.intersection(signs)
        is_wanted = not gap or (gap > 0 and is_sure)
        if is_wanted and all(cut.start > other.end or cut.end < other.start for other in made):
            made.append(cut)
    parts: dict[str, str] = {}
    for before, after in pairwise([Cut(0, 0, ""), *sorted(made), Cut(len(text), len(text), "")]):
        kind = f"before {after.kind}" if after.name_follows else before.kind
        part = undecorated(text[before.end : after.start].strip(_EDGE + "-"))
        part = bracket[1] if (bracket := BRACKET.fullmatch(part.rstrip("."))) else part
        is_kept = any(map(str.isalnum, part)) and kind not in ("suffix", "review")
        if is_kept and (after.start <= start or before.end >= end):
            parts[f"{kind} {len(parts)}" if kind in parts else kind] = part
    return text[start:end], parts


def _name_lines(sections: Sequence[Section], headlines: Sequence[Headline]) -> list[Opening | None]:
    """Where a head is only an award, the name is a line near it that looks alike from item to item."""
    language = sections[0].language
    are_awards = true_for_most(
        (not h.award and AWARD[language].match(h.name))
        or (len(h.name) < 4 and not any(map(str.isalpha, h.name)))
        for h in headlines
    )
    repeats = Counter(line.text for section in sections for line in section.body[:_NEARBY_LINES])

    def proposals(section: Section, headline: Headline) -> Iterator[Proposal[Opening]]:
        if headline.award or not (are_awards or PLAIN_AWARD[language].match(headline.name)):
            return
        signs = evidence(heads_are_awards=are_awards)
        for line in (*section.body[:_NEARBY_LINES], *reversed(section.above)):
            if repeats[line.text] < 3 and _may_be_a_name(line):
                opening = Opening(line, undecorated(without_rank(line.text, language)))
                yield Proposal(opening, "heading" if line.block.level else "line", signs, line.block.path)
        for line in section.body[:2]:
            for span in (*line.spans(in_bold), *line.spans(in_link)):
                if len(span) <= LONGEST_NAME and not span.islower() and not span.endswith(":"):
                    yield Proposal(Opening(line, undecorated(span), line.text), "span", signs, section)

    return _NAME_LINES.choose(map(proposals, sections, headlines))


def _may_be_a_name(line: Line) -> bool:
    text, language = line.text, line.language
    return bool(
        len(text) <= LONGEST_NAME
        and (line.block.level or line.is_bold or line.is_link or not line.is_sentence)
        and any(map(str.isalpha, text))
        and not PLAIN_AWARD[language].match(text)
        and not (PROS_OR_CONS[language].fullmatch(text) or text[-1] == ":")
        and (line.block.level or not CALL_TO_ACTION[language].match(text))
        and (text[0].isalpha() or not is_price_line(text, language))
    )


def _with_name_line(head: Headline, opening: Opening, named: Headline) -> Headline:
    return head._replace(
        name=named.name,
        award=head.name if any(map(str.isalpha, head.name)) else named.award,
        price=named.price or head.price,
        score=named.score or head.score,
        fields={**head.fields, **named.fields},
        name_line=None if opening.prose else opening.line,
    )


def _award_lines(sections: Sequence[Section], headlines: Sequence[Headline]) -> list[Opening | None]:
    """The awards on lines of their own. In a list that has them, any heading above a name is one."""
    found = [list(_awards_near(*each)) for each in zip(sections, headlines, strict=True)]
    if true_for_most(found, 0.3):
        for section, own in zip(sections, found, strict=True):
            above = [Opening(x, without_rank(x.text, x.language)) for x in section.above if x.block.level]
            own += [Proposal(opening, "heading") for opening in above[-1:]]
    return _AWARD_LINES.choose(found)


def _awards_near(section: Section, headline: Headline) -> Iterator[Proposal[Opening]]:
    language = section.language
    for line in (*reversed(section.above), *section.body[:2]):
        is_prose = line.is_sentence and not line.block.level and not line.is_bold
        if is_prose or line is headline.name_line or len(line.text) > LONGEST_NAME:
            continue
        texts = [without_rank(line.text, language)]
        if line in section.above:  # A badge may share the award's line, with only CSS between them.
            texts += [text for run in line.runs if (text := visible_text(run.text))][-1:]
        for text in texts:
            is_label = ":" in text or text.casefold() in _AWARD_LABELS[language]
            if AWARD[language].match(text) and not is_label:
                signs = evidence(plain_award=PLAIN_AWARD[language].match(text))
                yield Proposal(Opening(line, text), "award", signs)


def _tidy(name: str, language: Language) -> str:
    name = undecorated(name.strip(_EDGE).removesuffix(" -"))
    if lead_in := _LEAD_IN[language].match(name):
        name = name[lead_in.end() :]
    if name.endswith(".") and not ABBREVIATION[language].search(name[-7:]):
        name = name[:-1]
    if name.endswith("*") and name.count("*") == len(name) - len(name.rstrip("*")) and len(name) > 4:
        name = name.rstrip("* ")
    if wrapped := _WRAPPED.fullmatch(name):
        name = (wrapped[1] or wrapped[2] or wrapped[3]).rstrip(",")
    return name.strip()
