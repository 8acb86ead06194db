"""Traits of a block's words. Each gives a number for every block; `batch.TRAITS` lists those in use."""

import re
from collections.abc import Callable

import numpy as np

from topkcrawler.knowledge.lexicon import look_up, singular
from topkcrawler.knowledge.wordlists import BASE_LANGUAGE
from topkcrawler.lists.arrays import Array
from topkcrawler.lists.paper_scores import instance_share
from topkcrawler.lists.traits import markup
from topkcrawler.lists.traits.block_features import OPENING_LENGTH, BlockFeatures, numbered_keys
from topkcrawler.lists.traits.heading_words import STOCK_HEADING
from topkcrawler.page.text import words

_SEPARATOR = re.compile(r"[:(|,—]| (?:[-–]|by) ")
_PRICE = re.compile(r"[$£€₹¥](?: ?\d|$)")
_YEAR = re.compile(r"\b20[0-3]\d\b")
_DIGIT = re.compile(r"\d")
_FIGURE = re.compile(r"(?!#?\d+[.):] )\W*\d[\W\d]*(?:(?:[a-z]{1,9}|[A-Z]{1,3})[\W\d]{0,6})?|\W+")
_PICTURE_SUFFIXES = (".jpg", ".jpeg", ".png", ".gif", ".webp")
_FINITE = ("VBZ", "VBD", "VBP", "MD")
# WordNet's categories of nouns that name no thing, place or person.
_ABSTRACT = frozenset({
    "act", "attribute", "cognition", "communication", "event", "feeling", "motive", "phenomenon",
    "possession", "process", "quantity", "relation", "state", "time",
})  # fmt: skip
_WORDS_OF_A_NAME = 5
_LONGEST_FIGURE = 30
_SAMPLE_OF_PROSE = 12_000


def word_count(page: BlockFeatures) -> Array:
    return np.log1p(page.of_heads([len(found) for found in page.words]))


def figure(page: BlockFeatures) -> Array:
    return page.of_heads([_is_figure(block.text) for block in page.heads])


def _is_figure(text: str) -> bool:
    """Whether it is an amount, a score or another figure with at most a unit."""
    return len(text) < _LONGEST_FIGURE and _FIGURE.fullmatch(text) is not None


def digits(page: BlockFeatures) -> Array:
    return page.of_heads([_DIGIT.search(opening) is not None for opening in page.openings])


def year(page: BlockFeatures) -> Array:
    return page.of_heads(["20" in opening and _YEAR.search(opening) is not None for opening in page.openings])


def price(page: BlockFeatures) -> Array:
    return page.of_heads([_PRICE.search(block.text, 0, OPENING_LENGTH) is not None for block in page.heads])


def step(page: BlockFeatures) -> Array:
    return page.of_heads([block.number is not None and block.number.word == "step" for block in page.heads])


def label(page: BlockFeatures) -> list[bool]:
    """It stands three times or more in the same markup, as "Pros" does."""
    occurrences = page.outline.occurrences
    return [occurrences.get((block.path, block.text), 0) > 2 for block in page.blocks]


def verdict(page: BlockFeatures) -> list[bool]:
    return [block.text[:14].lower().startswith(page.vocabulary.verdict) for block in page.blocks]


def subheading(page: BlockFeatures) -> Array:
    return (page.level > 0) & (page[label] == 0)


def question(page: BlockFeatures) -> Array:
    return page.of_heads([opening[-1:] == "?" for opening in page.openings])


def asks(page: BlockFeatures) -> Array:
    return page.of_heads([bool(found) and found[0] in page.vocabulary.question for found in page.words])


def stock_heading(page: BlockFeatures) -> Array:
    stock = [STOCK_HEADING[page.language].match(" ".join(found[:6])) is not None for found in page.words]
    return page.of_heads(stock) * (1 - page[markup.numbered])


def closing(page: BlockFeatures) -> Array:
    return page.has_word_of(page.vocabulary.closing)


def advice(page: BlockFeatures) -> Array:
    return page.has_word_of(page.vocabulary.advice)


def pronoun(page: BlockFeatures) -> Array:
    return page.has_word_of(page.vocabulary.personal)


def award(page: BlockFeatures) -> Array:
    return page.has_word_of(page.vocabulary.award)


def function_words(page: BlockFeatures) -> Array:
    return page.of_heads([not page.vocabulary.small.isdisjoint(found[:4]) for found in page.words])


def imperative(page: BlockFeatures) -> Array:
    return page.of_heads([bool(found) and _is_bare_verb(found[0]) for found in page.words])


def _is_bare_verb(word: str) -> bool:
    entry = look_up(word)
    return entry.lemma == word and (entry.tag in ("VB", "VBP") or entry.classes[:1] == "v")


def starts_with_proper_noun(page: BlockFeatures) -> Array:
    """Its first word is a proper name, or in no dictionary."""
    is_proper_noun = page.cached(_proper_noun_test)
    return page.of_heads([bool(found) and is_proper_noun(found[0]) for found in page.words])


