"""A page's titles, read from its bytes without building a tree."""

import html
import re
from typing import NamedTuple

from topkcrawler.page.text import visible_text


class PageTitles(NamedTuple):
    """The three places where a page states its title. A missing one is empty."""

    title: str = ""
    og_title: str = ""
    h1: str = ""


def sniff_titles(utf8: bytes) -> PageTitles:
    def first(pattern: bytes) -> str:
        match = re.search(pattern, utf8, re.I | re.S)
        return visible_text(html.unescape(re.sub("<[^>]*>", " ", match[1].decode()))) if match else ""

    return PageTitles(
        first(rb"<title[^>]*>(.*?)</title"),
        first(rb'og:title"\s+content="([^"]*)'),
        first(rb"<h1[^>]*>(.*?)</h1"),
    )
