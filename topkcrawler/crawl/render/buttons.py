"""Presses a "Load more" button while a page's list is shorter than its title says."""

from collections import Counter
from collections.abc import Awaitable, Callable, Iterable
from typing import TYPE_CHECKING

from topkcrawler.crawl.render.markup import READ_PAGE
from topkcrawler.knowledge.wordlists import languages, pattern
from topkcrawler.lists.ranking import Ranking
from topkcrawler.page.document import Page

if TYPE_CHECKING:
    from playwright.async_api import Page as Tab

MOST_PRESSES = 20
# The first press may only bring the items that the ranker needs to see the list at all.
_PRESSES_IN_VAIN = 2
# A label that stands more often, such as "Read more", belongs to the items and not to the list.
_MOST_REPEATS = 2
_LONGEST_LABEL = 60
_UNFINISHED = "data-topk-unfinished"

_IN_MARKUP = (
    "//*[self::button or self::input[@type='button'] or @role='button' or @onclick"
    " or self::a[not(@href) or starts-with(@href, '#') or starts-with(@href, 'javascript:')]]"
)
# The visible buttons that neither submit a form nor lead away, each with its label.
_BUTTONS = """[...document.querySelectorAll(
    "button, input[type=button], a, [role=button], [onclick], [class*=more i], [id*=more i]"
)].filter(element => {
    const link = element.closest("a[href]"), control = element.closest("button, input");
    return !(link && !/^\\s*(#(?![/!].)|javascript:|$)/i.test(link.getAttribute("href")))
        && !(control && (control.disabled || (control.form && control.type !== "button")))
        && !element.querySelector("a, button, input, [role=button]")
        && !element.parentElement.closest("a, button, [role=button], nav, aside, body > footer")
        && element.getClientRects().length && getComputedStyle(element).visibility === "visible";
}).map(element => [element, (element.innerText || element.value || "").trim()])"""
_READ_LABELS = f"() => {_BUTTONS}.map(([, label]) => label)"
_PRESS = f"place => {_BUTTONS}[place]?.[0].click()"
_MARK = f"on => document.documentElement.toggleAttribute('{_UNFINISHED}', on)"


def missing_items(ranking: Ranking) -> int:
    """By how many items the likeliest candidate falls short of k."""
    found = len(ranking.scored[0].candidate) if ranking.scored else 0
    return max((ranking.found.title.k or 0) - found, 0)


def may_load_more(ranking: Ranking) -> bool:
    """Whether a page's list is short, and its markup has a button that may bring the rest."""
    if not (ranking.best and missing_items(ranking)):
        return False
    buttons = ranking.found.pages[0].root.xpath(_IN_MARKUP)
    return bool(_loading_more(button.xpath("string()") or button.get("value", "") for button in buttons))


def is_unfinished(page: Page) -> bool:
    """Whether a rendered page's list was short of k after the last press, with a button left."""
    return page.root.get(_UNFINISHED) is not None


async def load_more(
    tab: "Tab", count_missing: Callable[[str], Awaitable[int]], settle: Callable[[], Awaitable[None]]
) -> None:
    """`count_missing` is given the page's markup. `settle` waits for what a press brings."""
    in_vain: Counter[int] = Counter()
    """By a button's place among those that may load more. Its label may change, as in "5 more"."""
    missing = None
    for _ in range(MOST_PRESSES):
        places = _loading_more(await tab.evaluate(_READ_LABELS))
        turn = next((turn for turn in range(len(places)) if in_vain[turn] < _PRESSES_IN_VAIN), None)
        if turn is not None and missing is None:
            missing = await count_missing(await tab.evaluate(READ_PAGE))
        if turn is None or not missing:
            await tab.evaluate(_MARK, bool(places and missing))
            return
        await tab.evaluate(_PRESS, places[turn])
        await settle()
        before, missing = missing, await count_missing(await tab.evaluate(READ_PAGE))
        in_vain[turn] = 0 if missing < before else in_vain[turn] + 1
        await tab.evaluate(_MARK, missing > 0)


def _loading_more(labels: Iterable[str]) -> list[int]:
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
