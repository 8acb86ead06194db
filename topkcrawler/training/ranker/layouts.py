"""Writes a list of names in the layouts that labelled pages have few of, such as tables."""

import random
from collections.abc import Callable, Sequence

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
_PLACES = [
    "Norway", "Chile", "Kenya", "Japan", "Portugal", "Canada", "North Coast", "Old Town", "River Valley",
    "Eastmoor", "Upper Dale", "Harbour Side", "Westfold", "Lake Country", "Southgate",
]  # fmt: skip
_COLUMNS: dict[str, Callable[[random.Random], str]] = {
    "Price": lambda rng: f"${rng.randrange(5, 900)}",
    "Score": lambda rng: f"{rng.uniform(5, 10):.1f}",
    "Year": lambda rng: str(rng.randrange(1950, 2026)),
    "Size": lambda rng: f"{rng.randrange(20, 4000):,} m",
    "Location": lambda rng: rng.choice(_PLACES),
    "Known for": lambda rng: rng.choice(_POINTS),
    "Notes": lambda rng: rng.choice(_SENTENCES),
}
_ADVERT_LABELS = ["Sponsored", "Promoted", "Advertisement", "Ad", "Partner content"]
MADE_UP_NAMES = [
    "Larkfield Club", "Tessel One", "Brightway Plus", "Nordvik Direct", "Quillo", "Oakdesk", "Zenmark",
    "Paper Owl", "Marlow & Finch", "Corvane", "Ashgrove", "Veldt Works",
]  # fmt: skip
_NAME_HEADERS = ["Name", "Name", "Title", "Entry", "Pick"]
_USES = [
    "beginners", "families", "travel", "value", "experts", "small spaces", "winter", "students", "gifts",
    "weekends", "teams", "speed", "looks", "children", "most people",
]  # fmt: skip
LONGEST_LIST = len(_USES)

Rows = Sequence[tuple[int | None, str]]
"""Each item's number, if it shows one, and its name as HTML."""


def prose(rng: random.Random) -> str:
    return " ".join(rng.sample(_SENTENCES, rng.randint(1, 2)))


def _line(number: int | None, name: str) -> str:
    return f"{number}. {name}" if number else name


def _details(rng: random.Random) -> Callable[[], str]:
    """One way of filling the items of a page."""
    labels = rng.sample(list(_COLUMNS), 2)
    return rng.choice(
        [
            lambda: f"<p>{prose(rng)}</p>",
            lambda: f"<p>{prose(rng)}</p><ul><li>{'<li>'.join(rng.sample(_POINTS, rng.randint(2, 5)))}</ul>",
            lambda: "".join(f"<p><b>{label}:</b> {_COLUMNS[label](rng)}</p>" for label in labels),
            lambda: f"<img src=a.jpg><p class=price>{_COLUMNS['Price'](rng)}</p><p>{prose(rng)}</p>",
        ]
    )


def _with_advert(rows: Rows, rng: random.Random) -> Rows:
    """Some unnumbered lists get a paid entry, whose label stands in its own line."""
    if rows[0][0] is not None or rng.random() > 0.3:
        return rows
    advert = f"{rng.choice(MADE_UP_NAMES)} <small>{rng.choice(_ADVERT_LABELS)}</small>"
    place = rng.randrange(len(rows))
    return [*rows[:place], (None, advert), *rows[place:]]


def table(rows: Rows, noun: str, rng: random.Random) -> str:
    columns = rng.sample(list(_COLUMNS), rng.randint(1, 4))
    name_header = rng.choice([noun, rng.choice(_NAME_HEADERS)])
    # The name is mostly the first column of words, unless its header says what the title lists.
    may_follow = ("Year", "Score", *(["Location", "Known for"] if name_header == noun else []))
    columns.insert(int(columns[0] in may_follow and rng.random() < 0.6), name_header)
    name_tag, ranks = rng.choice(["td", "td", "th"]), rows[0][0] is not None
    lines = ["<tr>" + "<th>Rank" * ranks + "".join(f"<th>{column}" for column in columns)]
    for number, name in _with_advert(rows, rng):
        cells = (
            f"<td>{_COLUMNS[each](rng)}" if each in _COLUMNS else f"<{name_tag}>{name}" for each in columns
        )
        lines.append("<tr>" + f"<td>{number}" * ranks + "".join(cells))
    return f"<table>{''.join(lines)}</table>"


