"""What a few decisions teach, in the cross-validation of `benchmarks.accuracy`, with the labels as the judge.

On each site with enough doubtful pages, some are decided, and the site's other pages are ranked again with
its own weights. Each such site is tried with several random draws of the decided pages.
"""

import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property, partial
from pathlib import Path

from benchmarks.accuracy import HELD_OUT_FOLD, fold_models
from benchmarks.corpus import SETS, Corpus, Row, corpus_parser
from topkcrawler.decisions.decision import is_in_doubt
from topkcrawler.extraction import Extractor
from topkcrawler.flow.steps import run_flow
from topkcrawler.lists.candidates.candidate import Candidate
from topkcrawler.lists.ranking import Ranking
from topkcrawler.lists.site_weights import DecidedPage, SiteWeights, fit_site_weights
from topkcrawler.training.labelled_pages import FOLDS, LabelledPage, fold_of
from topkcrawler.training.ranker.grading import Grader
from topkcrawler.training.ranker.tuning import tuned, tuning_example

_DRAWS = 5
_FEW_LABELS = 27
_extractor = cache(Extractor)

Trial = tuple[Row, Row | None, Row | None]
"""A page's label, and its record before and after."""


class RankedPage:
    def __init__(self, labelled: LabelledPage, extractor: Extractor) -> None:
        self.labelled, self.extractor = labelled, extractor
        self.label = {**labelled.row, "set": labelled.path.parent.name}
        self.state = run_flow(extractor, labelled.read())
        self.record = self.state.record and self.state.record.to_dict()

    @property
    def is_in_doubt(self) -> bool:
        return bool(
            self.state.ranking and is_in_doubt(self.state.ranking) and self.labelled.kind != "partial"
        )

    @cached_property
    def decided(self) -> DecidedPage | None:
        """What its label teaches. The judge may pick any lines that are alike, as on the review screen."""
        found = self.state.ranking.found
        answer = Grader(self.state.page, self.labelled.names, found.title, self.extractor.taxonomy)
        answer.outline = found.outline
        parts = (
            Candidate(found.outline, [each.blocks[place] for place in answer.places_in(each.blocks)], [])
            for each in found.candidates
        )
        best = max(filter(None, [*found.candidates, *parts]), key=answer.grade)
        if self.labelled.names and not answer.grade(best):
            return None
        return self.extractor.ranker.decided_page(found, best.blocks if self.labelled.names else [])

    def ranking(self, weights: SiteWeights | None) -> Ranking:
        return self.extractor.rank(self.state.ranking.found, None, weights)

    def trial(self, weights: SiteWeights | None) -> Trial:
        if self.state.ranking is None or not (ranking := self.ranking(weights)).changed_by_site:
            return self.label, self.record, self.record
        record = self.extractor.build_record(ranking, complete=self.state.complete)
        return self.label, self.record, record and record.to_dict()


@dataclass
class SiteResult:
    trials: list[Trial] = field(default_factory=list)
    waiting: int = 0
    skipped: list[Trial] = field(default_factory=list)
    """The waiting pages that the answers before them made sure."""


def _weights(pages: Sequence[RankedPage]) -> SiteWeights | None:
    return fit_site_weights([page.decided for page in pages if page.decided])


def try_site(labelled: Sequence[LabelledPage], models: Path, decisions: int) -> SiteResult:
    pages, result = [RankedPage(each, _extractor(models=models)) for each in labelled], SiteResult()
    doubtful, dice = [page for page in pages if page.is_in_doubt], random.Random(labelled[0].site)
    for _ in range(_DRAWS if len(doubtful) >= decisions else 0):
        weights = _weights(decided := dice.sample(doubtful, decisions))
        result.trials += [page.trial(weights) for page in pages if page not in decided]
    asked: list[RankedPage] = []
    for page in (page for page in doubtful if page.state.ranking.doubtful):
        result.waiting += 1
        if page.ranking(weights := _weights(asked)).best:
            result.skipped.append(page.trial(weights))
        else:
            asked.append(page)
    return result


