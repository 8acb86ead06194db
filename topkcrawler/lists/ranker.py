"""The learned ranker: which candidate is the list, or that none is."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np

from topkcrawler.errors import InputError
from topkcrawler.items import Title
from topkcrawler.knowledge.taxonomy import Taxonomy
from topkcrawler.lists.arrays import Array, probability
from topkcrawler.lists.candidates.candidate import Candidate
from topkcrawler.lists.candidates.members import MEMBER_FEATURES
from topkcrawler.lists.candidates.picker import pick
from topkcrawler.lists.candidates.shortlist import GROUP_FEATURES, Groups
from topkcrawler.lists.choice import ACCEPTANCE_FEATURES, Choice, choose
from topkcrawler.lists.features.candidates import FEATURES, candidate_features
from topkcrawler.lists.network import Network
from topkcrawler.lists.outline import Outline
from topkcrawler.lists.ranking import CandidateSet, Ranking, Scored
from topkcrawler.lists.scores import visual_area
from topkcrawler.modelfiles import read_model
from topkcrawler.page.blocks import FontSizes

RANKER_FILE = "ranker.json"
_FORMAT = 1
_CANDIDATES_KEPT = 8
_P_SCORE, _V_SCORE = FEATURES.index("p_score"), FEATURES.index("v_score")


@dataclass(frozen=True)
class Ranker:
    shortlist: Network
    """Picks the groups that are worth reading closely."""
    members: Sequence[Network]
    """The passes that give each block of a group its odds of being an item."""
    candidates: Network
    """Scores each candidate against "no list here", whose score is zero."""
    acceptance: Network
    """Turns the winner's lead into the probability that it is right."""
    min_confidence: Mapping[str, float]
    """For `counted` and `uncounted` titles."""

    @classmethod
    def load(cls, models: Path | None = None) -> Self:
        where = f"{RANKER_FILE} in {models or 'the package'}"
        try:
            data = json.loads(read_model(RANKER_FILE, models))
            if data["format"] > _FORMAT:
                raise InputError(f"{where} is from a newer topkcrawler. Upgrade, or train it again.")
            return cls(
                Network.from_json(data["shortlist"], GROUP_FEATURES),
                [Network.from_json(each, MEMBER_FEATURES) for each in data["members"]],
                Network.from_json(data["candidates"], FEATURES),
                Network.from_json(data["acceptance"], ACCEPTANCE_FEATURES),
                {kind: float(data["min_confidence"][kind]) for kind in ("counted", "uncounted")},
            )
        except InputError:
            raise
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise InputError(f"{where} is no ranker ({error}). `train ranker` builds one.") from error

    def to_json(self) -> str:
        data = {
            "format": _FORMAT,
            "min_confidence": self.min_confidence,
            "acceptance": self.acceptance.to_json(ACCEPTANCE_FEATURES),
            "candidates": self.candidates.to_json(FEATURES),
            "shortlist": self.shortlist.to_json(GROUP_FEATURES),
            "members": [network.to_json(MEMBER_FEATURES) for network in self.members],
        }
        # A line for each feature, so that a retrained file's changes can be read.
        return json.dumps(data).replace('], "', '],\n"') + "\n"

    def pick(self, outline: Outline, title: Title, taxonomy: Taxonomy, partial: bool = False) -> CandidateSet:
        """The wide set of candidates, with their features."""
        found = CandidateSet(outline.pages, title, outline, [], partial)
        groups = Groups(outline, None if partial else title.k, partial)
        if not groups.rules:
            return found
        field = pick(groups, title, taxonomy, self.shortlist, self.members)
        return replace(found, candidates=field.candidates, features=candidate_features(field))

    def rank(self, found: CandidateSet, font_sizes: FontSizes | None = None) -> Ranking:
        """The best candidates, and how likely the first is the list. Refusing it is left to the caller."""
        if found.features is None:
            return Ranking(found, [], reason="the page has no run of blocks that are alike")
        choice = choose(found.candidates, found.features, self.candidates)
        rivals = choice.close_rivals()
        v_scores = found.features[:, _V_SCORE].copy()
        if font_sizes is not None and rivals:
            choice = _decided_by_sizes(choice, rivals, font_sizes, v_scores)
        confidence = float(probability(self.acceptance(choice.features()[None]))[0])
        scored = [
            self._scored(
                found.candidates[place], choice.chances[place], found.features[place], v_scores[place]
            )
            for place in choice.order[:_CANDIDATES_KEPT]
        ]
        rendered = font_sizes is not None and bool(rivals)
        return Ranking(
            found, scored, confidence, close_call=font_sizes is None and bool(rivals), rendered=rendered
        )

    def _scored(self, candidate: Candidate, chance: float, row: Array, v: float) -> Scored:
        values, weighed = row.tolist(), (row * self.candidates.slopes(row)).tolist()
        features, weights = (dict(zip(FEATURES, each, strict=True)) for each in (values, weighed))
        return Scored(candidate, float(chance), values[_P_SCORE], float(v), features, weights)


def _decided_by_sizes(
    choice: Choice, rivals: Sequence[int], font_sizes: FontSizes, v_scores: Array
) -> Choice:
    """Share out close rivals' chances again, by how much larger the browser draws each than its markup says.

    The model is trained on sizes estimated from the markup, so the browser's are never among its features.
    """
    candidates = [choice.candidates[place] for place in rivals]
    drawn = np.array([visual_area(candidate, font_sizes) for candidate in candidates]) + 1
    # Squared, so that type of twice the size outweighs odds of sixteen to one.
    growth = (drawn / (np.array([visual_area(candidate) for candidate in candidates]) + 1)) ** 2
    v_scores[rivals] = drawn / drawn.max()
    chances = choice.chances.copy()
    chances[rivals] *= growth * chances[rivals].sum() / (chances[rivals] @ growth)
    return Choice(choice.candidates, choice.rows, chances)
