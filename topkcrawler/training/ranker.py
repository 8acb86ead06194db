"""Builds models/ranker.json from labelled pages."""

import tempfile
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from topkcrawler.errors import InputError
from topkcrawler.knowledge.taxonomy import Taxonomy
from topkcrawler.lists.arrays import Array
from topkcrawler.lists.candidates.candidate import Candidate
from topkcrawler.lists.candidates.members import MEMBER_FEATURES, item_odds, member_features
from topkcrawler.lists.candidates.picker import pick
from topkcrawler.lists.candidates.shortlist import group_features
from topkcrawler.lists.choice import ACCEPTANCE_FEATURES, choose
from topkcrawler.lists.features.candidates import FEATURES, candidate_features
from topkcrawler.lists.network import Network
from topkcrawler.lists.ranker import RANKER_FILE, Ranker
from topkcrawler.titles.classifier import TitleClassifier
from topkcrawler.training.fitting import averaged, fit, logistic_loss, softmax_loss
from topkcrawler.training.labelled_pages import LabelledPage, read_labelled_pages
from topkcrawler.training.lessons import GENERATED, OTHER_K, REAL, UNNUMBERED, Lesson, lessons_of
from topkcrawler.training.titles import LabelledTitle, page_examples, read_labelled, train_titles, unseen

# The lowest at which `make accuracy` shows a precision of 0.95 with a k, and of 0.88 without.
MIN_CONFIDENCE = {"counted": 0.6, "uncounted": 0.7}

_LEAST_LISTS = 10
_MEMBER_PASSES = 2
_INNER_FOLDS = 4
_WEIGHT_OF_A_CHANGED_PAGE = 0.3
_WEIGHT_IN_ACCEPTANCE = {REAL: 1, GENERATED: 0.15}
# Of the copies of a list on its page, the one to learn has clean names and the most text under its items.
_COPY_PREFERENCE = {"text_covered": 1.0, "heading": 0.3}
_AS_GOOD_A_COPY = 0.3
# A candidate this far below its page's best after a short first fit has no bearing on the weights.
_HOPELESS = 9

# Where the weights start, and what the penalty pulls them to. A few hundred pages show too few sidebars or
# columns of prices in the lead for their weights to be learned from zero.
_CANDIDATE_PRIORS = {
    "figure": -3, "duplicates": -2, "label": -1, "in_aside": -1.5, "in_margin": -1, "in_questions": -1.5,
    "in_control": -1, "in_contents": -1, "jumps": -1, "stock_heading_above": -1.5, "stock_heading": -2,
    "question": -1, "numbers_skip": -1, "numbering_goes_on": -1.5, "has_k_items": 2, "numbered_to_k": 1.5,
    "naming_cell": 1, "nested_list_item": -1, "declared_item": 1, "p_score": 1, "page_is_forum": -1.5,
    "page_is_offer": -1, "shop_phrases": -0.5, "meets_open_k": 1, "odd_one_in": -1,
    "any_stock_heading": -3, "stray_end": -1.5, "odd_section": -0.5, "written_about": 1,
    "verdict_below": 1,
}  # fmt: skip
_MEMBER_PRIORS = {
    "has_stock_heading": -3, "stock_heading": -1, "has_closing": -1.5, "has_question": -1.5, "has_asks": -1.5,
    "has_in_margin": -2, "has_announces": -2, "has_header_cell": -2, "has_corner_cell": -2,
    "lacks_after_title": -2,
    "has_stock_heading_above": -1, "in_sequence": 1.5, "lacks_declared_item": -1.5,
}  # fmt: skip


@dataclass(frozen=True)
class Contest:
    """A lesson's candidates, with their features and grades."""

    lesson: Lesson
    candidates: Sequence[Candidate]
    rows: Array
    grades: Array


