"""The places that a title names, and the paper's two rules for which of them the list is about."""

from typing import NamedTuple

from topkcrawler.knowledge.places import Place, Places
from topkcrawler.knowledge.tables import name_key
from topkcrawler.titles.tokens import Token

PLACE_PREPOSITIONS = frozenset(
    {
        "in",
        "at",
        "of",
        "near",
        "around",
        "across",
        "from",
        "on",
        "for",
        "to",
        "throughout",
        "within",
        "outside",
    }
    | {"between", "over", "visit", "visiting"}
)
_PARTS_BEFORE = frozenset(
    {"north", "south", "east", "west", "northern", "southern", "eastern", "western", "central"}
    | {"northeast", "northwest", "southeast", "southwest", "downtown", "upstate", "greater", "metro"}
)
_PARTS_AFTER = frozenset({"area", "state", "county", "city", "region", "province"})
# After one of these, a place is part of the name of something else.
_INSTITUTIONS = frozenset(
    {"times", "post", "journal", "tribune", "herald", "magazine", "news", "today", "university", "airlines"}
)
# The only places that are written in lower case.
_EVERYWHERE = frozenset({"world", "earth", "globe"})


class Mention(NamedTuple):
    span: range
    place: Place
    doubtful: bool
    """Whether the name is also an ordinary word, as Reading and Mobile are."""

    @property
    def country(self) -> str | None:
        return next(iter(self.place.countries), None)


def find_places(tokens: list[Token], places: Places) -> list[Mention]:
    """Each name with what qualifies it: "the UK", "Southern California", "Paris, Texas"."""
    mentions: list[Mention] = []
    has_capitals = any(not token.text.islower() for token in tokens[1:] if token.text.isalpha())
    at = 0
    while at < len(tokens):
        mention = _name_at(tokens, at, places, has_capitals)
        if mention is None:
            at += 1
            continue
        start, at = mention.span.start, mention.span.stop
        after = at + (_word(tokens, at) == ",")
        wider = _name_at(tokens, after, places, has_capitals)
        if wider and (shared := _shared_countries(tokens, mention, wider)):
            mention, at = (
                mention._replace(place=Place(mention.place.kind, shared), doubtful=False),
                wider.span.stop,
            )
        at += _word(tokens, at) in _PARTS_AFTER
        taken = mentions[-1].span.stop if mentions else 0
        for qualifiers in (_PARTS_BEFORE, ("the",)):
            start -= start > taken and _word(tokens, start - 1) in qualifiers
        if _word(tokens, at) not in _INSTITUTIONS or (
            _word(tokens, at) == "today" and "usa" not in _word(tokens, at - 1)
        ):
            mentions.append(mention._replace(span=range(start, at)))
    return mentions


def _name_at(tokens: list[Token], start: int, places: Places, has_capitals: bool) -> Mention | None:
    if start >= len(tokens) or not tokens[start].lower[0].isalpha():
        return None
    first = tokens[start]
    if has_capitals and first.text[0].islower() and first.lower not in _EVERYWHERE:
        return None
    found, name = None, ""
    for at in range(start, len(tokens)):
        word = tokens[at].lower
        name = f"{name} {word if word.isalpha() and word.isascii() else name_key(word)}".strip()
        if word[-1].isalnum() or word.endswith(".") and len(word) > 1:
            place = places.find(name)
            found = Mention(range(start, at + 1), place, False) if place else found
        if tokens[at].clause < 0 or not places.continues(name):
            break
    if found is None or len(found.span) > 1:
        return found
    if len(first.text) <= 2 and not first.text.isupper() and (has_capitals or first.lower != "uk"):
        return None
    ordinary = first.word.classes.strip("N-") != "" or len(first.text) <= 2
    return found._replace(doubtful=ordinary and found.place.kind == "town")


def _shared_countries(tokens: list[Token], place: Mention, wider: Mention) -> tuple[str, ...]:
    """The countries in which the first can lie within the second."""
    is_state_code = len(tokens[wider.span[0]].text) == 2
    if place.place.kind == "country" and wider.place.kind == "country":
        return ()
    if wider.place.kind in ("city", "town") and not is_state_code:
        return ()
    return tuple(country for country in wider.place.countries if country in place.place.countries)


def _word(tokens: list[Token], at: int) -> str:
    return tokens[at].lower if 0 <= at < len(tokens) else ""


def role_of(tokens: list[Token], span: range, anchor: int) -> str | None:
    """How a place is tied to the list, or None where it is not.

    The paper asks that it stand in the main segment, after a preposition. Two more forms are as sure:
    "America's 50 best bars" and "11 Cincinnati foods".
    """
    if tokens[span.start].segment != tokens[anchor].segment:
        return None
    if _word(tokens, span.stop) == "'s":
        return "owner"
    if _word(tokens, span.start - 1) in PLACE_PREPOSITIONS:
        return "object"
    if _word(tokens, span.start - 1) == "(" and _word(tokens, span.stop) == ")":
        return "aside"
    between = tokens[anchor + 1 : span.start]
    if span.start > anchor and all(token.word.tag[0] in "JRC" for token in between):
        return "modifier"
    return None
