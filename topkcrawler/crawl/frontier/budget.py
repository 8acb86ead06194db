"""Each site's budget of linked pages."""

import logging
from collections import Counter

logger = logging.getLogger(__name__)


class SiteBudgets:
    """Pages are paid for when they are fetched, not when they are queued, so the likeliest get the budget.

    `spent` is all of its state.
    """

    def __init__(self, max_pages: int) -> None:
        self.max_pages = max_pages
        self.spent: Counter[str] = Counter()
        self._told: set[str] = set()

    def allows(self, site: str) -> bool:
        """Whether a page is left. The first refusal for a site is logged."""
        if not self.max_pages or self.spent[site] < self.max_pages:
            return True
        if site not in self._told:
            self._told.add(site)
            logger.warning(
                "The budget of %s linked pages for %s is spent. Raise it with -a max_pages=N; 0 is no limit.",
                f"{self.max_pages:,}",
                site,
            )
        return False

    def spend(self, site: str) -> bool:
        """Pay for one page, if one is left."""
        allowed = self.allows(site)
        self.spent[site] += allowed
        return allowed