def try_training(labelled: Sequence[LabelledPage], models: Path) -> list[Trial]:
    """`train ranker` on a few doubtful pages of one fold, tried on that fold's other sites."""
    extractor = Extractor(models=models)
    pages = [RankedPage(each, extractor) for each in labelled]
    doubtful = [page for page in pages if page.is_in_doubt]
    decided = random.Random(0).sample(doubtful, min(_FEW_LABELS, len(doubtful)))
    examples = (
        tuning_example(extractor.ranker, each.labelled, each.state.title, extractor.taxonomy)
        for each in decided
    )
    extractor.ranker = tuned(extractor.ranker, list(filter(None, examples)))
    seen = {page.labelled.site for page in decided}
    others = (page for page in pages if page.labelled.site not in seen)
    return [(page.label, page.record, RankedPage(page.labelled, extractor).record) for page in others]


def _print_row(corpus: Corpus, name: str, trials: Sequence[Trial]) -> None:
    # The scorer ties a record to its label by the name in its address, and a page is tried several times.
    labels = [label | {"id": str(at)} for at, (label, _, _) in enumerate(trials)]
    before, after = (
        corpus.scorer["score_lists"](
            [trial[when] | {"url": str(at)} for at, trial in enumerate(trials) if trial[when]], labels, []
        )
        for when in (1, 2)
    )
    row = f"{name:26}"
    for kind in ("counted", "uncounted"):
        row += f"{len({label['id'] for label, _, _ in trials if label['kind'] == kind}):14}"
        for figure in (f"{kind}_precision", f"{kind}_recall"):
            row += f"   {before[figure]:.3f} → {after[figure]:.3f}"
    print(row)


def main() -> None:
    parser = corpus_parser(__doc__)
    parser.add_argument("--cache", type=Path, metavar="DIR", help="as for benchmarks.accuracy")
    parser.add_argument("--decisions", type=int, default=2, metavar="N", help="pages to decide on each site")
    parser.add_argument("--training", action="store_true", help="also try `train ranker` on a few labels")
    args = parser.parse_args()
    pages, sites = args.corpus.labelled_pages(*SETS), defaultdict(list)
    for page in pages:
        sites[page.site].append(page)
    with fold_models(args.corpus, args.cache) as (models, pool):
        own = [models[fold_of(site)] for site in sites]
        results = list(pool.map(partial(try_site, decisions=args.decisions), sites.values(), own))
        folds = [[page for page in pages if fold_of(page.site) == fold] for fold in range(FOLDS)]
        trained = list(pool.map(try_training, folds, models)) if args.training else []
    trials = [trial for result in results for trial in result.trials]
    print(
        f"{args.decisions} pages are decided on each of {sum(bool(each.trials) for each in results)} sites."
    )
    print(
        f"{'':26}",
        *(f"{kind:>8} lists{'precision':>16}{'recall':>16}" for kind in ("with k:", "no k:")),
        sep="",
    )
    for name, sets in ({each: [each] for each in SETS} | {"sites and posts": ["sites", "posts"]}).items():
        _print_row(args.corpus, name, [trial for trial in trials if trial[0]["set"] in sets])
    _print_row(
        args.corpus, "held-out sites", [each for each in trials if fold_of(each[0]["site"]) == HELD_OUT_FOLD]
    )
    if trained:
        _print_row(
            args.corpus, f"train ranker, {_FEW_LABELS} labels", [each for fold in trained for each in fold]
        )
    skipped = [trial for result in results for trial in result.skipped]
    right = sum(args.corpus.scorer["is_right"](record, label) for label, _, record in skipped)
    waiting = sum(result.waiting for result in results)
    print(f"`review --ask` saves {len(skipped)} of {waiting} questions. {right} of them get the right list.")


if __name__ == "__main__":
    main()
