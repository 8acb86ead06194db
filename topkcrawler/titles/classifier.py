"""Decides whether a title promises a list, and reads it."""

import re
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple, Self

from topkcrawler.items import Title
from topkcrawler.knowledge.lexicon import load_words
from topkcrawler.knowledge.places import Places
from topkcrawler.page.sniff import PageTitles
from topkcrawler.titles.anchors import Anchor, may_have_anchor
from topkcrawler.titles.crf import FIELDS, NUMBERS, RANKINGS, Crf, read_crfs
from topkcrawler.titles.fields import read_fields
from topkcrawler.titles.glossary import glossary_of
from topkcrawler.titles.parsed import ParsedTitle
from topkcrawler.titles.query import read_query
from topkcrawler.titles.tokens import LONGEST_TITLE

_SURE = 0.8
_LIKELY = 0.7
# A page that the gate drops is lost, while one that it passes still has to satisfy the ranker.
_GATE_THRESHOLD = 0.04

_SLUG_JOINT = re.compile(r"[-_+/]+")


class _Promise(NamedTuple):
    chance: float
    reading: ParsedTitle
    anchor: Anchor


class TitleClassifier:
    def __init__(self, crfs: dict[str, Crf], places: Places) -> None:
        self._crfs = crfs
        self._places = places
        # A site's menus repeat the same links on every page.
        self._cached_promise = lru_cache(maxsize=4096)(self._best_chance)

    @classmethod
    def load(cls, models: Path | None = None) -> Self:
        """The shipped classifier, or the one in a folder that `train titles` wrote."""
        load_words()
        return cls(read_crfs(models), Places(models))

    def classify(self, text: str) -> Title | None:
        """The title's reading, if it likely promises a list."""
        readings = self._readings([text])
        for crf in (NUMBERS, RANKINGS):
            for promise in self._promises(crf, readings):
                if promise.chance >= _LIKELY:
                    return self._read(promise)
        return None

    def classify_page(self, titles: PageTitles) -> Title | None:
        """The reading of a page's titles, if it may well hold a list. `confidence` says how likely."""
        readings = self._readings(_distinct(titles))
        counted = self._promises(NUMBERS, readings)
        if likely := [promise for promise in counted if promise.chance >= _LIKELY]:
            # Editors update the heading with the list, and forget the title.
            k = next((p for p in likely if titles.h1 and titles.h1 in p.reading.text), likely[0]).anchor.k
            agreeing = [promise for promise in likely if promise.anchor.k == k]
        else:
            # A doubtful k beside a sure ranking counts something else: "Best VPNs: 50 tested".
            rankings = self._promises(RANKINGS, readings)
            enough = max(_LIKELY * _chance(rankings), _GATE_THRESHOLD)
            agreeing = [p for p in counted[:1] if p.chance >= enough] or [
                p for p in rankings if p.chance >= enough
            ]
        if not agreeing:
            return None
        title = self._read(min(agreeing, key=lambda promise: readings.index(promise.reading)))
        for other in agreeing:
            if other.reading.text != title.text and _may_add_to(title, other.reading):
                more = self._read(other)
                title = replace(
                    title,
                    concept=title.concept or more.concept,
                    when=title.when or more.when,
                    where=title.where or more.where,
                )
        return replace(title, text=next(filter(None, titles)), confidence=_chance(agreeing))

    def promise(self, text: str) -> float:
        """How likely a link's text, or an address's path, leads to a list."""
        text = text if " " in text else _SLUG_JOINT.sub(" ", text)
        return self._cached_promise(text[:LONGEST_TITLE]) if may_have_anchor(text) else 0.0

    def read_query(self, text: str) -> Title:
        """What a search asks for, whether or not it is worded like a title."""
        return read_query(ParsedTitle(text, self._places, glossary_of(text)))

    def _best_chance(self, text: str) -> float:
        readings = self._readings([text])
        counted = _chance(self._promises(NUMBERS, readings))
        return counted if counted >= _LIKELY else max(counted, _chance(self._promises(RANKINGS, readings)))

    def _readings(self, texts: list[str]) -> list[ParsedTitle]:
        anchored = list(filter(may_have_anchor, texts))
        glossary = glossary_of(*texts) if anchored else None
        return [ParsedTitle(text, self._places, glossary) for text in anchored]

    def _promises(self, crf: str, readings: list[ParsedTitle]) -> list[_Promise]:
        """Likeliest first, and sure ones in their order: "10 best laptops: our top 3" lists ten."""
        promises = []
        for reading in readings:
            if anchors := reading.numbers if crf == NUMBERS else reading.selection_words:
                chances = self._crfs[crf].chances(reading.anchor_features(anchors))
                promises += [_Promise(p, reading, anchor) for p, anchor in zip(chances, anchors, strict=True)]
        return sorted(promises, key=lambda promise: -min(promise.chance, _SURE))

    def _read(self, promise: _Promise) -> Title:
        title = read_fields(self._crfs[FIELDS], promise.reading, promise.anchor)
        return replace(title, confidence=promise.chance)


def unpromising_title(titles: PageTitles) -> Title:
    """The title of a page that is read although the gate would drop it."""
    return Title(next(filter(None, titles), ""), promises_list=False)


def _distinct(titles: PageTitles) -> list[str]:
    """og:title and the heading mostly repeat the title, less the site's name."""
    texts: list[str] = []
    for text in titles:
        if text and not any(earlier.startswith(text) for earlier in texts):
            texts.append(text)
    return texts


def _chance(promises: list[_Promise]) -> float:
    return max((promise.chance for promise in promises), default=0.0)


def _may_add_to(title: Title, reading: ParsedTitle) -> bool:
    return bool(
        not title.concept or (not title.when and reading.times) or (not title.where and reading.places)
    )
