"""A score as a text writes it: "4.5/5", "9.2 out of 10", "4 stars", "★★★★☆"."""

import re
from functools import lru_cache

from topkcrawler.items import Rating
from topkcrawler.knowledge.wordlists import Language, local_meanings, local_pattern

_VALUE = r"(?<![\w.,/$£€–-])(?P<value>\d{1,3}(?:[.,]\d\d?|½)?|{number.cardinal_words})"
_SCALED = local_pattern(
    _VALUE + r"(?:[ -]?{rating.star_words})? ?(?:/|{rating.out_of_words}|(?<= )(?P<of>{number.of_words})) ?"
    r"(?P<best>5|10|20|100|{number.cardinal_words})(?:[.,]00?)?(?![\d/%]|[.,]\d|(?-i:[a-z]))"
    r"(?: {rating.star_words}\b)?"
)
_COUNTED_STARS = local_pattern(_VALUE + r"(?: {rating.star_words}\b| ?[★⭐](?![★⭐☆]))")
_STARS = re.compile(
    r"(?P<full>(?:[★⭐🌟]\ufe0f? ?){1,10})(?P<half>(?:½|1/2|⯪|⯨) ?)?(?P<empty>(?:[☆✩✰] ?){0,9})"
)
_BARE = re.compile(
    r"[\W_]{0,12}?(?P<value>\d{1,3}(?:[.,]\d\d?)?) ?(?P<percent>%)?(?=$| ?[^\w\s.,;:/–-]| [^\d–-])"
)
_SOURCE = local_pattern(r"^{rating.source_words}\b")
_STAR_WORD = local_pattern("{rating.star_words}")
_SPELLED = local_meanings("number.cardinal_words")
_BESTS = (5, 10, 20, 100)
STARS_IN_A_ROW = 5
may_hold_a_score = local_pattern(
    r"[/★⭐🌟]|{rating.out_of_words} ?(?:\d|{number.cardinal_words})"
    r"|{rating.star_words}\b|\d {number.of_words} \d"
)


@lru_cache(maxsize=1024)
def find_score(text: str, language: Language) -> tuple[Rating, re.Match[str]] | None:
    """The first score that shows its scale, and where it stands."""
    if not may_hold_a_score[language].search(text):
        return None
    for match in _SCALED[language].finditer(text):
        value, best = number_of(match["value"], language), number_of(match["best"], language)
        # "3 of 10" counts slides, unless it says that it counts stars.
        is_a_count = match["of"] and value.is_integer() and not _STAR_WORD[language].search(match[0])
        if best in _BESTS and value <= best and not is_a_count:
            return Rating(value, best), match
    counted = _COUNTED_STARS[language].search(text)
    if counted and (value := number_of(counted["value"], language)) <= STARS_IN_A_ROW:
        return Rating(value, float(STARS_IN_A_ROW)), counted
    stars = list(_STARS.finditer(text))
    if len(stars) != 1:  # A widget draws each star twice, one over the other.
        return None
    full, empty = (sum(map(stars[0][0].count, signs)) for signs in ("★⭐🌟", "☆✩✰"))
    half = bool(stars[0]["half"])
    drawn = full + half + empty
    if drawn < 2 or (empty and drawn not in _BESTS):  # One star is a bullet.
        return None
    return Rating(full + half / 2, float(STARS_IN_A_ROW if drawn <= STARS_IN_A_ROW else 10)), stars[0]


def labelled_score(value: str, language: Language) -> Rating | None:
    """The score that a rating's label stands before. A bare number has no `best` yet."""
    scaled = find_score(value[:80], language)
    bare = _BARE.match(_SOURCE[language].sub("", value[:80], 1))
    # The number beside a row of stars is exact, and the stars are rounded.
    if scaled and not (bare and "full" in scaled[1].groupdict()):
        return scaled[0]
    if bare is None or (number := number_of(bare["value"], language)) > max(_BESTS):
        return None
    return Rating(number, 100.0 if bare["percent"] else None)


def is_score(text: str, language: Language) -> bool:
    """Whether a text is a score and nothing else."""
    found = find_score(text, language) if len(text) < 30 else None
    return found is not None and found[1][0].strip() == text


def number_of(text: str, language: Language) -> float:
    return float(_SPELLED[language].get(text.casefold()) or text.replace(",", ".").replace("½", ".5"))
