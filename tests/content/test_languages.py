"""A whole record from a page in each language that has a file, and the forms that only some of them have."""

from typing import NamedTuple

import pytest

from topkcrawler import extract
from topkcrawler.items import Price, Rating
from topkcrawler.page.document import Page
from topkcrawler.page.pagination import is_pager_link, read_pagination

FIVE_NAMES = ["Aster", "Birch", "Cedar", "Dahlia", "Elder"]


def short_page(language, heading, price, countdown=False):
    """Five items, each with this form of heading and this text under the label of a price."""
    wording = WORDINGS.get(language)
    label = wording.price.partition(":")[0] if wording else "Price"
    prose = wording.prose if wording else "is an app that you can use on the way to work and at your desk."
    ordinals = ["Erstens", "Zweitens", "Drittens", "Viertens", "Fünftens"]
    items = [
        f"<h2>{heading.format(n=n, name=name, ordinal=ordinal)}</h2>"
        f"<p>{name} {prose}</p><p>{label}: {price}</p>"
        for n, (name, ordinal) in enumerate(zip(FIVE_NAMES, ordinals, strict=True), 1)
    ][:: -1 if countdown else 1]
    return f"<html lang={language}><title>Top 5 apps</title><h1>Top 5 apps</h1>{''.join(items)}"


class Wording(NamedTuple):
    byline: str
    awards: str
    prose: str
    price: str
    rating: str
    pros: str
    advert: str
    closing: str
    next_page: str
    next_article: str


WORDINGS = {
    "de": Wording(
        "Von Jo Marsh am 3. März 2025, aktualisiert am 1. Mai 2026",
        "Testsieger|Preistipp|Die beste App für Teams",
        "ist eine App, mit der man auch auf dem Weg zur Arbeit nicht den Überblick verliert.",
        "Preis: ab {},50 € pro Monat",
        "Bewertung: 4,{} von 5",
        "Vorteile",
        "Lesen Sie auch: So bleibt der Schreibtisch leer",
        "Wir hoffen, dass die Wahl nun leichter fällt.",
        "Nächste Seite",
        "Nächster Artikel",
    ),
    "fr": Wording(
        "Par Jo Marsh le 3 mars 2025, mis à jour le 1er mai 2026",
        "Notre choix|Le moins cher|La meilleure pour les équipes",
        "est une application qui vous aide à ne pas perdre le fil dans les transports.",
        "Prix\u00a0: à partir de {},50\u00a0€ HT par mois",
        "Note\u00a0: 4,{} sur 5",
        "Points forts",
        "À lire aussi : comment ranger son bureau en une heure",
        "Nous espérons que le choix sera plus simple.",
        "Page suivante",
        "Article suivant",
    ),
    "es": Wording(
        "Por Jo Marsh el 3 de marzo de 2025, actualizado el 1 de mayo de 2026",
        "Nuestra elección|La más barata|La mejor para equipos",
        "es una aplicación con la que no se pierde el hilo de las tareas en el tren.",
        "Precio: desde {},50 euros al mes",
        "Valoración: 4,{} de 5",
        "Ventajas",
        "Te puede interesar: cómo ordenar la mesa en una hora",
        "Esperamos que ahora sea más fácil elegir.",
        "Página siguiente",
        "Artículo siguiente",
    ),
    "pt": Wording(
        "Por Jo Marsh em 3 de março de 2025, atualizado em 1º de maio de 2026",
        "Nossa escolha|O mais barato|Melhor para equipes",
        "é um aplicativo com o qual você não perde o fio das tarefas no caminho do trabalho.",
        "Preço: a partir de € {},50 por mês",
        "Nota: 4,{} de 5",
        "Prós",
        "Leia também: como arrumar a mesa em uma hora",
        "Esperamos que agora seja mais fácil escolher.",
        "Próxima página",
        "Próximo artigo",
    ),
    "it": Wording(
        "di Jo Marsh il 3 marzo 2025, aggiornato il 1° maggio 2026",
        "La nostra scelta|La più economica|La migliore per i team",
        "è un servizio che ti aiuta a non perdere il filo delle cose da fare anche in treno.",
        "Prezzo: da {},50 € al mese",
        "Voto: 4,{} su 5",
        "Vantaggi",
        "Leggi anche: come riordinare la scrivania in un giorno",
        "Speriamo che ora la scelta sia più facile.",
        "Pagina successiva",
        "Articolo successivo",
    ),
    "nl": Wording(
        "Door Jo Marsh op 3 maart 2025, bijgewerkt op 1 mei 2026",
        "Onze keuze|Beste koop|De beste voor teams",
        "is een app waarmee je ook in de trein het overzicht van je taken niet verliest.",
        "Prijs: vanaf € {},50 per maand",
        "Beoordeling: 4,{} van de 5",
        "Pluspunten",
        "Lees ook: zo ruim je een bureau in een uur op",
        "We hopen dat kiezen nu makkelijker is.",
        "Volgende pagina",
        "Volgend bericht",
    ),
}
NAMES = ["Larkspur", "Tessel", "Quillo"]


