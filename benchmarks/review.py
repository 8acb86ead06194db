"""An upper bound on what a second opinion gains: cross-validation, with the labels as the judge.

The judge is asked what a language model is asked. It can only pick among the lines of the outline, and its
reply goes the same way to a record. It never errs, as a real one does.
"""

import json
import statistics
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from benchmarks.accuracy import HELD_OUT_FOLD, fold_models
from benchmarks.corpus import ENGLISH, Corpus, Row, corpus_parser
from topkcrawler.decisions.decision import SURE, decided_record, is_in_doubt
from topkcrawler.decisions.question import Question
from topkcrawler.extraction import Extractor
from topkcrawler.flow.steps import run_flow
from topkcrawler.lists.candidates.candidate import Candidate
from topkcrawler.lists.ranking import LEAST_DOUBTFUL, Ranking
from topkcrawler.page.blocks import Block
from topkcrawler.training.labelled_pages import LabelledPage, fold_of
from topkcrawler.training.ranker.grading import Grader

_extractor = cache(Extractor)


@dataclass(frozen=True)
class Result:
    """What became of one page."""

    label: Row
    passed: bool = False
    by_ranker: Row | None = None
    judged: Row | None = None
    """The record after the second opinion, or the ranker's where none was asked for."""
    question_bytes: int | None = None


def _judge(question: Question, ranking: Ranking, answer: Grader) -> str:
    """The reply that gives the labelled list. Where no lines of the outline give it, that is "no list"."""
    numbers = {block: number for number, block in question.lines.items()}
    candidates = (
        Candidate(ranking.found.outline, [group[place] for place in answer.places_in(group)], [])
        for group in _groups(list(numbers), ranking, answer)
    )
    own = (scored.candidate for scored in ranking.scored if numbers.keys() >= set(scored.candidate.blocks))
    best = max(filter(None, [*own, *candidates]), key=answer.grade, default=None)
    return json.dumps(
        {"lines": [numbers[block] for block in best.blocks] if best and answer.grade(best) else []}
    )


def _groups(lines: Sequence[Block], ranking: Ranking, answer: Grader) -> Iterator[Sequence[Block]]:
    """The lines that name a labelled item: those that are alike in some way, and all of them."""
    naming, cells = [line for line in lines if any(answer.matches(line))], ranking.found.outline.cells
    groups = defaultdict(list)
    for line in naming:
        column = cells[line].column if line in cells else None
        for key in ((line.path, column), line.tag, bool(line.level), None):
            groups[key].append(line)
    yield from groups.values()


def judge_page(labelled: LabelledPage, models: Path) -> Result:
    extractor, page = _extractor(models=models), labelled.read()
    state = run_flow(extractor, page)
    if (ranking := state.ranking) is None:
        return Result(labelled.row)
    record = state.record
    by_ranker = record and record.to_dict()
    if not (is_in_doubt(ranking) and (question := Question.about(ranking))):
        return Result(labelled.row, True, by_ranker, by_ranker)
    reply = _judge(question, ranking, Grader(page, labelled.names, ranking.found.title, extractor.taxonomy))
    if decision := question.read(reply):
        record = decided_record(extractor, ranking, decision, complete=state.complete)
    size = sum(len(message["content"].encode()) for message in question.messages)
    return Result(labelled.row, True, by_ranker, record and record.to_dict(), size)


def precision_and_recall(corpus: Corpus, pairs: Sequence[tuple[Row, Row | None]]) -> tuple[float, float]:
    """Over both kinds of title. As in the scorer, an incomplete record of a partial page does not count."""
    lists = [(label, record) for label, record in pairs if label["kind"] in ("counted", "uncounted")]
    right = sum(corpus.scorer["is_right"](record, label) for label, record in lists if record)
    written = sum(label["kind"] != "partial" or record["complete"] for label, record in pairs if record)
    return right / written, right / len(lists)


def print_figures(corpus: Corpus, results: Sequence[Result]) -> None:
    print(f"Asked where the ranker's confidence is from {LEAST_DOUBTFUL} to {SURE}.")
    print(f"{'':14}pages  asked  of passed {'ranker:':>9} precision  recall {'judged:':>9} precision  recall")
    held_out = [each for each in results if fold_of(each.label["site"]) == HELD_OUT_FOLD]
    for name, part in (("English", results), ("held-out sites", held_out)):
        asked = sum(each.question_bytes is not None for each in part)
        shares = f"{asked / len(part):7.3f}{asked / sum(each.passed for each in part):11.3f}"
        figures = (
            "{:20.3f}{:8.3f}".format(*precision_and_recall(corpus, pairs))
            for pairs in ([(r.label, r.by_ranker) for r in part], [(r.label, r.judged) for r in part])
        )
        print(f"{name:14}{len(part):5}{shares}", *figures, sep="")
    sizes = [each.question_bytes for each in results if each.question_bytes]
    print(f"A question has {statistics.median(sizes):,.0f} bytes at the median, and {max(sizes):,} at most.")


def main() -> None:
    parser = corpus_parser(__doc__)
    parser.add_argument("--cache", type=Path, metavar="DIR", help="as for benchmarks.accuracy")
    args = parser.parse_args()
    pages = args.corpus.labelled_pages(*ENGLISH)
    with fold_models(args.corpus, args.cache) as (models, pool):
        own = [models[fold_of(page.site)] for page in pages]
        print_figures(args.corpus, list(pool.map(judge_page, pages, own, chunksize=8)))


if __name__ == "__main__":
    main()
