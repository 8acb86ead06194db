"""Who wrote a page."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise

from topkcrawler.knowledge.wordlists import Language, local_pattern
from topkcrawler.page.blocks import Block
from topkcrawler.page.document import Page
from topkcrawler.page.metadata.byline import names_around
from topkcrawler.page.metadata.structured import Node, StructuredData, text_of, types_of
from topkcrawler.page.text import visible_text, words
from topkcrawler.page.zones import Zone

_METAS = (
    "author",
    "article:author",
    "parsely-author",
    "sailthru.author",
    "dc.creator",
    "dcterms.creator",
    "byl",
)
_TIME = (
    r"(?:\d ?(?:[ap]\.?m\.?|{date.after_time_words})(?: (?-i:[A-Z]{2,4}))?|:\d\d (?-i:[A-Z]{2,4})"
    r"|\w {date.ago_words})"
)
_CREDIT = local_pattern(
    rf"(?:^|(?<=[\d|•·,–—/-] )|(?<=[|•·])|{_TIME} ){{byline.credits}}(?: ?: ?| |$|(?-i:(?=[A-Z])))"
)
_PLAIN_CREDIT = local_pattern(r"{byline.plain_credits}:? ?")
_OTHERS_ZONES = Zone.NAVIGATION | Zone.COMMENTS | Zone.RELATED | Zone.ADVERT | Zone.LIST | Zone.TABLE
_LONGEST_CREDIT = 90
_OTHER_ROLE = local_pattern(r"{byline.other_roles}:?$")
_END = local_pattern(
    r" ?[|•·●▪(/@]| [–—-] |[–—]| (?-i:{byline.ending_words})\b|(?:\b|(?-i:(?=[A-Z])))"
    r"(?:{date.month_words}\.? ?\d|{date.modified_words}|{date.published_words}|{byline.other_roles})| ?\d"
)
_BETWEEN_NAMES = local_pattern(r"(?: ?,)? (?:{byline.and_words}|&) | ?[,;] ?")
_NEXT_SENTENCE = re.compile(r"(?<=[a-z]{3})\. ")
_JOB = local_pattern(r"\b{byline.job_words}\b")
_WEEKDAY = local_pattern(r"{date.weekday_words}\b")
_NOBODY = local_pattern(r"{byline.nobody_words}\b")
_PARTICLES = frozenset("al bin da de del della den der di dos du el la le ten ter van von y".split())  # noqa: SIM905
_NO_PART_OF_A_NAME = re.compile(r"[^\w .,'’&-]")
_MARKS_AN_AUTHOR = re.compile(r"author|byline|writer|contributor")
_PROFILE = re.compile(r"/(?:authors?|profiles?|contributors?|writers?|staff|by)/[^/?#]")
_MOST_WORDS = 5
_MOST_AUTHORS = 8


def read_authors(
    page: Page, articles: Sequence[Node], byline: Sequence[Block], rest: Sequence[Block]
) -> list[str]:
    """The names that the page declares or shows. A person goes before the site's own name or a user name.

    `rest` are the blocks after the headline, among which a box may present the author.
    """
    data, domain = page.structured_data, (page.site or "").partition(".")[0]
    site = {_key(name) for name in data.meta("og:site_name", "application-name")}
    fallback: list[str] = []
    for names in _sources(data, articles, byline, rest, page.reading_language):
        names = list(dict.fromkeys(name for name in names if not _NOBODY[page.reading_language].match(name)))[
            :_MOST_AUTHORS
        ]
        others = [name for name in names if _key(name) not in site]
        if any(" " in name and _key(name) != _key(domain) for name in others):
            return _with_coauthors(others, byline)
        fallback = fallback or names
    return fallback


def _with_coauthors(names: list[str], byline: Sequence[Block]) -> list[str]:
    """Markup often declares only the first of the authors whom the byline names."""
    for block in byline if len(names) == 1 else ():
        if (start := block.text.find(names[0])) >= 0:
            shown = _names(_with_breaks(block, start), block.language)
            if len(shown) > 1 and shown[0] == names[0]:
                return shown[:_MOST_AUTHORS]
    return names


def _sources(
    data: StructuredData,
    articles: Sequence[Node],
    byline: Sequence[Block],
    rest: Sequence[Block],
    language: Language,
) -> Iterator[list[str]]:
    declared = [data.nodes_under(article, "author") for article in articles]
    for authors in declared:
        yield _declared(
            (text_of(each, "name") for each in authors if "Organization" not in types_of(each)), language
        )
    yield from _credited(byline, _CREDIT[language].search)
    for name in _METAS:
        yield _declared(data.meta(name), language)
    yield from _marked(byline)
    yield from _above_a_job(byline)
    if any(map(_CREDIT[language].fullmatch, data.meta("twitter:label1"))):
        yield _declared(data.meta("twitter:data1"), language)
    short = [block for block in rest if len(block.text) < _LONGEST_CREDIT and not block.zones & _OTHERS_ZONES]
    credits = {tuple(names) for names in _credited(short, _PLAIN_CREDIT[language].match) if names}
    if len(credits) == 1:  # Multiple credits belong to the items, as in a list of books.
        yield list(credits.pop())
    profiles = {
        b.text
        for b in short
        if (link := b.runs[0].link) is not None and _PROFILE.search(link.get("href", ""))
    }
    if len(profiles) == 1:  # Multiple profiles belong to teasers of related articles.
        yield _names(profiles.pop(), language)
    for authors in declared:
        yield _declared((text_of(each, "name") for each in authors), language)


def _declared(values: Iterable[str], language: Language) -> list[str]:
    """The names in fields that are meant to hold nothing else. One word in lower case may be a pen name."""
    names = []
    for value in map(visible_text, values):
        if "://" not in value and "@" not in value:
            credit = _CREDIT[language].match(value)
            names += _names(value[credit.end() :] if credit else value, language) or [value] * value.isalnum()
    return names


def _credited(byline: Sequence[Block], find: Callable[[str], re.Match[str] | None]) -> Iterator[list[str]]:
    """The names after "By", in its line or the next."""
    for place, block in enumerate(byline):
        if credit := find(block.text):
            rest = _with_breaks(block, credit.end())
            yield _names(
                rest or next((_with_breaks(line, 0) for line in byline[place + 1 : place + 2]), ""),
                block.language,
            )


def _with_breaks(block: Block, start: int) -> str:
    """A line's text from this place, with a bar after a link that other words follow."""
    text = block.text[start:]
    for run in block.runs:
        name = visible_text(run.text)
        if run.link is not None and " " in name and text.startswith(name):
            rest = text[len(name) :]
            return text if _BETWEEN_NAMES[block.language].match(rest) else f"{name}|{rest}"
    return text


