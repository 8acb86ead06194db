import pytest

from tests.content.marked import bullets, field, headings, read, read_with_columns
from topkcrawler.items import Column, Price

NAMES = ["Aster Air", "Birch 2", "Cedar"]


@pytest.mark.parametrize(
    "line",
    [
        "{}",
        "{}:",
        "“{}”",
        "🏆 {} ⭐",
        "{}<sup><a href='#note'>1</a></sup>",
        "{}<sup>[a]</sup>",
        "{}[12]",
        "<span>{}</span><sup>1</sup><sup>2</sup>",
        "{}*",
        "<s>Old name</s> {}",
        "{} (tie)",
        "{} – NEW ENTRY",
        "{} ($1,299)",
        "{} for $235",
        "{} — £20",
        "{} Review",
        "{} ($260) — Best timbre",
        "Why we picked the {}",
        "{} – best for travel",
        "{} (Best overall)",
        "Best for travel: {}",
        "Editor’s choice – {}",
        "{} | Light and cheap to run",
        "{} [Light and cheap to run]",
        "{} by Jo Marsh (2019)",
        "{} <small>the quiet one</small>",
        "{}, 36, from Norway",
        "{} 4.5/5",
        "{} <span>15,00 €</span>",
        "{}, best for travel",
        "{}<br>The quiet one",
        "<span>Best for travel</span> <a href=/x>{}</a>",
        "<a href=/x>{}</a><span>Quiet and light</span>",
        "Jo Marsh, “{}”",
        "{} from Slow Kitchen",
    ],
)
def test_a_heading_gives_the_thing_alone(line):
    assert field(headings(*(f"{n}. {line.format(name)}" for n, name in enumerate(NAMES, 1))), "name") == NAMES


@pytest.mark.parametrize(
    "lines",
    [
        ("Mad Max: Fury Road", "Heat", "Alien", "Blade Runner (Final Cut)"),
        ("Star Wars: A New Hope", "Star Wars: The Last Jedi", "Star Wars: Rogue One"),
        ("Best Buy", "Best Western", "Target"),
        ("Best in Show", "Most Wanted", "Top Gun", "Heat", "Alien"),
        ("Call Me by Your Name", "Stand by Me", "Heat", "Alien"),
        ("Acme, Inc.", "Birch Co., Ltd.", "Cedar, LLC"),
        ("Sand Institute (SI)", "Vale College (VC)", "Hill School (HS)"),
        ("Gifts under $50", "Gifts under $20", "Gifts Under $10"),
        ("J. Cole", "T. Rex", "M. Ward"),
        ("Yahoo!", "Jeopardy!", "M*A*S*H", "C++", "A*"),
        ("1917", "300", "1984"),
        ("Rock ’n’ Roll", "’Salem’s Lot", "Farmers’"),
        ("Sleep well, then work", "Eat less, move more", "Save first, spend later"),
        ("The ending, Whiplash", "First race, Rush", "The dance, Ex Machina"),
        ("Washington, D.C.", "Paris", "St. Louis"),
    ],
)
def test_names_that_only_look_structured_stay_whole(lines):
    assert field(headings(*lines), "name") == list(lines)


def test_a_name_keeps_its_own_colon_beside_the_lists_separator():
    page = headings("Mad Max: Fury Road – a long chase", "Heat – cops and robbers", "Alien – dread in space")
    assert field(page, "name") == ["Mad Max: Fury Road", "Heat", "Alien"]


def test_a_separator_inside_a_marked_title_is_part_of_it():
    page = headings("<i>Dune: Part Two</i>", "<i>Alien: Romulus</i>", "<i>Tron: Legacy</i>")
    assert field(page, "name") == ["Dune: Part Two", "Alien: Romulus", "Tron: Legacy"]


def test_the_name_is_the_side_that_the_text_repeats():
    page = """<h2 item>Back to basics: Star Moth</h2><p>Star Moth is simple.</p>
        <h2 item>A thumb workout: Iron Fist</h2><p>Iron Fist hurts.</p>"""
    assert field(page, "name") == ["Star Moth", "Iron Fist"]


def test_award_and_price_go_to_their_fields():
    item = read(headings("1. Best overall: Aster Air ($999)", "2. Best for travel: Birch ($450)"))[0]
    assert (item.name, item.award, item.price) == ("Aster Air", "Best overall", Price(999, "USD"))
    assert item.heading == "1. Best overall: Aster Air ($999)"


def test_recurring_parts_become_columns():
    items, columns = read_with_columns(headings("Salt by Jo Marsh (2019)", "Ember by Li Wen (1987)"))
    assert items[1].attributes == {"by": "Li Wen", "year": "1987"}
    assert set(columns) == {Column("by", "pair"), Column("year", "concept")}


def test_an_unlabelled_column_is_named_by_the_taxonomy():
    items, columns = read_with_columns(
        headings("Aster (France)", "Birch (Japan)", "Cedar (Brazil)", "Elm (Kenya)")
    )
    assert columns == [Column("country", "concept")]
    assert items[1].attributes == {"country": "Japan"}


