"""Each item's name: in its head, before the description that shares its block, or beside an award."""

import re
from collections import Counter
from collections.abc import Sequence

from topkcrawler.content.lines import Line, is_usual, undecorated, without_footnotes
from topkcrawler.content.prices import is_price_line
from topkcrawler.content.sections import Section
from topkcrawler.content.separators import BREAK, Headline, breaks, split_fields
from topkcrawler.content.vocabulary import AWARD, CALL_TO_ACTION, PLAIN_AWARD, PROS_OR_CONS
from topkcrawler.items import Title
from topkcrawler.page.blocks import Run
from topkcrawler.page.numbering import leading_number
from topkcrawler.page.text import words

LONGEST_HEADLINE = 200
_LONGEST_NAME = 100
_NEARBY_LINES = 4
_ENUMERATOR = re.compile(r"(?:\(?(?:[A-Za-z]|[IVXL]{1,6}|[ivxl]{1,6})[.)\]]|[^:#]{3,40}#\d{1,3}[:.]|[*+-]) ")
_ABBREVIATION = re.compile(
    r"(?:\b(?:Inc|Co|Corp|Ltd|Bros|Jr|Sr|St|Mt|Dr|Mrs?|Ms|vs|No|Vol|etc|[A-Za-z])|\.)\.$"
)
_FULL_STOP = re.compile(r"[.!?][”’\"]?(?= [^a-z])")
_WRAPPED = re.compile(r"“([^“”]+)”|\"([^\"]+)\"|['‘]((?:[^'‘’]|(?<=\w)['’](?=\w)|(?<=[sn])['’](?= ))+)['’]")
_ASIDE = re.compile(r" ?\([^()]{1,120}\)")
_BYLINE = re.compile(r",? by [^,.:–—(]{3,60}(?=$|[,.:–—(])")
_EDGE = " :|–—-,;"


def read_headlines(sections: Sequence[Section], title: Title) -> list[Headline]:
    """The headline of each section. Lines that prove to be a name or an award leave the section's body."""
    labels = [_label(section) for section in sections]
    if is_usual((_ENUMERATOR.match(label) for label in labels), 0.8) and _are_enumerated(labels):
        labels = [_ENUMERATOR.sub("", label, 1) if _ENUMERATOR.match(label) else label for label in labels]
    headlines = _apart_from_prose(sections, labels)
    for section, headline in zip(sections, headlines, strict=True):
        _add_evidence(headline, section.head, section)
    split_fields(headlines)
    _find_names_by_awards(sections, headlines)
    _find_awards_by_names(sections, headlines)
    _drop_concept(headlines, title)
    for section, headline in zip(sections, headlines, strict=True):
        headline.name = _tidy(headline.name) or section.entry.label or section.head.block.text
        headline.award = headline.award and _tidy(headline.award)
    return headlines


def _label(section: Section) -> str:
    label, head = section.entry.label, section.head
    if head.text and head.text != head.block.text and head.block.text.endswith(label):
        number = head.block.text.removesuffix(label)
        label = head.text.removeprefix(number.strip()).strip()
    return undecorated(without_footnotes(label))


def _are_enumerated(labels: Sequence[str]) -> bool:
    """Whether the lines count "a.", "b.", "c.", and do not just start with initials."""
    marks = [match[0].strip("(.)] ").lower() for label in labels if (match := _ENUMERATOR.match(label))]
    return len(marks[0]) > 6 or marks[0] in "*+-" or {"a", "b"} <= set(marks) or {"i", "ii"} <= set(marks)


def _is_bold(run: Run) -> bool:
    return run.bold


def _is_link(run: Run) -> bool:
    return run.link is not None


def _is_italic(run: Run) -> bool:
    return run.element.tag in ("i", "em", "cite")


def _add_evidence(headline: Headline, line: Line, section: Section) -> None:
    # A link round a whole line says nothing of its parts.
    links = [text for text in line.spans(_is_link) if len(text) < len(headline.name)]
    headline.marked = [*links, *line.spans(_is_italic)][:4]
    headline.context = " ".join([headline.prose[:400], *(x.text[:400] for x in section.body[:4])]).casefold()


def _apart_from_prose(sections: Sequence[Section], labels: Sequence[str]) -> list[Headline]:
    """Headlines without the description that follows them in the same block."""
    are_long = is_usual(len(label) > _LONGEST_NAME or label.endswith(".") for label in labels)
    leads = [_lead(section.head, label, are_long) for section, label in zip(sections, labels, strict=True)]
    have_leads = is_usual(leads, 0.4)
    headlines = []
    for section, label, lead in zip(sections, labels, leads, strict=True):
        if lead and have_leads:
            headlines.append(_after_lead(label, lead))
        elif len(label) > LONGEST_HEADLINE or (are_long and not section.head.block.level):
            headlines.append(_from_prose(section.head, label))
        else:
            headlines.append(Headline(label))
    return headlines


