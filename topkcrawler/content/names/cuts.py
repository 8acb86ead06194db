"""The readers that propose where an item's name may start or end in its headline."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from topkcrawler.content.attributes.concepts import concept_of
from topkcrawler.content.chooser import Proposal, evidence
from topkcrawler.content.names.headlines import BREAK, QUOTED, breaks, is_titled
from topkcrawler.content.names.leads import LONGEST_HEADLINE, Opening
from topkcrawler.content.prices.amounts import is_price_line
from topkcrawler.content.ratings.scores import is_score
from topkcrawler.content.sections.section import Section
from topkcrawler.content.trims import in_bold, in_italics, in_link, key_of, true_for_most, undecorated
from topkcrawler.content.vocabulary import AWARD, BADGE, PLAIN_AWARD
from topkcrawler.items import Title
from topkcrawler.knowledge.lexicon import look_up, singular
from topkcrawler.knowledge.taxonomy import Taxonomy
from topkcrawler.knowledge.wordlists import local_pattern
from topkcrawler.page.blocks import SEAM, Block
from topkcrawler.page.text import visible_text, words
from topkcrawler.page.zones import Zone

BRACKET = re.compile(r" ?[(\[]((?:[^()\[\]]|\([^()]{0,60}\)){1,160})[)\]]")
_AFTER_A_BRACKET = re.compile(rf"$|[.,:]|{BREAK.pattern}| ?[(\[]| \d[\d.]*(?:%|/\d+)$")
_SEPARATORS = {
    "by": local_pattern(r"(?:,? {name.by_words}|, {name.comma_by_words}) (?=\w)", re.NOFLAG),
    "from": local_pattern(" {name.from_words} (?=[A-Z])", re.NOFLAG),
    "comma": local_pattern(r", (?!{name.after_comma}\b(?! [A-Z]))", re.NOFLAG),
    "purpose": local_pattern(" {name.purpose_words} "),
}
_FIGURE = local_pattern(
    r"(?:,| {price.after_name_words})? (?=(?:\S{0,3}[$£€¥₹] ?\d[\d.,]*|\d[\d.,]* ?€)(?:/\w+)?$)"
    r"| (?=\d\d?(?:[.,]\d\d?)? ?/ ?(?:5|10)$)|(?<=\)) (?=\d[\d.]*(?:%|/\d+)$)",
    re.NOFLAG,
)
_ENDS_IN_A_PHRASE = local_pattern(r"(?:\b(?-i:[a-z]+)|\b{price.phrase_words})$")
_AFTER_AN_AWARD = re.compile(r"(?<=[a-z]) (?=[A-Z\d])")
_ENDS_OPEN = local_pattern(r" {grammar.function_words}$")
_LAST_WORDS = local_pattern(
    r"(?:(?<=\S)(?: [a-z]+){1,4}| (?i:{name.review_words}))(?=$|:| [–—|-] )", re.NOFLAG
)
_REVIEW = local_pattern("{name.review_words}")
_REMARK = local_pattern(r"(?:{name.remarks}|{library.former_name_words})(?!\w)")
_MODEL = local_pattern(r"(?-i:(?=.*[A-Z])[A-Z\d&./-]+[a-z]?)|.*\b{name.edition_words}\b.*")
_DATE = local_pattern(r"(?:\w+ )?{date.month_words}\.?(?: \d[\w, ]{0,10})?|\d\d? {date.month_words}.{0,6}")
_EPITHET = local_pattern("{name.epithets}")
_WORKS = local_pattern(r"\b{name.work_words}\b")
_RECORDINGS = local_pattern(r"\b{name.recording_words}$")
_PERSON = re.compile(r"[A-ZÀ-Þ][\w.'’-]*(?: (?:[a-z]{2,3} )?[A-ZÀ-Þ][\w.'’-]*){1,3}")
_MOST_RUNS = 12
_MOST_CUTS = 8
_NEARBY_LINES = 10


class Cut(NamedTuple):
    """A separator's place in a headline."""

    start: int
    end: int
    kind: str
    name_follows: bool = False


