"""Small articles to rank."""

NAMES = ["Brindle Swift", "Halcott Arc", "Norrow Glass", "Pipwell Mini", "Oxbow Steel"]
PROSE = (
    "<p>It boiled a full jug faster than most, poured without a drip, and stayed cool enough to hold. "
    "After a month in our kitchen it still looked new, and we would gladly buy it again.</p>"
)


def sections(headings, tag="h2"):
    return "".join(f"<{tag}>{heading}</{tag}>{PROSE}" for heading in headings)


def numbered(names, numbers=None):
    return [f"{number}. {name}" for number, name in zip(numbers or range(1, 99), names, strict=False)]


def article(body, title="The 5 Best Kettles", head=""):
    return f"<title>{title}</title>{head}<article><h1>{title}</h1>{PROSE}{body}</article>"


def names_of(record):
    return [item.name for item in record.items]
