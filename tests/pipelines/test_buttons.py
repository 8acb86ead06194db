"""The limits on pressing "Load more". test_rendering.py presses real buttons."""

import asyncio

import pytest

from topkcrawler.crawl.render import buttons


class Tab:
    def __init__(self, labels):
        self.labels, self.pressed, self.unfinished = labels, [], False

    async def evaluate(self, script, argument=None):
        if script is buttons._PRESS:
            self.pressed.append(self.labels[argument])
        elif script is buttons._MARK:
            self.unfinished = argument
        return self.labels


@pytest.mark.parametrize(
    ("labels", "missing", "presses", "unfinished"),
    [
        (["Load more"], 0, 0, False),
        (["Load more"], 3, 3, False),
        (["Load more"], 99, buttons.MOST_PRESSES, True),
        (["Read more"] * 3 + ["Buy now", "More about us"], 3, 0, False),
    ],
)
def test_presses_end_with_the_list_or_at_the_limit(labels, missing, presses, unfinished):
    tab = Tab(labels)

    async def count_missing(html):
        return missing - len(tab.pressed)

    asyncio.run(buttons.load_more(tab, count_missing, lambda: asyncio.sleep(0)))
    assert (len(tab.pressed), tab.unfinished) == (presses, unfinished)


def test_a_button_that_brings_nothing_leaves_a_short_list_unfinished():
    tab = Tab(["Load more"])

    async def count_missing(html):
        return 2

    asyncio.run(buttons.load_more(tab, count_missing, lambda: asyncio.sleep(0)))
    assert (len(tab.pressed), tab.unfinished) == (2, True)
