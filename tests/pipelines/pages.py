"""Pages of lists that run over several, for the tests of this folder."""

TITLE = "12 Best Coastal Walks"
WALKS = [
    "Wrenmouth Head", "Skerrow Loop", "Gannet Stacks", "Saltmarsh Causeway", "Old Tramway", "Cinder Cove",
    "Beacon Ridge", "Fenny Marl", "Pilchard Steps", "Hollin Sands", "Tarn Point", "Callow Dunes",
]  # fmt: skip
RANKED = list(enumerate(WALKS, 1))


def entry(rank, name):
    heading = name if rank is None else f"{rank}. {name}"
    return (
        f"<h2>{heading}</h2><p>We walked {name} in both good weather and bad, and it was worth the bus ride "
        f"each time. Allow half a day for {name}, and take something to drink.</p>"
    )


def article(body, title=TITLE, head="", after=""):
    return (
        f"<!doctype html><html><head><title>{title} | Slow Roads</title>{head}</head><body>"
        '<nav><a href="/">Home</a> <a href="/about">About</a></nav>'
        f"<article><h1>{title}</h1>{body}</article>{after}<footer>Slow Roads</footer></body></html>"
    )


def link(href, text):
    return f'<a href="{href}">{text}</a> ' if href else ""


def part(entries, previous=None, following=None, title=TITLE, more="", head=""):
    pager = f"<div>{link(previous, 'Previous')}{link(following, 'Next')}{more}</div>"
    return article("".join(entry(*pair) for pair in entries), title, head, pager)


def paginated(addresses, entries=RANKED, title=TITLE):
    """The entries, shared out evenly over pages that link to their neighbours."""
    size = len(entries) // len(addresses)
    around = [None, *addresses, None]
    return {
        address: part(entries[at * size : (at + 1) * size], around[at], around[at + 2], title)
        for at, address in enumerate(addresses)
    }


def slideshow(folder, numbered=True, own_titles=False):
    """A slide for each walk, named for it, and with the last one leading round to the first."""
    addresses = [f"{folder}/{name.lower().replace(' ', '-')}" for name in WALKS]
    return {
        address: part(
            [(at + 1 if numbered else None, WALKS[at])],
            addresses[at - 1],
            addresses[(at + 1) % len(WALKS)],
            title=WALKS[at] if own_titles and at else TITLE,
            more=f"<p>{at + 1} of {len(WALKS)}</p>",
        )
        for at, address in enumerate(addresses)
    }