@pytest.mark.parametrize(
    "item",
    [
        "<h2 item>{award}</h2><h3>{name}</h3><p>It is good at {name} things.</p>",
        "<h2 item>{award}</h2><div>$20</div><p><a href='/{name}'>{name}</a></p><p>Fine.</p>",
        "<h2 item>{award}</h2><p>We chose the <b>{name}</b> after a month of tests.</p>",
        "<div><h3>{name}</h3><h4 item>{award}</h4><p>It is good.</p></div>",
        "<h2>{award}</h2><h3 item>{name}</h3><p>It is good.</p>",
        "<div><span>{award}</span><h3 item>{name}</h3><p>It is good.</p></div>",
        "<h2 item>{name}</h2><p><b>{award}</b></p><p>It is good.</p>",
        "<p item><b>{award}:</b> {name}</p>",
    ],
)
def test_name_and_award_on_lines_of_their_own(item):
    awards = ["Best overall", "Best on a budget", "Most portable"]
    items = read("".join(item.format(name=n, award=a) for n, a in zip(NAMES, awards, strict=True)))
    assert [(item.name, item.award) for item in items] == list(zip(NAMES, awards, strict=True))


@pytest.mark.parametrize(
    "line",
    [
        "<b>{}</b> – It runs all day.",
        "<b>{}:</b> It runs all day.",
        "<b>{}.</b> It runs all day.",
        "<b>{}</b>It runs all day.",
        "<a href='/x'>{}</a>: It runs all day.",
        "<b>{}</b> (2019): It runs all day.",
        "{} – It runs all day.",
        "{}: It runs all day.",
        "{}. It runs all day.",
        "{}<br>It runs all day.",
    ],
)
def test_a_description_that_shares_the_names_block(line):
    items = read(bullets(line.format("Aster Air"), line.format("Cedar")))
    assert [(i.name, i.description) for i in items] == [
        ("Aster Air", "It runs all day."),
        ("Cedar", "It runs all day."),
    ]


def test_a_name_that_is_the_subject_leaves_the_sentence_whole():
    item = read(bullets("<b>Aster</b> runs all day.", "<b>Birch</b> folds flat."))[0]
    assert (item.name, item.description) == ("Aster", "Aster runs all day.")


def test_a_paragraphs_subject_is_its_name():
    text = " is a small and quiet machine that runs for most of a week on one charge. We like it."
    assert field(bullets(*(name + text for name in NAMES)), "name") == NAMES


def test_a_link_in_one_tip_is_not_its_name():
    tips = [
        "Keep every login of the family in a <a href=/x>password manager</a> that you trust.",
        "Lock it.",
        "Log out.",
    ]
    assert field(bullets(*tips), "name")[0].startswith("Keep every login")


def test_taglines_on_some_lines_only():
    page = headings(
        "Aster: light enough to carry", "Birch", "Cedar – built for daily use", "Elm", "Fir: Part Two"
    )
    assert field(page, "name") == ["Aster", "Birch", "Cedar", "Elm", "Fir: Part Two"]


def test_a_comma_before_values_of_one_kind():
    items = read(headings("Lyon, France", "Kyoto, Japan", "Recife, Brazil", "Lamu, Kenya"))
    assert (items[1].name, items[1].attributes) == ("Kyoto", {"country": "Japan"})


def test_subtitles_stay_in_lists_of_works_and_in_tables():
    films = ["Alien: Romulus", "Dune: Part Two", "Tron: Legacy"]
    assert field(headings(*films), "name", concept="Films") == films
    rows = "".join(f"<tr><td item>{film}<td>PG" for film in films)
    assert field(f"<table>{rows}</table>", "name") == films


def test_a_line_break_that_wraps_a_name():
    assert field(headings("Aster<br>Air", "Cedar<br>Point"), "name") == ["Aster Air", "Cedar Point"]


def test_letters_that_count_are_no_part_of_the_name():
    assert field(headings("a) Aster", "b) Birch", "c) Cedar"), "name") == ["Aster", "Birch", "Cedar"]


def test_the_concept_after_every_name_is_dropped():
    page = headings(*(f"{name} tutoring platform" for name in NAMES))
    assert field(page, "name", concept="Tutoring Platforms") == NAMES


def test_a_recording_keeps_its_maker():
    lines = ["The Fells – High Water", "Jo Marsh – Salt (2019)", "Tern – Low Tide (2020)"]
    names = ["The Fells – High Water", "Jo Marsh – Salt", "Tern – Low Tide"]
    assert field(headings(*lines), "name", concept="albums") == names


