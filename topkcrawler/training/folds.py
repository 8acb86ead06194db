"""Splits sites into folds, so that a model can be asked about sites that it has not seen."""

import zlib

from topkcrawler.page.text import words

FOLDS = 5


def fold_of(site: str) -> int:
    return zlib.crc32(" ".join(words(site)).encode()) % FOLDS