def page_in(wording, more=""):
    items = "".join(
        f"<h2>{n}. {award}: {name}</h2><p>{name} {wording.prose}</p><p>{wording.price.format(n + 6)}</p>"
        f"<p>{wording.rating.format(n)}</p><h3>{wording.pros}</h3><ul><li>Android {n + 10}</li></ul>"
        + f"<p>{wording.advert}</p>"
        * (n == 2)
        for n, (award, name) in enumerate(zip(wording.awards.split("|"), NAMES, strict=True), 1)
    )
    return (
        f'<html lang="en-US"><title>Top 3 Apps</title><article><h1>Top 3 Apps</h1><p>{wording.byline}</p>'
        f"{items}<p>{wording.closing}</p></article>{more}"
    )


@pytest.mark.parametrize(("language", "wording"), WORDINGS.items(), ids=WORDINGS)
def test_a_record_is_whole_though_the_page_declares_english(language, wording):
    record = extract(page_in(wording), "https://example.com/apps")
    assert (record.language, record.authors) == (language, ["Jo Marsh"])
    assert (record.published, record.modified) == ("2025-03-03", "2026-05-01")
    assert [item.award for item in record.items] == wording.awards.split("|")
    for n, (item, name) in enumerate(zip(record.items, NAMES, strict=True), 1):
        assert (item.name, item.description) == (name, f"{name} {wording.prose}")
        assert (item.price, item.rating) == (
            Price(n + 6.5, "EUR", "month", is_from=True),
            Rating(4 + n / 10, 5),
        )
        assert item.attributes[wording.pros] == f"Android {n + 10}"


@pytest.mark.parametrize("wording", WORDINGS.values(), ids=WORDINGS)
def test_the_next_page_is_told_from_the_next_article(wording):
    links = f'<a href="/more-apps">{wording.next_page}</a> <a href="/desks">{wording.next_article}</a>'
    found = read_pagination(Page(page_in(wording, links), "https://example.com/apps")).links
    assert [(link.url, link.step, link.sure) for link in found] == [
        ("https://example.com/more-apps", 1, True)
    ]
    assert is_pager_link("https://example.com/more", wording.next_page)


@pytest.mark.parametrize(
    ("language", "text", "amount", "period"),
    [
        ("de", "1.299,00 €", 1299, None),
        ("de", "statt 59,99 € nur 39,- €", 39, None),
        ("de", "10 € Rabatt: 49 Euro", 49, None),
        ("de", "4,99 € mtl.", 4.99, "month"),
        ("de", "80 bis 120 Euro pro Nacht", 80, "night"),
        ("fr", "Vous économisez environ 90 €, soit 210 €", 210, None),
        ("fr", "1 299,00 €", 1299, None),
        ("fr", "12€99 au lieu de 19€99", 12.99, None),
        ("fr", "Aster 15 à 899 €", 899, None),
        ("fr", "entre 20 et 30 € la nuit", 20, "night"),
        ("es", "antes 30 €, ahora 20 €", 20, None),
        ("es", "120 € anuales", 120, "year"),
        ("pt", "De R$ 99,90 por R$ 59,90", 59.9, None),
        ("pt", "12x de R$ 108,25 ou R$ 1.299", 1299, None),
        ("it", "49 € all’anno", 49, "year"),
        ("nl", "van € 99,- voor € 79,-", 79, None),
        ("nl", "€ 12,- p/m", 12, "month"),
        ("de", "Kostenlos", 0, None),
        ("fr", "Entrée gratuite", 0, None),
        ("nl", "Free", 0, None),
    ],
)
def test_a_price(language, text, amount, period):
    [first, *_] = extract(short_page(language, "{n}. {name}", text)).items
    assert (first.price.amount, first.price.period) == (amount, period)


def test_a_language_s_words_mean_nothing_on_an_english_page():
    record = extract(short_page("en", "{n}. {name}", "Kostenlos</p><p>4,5 von 5"))
    assert [(item.price, item.rating) for item in record.items] == [(None, None)] * 5


@pytest.mark.parametrize(
    ("language", "line"),
    [
        ("de", "Platz {n}: {name}"),
        ("de", "{n}. Platz: {name}"),
        ("de", "{ordinal}: {name}"),
        ("fr", "N°{n} : {name}"),
        ("fr", "{n}ème place – {name}"),
        ("es", "{n}.-{name}"),
        ("es", "{n}.º {name}"),
        ("pt", "{n}º lugar: {name}"),
        ("it", "{n}° posto: {name}"),
        ("nl", "Nummer {n} {name}"),
    ],
)
def test_a_countdown_is_numbered_in_the_page_s_language(language, line):
    record = extract(short_page(language, line, "5 €", countdown=True))
    assert (record.language, record.ordering) == (language, "countdown")
    assert [item.name for item in record.items] == FIVE_NAMES