def _proper_noun_test(page: BlockFeatures) -> Callable[[str], bool]:
    """The dictionary is English. In another language, the page's running text stands in for one."""
    if page.language.code == BASE_LANGUAGE:
        return _is_proper_noun
    used = page.cached(_running_words) | page.vocabulary.small
    return lambda word: word not in used and _is_proper_noun(word)


def _is_proper_noun(word: str) -> bool:
    entry = look_up(word)
    return entry.classes[:1] == "N" or (not entry.classes and entry.tag[:2] == "NN")


def _running_words(page: BlockFeatures) -> set[str]:
    return set(
        " ".join([block.text for block in page.outline.heads if not block.level])[:_SAMPLE_OF_PROSE].split()
    )


def _leads(page: BlockFeatures) -> list[list[str]]:
    """Each head's words up to its first colon, comma or dash."""
    ends = map(_SEPARATOR.search, page.openings)
    return [
        (end and words(end.string[: end.start()])) or found
        for end, found in zip(ends, page.words, strict=True)
    ]


def short_name(page: BlockFeatures) -> Array:
    """It leads with a few words, none of which makes them a phrase or a question."""
    small, question = page.vocabulary.small, page.vocabulary.question
    return page.of_heads(
        [
            0 < len(lead) <= _WORDS_OF_A_NAME and small.isdisjoint(lead) and lead[0] not in question
            for lead in page.cached(_leads)
        ]
    )


def clause(page: BlockFeatures) -> Array:
    """Its lead has a finite verb."""
    leads = page.cached(_leads)
    return page.of_heads([any(look_up(word).tag in _FINITE for word in lead[:10]) for lead in leads])


def aspect(page: BlockFeatures) -> Array:
    """Its lead is ordinary words that end in an abstract noun: "Battery Life", "Security Features"."""
    return page.of_heads(
        [
            bool(lead) and is_abstract(lead[-1]) and not any(map(_is_proper_noun, lead))
            for lead in page.cached(_leads)
        ]
    )


def is_abstract(noun: str) -> bool:
    return look_up(singular(noun)).concept in _ABSTRACT


def credits_author(page: BlockFeatures) -> Array:
    return page.of_heads([" by " in block.text[:OPENING_LENGTH] for block in page.heads])


def announces(page: BlockFeatures) -> Array:
    """It is a heading such as "The 10 best laptops" or "Our top picks"."""
    about = page[names_concept] * (page[award] + page[title_share] > 0.6)
    return (page[states_k] * (1 - page[markup.numbered]) + about > 0) * page[subheading] * (1 - page[asks])


def gerund(page: BlockFeatures) -> Array:
    return page.of_heads([bool(found) and found[0][-3:] == "ing" for found in page.words])


def plural(page: BlockFeatures) -> Array:
    return page.of_heads([bool(found) and found[-1][-1] == "s" for found in page.words])


def sentence(page: BlockFeatures) -> Array:
    return page.of_heads([block.text[-1] in ".!…" for block in page.heads]) * (1 - page[markup.bold])


def introduces(page: BlockFeatures) -> Array:
    return page.of_heads([block.text[-1] == ":" for block in page.heads])


def capitals(page: BlockFeatures) -> Array:
    """Its second word has a capital too, as in a name."""
    return page.of_heads([not opening.partition(" ")[2][:1].islower() for opening in page.openings])


def proper(page: BlockFeatures) -> Array:
    """The page's running text never has its first word in lower case."""
    used = page.cached(_running_words)
    return page.of_heads([bool(found) and found[0] not in used for found in page.words])


def echoed(page: BlockFeatures) -> Array:
    """A short block in other markup has its first words too, as in a table of contents or a summary."""
    paths: dict[str, set[int]] = {}
    for block in page.outline.heads:
        if len(block.text) < 2 * OPENING_LENGTH:
            paths.setdefault(_start(block.number.rest if block.number else block.text), set()).add(block.path)
    starts = [_start(block.number.rest if block.number else block.text) for block in page.heads]
    return page.of_heads([len(paths.get(start, ())) > 1 for start in starts])


def _start(text: str) -> str:
    return text[:14].partition(":")[0].partition(" –")[0].partition(" -")[0].lower()


def discussed(page: BlockFeatures) -> Array:
    """It is a heading whose first word the text right after it takes up."""
    column = np.zeros(len(page.blocks))
    for block, opening in zip(page.heads, page.openings, strict=True):
        if block.level and len(first := opening.partition(" ")[0].rstrip(":,")) > 2:
            column[block.index] = any(
                first in after.text for after in page.blocks[block.index + 1 : block.index + 5]
            )
    return column


def naming_cell(page: BlockFeatures) -> Array:
    """It is the first cell of its row that holds words."""
    column = np.zeros(len(page.blocks))
    named = set()
    for block, cell in page.outline.cells.items():
        if (cell.table, cell.row) not in named and not cell.spans_rows and not _is_figure(block.text):
            named.add((cell.table, cell.row))
            column[block.index] = 1
    return column