def train_ranker(
    labels: Path, pages: Path, output: Path, models: Path | None = None, titles: Path | None = None
) -> str:
    """Write a ranker to `output`, a folder or a .json file, and say what it learned from.

    If the title model has learned from these same pages, `titles` is the file of its other labelled titles.
    """
    labelled = list(read_labelled_pages(labels, pages))
    lists = sum(bool(each.names) for each in labelled)
    if lists < _LEAST_LISTS:
        raise InputError(
            f"{labels} labels {lists} lists, and a ranker needs {_LEAST_LISTS}. Label more pages."
        )
    file = output if output.suffix == ".json" else output / RANKER_FILE
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(
        learn_ranker(labelled, models, read_labelled(titles) if titles else None).to_json(), encoding="utf-8"
    )
    return f"Wrote {file}, from {lists} pages with a list and {len(labelled) - lists} without."


def learn_ranker(
    pages: Sequence[LabelledPage], models: Path | None, titles: Sequence[LabelledTitle] | None
) -> Ranker:
    """Each model learns from what the one before it says of sites that it has not seen.

    On its own training pages a model is surer than in use, and the next would trust it too far.
    """
    taxonomy = Taxonomy.load(None, models)
    folds = [[each for each in pages if _fold_of(each.site) == fold] for fold in range(_INNER_FOLDS)]
    lessons: list[Lesson] = []
    for held_out in filter(None, folds):
        classifier = (
            TitleClassifier.load(models) if titles is None else _classifier_without(held_out, pages, titles)
        )
        for each in held_out:
            lessons += lessons_of(each, classifier.classify_page(each.page.titles), taxonomy)
    lessons = [lesson for lesson in lessons if lesson.groups.rules]
    shortlist = fit_shortlist(lessons)
    members = [fit_members(lessons, without=fold) for fold in range(_INNER_FOLDS)]
    contests = [contest_of(lesson, shortlist, members[_fold_of(lesson.site)]) for lesson in lessons]
    passes = [averaged(list(networks)) for networks in zip(*members, strict=True)]
    return Ranker(shortlist, passes, fit_candidates(contests), fit_acceptance(contests), MIN_CONFIDENCE)


def _fold_of(site: str) -> int:
    return zlib.crc32(site[::-1].encode()) % _INNER_FOLDS


def _classifier_without(
    held_out: Sequence[LabelledPage], pages: Sequence[LabelledPage], titles: Sequence[LabelledTitle]
) -> TitleClassifier:
    examples = [
        *titles,
        *(example for each in pages for example in page_examples(dict(each.row), each.page.titles)),
    ]
    with tempfile.TemporaryDirectory() as folder:
        train_titles(unseen(examples, [text for each in held_out for text in each.page.titles]), Path(folder))
        return TitleClassifier.load(Path(folder))


def fit_shortlist(lessons: Sequence[Lesson]) -> Network:
    taught = [lesson for lesson in lessons if any(lesson.worth_reading)]
    if not any(lesson.members for lesson in taught if lesson.form == REAL):
        raise InputError(
            "No labelled list was found on its page. Give each item's name as the page shows it."
        )
    truth = np.concatenate([lesson.worth_reading for lesson in taught])
    # To lose a page's only good group is far worse than to keep a bad one.
    weights = np.concatenate(
        [np.where(each.worth_reading, 2 / sum(each.worth_reading), 0.1) for each in taught]
    )
    rows = np.vstack([group_features(lesson.groups) for lesson in taught])
    return fit(rows, logistic_loss(truth, weights), 1, hidden=11, hidden_penalty=1)


