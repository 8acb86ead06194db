"""The markup that carries font sizes between a page's tree and the browser."""

import copy
import re
from collections.abc import Callable

from lxml import etree

from topkcrawler.page.addresses import absolute_url
from topkcrawler.page.blocks import FontSizes
from topkcrawler.page.document import Page
from topkcrawler.page.tree import Element

_PLACE = "data-topk-place"
_SIZE = "data-topk-size"
_RENDERED = "data-topk-rendered"
UNFINISHED = "data-topk-unfinished"
_LARGEST_SIZE = 200.0
_SETS_SIZES = re.compile(r"font(?:-size)?\s*:|@import", re.IGNORECASE)

READ_SIZES = f"""() => {{
    const sizes = [];
    for (const element of document.querySelectorAll("[{_PLACE}]"))
        sizes[element.getAttribute("{_PLACE}")] = parseFloat(getComputedStyle(element).fontSize);
    document.documentElement.replaceChildren();
    return sizes.join();
}}"""

# The sizes travel in the markup, so that a rendered page can pass through the crawl like any other response.
# Open shadow roots are written as declared ones, which the page's tree composes.
READ_PAGE = f"""() => {{
    const page = document.documentElement, roots = [page], sizes = new Map();
    for (const root of roots) {{
        const nodes = document.createTreeWalker(root, NodeFilter.SHOW_TEXT | NodeFilter.SHOW_ELEMENT);
        while (nodes.nextNode()) {{
            const {{nodeType, parentElement: parent, shadowRoot}} = nodes.currentNode;
            if (shadowRoot) roots.push(shadowRoot);
            if (nodeType === Node.TEXT_NODE && parent && !sizes.has(parent))
                sizes.set(parent, parseFloat(getComputedStyle(parent).fontSize));
        }}
    }}
    sizes.forEach((size, element) => element.setAttribute("{_SIZE}", size));
    page.setAttribute("{_RENDERED}", "");
    if (roots.length === 1 || !page.getHTML) return page.outerHTML;
    const start = page.cloneNode().outerHTML.slice(0, -"</html>".length);
    return `${{start}}${{page.getHTML({{shadowRoots: roots.slice(1)}})}}</html>`;
}}"""


def has_styles(page: Page, reaches: Callable[[str], bool]) -> bool:
    """Whether a browser could learn more of the page's font sizes than the markup tells."""
    if any(_SETS_SIZES.search(style.text or "") for style in page.root.iter("style")):
        return True
    links = (link for link in page.root.iter("link") if _is_stylesheet(link))
    base_url = page.base_at(page.url)
    return any(reaches(absolute_url(link.get("href", ""), base_url) or "") for link in links)


def _is_stylesheet(link: Element) -> bool:
    return "stylesheet" in link.get("rel", "").lower() or link.get("as") == "style"


def text_elements(page: Page) -> list[Element]:
    """The elements whose font size matters."""
    return list(dict.fromkeys(run.element for block in page.blocks for run in block.runs))


def with_element_ids(page: Page, elements: list[Element]) -> bytes:
    """The page without its scripts, and with each of these elements marked with its place among them."""
    places = {element: place for place, element in enumerate(elements)}
    root = copy.deepcopy(page.root)
    for original, twin in zip(page.root.iter(), root.iter(), strict=True):
        if original in places:
            twin.set(_PLACE, str(places[original]))
    for link in root.iter("link"):
        # Sites defer a stylesheet by having a script switch it on.
        if _is_stylesheet(link) and link.get("onload"):
            link.set("rel", "stylesheet")
            link.set("media", "all")
    etree.strip_elements(root, "script", "meta", "iframe", "svg", with_tail=False)
    return etree.tostring(root, method="html", encoding="utf-8", doctype="<!DOCTYPE html>")


def sizes_from(answer: str, elements: list[Element]) -> FontSizes:
    """What READ_SIZES answered, by element."""
    sizes = zip(elements, map(_pixels, answer.split(",")), strict=False)
    return {element: size for element, size in sizes if size is not None}


def is_rendered(page: Page) -> bool:
    """Whether the page is one that READ_PAGE wrote."""
    return page.root.get(_RENDERED) is not None


def is_unfinished(page: Page) -> bool:
    """Whether a rendered page's list was short of k after the last press, with a button left."""
    return page.root.get(UNFINISHED) is not None


def embedded_font_sizes(page: Page) -> FontSizes:
    """The font sizes that a rendered page holds."""
    sizes = ((element, _pixels(element.get(_SIZE, ""))) for element in text_elements(page))
    return {element: size for element, size in sizes if size is not None}


def _pixels(text: str) -> float | None:
    try:
        size = float(text)
    except ValueError:
        return None
    return min(size, _LARGEST_SIZE) if size >= 0 else None
