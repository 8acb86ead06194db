"""The part of a page that an element opens: navigation, footer, comments and so on."""

import re
from functools import lru_cache

from topkcrawler.page.tree import Element


class Zone:
    """Bits of `Block.zones`. They are plain integers because the walk combines them for every element."""

    NAVIGATION = 1
    HEADER = 2
    FOOTER = 4
    ASIDE = 8
    CONTENTS = 16
    COMMENTS = 32
    RELATED = 64
    QUESTIONS = 128
    ADVERT = 256
    CONTROL = 512
    CAPTION = 1024
    MAIN = 2048
    TABLE = 4096
    LIST = 8192
    SHOP = 16384

    MARGINS = (NAVIGATION, HEADER, FOOTER, ASIDE, CONTENTS, COMMENTS, RELATED, QUESTIONS, ADVERT, CONTROL)
    """The zones that stand round a page's content."""
    BOILERPLATE = NAVIGATION | FOOTER | COMMENTS
    """The zones in which no list is looked for."""


_TAGS = {
    "nav": Zone.NAVIGATION,
    "header": Zone.HEADER,
    "footer": Zone.FOOTER,
    "aside": Zone.ASIDE,
    "button": Zone.CONTROL,
    "label": Zone.CONTROL,
    "figcaption": Zone.CAPTION,
    "caption": Zone.CAPTION,
    "main": Zone.MAIN,
    "article": Zone.MAIN,
    "table": Zone.TABLE,
    "li": Zone.LIST,
}
_NAMES = {
    Zone.NAVIGATION: "nav navbar navigation menu submenu megamenu dropdown breadcrumb breadcrumbs pagination",
    Zone.HEADER: "banner masthead",
    Zone.FOOTER: "footer contentinfo",
    Zone.ASIDE: "sidebar complementary",
    Zone.CONTENTS: "toc tableofcontents contents jumplinks",
    Zone.COMMENTS: "comment comments commentlist reply replies",
    Zone.RELATED: "related recommended recirc trending popular",
    Zone.QUESTIONS: "faq faqs",
    Zone.ADVERT: "ad ads advert advertisement sponsored promo newsletter",
    Zone.CONTROL: "share sharing social modal popup cookie consent dialog filter filters facet facets",
    Zone.CAPTION: "caption credit",
    Zone.MAIN: "main",
    Zone.SHOP: "collection catalog cart",
}
_ZONE_OF_NAME = {name: zone for zone, names in _NAMES.items() for name in names.split()}
_NAME_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
# CSS modules end a name in five random characters, such as "hQ1Ad".
_HASH = re.compile(r"(?<=_)(?=[a-z]*[A-Z\d])[A-Za-z\d]{5}$")
# "has-sidebar" and "category-social" describe the page, not the element that carries them.
_DESCRIBES_PAGE = re.compile(r"(?:^|[-_])(?:has|with|no|without|category|tag|layout)[-_]|[\[:]")
_WORDS_OF_A_SLUG = 5
_ZONE_WORDS = frozenset(name.encode() for name in _ZONE_OF_NAME)
_ONLY_LETTERS = bytes(byte if bytes([byte]).isalpha() else ord(" ") for byte in range(256))


def zones_of(tag: str, names: str) -> int:
    """The zones that an element opens, given its class, id and role joined by spaces."""
    zones = _TAGS.get(tag, 0)
    if tag in ("html", "body", "main"):
        return zones
    # Most names are in lower case and name no zone, which this tells several times as fast.
    if names.islower() and _ZONE_WORDS.isdisjoint(names.encode().translate(_ONLY_LETTERS).split()):
        return zones
    for name in names.split():
        zones |= _zones_named(name)
    return zones


def opens_zone(element: Element, zones: int) -> bool:
    """Whether its tag, class or id opens one of these zones."""
    return bool(zones & zones_of(str(element.tag), f"{element.get('class', '')} {element.get('id', '')}"))


@lru_cache(maxsize=8192)
def _zones_named(name: str) -> int:
    zones = 0
    for word in _NAME_WORD.findall(_HASH.sub("", name) if "__" in name else name):
        zones |= _ZONE_OF_NAME.get(word.lower(), 0)
    return zones if zones and name.count("-") < _WORDS_OF_A_SLUG and not _DESCRIBES_PAGE.search(name) else 0