def _lead(head: Line, label: str, are_long: bool) -> str:
    """The part at the start of a line that its markup sets off from the rest."""
    if len(head.runs) < 2:
        return ""
    tests = (_is_bold, _is_link, _is_italic) if not head.block.level else ()
    number = head.text.removesuffix(label).strip()
    for test in tests:
        for span in head.spans(test)[:2]:
            lead = undecorated(span.removeprefix(number).strip() if not label.startswith(span) else span)
            start = label.find(lead, 0, len(lead) + 1)
            rest = label[start + len(lead) :]
            if start < 0 or not any(map(str.isalnum, lead)) or not any(map(str.isalnum, rest)):
                continue
            goes_on = rest[0].islower() or (
                rest[0] == " " and rest[1].isalnum() and lead[-1] not in ":.–—-!?"
            )
            if not goes_on or are_long or (test is _is_bold and rest[0] == " "):
                return label[: start + len(lead) + (start and not rest[0].isalnum())]
    if head.block.level and (small := head.runs[-1].text.strip()) and head.runs[-1].element.tag == "small":
        return label.removesuffix(small).strip() if label.endswith(small) else ""
    return ""


def _after_lead(label: str, lead: str) -> Headline:
    rest = label[len(lead) :]
    if AWARD.match(lead) and (lead.endswith(":") or BREAK.match(rest)) and not BREAK.search(lead):
        name = _first_clause(rest.lstrip(_EDGE))
        if len(name) < _LONGEST_NAME and not name.endswith(".") or len(name.split()) < 6:
            return Headline(name, lead, prose=rest.lstrip(_EDGE)[len(name) :].lstrip(_EDGE))
    for pattern in (_BYLINE, _ASIDE):
        if match := pattern.match(rest):
            rest = rest[match.end() :]
    attached = label[len(lead) : len(label) - len(rest)]
    is_subject = rest[:1] == " " and rest[1:2].islower() and lead[-1] not in ":.–—-"
    remainder = rest.lstrip(_EDGE + ".")
    is_short = len(remainder) < _LONGEST_NAME and not remainder.endswith((".", "!", "?")) and not is_subject
    headline = Headline(lead.rstrip(_EDGE), prose=label if is_subject else "" if is_short else remainder)
    if aside := _ASIDE.search(attached):
        _add_part(headline, "()", aside[0].strip(" ()"))
    if byline := _BYLINE.match(attached):
        headline.fields["by"] = byline[0].partition("by ")[2].strip()
    if is_short and remainder:
        for place, part in enumerate(re.split(r" [|•·–—] ", remainder)):
            _add_part(headline, f"rest {place}", part)
    return headline


def _add_part(headline: Headline, key: str, part: str) -> None:
    if is_price_line(part) and ": " not in part:
        headline.price = part
    elif PLAIN_AWARD.match(part) and ": " not in part:
        headline.award = part
    else:
        headline.fields[key] = part


def first_sentence(text: str) -> str:
    """The text up to its first full stop, or as many whole words as a headline holds."""
    for stop in _FULL_STOP.finditer(text, 0, LONGEST_HEADLINE):
        if stop.end() > 5 and not _ABBREVIATION.search(text[max(0, stop.end() - 6) : stop.end()]):
            return text[: stop.end()]
    if len(text) <= LONGEST_HEADLINE:
        return text
    return text[:LONGEST_HEADLINE].rpartition(" ")[0] or text[:LONGEST_HEADLINE]


def _first_clause(text: str) -> str:
    sentence = first_sentence(text)
    cuts = breaks(sentence, BREAK)
    # "Mad Max: Fury Road – a chase" has a colon in its name.
    cut = next((cut for cut in cuts if ":" not in cut[0] and cut.start() < 50), cuts[0] if cuts else None)
    return sentence[: cut.start()] if cut and cut.start() < _LONGEST_NAME else sentence


def _from_prose(head: Line, label: str) -> Headline:
    """The name in a paragraph with no lead: its first clause, or what a long first sentence marks."""
    clause = _first_clause(label)
    if len(clause) > 60:
        for test in (_is_bold, _is_link):
            marked = [span for span in head.spans(test) if span in clause and 3 < len(span) < len(clause) - 1]
            if len(marked) == 1 or (marked and test is _is_bold):
                return Headline(marked[0], prose=label)
    return Headline(clause, prose=label[len(clause) :].lstrip(_EDGE))