class Context:
    """What the page and the whole list say of the headlines' parts."""

    def __init__(
        self, blocks: Sequence[Block], texts: Sequence[str], title: Title, taxonomy: Taxonomy
    ) -> None:
        self._blocks, language, concept = blocks, blocks[0].language, title.concept or ""
        self.concept = set(map(singular, words(concept)))
        self.are_recordings = bool(_RECORDINGS[language].search(concept))
        self.are_works = bool(_WORKS[language].search(concept)) and not self.are_recordings
        split = list(map(BREAK.split, texts))
        counts = Counter(part for parts in split for part in set(parts))
        self.common_parts = {part for part, count in counts.items() if count > max(len(texts) / 2, 1)}
        rests = [rest for parts in split if (rest := parts[0].partition(", ")[2])]
        self.has_comma_column = (
            len(rests) > 0.75 * len(texts)
            and true_for_most(not rest[0].islower() for rest in rests)
            and (true_for_most(", " in rest for rest in rests) or bool(concept_of(rests, taxonomy, language)))
        )
        """Commas join phrases too, so what follows them must be several fields, or values of one kind."""

    @cached_property
    def cells(self) -> set[str]:
        """The texts of the page's tables, one of which may sum the list up."""
        return {key_of(b.text) for b in self._blocks if b.zones & Zone.TABLE and len(b.text) < 60}


