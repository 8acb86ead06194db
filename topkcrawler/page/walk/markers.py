"""The numbers that a browser draws before the items of a list."""

from topkcrawler.page.css.cascade import Sheet
from topkcrawler.page.css.looks import Look
from topkcrawler.page.tree import Element
from topkcrawler.page.walk.elements import integer, kind_of

LIST_TAGS = frozenset({"ol", "ul", "menu"})
_NUMBER_TYPES = ("1", "a", "A", "i", "I")


class Markers:
    """HTML's own numbering of one list."""

    __slots__ = ("_next", "_step")

    def __init__(self, element: Element, sheet: Sheet) -> None:
        self._step = 1 if element.get("reversed") is None else -1
        start = integer(element.get("start"))
        self._next = start if start is not None else 1 if self._step > 0 else _shown_items(element, sheet)

    def count(self, item: Element) -> int:
        value = integer(item.get("value"))
        number = self._next if value is None else value
        self._next = number + self._step
        return number


def markers_of(element: Element, look: Look | None, sheet: Sheet) -> Markers | None:
    """None for a list that shows no numbers."""
    if look is None or look.numbered is None:
        numbered = element.tag == "ol" or element.get("type") in _NUMBER_TYPES
    else:
        numbered = look.numbered or (element.tag == "ol" and (sheet.draws_numbers or not sheet.is_whole))
    return Markers(element, sheet) if numbered else None


def _shown_items(element: Element, sheet: Sheet) -> int:
    count, pending = 0, list(element)
    while pending:
        child = pending.pop()
        if child.tag not in LIST_TAGS and kind_of(child, sheet):
            if child.tag == "li":
                count += 1
            else:
                pending += child
    return count
