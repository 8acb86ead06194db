"""One list of five peaks in many kinds of markup. Every page must give the same names and heights."""

from dataclasses import dataclass

TITLE = "The 5 Best Peaks for a Day’s Walk"
PEAKS = [
    ("Harrow Pike", "912 m", "The ridge is narrow, but the view takes in three lakes."),
    ("Mönch Fell", "874 m", "A broad path climbs through larch woods to a flat top."),
    ("Old Tarn Crag", "790 m", "Scramblers like the east face, and walkers go round it."),
    ("St Bride’s Seat", "655 m", "The cairn is an hour from the station by a farm track."),
    ("Wether Law", "540 m", "It stays clear of cloud when the higher tops do not."),
]
FRAME = """<!doctype html><html lang="en"><head><meta charset="{charset}">
<title>{title} | Stile</title></head>
<body><header><nav><ul><li><a href="/">Home</a><li><a href="/walks">Walks</a><li><a href="/gear">Gear</a>
<li><a href="/maps">Maps</a><li><a href="/about">About</a></ul></nav></header>
<main><article><h1>{title}</h1>
<p>We climbed every top in the district over one summer, and these are the ones that we went back to.</p>
{body}
<p>Whichever you choose, take a map and tell someone where you are going.</p></article></main>
<aside><h3>Most read</h3><ol><li><a href="/1">Drying wet boots</a><li><a href="/2">Reading contours</a>
<li><a href="/3">Packing a day bag</a><li><a href="/4">Dogs on the hill</a><li><a href="/5">Flasks</a></ol>
</aside><footer><p>© Stile</p></footer></body></html>"""


@dataclass(frozen=True)
class Layout:
    body: str
    ordering: str = "ranked"
    ranks: tuple[int, ...] = (1, 2, 3, 4, 5)
    encoding: str = "utf-8"
    charset: str = "utf-8"

    @property
    def page(self):
        return FRAME.format(title=TITLE, body=self.body, charset=self.charset).encode(self.encoding)


def each(item, numbers=(1, 2, 3, 4, 5), *, start=0, stop=5, step=1):
    rows = list(zip(numbers, PEAKS, strict=True))[start:stop][::step]
    return "\n".join(
        item.format(n=n, name=name, height=height, text=text) for n, (name, height, text) in rows
    )


def across(cell):
    return each(cell).replace("\n", "")


BODY = "<p>{text}</p><p>Height: {height}</p>"
SECTION = "<h2>{n}. {name}</h2>" + BODY
ITEM = "<li><strong>{name}</strong>" + BODY + "</li>"
HEAD = "<tr><th>Rank</th><th>Peak</th><th>Height</th><th>Notes</th></tr>"
ROW = "<tr><td>{n}</td><td>{name}</td><td>{height}</td><td>{text}</td></tr>"
TIED = (1, 2, 2, 4, 5)
AWARDS = ("Best overall", "Best for families", "Best for scramblers", "Best by train", "Best in bad weather")
QUESTIONS = "<h2>Frequently asked questions</h2>" + each(
    "<h3>{n}. Is route {n} open in winter?</h3><p>Yes.</p>"
)
COMMENTS = each("<li><b>Walker {n}</b><p>Thanks for the list, I did number {n} last week.</p></li>")


def interrupted(item, intruder):
    return each(item, stop=2) + intruder + each(item, start=2)