class CutReader:
    def __init__(self, section: Section, opening: Opening, context: Context) -> None:
        self._section, self._opening, self._context = section, opening, context
        self._text, self._line, self._language = opening.text, opening.line, section.language
        self._breaks = breaks(self._text)[:_MOST_CUTS]

    def proposals(self) -> list[Proposal[Cut]]:
        cuts = [
            *self._at_breaks(), *self._at_brackets(), *self._at_words(), *self._at_a_figure(),
            *self._at_a_seam(), *self._after_an_award(), *self._before_the_last_words(),
        ]  # fmt: skip
        lead = self._opening.lead
        at_lead = [Cut(lead, lead, "break", follows) for follows in (False, True) if lead]
        taken = {place for x in cuts if x.kind != "comma" for place in (x.start, x.start + 1, x.end)}
        cuts += [cut for cut in (*at_lead, *self._at_a_title()) if cut.start not in taken]
        return [self._proposal(cut) for cut in cuts]

    def _at_breaks(self) -> Iterator[Cut]:
        return (Cut(*match.span(), "break", follows) for match in self._breaks for follows in (False, True))

    def _at_brackets(self) -> Iterator[Cut]:
        for match in list(BRACKET.finditer(self._text, 1))[:_MOST_CUTS]:
            if _AFTER_A_BRACKET.match(self._text, match.end()):
                yield Cut(match.start(), match.start(), "bracket")

    def _at_words(self) -> Iterator[Cut]:
        for kind, separator in _SEPARATORS.items():
            if found := breaks(self._text, separator[self._language])[:_MOST_CUTS]:
                yield from (Cut(*match.span(), kind) for match in found)
                yield from [Cut(*found[0].span(), kind, name_follows=True)] * (kind == "comma")

    def _at_a_figure(self) -> Iterator[Cut]:
        """Before a price or a score, unless it completes a phrase, as in "Gifts under $50"."""
        match = _FIGURE[self._language].search(self._text)
        ends_phrase = _ENDS_IN_A_PHRASE[self._language].search
        if match and not (match[0] == " " and ends_phrase(self._text[: match.start()])):
            yield Cut(*match.span(), "figure")

    def _at_a_title(self) -> Iterator[Cut]:
        """Round the one part that is quoted or in italics."""
        titles = QUOTED.findall(self._text) or self._line.spans(in_italics)
        start = BRACKET.sub(lambda m: " " * len(m[0]), self._text).find(titles[0]) if len(titles) == 1 else -1
        if start >= 0 and is_titled(titles[0].lstrip("“„«\"'‘")):
            end = start + len(titles[0])
            yield from [Cut(start, start, "title", name_follows=True)] * (start > 0)
            yield from [Cut(end, end, "title")] * any(map(str.isalnum, self._text[end:]))

    def _at_a_seam(self) -> Iterator[Cut]:
        """Where only markup parts a heading. A line break may just wrap a long name."""
        line, runs, award = self._line, self._line.runs, AWARD[self._language].match
        if self._breaks or not 1 < len(runs) < _MOST_RUNS or not (line.block.level or self._section.cells):
            return
        for place, (left, right) in enumerate(pairwise(runs), 1):
            rest = visible_text("".join(run.text for run in runs[place:]))
            start = self._text.removesuffix(rest).strip()
            if start == self._text or not rest[:1].isalnum() or len(start) < 2 or start.isdecimal():
                continue
            is_glued = len(left.text) > 1 and left.text[-1].isalnum() and right.text[0].isupper()
            is_new_line = left.text == " " and place > 1 and left.element is runs[place - 2].element
            if (
                (is_glued and left.element is not right.element)
                or (is_new_line and not self._section.cells and (rest.count(" ") > 1 or not is_titled(rest)))
                or left.text == SEAM
                or right.size < left.size
                or bool(award(start)) != bool(award(rest))
            ):
                yield from (Cut(len(start), len(start), "seam", follows) for follows in (False, True))
                return

    def _after_an_award(self) -> Iterator[Cut]:
        """Where the capitals start, in "Best for travel Aster Air"."""
        award = None if self._breaks else AWARD[self._language].match(self._text)
        match = award and _AFTER_AN_AWARD.search(self._text, award.end() + 1)
        phrase = self._text[: match.start()] if match else ""
        if match and phrase[1:].islower() and not _ENDS_OPEN[self._language].search(phrase):
            yield Cut(*match.span(), "award", name_follows=True)

    def _before_the_last_words(self) -> Iterator[Cut]:
        """Before words that headings add to a name: "Aster review", "Aster tutoring platform"."""
        if match := _LAST_WORDS[self._language].search(self._text, 0, LONGEST_HEADLINE):
            terms, concept = set(map(singular, words(match[0]))), self._context.concept
            is_review = _REVIEW[self._language].fullmatch(match[0].strip()) and not terms & concept
            if is_review or (len(terms) > 1 and terms <= concept):
                yield Cut(match.start(), match.start(), "review" if is_review else "suffix")

    def _proposal(self, cut: Cut) -> Proposal[Cut]:
        """The evidence compares the two sides of the cut, each as far as the next dash or colon."""
        text, language, context = self._text, self._language, self._context
        start = max((match.end() for match in self._breaks if match.end() <= cut.start), default=0)
        end = next((match.start() for match in self._breaks if match.start() >= cut.end), len(text))
        bracket = BRACKET.match(text, cut.start) if cut.kind == "bracket" else None
        sides = text[start : cut.start], bracket[1] if bracket else text[cut.end : end]
        left, right = (undecorated((BRACKET.sub("", side) or side).strip()) for side in sides)
        kept, dropped = (right, left) if cut.name_follows else (left, right)
        if not cut.name_follows and cut.kind != "review" and self._is_figure(dropped, bool(bracket)):
            return Proposal(cut._replace(kind="figure"), "figure")
        keeps_award, drops_award = AWARD[language].match(kept), AWARD[language].match(dropped)
        are_names = is_titled(left) and is_titled(right) and not keeps_award and not drops_award
        is_whole = not (drops_award if cut.name_follows else keeps_award) and self._mentions(text[start:end])
        recurs, is_marked = self._mentions(kept), self._is_marked(kept)
        is_colon, is_break = ":" in text[cut.start : cut.end], cut.kind == "break"
        across = text[cut.start - 1 : cut.end + 2]
        epithets = is_break and [bool(_EPITHET[language].match(x)) for x in (kept, dropped)]
        signs = evidence(
            after_lead=self._opening.lead and cut.start <= self._opening.lead <= cut.end,
            in_marked_name=any(across in span and len(span) > len(left) for span in self._marked),
            whole_recurs=is_whole,
            kept_recurs=recurs and not is_whole,
            dropped_recurs=not recurs and self._mentions(dropped),
            kept_marked=is_marked,
            dropped_marked=not is_marked and self._is_marked(dropped),
            keeps_award=keeps_award and not drops_award,
            drops_award=drops_award and not PLAIN_AWARD[language].match(kept),
            drops_plain_award=not keeps_award and PLAIN_AWARD[language].match(dropped),
            keeps_figure=not any(map(str.isalpha, kept)) or self._is_figure(kept, False),
            keeps_phrase=not is_titled(kept),
            drops_phrase=is_titled(kept) and not is_titled(dropped) and dropped.count(" ") > 1,
            keeps_common_part=kept in context.common_parts,
            keeps_date=_DATE[language].fullmatch(kept),
            drops_date=_DATE[language].fullmatch(dropped),
            drops_remark=bracket and (bracket[0][-1] == "]" or _REMARK[language].match(dropped)),
            spells_out=bracket and kept == "".join(word[0] for word in dropped.split()).upper(),
            drops_model=(bracket or cut.kind == "title") and _MODEL[language].fullmatch(dropped),
            drops_column=cut.kind == "comma" and context.has_comma_column and not cut.name_follows,
            drops_maker=context.are_works and _is_person(dropped) and not _is_person(kept),
            keeps_maker=context.are_works and _is_person(kept) and not _is_person(dropped),
            drops_epithet=epithets == [False, True] and not (is_marked or context.are_works),
            colon=is_colon,
            subtitle=is_colon and are_names and (context.are_works or end < len(text)),
            in_cell=is_break and are_names and self._section.cells,
            artist_and_title=is_break
            and context.are_recordings
            and not drops_award
            and (not start or cut.name_follows),
        )
        return Proposal(cut, f"after {cut.kind}" if cut.name_follows else cut.kind, signs)

    def _is_figure(self, part: str, is_in_brackets: bool) -> bool:
        is_tag = is_in_brackets or len(part) < 20 or not part[0].isalpha()
        is_price = is_tag and is_price_line(part, self._language)
        return is_price or is_score(part, self._language) or bool(BADGE[self._language].fullmatch(part))

    def _is_marked(self, part: str) -> bool:
        """Whether the page shows this part as a name: quoted, as a link, in bold or in a table's cell."""
        lines = (line for line in self._section.body[:_NEARBY_LINES] if part in line.text)
        below = (
            span for line in lines for test in (in_link, in_bold, in_italics) for span in line.spans(test)
        )
        is_shown = part in self._marked or bool(QUOTED.fullmatch(part)) or part in below
        return is_shown or (not self._section.cells and key_of(part) in self._context.cells)

    def _mentions(self, part: str) -> bool:
        """Whether the prose has its words in a row."""
        terms, prose = words(part), self._prose
        if not terms or not all(map(prose.__contains__, terms)):
            return False
        # Splitting all the prose into words is slow.
        start, end = max(prose.find(terms[0]) - 1, 0), prose.rfind(terms[-1]) + len(terms[-1]) + 1
        wanted = f" {' '.join(terms)} "
        return wanted in prose or wanted in f" {' '.join(words(prose[start:end]))} "

    @cached_property
    def _marked(self) -> list[str]:
        """A link round a whole line says nothing of its parts."""
        links = [span for span in self._line.spans(in_link) if len(span) < len(self._text)]
        return [*links, *self._line.spans(in_italics)][:4]

    @cached_property
    def _prose(self) -> str:
        lines = [line.text for line in self._section.body[:_NEARBY_LINES] if line is not self._line]
        return " ".join(text[:500] for text in (self._opening.prose, *lines)).casefold()


def _is_person(text: str) -> bool:
    """Whether it is a few capitalised words of which at most one is a common word."""
    common = (word for word in words(text) if len(word) > 1 and look_up(word).classes[:1] not in "N")
    return bool(_PERSON.fullmatch(text)) and "the" not in words(text) and len(list(common)) < 2
