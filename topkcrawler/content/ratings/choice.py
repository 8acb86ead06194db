"""Each item's overall score, from the surest place that states one."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

from topkcrawler.content.attributes.labels import LONGEST_LABEL, split_pair
from topkcrawler.content.drafts import ItemDraft
from topkcrawler.content.names.headlines import SCORE
from topkcrawler.content.ratings.markup import declared_ratings, drawn_rating
from topkcrawler.content.ratings.scores import find_score, labelled_score, may_hold_a_score, number_of
from topkcrawler.items import ListItem, Rating
from topkcrawler.knowledge.wordlists import Language, local_pattern
from topkcrawler.page.document import Page
from topkcrawler.page.lines import Line
from topkcrawler.page.metadata.byline import names_round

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
_may_be_a_score = re.compile(r"[0-9★⭐🌟]").search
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
_MOST_NAMED_SCORES = 2
_ITEMS_PROBED = 2
_REACH = 35


def find_ratings(
    items: Sequence[ListItem], drafts: Sequence[Sequence[ItemDraft]], page: Page | None, language: Language
) -> list[Rating | None]:
    """`drafts` holds, for each item, those of all its appearances on the page."""
    ratings = _unless_all_full(
        [_written_rating(item, own, language) for item, own in zip(items, drafts, strict=True)]
    )
    if all(rating and rating.value == item.rank for rating, item in zip(ratings, items, strict=True)):
        ratings = [None] * len(items)  # "3/10" was the item's place.
    # Searching the markup is slow, and a list that draws ratings draws them for its first items.
    if not all(ratings) and any(drawn_rating(own[-1].section) for own in drafts[:_ITEMS_PROBED]):
        ratings = _filled(ratings, _unless_all_full([drawn_rating(own[-1].section) for own in drafts]))
    if not all(ratings) and page is not None:
        declared = declared_ratings(page.structured_data, [item.name for item in items], language)
        ratings = _filled(ratings, [declared.get(place) for place in range(len(items))])
    with_prose = [rating or _stated_rating(own) for rating, own in zip(ratings, drafts, strict=True)]
    # One score in a whole article is more often a figure of speech.
    return _with_scale(with_prose if sum(map(bool, with_prose)) > 1 else ratings)


def _filled(ratings: Sequence[Rating | None], others: Sequence[Rating | None]) -> list[Rating | None]:
    return [rating or other for rating, other in zip(ratings, others, strict=True)]


def _unless_all_full(ratings: list[Rating | None]) -> list[Rating | None]:
    """Five stars for every item are the backdrop of a widget, which CSS then colours."""
    is_backdrop = len(ratings) > 2 and set(ratings) == {Rating(5, 5)}
    return [None] * len(ratings) if is_backdrop else ratings


def _written_rating(item: ListItem, drafts: Sequence[ItemDraft], language: Language) -> Rating | None:
    """The score under the most general label. Among several of single aspects, none is the overall one."""
    found: dict[str, tuple[int, Rating]] = {}
    for label, value in _labelled_values(item, drafts):
        generality = _generality(label := label.rstrip(": "), language)
        if generality and label not in found and (rating := labelled_score(value, language)):
            if rating.best is None and (scale := _SCALE_IN_A_LABEL[language].search(label)):
                rating = Rating(rating.value, float(scale[1]))
            # Under a label such as "Temp rating", a bare number is a measurement.
            if generality > 1 or (rating.best and "%" not in value):
                found[label] = generality, rating
    generality, best = max(found.values(), key=lambda each: each[0], default=(0, None))
    return None if generality == 1 and len(found) > _MOST_NAMED_SCORES else best


@lru_cache(maxsize=1024)
def _generality(label: str, language: Language) -> int:
    """4 for "Overall score", 3 for no label, 2 for "G2 rating", 1 for "AcmeScore", else 0."""
    if not label:
        return 3
    if _OVERALL[language].fullmatch(label):
        return 4
    if _ASPECT[language].search(label):
        return 0
    return (
        2
        if _SOURCE[language].search(label) and _AROUND_A_SCORE[language].fullmatch(label)
        else 1
        if _RATING_WORD[language].search(label)
        else 0
    )


def _labelled_values(item: ListItem, drafts: Sequence[ItemDraft]) -> Iterator[tuple[str, str]]:
    """All that may be a score, with its label if it has one."""
    for draft in drafts:
        if SCORE in draft.headline.fields:
            yield "", draft.headline.fields[SCORE]
        elif not draft.headline.prose and (
            found := find_score(draft.section.head.text.replace(item.name, ""), draft.section.language)
        ):
            yield "", found[1][0]
        yield from (
            ("", value)
            for value in draft.row.unlabelled.values()
            if _is_a_score_line(value, draft.section.language)
        )
        # The cells of its row come with their columns' labels, as attributes.
        lines = [*draft.section.above, *draft.section.body] if draft.row.labelled else draft.lines
        yield from _in_lines(lines[:_MOST_LINES])
    yield from item.attributes.items()


def _in_lines(lines: Sequence[Line]) -> Iterator[tuple[str, str]]:
    texts = ["", *(line.text for line in lines), "", ""]
    for line, before, after, second in zip(lines, texts, texts[2:], texts[3:], strict=False):
        text = line.text
        if ":" in text[:LONGEST_LABEL] and (pair := split_pair(text, line.language)) and pair[1]:
            yield pair
        elif len(text) > _LONGEST_LINE or not _may_be_a_score(text):
            continue
        elif _FIGURE.fullmatch(text):
            if text == "1" and after == "2":  # a widget for voting
                continue
            value = f"{text} {after}" if _SCALE_ALONE[line.language].fullmatch(after) else text
            if _is_label(before, line.language) and _generality(before, line.language):
                yield before, value
            elif value != text or (
                not text.isdecimal()
                and not _is_label(before, line.language)
                and _is_a_score_line(after, line.language)
            ):
                yield before if _is_label(before, line.language) else "", value
            elif _OVERALL[line.language].fullmatch(after) and not labelled_score(second, line.language):
                yield after, value
            elif not text.isdecimal() and _RATING_CLASS.search(names_round(line.runs[0].element, 2)):
                yield (
                    before
                    if _is_label(before, line.language) and _names_a_score(before, line.language)
                    else "",
                    text,
                )
        elif match := _WITH_VOTES[line.language].fullmatch(text):
            yield "", f"{match['value']}/5"
        elif match := _BEFORE_ITS_LABEL[line.language].fullmatch(text):
            yield "", match["value"]
        elif match := _AFTER_ITS_LABEL[line.language].fullmatch(text):
            yield match["label"], match["value"]
        elif found := find_score(text, line.language):
            if _is_a_score_line(text, line.language):
                # A short line above it may be anything, such as an award, unless there is a column of scores.
                is_labelled = _is_label(before, line.language) and (
                    _names_a_score(before, line.language) or _has_several_scores(texts, line.language)
                )
                yield before if is_labelled else "", text
            elif label := text[: found[1].start()].strip():
                yield label, text[found[1].start() :]


def _has_several_scores(texts: Sequence[str], language: Language) -> bool:
    return (
        sum(
            _is_a_score_line(text, language) and _is_label(before, language)
            for before, text in pairwise(texts)
        )
        > 1
    )


def _is_label(text: str, language: Language) -> bool:
    return (
        0 < len(text) <= LONGEST_LABEL
        and text[0].isalpha()
        and text[-1] != "."
        and not may_hold_a_score[language].search(text)
    )


def _names_a_score(label: str, language: Language) -> bool:
    return (
        label.endswith(":")
        or bool(_generality(label, language))
        or _ASPECT[language].search(label) is not None
    )


def _is_a_score_line(text: str, language: Language) -> bool:
    """Whether it holds a score and at most such words as "Rated" and "from 120 reviews"."""
    found = find_score(text, language) if len(text) <= _LONGEST_LINE else None
    return (
        found is not None and _AROUND_A_SCORE[language].fullmatch(text.replace(found[1][0], " ")) is not None
    )


def _stated_rating(drafts: Sequence[ItemDraft]) -> Rating | None:
    """The first score that the item's prose calls a rating."""
    for line in (line for draft in drafts for line in draft.prose):
        if not _find_figure[line.language].search(line.text):
            continue
        if found := find_score(line.text, line.language):
            rating, match = found
        elif unscaled := _RATED_IN_PROSE[line.language].search(line.text):
            rating, match = Rating(number_of(unscaled["value"] or unscaled["first"], line.language)), unscaled
        else:
            continue
        around = line.text[max(match.start() - _REACH, 0) : match.end() + _REACH // 2]
        if _SAYS_RATED[line.language].search(around) and not _ASPECT[line.language].search(around):
            return rating
    return None


def _with_scale(ratings: list[Rating | None]) -> list[Rating | None]:
    """A score without a scale gets that of the others, else the usual one in whose upper half they peak."""
    values = [rating.value for rating in ratings if rating]
    stated = (rating.best for rating in ratings if rating and rating.best and rating.best >= max(values))
    usual = (float(best) for best in (5, 10, 100) if values and best / 2 < max(values) <= best)
    best = next(stated, None) or next(usual, None)
    return [rating and Rating(rating.value, rating.best or best) for rating in ratings]
