"""Detects that a list's publisher is one of the things that it ranks."""

import re
from functools import lru_cache
from itertools import accumulate

from topkcrawler.items import ListItem, TopKList
from topkcrawler.library.names.spellings import parse_name
from topkcrawler.library.names.terms import terms

# What companies put round their name when the plain domain is taken: getharvest.com, frontapp.com.
_BEFORE = ("", "get", "try", "use", "join", "go", "my", "meet", "hello", "the", "with")
_AFTER = ("", "app", "hq", "inc", "software", "labs", "group")
_NO_LETTER = re.compile(r"[\W_]+")
_SHORTEST_BRAND = 3
_LONGEST_BRAND = 4
"""In words."""


def lists_itself(record: TopKList, item: ListItem) -> bool:
    """Whether the item is named after the list's site: "Zoho CRM" on zoho.com."""
    if not record.site:
        return False
    brands, name = _brands(record.site), parse_name(item.name)
    if name.key in brands:
        return True
    # "Intuit Mailchimp" is on mailchimp.com.
    starts = {*accumulate(name.words[:_LONGEST_BRAND]), "".join(name.words[1:])}
    if not (shared := brands & starts):
        return False
    # On coffee.com's list of coffee makers, "Coffee Gator" is named after the subject, not the site.
    subject = set(terms(record.concept))
    return any(len(brand) >= _SHORTEST_BRAND and subject.isdisjoint(terms(brand)) for brand in shared)


def lists_its_publisher(record: TopKList) -> bool:
    return any(lists_itself(record, item) for item in record.items)


def is_site_name(text: str, site: str | None) -> bool:
    """Whether a part of a title is this site's name, or any domain name."""
    name = parse_name(text)
    return (bool(name.ending) and len(name.words) == 1) or (site is not None and name.key in _brands(site))


@lru_cache(maxsize=4096)
def _brands(site: str) -> frozenset[str]:
    label = _NO_LETTER.sub("", site.lower().partition(".")[0])
    bare = {label.removeprefix(before).removesuffix(after) for before in _BEFORE for after in _AFTER}
    return frozenset({label, _NO_LETTER.sub("", site.lower())} | {name for name in bare if len(name) > 3})
