"""Each item's name: in its head, before the description that shares its block, or beside an award."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from topkcrawler.content.names.headlines import BREAK, Headline, breaks, is_titled
from topkcrawler.content.names.leads import ABBREVIATION, LONGEST_HEADLINE, LONGEST_NAME, apart_from_prose
from topkcrawler.content.names.separators import split_fields
from topkcrawler.content.prices.amounts import is_price_line
from topkcrawler.content.sections.section import Section
from topkcrawler.content.text import closing_button, in_bold, in_italics, in_link, is_usual, undecorated
from topkcrawler.content.vocabulary import AWARD, CALL_TO_ACTION, PLAIN_AWARD, PROS_OR_CONS
from topkcrawler.items import Title
from topkcrawler.knowledge.taxonomy import Taxonomy
from topkcrawler.knowledge.wordlists import Language, local_pattern, local_words
from topkcrawler.page.blocks import SEAM
from topkcrawler.page.lines import Line, without_footnotes
from topkcrawler.page.numbering import without_counters, without_rank
from topkcrawler.page.text import visible_text, words

_NEARBY_LINES = 4
_MOST_RUNS_IN_A_HEADING = 12
_WORKS = local_pattern(r"\b{name.work_words}\b")
_RECORDINGS = local_pattern(r"\b{name.recording_words}$")
_LEAD_IN = local_pattern("{name.lead_ins}")
_AWARD_LABELS = local_words("award.label_words")
_REVIEW = local_words("name.review_words")
_TAIL = local_pattern(r"(?<=[^a-z ]|\w)(?: [a-z]+){1,4}$| (?i:{name.review_words})$", flags=re.NOFLAG)
_BULLETS = ("* ", "+ ", "- ")
_WRAPPED = re.compile(
    r"[“„«»]([^“”„«»]+)[”“»«]|\"([^\"]+)\"|['‘]((?:[^'‘’]|(?<=\w)['’](?=\w)|(?<=[sn])['’](?= ))+)['’]"
)


def read_headlines(sections: Sequence[Section], title: Title, taxonomy: Taxonomy) -> list[Headline]:
    """The headline of each section. Lines that prove to be a name or an award leave the section's body."""
    language = sections[0].language
    labels = _without_buttons(sections, [_label(section) for section in sections])
    labels = _without_bullets(without_counters(labels, language))
    labels = _with_seams(sections, labels)
    headlines = apart_from_prose(sections, labels)
    for section, headline in zip(sections, headlines, strict=True):
        _add_evidence(headline, section.head, section)
    in_cells = is_usual(section.cells for section in sections)
    are_works = _WORKS[language].search(title.concept or "") is not None
    are_recordings = _RECORDINGS[language].search(title.concept or "") is not None
    whole_at = ":–—-" if in_cells else ":" if are_works else ""
    split_fields(headlines, taxonomy, language, whole_at, with_maker=are_recordings)
    _find_names_by_awards(sections, headlines, taxonomy)
    _find_awards_by_names(sections, headlines)
    _drop_concept(headlines, title, language)
    for section, headline in zip(sections, headlines, strict=True):
        headline.name = _tidy(headline.name, language) or section.entry.label or section.head.block.text
        headline.award = headline.award and _tidy(headline.award, language)
    return headlines


def _label(section: Section) -> str:
    label, head = section.entry.label, section.head
    if head.text and head.text != head.block.text and head.block.text.endswith(label):
        number = head.block.text.removesuffix(label)
        label = head.text.removeprefix(number.strip()).strip()
    return undecorated(without_footnotes(label, section.language))


def _without_buttons(sections: Sequence[Section], labels: Sequence[str]) -> list[str]:
    """The labels without a link such as "View at Amazon", where several of the list's lines end in one."""
    buttons = [closing_button(section.head, label) for section, label in zip(sections, labels, strict=True)]
    counts = Counter(tuple(button.split()[:2]) for button in buttons)
    return [
        label.removesuffix(button).rstrip(" :|–—-,")
        if button and counts[tuple(button.split()[:2])] > 1
        else label
        for label, button in zip(labels, buttons, strict=True)
    ]


def _without_bullets(labels: Sequence[str]) -> list[str]:
    if not is_usual((label.startswith(_BULLETS) for label in labels), 0.8):
        return list(labels)
    return [label[2:] if label.startswith(_BULLETS) else label for label in labels]


def _with_seams(sections: Sequence[Section], labels: Sequence[str]) -> list[str]:
    """The labels with a bar between their parts, where only markup parts the list's headings."""
    parted = [_parted(section, label) for section, label in zip(sections, labels, strict=True)]
    return [a or b for a, b in zip(parted, labels, strict=True)] if is_usual(parted, 0.6) else list(labels)


def _parted(section: Section, label: str) -> str | None:
    head = section.head
    if (
        not (head.block.level or section.cells)
        or not 1 < len(head.runs) < _MOST_RUNS_IN_A_HEADING
        or breaks(label, BREAK)
    ):
        return None
    for place, (left, right) in enumerate(pairwise(head.runs), 1):
        rest = visible_text("".join(run.text for run in head.runs[place:]))
        start = label.removesuffix(rest).strip()
        if not label.endswith(rest) or not rest[:1].isalnum() or len(start) < 2 or start.isdecimal():
            continue
        is_glued = left.text[-1:].isalnum() and right.text[:1].isupper() and left.element is not right.element
        is_glued = is_glued or left.text == SEAM
        is_new_line = left.text == " " and place > 1 and left.element is head.runs[place - 2].element
        is_smaller = right.size < left.size
        # A line break may only wrap a long name.
        is_phrase = is_new_line and not section.cells and (rest.count(" ") > 1 or not is_titled(rest))
        if (
            is_glued
            or is_phrase
            or is_smaller
            or bool(AWARD[section.language].match(start)) != bool(AWARD[section.language].match(rest))
        ):
            return f"{start} | {rest}"
    return None