def grouped_table(rows: Rows, noun: str, rng: random.Random) -> str:
    """A cell that spans several rows stands before the names."""
    column, lines = rng.choice(list(_COLUMNS)), []
    for place, (number, name) in enumerate(rows):
        group = f"<td rowspan={min(3, len(rows) - place)}>{rng.choice(_PLACES)}" * (place % 3 == 0)
        lines.append(f"<tr>{f'<td>{number}' * bool(number)}{group}<td>{name}<td>{_COLUMNS[column](rng)}")
    header = f"<tr>{'<th>Rank' * bool(rows[0][0])}<th>Region<th>{rng.choice(_NAME_HEADERS)}<th>{column}"
    return f"<table>{header}{''.join(lines)}</table>"


def table_by_place(rows: Rows, noun: str, rng: random.Random) -> str:
    """A column of other names stands before that of the items, which only its header tells."""
    places, column = rng.sample(_PLACES, len(rows)), rng.choice(["Price", "Score", "Size"])
    header = f"<tr><th>{rng.choice(['Region', 'District', 'Origin', 'Maker'])}<th>{noun}<th>{column}"
    lines = (
        f"<tr><td>{place}<td>{name}<td>{_COLUMNS[column](rng)}"
        for place, (_, name) in zip(places, rows, strict=True)
    )
    return f"<table>{header}{''.join(lines)}</table>"


def comparison_table(rows: Rows, noun: str, rng: random.Random) -> str:
    """Each item has a column."""
    lines = ["<th>" + rng.choice(["", *_NAME_HEADERS]) + "".join(f"<th>{name}" for _, name in rows)]
    if rows[0][0]:
        lines.append("<th>Rank" + "".join(f"<td>{number}" for number, _ in rows))
    for label in rng.sample(list(_COLUMNS), rng.randint(2, 4)):
        lines.append(f"<th>{label}" + "".join(f"<td>{_COLUMNS[label](rng)}" for _ in rows))
    return f"<table><tr>{'<tr>'.join(lines)}</table>"


def awards(rows: Rows, noun: str, rng: random.Random) -> str:
    details = _details(rng)
    return "".join(
        f"<h2>{_line(number, f'Best for {use}')}</h2><h3>{name}</h3>{details()}"
        for (number, name), use in zip(rows, rng.sample(_USES, len(rows)), strict=True)
    )


def html_list(rows: Rows, noun: str, rng: random.Random) -> str:
    details = _details(rng)
    item: Callable[[str], str] = rng.choice(
        [
            lambda name: name,
            lambda name: f"<a href='/{rng.randrange(999)}'>{name}</a>",
            lambda name: f"{name} – {prose(rng)}",
            lambda name: f"<strong>{name}</strong>: {prose(rng)}",
            lambda name: f"<b>{name}</b>{details()}",
            lambda name: f"{name}{details()}",
        ]
    )
    rows = _with_advert(rows, rng)
    opening = "ul" if rows[0][0] is None else "ol" if rows[0][0] == 1 else "ol reversed"
    return f"<{opening}>{''.join(f'<li>{item(name)}</li>' for _, name in rows)}</{opening[:2]}>"


def definitions(rows: Rows, noun: str, rng: random.Random) -> str:
    return f"<dl>{''.join(f'<dt>{_line(*row)}</dt><dd>{prose(rng)}</dd>' for row in rows)}</dl>"


