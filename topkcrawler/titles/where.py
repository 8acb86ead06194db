"""The places that a title names, and the paper's two rules for which of them the list is about."""

from typing import Literal, NamedTuple

from topkcrawler.knowledge.places import Place, Places
from topkcrawler.knowledge.tables import name_key
from topkcrawler.titles.tokens import Token

LOCATIVES = frozenset(
    {"in", "near", "around", "across", "throughout", "within", "outside", "visit", "visiting"}
)
PLACE_PREPOSITIONS = LOCATIVES | {"at", "of", "from", "on", "for", "to", "between", "over"}

_PARTS_BEFORE = frozenset(
    {"north", "south", "east", "west", "northern", "southern", "eastern", "western", "central"}
    | {"northeast", "northwest", "southeast", "southwest", "downtown", "upstate", "greater", "metro"}
)
_PARTS_AFTER = frozenset({"area", "state", "county", "city", "region", "province"})
# Beside one of these, a place is part of the name of something else.
_INSTITUTIONS = frozenset({"times", "post", "journal", "tribune", "herald", "magazine", "news", "university"})
# The only places that are written in lower case.
_EVERYWHERE = frozenset({"world", "earth", "globe"})

Attachment = Literal["object", "owner", "modifier", "aside"]


class Mention(NamedTuple):
    span: range
    place: Place
    doubtful: bool = False
    """Whether the name is also an ordinary word, as Reading and Turkey are."""

    @property
    def country(self) -> str | None:
        return next(iter(self.place.countries), None)


def find_places(tokens: list[Token], places: Places) -> list[Mention]:
    """Each name with what qualifies it: "the UK", "Southern California", "Paris, Texas"."""
    mentions: list[Mention] = []
    cased = any(not token.text.islower() for token in tokens[1:] if token.text.isalpha())
    at = 0
    while at < len(tokens):
        mention = _name_at(tokens, at, places, cased)
        if mention is None:
            at += 1
            continue
        start, at = mention.span.start, mention.span.stop
        wider = _name_at(tokens, at + (_word(tokens, at) == ","), places, cased)
        if wider and len(mention.span) == 1 and tokens[start].lower in _PARTS_BEFORE:
            continue
        if wider and (shared := _shared_countries(tokens, mention, wider)):
            mention, at = Mention(mention.span, Place(mention.place.kind, shared)), wider.span.stop
        at += _word(tokens, at) in _PARTS_AFTER
        taken = mentions[-1].span.stop if mentions else 0
        for qualifiers in (_PARTS_BEFORE, ("the",)):
            start -= start > taken and _word(tokens, start - 1) in qualifiers
        owner = _word(tokens, start - 2) if _word(tokens, start - 1) == "of" else ""
        if _INSTITUTIONS.isdisjoint((owner, _word(tokens, at))):
            mentions.append(mention._replace(span=range(start, at)))
    return mentions


def _name_at(tokens: list[Token], start: int, places: Places, cased: bool) -> Mention | None:
    """The longest name that starts here. In a title that has capitals, it must start with one."""
    if start >= len(tokens) or not tokens[start].text[0].isalpha():
        return None
    first = tokens[start]
    if cased and first.text[0].islower() and first.lower not in _EVERYWHERE:
        return None
    found, name = None, ""
    for at in range(start, len(tokens)):
        word = tokens[at].lower
        key = word if word.isalpha() and word.isascii() else name_key(word)
        if not key:
            break
        name = f"{name} {key}" if name else key
        if place := places.find(name):
            found = Mention(range(start, at + 1), place)
        if not places.continues(name):
            break
    if found is None or len(found.span) > 1 or first.lower in _EVERYWHERE:
        return found
    if len(first.text) <= 2:
        # "US" is a country and "Us" is not; "IN" is a state only after a city.
        is_code = first.text.isupper() or first.lower == "uk"
        return found._replace(doubtful=found.place.kind == "town") if is_code else None
    if found.place.kind != "town":
        return found._replace(doubtful=first.word.classes[:1] not in ("", "N", "-"))
    if _word(tokens, start - 1) == "the" or _word(tokens, start + 1) == "'s":
        return None  # "in the Forest", "Anthony's top 10"
    if first.word.classes.strip("N-"):
        return (
            None if first.text.islower() and not tokens[0].text.islower() else found._replace(doubtful=True)
        )
    return found


def _shared_countries(tokens: list[Token], place: Mention, wider: Mention) -> tuple[str, ...]:
    """The countries in which the first can lie within the second."""
    is_state_code = len(tokens[wider.span[0]].text) == 2
    if wider.place.kind in ("city", "town") and not is_state_code:
        return ()
    return tuple(country for country in wider.place.countries if country in place.place.countries)


def _word(tokens: list[Token], at: int) -> str:
    return tokens[at].lower if 0 <= at < len(tokens) else ""


def attachment_of(tokens: list[Token], span: range, anchor: int, doubtful: bool) -> Attachment | None:
    """How a place is tied to the list, or None where it is not.

    The paper asks that it stand in the main segment, after a preposition. Three more forms are as sure:
    "America's 50 best bars", "11 Cincinnati foods" and "Top schools (UK)".
    """
    before, after = _word(tokens, span.start - 1), _word(tokens, span.stop)
    if tokens[span.start].segment != tokens[anchor].segment or (doubtful and before not in LOCATIVES):
        return None
    # Only "of" and words such as "best" part it from the anchor.
    is_near = all(
        token.word.tag[0] in "JRC" or token.lower == "of" for token in tokens[anchor + 1 : span.start]
    )
    if after == "'s":
        return "owner" if is_near else None
    if before in PLACE_PREPOSITIONS:
        return "object"
    if (before, after) == ("(", ")"):
        return "aside"
    return "modifier" if is_near and span.start > anchor else None
