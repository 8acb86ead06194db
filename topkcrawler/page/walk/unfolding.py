"""Which hidden elements count as seen, because one click shows them."""

import re

from lxml import etree

from topkcrawler.knowledge.wordlists import ALL_LANGUAGES, pattern
from topkcrawler.page.tree import Element

# A part that React streams, where the page does not say to which place it belongs.
_STREAMED_PART = re.compile(r"S:[0-9a-f]+")
_SHOWN_BY_A_CLICK = re.compile(
    r"(?<![a-z])(?:(?:my)?slides?|tab-?(?:pane|panel|content)|carousel-item|(?:show|read|load|see)?-?more"
    r"|collapse|accordion)(?![a-z])"
)
# A page's language is known only once its text is read.
_REVEALS = pattern(r"\W*{button.reveals}\b", ALL_LANGUAGES)
_POPUP_ROLES = ("menu", "listbox", "dialog", "alertdialog", "tooltip", "alert", "search")
_LONGEST_TOGGLE = 250
_is_toggle = etree.XPath(
    f"string-length(normalize-space()) < {_LONGEST_TOGGLE} and normalize-space() and descendant-or-self::*["
    "(@aria-expanded or @aria-controls or @data-toggle or @data-bs-toggle or"
    " ((self::button or @onclick or @role = 'button') and (parent::h2 or parent::h3 or parent::h4"
    " or descendant-or-self::*[self::h2 or self::h3 or self::h4]))) and not(@aria-haspopup)]"
)
_holds_text = etree.XPath("not(.//input) and boolean(.//text()[normalize-space()][not(ancestor::a)])")


def is_unfolded(element: Element, names: str, is_block: bool) -> bool:
    """Whether a hidden element is a slide, a tab, a closed panel, or the rest of a list or a text.

    `names` are its class, id and role, joined by spaces.
    """
    if element.get("hidden") == "until-found" or _STREAMED_PART.fullmatch(element.get("id", "")):
        return True
    return is_block and bool(
        _SHOWN_BY_A_CLICK.search(names.lower()) or _has_button(element) or _is_panel(element)
    )


def _has_button(element: Element) -> bool:
    """Whether a "Show more" button stands beside it, or beside the list or table that it is an item of."""
    holder = next(element.iterancestors("ol", "ul", "table"), None) if element.tag in ("li", "tr") else None
    beside = (element.getprevious(), element.getnext()) if holder is None else (holder.getnext(),)
    return any(
        each is not None and each.tag == "button" and _REVEALS.match(each.text or "") for each in beside
    )


def _is_panel(element: Element) -> bool:
    """Whether it is an accordion's text, under the heading or button that opens it."""
    toggle = element.getprevious()
    if toggle is None or element.get("role") in _POPUP_ROLES or element.tag in ("nav", "form"):
        return False
    return bool(_is_toggle(toggle) and _holds_text(element))
