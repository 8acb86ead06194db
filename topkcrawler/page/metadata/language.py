"""The language of a page, told by its commonest small words."""

import re
from collections.abc import Sequence
from functools import cache

from topkcrawler.knowledge.wordlists import languages, word_set
from topkcrawler.page.blocks import Block
from topkcrawler.page.metadata.structured import StructuredData
from topkcrawler.page.tree import Element
from topkcrawler.page.zones import Zone

_WORD = re.compile(r"[^\W\d_]+")
_CODE = re.compile(r"\s*([a-z]{2})(?![a-z])")
_MARGINS = sum(Zone.MARGINS)
_SHORTEST_PROSE = 60
_SAMPLED_LINES = 10
_SAMPLED_LENGTH = 150
# Function words are over a third of prose. A related language's make up less than a tenth of it.
_SURE_SHARE = 0.18
_POSSIBLE_SHARE = 0.08
_FEWEST_WORDS_OF_PROSE = 40


def language_tags(root: Element, data: StructuredData) -> list[str]:
    """The tags that a page gives itself, such as "en-AU"."""
    tags = [root.get("lang"), root.get("xml:lang"), *data.meta("og:locale", "content-language")]
    return [tag.strip() for tag in tags if tag and tag.strip()]


def sample_text(blocks: Sequence[Block]) -> str:
    """The starts of paragraphs from all over a page, since menus and notices may be in another language."""
    long = [block for block in blocks if len(block.text) > _SHORTEST_PROSE]
    prose = [block for block in long if not block.zones & _MARGINS] or long
    sampled = prose[:: max(len(prose) // _SAMPLED_LINES, 1)][:_SAMPLED_LINES]
    return " ".join([block.text[:_SAMPLED_LENGTH].rpartition(" ")[0] for block in sampled])


def detect_language(text: str, declared: str | None = None) -> str | None:
    """The ISO 639-1 code of a text, or None if it cannot be told.

    Only languages with a file in knowledge/languages/ are known by their words. `declared` is a tag such as
    "pt-BR" from `<html lang>`, and is believed unless the words speak against it.
    """
    match = _CODE.match((declared or "").lower())
    stated = match[1] if match else None
    terms = _WORD.findall(text.lower())
    users = _languages_by_word()
    found: dict[str, list[str]] = {code: [] for code in languages()}
    weights = dict.fromkeys(found, 0.0)
    for term in terms:
        for code in users.get(term, ()):
            found[code].append(term)
            weights[code] += 1 / len(users[term])  # A word that several languages share says less of each.
    best = max(found, key=lambda code: (weights[code], code == stated))
    share = len(found[best]) / max(len(terms), 1)
    if share >= _SURE_SHARE and len(set(found[best])) > 1:
        return best
    if stated is not None and stated not in found:
        return stated
    if len(terms) >= _FEWEST_WORDS_OF_PROSE:
        return best if best == stated and share >= _POSSIBLE_SHARE else None
    return best if found[best] else stated


@cache
def _languages_by_word() -> dict[str, list[str]]:
    users: dict[str, list[str]] = {}
    for code in languages():
        for word in word_set("grammar.function_words", code):
            users.setdefault(word, []).append(code)
    return users
