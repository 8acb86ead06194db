"""An item's headline, and the separators in it."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from topkcrawler.page.lines import Line

BREAK = re.compile(  # The look-ahead only saves time.
    r"(?=[ :–—-])(?: [–—|•·→-]{1,2} | -> |(?<=\D)[–—] |(?<=\D) ?— ?| –(?=\D)|(?<=[a-z)])- (?=[A-Z])| ?: )"
)
QUOTED = re.compile(
    r"[“„][^“”„]{1,160}[”“]|[«»][^«»]{1,160}[»«]|\"[^\"]{1,160}\"|(?<!\S)['‘].{1,160}?['’](?![^\s,:])"
)
_ENCLOSED = re.compile(rf"{QUOTED.pattern}|\([^()]{{1,160}}\)|\[[^\[\]]{{1,160}}\]")


class Headline(NamedTuple):
    """An item's line, taken apart."""

    name: str
    award: str | None
    price: str | None
    score: str | None
    fields: Mapping[str, str]
    """The other parts, under the separator that set them off."""
    prose: str
    """The description that shares its block."""
    name_line: Line | None = None
    """The line that names the item, where its head is only an award."""
    award_line: Line | None = None


def breaks(text: str, separator: re.Pattern[str] = BREAK) -> list[re.Match[str]]:
    """The separators that stand outside brackets and quotation marks."""
    if not separator.search(text):
        return []
    found = [match for match in separator.finditer(text) if match.start() and match.end() < len(text)]
    enclosed = [match.span() for match in _ENCLOSED.finditer(text)]
    return [match for match in found if not any(start < match.start() < end - 1 for start, end in enclosed)]


@lru_cache(maxsize=1024)
def is_titled(text: str) -> bool:
    """Whether it is written as names are, with only small words in lower case."""
    starts_low = text.partition(" ")[0].islower() and text[0].isalpha()
    return not starts_low and not any(x.islower() and len(x) > 4 and x[0].isalpha() for x in text.split())
