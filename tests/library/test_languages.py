"""The library in other languages than English, with the record's `language` and, as of old, without."""

from dataclasses import replace

import pytest

from tests.library.made import made, query
from topkcrawler.library.aliases import Aliases
from topkcrawler.library.search.fulltext import search
from topkcrawler.library.store import Library
from topkcrawler.library.voting.fusion import merge

TITLES = [
    ("de1", "Die 5 besten Kopfhörer 2026", "Kopfhörer"),
    ("de2", "Die besten Kaffeemaschinen für das Büro", "Kaffeemaschinen"),
    ("de3", "Die beste Buchhaltungssoftware im Vergleich", "Buchhaltungssoftware"),
    ("de4", "Die 7 besten Programme für die Buchhaltung", "Programme für die Buchhaltung"),
    ("fr1", "Les 10 meilleurs logiciels de comptabilité", "logiciels de comptabilité"),
    ("fr2", "Les meilleurs outils pour la comptabilité", "outils pour la comptabilité"),
    ("fr3", "Les meilleures marques d'aspirateurs", "marques d'aspirateurs"),
    ("fr4", "Les meilleurs aspirateurs sans fil", "aspirateurs sans fil"),
    ("fr5", "Les meilleurs jeux de société", "jeux de société"),
    ("es1", "Los mejores hervidores eléctricos", "hervidores eléctricos"),
    ("es2", "El mejor hervidor para el té", "hervidor"),
    ("pt1", "As melhores televisões para a sala", "televisões"),
    ("it1", "I migliori libri di cucina", "libri di cucina"),
    ("nl1", "De beste fietsen voor de stad", "fietsen"),
    ("nl2", "De beste elektrische auto's van het jaar", "elektrische auto's"),
    ("en1", "The Best Camper Stoves", "Camper Stoves"),
    ("en2", "The Best Printers", "Printers"),
]


@pytest.fixture(scope="module", params=["stated", "unknown"])
def filled(request, tmp_path_factory):
    records = [
        made(site, f"Thing {site}", title, concept, language=site[:2]) for site, title, concept in TITLES
    ]
    with Library.open(tmp_path_factory.mktemp("languages") / "lists.db") as library:
        library.add(
            record if request.param == "stated" else replace(record, language=None) for record in records
        )
        yield library


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (
            ["Kopfhörer", "kopfhorer", "Kopfhoerer", "die 10 besten Kopfhörer 2026", "Kopfhörer vor 2030"],
            "de1",
        ),
        (["beste Kaffeemaschine", "kaffeemaschinen fur buro"], "de2"),
        (["Buchhaltungssoftware", "buchhaltung tools", "Buchhaltungsprogramm"], "de3 de4"),
        (["logiciel de comptabilite", "meilleurs outils comptabilité"], "fr1 fr2"),
        (["meilleur aspirateur", "l'aspirateur"], "fr4"),
        (["jeu de societe"], "fr5"),
        (["hervidor", "los 5 mejores hervidores"], "es1 es2"),
        (["hervidor electrico"], "es1"),
        (["melhor televisão", "televisoes"], "pt1"),
        (["libro di cucina", "migliori libri"], "it1"),
        (["beste fiets", "fietsen voor de stad"], "nl1"),
        (["elektrische auto"], "nl2"),
        (["camper van", "print"], ""),
    ],
)
def test_lists_are_found_and_merged(filled, texts, expected):
    for text in texts:
        assert {record.site for record in merge(filled, query(text), Aliases()).sources} == set(
            expected.split()
        ), text
        found = {record.site for record in search(filled, query(text))}
        assert found - {"fr3"} == set(expected.split()), text


def test_names_are_joined_with_or_without_accents_and_their_kind(library):
    title = "Les meilleurs logiciels de comptabilité"
    names = ("Pénélope", "Penelope Comptabilité", "Ancolie (anciennement Pénélope)")
    library.add(
        made(f"{place}.example", name, title, title[14:], language="fr") for place, name in enumerate(names)
    )
    [row] = merge(library, query("comptabilite"), Aliases()).rows
    assert row.sites == 3
