"""Whether a page's scripts may hold the list that its markup lacks."""

from topkcrawler.lists.candidate import Ranking


def may_need_scripts(ranking: Ranking, complete: bool) -> bool:
    page = ranking.found.pages[0]
    return (ranking.best is None or not complete) and page.root.find(".//script") is not None