def test_a_remark_leaves_a_name_but_a_model_stays():
    lines = ["Aster (formerly Alder)", "Birch (2nd Gen)", "Cedar", "Dahlia", "Elder"]
    assert field(headings(*lines), "name")[:2] == ["Aster", "Birch (2nd Gen)"]
    lines = ["Aster [DVD]", "BHB (Big Hill Bank)", "Cedar", "Dahlia", "Elder"]
    assert field(headings(*lines), "name")[:2] == ["Aster", "BHB"]


def test_a_heading_that_is_a_sentence_names_what_it_links():
    line = "A <a href=/{0}>pair of {0}</a> that will keep you warm all winter, however cold it gets."
    assert field(headings(line.format("gloves"), line.format("socks")), "name") == ["gloves", "socks"]


def test_a_date_before_a_colon_is_no_name():
    items = read(headings("3 May: The Flood", "9 June: The Long Drought"))
    assert [(item.name, item.attributes) for item in items] == [
        ("The Flood", {"date": "3 May"}),
        ("The Long Drought", {"date": "9 June"}),
    ]


@pytest.mark.parametrize(
    ("line", "prose"),
    [
        ("3.{n}. {name}", "It is good."),
        ("The {award} King: {name}", "{name} is good."),
        ("Best {award} {name}", "It is good."),
        ("{name} Analysis: Quiet And Light", "{name} is good."),
        ("{name} for {award} Work", "<b>{name}</b> is good."),
    ],
)
def test_what_a_list_puts_round_its_names(line, prose):
    awards = ["budget", "value", "travel"] if line.startswith("Best") else ["Budget", "Value", "Travel"]
    item = f"<h2 item>{line}</h2><p>{prose}</p>"
    page = "".join(item.format(n=n + 1, name=NAMES[n], award=awards[n]) for n in range(3))
    assert field(page, "name") == NAMES


def test_in_a_list_of_books_the_author_is_no_part_of_the_name():
    page = headings("Jo Marsh, The Long Winter", "Li Wen, Salt", "Orla Penhale, A Year of Rain")
    assert field(page, "name", concept="books") == ["The Long Winter", "Salt", "A Year of Rain"]


def test_a_summary_table_tells_which_side_is_the_name():
    page = headings("Quiet Hero: Aster", "Big Spender: Birch", "Road Warrior: Cedar")
    table = "<table><tr><th>Tool<th>Size<tr><td>Aster<td>S<tr><td>Birch<td>M<tr><td>Cedar<td>L</table>"
    assert field(table + page, "name") == ["Aster", "Birch", "Cedar"]


@pytest.mark.parametrize("remark", ["(formerly Alder Mail)", "(previously Alder Mail) – best for teams"])
def test_a_former_name_is_an_attribute(remark):
    item = read(headings(f"Aster {remark}", "Birch", "Cedar"))[0]
    assert (item.name, item.attributes) == ("Aster", {"formerly": "Alder Mail"})


def test_one_name_may_end_in_a_word_that_lists_add_to_all():
    page = "<h2 item>Harbour Review</h2><p><b>Harbour</b> tutors well.</p>" + headings("Birch", "Cedar")
    assert field(page, "name")[0] == "Harbour Review"


@pytest.mark.parametrize(
    "lines",
    [
        ("The Budget King: Aster", "The Quiet One: Birch", "The Safe Bet: Cedar"),
        ("Aster: Europe’s Grand Canyon", "Birch: The Long Way", "Cedar"),
    ],
)
def test_an_epithet_is_no_name(lines):
    assert field(headings(*lines), "name") == ["Aster", "Birch", "Cedar"]


def test_a_name_stands_on_the_side_that_the_other_names_do():
    lines = {
        "Aster Air": "Para el trabajo",
        "Birch Go": "Carreras",
        "Cedar Fold": "Para viajar",
        "Elder Max": "Ocio",
    }
    page = "".join(
        f"<h2 item>{name} — {use}</h2><p>Es para <b>{use if name == 'Birch Go' else 'todos'}</b>.</p>"
        for name, use in lines.items()
    )
    assert field(page, "name") == list(lines)


def test_a_category_before_the_name_is_not_trimmed_into_a_name():
    page = (
        "<h2 item>Beginner coach courses: Aster Start</h2><p>Aster Start takes a week.</p>"
        "<h2 item>Career coach courses: Birch Diploma</h2><p>It helps a career along.</p>"
        "<h2 item>Evening coach courses: Cedar Track</h2><p>Cedar Track takes a year.</p>"
        "<h2 item>Weekend coach courses: Elder Path</h2><p>Elder Path takes two.</p>"
        "<h2 item>Summer coach courses: Fir Camp</h2><p>Fir Camp takes a month.</p>"
    )
    names = ["Aster Start", "Birch Diploma", "Cedar Track", "Elder Path", "Fir Camp"]
    assert field(page, "name", concept="coach courses") == names


def test_a_former_name_is_without_the_words_that_introduce_it():
    item = read(headings("Aster (previously known as Alder)", "Birch", "Cedar"))[0]
    assert (item.name, item.attributes) == ("Aster", {"formerly": "Alder"})
