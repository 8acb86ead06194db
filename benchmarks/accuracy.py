"""The whole path's accuracy, in 5-fold cross-validation split by site: `make accuracy`.

Each fold's pages are extracted with a title model, a ranker and thresholds that come from the other folds.
The sites of one fold are held out: no miss of theirs is ever listed, and their figures stand apart.
"""

import hashlib
import json
import os
import pickle
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from functools import cache, partial
from multiprocessing import get_context
from pathlib import Path

import topkcrawler
from benchmarks.corpus import MARKDOWN, SETS, WHOLE_PAGES, Corpus, Row, corpus_parser
from topkcrawler.content.drafts import name_items
from topkcrawler.extraction import Extractor
from topkcrawler.flow.steps import run_flow
from topkcrawler.lists.ranker import RANKER_FILE
from topkcrawler.lists.ranking import CandidateSet
from topkcrawler.titles.classifier import TitleClassifier
from topkcrawler.training.labelled_pages import FOLDS, LabelledPage, fold_of
from topkcrawler.training.ranker.cross_fitting import RankerTraining
from topkcrawler.training.ranker.families import FAMILIES, feature_set
from topkcrawler.training.titles.crfs import train_without
from topkcrawler.training.titles.labelled_titles import read_labelled

HELD_OUT_FOLD = 0
BASELINE = Path(__file__).with_name("accuracy.json")
ALLOWED_DROP = {
    "counted_precision": 0.02,
    "counted_recall": 0.02,
    "uncounted_precision": 0.03,
    "uncounted_recall": 0.03,
}
_PARTS = {"whole pages": WHOLE_PAGES, "Markdown": MARKDOWN, "languages": ("languages",)}
_THRESHOLDS = (0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)
# A change to these parts of the package leaves the features as they are.
_AFTER_THE_FEATURES = (
    "acceptance.py",
    "ranking.py",
    "select_winner.py",
    "ranker.py",
    "site_weights.py",
    "tuning.py",
)
_BEFORE_THE_FEATURES = ("page", "knowledge", "titles", "lists", "content", "training")


@dataclass(frozen=True)
class Result:
    """What became of one page."""

    label: Row
    record: Row | None = None
    guess: Row | None = None
    """The record of the best candidate, however unsure."""
    paper: Row | None = None
    candidates: Sequence[Row] = ()
    """Those that are as long as the labelled list."""
    passed: bool = False


@contextmanager
def fold_models(
    corpus: Corpus, cache_folder: Path | None = None, without: Sequence[str] = ()
) -> Iterator[tuple[list[Path], Executor]]:
    """For each fold, a folder of models that have not seen its sites; and two processes to work with."""
    # The matrices are small, and the pages already use the cores.
    os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"
    with tempfile.TemporaryDirectory() as scratch, ProcessPoolExecutor(2, get_context("spawn")) as pool:
        folder = cache_folder / "-".join([_fingerprint(corpus), *without]) if cache_folder else Path(scratch)
        models = [folder / str(fold) for fold in range(FOLDS)]
        if not (features := folder / "features.pickle").is_file():
            pages, lone = corpus.labelled_pages(*SETS), read_labelled(corpus.folder / "titles.jsonl")
            list(pool.map(partial(train_without, pages=pages, titles=lone), range(FOLDS), models))
            classifiers = list(map(TitleClassifier.load, models))
            titles = [classifiers[fold_of(page.site)].classify_page(page.titles) for page in pages]
            training = RankerTraining(pages, titles, each=pool.map, features=feature_set(without))
            features.write_bytes(pickle.dumps(training))
        list(pool.map(partial(_write_ranker, features), range(FOLDS), models))
        yield models, pool


def cross_validate(
    corpus: Corpus, cache_folder: Path | None, paper: bool, without: Sequence[str] = ()
) -> list[Result]:
    pages = corpus.labelled_pages(*SETS)
    with fold_models(corpus, cache_folder, without) as (models, pool):
        own = [models[fold_of(page.site)] for page in pages]
        return list(pool.map(partial(_extract, paper=paper), pages, own, chunksize=8))


def _fingerprint(corpus: Corpus) -> str:
    package = Path(topkcrawler.__file__).parent
    sources = (
        path
        for part in _BEFORE_THE_FEATURES
        for path in (package / part).rglob("*")
        if path.suffix in (".py", ".toml") and path.name not in _AFTER_THE_FEATURES
    )
    files = [*sorted(sources), *sorted(corpus.folder.glob("*.jsonl"))]
    return hashlib.sha256(b"".join(path.read_bytes() for path in files)).hexdigest()[:16]


@cache
def _training(features: Path) -> RankerTraining:
    return pickle.loads(features.read_bytes())


def _write_ranker(features: Path, fold: int, models: Path) -> None:
    (models / RANKER_FILE).write_text(_training(features).ranker(without=fold).to_json(), encoding="utf-8")


_extractor = cache(Extractor)


def _extract(labelled: LabelledPage, models: Path, paper: bool) -> Result:
    extractor, page = _extractor(models=models), labelled.read()
    label = {**labelled.row, "set": labelled.path.parent.name}
    state = run_flow(extractor, page)
    if (ranking := state.ranking) is None or state.candidates is None:
        return Result(label)
    record = guess = state.record
    if ranking.scored and not record:
        guess = extractor.build_record(replace(ranking, reason=None), complete=state.complete)
    by_paper = run_flow(_extractor(method="paper", models=models), page).record if paper else None
    records = (each and each.to_dict() for each in (record, guess, by_paper))
    return Result(label, *records, _candidates(extractor, state.candidates, len(labelled.names)), True)


