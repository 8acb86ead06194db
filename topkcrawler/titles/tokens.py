"""Cuts a title into tokens, clauses and segments."""

import re
import unicodedata
from typing import NamedTuple

from topkcrawler.knowledge.lexicon import Word, look_up
from topkcrawler.knowledge.wordlists import BASE_LANGUAGE, word_set
from topkcrawler.titles.glossary import Glossary

LONGEST_TITLE = 300
"""Characters past this are not read."""

PREPOSITIONS = word_set("title.preposition_words", BASE_LANGUAGE)
PRONOUNS = word_set("title.pronoun_words", BASE_LANGUAGE)
ARTICLES = word_set("title.article_words", BASE_LANGUAGE)

_TOKEN = re.compile(
    r"""(?:[a-z]\.){2,}(?!\w)                          # U.S.
    | (?<!\w)top(?=-?\d)                               # Top10, Top-10
    | (?<=\w)['’](?:s|ll|re|ve|d|m)(?!\w)
    | (?:[$£€₹\#]|['’](?=\d\d))?\w+
      (?: (?: [-‑&/] | \.(?=\w) | (?<=\d)[,:–](?=\d) | ['’](?!(?:s|ll|re|ve|d|m)(?!\w)) ) \w+ )*
      (?:\+{1,2}|%)?
    | (?<!top)-+ | :: | [^\s-]""",
    re.IGNORECASE | re.VERBOSE,
)
_SEGMENT_MARKS = frozenset(
    {"|", "-", "--", "–", "—", "::", "·", "•", "»", "«", "›", ">", "~", "｜", "⋆", "/"}
)
_CLAUSE_MARKS = frozenset(":;?!¿¡.()[]…")
_ABBREVIATIONS = frozenset({"no", "vs", "st", "mr", "mrs", "dr", "mt", "ft", "pt", "vol", "ep", "jr"})


class Token(NamedTuple):
    text: str
    lower: str
    """The text in lower case, or its English gloss."""
    word: Word
    start: int
    end: int
    segment: int
    """Segments stand between bars and dashes: the topic in one, the site's name in another."""
    clause: int
    """Clauses also end at colons, brackets and the ends of sentences. A mark between two has -1."""
    is_glossed: bool = False


def tokenise(title: str, glossary: Glossary | None = None) -> list[Token]:
    tokens = []
    segment = clause = 0
    previous = ""
    spans = (match.span() for match in _TOKEN.finditer(title, 0, LONGEST_TITLE))
    for start, end in glossary.regrouped(title, spans) if glossary else spans:
        text = title[start:end]
        if (text == "." and previous in _ABBREVIATIONS) or (len(text) == 1 and _is_ornament(text)):
            continue
        gloss = glossary.gloss(text) if glossary else None
        lower = gloss or text.lower().replace("’", "'")
        ends_segment = text in _SEGMENT_MARKS
        is_mark = ends_segment or text in _CLAUSE_MARKS
        segment += ends_segment
        clause += is_mark
        if glossary and not gloss:
            word = glossary.guess(text)
        else:
            word = look_up(lower.partition(" ")[0]) if "-" not in lower or ends_segment else _compound(lower)
        tokens.append(Token(text, lower, word, start, end, segment, -1 if is_mark else clause, bool(gloss)))
        previous = lower
    return tokens


def in_english(tokens: list[Token]) -> tuple[str, list[Token]]:
    """The title word for word in English, and its tokens with their places in that text."""
    text, moved = "", []
    for token in tokens:
        moved.append(token._replace(start=len(text), end=len(text) + len(token.lower)))
        text += f"{token.lower} "
    return text, moved


def _is_ornament(char: str) -> bool:
    """Emoji, their modifiers and broken halves, trade mark signs and stars."""
    return char == "*" or (
        char > "\x7f" and unicodedata.category(char) in ("So", "Sk", "Mn", "Me", "Cf", "Cs")
    )


def _compound(lower: str) -> Word:
    """A hyphenated word is a plural if its last part is ("line-ups"), and otherwise mostly a modifier."""
    last = look_up(lower.rpartition("-")[2])
    return last if last.is_plural else Word("CD" if lower[0].isdigit() else "JJ", lower, "-", last.concept)


def clause_around(tokens: list[Token], at: int) -> range:
    start, stop = at, at + 1
    while start and tokens[start - 1].clause == tokens[at].clause:
        start -= 1
    while stop < len(tokens) and tokens[stop].clause == tokens[at].clause:
        stop += 1
    return range(start, stop)


def tokens_within(tokens: list[Token], start: int, end: int) -> range:
    """The tokens that overlap these characters."""
    inside = [at for at, token in enumerate(tokens) if token.start < end and token.end > start]
    return range(inside[0], inside[-1] + 1) if inside else range(0)


def text_of(title: str, tokens: list[Token], span: range) -> str:
    return title[tokens[span[0]].start : tokens[span[-1]].end]
