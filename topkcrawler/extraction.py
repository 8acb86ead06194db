"""The models and settings, and the work that each step of the flow does with them."""

from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path

from topkcrawler.content.processor import process
from topkcrawler.errors import InputError, LimitError
from topkcrawler.items import Scores, Title, TopKList
from topkcrawler.knowledge.taxonomy import Taxonomy
from topkcrawler.lists import paper
from topkcrawler.lists.candidates.candidate import MAX_ITEMS
from topkcrawler.lists.candidates.hint import HINT_RULE, hinted_candidate, matched_elements
from topkcrawler.lists.multipage.series import Series
from topkcrawler.lists.outline import Outline
from topkcrawler.lists.ranker import Ranker
from topkcrawler.lists.ranking import CandidateSet, Ranking
from topkcrawler.lists.site_weights import SiteWeights
from topkcrawler.page.addresses import record_id, without_credentials
from topkcrawler.page.blocks import Block, FontSizes
from topkcrawler.page.document import Page
from topkcrawler.page.metadata.page_metadata import read_metadata
from topkcrawler.titles.classifier import TitleClassifier, unpromising_title

METHODS = ("learned", "paper")

FilePath = str | PathLike[str]


class Extractor:
    """The models and settings of a crawl or a call. Its keywords are the TOPK_ settings, in lower case."""

    def __init__(
        self,
        *,
        method: str = "learned",
        uncounted: bool = True,
        min_confidence: float | None = None,
        taxonomy: FilePath | None = None,
        models: FilePath | None = None,
        templates: FilePath | None = None,
        gate: bool = True,
    ) -> None:
        if method not in METHODS:
            raise InputError(f"Unknown method {method!r}. TOPK_METHOD is one of: {', '.join(METHODS)}.")
        if min_confidence is not None and not (
            isinstance(min_confidence, int | float) and 0 <= min_confidence <= 1
        ):
            raise InputError(f"TOPK_MIN_CONFIDENCE must be a number from 0 to 1, not {min_confidence!r}.")
        self.method = method
        self.gate = gate
        self.uncounted = uncounted and method != "paper"
        self.min_confidence = min_confidence
        folder = Path(models) if models else None
        self.classifier = TitleClassifier.load(folder)
        self.taxonomy = Taxonomy.load(Path(taxonomy) if taxonomy else None, folder)
        self.ranker = Ranker.load(folder) if method == "learned" else None
        self.templates = None
        if templates:
            from topkcrawler.templates.template_file import SavedTemplates

            self.templates = SavedTemplates.load(Path(templates))

    def read_title(self, page: Page, hint: str | None = None) -> Title | None:
        """What the page's titles promise, or None if the gate drops the page.

        No page is dropped without the gate, nor one on which the CSS selector `hint` matches.
        """
        title = self.classifier.classify_page(page.titles)
        if title is None and (not self.gate or (hint and matched_elements([page], hint))):
            title = unpromising_title(page.titles)
        return self.wanted(title)

    def why_dropped(self, page: Page) -> str:
        """Why `read_title` gives None for the page."""
        if self.gate and not any(page.titles):
            return "the page has no title"
        if self.gate and (self.uncounted or self.classifier.classify_page(page.titles) is None):
            return "its title promises no list"
        setting = "TOPK_METHOD=paper" if self.method == "paper" else "TOPK_UNCOUNTED=False"
        return f"its title states no k, which {setting} requires"

    def wanted(self, title: Title | None) -> Title | None:
        """The title, unless it states no k and the settings take only those that do."""
        return title if title and (self.uncounted or title.k is not None) else None

    def find_candidates(
        self,
        pages: Sequence[Page],
        title: Title,
        hint: str | None = None,
        partial: bool = False,
        *,
        with_rivals: bool = False,
    ) -> CandidateSet:
        """The candidates on the pages of one list. `hint` is a CSS selector of its items.

        Two shortcuts save time: headings that count from 1 to k are the only candidate, and a page under a
        weak title has few or none. `with_rivals` takes neither.
        """
        # A hint, a template and the paper's rules may all pick out a menu, so for them none is skipped.
        read = [page.whole for page in pages] if hint or self.templates or self.ranker is None else pages
        outline = Outline(read, self._template_blocks(read))
        if hint and (hinted := hinted_candidate(outline, hint)):
            return CandidateSet(pages, title, outline, [hinted], partial)
        if self.ranker is None:
            return CandidateSet(pages, title, outline, list(paper.pick(outline, title)), partial)
        is_quick = not (partial or with_rivals)
        if is_quick and (settled := self.ranker.try_numbered_headings(outline, title, self.taxonomy)):
            return settled
        return self.ranker.pick(outline, title, self.taxonomy, partial, may_skim=is_quick and self.gate)

    def _template_blocks(self, pages: Sequence[Page]) -> set[Block]:
        if self.templates is None:
            return set()
        return {page.blocks[index] for page in pages for index in self.templates.template_blocks(page)}

    def rank(
        self,
        found: CandidateSet,
        font_sizes: FontSizes | None = None,
        site_weights: SiteWeights | None = None,
    ) -> Ranking:
        """Pick the list among the candidates, or say why there is none."""
        general = self._rank(found, font_sizes, None)
        if site_weights is None:
            return general
        own = self._rank(found, font_sizes, site_weights)
        before, after = (each.best and each.best.candidate for each in (general, own))
        return replace(own, changed_by_site=before is not after)

    def _rank(
        self, found: CandidateSet, font_sizes: FontSizes | None, site_weights: SiteWeights | None
    ) -> Ranking:
        if self.ranker is None or any(HINT_RULE in candidate.rules for candidate in found.candidates):
            ranking, least = paper.rank(found, self.taxonomy, font_sizes), 0.0
        else:
            ranking = self.ranker.rank(found, font_sizes, site_weights)
            least = self.ranker.min_confidence[found.title.kind]
        least = least if self.min_confidence is None else self.min_confidence
        if ranking.best and ranking.confidence < least:
            reason = f"the best candidate's confidence, {ranking.confidence:.2f}, is below {least:g}"
            return replace(ranking, reason=reason)
        return ranking

    def build_record(
        self, ranking: Ranking, fetched_at: str | None = None, complete: bool = True
    ) -> TopKList | None:
        """The record of the winner, with its content processed."""
        if (best := ranking.best) is None:
            return None
        if len(best.candidate) > MAX_ITEMS:
            raise LimitError("items", f"The list has more than {MAX_ITEMS:,} items, which is the limit.")
        found, title, first = ranking.found, ranking.found.title, ranking.found.outline.pages[0]
        items, columns = process(
            found.outline.blocks,
            best.candidate.entries,
            title,
            self.taxonomy,
            tables=found.outline.tables,
            page=first,
        )
        return TopKList(
            id=record_id(first.canonical_url or "\n".join([title.text, *(item.name for item in items)])),
            url=first.url and without_credentials(first.url),
            canonical_url=first.canonical_url,
            site=first.site,
            pages=[without_credentials(page.url) for page in found.pages if page.url],
            fetched_at=fetched_at,
            title=title.text,
            k=title.k,
            concept=title.concept,
            criterion=title.criterion,
            when=title.when,
            where=title.where,
            ordering=best.candidate.numbering.ordering,
            complete=complete,
            confidence=round(ranking.confidence, 3),
            scores=Scores(round(best.p, 3), round(best.v, 3), ranking.rendered),
            columns=columns,
            items=items,
            decided_by="selector" if HINT_RULE in best.candidate.rules else "ranker",
            **read_metadata(first, title.text)._asdict(),
        )

    def series(
        self, page: Page, title: Title, hint: str | None = None, alone: Ranking | None = None
    ) -> Series:
        """The start of a list that may have further pages. `alone` is the page's ranking, if known."""

        def rank(pages: Sequence[Page], partial: bool) -> Ranking:
            # The first page names the list, so that its record is the same from whichever page it is entered.
            first = None if pages[0] is page else self.read_title(pages[0], hint)
            return self.rank(self.find_candidates(pages, first or title, hint, partial))

        return Series(page, rank, alone)
