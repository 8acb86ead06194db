"""The lists that name a brand's rivals, but not the brand."""

from collections.abc import Iterator
from dataclasses import dataclass

from topkcrawler.items import TopKList
from topkcrawler.library.brands.brand import Brand
from topkcrawler.library.brands.market import Market
from topkcrawler.library.names.publishers import is_site_name, lists_its_publisher
from topkcrawler.library.names.terms import listed_terms
from topkcrawler.library.search.fulltext import match_titles
from topkcrawler.library.search.query_reader import Query


@dataclass(frozen=True, slots=True)
class Gap:
    id: str
    url: str | None
    site: str | None
    title: str
    rivals: list[str]
    """Those that it names, in its order."""
    authors: list[str]
    published: str | None
    modified: str | None
    complete: bool
    """False where a part of the list could not be reached, which may name the brand."""
    canonical_url: str | None
    is_about_it: bool
    """Whether it ranks alternatives to the brand, and so leaves it out on purpose."""
    on_rival_site: bool
    """Whether a rival publishes it, or another competitor that lists itself."""

    @property
    def notes(self) -> list[str]:
        """Why this gap may be hard to close."""
        notes = {
            "read only in part": not self.complete,
            "ranks alternatives to it": self.is_about_it,
            "on a rival’s own site": self.on_rival_site,
        }
        return [note for note, applies in notes.items() if applies]


def gaps(market: Market) -> list[Gap]:
    """Those with the most rivals come first. Alternatives to the brand, and rivals' sites, come last."""
    rivals, found = set(market.rivals), []
    for record in market.lists:
        listed = market.competitors_in(record)
        if market.own not in listed and not rivals.isdisjoint(listed):
            found.append(_gap(market, record, [each.name for each in listed if each in rivals]))
    if market.has_own_topics:
        found += _alternatives_lists(market)
    found.sort(key=lambda gap: gap.modified or gap.published or "", reverse=True)
    return sorted(found, key=lambda gap: (gap.on_rival_site, gap.is_about_it, -len(gap.rivals)))


def _alternatives_lists(market: Market) -> Iterator[Gap]:
    """Lists of alternatives to the brand are gaps, though they have no vote on its share."""
    rivals = [Brand(rival.name, market.aliases) for rival in market.rivals]
    judged = {record.id for record in market.lists}.union(market.selection.removed)
    queries = (Query(word, (*market.brand.terms, word)) for word in sorted(listed_terms("title.rival_words")))
    rows = dict.fromkeys(row for query in queries for row in match_titles(market.library, query))
    for record in market.library.records(rows):
        named = [rival.name for item in record.items for rival in rivals if rival.matches(item.name)]
        if named and record.id not in judged and market.brand.is_alternatives_list(record):
            yield _gap(market, record, list(dict.fromkeys(named)))


def _gap(market: Market, record: TopKList, rivals: list[str]) -> Gap:
    is_rivals = any(is_site_name(rival.name.partition(".")[0], record.site) for rival in market.rivals)
    return Gap(
        id=record.id,
        url=record.url or record.canonical_url,
        site=record.site,
        title=record.title,
        rivals=rivals,
        authors=record.authors,
        published=record.published,
        modified=record.modified,
        complete=record.complete,
        canonical_url=record.canonical_url,
        is_about_it=market.brand.is_alternatives_list(record),
        on_rival_site=is_rivals or lists_its_publisher(record),
    )
