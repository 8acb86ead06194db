"""Builds models/ranker.json from labelled pages."""

import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from topkcrawler.errors import InputError
from topkcrawler.knowledge.taxonomy import Taxonomy
from topkcrawler.lists.candidate import Candidate
from topkcrawler.lists.choice import choose
from topkcrawler.lists.features import FEATURES, candidate_features
from topkcrawler.lists.members import item_odds, member_features
from topkcrawler.lists.network import Network
from topkcrawler.lists.ranker import RANKER_FILE, Ranker
from topkcrawler.lists.reading import Column
from topkcrawler.titles.classifier import TitleClassifier
from topkcrawler.training.fitting import averaged, fit, logistic_loss, softmax_loss
from topkcrawler.training.labelled_pages import LabelledPage, read_labelled_pages
from topkcrawler.training.lessons import OTHER_K, REAL, UNNUMBERED, Lesson, lessons_of

MIN_CONFIDENCE = {"counted": 0.6, "uncounted": 0.6}

_LEAST_LISTS = 10
_MEMBER_PASSES = 2
_INNER_FOLDS = 4
_WEIGHT_OF_A_CHANGED_PAGE = 0.3
# Of the copies of a list on its page, the one to learn has clean names and the most text under its items.
_COPY_PREFERENCE = {"text_covered": 1.0, "heading": 0.3}
_AS_GOOD_A_COPY = 0.15
# A candidate this far below its page's best after a short first fit has no bearing on the weights.
_HOPELESS = 9


@dataclass(frozen=True)
class Contest:
    """A lesson's candidates, with their features and grades."""

    lesson: Lesson
    candidates: Sequence[Candidate]
    rows: Column
    grades: Column


def train_ranker(labels: Path, pages: Path, output: Path, models: Path | None = None) -> str:
    """Write a ranker to `output`, a folder or a .json file, and say what it learned from."""
    labelled = list(read_labelled_pages(labels, pages))
    lists = sum(bool(each.names) for each in labelled)
    if lists < _LEAST_LISTS:
        raise InputError(
            f"{labels} labels {lists} lists, and a ranker needs {_LEAST_LISTS}. Label more pages."
        )
    file = output if output.suffix == ".json" else output / RANKER_FILE
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(learn_ranker(labelled, models).to_json(), encoding="utf-8")
    return f"Wrote {file}, from {lists} pages with a list and {len(labelled) - lists} without."


def learn_ranker(pages: Iterable[LabelledPage], models: Path | None) -> Ranker:
    classifier, taxonomy = TitleClassifier.load(models), Taxonomy.load(None, models)
    lessons = [
        lesson
        for each in pages
        for lesson in lessons_of(each, classifier.classify_page(each.page.titles), taxonomy)
        if lesson.groups.rules
    ]
    members = fit_members(lessons)
    contests = [contest_of(lesson, members) for lesson in lessons]
    return Ranker(members, fit_candidates(contests), fit_acceptance(contests), MIN_CONFIDENCE)


def fit_members(lessons: Sequence[Lesson]) -> list[Network]:
    taught = [lesson.members for lesson in lessons if lesson.form != OTHER_K and lesson.members]
    if not taught:
        raise InputError(
            "No labelled list was found on its page. Give each item's name as the page shows it."
        )
    truth, weights = (
        np.concatenate([each.truth for each in taught]),
        np.concatenate([each.weights for each in taught]),
    )
    passes: list[Network] = []
    for _ in range(_MEMBER_PASSES):
        rows = [
            member_features(each.batch, item_odds(each.batch, passes) if passes else None) for each in taught
        ]
        passes.append(
            fit(np.vstack(rows), logistic_loss(truth, weights), 3, hidden=15, hidden_penalty=8, steps=100)
        )
    return passes


def contest_of(lesson: Lesson, members: Sequence[Network]) -> Contest:
    batch = lesson.groups.batch()
    field = lesson.groups.field(batch, item_odds(batch, members))
    return Contest(lesson, field.candidates, candidate_features(field), field.each(lesson.grade))


def fit_candidates(
    contests: Sequence[Contest],
    penalty=0.7,
    hidden=0,
    hp=3,
    ens=1,
    copy=_AS_GOOD_A_COPY,
    aw=_WEIGHT_OF_A_CHANGED_PAGE,
) -> Network:
    all_rows, wanted = [], []
    for contest in contests:
        right = contest.grades > 0
        merit = contest.grades + sum(
            weight * contest.rows[:, FEATURES.index(name)] for name, weight in _COPY_PREFERENCE.items()
        )
        best = right & (merit >= (merit * right).max() - copy)
        # The other copies are neither wanted nor wrong.
        kept = best | ~right
        # Changed pages all hold a list. A last column, dropped afterwards, takes up that bias.
        changed = np.full((kept.sum(), 1), 3.0 * (contest.lesson.form in (OTHER_K, UNNUMBERED)))
        all_rows.append(np.hstack([contest.rows[kept], changed], dtype=np.float32))
        wanted.append(best[kept])
    rows, right = np.vstack(all_rows), np.concatenate(wanted)
    page = np.repeat(np.arange(len(contests)), [len(each) for each in wanted])
    weights = np.array([1 if each.lesson.form == REAL else aw for each in contests])
    scores = fit(rows, softmax_loss(page, right, weights), penalty, steps=30)(rows)
    highest = np.zeros(len(contests))
    np.maximum.at(highest, page, scores)
    kept = right | (scores > highest[page] - _HOPELESS)
    loss = softmax_loss(page[kept], right[kept], weights)
    network = averaged([fit(rows[kept], loss, penalty, hidden, hp, seed=seed) for seed in range(ens)])
    return Network(network.weights[:-1], network.biases, network.outputs)


def fit_acceptance(contests: Sequence[Contest], **kw) -> Network:
    """Learns how far to trust a winner from winners on sites that their model has not seen."""
    folds = [zlib.crc32(b"inner" + each.lesson.site.encode()) % _INNER_FOLDS for each in contests]
    rows, truth = [], []
    for fold in sorted(set(folds)):
        others = [each for each, own in zip(contests, folds, strict=True) if own != fold]
        network = fit_candidates(others or contests, **kw)
        for contest, own in zip(contests, folds, strict=True):
            if own == fold and contest.lesson.form == REAL:
                choice = choose(contest.candidates, network(contest.rows))
                rows.append(choice.features(contest.lesson.groups.k))
                truth.append(contest.grades[choice.winner] > 0)
    return fit(np.array(rows), logistic_loss(np.array(truth), np.ones(len(rows))), 2, steps=300)
