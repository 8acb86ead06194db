"""Plain pages in the layouts that labelled pages have few of, such as tables and definition lists.

Each is written round a labelled page's title and names, and belongs to that page's site.
"""

import random
from collections.abc import Callable, Sequence
from dataclasses import replace
from html import escape

from topkcrawler.page.document import Page
from topkcrawler.training.labelled_pages import LabelledPage

_SENTENCES = [
    "It has held its place for three years running.",
    "Few of its rivals come close on value.",
    "The first hour takes some patience, and then it all makes sense.",
    "We came back to it more often than to any other.",
    "It is not cheap, though it earns its keep.",
    "Readers wrote in about this one more than about the rest.",
    "Look out for it in spring, when it is at its best.",
]
_POINTS = ["Light to carry", "Good value", "Easy to start with", "Well made", "Quiet", "Hard to find", "Slow"]
_OTHER_ARTICLES = [
    "How to pack for a long weekend", "Why prices rose this winter", "A beginner's guide to sourdough",
    "Our year in pictures", "Five myths about sleep", "The Quiet Return of the Night Train",
    "What the new rules mean for you", "Letters from readers", "Inside a Seed Bank", "Mending a Puncture",
]  # fmt: skip
_MARGIN_HEADINGS = ["Most read", "Related posts", "You may also like", "More from us", "Trending now"]
_PLACES = [
    "Norway",
    "Chile",
    "Kenya",
    "Japan",
    "Portugal",
    "Canada",
    "North Coast",
    "Old Town",
    "River Valley",
]
_COLUMNS: dict[str, Callable[[random.Random], str]] = {
    "Price": lambda dice: f"${dice.randrange(5, 900)}",
    "Score": lambda dice: f"{dice.uniform(5, 10):.1f}",
    "Year": lambda dice: str(dice.randrange(1950, 2026)),
    "Size": lambda dice: f"{dice.randrange(20, 4000):,} m",
    "Location": lambda dice: dice.choice(_PLACES),
    "Known for": lambda dice: dice.choice(_POINTS),
    "Notes": lambda dice: dice.choice(_SENTENCES),
}
_NAME_HEADERS = ["Name", "Name", "Title", "Entry", "Pick"]
_USES = [
    "beginners", "families", "travel", "value", "experts", "small spaces", "winter", "students", "gifts",
    "weekends", "teams", "speed", "looks", "children", "most people",
]  # fmt: skip
_LONGEST_LIST = len(_USES)

Rows = Sequence[tuple[int | None, str]]
"""Each item's number, if it shows one, and its name as HTML."""


def _prose(dice: random.Random) -> str:
    return " ".join(dice.sample(_SENTENCES, dice.randint(1, 2)))


def _line(number: int | None, name: str) -> str:
    return f"{number}. {name}" if number else name


def _details(dice: random.Random) -> Callable[[], str]:
    """One way of filling the items of a page."""
    labels = dice.sample(list(_COLUMNS), 2)
    return dice.choice(
        [
            lambda: f"<p>{_prose(dice)}</p>",
            lambda: (
                f"<p>{_prose(dice)}</p><ul><li>{'<li>'.join(dice.sample(_POINTS, dice.randint(2, 5)))}</ul>"
            ),
            lambda: "".join(f"<p><b>{label}:</b> {_COLUMNS[label](dice)}</p>" for label in labels),
            lambda: f"<img src=a.jpg><p class=price>{_COLUMNS['Price'](dice)}</p><p>{_prose(dice)}</p>",
        ]
    )


def table(rows: Rows, dice: random.Random) -> str:
    columns = dice.sample(list(_COLUMNS), dice.randint(1, 4))
    name_header = dice.choice(_NAME_HEADERS)
    # The name is mostly the first column of words, but a figure may come before it.
    columns.insert(int(columns[0] in ("Year", "Score") and dice.random() < 0.5), name_header)
    name_tag, ranks = dice.choice(["td", "td", "th"]), rows[0][0] is not None
    lines = ["<tr>" + "<th>Rank" * ranks + "".join(f"<th>{column}" for column in columns)]
    for number, name in rows:
        cells = (
            f"<td>{_COLUMNS[each](dice)}" if each in _COLUMNS else f"<{name_tag}>{name}" for each in columns
        )
        lines.append("<tr>" + f"<td>{number}" * ranks + "".join(cells))
    return f"<table>{''.join(lines)}</table>"


def grouped_table(rows: Rows, dice: random.Random) -> str:
    """A cell that spans several rows stands before the names."""
    column, lines = dice.choice(list(_COLUMNS)), []
    for place, (number, name) in enumerate(rows):
        group = f"<td rowspan={min(3, len(rows) - place)}>{dice.choice(_PLACES)}" * (place % 3 == 0)
        lines.append(f"<tr>{f'<td>{number}' * bool(number)}{group}<td>{name}<td>{_COLUMNS[column](dice)}")
    header = f"<tr>{'<th>Rank' * bool(rows[0][0])}<th>Region<th>{dice.choice(_NAME_HEADERS)}<th>{column}"
    return f"<table>{header}{''.join(lines)}</table>"


def comparison_table(rows: Rows, dice: random.Random) -> str:
    """Each item has a column."""
    lines = ["<th>" + dice.choice(["", *_NAME_HEADERS]) + "".join(f"<th>{name}" for _, name in rows)]
    if rows[0][0]:
        lines.append("<th>Rank" + "".join(f"<td>{number}" for number, _ in rows))
    for label in dice.sample(list(_COLUMNS), dice.randint(2, 4)):
        lines.append(f"<th>{label}" + "".join(f"<td>{_COLUMNS[label](dice)}" for _ in rows))
    return f"<table><tr>{'<tr>'.join(lines)}</table>"