def _marked(byline: Sequence[Block]) -> Iterator[list[str]]:
    """The names in elements whose class, `rel` or link says that they hold an author."""
    for place, block in enumerate(byline):
        if place and _OTHER_ROLE[block.language].search(byline[place - 1].text):
            continue
        names: list[str] = []
        for run in block.runs:
            text = visible_text(run.text)
            if _OTHER_ROLE[block.language].search(text):
                break
            is_profile = run.link is not None and _PROFILE.search(run.link.get("href", ""))
            if len(text) > 2 and (is_profile or _MARKS_AN_AUTHOR.search(names_around(run.element, 2))):
                is_date = _WEEKDAY[block.language].match(text)
                found = (
                    [] if is_date or _CREDIT[block.language].fullmatch(text) else _names(text, block.language)
                )
                names += found if is_profile or not names else []
        if names:
            yield names


def _above_a_job(byline: Sequence[Block]) -> Iterator[list[str]]:
    """A name that is a line of its own, over one such as "Senior Editor"."""
    for place, (block, below) in enumerate(pairwise(byline)):
        is_introduced = (
            below.index == block.index + 1
            and len(below.text) < _LONGEST_CREDIT
            and _JOB[block.language].search(below.text)
        )
        if (
            is_introduced
            and 0 < block.text.count(" ") < 3
            and not _JOB[block.language].search(block.text)
            and _is_name(block.text)
        ):
            yield [] if place and _OTHER_ROLE[block.language].search(byline[place - 1].text) else [block.text]


def _names(text: str, language: Language) -> list[str]:
    """The names that a text starts with, without the job, date or section that follows them."""
    text = (
        text[credit.end() :] if (credit := _CREDIT[language].match(text)) and credit[0][-1] in ": " else text
    )
    end = _END[language].search(text)
    text = text[: end.start()] if end else text
    text = _NEXT_SENTENCE.split(text, 1)[0]
    names: list[str] = []
    for part in _BETWEEN_NAMES[language].split(text.strip(" ,:")):
        name = part.strip(" .,:")
        if names and (" " not in name or _JOB[language].search(name)):
            continue
        if not _is_name(name):
            break
        names.append(name)
    # A second name after only a comma is more often an employer or a place.
    is_after_a_comma = len(names) == 2 and text.removeprefix(names[0]).lstrip().startswith(f", {names[1]}")
    return names[:1] if is_after_a_comma else names


def _is_name(text: str) -> bool:
    terms = text.split()
    are_capitals = all(not term[0].islower() or term in _PARTICLES for term in terms)
    return (
        0 < len(terms) <= _MOST_WORDS
        and len(text) > 1
        and text[0].isalpha()
        and not text[0].islower()
        and are_capitals
        and not _NO_PART_OF_A_NAME.search(text)
    )


def _key(name: str) -> str:
    return "".join(words(name))
