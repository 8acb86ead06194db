import pytest

from topkcrawler.knowledge.wordlists import Language
from topkcrawler.page.document import Page
from topkcrawler.page.numbering import bare_rank, counted_in_letters, leading_number, without_counters

ENGLISH = Language("en")


@pytest.mark.parametrize(
    "lead",
    "3. |3.|03) |(3) |#3 |#3: |# 3 |No. 3 |No.3: |Nº 3. |Number 3: |Tip 3: |Step #3 – |3 – "  # noqa: SIM905
    "|3rd: |3RD. |3rd place – |=3. |3=. |T3. |3. (tie) |Third: |Three. "
    "|3\ufe0f\u20e3 |３．|3、|③ |❸|⑶ |Ⅲ. |🥉 |🥉 3. |ᐊ 3 ᐅ |ᐅ 3. |3 ➤ |★ 3 ★ |【3】|~3~ |꧁3꧂ ".split("|"),
)
def test_a_marked_number_is_read(lead):
    number = leading_number(f"{lead}Wether Law", ENGLISH)
    assert (number.value, number.rest, number.marked) == (3, "Wether Law", True)


@pytest.mark.parametrize(
    ("text", "value"), [("3", 3), ("=3", 3), ("3rd", 3), ("3[a]", 3), ("3†", 3), ("🔟", 10)]
)
def test_a_number_may_stand_alone(text, value):
    assert leading_number(text, ENGLISH)[:2] == (value, "")


def test_pictures_of_emoji_are_read_as_the_number_that_they_show():
    keycaps = "".join(f"<img alt='{digit}\ufe0f\u20e3' src=e.svg>" for digit in "12")
    blocks = Page(f"<h2>{keycaps} Ash</h2><h2><img alt=🥈 src=e.svg>Elm</h2><h2><img alt=3>Oak</h2>").blocks
    assert [block.number and block.number[:2] for block in blocks] == [(12, "Ash"), (2, "Elm"), None]


@pytest.mark.parametrize(
    "name",
    [
        "1Password",
        "3.5mm jack",
        "Xbox 360",
        "Pixel 9 Pro",
        "$5 meals",
        "1,000 Places",
        "10:30 start",
        "I. M. Pei",
        "★ 4.5 ★",
    ],
)
def test_a_name_has_no_number(name):
    assert leading_number(name, ENGLISH) is None


@pytest.mark.parametrize("name", ["7-Eleven", "7 Wonders", "=3 Wether Law", "21st Century Fox"])
def test_only_its_neighbours_can_make_a_rank_of_an_unmarked_number(name):
    assert not leading_number(name, ENGLISH).marked


@pytest.mark.parametrize(
    ("lines", "values"),
    [
        ("I. Ash|II. Elm|III. Oak|IV. Yew|V. Fir", [1, 2, 3, 4, 5]),
        ("iii) Ash|ii) Elm|i) Oak", [3, 2, 1]),
        ("(a) Ash|(b) Elm|(c) Oak", [1, 2, 3]),
        ("Part I: Ash|Part II: Elm|Part III: Oak", [1, 2, 3]),
        ("A. Ash|B. Elm|E. coli|C. Oak", [1, 2, None, 3]),
        ("|".join(f"{letter}. Ash" for letter in "ABCDEFGHIJ"), list(range(1, 11))),
        ("A. A. Milne|B. B. King|C. S. Lewis", [None] * 3),
        ("Vitamin A: eyes|Vitamin B: nerves|Vitamin C: skin", [None] * 3),
        ("Q: Why?|A: So.|Q: How?|A: Thus.", [None] * 4),
    ],
)
def test_letters_count_only_in_a_sequence(lines, values):
    numbers = counted_in_letters(lines.split("|"), ENGLISH)
    assert [numbers[n].value if n in numbers else None for n in range(len(values))] == values


@pytest.mark.parametrize(
    "text", ["3", "3.", "#3", "No. 3", "3rd", "=3", "T-3", "Rank 3", "3 of 10", "3/10", "🥉"]
)
def test_a_rank_may_stand_alone(text):
    assert bare_rank(text, ENGLISH) == 3


@pytest.mark.parametrize("text", ["3 Idiots", "Step 3", "3.5", "$3", ""])
def test_other_short_lines_are_no_rank(text):
    assert bare_rank(text, ENGLISH) is None


@pytest.mark.parametrize(
    ("lines", "wanted"),
    [
        ("a) Ash|b) Birk|c) Cold", "Ash|Birk|Cold"),
        ("Good reason to go there #1: Ash|Good reason to go there #2: Birk", "Ash|Birk"),
        ("I. M. Pei|C. Wren|Z. Hadid", "I. M. Pei|C. Wren|Z. Hadid"),
    ],
)
def test_counters_go_where_the_whole_list_has_them(lines, wanted):
    assert "|".join(without_counters(lines.split("|"), ENGLISH)) == wanted