def awards(rows: Rows, dice: random.Random) -> str:
    details = _details(dice)
    return "".join(
        f"<h2>{_line(number, f'Best for {use}')}</h2><h3>{name}</h3>{details()}"
        for (number, name), use in zip(rows, dice.sample(_USES, len(rows)), strict=True)
    )


def html_list(rows: Rows, dice: random.Random) -> str:
    details = _details(dice)
    item: Callable[[str], str] = dice.choice(
        [
            lambda name: name,
            lambda name: f"<a href='/{dice.randrange(999)}'>{name}</a>",
            lambda name: f"{name} – {_prose(dice)}",
            lambda name: f"<strong>{name}</strong>: {_prose(dice)}",
            lambda name: f"<b>{name}</b>{details()}",
            lambda name: f"{name}{details()}",
        ]
    )
    opening = "ul" if rows[0][0] is None else "ol" if rows[0][0] == 1 else "ol reversed"
    return f"<{opening}>{''.join(f'<li>{item(name)}</li>' for _, name in rows)}</{opening[:2]}>"


def definitions(rows: Rows, dice: random.Random) -> str:
    return f"<dl>{''.join(f'<dt>{_line(*row)}</dt><dd>{_prose(dice)}</dd>' for row in rows)}</dl>"


def disclosures(rows: Rows, dice: random.Random) -> str:
    details = _details(dice)
    return "".join(f"<details><summary>{_line(*row)}</summary>{details()}</details>" for row in rows)


def cards(rows: Rows, dice: random.Random) -> str:
    details, tag = _details(dice), dice.choice(["div", "div", "p", "h2", "h3", "h4"])
    link = dice.choice(["", "<a href=/item>"])
    return "".join(
        f"<div class=card>{f'<div class=rank>{number}</div>' if number else ''}"
        f"<{tag} class=name>{link}{name}{link and '</a>'}</{tag}>{details()}</div>"
        for number, name in rows
    )


def figures(rows: Rows, dice: random.Random) -> str:
    return "".join(
        f"<figure><img src=a.jpg><figcaption>{_line(*row)}</figcaption></figure><p>{_prose(dice)}</p>"
        for row in rows
    )


def lines(rows: Rows, dice: random.Random) -> str:
    return f"<p>{'<br>'.join(_line(*row) for row in rows)}</p>"


def headings(rows: Rows, dice: random.Random) -> str:
    details = _details(dice)
    start, end = dice.choice([("<h2>", "</h2>"), ("<h3>", "</h3>"), ("<p><strong>", "</strong></p>")])
    before = dice.choice([[], ["How we chose"], ["Why it matters"]])
    after = dice.sample(
        ["Conclusion", "Frequently asked questions", "What to look for", "Honourable mentions"],
        dice.randint(0, 2),
    )
    others = [[f"{start}{text}{end}<p>{_prose(dice)}</p>" for text in texts] for texts in (before, after)]
    return "".join([*others[0], *(f"{start}{_line(*row)}{end}{details()}" for row in rows), *others[1]])


_LAYOUTS: list[Callable[[Rows, random.Random], str]] = [
    table, table, table, grouped_table, comparison_table, comparison_table, html_list, html_list,
    html_list, definitions, disclosures, cards, cards, figures, lines, headings, headings, awards,
]  # fmt: skip


def _rival(length: int, dice: random.Random) -> str:
    """Other articles, often exactly as many as the list has items."""
    count = dice.choice([length, dice.randint(3, 8)])
    titles = dice.sample(_OTHER_ARTICLES, min(count, len(_OTHER_ARTICLES)))
    box, kind, item = (
        dice.choice(["aside", "aside", "div"]),
        dice.choice(["ol", "ul"]),
        dice.choice(["span", "h3"]),
    )
    links = "".join(
        f"<li><{item}><a href='/{place}'>{title}</a></{item}></li>" for place, title in enumerate(titles)
    )
    return f"<{box}><h2>{dice.choice(_MARGIN_HEADINGS)}</h2><{kind}>{links}</{kind}></{box}>"


def generated_page(labelled: LabelledPage, seed: int) -> LabelledPage | None:
    """A plain page with the same title and list; None where the page is no fit source."""
    names = labelled.names
    if not 3 <= len(names) <= _LONGEST_LIST or labelled.k not in (None, len(names)):
        return None
    dice = random.Random(f"{labelled.id} {seed}")
    ordering = dice.choices(["ranked", "unnumbered", "countdown"], [5, 4, 1])[0]
    rows = [(None if ordering == "unnumbered" else rank, escape(name)) for rank, name in enumerate(names, 1)]
    content = dice.choice(_LAYOUTS)(rows[::-1] if ordering == "countdown" else rows, dice)
    title = escape(labelled.page.titles.h1 or labelled.page.titles.title)
    intro, outro = ("".join(f"<p>{_prose(dice)}</p>" for _ in range(dice.randint(0, 2))) for _ in range(2))
    before, after = (_rival(len(names), dice) if dice.random() < chance else "" for chance in (0.2, 0.6))
    main = dice.choice(["main", "article", "div"])
    html = f"<title>{title}</title>{before}<{main}><h1>{title}</h1>{intro}{content}{outro}</{main}>{after}"
    return replace(labelled, id=f"{labelled.id}, generated", page=Page(html))
