"""The whole path's accuracy, in 5-fold cross-validation split by site: `make accuracy`.

Each fold trains the title classifier and the ranker without its sites, and then extracts their pages.
"""

import argparse
import json
import os
import runpy
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.titles import FOLDS, fold_of, read_pages, show, train_fold
from topkcrawler.content.processor import process
from topkcrawler.extraction import METHODS, Extractor
from topkcrawler.items import Title
from topkcrawler.lists.ranker import RANKER_FILE
from topkcrawler.page.document import Page
from topkcrawler.training.labelled_pages import read_labelled_pages, saved_page
from topkcrawler.training.ranker import learn_ranker
from topkcrawler.training.titles import read_labelled, unseen

Row = dict[str, Any]

BASELINE = Path(__file__).with_name("accuracy.json")
ALLOWED_DROP = {
    "counted_precision": 0.02,
    "counted_recall": 0.02,
    "uncounted_precision": 0.04,
    "uncounted_recall": 0.04,
}
_THRESHOLDS = (0.3, 0.4, 0.5, 0.55, 0.6, 0.65, 0.7, 0.8, 0.9)


def run_fold(corpus: Path, fold: int) -> list[Row]:
    """For each page of the fold: each method's record, and the ranker's best guess, however unsure."""
    pages = read_pages(corpus)
    with tempfile.TemporaryDirectory() as name:
        models = Path(name)
        train_fold(corpus, pages, fold, models)
        labelled = read_labelled_pages(corpus / "lists.jsonl", corpus / "lists")
        held_out = [text for row, titles in pages if fold_of(row["site"]) == fold for text in titles]
        lone_titles = unseen(read_labelled(corpus / "titles.jsonl"), held_out)
        ranker = learn_ranker([each for each in labelled if fold_of(each.site) != fold], models, lone_titles)
        (models / RANKER_FILE).write_text(ranker.to_json(), encoding="utf-8")
        extractors = {method: Extractor(method=method, models=models) for method in METHODS}
        fearless = Extractor(models=models, min_confidence=0)
    results = []
    for label in (label for label, _ in pages if fold_of(label["site"]) == fold):
        page = saved_page(corpus / "lists", label["id"])
        title = fearless.read_title(page)
        result: Row = {"id": label["id"], "passed": title is not None}
        result["candidates"] = (
            candidates_of_length(fearless, page, title, len(label.get("items", ()))) if title else []
        )
        for name, extractor in (extractors | {"guess": fearless}).items():
            record = extractor.extract(page)
            result[name] = record and record.to_dict()
        results.append(result)
    return results


def candidates_of_length(extractor: Extractor, page: Page, title: Title, length: int) -> list[Row]:
    found = extractor.find_candidates([page], title)
    lists = (
        process(found.outline.blocks, candidate.entries, title, extractor.taxonomy)[0]
        for candidate in found.candidates
        if len(candidate) == length
    )
    return [{"items": [asdict(item) for item in items]} for items in lists]


def ceilings(results: list[Row], labels: dict[str, Row], is_right: Any) -> dict[str, float]:
    reached: dict[str, list[bool]] = {"counted": [], "uncounted": []}
    for each in results:
        if (label := labels[each["id"]])["kind"] in reached:
            reached[label["kind"]].append(any(is_right(candidate, label) for candidate in each["candidates"]))
    return {kind: sum(pages) / len(pages) for kind, pages in reached.items()}


def brier_figures(results: list[Row], labels: dict[str, Row], is_right: Any) -> dict[str, float]:
    """Over the pages that pass the gate. The truth is whether the best guess is the page's list."""
    pairs = [
        (guess["confidence"], is_right(guess, labels[each["id"]])) if (guess := each["guess"]) else (0, False)
        for each in results
        if each["passed"]
    ]
    rate = sum(right for _, right in pairs) / len(pairs)
    brier = sum((confidence - right) ** 2 for confidence, right in pairs) / len(pairs)
    constant = rate * (1 - rate)
    return {"pages": len(pairs), "brier": brier, "of_a_constant": constant, "ratio": brier / constant}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, default=Path("../shared"), help="holds corpus/ and score.py")
    parser.add_argument("--misses", action="store_true", help="list each wrong or missing list")
    parser.add_argument("--check", action="store_true", help=f"fail if a figure fell below {BASELINE.name}")
    parser.add_argument("--record", action="store_true", help=f"write the figures to {BASELINE.name}")
    args = parser.parse_args()
    corpus, scorer = args.shared / "corpus", runpy.run_path(str(args.shared / "score.py"))
    labels = scorer["read_rows"](corpus / "lists.jsonl")
    # The matrices are small, and the folds already use the cores.
    os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"
    with ProcessPoolExecutor(2, max_tasks_per_child=1) as pool:
        results = [each for fold in pool.map(partial(run_fold, corpus), range(FOLDS)) for each in fold]

    def score(method: str, misses: list[str], least: float = 0) -> Any:
        records = [each[method] for each in results if each[method] and each[method]["confidence"] >= least]
        return scorer["score_lists"](records, labels, misses)

    misses: list[str] = []
    learned, paper = score("learned", misses), score("paper", [])
    print(f"{'':26}learned   paper")
    for name in learned:
        print(f"  {name:24}{learned[name]:<10.3g}{paper[name]:.3g}")
    by_id = {label["id"]: label for label in labels}
    show("Right list among the candidates", ceilings(results, by_id, scorer["is_right"]))
    show("Confidence", brier_figures(results, by_id, scorer["is_right"]))
    print(f"TOPK_MIN_CONFIDENCE: {', '.join(ALLOWED_DROP)}")
    for least in _THRESHOLDS:
        figures = score("guess", [], least)
        print(f"  {least}", *(f"{figures[name]:.3f}" for name in ALLOWED_DROP), sep="  ")
    if args.misses:
        print(*misses, sep="\n")
    if args.record:
        BASELINE.write_text(
            json.dumps({name: round(learned[name], 3) for name in ALLOWED_DROP}, indent=2) + "\n"
        )
    if args.check:
        before = json.loads(BASELINE.read_text())
        if fallen := [name for name, drop in ALLOWED_DROP.items() if learned[name] < before[name] - drop]:
            sys.exit(f"Accuracy fell too far below {BASELINE.name}: {', '.join(fallen)}.")


if __name__ == "__main__":
    main()
