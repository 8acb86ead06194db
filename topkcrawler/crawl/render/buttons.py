"""Presses a "Load more" button while a page's list is shorter than its title says."""

from collections import Counter
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING

from topkcrawler.flow.rendered import READ_PAGE, UNFINISHED
from topkcrawler.lists.multipage.scripted import load_more_labels

if TYPE_CHECKING:
    from playwright.async_api import Page as Tab

MOST_PRESSES = 20
# The first press may only bring the items that the ranker needs to see the list at all.
_MOST_FUTILE_PRESSES = 2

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
_MARK = f"on => document.documentElement.toggleAttribute('{UNFINISHED}', on)"


async def load_more(
    tab: "Tab", count_missing: Callable[[str], Awaitable[int]], settle: Callable[[], Awaitable[None]]
) -> None:
    """`count_missing` is given the page's markup. `settle` waits for what a press brings."""
    futile_presses: Counter[int] = Counter()
    """By a button's place among those that may load more. Its label may change, as in "5 more"."""
    missing = None
    for _ in range(MOST_PRESSES):
        places = load_more_labels(await tab.evaluate(_READ_LABELS))
        turn = next(
            (turn for turn in range(len(places)) if futile_presses[turn] < _MOST_FUTILE_PRESSES), None
        )
        if turn is not None and missing is None:
            missing = await count_missing(await tab.evaluate(READ_PAGE))
        if turn is None or not missing:
            await tab.evaluate(_MARK, bool(places and missing))
            return
        await tab.evaluate(_PRESS, places[turn])
        await settle()
        before, missing = missing, await count_missing(await tab.evaluate(READ_PAGE))
        futile_presses[turn] = 0 if missing < before else futile_presses[turn] + 1
        await tab.evaluate(_MARK, missing > 0)
