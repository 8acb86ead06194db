"""Accuracy of template clustering and of `--content`, beside TF-IDF + HDBSCAN and trafilatura.

python -m benchmarks.templates --shared ../shared
"""

import argparse
import json
import random
from collections import Counter, defaultdict
from pathlib import Path
from statistics import fmean

import numpy as np
import trafilatura
from lxml.cssselect import CSSSelector
from sklearn.cluster import HDBSCAN
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.metrics import adjusted_rand_score
from sklearn.metrics.pairwise import cosine_distances

from topkcrawler.crawl.archives.files import SavedFile
from topkcrawler.page.document import Page
from topkcrawler.page.text import words
from topkcrawler.templates.clustering import METHODS, cluster
from topkcrawler.templates.collection import Collection
from topkcrawler.templates.matrix import PathMatrix
from topkcrawler.templates.survey import survey

PEER = "TF-IDF + HDBSCAN"
SITES_IN_A_DRAW = 7


def peer_labels(matrix):
    distances = cosine_distances(TfidfTransformer().fit_transform(matrix.cells)).astype(float)
    labels = HDBSCAN(min_cluster_size=5, metric="precomputed", copy=True).fit_predict(distances)
    # What it calls noise is a cluster of one page each.
    return np.where(labels < 0, -1 - np.arange(len(labels)), labels)


def rand_indexes(collection, labels, sites):
    pages = [page for page, member in enumerate(collection.members) if labels[member.url]["site"] in sites]
    members = [collection.members[page] for page in pages]
    originals = [pages.index(collection.originals[page]) for page in pages]
    matrix = PathMatrix([member.paths for member in members], originals)
    found = {method: cluster(matrix, method).labels for method in METHODS} | {PEER: peer_labels(matrix)}
    truth = [labels[member.url]["template"] for member in members]
    return {
        name: adjusted_rand_score(truth, [got[i] for i in range(len(truth))]) for name, got in found.items()
    }


def measure_clusters(collection, labels, draws):
    sites = sorted({label["site"] for label in labels.values()})
    chance = random.Random(0)
    drawn = []
    for _ in range(draws):
        some = chance.sample(sites, min(SITES_IN_A_DRAW, len(sites)))
        drawn.append(rand_indexes(collection, labels, some))
    print(f"{'Adjusted Rand index':20}{'all pages':>10}{f'mean of {draws} draws':>20}{'worst draw':>12}")
    for name, whole in rand_indexes(collection, labels, sites).items():
        figures = [draw[name] for draw in drawn]
        print(f"{name:20}{whole:10.3f}{fmean(figures):20.3f}{min(figures):12.3f}")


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
        label = labels[collection.members[content.page].url]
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
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, default=Path("../shared"))
    parser.add_argument(
        "--draws", type=int, default=30, help="random draws of seven sites; 0 skips clustering"
    )
    parser.add_argument("--by-template", action="store_true", help="F1 of each template, not of trafilatura")
    options = parser.parse_args()
    corpus = options.shared / "corpus"
    rows = map(json.loads, (corpus / "templates.jsonl").read_text(encoding="utf-8").splitlines())
    labels = {row["id"]: row for row in rows}
    with Collection() as collection:
        for name in labels:
            collection.add(name, Page(SavedFile(corpus / "templates" / f"{name}.html.gz").read()))
        if options.draws:
            measure_clusters(collection, labels, options.draws)
        measure_content(collection, labels, options.by_template)


if __name__ == "__main__":
    main()
