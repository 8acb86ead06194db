"""Accuracy of template clustering and of `--content`, beside TF-IDF + HDBSCAN and trafilatura.

python -m benchmarks.templates --shared ../shared --packages packages

templates_sites.py says how to fill the folder of packages, which the held-out sites need.
"""

import random
from collections import Counter, defaultdict
from contextlib import contextmanager
from pathlib import Path
from statistics import fmean

import numpy as np
import trafilatura
from lxml.cssselect import CSSSelector
from sklearn.cluster import HDBSCAN
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.metrics import adjusted_rand_score
from sklearn.metrics.pairwise import cosine_distances

from benchmarks.corpus import corpus_parser
from benchmarks.templates_sites import corpus_samples, further_samples, is_held_out
from topkcrawler.page.document import Page
from topkcrawler.page.text import words
from topkcrawler.templates.clustering import METHODS, cluster
from topkcrawler.templates.collection import Collection
from topkcrawler.templates.methods.path_matrix import PathMatrix
from topkcrawler.templates.survey import survey

PEERS = {"HDBSCAN, size 5": 5, "HDBSCAN, size 3": 3}
"""On TF-IDF, with that least size of a cluster."""
PAGES_OF_A_TEMPLATE = (12, 5, 3)
SITES_IN_A_DRAW = 12


def peer_labels(matrix, least_size):
    distances = cosine_distances(TfidfTransformer().fit_transform(matrix.cells)).astype(float)
    labels = HDBSCAN(min_cluster_size=least_size, metric="precomputed", copy=True).fit_predict(distances)
    # What it calls noise is a cluster of one page each.
    return np.where(labels < 0, -1 - np.arange(len(labels)), labels)


@contextmanager
def collected(samples):
    """The collection numbers its pages as they stand in `samples`."""
    with Collection() as collection:
        for number, sample in enumerate(samples):
            collection.add(f"{number:06}", Page(sample.html))
        yield collection


def rand_indexes(collection, samples, pages):
    members = [collection.members[page] for page in pages]
    firsts = {}
    originals = [firsts.setdefault(collection.originals[page], row) for row, page in enumerate(pages)]
    matrix = PathMatrix(
        [member.paths for member in members], originals, [member.extents for member in members]
    )
    found = {method: cluster(matrix, method).labels for method in METHODS}
    found |= {name: peer_labels(matrix, size) for name, size in PEERS.items()}
    truth = [samples[page].template for page in pages]
    return {
        name: adjusted_rand_score(truth, [got[i] for i in range(len(truth))]) for name, got in found.items()
    }


def draw(samples, most_pages, chance):
    """Some pages of each template of some sites."""
    sites = sorted({sample.site for sample in samples})
    drawn = chance.sample(sites, min(SITES_IN_A_DRAW, len(sites)))
    templates = defaultdict(list)
    for page, sample in enumerate(samples):
        if sample.site in drawn:
            templates[sample.template].append(page)
    return [
        page for pages in templates.values() for page in chance.sample(pages, min(most_pages, len(pages)))
    ]


def measure_clusters(title, collection, samples, draws):
    sites, templates = {sample.site for sample in samples}, {sample.template for sample in samples}
    print(f"\n{title}: {len(samples)} pages, {len(sites)} sites, {len(templates)} templates")
    chance = random.Random(0)
    columns = {"all pages": [range(len(samples))]} | {
        f"{most} a template": [draw(samples, most, chance) for _ in range(draws)]
        for most in PAGES_OF_A_TEMPLATE
    }
    results = [[rand_indexes(collection, samples, pages) for pages in sets] for sets in columns.values()]
    print(f"{'Adjusted Rand index':20}" + "".join(f"{heading:>15}" for heading in columns))
    for name in (*METHODS, *PEERS):
        print(f"{name:20}" + "".join(f"{fmean(run[name] for run in runs):15.3f}" for runs in results))


def labelled_words(page, selector):
    found = set(CSSSelector(selector)(page.root))
    outermost = [element for element in found if found.isdisjoint(element.iterancestors())]
    shown = ".//text()[not(ancestor::script or ancestor::style or ancestor::noscript)]"
    return Counter(word for element in outermost for text in element.xpath(shown) for word in words(text))


def f1(text, wanted):
    got = Counter(words(text))
    return 2 * (got & wanted).total() / (got.total() + wanted.total()) if got or wanted else 1


def measure_content(collection, labels, by_template):
    scores = defaultdict(list)
    templates = defaultdict(list)

    def score(content):
        label = labels[content.page]
        if selector := label.get("content_selector"):
            page = collection.page(content.page)
            wanted = labelled_words(page, selector)
            scores["--content"].append(f1(content.text, wanted))
            templates[label["template"]].append(scores["--content"][-1])
            if not by_template:
                scores["trafilatura"].append(f1(trafilatura.extract(page.utf8.decode()) or "", wanted))
            scores["all the text"].append(f1(" ".join(block.text for block in page.whole.blocks), wanted))

    survey(collection, cluster(collection.matrix()), score)
    print(f"\nWord-level F1, mean of {len(scores['--content'])} pages")
    for name, figures in (scores | templates if by_template else scores).items():
        print(f"{name:32}{fmean(figures):.3f}")


def main():
    parser = corpus_parser(__doc__)
    parser.add_argument("--packages", type=Path, help="the folder of packages; without it, no held-out sites")
    parser.add_argument(
        "--tuning", action="store_true", help="measure the further sites that are not held out"
    )
    parser.add_argument("--draws", type=int, default=20, help="random draws of 12 sites; 0 skips clustering")
    parser.add_argument("--by-template", action="store_true", help="F1 of each template, not of trafilatura")
    options = parser.parse_args()
    if options.packages and options.draws:
        further = further_samples(options.corpus, options.packages)
        samples = [sample for sample in further if is_held_out(sample.site) != options.tuning]
        with collected(samples) as collection:
            title = "Further tuning sites" if options.tuning else "Held-out sites"
            measure_clusters(title, collection, samples, options.draws)
    samples = corpus_samples(options.corpus)
    with collected(samples) as collection:
        if options.draws:
            measure_clusters("The corpus's sites, used in tuning", collection, samples, options.draws)
        measure_content(collection, options.corpus.labels("templates"), options.by_template)


if __name__ == "__main__":
    main()
