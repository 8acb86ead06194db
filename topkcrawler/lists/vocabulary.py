"""Words that tell an item's heading from the other headings of a page."""

import re


def _set(text: str) -> frozenset[str]:
    return frozenset(text.split())


QUESTION_OPENERS = _set("what why how when where which who whats is are do does can should will")

CLOSING_WORDS = _set(
    "conclusion conclusions faq faqs frequently thoughts takeaway takeaways verdict summary wrapping recap "
    "methodology references sources disclaimer comments comment reply related newsletter subscribe author "
    "contents introduction overview final finally mentions competition ready bonus footnotes tags categories"
)
"""They head the parts of an article that stand before or after its list."""

ADVICE_WORDS = _set(
    "choose choosing consider considerations factors criteria buying guide tips tested test testing trust "
    "picked chose comparison compare compared vs other others more also about benefits types advice "
    "questions glance table next read reading recent latest popular posts articles share follow contact"
)
"""They head buying advice and pointers to other pages."""

AWARD_WORDS = _set("best top")

PRONOUNS = _set("you your we our us i my")

FUNCTION_WORDS = _set("a an the of in on for to and or with at by from that this is are it as you your")

VERDICT_LABELS = (
    "pros",
    "cons",
    "best for",
    "what we like",
    "why we",
    "reasons to",
    "buy it if",
    "bottom line",
)
"""They start the lines under a reviewed thing."""

NAME_HEADERS = _set("name title product model company tool app brand team player school university item")
"""They head the column that names a table's rows."""

ABSTRACT_CONCEPTS = _set(
    "tip way reason step thing trend idea sign mistake strategy benefit habit rule lesson fact myth secret "
    "trick hack practice question method resolution takeaway principle stage technique prediction"
)
"""A list of these has phrases for its items; a list of anything else mostly has names."""

SHOP_PHRASES = (
    "add to cart",
    "add to bag",
    "add to basket",
    "sort by",
    "regular price",
    "sold out",
    "quick view",
)

ARTICLE_TYPES = _set("article blogposting newsarticle")
FORUM_TYPES = _set("discussionforumposting qapage")
OFFER_TYPES = _set("product.group collectionpage recipe service")
"""Types, in schema.org or Open Graph, of pages that offer things rather than rank them."""

_STOCK_OPENINGS = [
    # The end of an article
    "conclu", "final (?:thought|word|verdict|note|take)", "(?:closing|last|parting) (?:thought|word)",
    "wrap(?:ping)? (?:it )?up", "bottom line", "summ(?:ary|ing)", "sum up", "verdict", "(?:key )?takeaway",
    "faq", "frequently asked", "honou?rable mention", "bonus", "next steps", "totals?$",
    # Its start, and notes on it
    "introduction", "getting started$", "overview", "tl dr", "table of contents", "editor s note",
    "methodology", "references", "sources", "about the",
    # Advice
    "how (?:we|i) (?:test|choo?se|pick|evaluat|rank|select|review)", "how to (?:choose|pick|select)",
    "choosing the (?:right|best)", "what to (?:look|consider)", "why (?:you (?:can|should) )?trust",
    "buy(?:ing|er s) (?:guide|advice)",
    # Other pages
    "related", "recommended(?: for you| read|$)", "read (?:more|next|also)", "further reading", "see also",
    "more (?:from|on|like)", "you (?:may|might) (?:also )?(?:like|enjoy)", "most (?:read|popular)$",
    "(?:recent|popular|latest) (?:post|stor)",
    # The site
    "leave a", r"comments?\b", r"\d+ (?:comments|responses|thoughts on)", "share (?:this|on)", "subscribe",
    "sign up", "follow us", "advertisement", "sponsored", "photograph ", "credit (?!card)",
    "(?:photo|image) (?:by|credit|courtesy|source|via)",
]  # fmt: skip
STOCK_HEADING = re.compile(f"(?:the |our |a |in |some |my |to )?(?:{'|'.join(_STOCK_OPENINGS)})")
"""The headings that any article may have, matched against a line's words joined by spaces."""
