"""Decides whether a title promises a list, and reads it."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Self

from topkcrawler.items import Title
from topkcrawler.page.sniff import PageTitles

_COUNTED = re.compile(r"(?i)(?<![\w$.,-])(\d{1,3})\+? (?:(best|top|most \w+|\w+est) )?((?:\w+ ){0,3}?\w+s)\b")
_UNCOUNTED = re.compile(r"(?i)\b(best|top) ((?:\w+ ){0,3}?\w+s)\b")


class TitleClassifier:
    @classmethod
    def load(cls, models: Path | None = None) -> Self:
        return cls()

    def classify(self, text: str) -> Title | None:
        if match := _COUNTED.search(text):
            return Title(text, int(match[1]), match[3], match[2])
        if match := _UNCOUNTED.search(text):
            return Title(text, None, match[2], match[1], confidence=0.6)
        return None

    def classify_page(self, titles: PageTitles) -> Title | None:
        found = sorted(filter(None, map(self.classify, titles)), key=lambda title: title.k is None)
        return replace(found[0], text=next(filter(None, titles))) if found else None

    def promise(self, text: str) -> float:
        title = self.classify(text.replace("-", " "))
        return title.confidence if title else 0.0

    def read_query(self, text: str) -> Title:
        return self.classify(text) or Title(text, concept=text or None)
