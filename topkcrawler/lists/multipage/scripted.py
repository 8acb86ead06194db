"""Whether a page's scripts may build the list that its markup lacks.

Running them takes as long as a hundred other pages, and most pages that pass the gate without a list are
forums, shops and guides which have none. So a missing list is not enough: there must be room for one.
"""

from collections import Counter
from collections.abc import Callable, Iterable

from topkcrawler.knowledge.wordlists import languages, pattern
from topkcrawler.lists.ranking import Ranking, is_weak_title
from topkcrawler.page.document import Page

# Characters outside links. A page that waits for its list has an introduction and small print at most.
_MOST_TEXT_OF_A_SHELL = 1500
_MOST_TEXT_OF_A_COUNTED_SHELL = 4500
_SCRIPT_TYPES = ("", "module", "text/javascript", "application/javascript", "text/babel")
# A label that stands more often, such as "Read more", belongs to the items and not to the list.
_MOST_REPEATS = 2
_LONGEST_LABEL = 60
_BUTTONS = (
    "//*[self::button or self::input[@type='button'] or @role='button' or @onclick"
    " or self::a[not(@href) or starts-with(@href, '#') or starts-with(@href, 'javascript:')]]"
)


def may_need_scripts(ranking: Ranking, rank_as_part: Callable[[], Ranking]) -> bool:
    """For the ranking of one page. `rank_as_part` ranks the same page without regard to k."""
    page, k = ranking.found.pages[0], ranking.found.title.k
    if ranking.best:
        return falls_short(ranking) and _has_scripts(page)
    if ranking.close_call or is_weak_title(ranking.found.title) or not _has_scripts(page):
        return False
    if _text_length(page) <= (_MOST_TEXT_OF_A_COUNTED_SHELL if k else _MOST_TEXT_OF_A_SHELL):
        return True
    return k is not None and falls_short(rank_as_part())


def falls_short(ranking: Ranking) -> bool:
    """Whether it is the start of a list whose rest may load on scrolling, and not an author's miscount."""
    if ranking.best is None:
        return False
    candidate = ranking.best.candidate
    if candidate.numbering.ordering == "countdown" and min(candidate.numbering.ranks) > 2:
        return True
    return len(candidate) < 0.75 * (ranking.found.title.k or 0)


def missing_items(ranking: Ranking) -> int:
    """By how many items the likeliest candidate falls short of k."""
    found = len(ranking.scored[0].candidate) if ranking.scored else 0
    return max((ranking.found.title.k or 0) - found, 0)


def may_load_more(ranking: Ranking) -> bool:
    """Whether a page's list is short, and its markup has a button that may bring the rest."""
    if not (ranking.best and missing_items(ranking)):
        return False
    buttons = ranking.found.pages[0].root.xpath(_BUTTONS)
    return bool(load_more_labels(button.xpath("string()") or button.get("value", "") for button in buttons))


def load_more_labels(labels: Iterable[str]) -> list[int]:
    """The places of the labels that promise the rest of a list."""
    texts = [" ".join(label.split()) for label in labels]
    counts = Counter(texts)
    return [
        place
        for place, text in enumerate(texts)
        if len(text) <= _LONGEST_LABEL
        and counts[text] <= _MOST_REPEATS
        and any(pattern(r"\W*{button.reveals}\b", code).match(text) for code in languages())
    ]


def _has_scripts(page: Page) -> bool:
    return any(script.get("type", "").strip().lower() in _SCRIPT_TYPES for script in page.root.iter("script"))


def _text_length(page: Page) -> int:
    """It counts what is offered to readers without scripts, as forums do: such a page is not empty."""
    shown = sum(len(run.text.strip()) for block in page.blocks for run in block.runs if run.link is None)
    offered = page.root.xpath("//noscript//p/text()")
    return shown + sum(len(text.strip()) for text in offered)
