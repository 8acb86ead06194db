"""Tells when a list's publisher is one of the things that it ranks."""

import re
from functools import lru_cache

from topkcrawler.items import ListItem, TopKList
from topkcrawler.library.names.spellings import spelling
from topkcrawler.library.names.terms import terms

# What companies put round their name when the plain domain is taken: getharvest.com, frontapp.com.
_BEFORE = ("", "get", "try", "use", "join", "go", "my", "meet", "hello", "the", "with")
_AFTER = ("", "app", "hq", "inc", "software", "labs", "group")
_NO_LETTER = re.compile(r"[\W_]+")
_SHORTEST_BRAND = 3
_LONGEST_BRAND = 4
"""In words."""


def lists_itself(record: TopKList, item: ListItem) -> bool:
    """Whether the item bears the name of the list's site: "Zoho CRM" on zoho.com."""
    if not record.site:
        return False
    brands = _brands(record.site)
    if spelling(item.name).key in brands:
        return True
    words = [spelling(word).key for word in _NO_LETTER.split(item.name.removeprefix("The ")) if word][
        :_LONGEST_BRAND
    ]
    starts = {"".join(words[:end]) for end in range(1, len(words) + 1)}
    if not (shared := brands & {*starts, *spelling(item.name, record.concept).shorter}):
        return False
    # On coffee.com's list of coffee makers, "Coffee Gator" is named after the subject, not the site.
    subject = set(terms(record.concept))
    return any(len(brand) >= _SHORTEST_BRAND and subject.isdisjoint(terms(brand)) for brand in shared)


@lru_cache(maxsize=4096)
def _brands(site: str) -> frozenset[str]:
    label = _NO_LETTER.sub("", site.lower().partition(".")[0])
    bare = {label.removeprefix(before).removesuffix(after) for before in _BEFORE for after in _AFTER}
    return frozenset({label, _NO_LETTER.sub("", site.lower())} | {name for name in bare if len(name) > 3})
