"""How early a crawl finds a site's lists, beside breadth-first: `python -m benchmarks.focus`.

The site has 5,000 pages, 5% of them lists. Sections list their articles twenty to a page, and each article
links to three others. Addresses are bare numbers, so only link text tells a list. That text is real titles
from one half of the corpus's; the crawl uses a classifier that is trained on the other half.
"""

import json
import random
import tempfile
import zlib
from html import escape
from pathlib import Path

from scrapy import Request
from scrapy.spidermiddlewares.base import BaseSpiderMiddleware

from benchmarks.corpus import Corpus, corpus_parser
from benchmarks.crawling import crawl_site
from tests.server import Server, hub, list_page
from topkcrawler.page.text import words
from topkcrawler.training.titles.crfs import train_titles
from topkcrawler.training.titles.labelled_titles import page_examples, read_labelled, unseen

PAGES = 5000
LISTS = PAGES // 20
SECTIONS = (
    "Home and garden",
    "Money",
    "Travel",
    "Food",
    "Health",
    "Science",
    "Sport",
    "Culture",
    "Work",
    "Cars",
)
SECTION_PAGES = 24


class BreadthFirst(BaseSpiderMiddleware):
    """Without priorities, the project's first-in, first-out queue crawls breadth-first."""

    def get_processed_request(self, request: Request, response: object) -> Request:
        request.priority = 0
        return request


def hold_out(corpus: Corpus, models: Path) -> tuple[list[str], list[str]]:
    """Train a classifier without half of the titles, and return that half's list titles and other titles."""
    rows = corpus.labels("titles")
    held = [row for row in rows if zlib.crc32(" ".join(words(row["title"])).encode()) % 2]
    examples = list(read_labelled(corpus.folder / "titles.jsonl"))
    examples += [
        title for page in corpus.labelled_pages("lists") for title in page_examples(page.row, page.titles)
    ]
    train_titles(unseen(examples, [row["title"] for row in held]), models)
    return [row["title"] for row in held if row["topk"]], [row["title"] for row in held if not row["topk"]]


def generate(list_titles: list[str], other_titles: list[str]) -> tuple[dict[str, str], set[str]]:
    """The site's pages by path, and the paths of its lists."""
    chance = random.Random(1)
    paths = [f"/n/{number}" for number in chance.sample(range(100_000), PAGES - 1)]
    hubs, articles = paths[: len(SECTIONS) * SECTION_PAGES], paths[len(SECTIONS) * SECTION_PAGES :]
    lists = dict(zip(chance.sample(articles, LISTS), chance.sample(list_titles, LISTS), strict=True))
    links = [(path, escape(lists.get(path) or chance.choice(other_titles))) for path in articles]
    menu = list(zip(hubs[::SECTION_PAGES], SECTIONS, strict=True))
    site = {"/": hub(*menu, *chance.sample(links, 20))}
    for number, path in enumerate(hubs):
        following = [(hubs[number + 1], "Next")] if (number + 1) % SECTION_PAGES else []
        site[path] = hub(
            *menu, *links[number :: len(hubs)], *following, title=SECTIONS[number // SECTION_PAGES]
        )
    for path, title in links:
        related = hub(*menu, *chance.sample(links, 3), title=title)
        site[path] = list_page(title, extra=related) if path in lists else related
    return site, set(lists)


def measure(name: str, site: dict[str, str], lists: set[str], **settings: object) -> None:
    with Server(site) as server:
        crawl_site(server.url(), **settings)
    if missed := site.keys() - set(server.paths):
        raise SystemExit(f"The crawl never fetched {len(missed)} pages.")
    found = [len(lists.intersection(server.paths[: PAGES * percent // 100])) for percent in (10, 25, 50)]
    print(f"{name:15}" + "".join(f"{count / LISTS:8.1%}" for count in found))


def main() -> None:
    corpus = corpus_parser(__doc__).parse_args().corpus
    with tempfile.TemporaryDirectory() as models:
        site, lists = generate(*hold_out(corpus, Path(models)))
        print("Lists fetched in the first 10%, 25% and 50% of fetches (target: 90% in the first 25%)")
        measure("best first", site, lists, TOPK_MODELS=models)
        breadth_first = json.dumps({"benchmarks.focus.BreadthFirst": 10})
        measure("breadth-first", site, lists, TOPK_MODELS=models, SPIDER_MIDDLEWARES=breadth_first)


if __name__ == "__main__":
    main()
