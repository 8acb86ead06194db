"""The learned ranker: which candidate is the list, or that none is."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np

from topkcrawler.errors import InputError
from topkcrawler.items import Title
from topkcrawler.knowledge.taxonomy import Taxonomy
from topkcrawler.lists.arrays import Array, NamedRow, one_thread, probability
from topkcrawler.lists.candidates.candidate import Candidate
from topkcrawler.lists.candidates.copies import are_copies
from topkcrawler.lists.candidates.numbered import numbered_headings
from topkcrawler.lists.candidates.picker import Picker
from topkcrawler.lists.candidates.shortlist import GROUP_FEATURES, Groups
from topkcrawler.lists.features.members import MemberLayout
from topkcrawler.lists.features.registry import CANDIDATE_FEATURES, candidate_features
from topkcrawler.lists.models import Model, weighed_features
from topkcrawler.lists.outline import Outline
from topkcrawler.lists.paper_scores import p_score
from topkcrawler.lists.ranking import UNPROMISED, CandidateSet, Ranking, Scored, is_weak_title
from topkcrawler.lists.select_winner import LEADING_FEATURES, Choice, choose, close_rivals, share_by_size
from topkcrawler.lists.site_weights import DecidedPage, SiteWeights
from topkcrawler.modelfiles import read_model
from topkcrawler.page.blocks import Block, FontSizes

RANKER_FILE = "ranker.json"
KINDS = ("counted", "uncounted")
"""The kinds of title that pass the gate: with a k and without. Any other is UNPROMISED."""

_FORMAT = 2
_CANDIDATES_KEPT = 8
_LEAST_LIKENESS = 0.7
# The sum of the title's log-odds and those of the page's likeliest group.
_HOPELESS_LOG_ODDS = -2


@dataclass(frozen=True)
class Ranker:
    picker: Picker
    features: Sequence[str]
    """The names of the candidates' features, starting with LEADING_FEATURES."""
    candidates: Mapping[str, Model]
    """By the kind of title: scores a candidate against "no list here", whose score is zero."""
    acceptance: Model
    """Turns the winner's lead into the probability that it is right."""
    min_confidence: Mapping[str, float]
    """For each of KINDS."""
    numbered_confidence: float | None = None
    """How likely `numbered_headings` are the list. With None, they are ranked like any other candidate."""

    @classmethod
    def load(cls, models: Path | None = None) -> Self:
        where = f"{RANKER_FILE} in {models or 'the package'}"
        try:
            data = json.loads(read_model(RANKER_FILE, models))
            if data["format"] > _FORMAT:
                raise InputError(f"{where} is from a newer topkcrawler. Upgrade, or train it again.")
            return cls.from_json(data)
        except InputError:
            raise
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise InputError(f"{where} is no ranker ({error}). `train ranker` builds one.") from error

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        """Only the features that the file weighs are ever computed."""
        # Format 1 has one model of the candidates for all titles.
        stored = data["candidates"] if data["format"] > 1 else dict.fromkeys(KINDS, data["candidates"])
        stored = {UNPROMISED: stored["uncounted"]} | stored
        weighed = set().union(*map(weighed_features, [*stored.values(), data["acceptance"]]))
        features = list(dict.fromkeys([*LEADING_FEATURES, *filter(weighed.__contains__, CANDIDATE_FEATURES)]))
        layout = MemberLayout.for_features(set().union(*map(weighed_features, data["members"])))
        return cls(
            Picker(
                Model.from_json(data["shortlist"], GROUP_FEATURES),
                layout,
                [Model.from_json(each, layout.features) for each in data["members"]],
            ),
            features,
            {kind: Model.from_json(stored[kind], features) for kind in (*KINDS, UNPROMISED)},
            Model.from_json(data["acceptance"], ["log_odds", *features]),
            {kind: float(data["min_confidence"][kind]) for kind in KINDS},
            None if (numbered := data.get("numbered_confidence")) is None else float(numbered),
        )

    def to_json(self) -> str:
        data = {
            "format": _FORMAT,
            "min_confidence": self.min_confidence,
            "numbered_confidence": self.numbered_confidence,
            "acceptance": self.acceptance.to_json(["log_odds", *self.features]),
            "candidates": {kind: model.to_json(self.features) for kind, model in self.candidates.items()},
            "shortlist": self.picker.shortlist.to_json(GROUP_FEATURES),
            "members": [model.to_json(self.picker.layout.features) for model in self.picker.members],
        }
        # A line for each feature, so that a retrained file's changes can be read.
        return json.dumps(data).replace('], "', '],\n"') + "\n"

    def try_numbered_headings(
        self, outline: Outline, title: Title, taxonomy: Taxonomy
    ) -> CandidateSet | None:
        """The page's numbered headings alone, where they are its list. It is far quicker than `pick`."""
        if self.numbered_confidence is None or (only := numbered_headings(outline, title)) is None:
            return None
        scored = Scored(only, self.numbered_confidence, p_score(only, title.concept, taxonomy), 1.0)
        return CandidateSet(outline.pages, title, outline, [only], settled=scored)

    @one_thread
    def pick(
        self,
        outline: Outline,
        title: Title,
        taxonomy: Taxonomy,
        partial: bool = False,
        may_skim: bool = False,
    ) -> CandidateSet:
        """The wide set of candidates, with their features.

        With `may_skim`, a page under a weak title gets fewer, and none if it is hopeless.
        """
        found = CandidateSet(outline.pages, title, outline, [], partial)
        groups = Groups(outline, None if partial else title.k, partial)
        if not groups.rules:
            return found
        skims = may_skim and is_weak_title(title)
        if skims and self._is_hopeless(groups, title):
            return replace(found, is_hopeless=True)
        batch = self.picker.pick(groups, title, taxonomy, narrow=skims)
        return replace(found, candidates=batch.candidates, features=candidate_features(batch, self.features))

    @one_thread
    def rank(
        self,
        found: CandidateSet,
        font_sizes: FontSizes | None = None,
        site_weights: SiteWeights | None = None,
    ) -> Ranking:
        """The best candidates, and how likely the first is the list. Refusing it is left to the caller."""
        if found.settled:
            return Ranking(found, [found.settled], found.settled.score)
        if found.is_hopeless:
            return Ranking(
                found, [], reason="its title hardly promises one, and nothing on it looks like one"
            )
        if found.features is None:
            return Ranking(found, [], reason="the page has no run of blocks that are alike")
        model = self.candidates[found.kind]
        scores = model(found.features) + (site_weights(found.features) if site_weights else 0)
        choice = choose(found.candidates, found.features, scores)
        rivals = close_rivals(choice, found.candidates)
        v_scores = found.features[:, self._columns["v_score"]].copy()
        if font_sizes is not None and rivals:
            chances, close = choice.chances.copy(), [found.candidates[place] for place in rivals]
            chances[rivals], v_scores[rivals] = share_by_size(close, chances[rivals], font_sizes)
            choice = Choice(found.candidates, found.features, chances)
        confidence = float(probability(self.acceptance(choice.features()[None]))[0])
        scored = [
            self._scored(
                model, found.candidates[place], choice.chances[place], found.features[place], v_scores[place]
            )
            for place in choice.order[:_CANDIDATES_KEPT]
        ]
        rendered = font_sizes is not None and bool(rivals)
        return Ranking(
            found, scored, confidence, close_call=font_sizes is None and bool(rivals), rendered=rendered
        )

    @one_thread
    def decided_page(self, found: CandidateSet, lines: Sequence[Block]) -> DecidedPage | None:
        """What a decision teaches. `lines` head the items, or are empty for a page with no list.

        None where no candidate is like the lines: such a page would teach that it has no list.
        """
        if found.features is None:
            return None
        right = np.zeros(len(found.candidates), dtype=bool)
        if lines:
            decided = Candidate(found.outline, lines, [])
            likeness = np.array([_likeness(decided, candidate) for candidate in found.candidates])
            if likeness.max() < _LEAST_LIKENESS:
                return None
            right = likeness == likeness.max()
        return DecidedPage(found.features, self.candidates[found.kind](found.features), right)

    def _is_hopeless(self, groups: Groups, title: Title) -> bool:
        best = self.picker.shortlist(groups.features).max()
        return bool(title.confidence < probability(_HOPELESS_LOG_ODDS - best))

    @cached_property
    def _columns(self) -> dict[str, int]:
        return {name: column for column, name in enumerate(self.features)}

    def _scored(self, model: Model, candidate: Candidate, chance: float, row: Array, v: float) -> Scored:
        features, weighed = (
            NamedRow(self._columns, each) for each in (row, row * model.network.gradient(row))
        )
        return Scored(candidate, float(chance), features["p_score"], float(v), features, weighed)


def _likeness(one: Candidate, other: Candidate) -> float:
    """1 for copies of one list, else the share of their blocks that both have."""
    ours, theirs = set(one.blocks), set(other.blocks)
    if ours.isdisjoint(theirs):
        return float(are_copies(one.heads, other.heads))
    return len(ours & theirs) / len(ours | theirs)
