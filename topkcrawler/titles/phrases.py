"""A shallow parse of a title: each word's role, and the noun phrase after an anchor."""

from topkcrawler.titles.anchors import RIVAL_WORDS, Anchor, is_ranking_word, is_superlative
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
_NO_NAME_ROLES = _ROLES_PAST_A_PHRASE | {"DT", "CC", ",", BOUNDARY}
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
    if (
        anchor.k is None
        and not is_ranking_word(tokens[anchor.start])
        and (before := _selected(tokens, roles, anchor.start))
    ):
        return before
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
        if _is_inside_phrase(tokens, roles, at, stop):
            continue
        if at > start and roles[at] in _ROLES_PAST_A_PHRASE:
            break
        if (
            after_plural
            and roles[at] not in (PLURAL, "'s")
            and not _is_inside_phrase(tokens, roles, head + 1, stop)
        ):
            break
        if roles[at] in _NOUN_ROLES:
            head = at
    return range(start, head + 1)


def complement(roles: list[str], phrase: range) -> range:
    """What qualifies a noun that stands first: "machines à café", "agencias de diseño web"."""
    stop = phrase.stop
    for at in range(phrase.stop, len(roles)) if phrase else ():
        if roles[at] in _NOUN_ROLES:
            stop = at + 1
        elif roles[at] not in ("of", "to"):
            break
    return range(phrase.stop, stop)


def without_qualifier(tokens: list[Token], roles: list[str], phrase: range, noun_first: bool) -> range:
    """The phrase up to what narrows it: "shakes" of "shakes for weight loss". An infinitive stays."""
    for at in phrase[1:]:
        is_complement = roles[at] == "to" or (roles[at] == "of" and noun_first)
        if roles[at] in _ROLES_PAST_A_PHRASE and not (
            is_complement or _is_inside_phrase(tokens, roles, at, phrase.stop)
        ):
            return range(phrase.start, at)
    return phrase


def _selected(tokens: list[Token], roles: list[str], at: int) -> range:
    """What a selection is of mostly comes first: "gift ideas", "albums of the year", "kettles we love"."""
    first = clause_around(tokens, at).start
    head = next((place for place in range(at, max(at - 4, first - 1), -1) if roles[place] == PLURAL), None)
    if head is None:
        return range(0)
    start = head
    while start > first and roles[start - 1] in _NOUN_ROLES and tokens[start - 1].word.tag != "CD":
        start -= 1
    return range(start, head + 1)


def with_rival(tokens: list[Token], roles: list[str], concept: range, criterion: range | None) -> range:
    """A concept such as "alternatives", with what they are alternatives to, before it or after."""
    head = next(
        (at for at in (*concept, concept.stop) if at < len(tokens) and tokens[at].lower in RIVAL_WORDS), None
    )
    if head is None:
        return concept
    clause, start, stop = clause_around(tokens, head), concept.start, max(concept.stop, head + 1)

    def is_name(at: int) -> bool:
        word = tokens[at]
        is_plain = roles[at] in _NO_NAME_ROLES or word.word.tag in ("CD", "SYM") or is_ranking_word(word)
        return at in clause and not is_plain and at not in (criterion or ())

    if start == head:
        while start and is_name(start - 1):
            start -= 1
    # In "Jira alternatives for teams", the rival has been named already.
    joiners = ("to", "of", "for") if start == head else ("to",)
    if (
        head + 2 in clause
        and tokens[head + 1].lower in joiners
        and is_name(head + 2)
        and roles[head + 2] != "v"
    ):
        stop = head + 2
        while stop in clause and is_name(stop):
            stop += 1
    return range(start, stop)


def _is_inside_phrase(tokens: list[Token], roles: list[str], at: int, stop: int) -> bool:
    """Whether a preposition lies inside a phrase: "types of pipes", "text to speech tools"."""
    if roles[at] == "of":
        return tokens[at - 1].word.lemma in _KINDS
    return roles[at] == "to" and roles[at - 1] == "n" and at + 2 < stop and roles[at + 1] == "n"