def under_name_header(page: BlockFeatures) -> Array:
    noun = page.noun
    wanted, cells = page.vocabulary.name_header | noun | set(map(singular, noun)), page.outline.cells
    names = {
        header: not wanted.isdisjoint(words(header)) for header in {cell.header for cell in cells.values()}
    }
    return page.of_heads([block in cells and names[cells[block].header] for block in page.heads])


def under_concept_header(page: BlockFeatures) -> Array:
    """Its column is headed by the very thing that the title lists: "Peak" under "The 5 Best Peaks"."""
    cells, headers = page.outline.cells, page.cached(_concept_headers)
    return page.of_heads([block in cells and cells[block].header in headers for block in page.heads])


def beside_concept_header(page: BlockFeatures) -> Array:
    """Another column of its table is headed so."""
    cells, headers = page.outline.cells, page.cached(_concept_headers)
    tables = {cell.table for cell in cells.values() if cell.header in headers}
    inside = page.of_heads([block in cells and cells[block].table in tables for block in page.heads])
    return inside - page[under_concept_header]


def _concept_headers(page: BlockFeatures) -> set[str]:
    noun = set(map(singular, page.noun))
    headers = {cell.header for cell in page.outline.cells.values()}
    return {
        header
        for header in headers
        if (found := [word for word in words(header) if word != "name"]) and singular(found[-1]) in noun
    }


def names_one(page: BlockFeatures) -> Array:
    """It has the concept's noun in the singular."""
    noun = page.noun
    return page.has_word_of(frozenset(map(singular, noun)) - noun)


def opens_with_award(page: BlockFeatures) -> Array:
    return page.of_heads([not page.vocabulary.award.isdisjoint(found[:2]) for found in page.words])


def calendar(page: BlockFeatures) -> Array:
    return page.has_word_of(page.vocabulary.calendar)


def file_name(page: BlockFeatures) -> Array:
    return page.of_heads([block.text[-5:].lower().endswith(_PICTURE_SUFFIXES) for block in page.heads])


def two_parts(page: BlockFeatures) -> Array:
    return page.of_heads([_SEPARATOR.search(opening) is not None for opening in page.openings])


def common_words(page: BlockFeatures) -> Array:
    """The share of its first words that are ordinary words of the dictionary."""
    is_proper_noun = page.cached(_proper_noun_test)
    return page.of_heads(
        [
            sum([not is_proper_noun(word) for word in found[:5]]) / (len(found[:5]) or 1)
            for found in page.words
        ]
    )


def names_concept(page: BlockFeatures) -> Array:
    """It has the concept's noun as the title has it: "laptops" heads a section, "laptop" an item."""
    return page.has_word_of(page.noun)


def p_score(page: BlockFeatures) -> Array:
    concept, taxonomy = page.title.concept, page.taxonomy
    return page.of_heads(
        [instance_share(found, concept, taxonomy) if len(found) < 9 else 0 for found in page.words]
    )


def title_share(page: BlockFeatures) -> Array:
    """The share of its words that stand in the title."""
    titled = frozenset(page.title_words) - page.vocabulary.small
    return page.of_heads([len(titled.intersection(found)) / (len(found) or 1) for found in page.words])


def states_k(page: BlockFeatures) -> Array:
    return page.has_word_of(frozenset({str(page.title.k)}))


def after_title(page: BlockFeatures) -> Array:
    """It comes after the page's main heading."""
    likeness = page[title_share] * page[word_count] * (page.level == 1)
    return np.arange(len(page.blocks)) > (likeness.argmax() if likeness.any() else -1)


def declared_item(page: BlockFeatures) -> Array:
    """An `ItemList` of the page names it."""
    names = {tuple(words(name)[:3]) for names in page.declared.item_lists for name in names}
    if not names:
        return np.zeros(len(page.blocks))
    return page.of_heads([any(tuple(found[:n]) in names for n in (1, 2, 3)) for found in page.words])


# Keys: numbers that are equal for blocks which are alike in one respect.


def opening(page: BlockFeatures) -> Array:
    return page.of_heads(numbered_keys(page.openings))


def first_word(page: BlockFeatures) -> Array:
    return page.of_heads(numbered_keys([found[0] if found else "" for found in page.words]))


def separator(page: BlockFeatures) -> Array:
    found = [_SEPARATOR.search(block.text, 0, OPENING_LENGTH) for block in page.heads]
    return page.of_heads(numbered_keys([match and match[0] for match in found]))


def letter_case(page: BlockFeatures) -> Array:
    return page.of_heads([opening.isupper() + 2 * opening[:1].isalnum() for opening in page.openings])


def ending(page: BlockFeatures) -> Array:
    return page.of_heads(numbered_keys([block.text[-1].isalnum() or block.text[-1] for block in page.heads]))
