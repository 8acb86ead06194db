"""A shallow parse of a title: each word's role, and the noun phrase after an anchor."""

from topkcrawler.titles.anchors import Anchor, is_superlative
from topkcrawler.titles.tokens import ARTICLES, PREPOSITIONS, PRONOUNS, Token, clause_around

BOUNDARY = "|"
PLURAL = "PL"

_CLOSED_ROLES = {
    **dict.fromkeys(PRONOUNS, "PRO"),
    **dict.fromkeys(PREPOSITIONS, "IN"),
    **dict.fromkeys(ARTICLES, "DT"),
    **dict.fromkeys(("and", "or", "&"), "CC"),
    **dict.fromkeys(("is", "are", "was", "were", "has", "have", "had"), "BE"),
    **{word: word for word in ("of", "to", "top", "most", ",", "'s")},
}
_NOUN_ROLES = frozenset({PLURAL, "n", "N", "?"})
_ROLES_PAST_A_PHRASE = frozenset({"IN", "of", "to", "PRO", "MD", "BE"})
# "6 types of pipes" lists pipes.
_KINDS = frozenset({"type", "kind", "sort", "variety"})


def role(token: Token) -> str:
    """A coarse part of speech, in which the little words that shape a title stand for themselves."""
    word = token.word
    if token.clause < 0:
        return BOUNDARY
    if token.lower in _CLOSED_ROLES:
        return "N" if token.text in ("IT", "WHO") else _CLOSED_ROLES[token.lower]
    if is_superlative(token):
        return "SUP"
    if word.is_plural:
        return PLURAL
    if word.tag in ("VBD", "VBN") and word.classes[:1] != "n":
        return "ED"
    return word.tag if word.tag in ("VBG", "MD", "CD", "SYM") else word.classes[:1] or "?"


def noun_phrase(tokens: list[Token], roles: list[str], anchor: Anchor) -> range:
    """The words that the anchor counts or ranks, up to their head noun. Empty where none follow it."""
    start = anchor.stop
    if start + 1 < len(tokens) and roles[start - 2] == "top" and tokens[start].text == ":":
        start += 1  # "Top 10: Cloud trends"
    if start == len(tokens) or roles[start] == BOUNDARY:
        return range(start, start)
    stop = clause_around(tokens, start).stop
    start += roles[start] == "of"
    head = start - 1
    for at in range(start, stop):
        after_plural = head >= start and roles[head] == PLURAL
        if _joins(tokens, roles, at, stop):
            continue
        if at > start and roles[at] in _ROLES_PAST_A_PHRASE:
            break
        if after_plural and roles[at] not in (PLURAL, "'s") and not _joins(tokens, roles, head + 1, stop):
            break
        if roles[at] in _NOUN_ROLES:
            head = at
    return range(start, head + 1)


def _joins(tokens: list[Token], roles: list[str], at: int, stop: int) -> bool:
    """Whether a preposition lies inside a phrase: "types of pipes", "text to speech tools"."""
    if roles[at] == "of":
        return tokens[at - 1].word.lemma in _KINDS
    return roles[at] == "to" and roles[at - 1] == "n" and at + 2 < stop and roles[at + 1] == "n"
