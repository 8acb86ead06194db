"""Plain pages that are written round a labelled page's title and names, and belong to that page's site."""

import random
from collections.abc import Callable, Sequence
from html import escape

from topkcrawler.items import Title
from topkcrawler.knowledge.lexicon import singular
from topkcrawler.page.document import Page
from topkcrawler.training.labelled_pages import LabelledPage
from topkcrawler.training.ranker.layouts import (
    LAYOUTS,
    LONGEST_LIST,
    MADE_UP_NAMES,
    Rows,
    prose,
    table,
    table_by_place,
)

_OTHER_ARTICLES = [
    "How to pack for a long weekend", "Why prices rose this winter", "A beginner's guide to sourdough",
    "Our year in pictures", "Five myths about sleep", "The Quiet Return of the Night Train",
    "What the new rules mean for you", "Letters from readers", "Inside a Seed Bank", "Mending a Puncture",
]  # fmt: skip
_MARGIN_HEADINGS = ["Most read", "Related posts", "You may also like", "More from us", "Trending now"]
_OTHER_TABLES = ["By region", "Earlier years", "Newcomers", "By age", "Former members", "Readers' votes"]
_SHARE_WITH_SEVERAL_TABLES = 0.08
_SHOP_BUTTONS = ["Add to cart", "Add to basket", "Quick view", "Add to bag", "Choose options"]


def _related_articles(length: int, rng: random.Random) -> str:
    """Other articles, often exactly as many as the list has items."""
    count = rng.choice([length, rng.randint(3, 8)])
    titles = rng.sample(_OTHER_ARTICLES, min(count, len(_OTHER_ARTICLES)))
    box, kind, item = (
        rng.choice(["aside", "aside", "div"]),
        rng.choice(["ol", "ul"]),
        rng.choice(["span", "h3"]),
    )
    links = "".join(
        f"<li><{item}><a href='/{place}'>{title}</a></{item}></li>" for place, title in enumerate(titles)
    )
    return f"<{box}><h2>{rng.choice(_MARGIN_HEADINGS)}</h2><{kind}>{links}</{kind}></{box}>"


def _page(labelled: LabelledPage, content: str, rng: random.Random) -> Page:
    title, length = escape(labelled.titles.h1 or labelled.titles.title), len(labelled.names)
    intro, outro = ("".join(f"<p>{prose(rng)}</p>" for _ in range(rng.randint(0, 2))) for _ in range(2))
    before, after = (_related_articles(length, rng) if rng.random() < chance else "" for chance in (0.2, 0.6))
    main = rng.choice(["main", "article", "div"])
    return Page(
        f"<title>{title}</title>{before}<{main}><h1>{title}</h1>{intro}{content}{outro}</{main}>{after}"
    )


def is_source(labelled: LabelledPage) -> bool:
    """Whether pages can be generated from it."""
    return 3 <= len(labelled.names) <= LONGEST_LIST and labelled.k in (None, len(labelled.names))


def page_with_list(labelled: LabelledPage, title: Title) -> Page:
    """The same list in another layout."""
    rng = random.Random(labelled.id)
    ordering = rng.choices(["ranked", "unnumbered", "countdown"], [5, 4, 1])[0]
    names = enumerate(map(escape, labelled.names), 1)
    rows = [(None if ordering == "unnumbered" else rank, name) for rank, name in names]
    noun = escape(singular((title.concept or "name").split()[-1]).capitalize())
    if rng.random() < _SHARE_WITH_SEVERAL_TABLES:
        return _page(labelled, _several_tables(rows, title, noun, rng), rng)
    layout = rng.choice(LAYOUTS)
    is_reversed = ordering == "countdown" and layout is not table_by_place
    return _page(labelled, layout(rows[::-1] if is_reversed else rows, noun, rng), rng)


