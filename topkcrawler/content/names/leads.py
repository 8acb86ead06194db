"""Parts an item's headline from the description that shares its block."""

import re
from collections.abc import Sequence

from topkcrawler.content.names.headlines import BREAK, BYLINE, Headline, breaks, is_titled
from topkcrawler.content.prices.amounts import is_price_line
from topkcrawler.content.sections.section import Section
from topkcrawler.content.text import in_bold, in_italics, in_link, is_usual, undecorated
from topkcrawler.content.vocabulary import AWARD, BADGE, PLAIN_AWARD
from topkcrawler.knowledge.wordlists import Language, local_pattern
from topkcrawler.page.lines import Line

LONGEST_HEADLINE = 200
LONGEST_NAME = 100
ABBREVIATION = local_pattern(r"(?:\b(?:{grammar.abbreviations}|[A-Za-z])|\.)\.$", flags=re.NOFLAG)
_FULL_STOP = re.compile(r"[.!?][”’\"]?(?= [^a-z])")
_HAS_A_SENTENCE = re.compile(r"[.!?]$|[a-z]{3}[.!?] [A-Z]")
_ASIDE = re.compile(r" ?\([^()]{1,120}\)")
_BYLINE = local_pattern(
    r"(?:,? {name.by_words}|, {name.comma_by_words}) (?P<maker>[^,.:–—(]{3,60})(?=$|[,.:–—(])",
    flags=re.NOFLAG,
)
_NAMED_SUBJECT = local_pattern(
    r"(?!(?=.[a-z ])(?i:{grammar.pronoun_words})\b)"
    r"((?:[A-Z\d]\S{0,30} (?:{name.joining_words} )?){0,5}[A-Z\d]\S{0,30}?)"
    r"(?: \([^()]{1,60}\))? {name.verb_words}\b",
    flags=re.NOFLAG,
)
_QUANTITY = local_pattern("{name.quantities}")
_LONGEST_CLAUSE = 60
_EDGE = " :|–—-,;"


def apart_from_prose(sections: Sequence[Section], labels: Sequence[str]) -> list[Headline]:
    """Headlines without the description that follows them in the same block."""
    language = sections[0].language
    are_long = is_usual(len(label) > LONGEST_NAME or label.endswith(".") for label in labels)
    leads = [_lead(section.head, label, are_long) for section, label in zip(sections, labels, strict=True)]
    have_leads, are_awards = is_usual(leads, 0.4), is_usual(map(AWARD[language].match, leads), 0.3)
    subjects = [
        _subject(s.head, label) if are_long else "" for s, label in zip(sections, labels, strict=True)
    ]
    have_subjects = is_usual(subjects)
    headlines = []
    for section, label, lead, subject in zip(sections, labels, leads, subjects, strict=True):
        is_prose = len(label) > LONGEST_HEADLINE or (are_long and not section.head.block.level)
        if lead and (have_leads or (_ends_in_prose(label) and BREAK.match(label, len(lead.rstrip(":"))))):
            headlines.append(_after_lead(label, lead, are_awards, language))
        elif subject and have_subjects:
            headlines.append(Headline(language, subject, prose=label))
        elif is_prose or (not section.head.block.level and _ends_in_prose(label)):
            clause = _first_clause(label, language)
            headlines.append(Headline(language, clause, prose=label[len(clause) :].lstrip(_EDGE)))
        else:
            headlines.append(Headline(language, label))
    return headlines


def _ends_in_prose(label: str) -> bool:
    return len(label) > _LONGEST_CLAUSE and label.endswith((".", "!"))


def _lead(head: Line, label: str, are_long: bool) -> str:
    """The part at the start of a line that its markup sets off from the rest."""
    if len(head.runs) < 2 or head.block.level:
        return ""
    number = head.text.removesuffix(label).strip()
    for test in (in_bold, in_link, in_italics):
        for span in head.spans(test)[:2]:
            lead = undecorated(span.removeprefix(number).strip() if not label.startswith(span) else span)
            start = label.find(lead, 0, len(lead) + 1)
            rest = label[start + len(lead) :]
            if start < 0 or not any(map(str.isalnum, lead)) or not any(map(str.isalnum, rest)):
                continue
            goes_on = rest[0].islower() or (
                rest[0] == " " and rest[1].isalnum() and lead[-1] not in ":.–—-!?"
            )
            if not goes_on or are_long or (test is in_bold and rest[0] == " "):
                return label[: start + len(lead) + (start and not rest[0].isalnum())]
    return ""