def disclosures(rows: Rows, noun: str, rng: random.Random) -> str:
    details = _details(rng)
    return "".join(f"<details><summary>{_line(*row)}</summary>{details()}</details>" for row in rows)


def cards(rows: Rows, noun: str, rng: random.Random) -> str:
    details, tag = _details(rng), rng.choice(["div", "div", "p", "h2", "h3", "h4"])
    link = rng.choice(["", "<a href=/item>"])

    def card(label: str, name: str) -> str:
        return (
            f"<div class=card>{label}<{tag} class=name>{link}{name}{link and '</a>'}</{tag}>{details()}</div>"
        )

    written = [card(f"<div class=rank>{number}</div>" if number else "", name) for number, name in rows]
    if rng.random() < 0.5:
        label = f"<span class=label>{rng.choice(_ADVERT_LABELS)}</span>"
        written.insert(rng.randrange(len(rows)), card(label, rng.choice(MADE_UP_NAMES)))
    return "".join(written)


def figures(rows: Rows, noun: str, rng: random.Random) -> str:
    return "".join(
        f"<figure><img src=a.jpg><figcaption>{_line(*row)}</figcaption></figure><p>{prose(rng)}</p>"
        for row in rows
    )


def lines(rows: Rows, noun: str, rng: random.Random) -> str:
    return f"<p>{'<br>'.join(_line(*row) for row in rows)}</p>"


def headings(rows: Rows, noun: str, rng: random.Random) -> str:
    details = _details(rng)
    start, end = rng.choice([("<h2>", "</h2>"), ("<h3>", "</h3>"), ("<p><strong>", "</strong></p>")])
    before = rng.choice([[], ["How we chose"], ["Why it matters"]])
    after = rng.sample(
        ["Conclusion", "Frequently asked questions", "What to look for", "Honourable mentions"],
        rng.randint(0, 2),
    )
    others = [[f"{start}{text}{end}<p>{prose(rng)}</p>" for text in texts] for texts in (before, after)]
    return "".join(
        [
            *others[0],
            *(f"{start}{_line(*row)}{end}{details()}" for row in _with_advert(rows, rng)),
            *others[1],
        ]
    )


def sections(rows: Rows, noun: str, rng: random.Random) -> str:
    """Groups under headings of their own, each numbered from 1."""
    size, details = max(2, len(rows) // rng.randint(2, 4)), _details(rng)
    item = rng.choice(["<h3>{}. {}</h3>{}", "<p><b>{}. {}</b></p>{}", "<li value={}><b>{}</b>{}</li>"])
    starts = range(0, len(rows) - 1, size)
    parts = []
    for start, end, use in zip(starts, [*starts[1:], None], rng.sample(_USES, len(starts)), strict=True):
        names = [name for _, name in sorted(rows, key=lambda row: row[0] or 0)[start:end]]
        items = "".join(item.format(number, name, details()) for number, name in enumerate(names, 1))
        parts.append(f"<h2>For {use}</h2>{f'<ol>{items}</ol>' if item.startswith('<li') else items}")
    return "".join(parts)


def continued(rows: Rows, noun: str, rng: random.Random) -> str:
    """The first items have sections, and the rest a line each."""
    half, details, tag = max(3, len(rows) // 2), _details(rng), rng.choice(["h2", "h3"])
    first = "".join(f"<{tag}>{_line(*row)}</{tag}>{details()}" for row in rows[:half])
    rest = "".join(f"<li>{_line(*row)}</li>" for row in rows[half:])
    return f"{first}<h2>{rng.choice(['The rest', 'And the others'])}</h2><ul>{rest}</ul>" if rest else first


LAYOUTS: list[Callable[[Rows, str, random.Random], str]] = [
    table, table, table, grouped_table, comparison_table, comparison_table, html_list, html_list,
    html_list, definitions, disclosures, cards, cards, figures, lines, headings, headings, awards,
    table_by_place, sections, continued,
]  # fmt: skip