def _add_evidence(headline: Headline, line: Line, section: Section) -> None:
    # A link round a whole line says nothing of its parts.
    links = [text for text in line.spans(in_link) if len(text) < len(headline.name)]
    headline.marked = [*links, *line.spans(in_italics)][:4]
    headline.opening = section.body[:_NEARBY_LINES]


def _find_names_by_awards(
    sections: Sequence[Section], headlines: Sequence[Headline], taxonomy: Taxonomy
) -> None:
    """Where the heads are awards, the names are the nearest lines that look alike from item to item."""
    language = sections[0].language
    bare = [headline.award is None and bool(AWARD[language].match(headline.name)) for headline in headlines]
    all_are = is_usual(bare) or is_usual(
        not any(map(str.isalpha, h.name)) and len(h.name) < 4 for h in headlines
    )
    wanted = [
        (section, headline)
        for section, headline in zip(sections, headlines, strict=True)
        if headline.award is None and (all_are or PLAIN_AWARD[language].match(headline.name))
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
            name = without_rank(line.text, language)
            section.take(line)
            section.name_line = line
        elif not (name := _marked_name(section) if all_are else ""):
            continue
        headline.award = headline.name if any(map(str.isalpha, headline.name)) else None
        headline.name = undecorated(name[:LONGEST_HEADLINE])
        named.append(headline)
    split_fields(named, taxonomy, language)


def _name_lines(section: Section, repeats: Counter[str]) -> list[Line]:
    language = section.language
    return [
        line
        for line in (*section.body[:_NEARBY_LINES], *reversed(section.above))
        if len(line.text) <= LONGEST_NAME
        and repeats[line.text] < 3
        and (line.block.level or line.is_bold or line.is_link or not line.is_sentence)
        and any(map(str.isalpha, line.text))
        and not (
            PLAIN_AWARD[language].match(line.text)
            or PROS_OR_CONS[language].fullmatch(line.text)
            or line.text.endswith(":")
        )
        and not (CALL_TO_ACTION[language].match(line.text) and not line.block.level)
        and not (is_price_line(line.text, language) and not line.text[0].isalpha())
    ]


def _marked_name(section: Section) -> str:
    """The first bold or linked phrase of the item's opening paragraphs."""
    for line in section.body[:2]:
        for span in (*line.spans(in_bold), *line.spans(in_link)):
            if len(span) <= LONGEST_NAME and not span.islower() and not span.endswith(":"):
                return span
    return ""


def _find_awards_by_names(sections: Sequence[Section], headlines: Sequence[Headline]) -> None:
    language = sections[0].language
    nearby = [
        next((x for x in (*reversed(section.above), *section.body[:2]) if _is_award_line(x)), None)
        for section in sections
    ]
    usual = is_usual(nearby, 0.3)
    for section, headline, line in zip(sections, headlines, nearby, strict=True):
        if line is None and usual:
            line = next((x for x in reversed(section.above) if x.block.level), None)
        if line is not None and headline.award is None and (usual or PLAIN_AWARD[language].match(line.text)):
            headline.award = without_rank(line.text, language)
            section.take(line)
        elif usual and headline.award is None and section.above:
            # A badge may share the award's line, with only CSS between them.
            line = section.above[-1]
            last = next((text for run in reversed(line.runs) if (text := visible_text(run.text))), "")
            if len(line.text) <= LONGEST_NAME and not line.is_sentence and AWARD[language].match(last):
                headline.award = last
                section.take(line)


def _is_award_line(line: Line) -> bool:
    language = line.language
    text = without_rank(line.text[: LONGEST_NAME + 10], language)
    if (
        len(text) > LONGEST_NAME
        or ":" in text
        or not AWARD[language].match(text)
        or text.casefold() in _AWARD_LABELS[language]
    ):
        return False
    return not line.is_sentence or bool(line.block.level) or line.is_bold


def _drop_concept(headlines: Sequence[Headline], title: Title, language: Language) -> None:
    """Drops what many lines add to their names: "Aster review", "Aster tutoring platform"."""
    concept = {word.removesuffix("s") for word in words(title.concept or "")}
    tails = [_TAIL[language].search(h.name[-60:]) for h in headlines]
    for tail, count in Counter(match[0] for match in tails if match).most_common(2):
        terms = {word.removesuffix("s") for word in words(tail)}
        is_review = (
            tail.strip().casefold() in _REVIEW[language]
            and count > 1
            and concept.isdisjoint(_REVIEW[language])
        )
        if is_review or (count > 2 and len(terms) > 1 and terms <= concept):
            for headline in headlines:
                headline.name = headline.name.removesuffix(tail)


def _tidy(name: str, language: Language) -> str:
    name = undecorated(name.strip(" :|–—,;").removesuffix(" -"))
    if lead_in := _LEAD_IN[language].match(name):
        name = name[lead_in.end() :]
    if name.endswith(".") and not ABBREVIATION[language].search(name[-7:]):
        name = name[:-1]
    if name.endswith("*") and name.count("*") == len(name) - len(name.rstrip("*")) and len(name) > 4:
        name = name.rstrip("* ")
    if wrapped := _WRAPPED.fullmatch(name):
        name = (wrapped[1] or wrapped[2] or wrapped[3]).rstrip(",")
    return name.strip()
