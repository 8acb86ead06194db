"""Crawl, decide, edit the page and undo, in any order: `changes` reports only what the page did."""

import random

import pytest

from tests.review.pages import EXTRAS, KETTLES, crawl_page, names_of, reviewer_with
from topkcrawler.library.aliases import Aliases
from topkcrawler.library.list_changes import changes
from topkcrawler.library.review.cases import Ticks
from topkcrawler.library.review.decisions import decision_on
from topkcrawler.library.store import Library
from topkcrawler.page.addresses import record_id

URL = "https://a.example/kettles"
NAMES = [*KETTLES, "Fir Travel", "Gorse Steel", "Hazel Retro", "Ivy Smart"]
ADVERT, MISSED, RENAMED = "Our sponsor", KETTLES[1], KETTLES[0]
# Selectors stand in for a ranker that misreads the page in one way.
MISREADINGS = {"an advert too": "h2", "an item missed": "h2.item", "another list": "li"}


def page_of(names, is_numbered):
    headings = [f"{rank}. {name}" if is_numbered else name for rank, name in enumerate(names, 1)]
    sections = "".join(
        f'<h2 class="{"item" * (name != MISSED)}">{heading}</h2><p>It boils a litre in three minutes.</p>'
        for name, heading in zip(names, headings, strict=True)
    )
    extras = "".join(f"<li>{name}</li>" for name in EXTRAS)
    return f"<title>The Best Kettles</title><article>{sections}<h2>{ADVERT}</h2><ul>{extras}</ul></article>"


def edited(names, chance):
    names, unused = list(names), [name for name in NAMES if name not in names]
    place = chance.randrange(len(names))
    match chance.choice(["move", "replace", "add", "remove"]):
        case "move":
            names.insert(chance.randrange(len(names)), names.pop(place))
        case "replace" if unused:
            names[place] = chance.choice(unused)
        case "add" if unused:
            names.insert(place, chance.choice(unused))
        case "remove" if len(names) > 4:
            del names[place]
    return names


def false_changes(library, crawls, is_numbered):
    """A change is true if the page had come to its `after`, from a `before` that it once had."""

    def place(names, name):
        return (names.index(name) + 1 if is_numbered else True) if name in names else None

    for change in changes(library, None, Aliases(), "2000-01-01T00:00:01Z", everything=True):
        name = RENAMED if change.name == "Zephyr" else change.name
        before, after = (rank if is_numbered else rank and True for rank in (change.before, change.after))
        earlier = [place(names, name) for time, names in crawls.items() if time < change.after_at]
        if before == after or after != place(crawls[change.after_at], name) or before not in earlier:
            yield change


@pytest.mark.parametrize("misreading", MISREADINGS)
@pytest.mark.parametrize("seed", range(12))
def test_no_order_gives_a_false_change(tmp_path, library, seed, misreading):
    chance, reviewer, page_id = (
        random.Random(f"{seed} {misreading}"),
        reviewer_with(),
        record_id(URL),
    )
    names, crawls, is_numbered, steps = KETTLES, {}, seed % 2 == 1, []
    with Library.open(tmp_path / "undecided.db") as undecided:
        for step in ["crawl", *chance.choices(["crawl", "edit", "decide", "undo"], [4, 4, 2, 1], k=20)]:
            steps.append(step)
            if step == "edit":
                names = edited(names, chance)
            elif step == "crawl":
                crawls[time := f"2026-01-{len(crawls) + 1:02}T09:00:00Z"] = names
                for each in (library, undecided):
                    crawl_page(each, page_of(names, is_numbered), URL, time, MISREADINGS[misreading])
            elif step == "decide":
                case, shown = reviewer.open(library, page_id), list(crawls.values())[-1]
                lines = {
                    name: line.number for line in case.lines(True) for name in shown if name in line.text
                }
                renamed = {lines[RENAMED]: "Zephyr"} if RENAMED in lines else {}
                reviewer.decide(library, case, case.decide(Ticks(list(lines.values()), renamed)))
                assert names_of(library.get(page_id)) == [name.replace(RENAMED, "Zephyr") for name in shown]
            elif decision := decision_on(library, page_id):
                reviewer.undo(library, decision.number)
            if decision_on(library, page_id):
                assert list(false_changes(library, crawls, is_numbered)) == [], (steps, crawls)
            else:
                assert library.periods(page_id) == undecided.periods(page_id), steps


def test_a_true_change_shows_through_a_correction_and_edited_names_stay(library):
    reviewer, page_id = reviewer_with(), record_id(URL)
    for day, names in enumerate([KETTLES[:4], KETTLES], 1):
        crawl_page(library, page_of(names, False), URL, f"2026-01-0{day}T09:00:00Z", "h2")
    case = reviewer.open(library, page_id)
    numbers = case.choices[0].numbers[:-1]
    reviewer.decide(library, case, case.decide(Ticks(numbers, {numbers[0]: "Zephyr"})))
    page = crawl_page(library, page_of([*KETTLES[:4], NAMES[5]], False), URL, "2026-01-03T09:00:00Z", "h2")
    assert (page.has_changed, names_of(page.record)[0]) == (True, "Zephyr")
    assert [(row.name, row.change) for row in changes(library, None, Aliases(), "2026-01-01T00:00:00Z")] == [
        (NAMES[5], "entered"),
        (KETTLES[4], "left"),
        (KETTLES[4], "entered"),
    ]
    while decision := decision_on(library, page_id):
        reviewer.undo(library, decision.number)
    case = reviewer.open(library, page_id)
    assert [item.name for item in case.items(Ticks(case.choices[0].numbers, {})).values()][-1] == ADVERT
