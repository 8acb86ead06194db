"""Each item's overall score, written, drawn or declared."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

from topkcrawler.content.attributes.labels import LONGEST_LABEL, split_pair
from topkcrawler.content.chooser import Chooser, Proposal, evidence
from topkcrawler.content.drafts import ItemDraft
from topkcrawler.content.ratings.scores import find_score, labelled_score, may_hold_a_score, number_of
from topkcrawler.content.ratings.widgets import declared_ratings, drawn_rating
from topkcrawler.items import Rating
from topkcrawler.knowledge.wordlists import Language, local_pattern
from topkcrawler.page.document import Page
from topkcrawler.page.lines import Line
from topkcrawler.page.metadata.byline import names_around

# A score in prose needs others in the list. Alone, it is more often a figure of speech.
_CHOOSER = Chooser(
    {
        "overall": 6, "unlabelled": 5, "review site": 4, "named": 3, "drawn": 2, "declared": 1, "prose": 0,
        "one_of_many": -9,
    },
    agreement=1.5,
)  # fmt: skip

_OVERALL = local_pattern(r"\W{0,3}{rating.overall_labels}(?: ?\(.{0,20}\))?\W{0,3}")
_SOURCE = local_pattern(r"\b{rating.source_words}\b")
_RATING_WORD = local_pattern(r"{rating.label_words}\b")
_ASPECT = local_pattern(r"\b{rating.aspect_words}\b")
_AROUND_A_SCORE = local_pattern(
    r"(?:[\W\d_]|\b(?:{rating.filler_words}|{rating.label_words}|{rating.source_words}|{rating.star_words})\b)*+"
)
_WITH_VOTES = local_pattern(
    r"[★⭐☆ ]*(?P<value>[1-5][.,]\d\d?)[★⭐☆ ]*\(?[\d,.]+k?\+? ?(?:\)|{rating.vote_words}\b).{0,20}"
)
_BEFORE_ITS_LABEL = local_pattern(
    r"(?P<value>\d\d?[.,]\d\d?) ?(?:{rating.praise_words}|{rating.overall_labels}\b.{0,40})"
)
_AFTER_ITS_LABEL = local_pattern(
    r"(?P<label>[^\W\d][\w '’]{1,30}?)(?: [–—-])? ?(?P<value>\d\d?[.,]\d\d?)(?: ?\(.{1,30}\))?"
)
_RATING_CLASS = re.compile(r"rating|score|stars")
_MAY_BE_A_SCORE = local_pattern(
    r"[★⭐🌟]|[0-9](?:$|[.,]\d|½|[^/]{0,9}/"
    r"|[ -]?(?i:{rating.out_of_words}|{rating.star_words}|{number.of_words}))",
    flags=re.NOFLAG,
)
_SAYS_RATED = local_pattern(r"\b{rating.verdicts}\b")
_RATED_IN_PROSE = local_pattern(
    r"\b{rating.before_a_score} (?P<value>\d[.,]\d\d?)\b(?! ?%)"
    r"|\b(?P<first>\d[.,]\d\d?)[ -]{rating.after_a_score}\b"
)
_find_figure = local_pattern(
    r"[0-9](?<![0-9$£€].)(?:[.,]\d|0? ?/ ?[15]|[ -](?i:{rating.out_of_words}|{rating.star_words}))",
    flags=re.NOFLAG,
)
_SCALE_IN_A_LABEL = local_pattern(r"(?:/|{rating.out_of_words}|1[–-]) ?(5|10|100)\b")
_FIGURE = re.compile(r"\d{1,3}(?:[.,]\d\d?)?")
_SCALE_ALONE = local_pattern(r"(?:/|{rating.out_of_words}) ?(?:5|10|100)\b.{0,10}")
_LONGEST_LINE = 70
_MOST_LINES = 150
_ITEMS_PROBED = 2
_REACH = 35


def select_ratings(drafts: Sequence[Sequence[ItemDraft]], page: Page | None) -> list[Rating | None]:
    """`drafts` holds, for each item, those of all its appearances on the page."""
    items, language = [own[0].item for own in drafts], drafts[0][0].section.language
    declared = declared_ratings(page.structured_data, [item.name for item in items], language) if page else {}
    # Searching the markup is slow, and a list that draws ratings draws them for its first items.
    are_drawn = any(drawn_rating(own[-1].section) for own in drafts[:_ITEMS_PROBED])
    proposals = []
    for place, own in enumerate(drafts):
        drawn = drawn_rating(own[-1].section) if are_drawn else None
        others = {"drawn": drawn, "declared": declared.get(place), "prose": _stated_rating(own, language)}
        proposals.append([*_written(own, language), *(Proposal(r, key) for key, r in others.items() if r)])
    for source in {each.source for each in proposals[0]}:
        values = [next((each.value for each in own if each.source == source), None) for own in proposals]
        # Five stars for all are the backdrop of a widget, and "3/10" under the third item is its place.
        is_backdrop = len(values) > 2 and set(values) == {Rating(5, 5)}
        if is_backdrop or [each and each.value for each in values] == [item.rank for item in items]:
            proposals = [[each for each in own if each.source != source] for own in proposals]
    return _with_scale(_CHOOSER.choose(proposals))


def _written(drafts: Sequence[ItemDraft], language: Language) -> Iterator[Proposal[Rating]]:
    found: dict[str, tuple[Rating, str]] = {}
    for label, value in _labelled_values(drafts, language):
        source = _source_of(label := label.rstrip(": "), language)
        if source and label not in found and (rating := labelled_score(value, language)):
            if rating.best is None and (scale := _SCALE_IN_A_LABEL[language].search(label)):
                rating = Rating(rating.value, float(scale[1]))
            # Under a label such as "Temp rating", a bare number is a measurement.
            if source != "named" or (rating.best and "%" not in value):
                found[label] = rating, source
    for label, (rating, source) in found.items():
        yield Proposal(rating, source, evidence(one_of_many=source == "named" and len(found) > 2), label)


@lru_cache(maxsize=1024)
def _source_of(label: str, language: Language) -> str | None:
    """The kind of label: "Overall score", none, "G2 rating" or "AcmeScore". That of one aspect has none."""
    if not label or _OVERALL[language].fullmatch(label):
        return "overall" if label else "unlabelled"
    if _ASPECT[language].search(label):
        return None
    if _SOURCE[language].search(label) and _AROUND_A_SCORE[language].fullmatch(label):
        return "review site"
    return "named" if _RATING_WORD[language].search(label) else None


def _labelled_values(drafts: Sequence[ItemDraft], language: Language) -> Iterator[tuple[str, str]]:
    """All that may be a score, with its label if it has one."""
    item = drafts[0].item
    for draft in drafts:
        head = "" if draft.headline.prose else draft.section.head.text.replace(item.name, "")
        head = draft.headline.score or head
        if found := find_score(head, language):
            yield "", found[1][0]
        yield from (("", text) for text in draft.row.unlabelled.values() if _is_a_score_line(text, language))
        # The cells of its row come with their columns' labels, as attributes.
        lines = [*draft.section.above, *draft.section.body] if draft.row.labelled else draft.lines
        yield from _in_lines(lines[:_MOST_LINES], language)
    yield from item.attributes.items()


def _in_lines(lines: Sequence[Line], language: Language) -> Iterator[tuple[str, str]]:
    texts = ["", *(line.text for line in lines), "", ""]
    for line, before, after, second in zip(lines, texts, texts[2:], texts[3:], strict=False):
        text = line.text
        if ":" in text[:LONGEST_LABEL] and (pair := split_pair(text, language)) and pair[1]:
            yield pair
        if (
            len(text) > _LONGEST_LINE
            or not _MAY_BE_A_SCORE[language].search(text)
            or (text, after) == ("1", "2")
        ):
            continue  # The last is a widget for voting.
        label = before if _is_label(before, language) else ""
        names_a_score = label.endswith(":") or _source_of(label, language) or _ASPECT[language].search(label)
        if _FIGURE.fullmatch(text):
            value = f"{text} {after}" if _SCALE_ALONE[language].fullmatch(after) else text
            is_over_stars = not label and not text.isdecimal() and _is_a_score_line(after, language)
            if value != text or is_over_stars or (label and _source_of(label, language)):
                yield label, value
            elif _OVERALL[language].fullmatch(after) and not labelled_score(second, language):
                yield after, value
            elif not text.isdecimal() and _RATING_CLASS.search(names_around(line.runs[0].element, 2)):
                yield label if names_a_score else "", text
        elif match := _WITH_VOTES[language].fullmatch(text):
            yield "", f"{match['value']}/5"
        elif match := _BEFORE_ITS_LABEL[language].fullmatch(text):
            yield "", match["value"]
        elif match := _AFTER_ITS_LABEL[language].fullmatch(text):
            yield match["label"], match["value"]
        elif _is_a_score_line(text, language):
            # A short line above it may be anything, such as an award, unless there is a column of scores.
            yield label if names_a_score or _has_several_scores(texts, language) else "", text
        elif (found := find_score(text, language)) and (start := found[1].start()):
            yield text[:start].strip(), text[start:]


def _has_several_scores(texts: Sequence[str], language: Language) -> bool:
    return sum(_is_a_score_line(b, language) and _is_label(a, language) for a, b in pairwise(texts)) > 1


def _is_label(text: str, language: Language) -> bool:
    is_short = 0 < len(text) <= LONGEST_LABEL and text[0].isalpha() and text[-1] != "."
    return is_short and ": " not in text and not may_hold_a_score[language].search(text)


def _is_a_score_line(text: str, language: Language) -> bool:
    """Whether it holds a score and at most such words as "Rated" and "from 120 reviews"."""
    found = find_score(text, language) if len(text) <= _LONGEST_LINE else None
    return bool(found and _AROUND_A_SCORE[language].fullmatch(text.replace(found[1][0], " ")))


def _stated_rating(drafts: Sequence[ItemDraft], language: Language) -> Rating | None:
    """The first score that the item's prose calls a rating."""
    for line in (line for draft in drafts for line in draft.prose):
        if not _find_figure[language].search(line.text):
            continue
        if found := find_score(line.text, language):
            rating, match = found
        elif unscaled := _RATED_IN_PROSE[language].search(line.text):
            rating, match = Rating(number_of(unscaled["value"] or unscaled["first"], language)), unscaled
        else:
            continue
        around = line.text[max(match.start() - _REACH, 0) : match.end() + _REACH // 2]
        if _SAYS_RATED[language].search(around) and not _ASPECT[language].search(around):
            return rating
    return None


def _with_scale(ratings: list[Rating | None]) -> list[Rating | None]:
    """A score without a scale gets that of the others, else the usual one in whose upper half they peak."""
    values = [rating.value for rating in ratings if rating]
    stated = (rating.best for rating in ratings if rating and rating.best and rating.best >= max(values))
    usual = (float(best) for best in (5, 10, 100) if values and best / 2 < max(values) <= best)
    best = next(stated, None) or next(usual, None)
    return [rating and Rating(rating.value, rating.best or best) for rating in ratings]
