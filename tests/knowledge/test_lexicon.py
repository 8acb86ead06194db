import pytest
from hypothesis import given
from hypothesis import strategies as st

from topkcrawler.errors import InputError
from topkcrawler.knowledge.lexicon import singular
from topkcrawler.knowledge.tables import Table, write_table


@pytest.mark.parametrize(
    "forms",
    [
        "Movies movie",
        "cities city",
        "cookies cookie",
        "leaves leaf",
        "mice mouse",
        "people person",
        "women woman",
        "ways way",
        "buses bus",
        "CRMs crm",
        "smartwatches smartwatch",
        "series series",
        "news news",
        "species species",
        "business business",
        "software software",
    ],
)
def test_singular(forms):
    word, expected = forms.split()
    assert singular(word) == expected


@given(
    st.dictionaries(st.text("ab é", min_size=1, max_size=4), st.integers(0, 600)), st.text("ab é", max_size=4)
)
def test_a_table_answers_as_a_dict_does(tmp_path_factory, lengths, other):
    folder = tmp_path_factory.mktemp("table")
    write_table(folder / "rows", [(key, "x" * length) for key, length in lengths.items()])
    table = Table("rows", folder)
    for key in [*lengths, other]:
        assert table.get(key) == (["x" * lengths[key]] if key in lengths else None)
        assert table.continues(key) == any(longer.startswith(key + " ") for longer in lengths)


def test_a_damaged_table_is_refused(tmp_path):
    (tmp_path / "rows").write_text("no gzip")
    with pytest.raises(InputError, match="damaged"):
        Table("rows", tmp_path)
