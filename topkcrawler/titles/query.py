"""Reads a search query, which may be any few words: "laptops 2025", "rooftop bars in london"."""

from itertools import takewhile

from topkcrawler.items import Title, Where
from topkcrawler.titles.anchors import is_ranking_word
from topkcrawler.titles.parsed import ParsedTitle
from topkcrawler.titles.tokens import ARTICLES, PREPOSITIONS, text_of
from topkcrawler.titles.where import LOCATIVES, PLACE_PREPOSITIONS

_NO_TOPIC = {*PREPOSITIONS, *ARTICLES, "top", "'s", "what", "which", "are", "is"}


def read_query(reading: ParsedTitle) -> Title:
    """A query has no site name and no verb, so rules do: the concept is what the other fields leave."""
    tokens = reading.tokens
    nothing = range(0)
    place = next((span for span in reading.places if _is_meant_as_place(reading, span)), nothing)
    time = next((span for span, time in reading.times.items() if time.lastgroup or len(span) > 1), nothing)
    number = next((n for n in reading.numbers if n.start <= 2 and _comes_first(reading, n.start)), None)
    criterion = _criterion(reading)
    taken = {*place, *time, *criterion, *(range(number.start, number.stop) if number else ())}

    def is_topic(at: int) -> bool:
        token = tokens[at]
        return at not in taken and token.word.tag != "SYM" and token.lower not in _NO_TOPIC

    first = next(filter(is_topic, range(len(tokens))), len(tokens))
    concept = range(first, first + len(list(takewhile(is_topic, range(first, len(tokens))))))
    country = reading.places[place].country if place else None
    return Title(
        reading.text,
        number.k if number else None,
        concept=text_of(reading.text, tokens, concept) if concept else None,
        criterion=text_of(reading.text, tokens, criterion) if criterion else None,
        when=reading.when(time, country) if time else None,
        where=Where(text_of(reading.text, tokens, place), country) if place else None,
        open_ended=bool(number and number.open_ended),
    )


def _is_meant_as_place(reading: ParsedTitle, span: range) -> bool:
    before = reading.tokens[span.start - 1].lower if span.start else ""
    if before in PLACE_PREPOSITIONS:
        return not reading.places[span].doubtful or before in LOCATIVES
    # "Turkey recipes" and "world maps" name no place, but "london hotels" does.
    is_a_name = len(span) > 1 or reading.tokens[span.start].word.classes[:1] in ("", "N")
    return is_a_name and reading.places[span].place.kind != "town" and len(span) < len(reading.tokens)


def _comes_first(reading: ParsedTitle, at: int) -> bool:
    """Whether a number comes first, as k does and the 11 of "windows 11 apps" does not."""
    return all(token.lower in ARTICLES or is_ranking_word(token) for token in reading.tokens[:at])


def _criterion(reading: ParsedTitle) -> range:
    """The ranking word that says most: "tallest" in "top 10 tallest buildings"."""
    tokens = reading.tokens
    found = sorted((word.start for word in reading.ranking_words), key=lambda at: tokens[at].lower == "top")
    if not found:
        return range(0)
    length = 2 if tokens[found[0]].lower in ("most", "least") else 1
    return range(found[0], min(found[0] + length, len(tokens)))