def _after_lead(label: str, lead: str, are_awards: bool, language: Language) -> Headline:
    rest = label[len(lead) :]
    is_award = (AWARD[language] if are_awards else PLAIN_AWARD[language]).match(lead)
    if is_award and (lead.endswith(":") or BREAK.match(rest)) and not BREAK.search(lead):
        name = _first_clause(rest.lstrip(_EDGE), language)
        if (len(name) < LONGEST_NAME and not name.endswith(".")) or len(name.split()) < 6:
            return Headline(language, name, lead, prose=rest.lstrip(_EDGE)[len(name) :].lstrip(_EDGE))
    for addition in (_BYLINE[language], _ASIDE):
        if match := addition.match(rest):
            rest = rest[match.end() :]
    attached = label[len(lead) : len(label) - len(rest)]
    is_subject = rest[:1] == " " and rest[1:2].islower() and lead[-1] not in ":.–—-"
    remainder = rest.lstrip(_EDGE + ".")
    is_short = len(remainder) < LONGEST_NAME and not _HAS_A_SENTENCE.search(remainder) and not is_subject
    headline = Headline(
        language, lead.rstrip(_EDGE), prose=label if is_subject else "" if is_short else remainder
    )
    if aside := _ASIDE.search(attached):
        _add_part(headline, "()", aside[0].strip(" ()"))
    if byline := _BYLINE[language].match(attached):
        headline.fields[BYLINE] = byline["maker"].strip()
    if is_short and remainder:
        for place, part in enumerate(re.split(r" [|•·–—] ", remainder)):
            _add_part(headline, f"rest {place}", part)
    return headline


def _add_part(headline: Headline, key: str, part: str) -> None:
    language = headline.language
    if is_price_line(part, language) and ": " not in part:
        headline.price = part
    elif PLAIN_AWARD[language].match(part) and ": " not in part:
        headline.award = part
    elif not BADGE[language].fullmatch(part):
        headline.fields[key] = part


def first_sentence(text: str, language: Language) -> str:
    """The text up to its first full stop, or as many whole words as a headline holds."""
    for stop in _FULL_STOP.finditer(text, 0, LONGEST_HEADLINE):
        if stop.end() > 5 and not ABBREVIATION[language].search(text[max(0, stop.end() - 6) : stop.end()]):
            return text[: stop.end()]
    if len(text) <= LONGEST_HEADLINE:
        return text
    return text[:LONGEST_HEADLINE].rpartition(" ")[0] or text[:LONGEST_HEADLINE]


def _first_clause(text: str, language: Language) -> str:
    sentence = first_sentence(text, language)
    cuts = breaks(sentence, BREAK)
    # "Mad Max: Fury Road – a chase" has a colon in its name.
    titled = (cut for cut in cuts if ":" not in cut[0] and is_titled(sentence[: cut.start()]))
    cut = next(titled, cuts[0] if cuts else None)
    return sentence[: cut.start()] if cut and cut.start() < LONGEST_NAME else sentence


def _subject(head: Line, label: str) -> str:
    """What a long first sentence is about: the phrase that it marks, or the name that it starts with."""
    language = head.language
    clause = _first_clause(label, language)
    if len(clause) <= _LONGEST_CLAUSE and not head.block.level:
        return ""
    for test in (in_bold, in_link):
        marked = [span for span in head.spans(test)[:3] if span in clause and 3 < len(span) < len(clause) - 1]
        if marked:
            quantity = _QUANTITY[language].match(marked[0])
            return marked[0][quantity.end() :] if quantity else marked[0]
    named = None if head.block.level else _NAMED_SUBJECT[language].match(clause)
    return named[1] if named else ""
