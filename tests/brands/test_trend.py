import random

from tests.library.made import FEBRUARY, JANUARY, MARCH, made, query
from topkcrawler.library.aliases import Aliases
from topkcrawler.library.brands.market import Market
from topkcrawler.library.brands.trend_points import trend
from topkcrawler.library.voting.voters import Selection

NAMES = ["Pipely", "Pipely Lite", "Hubly", "Hubly CRM", "Zolo", "Cedar", "Dune", "Elm", "Fir", "Gum"]


def market(library, rivals=()):
    return Market(library, "Pipely", Selection(query("crm")), Aliases(), rivals)


def figures(points):
    return [(each.at, each.sites, each.voting_sites, each.best_rank, each.firsts) for each in points]


def test_an_absence_in_the_middle_shows(library):
    library.add([made("a", "Hubly, Pipely Sales"), made("b", "Pipely, Hubly")])
    library.add([made("a", "Hubly, Zolo", fetched_at=FEBRUARY)])
    library.mark_gone(made("b", "").id, "It answers 404.", FEBRUARY)
    library.add([made("a", "Pipely, Zolo", fetched_at=MARCH)])
    points = trend(market(library, ["Hubly"]))
    assert figures(points) == [(JANUARY, 2, 2, 1, 1), (FEBRUARY, 0, 1, None, 0), (MARCH, 1, 1, 1, 1)]
    assert [point.rivals for point in points] == [{"Hubly": 1}, {"Hubly": 1}, {"Hubly": 0}]
    assert trend(market(library, ["Hubly"]), since=FEBRUARY) == points[1:]


def test_it_starts_with_the_topics_first_list_and_takes_no_rank_from_its_own_site(library):
    library.add([made("a", "Pipely", "Best Books", "Books")])
    library.add([made("pipely.com", "Pipely, Zolo", fetched_at=FEBRUARY)])
    library.add([made("b", "Pipely, Zolo", fetched_at=FEBRUARY, ordering="unnumbered")])
    assert figures(trend(market(library))) == [(FEBRUARY, 2, 2, None, 0)]


def test_a_misspelt_name_has_no_share_but_an_unlisted_one_has(library):
    library.add([made("a", "Pipely, Hubly")])
    assert trend(Market(library, "Pipley", Selection(query("crm")), Aliases())) == []
    [point] = trend(market(library, ["Hubbly", "Quorvex", "Hubly"]))
    assert point.rivals == {"Quorvex": 0, "Hubly": 1}


def test_each_point_is_the_answer_as_of_its_check(library):
    chance, sites = random.Random(1), [f"site{number}.example" for number in range(8)]
    for day in range(1, 13):
        time = f"2026-01-{day:02}T09:00:00Z"
        for site in chance.sample(sites, 4):
            if chance.random() < 0.2:
                library.mark_gone(made(site, "").id, "It answers 404.", time)
                continue
            # The first three sites have one text, and copy each other whenever their order is the same.
            names = (
                chance.choice([NAMES[::2], NAMES[::-2][::-1], NAMES[::2][::-1]])
                if site in sites[:3]
                else chance.sample(NAMES, 4)
            )
            text = " ".join(f"word{number}" for number in range(60)) if site in sites[:3] else None
            library.add([made(site, ", ".join(names), text=text, fetched_at=time)])
    points, copies = trend(market(library, ["Hubly"])), 0
    assert len(points) == 12
    for point in points:
        then = market(library.as_of(point.at), ["Hubly"])
        shares = {row.name: row.share for row in then.rows}
        assert (point.share, point.rivals["Hubly"]) == (shares.get("Pipely", 0), shares.get("Hubly", 0))
        assert (point.voting_sites, point.firsts) == (
            then.voting.sites,
            then.own_row.firsts if then.own_row else 0,
        )
        copies += sum("copy" in left.reason for left in then.voting.left_out)
    assert copies
