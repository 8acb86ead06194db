"""Names for values that no label names: the paper's conceptualisation of a column."""

from collections.abc import Iterable

from topkcrawler.content.prices.amounts import is_price_line
from topkcrawler.content.ratings.scores import is_score
from topkcrawler.content.trims import true_for_most
from topkcrawler.knowledge.taxonomy import Taxonomy
from topkcrawler.knowledge.wordlists import Language, local_pattern

# The taxonomy holds no numbers, so these concepts are known by their form.
_FORMS = {
    "year": local_pattern(r"(?:1\d|20)\d\d(?: ?[–—/-] ?(?:\d\d|\d{4}|{date.present_words})?)?"),
    "date": local_pattern(
        r"(?:\d\d?\w{0,2}(?:[–-]\d\d?)? {date.month_words}\b\.?|{date.month_words}\.? \d)[\w ,–—-]{0,24}"
        r"|\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d{4}"
    ),
    "percentage": local_pattern(r"[+−-]?\d{1,4}(?:\.\d{1,3})? ?%"),
}
PRICE = "price"
_MOST_VALUES_SAMPLED = 50
_MOST_WORDS_IN_AN_INSTANCE = 5


def concept_of(column: Iterable[str], taxonomy: Taxonomy, language: Language) -> str | None:
    """What a column's values are instances of."""
    values = list(column)[:_MOST_VALUES_SAMPLED]
    for concept, form in _FORMS.items():
        if true_for_most(map(form[language].fullmatch, values), 0.7):
            return concept
    if true_for_most((is_score(each, language) for each in values), 0.7):
        return "rating"
    if true_for_most((len(value) < 25 and is_price_line(value, language) for value in values), 0.7):
        return PRICE
    if true_for_most(
        value.count(" ") >= _MOST_WORDS_IN_AN_INSTANCE or value[:1].isdigit() for value in values
    ):
        return None
    return taxonomy.conceptualise(values)
