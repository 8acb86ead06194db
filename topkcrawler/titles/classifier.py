"""Decides whether a title promises a list, and reads it."""

import re
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, Self

from topkcrawler.items import Title
from topkcrawler.knowledge.places import Places
from topkcrawler.page.sniff import PageTitles
from topkcrawler.titles.anchors import Anchor, may_have_anchor
from topkcrawler.titles.crf import FIELDS, NUMBERS, RANKINGS, Crf, read_crfs
from topkcrawler.titles.fields import FIELD_NAMES, read_fields
from topkcrawler.titles.query import read_query
from topkcrawler.titles.reading import Reading

_LIKELY = 0.5
# A page that the gate drops is lost, while one that it passes still has to satisfy the ranker.
_WORTH_A_LOOK_WITH_K = 0.05
_WORTH_A_LOOK_WITHOUT_K = 0.05

_SLUG_JOINT = re.compile(r"[-_+/]+")


class _Promise(NamedTuple):
    chance: float
    reading: Reading
    anchor: Anchor


class TitleClassifier:
    def __init__(self, crfs: dict[str, Crf], places: Places) -> None:
        self._crfs = crfs
        self._places = places

    @classmethod
    def load(cls, models: Path | None = None) -> Self:
        """The shipped classifier, or the one in a folder that `train titles` wrote."""
        return cls(read_crfs(models), Places(models))

    def classify(self, text: str) -> Title | None:
        """The title's reading, if it more likely promises a list than not."""
        readings = self._readings(text)
        for crf in (NUMBERS, RANKINGS):
            promise = max(self._promises(crf, readings), key=_chance, default=None)
            if promise and promise.chance >= _LIKELY:
                return self._read(promise)
        return None

    def classify_page(self, titles: PageTitles) -> Title | None:
        """The reading of a page's titles, if it may well hold a list. `confidence` says how likely that is."""
        readings = self._readings(*titles)
        counted = self._promises(NUMBERS, readings)
        best = max(counted, key=_chance, default=None)
        if best and best.chance >= _LIKELY:
            # Editors update the heading with the list, and forget the title.
            best = max(
                counted,
                key=lambda p: (
                    p.chance >= _LIKELY and p.anchor.k != best.anchor.k and p.reading.text == titles.h1,
                    p.chance,
                ),
            )
        else:
            ranking = max(self._promises(RANKINGS, readings), key=_chance, default=None)
            if best and best.chance < _WORTH_A_LOOK_WITH_K:
                best = None
            if (
                ranking
                and ranking.chance >= _WORTH_A_LOOK_WITHOUT_K
                and (not best or best.chance < ranking.chance / 2)
            ):
                best = ranking
        if best is None:
            return None
        return replace(self._read(best), text=next(filter(None, titles)))

    def promise(self, text: str) -> float:
        """How likely a link's text, or an address's path, leads to a list."""
        readings = self._readings(text if " " in text else _SLUG_JOINT.sub(" ", text))
        promises = self._promises(NUMBERS, readings) + self._promises(RANKINGS, readings)
        return max(map(_chance, promises), default=0.0)

    def read_query(self, text: str) -> Title:
        """What a search asks for, whether or not it is worded like a title."""
        return self.classify(text) or read_query(Reading(text, self._places))

    def _readings(self, *texts: str) -> list[Reading]:
        return [Reading(text, self._places) for text in dict.fromkeys(texts) if may_have_anchor(text)]

    def _promises(self, crf: str, readings: list[Reading]) -> list[_Promise]:
        promises = []
        for reading in readings:
            if anchors := reading.numbers if crf == NUMBERS else reading.ranking_words:
                chances = self._crfs[crf].chances(reading.anchor_features(anchors))
                promises += [_Promise(p, reading, anchor) for p, anchor in zip(chances, anchors, strict=True)]
        return promises

    def _read(self, promise: _Promise) -> Title:
        title = read_fields(self._crfs[FIELDS], promise.reading, promise.anchor)
        return replace(title, confidence=promise.chance)


def _chance(promise: _Promise) -> float:
    return promise.chance
