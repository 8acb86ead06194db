"""One title, prepared for the CRFs. Training and classifying share it, so both see the same features."""

import re
from functools import cached_property

from topkcrawler.knowledge.places import Places
from topkcrawler.titles import anchors
from topkcrawler.titles.anchors import Anchor
from topkcrawler.titles.features import anchor_features, word_features
from topkcrawler.titles.phrases import BOUNDARY, role
from topkcrawler.titles.tokens import tokenise, tokens_within
from topkcrawler.titles.when import find_times
from topkcrawler.titles.where import Mention, find_places, tie_of


class Reading:
    def __init__(self, text: str, places: Places) -> None:
        self.text = text
        self.tokens = tokenise(text)
        self.numbers = anchors.numbers(self.tokens)
        self.ranking_words = anchors.ranking_words(self.tokens)
        self._places = places

    @cached_property
    def roles(self) -> list[str]:
        return [role(token) for token in self.tokens]

    @cached_property
    def times(self) -> dict[range, re.Match[str]]:
        return {tokens_within(self.tokens, *time.span()): time for time in find_times(self.text)}

    @cached_property
    def places(self) -> dict[range, Mention]:
        return {mention.span: mention for mention in find_places(self.tokens, self._places)}

    def anchor_features(self, sequence: list[Anchor]) -> list[list[str]]:
        return [anchor_features(self.tokens, self.roles, anchor) for anchor in sequence]

    def word_features(self, anchor: Anchor) -> list[list[str]]:
        marks: list[list[str]] = [[]] * len(self.tokens)
        for span, mention in self.places.items():
            if tie := tie_of(self.tokens, span, anchor.start, mention.doubtful):
                facts = [
                    tie,
                    f"{tie},{mention.doubtful}",
                    "long" if len(span) > 1 else mention.place.kind,
                    *self._setting(span, anchor),
                ]
                marks[span.start : span.stop] = [[f"place={fact}" for fact in facts]] * len(span)
        for span, time in self.times.items():
            facts = [str(time.lastgroup), *self._setting(span, anchor)]
            marks[span.start : span.stop] = [[f"time={fact}" for fact in facts]] * len(span)
        return word_features(self.tokens, self.roles, anchor, marks)

    def _setting(self, span: range, anchor: Anchor) -> list[str]:
        """What stands round a place or a time, and between it and the anchor."""
        before = self.tokens[span.start - 1].lower if span.start else ""
        after = self.roles[span.stop] if span.stop < len(self.tokens) else BOUNDARY
        between = self.roles[anchor.stop : span.start]
        return [
            "",
            f"<{before}",
            f"<<{self.roles[span.start - 1] if span.start else BOUNDARY}",
            f">{after}",
            f"past={sum(role in ('IN', 'of', 'PRO', 'BE') for role in between)}",
        ]
