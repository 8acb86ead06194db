"""Each item's description: its prose, without what other fields hold."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from topkcrawler.content.attributes.labels import Pair
from topkcrawler.content.prices.amounts import is_price_line
from topkcrawler.content.sections.section import Section
from topkcrawler.content.trims import in_link
from topkcrawler.content.vocabulary import CALL_TO_ACTION, DESCRIPTION_LABEL, PROS_OR_CONS
from topkcrawler.knowledge.wordlists import Language, local_pattern
from topkcrawler.page.lines import Line

SHORTEST_PARAGRAPH = 120
_LONGEST_QUOTED = 2000
_LONGEST_ASIDE = 160
_POINTER = local_pattern(r"\W{0,3}{article.pointers}")
_CREDIT = local_pattern(r"{article.credit_endings}[.)]{0,2}$")
_AGENCY = re.compile(
    r"(?:Getty(?: Images)?|Shutterstock(?:\.com)?|iStock(?:photo)?|Alamy(?: Stock Photo)?|Unsplash|Pexels"
    r"|Pixabay|Flickr|Wikimedia(?: Commons)?|WireImage|Adobe Stock|Dreamstime|CC[ -]BY[\w .-]{0,10}"
    r"|[/(] ?(?:AP|AFP|EPA|Reuters)(?: Photo)?(?:/[^/]{3,30})?)\)?$"
)


def find_descriptions(
    sections: Sequence[Section], openings: Sequence[str], pairs: Sequence[Sequence[Pair]]
) -> list[str | None]:
    """One paragraph a line. An opening is the prose that shares a block with the item's name."""
    counts = Counter(text for section in sections for text in {line.text for line in section.body})
    # What the page says under most items, as it does a shop's terms, describes none.
    most = max(2, len(sections) / 2)
    descriptions = []
    for section, opening, own_pairs in zip(sections, openings, pairs, strict=True):
        lines = [line for line in section.body if counts[line.text] <= most and _is_prose(line)]
        descriptions.append("\n".join(_paragraphs(opening, lines, own_pairs, section.language)) or None)
    return descriptions


def _paragraphs(opening: str, lines: Sequence[Line], pairs: Sequence[Pair], language: Language) -> list[str]:
    """A labelled paragraph is an attribute, but it is prose as well if it is long or there is no other."""
    pair_of = {line: pair for pair in pairs for line in pair.lines}
    has_own = bool(opening) or any(line not in pair_of and line.is_sentence for line in lines)
    has_own = has_own or any(DESCRIPTION_LABEL[language].fullmatch(pair.label) for pair in pairs)
    paragraphs, is_verdict = [opening] if opening else [], PROS_OR_CONS[language].fullmatch
    for line in lines:
        if (pair := pair_of.get(line)) is None:
            paragraphs.append(line.text)
        elif DESCRIPTION_LABEL[language].fullmatch(pair.label):
            paragraphs.append(pair.value if len(pair.lines) == 1 else line.text)
        elif line.is_sentence and line.block.list_item is None and not is_verdict(pair.label):
            is_long = len(line.text) > (2 * SHORTEST_PARAGRAPH if has_own else SHORTEST_PARAGRAPH / 2)
            paragraphs += [line.text] * is_long
    # A last line with a colon announces what is no prose, such as a table or a video.
    last = paragraphs[-1] if len(paragraphs) > 1 else ""
    if last.endswith(":") and last[0].isalnum() and not last[0].islower() and len(last) < SHORTEST_PARAGRAPH:
        paragraphs.pop()
    return [text for before, text in pairwise(["", *paragraphs]) if not _is_pull_quote(text, before)]


def _is_pull_quote(text: str, before: str) -> bool:
    """Whether a paragraph only repeats a part of the one before it."""
    return SHORTEST_PARAGRAPH / 2 < len(text) <= len(before) < _LONGEST_QUOTED and text.strip('“”"') in before


def _is_a_credit(line: Line) -> bool:
    """Whether it is a caption that no markup sets off, but which ends in its picture's source."""
    return bool(_AGENCY.search(line.text[-50:]) or _CREDIT[line.language].search(line.text))


def _is_prose(line: Line) -> bool:
    text, block, language = line.text, line.block, line.language
    if block.level:
        return False
    if len(text) >= _LONGEST_ASIDE:
        return True
    has_link = any(map(in_link, line.runs))
    if (has_link and _POINTER[language].match(text)) or (block.list_item is None and _is_a_credit(line)):
        return False
    if len(text) > SHORTEST_PARAGRAPH:
        return True
    if is_price_line(text, language) or sum(map(str.isalpha, text[:30])) < 3:
        return False
    if line.is_sentence:
        return not (has_link and line.is_link and CALL_TO_ACTION[language].match(text))
    if has_link and (line.is_link or CALL_TO_ACTION[language].match(text)):
        return False
    is_text = block.list_item is not None or block.tag in ("p", "dd", "li")
    return text.count(" ") > 3 or (is_text and not line.is_bold and not text.endswith(":"))
