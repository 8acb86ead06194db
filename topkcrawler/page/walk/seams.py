"""Where only CSS sets two pieces of text apart, with no space or line break in the markup."""

from lxml import etree

from topkcrawler.page.css.looks import Flow
from topkcrawler.page.tree import Element
from topkcrawler.page.walk.elements import INLINE_TAGS

# A row that holds no more is one value in parts, such as a price and its period.
_LONGEST_VALUE = 24
_is_a_value = etree.XPath(f"string-length(normalize-space()) <= {_LONGEST_VALUE}")


def flow_within(element: Element, flow: Flow, is_block: bool) -> Flow:
    """How a flex or grid container's inline children read: as lines (COLUMN) or as parts of one (ROW)."""
    children = [child for child in element if child.tag in INLINE_TAGS and (child.text or len(child))]
    if not children:
        return Flow.TEXT
    has_own_text = (element.text or "").strip() or any((child.tail or "").strip() for child in element)
    if len(children) == 1 and not has_own_text:
        return Flow.TEXT
    if flow is Flow.ROW and is_block and not has_own_text:
        is_label = first_text(children[0]).rstrip().endswith(":")
        return Flow.ROW if is_label or _is_a_value(element) else Flow.COLUMN
    return flow if is_block else Flow.ROW


def needs_a_gap(before: str, after: str) -> bool:
    """Whether boxes side by side are two words, and not the parts of one such as "$", "45" and ".99"."""
    if not after or before[-1] in "$£€¥₹#(/" or after[0] in ".,:;%)/":
        return False
    return not (before[-1] in ".," and before[-2:-1].isdecimal() and after[0].isdecimal())


def opens_a_box(element: Element, before: str) -> bool:
    """Whether an inline element that touches the one before it must be set off by a linked sheet.

    Nobody writes "Harrow LaneDrama" in two elements of different classes to have it read as one word.
    """
    previous = element.getprevious()
    if previous is None or previous.tail or previous.get("class") in (None, element.get("class")):
        return False
    return (
        len(before) > 2
        and (before[-1].isalnum() or before[-1] in ".!?)")
        and first_text(element)[:1].isupper()
    )


def first_text(element: Element) -> str:
    return element.text or next(element.itertext(), "")
