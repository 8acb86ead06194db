"""Reads concept, criterion, when and where out of a title that promises a list."""

from collections.abc import Iterable
from itertools import groupby
from typing import Any

from topkcrawler.items import Title, Where
from topkcrawler.titles.anchors import Anchor
from topkcrawler.titles.crf import Crf
from topkcrawler.titles.reading import Reading
from topkcrawler.titles.tokens import text_of
from topkcrawler.titles.when import read_time
from topkcrawler.titles.where import role_of

FIELD_NAMES = ("concept", "criterion", "when", "where")

# Rules have proposed the span already, so the CRF need only not object.
_LEAST_CHANCE = {"when": 0.25, "where": 0.25}


def read_fields(crf: Crf, reading: Reading, anchor: Anchor) -> Title:
    tokens = reading.tokens
    with crf.given(reading.word_features(anchor)) as tagger:
        runs = _runs(tagger.tag())
        places = [span for span in reading.places if role_of(tokens, span, anchor.start)]
        places = places or [span for span in runs["where"] if role_of(tokens, span, anchor.start) == "object"]
        proposed = {**runs, "when": list(reading.times), "where": places}
        concept, criterion, when, where = (
            _likeliest(tagger, name, proposed[name]) if name in crf.labels else None for name in FIELD_NAMES
        )
    country = reading.places[where].country if where in reading.places and where else None
    return Title(
        reading.text,
        anchor.k,
        concept=text_of(reading.text, tokens, concept) if concept else None,
        criterion=text_of(reading.text, tokens, criterion) if criterion else None,
        when=read_time(reading.times[when], country) if when else None,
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


def _likeliest(tagger: Any, label: str, spans: Iterable[range]) -> range | None:
    chances = {span: sum(tagger.marginal(label, at) for at in span) / len(span) for span in spans if span}
    best = max(chances, key=chances.__getitem__, default=None)
    return best if best and chances[best] >= _LEAST_CHANCE.get(label, 0) else None
