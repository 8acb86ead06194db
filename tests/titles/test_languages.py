import pytest

from tests.lists.pages import NAMES, names_of
from topkcrawler import classify_title, extract
from topkcrawler.titles.classifier import TitleClassifier
from topkcrawler.titles.glossary import glossary_of


@pytest.mark.parametrize(
    ("text", "k", "concept", "criterion", "start"),
    [
        ("Die 5 besten Toaster 2026", 5, "Toaster", "besten", "2026-01-01"),
        ("Die sieben schönsten Badeseen im Mai 2025", 7, "Badeseen", "schönsten", "2025-05-01"),
        (
            "Les dix meilleures tentes de randonnée en 2025",
            10,
            "tentes de randonnée",
            "meilleures",
            "2025-01-01",
        ),
        ("Los mejores tostadores", None, "tostadores", "mejores", None),
        ("Las quince playas más bonitas de España", 15, "playas", "más bonitas", None),
        ("Os 8 melhores fogões de março de 2026", 8, "fogões", "melhores", "2026-03-01"),
        ("Le dodici migliori gelaterie del 2024", 12, "gelaterie", "migliori", "2024-01-01"),
        ("De tien beste bakfietsen van 2026", 10, "bakfietsen", "beste", "2026-01-01"),
    ],
)
def test_a_title_is_read_in_its_language(text, k, concept, criterion, start):
    title = classify_title(text)
    assert (title.k, title.concept, title.criterion) == (k, concept, criterion)
    assert (title.when and title.when.start) == start
    assert title.when is None or title.when.text in text


@pytest.mark.parametrize(
    "text",
    [
        "Drei Verletzte bei Brand in Lagerhalle",
        "Le pont rouvre après six mois de travaux",
        "Cuatro heridos en un choque en la autovía",
        "Loja fecha depois de 30 anos",
        "Sciopero dei treni per 24 ore",
        "Brug na twee jaar weer open",
    ],
)
def test_a_number_in_the_news_promises_no_list(text):
    assert classify_title(text) is None


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Die besten Toaster", "de"),
        ("Meilleurs films d'animation", "fr"),
        ("Migliori software CRM", "it"),
        ("Top 10 taco trucks in Los Angeles", None),
        ("Die Hard and 9 more films to watch", None),
        ("Best payroll software | Comparatif", None),
    ],
)
def test_the_language_comes_from_the_words(text, language):
    glossary = glossary_of(text)
    assert (glossary and glossary.language) == language


def test_link_priorities_follow():
    promise = TitleClassifier.load().promise
    assert promise("Die besten Wasserkocher") > 0.7 > promise("Impressum und Datenschutz")
    assert promise("/los-10-mejores-hervidores") > 0.7


@pytest.mark.parametrize(
    ("title", "prose", "others"),
    [
        (
            "Die besten Wasserkocher 2026",
            "Er ist schnell, und das Wasser bleibt in der Kanne auch später noch heiß genug für Tee.",
            ["So haben wir getestet", "Häufige Fragen", "Fazit"],
        ),
        (
            "Les meilleures bouilloires en 2026",
            "Elle est rapide, et dans la cuisine on ne l'entend pas, ce qui est rare pour ce prix.",
            ["Comment bien choisir", "Foire aux questions", "Notre verdict"],
        ),
    ],
)
def test_closing_headings_are_no_items_whatever_the_page_declares(title, prose, others):
    body = "".join(f"<h2>{heading}</h2><p>{prose} {prose}</p>" for heading in [*NAMES, *others])
    assert names_of(extract(f"<html lang=en><title>{title}</title><article><h1>{title}</h1>{body}")) == NAMES


def test_without_the_gate_plain_markup_is_read_in_any_language():
    prose = "<p>Czajnik gotuje wodę szybko i cicho, a jego uchwyt pozostaje chłodny nawet po godzinie.</p>"
    body = "".join(f"<h2>{rank}. {name}</h2>{prose * 2}" for rank, name in enumerate(NAMES, 1))
    page = f"<title>Najlepsze czajniki</title><article><h1>Najlepsze czajniki</h1>{prose}{body}"
    assert extract(page) is None
    assert names_of(extract(page, gate=False)) == NAMES
