import pytest

from tests.library.made import made
from topkcrawler.errors import InputError
from topkcrawler.knowledge.taxonomy import Taxonomy
from topkcrawler.training.library_taxonomy import write_taxonomy


def test_lists_become_an_is_a_file_that_the_extractor_reads(library, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    library.add(
        [
            made("a.example", "Quillet, Ink\tStead", concept="Website Builders"),
            made("a.example", "Quillet", concept="Website Builders", path="again"),
            made(
                "b.example", "quillet, One that you can set up in a day", concept="Website Builder for Shops"
            ),
            made("c.example", "Start small", concept="Tips"),
            made("d.example", "Aster", concept=None),
        ]
    )
    output = tmp_path / "isa.tsv"
    assert "2 is-a pairs" in write_taxonomy(library.path, output)
    assert output.read_text() == "website builder\tQuillet\t2\nwebsite builder\tInk Stead\t1\n"
    assert Taxonomy.load().longest_instance("website builders", ["ink", "stead"]) == 0
    assert Taxonomy.load(output).longest_instance("website builders", ["ink", "stead"]) == 2


def test_an_empty_library_writes_nothing(library, tmp_path):
    with pytest.raises(InputError, match="Crawl or load"):
        write_taxonomy(library.path, tmp_path / "isa.tsv")
    assert not (tmp_path / "isa.tsv").exists()


def test_the_library_is_never_overwritten(library):
    with pytest.raises(InputError, match="library itself"):
        write_taxonomy(library.path, library.path)