def _find_names_by_awards(sections: Sequence[Section], headlines: Sequence[Headline]) -> None:
    """Where the heads are awards, the names are the nearest lines that look alike from item to item."""
    bare = [headline.award is None and bool(AWARD.match(headline.name)) for headline in headlines]
    all_are = is_usual(bare) or is_usual(
        not any(map(str.isalpha, h.name)) and len(h.name) < 4 for h in headlines
    )
    wanted = [
        (section, headline)
        for section, headline in zip(sections, headlines, strict=True)
        if headline.award is None and (all_are or PLAIN_AWARD.match(headline.name))
    ]
    if not wanted:
        return
    repeats = Counter(line.text for section in sections for line in section.body[:_NEARBY_LINES])
    choices = [_name_lines(section, repeats) for section, _ in wanted]
    paths = Counter(path for lines in choices for path in {line.block.path for line in lines})
    named = []
    for (section, headline), lines in zip(wanted, choices, strict=True):
        line = max(lines, key=lambda x: (bool(x.block.level), paths[x.block.path]), default=None)
        if line is not None and (line.block.level or all_are):
            number = leading_number(line.text)
            name = number.rest if number and number.marked and number.rest else line.text
            section.body = [other for other in section.body if other is not line]
            section.above = [other for other in section.above if other is not line]
            section.name_line = line
        elif not (name := _marked_name(section) if all_are else ""):
            continue
        headline.award = headline.name if any(map(str.isalpha, headline.name)) else None
        headline.name = undecorated(name[:LONGEST_HEADLINE])
        named.append(headline)
    split_fields(named)


def _name_lines(section: Section, repeats: Counter[str]) -> list[Line]:
    return [
        line
        for line in (*section.body[:_NEARBY_LINES], *reversed(section.above))
        if len(line.text) <= _LONGEST_NAME
        and repeats[line.text] < 3
        and (line.block.level or not (line.is_sentence and len(line.text.split()) > 4))
        and any(map(str.isalpha, line.text))
        and not (PLAIN_AWARD.match(line.text) or PROS_OR_CONS.fullmatch(line.text) or line.text.endswith(":"))
        and not (CALL_TO_ACTION.match(line.text) and not line.block.level)
        and not (is_price_line(line.text) and not line.text[0].isalpha())
    ]


def _marked_name(section: Section) -> str:
    """The first bold or linked phrase of the item's opening paragraphs."""
    for line in section.body[:2]:
        for span in (*line.spans(_is_bold), *line.spans(_is_link)):
            if len(span) <= _LONGEST_NAME and not span.islower() and not span.endswith(":"):
                return span
    return ""


def _find_awards_by_names(sections: Sequence[Section], headlines: Sequence[Headline]) -> None:
    nearby = [
        next((x for x in (*reversed(section.above), *section.body[:2]) if _is_award_line(x)), None)
        for section in sections
    ]
    usual = is_usual(nearby, 0.3)
    for section, headline, line in zip(sections, headlines, nearby, strict=True):
        if line is None and usual:
            line = next((x for x in reversed(section.above) if x.block.level), None)
        if line is not None and headline.award is None and (usual or PLAIN_AWARD.match(line.text)):
            number = leading_number(line.text)
            headline.award = number.rest if number and number.marked and number.rest else line.text
            section.body = [other for other in section.body if other is not line]
            section.above = [other for other in section.above if other is not line]


def _is_award_line(line: Line) -> bool:
    text = line.block.number.rest if line.block.number and line.block.number.marked else line.text
    if len(text) > _LONGEST_NAME or ":" in text or not AWARD.match(text) or text.casefold() == "best for":
        return False
    return not line.is_sentence or bool(line.block.level) or line.is_bold


def _drop_concept(headlines: Sequence[Headline], title: Title) -> None:
    """Drops what every line adds to its name: "Aster review", "Aster tutoring platform"."""
    concept = {word.removesuffix("s") for word in words(title.concept or "")}
    tails = [re.search(r"(?<=[^a-z ]|\w)(?: [a-z]+){1,4}$| Review$", h.name[-60:]) for h in headlines]
    tail, count = Counter(match[0] if match else "" for match in tails).most_common(1)[0]
    terms = {word.removesuffix("s") for word in words(tail)}
    is_filler = terms == {"review"} or (len(terms) > 1 and terms <= concept)
    if is_filler and count > max(2, 0.75 * len(headlines)):
        for headline in headlines:
            headline.name = headline.name.removesuffix(tail)


def _tidy(name: str) -> str:
    name = undecorated(name.strip(" :|–—,;").removesuffix(" -"))
    if name.endswith(".") and not _ABBREVIATION.search(name[-7:]):
        name = name[:-1]
    if name.endswith("*") and name.count("*") == len(name) - len(name.rstrip("*")) and len(name) > 4:
        name = name.rstrip("* ")
    if wrapped := _WRAPPED.fullmatch(name):
        name = (wrapped[1] or wrapped[2] or wrapped[3]).rstrip(",")
    return name.strip()
