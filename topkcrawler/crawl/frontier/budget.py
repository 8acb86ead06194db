"""Each site's budget of linked pages."""

import logging
from collections import Counter
from collections.abc import Callable

logger = logging.getLogger(__name__)


class SiteBudgets:
    """A page counts against the budget when it is fetched, not when it is queued, so the likeliest get it."""

    def __init__(self, max_pages: int) -> None:
        self.max_pages = max_pages
        self.by_site: dict[str, int] = {}
        """The budgets of sites that have their own."""
        self.spent: Counter[str] = Counter()
        self._logged: set[str] = set()

    def allows(self, site: str) -> bool:
        """Whether a page is left. The first refusal for a site is logged."""
        budget = self.by_site.get(site, self.max_pages)
        if not budget or self.spent[site] < budget:
            return True
        if site not in self._logged:
            self._logged.add(site)
            logger.warning(
                "The budget of %s linked pages for %s is spent. Raise it with -a max_pages=N; 0 is no limit.",
                f"{budget:,}",
                site,
            )
        return False

    def spend(self, site: str, spend_in_job: Callable[[str, int], int] | None) -> bool:
        """Count one page, if one is left. A job's count wins, since it includes other processes."""
        if spend_in_job and self.max_pages:
            spent = spend_in_job(site, self.max_pages)
            self.spent[site] = spent or self.max_pages
            return bool(spent) or self.allows(site)
        allowed = self.allows(site)
        self.spent[site] += allowed
        return allowed
