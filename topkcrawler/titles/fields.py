"""Reads concept, criterion, when and where out of a title that promises a list."""

from collections.abc import Iterable
from itertools import groupby
from typing import Any

from topkcrawler.items import Title, Where
from topkcrawler.titles.anchors import Anchor
from topkcrawler.titles.crf import Crf
from topkcrawler.titles.parsed import ParsedTitle
from topkcrawler.titles.phrases import noun_phrase, with_rival
from topkcrawler.titles.tokens import text_of
from topkcrawler.titles.where import attachment_of

FIELD_NAMES = ("concept", "criterion", "when", "where")

# Rules have proposed the span already, so the CRF need only not object.
_LEAST_CHANCE = {"when": 0.25, "where": 0.25}


def read_fields(crf: Crf, reading: ParsedTitle, anchor: Anchor) -> Title:
    tokens = reading.tokens
    with crf.given(reading.word_features(anchor)) as tagger:
        proposed = _proposals(_runs(tagger.tag()), reading, anchor)
        concept, criterion, when, where = (_likeliest(tagger, name, proposed[name]) for name in FIELD_NAMES)
    concept = concept and with_rival(tokens, reading.roles, concept, criterion)
    mention = reading.places.get(where) if where else None
    country = mention.country if mention else None
    return Title(
        reading.text,
        anchor.k,
        concept=text_of(reading.text, tokens, concept) if concept else None,
        criterion=text_of(reading.text, tokens, criterion) if criterion else None,
        when=reading.when(when, country) if when else None,
        where=Where(text_of(reading.text, tokens, where), country) if where else None,
        open_ended=anchor.open_ended,
    )


def _runs(labels: list[str]) -> dict[str, list[range]]:
    runs: dict[str, list[range]] = {name: [] for name in FIELD_NAMES}
    start = 0
    for label, run in groupby(labels):
        stop = start + len(list(run))
        if label in runs:
            runs[label].append(range(start, stop))
        start = stop
    return runs


def _proposals(runs: dict[str, list[range]], reading: ParsedTitle, anchor: Anchor) -> dict[str, list[range]]:
    """The spans that each field may be. The CRF's runs and the rules stand in for each other."""
    tokens = reading.tokens
    # "Top" is the criterion only where the title gives no other.
    criteria = [span for span in runs["criterion"] if len(span) > 1 or tokens[span[0]].lower != "top"]
    beside = [
        range(word.start, word.stop) for word in reading.ranking_words if 0 <= anchor.start - word.start <= 1
    ]
    by_rules = times_and_places(reading, anchor)
    unknown = [
        span for span in runs["where"] if attachment_of(tokens, span, anchor.start, doubtful=True) == "object"
    ]
    return {
        "concept": runs["concept"] or [noun_phrase(tokens, reading.roles, anchor)],
        "criterion": criteria or runs["criterion"] or beside,
        "when": by_rules["when"],
        "where": by_rules["where"] or unknown,
    }


def times_and_places(reading: ParsedTitle, anchor: Anchor) -> dict[str, list[range]]:
    """The spans that the patterns propose for `when`, and the gazetteer for `where`."""
    places = reading.places.items()
    tied = [
        span for span, place in places if attachment_of(reading.tokens, span, anchor.start, place.doubtful)
    ]
    return {"when": list(reading.times), "where": tied}


def _likeliest(tagger: Any, label: str, spans: Iterable[range]) -> range | None:
    chances = {span: sum(tagger.marginal(label, at) for at in span) / len(span) for span in spans if span}
    best = max(chances, key=chances.__getitem__, default=None)
    return best if best and chances[best] >= _LEAST_CHANCE.get(label, 0) else None