def fit_members(lessons: Sequence[Lesson], without: int) -> list[Network]:
    """The passes, from the sites that are not in the fold `without`, if there are any."""
    usable = [
        (lesson.site, lesson.members) for lesson in lessons if lesson.form != OTHER_K and lesson.members
    ]
    taught = [each for site, each in usable if _fold_of(site) != without] or [each for _, each in usable]
    truth = np.concatenate([each.truth for each in taught])
    loss = logistic_loss(truth, np.concatenate([each.weights for each in taught]))
    prior = _in_order(_MEMBER_PRIORS, MEMBER_FEATURES)
    passes: list[Network] = []
    for _ in range(_MEMBER_PASSES):
        rows = [
            member_features(each.batch, item_odds(each.batch, passes) if passes else None) for each in taught
        ]
        passes.append(
            fit(np.vstack(rows), loss, 3, hidden=11, hidden_penalty=5, steps=80, seed=without, prior=prior)
        )
    return passes


def contest_of(lesson: Lesson, shortlist: Network, members: Sequence[Network]) -> Contest:
    field = pick(lesson.groups, lesson.title, lesson.taxonomy, shortlist, members)
    return Contest(lesson, field.candidates, candidate_features(field), field.each(lesson.grade))


def fit_candidates(contests: Sequence[Contest], seeds: int = 4) -> Network:
    all_rows, wanted = [], []
    for contest in contests:
        right = contest.grades > 0
        merit = contest.grades + sum(
            weight * contest.rows[:, FEATURES.index(name)] for name, weight in _COPY_PREFERENCE.items()
        )
        best = right & (merit >= (merit * right).max() - _AS_GOOD_A_COPY)
        # The other copies are neither wanted nor wrong.
        kept = best | ~right
        # Changed pages all hold a list. A last column, dropped afterwards, takes up that bias.
        changed = np.full((kept.sum(), 1), 3.0 * (contest.lesson.form in (OTHER_K, UNNUMBERED)))
        all_rows.append(np.hstack([contest.rows[kept], changed], dtype=np.float32))
        wanted.append(best[kept])
    rows, right = np.vstack(all_rows), np.concatenate(wanted)
    page = np.repeat(np.arange(len(contests)), [len(each) for each in wanted])
    weights = np.array([1 if each.lesson.form == REAL else _WEIGHT_OF_A_CHANGED_PAGE for each in contests])
    scores = fit(rows, softmax_loss(page, right, weights), 1, steps=30)(rows)
    highest = np.zeros(len(contests))
    np.maximum.at(highest, page, scores)
    kept = right | (scores > highest[page] - _HOPELESS)
    loss = softmax_loss(page[kept], right[kept], weights)
    prior = _in_order(_CANDIDATE_PRIORS, [*FEATURES, "changed"])
    network = averaged(
        [
            fit(rows[kept], loss, 1.5, hidden=7, hidden_penalty=2, seed=seed, prior=prior)
            for seed in range(seeds)
        ]
    )
    return Network(network.weights[:-1], network.biases, network.outputs)


def fit_acceptance(contests: Sequence[Contest]) -> Network:
    """Learns how far to trust a winner from winners on sites that their model has not seen."""
    folds = [_fold_of(each.lesson.site) for each in contests]
    rows, truth, weights = [], [], []
    for fold in sorted(set(folds)):
        others = [each for each, own in zip(contests, folds, strict=True) if own != fold]
        network = fit_candidates(others or contests, seeds=2)
        for contest, own in zip(contests, folds, strict=True):
            if own == fold and contest.lesson.form in _WEIGHT_IN_ACCEPTANCE:
                choice = choose(contest.candidates, contest.rows, network)
                rows.append(choice.features())
                truth.append(contest.grades[choice.winner] > 0)
                weights.append(_WEIGHT_IN_ACCEPTANCE[contest.lesson.form])
    loss = logistic_loss(np.array(truth), np.array(weights))
    return fit(np.array(rows), loss, 3, steps=300, prior=_in_order({"log_odds": 1}, ACCEPTANCE_FEATURES))


def _in_order(weights: Mapping[str, float], names: Sequence[str]) -> Array:
    ordered = np.zeros(len(names), dtype=np.float32)
    ordered[[names.index(name) for name in weights]] = list(weights.values())
    return ordered
