"""The paper's two scores (section 4.3)."""

from collections.abc import Sequence

from topkcrawler.knowledge.taxonomy import Taxonomy
from topkcrawler.lists.candidates.candidate import Candidate
from topkcrawler.page.blocks import FontSizes
from topkcrawler.page.text import words


def p_score(candidate: Candidate, concept: str | None, taxonomy: Taxonomy) -> float:
    """The mean share of an item's words that its longest known instance of the concept takes."""
    texts = [node.text for node in candidate.nodes] or candidate.labels
    return sum(instance_share(words(text), concept, taxonomy) for text in texts) / len(texts)


def instance_share(item_words: Sequence[str], concept: str | None, taxonomy: Taxonomy) -> float:
    return taxonomy.longest_instance(concept, item_words) / len(item_words) if item_words else 0.0


def visual_area(candidate: Candidate, font_sizes: FontSizes | None = None) -> float:
    """Σ text length × font size², from the browser's sizes where there are any."""
    sizes = font_sizes or {}
    nodes = candidate.nodes or [run for block in candidate.blocks for run in block.runs]
    return sum(len(" ".join(node.text.split())) * sizes.get(node.element, node.size) ** 2 for node in nodes)


def v_scores(candidates: Sequence[Candidate], font_sizes: FontSizes | None = None) -> list[float]:
    """Each candidate's visual area, over the largest."""
    areas = [visual_area(candidate, font_sizes) for candidate in candidates]
    largest = max(areas, default=0.0) or 1.0
    return [area / largest for area in areas]