def _candidates(extractor: Extractor, found: CandidateSet, length: int) -> list[Row]:
    lists = (
        name_items(found.outline.blocks, each.entries, found.title, found.outline.tables, extractor.taxonomy)
        for each in found.candidates
        if len(each) == length
    )
    return [{"items": [asdict(item) for item in items]} for items in lists]


def is_held_out(result: Result) -> bool:
    return fold_of(result.label["site"]) == HELD_OUT_FOLD


def scored(
    corpus: Corpus,
    results: Sequence[Result],
    record_of: Callable[[Result], Row | None] = lambda result: result.record,
    misses: list[str] | None = None,
) -> dict[str, float]:
    records, labels = filter(None, map(record_of, results)), [each.label for each in results]
    return corpus.scorer["score_lists"](records, labels, [] if misses is None else misses)


def _figures(
    corpus: Corpus, name: str, results: Sequence[Result], field: str, misses: list[str]
) -> dict[str, dict[str, float]]:
    """Of all these pages, for each value of a label's field, and for development and held-out sites."""
    figures = {name: scored(corpus, results)}
    for value in dict.fromkeys(each.label[field] for each in results):
        figures[f"{name}: {value}"] = scored(corpus, [each for each in results if each.label[field] == value])
    read = [each for each in results if not is_held_out(each)]
    figures[f"{name}, development sites"] = scored(corpus, read, misses=misses)
    figures[f"{name}, held-out sites"] = scored(corpus, list(filter(is_held_out, results)))
    return figures


def _guess_from(least: float, result: Result) -> Row | None:
    return result.guess if result.guess and result.guess["confidence"] >= least else None


def _print_table(rows: dict[str, dict[str, float]]) -> None:
    print(
        f"{'':33}{'with k:':>8} pages  precision  recall {'no k:':>8} pages  precision  recall  names_exact"
    )
    for name, figures in rows.items():
        kinds = (
            f"{figures[f'{kind}_pages']:14}{figures[f'{kind}_precision']:11.3f}"
            f"{figures[f'{kind}_recall']:8.3f} "
            for kind in ("counted", "uncounted")
        )
        print(f"{name:33}", *kinds, f"{figures['names_exact']:12.3f}", sep="")


def _print_ceiling_and_calibration(corpus: Corpus, results: Sequence[Result]) -> None:
    is_right = corpus.scorer["is_right"]
    for kind in ("counted", "uncounted"):
        lists = [each for each in results if each.label["kind"] == kind]
        found = sum(any(is_right(candidate, each.label) for candidate in each.candidates) for each in lists)
        best = sum(is_right(each.guess, each.label) for each in lists if each.guess)
        print(
            f"Of the {kind} whole pages, {found / len(lists):.3f} have the right list as a candidate, ",
            end="",
        )
        print(f"and {best / len(lists):.3f} as the best guess.")
    pairs = [
        (each.guess["confidence"], is_right(each.guess, each.label)) if each.guess else (0, False)
        for each in results
        if each.passed and each.label["kind"] != "partial"
    ]
    rate = sum(right for _, right in pairs) / len(pairs)
    brier = sum((confidence - right) ** 2 for confidence, right in pairs) / len(pairs)
    print(f"The confidence's Brier score is {brier:.3f}, {brier / (rate * (1 - rate)):.2f} of a constant's.")


def _check(figures: dict[str, dict[str, float]]) -> None:
    fallen = [
        f"{name} of {part}"
        for part, before in json.loads(BASELINE.read_text()).items()
        for name, drop in ALLOWED_DROP.items()
        if figures[part][name] < before[name] - drop
    ]
    if fallen:
        sys.exit(f"Accuracy fell too far below {BASELINE.name}: {', '.join(fallen)}.")


def main() -> None:
    parser = corpus_parser(__doc__)
    parser.add_argument(
        "--misses", action="store_true", help="list development sites' wrong and missing lists"
    )
    parser.add_argument("--paper", action="store_true", help="also score the paper's method")
    parser.add_argument("--cache", type=Path, metavar="DIR", help="keep the features there, for the next run")
    parser.add_argument("--check", action="store_true", help=f"fail if a figure fell below {BASELINE.name}")
    parser.add_argument("--record", action="store_true", help=f"write the figures to {BASELINE.name}")
    parser.add_argument(
        "--without", action="append", default=[], choices=FAMILIES, help="train without a family of features"
    )
    args = parser.parse_args()
    corpus = args.corpus
    results = cross_validate(corpus, args.cache, args.paper, args.without)
    parts = {name: [each for each in results if each.label["set"] in sets] for name, sets in _PARTS.items()}
    misses: list[str] = []
    figures: dict[str, dict[str, float]] = {}
    for name, part in parts.items():
        figures |= _figures(corpus, name, part, "lang" if name == "languages" else "set", misses)
    whole = parts["whole pages"]
    if args.paper:
        figures["whole pages by the paper"] = scored(corpus, whole, lambda result: result.paper)
    for least in _THRESHOLDS:
        figures[f"whole pages from {least} up"] = scored(corpus, whole, partial(_guess_from, least))
    _print_table(figures)
    _print_ceiling_and_calibration(corpus, whole)
    if args.misses:
        print(*misses, sep="\n")
    if args.record:
        held = {part: {name: round(figures[part][name], 3) for name in ALLOWED_DROP} for part in _PARTS}
        BASELINE.write_text(json.dumps(held, indent=2) + "\n")
    if args.check:
        _check(figures)


if __name__ == "__main__":
    main()
