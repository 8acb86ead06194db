import gzip
import subprocess
import sys

import pytest

from topkcrawler.errors import InputError
from topkcrawler.knowledge.taxonomy import Taxonomy

PAIRS = "laptops\tAster Air 13\t4\nlaptop\tBirch Café\t1\nbrand\tAster\t9\nbrand\tBirch\t7\nbrand\tCedar\t2\n"


@pytest.fixture(scope="module")
def shipped():
    return Taxonomy.load()


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return tmp_path / "cache/topkcrawler"


@pytest.fixture
def file(tmp_path):
    (tmp_path / "isa.tsv").write_text(PAIRS, encoding="utf-8")
    return tmp_path / "isa.tsv"


@pytest.mark.parametrize(
    ("concept", "text", "length"),
    [
        ("Dog Breeds", "the golden retriever", 2),
        ("Tallest Mountains", "mount everest nepal", 2),
        ("Cities", "são paulo", 2),
        ("Types of Pasta", "penne rigate", 1),
        ("Fruits to Grow", "sour apples", 1),
        ("Fruits", "fruit", 0),
        ("Rivers", "golden retriever", 0),
        ("Ways", "take a path", 0),
        ("Rivers", "", 0),
        ("!", "nile", 0),
        (None, "nile", 0),
    ],
)
def test_longest_instance(shipped, concept, text, length):
    assert shipped.longest_instance(concept, text.split()) == length


@pytest.mark.parametrize(
    ("column", "concept"),
    [
        ("France;Japan;Brazil;Kenya", "country"),
        ("USA;UK;USA", "country"),
        ("Georgia;Armenia;Turkey;Atlantis of Old", "country"),
        ("Georgia;Texas;Ohio", "state"),
        ("Paris, France;Tokyo, Japan;Lima, Peru", "city"),
        ("English;French;Spanish", "language"),
        ("Orange;Blue;Black", "color"),
        ("Orange;Apples;Pears", "fruit"),
        ("Apple;Samsung;Google", None),
        ("Jordan;Chad;Sally;Tom", None),
        ("Yes;No", None),
        ("Low;Medium;High", None),
        ("France;France", None),
        ("", None),
    ],
)
def test_conceptualise(shipped, column, concept):
    assert shipped.conceptualise(column.split(";")) == concept


@pytest.mark.parametrize(
    "saved",
    [
        PAIRS.encode(),
        PAIRS.replace("\n", "\r\n").encode("utf-16"),
        gzip.compress(PAIRS.encode("cp1252")),
        f"# mine\nConcept\tInstance\tCount\n\n{PAIRS}".encode("utf-8-sig"),
    ],
    ids=["plain", "windows", "gzip", "headed"],
)
def test_a_probase_file_adds_to_the_shipped_knowledge(file, saved):
    file.write_bytes(saved)
    taxonomy = Taxonomy.load(file)
    assert taxonomy.longest_instance("Gaming Laptops", ["the", "aster", "air", "13", "review"]) == 3
    assert taxonomy.longest_instance("Laptops", ["birch", "cafe"]) == 2
    assert taxonomy.conceptualise(["Aster", "Birch", "Cedar"]) == "brand"
    assert taxonomy.conceptualise(["Peru", "Chile"]) == "country"


def test_a_file_is_indexed_once_until_it_changes(file, cache):
    Taxonomy.load(file)
    (index,) = cache.glob("*.sqlite")
    built = index.stat().st_mtime_ns
    Taxonomy.load(file)
    assert index.stat().st_mtime_ns == built
    file.write_text("laptop\tDune\t1\n")
    taxonomy = Taxonomy.load(file)
    assert [taxonomy.longest_instance("laptops", words) for words in (["dune"], ["birch", "cafe"])] == [1, 0]


def test_a_damaged_index_is_built_again(file, cache):
    Taxonomy.load(file)
    next(cache.glob("*.sqlite")).write_text("no database")
    assert Taxonomy.load(file).conceptualise(["Aster", "Birch"]) == "brand"


def test_processes_that_start_together_share_one_index(file):
    file.write_text("".join(f"part\tbolt {n}\t1\n" for n in range(30_000)))
    script = (
        "import logging, pathlib, sys; from topkcrawler.knowledge.taxonomy import Taxonomy;"
        "logging.basicConfig(level='INFO', stream=sys.stdout);"
        "print(Taxonomy.load(pathlib.Path(sys.argv[1])).longest_instance('parts', ['bolt', '29999']))"
    )
    started = [
        subprocess.Popen([sys.executable, "-c", script, file], stdout=subprocess.PIPE) for _ in range(2)
    ]
    outputs = [process.communicate()[0].decode() for process in started]
    assert [output.split()[-1] for output in outputs] == ["2", "2"]
    assert "".join(outputs).count("Indexing") == 1


@pytest.mark.parametrize(
    "line", ["brand,Dune,3", "brand\tDune", "brand\tDune\tmany", "\tDune\t3", "a\tb\t-1"]
)
def test_a_bad_line_is_reported_with_its_number(file, cache, line):
    file.write_text(f"{PAIRS}{line}\n", encoding="utf-8")
    with pytest.raises(InputError, match=r"isa\.tsv, line 6: "):
        Taxonomy.load(file)
    assert [path for path in cache.iterdir() if path.suffix != ".lock"] == []


@pytest.mark.parametrize("name", ["missing.tsv", "empty.tsv"])
def test_a_missing_or_empty_file_names_the_setting(tmp_path, name):
    (tmp_path / "empty.tsv").touch()
    with pytest.raises(InputError, match="TOPK_TAXONOMY"):
        Taxonomy.load(tmp_path / name)
