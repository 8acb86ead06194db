"""Made-up sites, each page with words of its own."""

import random

from topkcrawler.page.document import Page
from topkcrawler.templates.clustering import cluster
from topkcrawler.templates.collection import Collection
from topkcrawler.templates.survey import survey

MOST_READ = [
    "Storm closes the harbour", "Council votes on trams", "Bakery wins a prize", "Otters return to the river",
    "School gets a new roof", "Marathon route changes", "Library opens late", "Ferry fares rise again",
    "Museum finds a fresco", "Choir tours the islands",
]  # fmt: skip


def prose(seed, count=60):
    chance = random.Random(seed)
    return " ".join("".join(chance.choices("abcdefghiklmnoprstu", k=6)) for _ in range(count))


def sidebar(stories=MOST_READ, tag="aside"):
    items = "".join(f'<li><a href="/story">{story}</a></li>' for story in stories)
    return f'<{tag} class="box"><h2>Top 10 most read</h2><ol>{items}</ol></{tag}>'


def news(seed, body=None, side=None, title=None, flat=False):
    title = title or prose(f"title {seed}", 4)
    body = body or f"<p>{prose(seed)}</p><h3>Background</h3><p>{prose(f'more {seed}')}</p>"
    article = (
        f"<h1>{title}</h1>{body}" if flat else f'<article class="story"><h1>{title}</h1>{body}</article>'
    )
    return (
        f'<html><head><title>{title}</title><link rel="stylesheet" href="/news.css"></head><body>'
        '<nav id="top"><ul><li><a href="/">Home</a></li><li><a href="/">World</a></li>'
        f'<li><a href="/">Sport</a></li></ul></nav>{article}{sidebar() if side is None else side}'
        "<footer><p>The Harbour Gazette, all rights reserved</p></footer></body></html>"
    )


def shop(seed):
    return (
        f'<html><head><title>{prose(seed, 2)}</title><script src="/cart.js"></script></head><body>'
        '<div id="bar"><span class="logo">Corner Shop</span>'
        '<form action="/find"><button>Find</button></form></div>'
        f'<table class="product"><tr><th>Name</th><td>{prose(seed, 2)}</td></tr>'
        f'<tr><th>About</th><td class="about">{prose(f"about {seed}")}</td></tr></table>'
        '<div id="legal"><small>Prices include tax</small></div></body></html>'
    )


def reviews(names):
    """A list whose items all have the same labels, and whose numbers stand alone."""
    return "".join(
        f'<section><div class="rank">{rank}</div><h2>{name}</h2><p>{prose(name, 30)}</p>'
        '<div class="verdict"><h4>Pros</h4><p>Easy to use</p><h4>Cons</h4><p>Costs more</p></div></section>'
        for rank, name in enumerate(names, 1)
    )


def collection_of(pages):
    collection = Collection()
    for number, html in enumerate(pages):
        collection.add(f"https://example.com/{number:04}", Page(html))
    return collection


def surveyed(pages):
    """The survey of the pages, and the content of each."""
    contents = {}
    with collection_of(pages) as collection:
        found = survey(collection, cluster(collection.matrix()), lambda content: contents.update([content]))
    return found, [contents[page] for page in range(len(pages))]
