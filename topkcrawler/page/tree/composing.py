"""The tree that a browser shows, where that is not the tree which the markup spells out.

Shadow roots are drawn in their hosts, streamed parts are moved to their places, and text that Cloudflare has
masked as an e-mail address is restored. A browser does the last two by running the page's scripts.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from lxml import etree

Element = etree._Element

SHADOW_ROOT = "shadow-root"
"""The tag of a shadow root in the composed tree."""

# The standard attribute, its forerunner, and the one that Chromium writes in MHTML.
_SHADOW_MODES = ("shadowrootmode", "shadowroot", "shadowmode")
_GONE = "topk-gone"
_UNWRAPPED = "topk-unwrapped"
# React puts comments round a part that it may stream, and the parser drops comments.
_BOUNDARY = re.compile(rb"<!--(?:\$[?!~]?|(/)\$)-->")
_OPENS, _CLOSES = "topk-opens", "topk-closes"
_STREAMED_ID = re.compile(r"(.*)S:([0-9a-f]+)")
_MOVES = re.compile(r"replaceWith|replaceChild|appendChild|\.append\(|insertBefore|innerHTML|outerHTML")
_QUOTED_ID = re.compile(r"""["'`]#?([A-Za-z][\w:.-]{0,80})["'`]""")
_LONGEST_MOVING_SCRIPT = 2000
_LONGEST_PLACEHOLDER = 40
_hidden_parts = etree.XPath("body/*[@hidden or self::template]")
_masked = etree.XPath("//*[@data-cfemail]")


def with_boundaries(markup: bytes) -> bytes:
    """The markup with elements in place of the comments that `compose` needs."""
    if b"<!--$?-->" not in markup:
        return markup
    opens, closes = (f"<{tag}></{tag}>".encode() for tag in (_OPENS, _CLOSES))
    return _BOUNDARY.sub(lambda comment: closes if comment[1] else opens, markup)


def compose(root: Element, markup: bytes) -> None:
    """Changes the tree in place. `markup` is what it was parsed from."""
    templates = list(root.iter("template"))
    changed = _place_streamed_parts(root)
    for template in templates:
        if any(template.get(name) in ("open", "closed") for name in _SHADOW_MODES):
            changed |= _attach(template)
    if b"data-cfemail" in markup:
        changed = True
        for element in _masked(root):
            _unmask(element)
    if changed or (templates and _OPENS.encode() in markup):
        etree.strip_elements(root, _GONE, with_tail=False)
        etree.strip_tags(root, _UNWRAPPED, _OPENS, _CLOSES)


def _place_streamed_parts(root: Element) -> bool:
    by_id: dict[str, Element] | None = None
    changed = False
    for part in _streamed_parts(root):
        if names := _places_named_for(part):
            by_id = by_id or {element.get("id"): element for element in root.xpath("//*[@id]")}
            places = [by_id[name] for name in names if name in by_id and _is_placeholder(by_id[name], part)]
            if len(places) == 1:
                _fill(places[0], part)
                changed = True
    return changed


def _streamed_parts(root: Element) -> Iterator[Element]:
    for holder in _hidden_parts(root):
        # A part of a table is streamed inside a hidden table.
        within = holder.iter() if holder.tag == "table" else (holder,)
        if (part := next((each for each in within if each.get("id")), None)) is not None and len(part):
            yield part


def _places_named_for(part: Element) -> set[str]:
    """The ids that may mark a part's place: React's own, or those in the script that follows the part."""
    name = part.get("id", "")
    if react := _STREAMED_ID.fullmatch(name):
        return {f"{react[1]}{kind}:{react[2]}" for kind in "BP"}
    script = ""
    for sibling in part.itersiblings():
        if sibling.tag != "script" or len(script) > _LONGEST_MOVING_SCRIPT:
            break
        script += (sibling.text or "")[:_LONGEST_MOVING_SCRIPT]
    names = set(_QUOTED_ID.findall(script))
    is_a_call = len(names) == 2 and script.count("(") == 1
    return names - {name} if name in names and (is_a_call or _MOVES.search(script)) else set()


def _is_placeholder(element: Element, part: Element) -> bool:
    if element.tag in ("a", "button", "input", "body", _GONE, _UNWRAPPED) or part in element.iterancestors():
        return False
    texts = list(islice(element.itertext(), _LONGEST_PLACEHOLDER))
    return max(len(texts), sum(len(text.strip()) for text in texts)) < _LONGEST_PLACEHOLDER


def _fill(place: Element, part: Element) -> None:
    if place.tag == "template":
        for element in _fallback(place):
            element.tag, element.tail = _GONE, None
    _empty(place)
    place.tag = _UNWRAPPED if place.tag == "template" or place.tag == part[0].tag else place.tag
    place.text = part.text
    place.extend(part)
    part.tag = _GONE


def _fallback(place: Element) -> list[Element]:
    """What React shows after a boundary's template until the part has come."""
    opening = place.getprevious()
    if opening is None or opening.tag != _OPENS:
        return []
    found: list[Element] = []
    depth = 1
    for sibling in place.itersiblings():
        depth += (sibling.tag == _OPENS) - (sibling.tag == _CLOSES)
        if not depth:
            place.tail = None
            return found
        found.append(sibling)
    return []


def _empty(element: Element) -> None:
    element.text = None
    del element[:]


def _attach(template: Element) -> bool:
    """Draws a shadow root in its host, with each of the host's own children in the slot that it names."""
    host = template.getparent()
    if host is None or host.tag in ("html", "head", "body") or host.find(SHADOW_ROOT) is not None:
        return False
    children = [child for child in host if child is not template]
    assigned: dict[str, list[Element | str]] = {"": [host.text or ""]}
    for child in host:
        if child is not template:
            assigned.setdefault(child.get("slot", ""), []).append(child)
        assigned[""].append(child.tail or "")
        child.tail = None
    host.text = None
    for child in children:
        host.remove(child)
    for slot in _own_slots(template):
        nodes = assigned.pop(slot.get("name", ""), [])
        if any(not isinstance(node, str) or node.strip() for node in nodes):
            _empty(slot)
            _append(slot, nodes)
    template.tag = SHADOW_ROOT
    return True


def _own_slots(template: Element) -> list[Element]:
    return [slot for slot in template.iter("slot") if next(slot.iterancestors("template")) is template]


def _append(parent: Element, nodes: Iterable[Element | str]) -> None:
    last = None
    for node in nodes:
        if not isinstance(node, str):
            parent.append(last := node)
        elif last is None:
            parent.text = (parent.text or "") + node
        else:
            last.tail = (last.tail or "") + node


def _unmask(element: Element) -> None:
    """The attribute's first byte is a key, and each other is a byte of the text XOR the key."""
    try:
        key, *masked = bytes.fromhex(element.get("data-cfemail", ""))
        text = bytes(byte ^ key for byte in masked).decode()
    except ValueError:
        return
    if text.isprintable():
        _empty(element)
        element.tag, element.text = _UNWRAPPED, text
