"""The paper's candidate picker (section 4.2) and ranker (section 4.3)."""

from collections import defaultdict
from collections.abc import Iterator

from topkcrawler.items import Title
from topkcrawler.knowledge.taxonomy import Taxonomy
from topkcrawler.lists.candidates.candidate import Candidate
from topkcrawler.lists.outline import Outline
from topkcrawler.lists.paper_scores import p_score, v_scores
from topkcrawler.lists.ranking import CandidateSet, Ranking, Scored
from topkcrawler.page.blocks import HEADING_LEVELS, Block, FontSizes, Run
from topkcrawler.page.zones import Zone

# The paper gives no weights.
P_WEIGHT = V_WEIGHT = 0.5

_HIGHLIGHTING_TAGS = ("b", "strong", *HEADING_LEVELS)


def index_rule(candidate: Candidate) -> bool:
    """The numbers 1 to k stand in front of the items, in sequence."""
    return candidate.numbering.counts_from_one


def highlight_rule(candidate: Candidate) -> bool:
    element = candidate.nodes[0].element
    return (
        element.tag in _HIGHLIGHTING_TAGS
        or next(element.iterancestors(*_HIGHLIGHTING_TAGS), None) is not None
    )


def table_rule(candidate: Candidate) -> bool:
    return bool(candidate.blocks[0].zones & Zone.TABLE)


PATTERN_RULES = (index_rule, highlight_rule, table_rule)


def pick(outline: Outline, title: Title) -> Iterator[Candidate]:
    """Clusters of exactly k text nodes with one tag path, which pass at least one pattern rule."""
    clusters: defaultdict[int, list[tuple[Block, Run]]] = defaultdict(list)
    for block in outline.usable:
        for node in block.runs:
            if not node.text.isspace():
                clusters[node.path].append((block, node))
    for cluster in clusters.values():
        # Nodes of one line are not aligned below or beside each other as items are.
        if len(cluster) == title.k and len({block for block, _ in cluster}) == title.k:
            candidate = Candidate(outline, [block for block, _ in cluster], [], [node for _, node in cluster])
            candidate.rules = [rule.__name__ for rule in PATTERN_RULES if rule(candidate)]
            if candidate.rules:
                yield candidate


def rank(found: CandidateSet, taxonomy: Taxonomy, font_sizes: FontSizes | None = None) -> Ranking:
    """The candidates by the weighted sum of P-score and V-score.

    The paper has no confidence: this one is the winner's share of all the scores, and is not calibrated.
    """
    if not found.candidates:
        return Ranking(
            found, [], reason=f"no tag path has exactly {found.title.k} text nodes that pass a rule"
        )
    scored = []
    for candidate, v in zip(found.candidates, v_scores(found.candidates, font_sizes), strict=True):
        p = p_score(candidate, found.title.concept, taxonomy)
        weighed = {"p_score": P_WEIGHT * p, "v_score": V_WEIGHT * v}
        scored.append(Scored(candidate, sum(weighed.values()), p, v, {"p_score": p, "v_score": v}, weighed))
    scored.sort(key=lambda each: -each.score)
    return Ranking(
        found,
        scored,
        confidence=scored[0].score / (sum(each.score for each in scored) or 1.0),
        close_call=font_sizes is None and len(scored) > 1,
        rendered=font_sizes is not None,
    )