LAYOUTS = {
    # Bytes and encodings
    "utf-8 with a mark": Layout(each(SECTION), encoding="utf-8-sig", charset="windows-1252"),
    "utf-16": Layout(each(SECTION), encoding="utf-16"),
    "windows-1252 called ascii": Layout(each(SECTION), encoding="cp1252", charset="us-ascii"),
    "utf-8 called utf-16": Layout(each(SECTION), charset="utf-16"),
    "an unknown charset": Layout(each(SECTION), charset="x-unknown"),
    "entities": Layout(each(SECTION).replace("ö", "&ouml;").replace("’", "&#146;").replace(" F", "&nbsp;F")),
    "line breaks in names": Layout(
        each(SECTION).replace(" Pike", "\r\n\t Pike").replace("ther", "<wbr>ther")
    ),
    # Broken markup
    "unclosed items": Layout("<ol>" + each("<li><b>{name}</b><p>{text}<p>Height: {height}") + "</ol>"),
    "unclosed cells": Layout(
        f"<table>{HEAD}" + each("<tr><td>{n}<td>{name}<td>{height}<td>{text}") + "</table>"
    ),
    "unclosed divs": Layout(each("<div class=peak>" + SECTION)),
    "unclosed bold": Layout(each("<h2>{n}. <b>{name}</h2>" + BODY)),
    "stray end tags": Layout(interrupted(SECTION, "</div></span></p>")),
    "mismatched heading tags": Layout(each("<h2>{n}. {name}</h3>" + BODY)),
    "upper-case tags": Layout(each("<H2 ALIGN=left>{n}. <FONT SIZE=5>{name}</FONT></H2>" + BODY)),
    "items without a list": Layout(each("<li><b>{n}. {name}</b>" + BODY + "</li>")),
    "an embed before the text": Layout(
        each("<div><h2>{n}. {name}</h2><embed src=map.svg>" + BODY + "</div>")
    ),
    # Numbering and list-like elements
    "ol reversed": Layout("<ol reversed>" + each(ITEM, step=-1) + "</ol>", "countdown"),
    "li value": Layout("<ol>" + each(ITEM.replace("<li>", "<li value={n}>"), step=-1) + "</ol>", "countdown"),
    "ol type": Layout("<ol type=I>" + each(ITEM) + "</ol>"),
    "an ol for each item": Layout(each("<ol start={n}><li><b>{name}</b></li></ol>" + BODY)),
    "ol of headings": Layout("<ol>" + each("<li><h3>{name}</h3>" + BODY + "</li>") + "</ol>"),
    "bullets": Layout("<ul>" + each(ITEM) + "</ul>", "unnumbered"),
    "definition list": Layout("<dl>" + each("<dt>{n}. {name}<dd>{text}<dd>Height: {height}") + "</dl>"),
    "details": Layout(each("<details><summary>{n}. {name}</summary>" + BODY + "</details>")),
    "aria list": Layout(each("<div role=listitem><div role=heading>{n}. {name}</div>" + BODY + "</div>")),
    "line breaks": Layout("<p>" + each("<b>{n}. {name}</b><br>{text}<br>Height: {height}<br><br>") + "</p>"),
    "figures": Layout(each("<figure><img src={n}.jpg><figcaption>{n}. {name}</figcaption></figure>" + BODY)),
    "a number of its own": Layout(each("<div><div>{n}</div><h3>{name}</h3>" + BODY + "</div>")),
    "a number in a span": Layout(each("<h2><span>0{n}</span>{name}</h2>" + BODY)),
    "roman numerals": Layout(each(SECTION, ("I", "II", "III", "IV", "V"))),
    "circled numbers": Layout(each("<h2>{n} {name}</h2>" + BODY, "①②③④⑤")),
    "keycaps": Layout(each("<h2>{n}\ufe0f\u20e3 {name} 🏔️</h2>" + BODY)),
    "ordinals": Layout(each("<h2>{n}: {name}</h2>" + BODY, ("1st", "2nd", "3rd", "4th", "5th"))),
    "countdown": Layout(each("<h2>#{n} – {name}</h2>" + BODY, step=-1), "countdown"),
    "ties": Layout(each(SECTION, TIED), ranks=TIED),
    "a change of tag": Layout(each(SECTION, stop=3) + each(SECTION.replace("h2", "h3"), start=3)),
    "awards over names": Layout(each("<h2>{n}</h2><h3>{name}</h3>" + BODY, AWARDS), "unnumbered"),
    # Table grids
    "row headers": Layout(
        f"<table>{HEAD}" + each(ROW.replace("<td>{name}</td>", "<th>{name}</th>")) + "</table>"
    ),
    "a repeated header": Layout(f"<table>{HEAD}{interrupted(ROW, HEAD)}{HEAD}</table>"),
    "a header of td": Layout(f"<table>{HEAD.replace('th>', 'td>')}{each(ROW)}</table>"),
    "a footer first": Layout(
        f"<table><thead>{HEAD}</thead><tfoot><tr><td></td><td>Average</td><td>754 m</td></tr></tfoot>"
        f"<tbody>{each(ROW)}</tbody></table>"
    ),
    "a row of totals": Layout(f"<table>{HEAD}{each(ROW)}<tr><td><td>Total<td>3,771 m<td></table>"),
    "an advert row": Layout(
        f"<table>{HEAD}{interrupted(ROW, '<tr><td colspan=4>Boots, a third off')}</table>"
    ),
    "a tie by rowspan": Layout(
        f"<table>{HEAD}{each(ROW, TIED)}</table>".replace("<td>2<", "<td rowspan=2>2<", 1).replace(
            "<td>2</td>", ""
        ),
        ranks=TIED,
    ),
    "a rowspan before the name": Layout(
        "<table><tr><th>Rank<th>District<th>Peak<th>Height<tr><td>1<td rowspan=5>North"
        + each("<tr><td>{n}<td>{name}<td>{height}").removeprefix("<tr><td>1")
        + "</table>"
    ),
    "the name in a late column": Layout(
        "<table><tr><th>#<th>Height<th>Peak" + each("<tr><td>{n}<td>{height}<td>{name}") + "</table>"
    ),
    "items as columns": Layout(
        f"<table><tr><th>Peak{across('<th>{name}')}<tr><th>Rank{across('<td>{n}')}"
        f"<tr><th>Height{across('<td>{height}')}</table>"
    ),
    "two tables": Layout(
        f"<table>{HEAD}{interrupted(ROW, f'</table><p>Lower tops.</p><table>{HEAD}')}</table>"
    ),
    "a layout table": Layout(f"<table><tr><td><a href=/>Back</a></td><td>{each(SECTION)}</td></tr></table>"),
    "a summary table": Layout(
        f"<table>{HEAD}{each(ROW)}</table>" + each("<h2>{n}. {name}</h2><p>{text}</p>")
    ),
    # Hidden and struck-out text
    "a hidden item": Layout(
        "<ol>" + interrupted(ITEM, "<li hidden><strong>Gone Hill</strong></li>") + "</ol>"
    ),
    "a hidden copy": Layout(f"<div style='display:none'>{each('<h2>{n}. Draft</h2>')}</div>{each(SECTION)}"),
    "a template": Layout(f"<template>{each('<h2>{n}. Draft</h2>')}</template>{each(SECTION)}"),
    "a commented item": Layout(interrupted(SECTION, "<!-- <h2>3. Gone Hill</h2> -->")),
    "a struck item": Layout("<ul>" + interrupted(ITEM, "<li><s>Gone Hill</s></li>") + "</ul>", "unnumbered"),
    "struck corrections": Layout(
        each("<h2>{n}. <del>Old</del> {name}</h2><p>{text}</p><p>Height: <s>1 m</s> {height}</p>")
    ),
    "text for screen readers": Layout(
        each("<h2>{n}. {name}<span class=sr-only>(opens a tab)</span></h2>" + BODY)
    ),
    "permalinks": Layout(each("<h2>{n}. {name}<a href='#p{n}' aria-hidden=true>¶</a></h2>" + BODY)),
    "footnotes": Layout(
        f"<table>{HEAD}"
        + each("<tr><td>{n}<td>{name}<sup>[{n}]</sup><td>{height}<sup>a</sup><td>")
        + "</table>"
    ),
    "ruby": Layout(each("<h2>{n}. <ruby>{name}<rp>(</rp><rt>peek</rt><rp>)</rp></ruby></h2>" + BODY)),
    # Other content on the page
    "a table of contents": Layout("<ol>" + each("<li><a href='#p{n}'>{name}</a>") + "</ol>" + each(SECTION)),
    "questions": Layout(each(SECTION) + QUESTIONS),
    "comments": Layout(
        f"{each(SECTION)}<section id=comments><h2>5 comments</h2><ol>{COMMENTS}</ol></section>"
    ),
    "a sponsored heading": Layout(interrupted(SECTION, "<h2>Sponsored: Stout Boots</h2><p>Height: 2 m</p>")),
    "group headings": Layout("<h2>North</h2>" + interrupted(SECTION.replace("h2", "h3"), "<h2>South</h2>")),
    "steps in each item": Layout(each(SECTION + "<ol>" + "<li>Walk on past gate {n}." * 5 + "</ol>")),
    "honourable mentions": Layout(
        each(SECTION) + "<h2>Honourable mentions</h2><ul><li>Low Dodd<li>Bell Rigg</ul>"
    ),
}