def _several_tables(rows: Rows, title: Title, noun: str, rng: random.Random) -> str:
    """The ranking among other tables. Only its heading has the title's words."""
    tables = [(escape(f"{title.criterion or ''} {title.concept or title.text}"), rows)]
    for heading in rng.sample(_OTHER_TABLES, rng.randint(1, 2)):
        names = rng.sample(MADE_UP_NAMES, rng.randint(3, len(MADE_UP_NAMES)))
        tables.append((heading, [(number, name) for (number, _), name in zip(rows, names, strict=False)]))
    rng.shuffle(tables)
    return "".join(f"<h2>{text}</h2><p>{prose(rng)}</p>{table(each, noun, rng)}" for text, each in tables)


def shop(names: Sequence[str], rng: random.Random) -> str:
    """A category page, with a box of best sellers beside its shelf."""
    button, tag = rng.choice(_SHOP_BUTTONS), rng.choice(["h2", "h3", "div"])

    def priced(name: str) -> str:
        return f"<a href='/p/{rng.randrange(999)}'>{name}</a></{tag}><p>${rng.randrange(5, 900)}.99</p>"

    shelf = "".join(
        f"<div><img src=a.jpg><{tag}>{priced(name)}<button>{button}</button></div>" for name in names
    )
    sellers = "".join(f"<li><{tag}>{priced(name)}</li>" for name in rng.sample(names, min(5, len(names))))
    box, kind = rng.choice(["aside", "div"]), rng.choice(["ol", "ol", "ul"])
    heading = rng.choice(["Best sellers", "Top sellers", "Most popular"])
    parts = [
        f"<{box}><h3>{heading}</h3><{kind}>{sellers}</{kind}></{box}>",
        f"<p>{len(names)} products</p><label>Sort by</label><div>{shelf}</div>",
    ]
    return "".join(rng.sample(parts, 2))


def recipe(names: Sequence[str], rng: random.Random) -> str:
    amounts = "".join(f"<li>{rng.randint(1, 400)} g {each}" for each in rng.sample(_INGREDIENTS, 6))
    steps = "".join(f"<li>{each}" for each in rng.sample(_STEPS, rng.randint(3, len(_STEPS))))
    return f"<h2>Ingredients</h2><ul>{amounts}</ul><h2>Instructions</h2><ol>{steps}</ol>"


def headlines(names: Sequence[str], rng: random.Random) -> str:
    tag = rng.choice(["h2", "h3"])
    return "".join(
        f"<div><{tag}><a href='/{'-'.join(each.lower().split())}-1234'>{each}</a></{tag}>"
        f"<p>{rng.randint(2, 20)} days ago</p><p>{prose(rng)[:-1]}…</p></div>"
        for each in rng.sample(_OTHER_ARTICLES, rng.randint(4, len(_OTHER_ARTICLES)))
    )


_INGREDIENTS = ["flour", "butter", "sugar", "rolled oats", "onions", "rice", "cheese", "lentils"]
_STEPS = [
    "Heat the oven, and line a tin with paper.", "Stir everything together in a large bowl.",
    "Leave it to rest for ten minutes.", "Bake until the top is golden.", "Let it cool before you cut it.",
    "Season to taste, and serve at once.",
]  # fmt: skip


def essay(names: Sequence[str], rng: random.Random) -> str:
    """Plain paragraphs, some of which mention a name."""
    openings = [f"{name} came up again. " if rng.random() < 0.3 else "" for name in names]
    return "".join(f"<p>{opening}{prose(rng)}</p>" for opening in openings)


_OTHER_CONTENT: list[Callable[[Sequence[str], random.Random], str]] = [shop, shop, recipe, headlines, essay]


def page_without_list(labelled: LabelledPage) -> Page:
    """The same title over things that only look like a list."""
    rng = random.Random(f"{labelled.id}, no list")
    return _page(labelled, rng.choice(_OTHER_CONTENT)(list(map(escape, labelled.names)), rng), rng)


def essay_page(labelled: LabelledPage) -> Page:
    rng = random.Random(f"{labelled.id}, an essay")
    return _page(labelled, essay(list(map(escape, labelled.names)), rng), rng)
