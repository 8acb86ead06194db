"""Parts an item's headline from the description that shares its block."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from topkcrawler.content.chooser import Chooser, Proposal, evidence
from topkcrawler.content.names.headlines import BREAK, breaks, is_titled
from topkcrawler.content.trims import in_bold, in_italics, in_link, true_for_most, undecorated
from topkcrawler.content.vocabulary import AWARD
from topkcrawler.knowledge.wordlists import Language, local_pattern
from topkcrawler.page.lines import Line

LONGEST_HEADLINE = 200
LONGEST_NAME = 100
ABBREVIATION = local_pattern(r"(?:\b(?:{grammar.abbreviations}|[A-Za-z])|\.)\.$", flags=re.NOFLAG)
_FULL_STOP = re.compile(r"[.!?][”’\"]?(?= [^a-z])")
_HAS_A_SENTENCE = re.compile(r"[.!?]$|[a-z]{3}[.!?] [A-Z]")
_ASIDE = re.compile(r" ?\([^()]{1,120}\)")
_BYLINE = local_pattern(
    r"(?:,? {name.by_words}|, {name.comma_by_words}) [^,.:–—(]{3,60}(?![^,.:–—(])", re.NOFLAG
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
_CHOOSER = Chooser({"lead": -1.4, "subject": -2, "set_off_from_prose": 4}, agreement=4)


class Opening(NamedTuple):
    """A line's headline, and the description that follows it."""

    line: Line
    text: str
    prose: str = ""
    lead: int = 0
    """Where the bold, linked or italic start of `text` ends, if more follows."""


def read_openings(heads: Sequence[Line], labels: Sequence[str]) -> list[Opening]:
    are_long = true_for_most(len(label) > LONGEST_NAME or label.endswith(".") for label in labels)
    lines = list(zip(heads, labels, strict=True))
    chosen = _CHOOSER.choose(_proposals(*line, are_long) for line in lines)
    return [opening or _unmarked(*line, are_long) for opening, line in zip(chosen, lines, strict=True)]


def _proposals(head: Line, label: str, are_long: bool) -> Iterator[Proposal[Opening]]:
    if lead := _lead(head, label, are_long):
        is_set_off = _ends_in_prose(label) and BREAK.match(label, len(lead.rstrip(":")))
        yield Proposal(_after_lead(head, label, lead), "lead", evidence(set_off_from_prose=is_set_off))
    if are_long and (subject := _subject(head, label)):
        yield Proposal(Opening(head, subject, label), "subject")


def _unmarked(head: Line, label: str, are_long: bool) -> Opening:
    is_prose = len(label) > LONGEST_HEADLINE or (not head.block.level and (are_long or _ends_in_prose(label)))
    text = _first_clause(label, head.language) if is_prose else label
    return Opening(head, text, label[len(text) :].lstrip(_EDGE))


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
            is_next_word = rest[0] == " " and rest[1].isalnum() and lead[-1] not in ":.–—-!?"
            goes_on = rest[0].islower() or is_next_word
            if not goes_on or are_long or (test is in_bold and rest[0] == " "):
                return label[: start + len(lead) + (start and not rest[0].isalnum())]
    return ""


def _after_lead(head: Line, label: str, lead: str) -> Opening:
    """The headline is the lead with what is attached to it: a maker, an aside, or the name after an award."""
    language, rest, end = head.language, label[len(lead) :], len(lead.rstrip(_EDGE))
    if AWARD[language].match(lead) and BREAK.match(label, end) and not BREAK.search(lead):
        name = _first_clause(rest.lstrip(_EDGE), language)
        if (len(name) < LONGEST_NAME and not name.endswith(".")) or len(name.split()) < 6:
            rest = rest.lstrip(_EDGE)[len(name) :]
            return Opening(head, label.removesuffix(rest), rest.lstrip(_EDGE), end)
    for addition in (_BYLINE[language], _ASIDE):
        if match := addition.match(rest):
            rest = rest[match.end() :]
    is_subject = rest[:1] == " " and rest[1:2].islower() and lead[-1] not in ":.–—-"
    prose = label if is_subject else rest.lstrip(_EDGE + ".")
    if not is_subject and len(prose) < LONGEST_NAME and not _HAS_A_SENTENCE.search(prose):
        rest = prose = ""
    text = label.removesuffix(rest).rstrip(_EDGE)
    return Opening(head, text, prose, end if end < len(text) else 0)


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
    cuts = breaks(sentence)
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
