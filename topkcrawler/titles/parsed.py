"""One title, prepared for the CRFs. Training and classifying share it, so both see the same features."""

import re
from dataclasses import replace
from functools import cached_property

from topkcrawler.items import When
from topkcrawler.knowledge.places import Places
from topkcrawler.titles import anchors
from topkcrawler.titles.anchors import Anchor
from topkcrawler.titles.features import anchor_features, word_features
from topkcrawler.titles.glossary import Glossary
from topkcrawler.titles.phrases import BOUNDARY, complement, noun_phrase, role
from topkcrawler.titles.tokens import in_english, text_of, tokenise, tokens_within
from topkcrawler.titles.when import find_times, read_time
from topkcrawler.titles.where import Mention, attachment_of, find_places


class ParsedTitle:
    def __init__(self, text: str, places: Places, glossary: Glossary | None = None) -> None:
        self.text = text
        self.glossary = glossary
        self.tokens = tokenise(text, glossary)
        self.numbers = anchors.numbers(self.tokens)
        self.ranking_words = anchors.ranking_words(self.tokens)
        self.selection_words = anchors.selection_words(text, self.tokens)
        self._places = places

    @cached_property
    def roles(self) -> list[str]:
        return [role(token) for token in self.tokens]

    @cached_property
    def times(self) -> dict[range, re.Match[str]]:
        text, tokens = in_english(self.tokens) if self.glossary else (self.text, self.tokens)
        return {span: time for time in find_times(text) if (span := tokens_within(tokens, *time.span()))}

    def when(self, span: range, country: str | None) -> When:
        """One of `times`, in the title's own words."""
        when = read_time(self.times[span], country)
        return replace(when, text=text_of(self.text, self.tokens, span)) if self.glossary else when

    @cached_property
    def places(self) -> dict[range, Mention]:
        return {mention.span: mention for mention in find_places(self.tokens, self._places)}

    def anchor_features(self, sequence: list[Anchor]) -> list[list[str]]:
        return self._with_word_order(
            [anchor_features(self.tokens, self.roles, anchor) for anchor in sequence]
        )

    def word_features(self, anchor: Anchor) -> list[list[str]]:
        marks: list[list[str]] = [[]] * len(self.tokens)
        for span, mention in self.places.items():
            if tie := attachment_of(self.tokens, span, anchor.start, mention.doubtful):
                facts = [
                    tie,
                    f"{tie},{mention.doubtful}",
                    "long" if len(span) > 1 else mention.place.kind,
                    *self._context_features(span, anchor),
                ]
                marks[span.start : span.stop] = [[f"place={fact}" for fact in facts]] * len(span)
        for span, time in self.times.items():
            facts = [str(time.lastgroup), *self._context_features(span, anchor)]
            marks[span.start : span.stop] = [[f"time={fact}" for fact in facts]] * len(span)
        if self.glossary and self.glossary.noun_first:
            for at in complement(self.roles, noun_phrase(self.tokens, self.roles, anchor)):
                marks[at] = marks[at] or ["complement", f"complement={self.roles[at]}"]
        return self._with_word_order(word_features(self.tokens, self.roles, anchor, marks))

    def _with_word_order(self, sequence: list[list[str]]) -> list[list[str]]:
        """A glossed title has each feature twice: shared with English, and for its word order alone."""
        if self.glossary is None:
            return sequence
        order = "noun_first" if self.glossary.noun_first else "noun_last"
        return [[*features, *(f"{order}:{each}" for each in features)] for features in sequence]

    def _context_features(self, span: range, anchor: Anchor) -> list[str]:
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
